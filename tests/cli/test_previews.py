"""More samples move no road, river, site or lake."""
import re

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import cKDTree

from project import ROOT
from rivers import resampled

HILLS = '<perlin id="g" wavelength="700" amplitude="70" offset="30"/>'
PLAIN = '<expr id="g" formula="10"/>'


def lines_at(project, nodes, samples, **world):
    project.run(nodes + '<write in="it" file="it.csv"/><write in="g" file="g.r32"/>', samples=samples, **world)
    return project.lines("it.csv")


def ground_under(project, samples, points, size=1024):
    return ndimage.map_coordinates(project.floats("g.r32", samples), points[:, 1::-1].T * (samples - 1) / size, order=1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("how", ['<route id="it" in="g" from="100 500" via="500 300" to="900 450"/>',
                                 '<sites id="p" in="g" count="4"/><route id="it" in="g" places="p"/>'])
def test_roads_stay_and_keep_their_limits_on_the_true_ground(project, how, seed):
    coarse, fine = (lines_at(project, HILLS + how, samples, seed=seed) for samples in (257, 1025))
    assert np.array_equal(np.vstack(coarse)[:, :2], np.vstack(fine)[:, :2])
    ends = np.vstack([line[[0, -1]] for line in fine])
    assert (abs(ends[:, 2] - ground_under(project, 1025, ends)) < 0.01).sum() >= (4 if "sites" in how else 2)
    heights = {}
    for line in fine:
        assert (abs(np.diff(line[:, 2])) <= 0.1001 * np.hypot(*np.diff(line[:, :2], axis=0).T) + 1e-5).all()
        assert all(heights.setdefault((x, y), z) == z for x, y, z, _ in line[[0, -1]])


@pytest.mark.parametrize("hidden", ['cost="wall"', 'water="wall" max-bridge="0"'])
def test_a_road_heeds_what_its_level_hides(project, hidden):
    """The wall lies between the samples 496 and 504 of the level."""
    height = 1000 if "cost" in hidden else 1
    (road,) = lines_at(project, PLAIN + f'<expr id="wall" formula="{height} * (abs(x - 500) &lt; 3.5) * (y &lt; 700)"/>'
                       f'<route id="it" in="g" from="300 500" to="700 500" {hidden}/>', 1025)
    assert road[:, 1].max() > 700


def test_a_site_heeds_a_stream_that_its_level_hides(project):
    project.run(PLAIN + '<expr id="w" formula="abs(x - 500) &lt; 2"/><expr id="p" formula="1 / (1 + abs(x - 500))"/>'
                '<sites id="it" in="g" water="w" prefer="p" count="3"/><write in="it" file="it.csv"/>', samples=1025)
    assert all(40 < abs(float(row["x"]) - 500) < 80 for row in project.rows("it.csv"))


@pytest.mark.parametrize("seed", range(3))
def test_rivers_stay_and_reach_the_true_sea(project, seed):
    nodes = HILLS + '<river id="it" in="g" route="flow" count="6" width="12" clearance="80"/>'
    coarse, fine = (lines_at(project, nodes, samples, seed=seed) for samples in (257, 1025))
    assert len(coarse) == len(fine) == 6
    for first, second in zip(coarse, fine):
        assert np.array_equal(first[:len(first) - 2, :2], second[:len(first) - 2, :2])
        assert cKDTree(resampled(first, 1)[:, :2]).query(second[:, :2])[0].max() <= 8
        is_joined = sum((line[:, :2] == second[-1, :2]).all(axis=1).any() for line in fine) > 1
        assert is_joined or {0, 1024} & set(second[-1, :2]) or ground_under(project, 1025, second[-1:]) <= 0


def test_rivers_stay_on_an_oblong_map_whose_sides_do_not_halve(project):
    lines = lines_at(project, '<expr id="g" formula="2000 - y + abs(x - 700) / 3"/><river id="it" in="g" route="flow" count="1"/>',
                     "1000 331", size=999)
    assert lines[0][:, 1].max() == 330 and abs(lines[0][-1, 0] - 700) < 200


@pytest.mark.parametrize("seed", range(3))
def test_the_same_pits_are_lakes(project, seed):
    nodes = '<perlin id="g" wavelength="200" amplitude="30" offset="90" octaves="4"/><lakes id="l" in="g" min-area="3000"/>'
    coarse, fine = (project.raster(nodes, "l.wet", samples=samples, seed=seed) > 0 for samples in (257, 1025))
    fine = fine[::4, ::4]
    for one, other in ((coarse, fine), (fine, coarse)):
        lakes, count = ndimage.label(one, np.ones((3, 3)))
        sizes = np.bincount(lakes.ravel())[1:]
        assert count > 2 and (ndimage.mean(other, lakes, range(1, count + 1))[sizes > 20] > 0.5).all()


@pytest.mark.parametrize("seed", range(2))
def test_after_erode_rivers_roads_and_lakes_stay(project, seed):
    nodes = """<perlin id="n" wavelength="800" amplitude="50" offset="45"/><erode id="g" in="n" drain="0.3"/>
        <river id="it" in="g" count="5" width="6" clearance="80"/><route id="way" in="g" from="100 500" to="900 450"/>
        <lakes id="l" in="g" min-area="2000"/><write in="way" file="way.csv"/><write in="l.wet" file="wet.r32"/>"""
    found = []
    for samples in (257, 513):
        rivers = lines_at(project, nodes, samples, seed=seed)
        points = np.vstack([resampled(line, 1) for line in rivers])
        found.append((points, project.lines("way.csv")[0], project.floats("wet.r32", samples) > 0))
    (coarse, coarse_road, coarse_lakes), (fine, fine_road, fine_lakes) = found
    assert max(cKDTree(coarse).query(fine)[0].max(), cKDTree(fine).query(coarse)[0].max()) <= 8
    assert np.array_equal(coarse_road[:, :2], fine_road[:, :2]) and (coarse_lakes != fine_lakes[::2, ::2]).mean() < 0.01


@pytest.mark.parametrize("name, ports", [("valley-level", ("course", "way")), ("island-villages", ("streams", "roads"))])
def test_the_gallerys_previews_have_its_rivers_and_roads(project, name, ports):
    text = (ROOT / f"graphs/{name}.xml").read_text()
    text = re.sub(r"<preview [^>]*[^/]>.*?</preview>|<(assert|export|write|preview) .*?/>", "", text, flags=re.DOTALL)
    writers = "".join(f'<write in="{port}" file="{port}.csv"/>' for port in ports)
    (project.folder / "graph.xml").write_text(text.replace("</graph>", writers + "</graph>"))
    found = []
    for samples in (257, 1009):
        project.call("run", "graph.xml", "-o", "out", "--samples", samples)
        found.append([np.vstack(project.lines(f"{port}.csv"))[:, :2] for port in ports])
    assert all(len(coarse) > 50 and np.array_equal(coarse, fine) for coarse, fine in zip(*found))


RIVERS = '<river id="r" in="g" count="4" width="12" source-width="5"/><carve id="c" in="g" paths="r" depth="2"/>'
FIRST = '<route id="first" in="g" from="300 300" to="1700 1600"/><carve id="c" in="g" paths="first" mode="grade"/>'
ACROSS = 'from="200 1700" to="1800 400"'
SHAPED = {
    "rivers": RIVERS + f'<route id="it" in="c" water="c.wet" {ACROSS}/>',
    "network": RIVERS + '<sites id="p" in="c" water="c.wet" count="3"/><route id="it" in="c" water="c.wet" places="p"/>',
    "lake": f'<place id="p" points="1000 1000"/><lakes id="c" in="g" at="p"/><route id="it" in="c" water="c.wet" {ACROSS}/>',
    "pad": f"""<path id="p" points="800 900 1200 900 1000 1300" closed="true" width="0"/>
               <sculpt id="c" in="g" paths="p" mode="flatten" falloff="100"/><route id="it" in="c" {ACROSS}/>""",
    "second road": FIRST + f'<route id="it" in="c" {ACROSS}/>',
    "branches": FIRST + '<place id="p" points="400 1500 1600 500"/><route id="it" in="c" places="p" roads="first"/>',
}


@pytest.mark.parametrize("seed, name", enumerate(SHAPED))
def test_roads_stay_on_ground_that_was_shaped_at_the_worlds_own_samples(project, seed, name):
    nodes = '<perlin id="n" wavelength="900" amplitude="60" offset="90"/><erode id="g" in="n"/>' + SHAPED[name]
    random = np.random.default_rng(seed)
    coarse, fine = (np.vstack(lines_at(project, nodes, random.integers(low, high), size=2000, seed=seed))
                    for low, high in ((100, 257), (300, 500)))
    assert coarse.shape == fine.shape and abs(coarse - fine)[:, :2].max() < 1e-6 < abs(coarse - fine)[:, 2].max()


@pytest.mark.parametrize("seed", range(2))
def test_rivers_stay_at_sizes_that_do_not_halve(project, seed):
    nodes = '<perlin id="n" wavelength="1500" amplitude="90" offset="140"/><erode id="g" in="n"/><river id="it" in="g" count="5"/>'
    coarse, fine = (np.vstack(lines_at(project, nodes, samples, size=4000, seed=seed)) for samples in (200, 600))
    assert coarse.shape == fine.shape and np.hypot(*(coarse - fine)[:, :2].T).max() < 4000 / 256


def test_what_a_draft_cannot_have_is_no_fault_and_nothing_is_said_twice(project):
    """The dam lies between the draft's samples 496 and 504, and the path is off the map."""
    result = project.run("""<expr id="g" formula="max(20 - x / 25 + abs(y - 500) / 5, 30 * (abs(x - 500) &lt; 3))"/>
        <place id="p" points="400 500"/><lakes id="l" in="g" at="p" level="12" sea-level="-10"/>
        <path id="far" points="5000 0 6000 0"/><carve id="c" in="l" paths="far"/>
        <route id="it" in="c" water="l.wet" from="100 300" to="300 200" max-grade="0.3"/><write in="it" file="it.csv"/>""", samples=1025)
    assert result.stderr.count("no path comes near") == 1 and len(project.lines("it.csv")) == 1


@pytest.mark.parametrize("node", ["g", "r", "c"])
def test_pinning_what_comes_before_a_road_leaves_it_where_it_is(project, node):
    nodes = '<perlin id="n" wavelength="900" amplitude="60" offset="90"/><erode id="g" in="n"/>' + SHAPED["rivers"]
    (free,) = lines_at(project, nodes, 400, size=2000)
    project.call("pin", "graph.xml", node)
    for samples in (400, 257, 129):
        project.call("run", "graph.xml", "-o", "out", "--samples", samples)
        assert np.allclose(project.lines("it.csv")[0][:, :2], free[:, :2], rtol=0, atol=1e-6)
