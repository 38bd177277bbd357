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
    files = []
    for samples in (257, 4033):
        project.call("run", "graph.xml", "-o", "out", "--samples", samples, "--cache", "cache")
        files.append(project.files())
    assert files[0] == files[1] and all(len(project.rows(f"{port}.csv")) > 50 for port in ports)
