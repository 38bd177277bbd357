"""carve's networks of roads: junctions, spans, laps and the roadway."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from rivers import evenly, plan_areas, steps_of, under
from test_carve_roads import Meters

HILLS = '<perlin id="g" wavelength="200" amplitude="20" offset="100" octaves="3"/>'
BUILT = """<carve id="it" in="g" paths="p" mode="grade" {}/>
    <write in="it.paths" file="built.csv"/><write in="it.roadway" file="roadway.obj"/>"""


@pytest.fixture
def project(tmp_path):
    return Meters(tmp_path)


def streets(project, lines, **tags):
    """Each tag has a value for each line."""
    rows = [",".join(map(str, [k, x, y, *(values[k] for values in tags.values())])) for k, line in enumerate(lines) for x, y in line]
    (project.folder / "p.csv").write_text("\n".join([",".join(["path", "x", "y", *tags]), *rows]) + "\n")
    return '<read-paths id="p" in="g" file="p.csv" width="8"/>'


def build(project, nodes, attributes="", **world):
    land = project.raster(nodes + BUILT.format(attributes), **world)
    return land, [evenly(line, 0.25) for line in project.lines("built.csv")]


def worst_step(roads):
    points, owner = np.vstack(roads), np.concatenate([np.full(len(road), k) for k, road in enumerate(roads)])
    a, b = cKDTree(points[:, :2]).query_pairs(0.25, output_type="ndarray").T
    return abs(points[a, 2] - points[b, 2])[owner[a] != owner[b]].max()


def coverings(project, places):
    """How many triangles of the roadway lie over each place."""
    vertices, triangles = project.mesh("roadway.obj")
    corners = vertices[triangles][:, :, 0] + 1j * vertices[triangles][:, :, 2]
    sides = np.roll(corners, -1, axis=1) - corners
    return np.array([((complex(*place[:2]) - corners) / sides).imag.max(axis=1) < 0 for place in places]).sum(axis=1)


@pytest.mark.parametrize("seed", range(6))
def test_random_roads_meet_at_one_height_and_are_paved_once(project, seed):
    random = np.random.default_rng(seed)
    limit = 'max-grade="0.06" ends="free"' * (seed % 2)
    land, roads = build(project, HILLS + streets(project, random.uniform(20, 236, (4, 3, 2))), limit, seed=seed)
    points = np.vstack([road[8:-8] for road in roads])
    assert worst_step(roads) < 0.15 and abs(under(land, 1, points) - points[:, 2]).max() < 0.3
    assert (coverings(project, points[::9, :2] + random.uniform(-1.3, 1.3, (len(points[::9]), 2))) == 1).mean() > 0.998
    assert not limit or all((abs(np.diff(line[:, 2])) <= 0.06 * steps_of(line) + 1e-6).all() for line in project.lines("built.csv"))


def test_a_grid_of_streets_follows_a_steep_hill(project):
    ways = [[(x, y), (x + 60, y)] for x in (30, 90, 150) for y in (30, 90, 150, 210)]
    land, roads = build(project, '<expr id="g" formula="0.25 * x"/>' + streets(project, ways + [np.flip(way) for way in ways]))
    points = np.vstack(roads)
    assert worst_step(roads) < 0.1 and abs(points[:, 2] - 0.25 * points[:, 0]).max() < 1.2
    assert max(abs(np.diff(road[:, 2])).max() for road in roads) < 0.25 * 0.35 and np.hypot(*np.gradient(land)).max() < 1


def test_a_crossing_on_a_steep_hill_is_eased(project):
    lines = [[(0, 128), (256, 128)], [(128, 0), (128, 256)]]
    land, _ = build(project, '<expr id="g" formula="0.3 * x + 0.2 * y"/>' + streets(project, lines))
    assert np.allclose(np.gradient(land[126:131, 126:131]), 0.1, atol=0.02) and land[128, 128] == pytest.approx(64, abs=0.02)


def test_roads_with_heights_of_their_own_are_bent_only_to_meet(project):
    land, roads = build(project, """<expr id="g" formula="50"/><path id="a" points="0 128 256 128" z="52" width="8"/>
        <path id="b" points="128 0 128 256" z="48" width="8"/><merge id="p" a="a" b="b"/>""")
    assert np.allclose([land[128, 0], land[0, 128], land[128, 128]], [52, 48, 50], atol=0.02) and worst_step(roads) < 0.03


def test_own_heights_that_are_steeper_than_was_asked_are_an_error(project):
    nodes = '<expr id="g" formula="0"/><path id="p" points="0 9 100 9" z="0 20"/>' + BUILT.format('max-grade="0.1"')
    assert 'grade of 0.2 is above the "max-grade" of 0.1' in project.error(nodes, expect=1)


def test_roads_that_share_a_stretch_share_its_height(project):
    land, _ = build(project, '<expr id="g" formula="0.3 * y"/>' + streets(project, [[(0, 127), (256, 127)], [(0, 130), (256, 130)]]))
    assert np.ptp(land[124:134, 60:200]) < 0.05


@pytest.mark.parametrize("tag, value, side", [("bridge", "yes", 1), ("tunnel", "yes", -1), ("layer", 1, 1), ("layer", -1, -1)])
def test_a_span_clears_the_road_that_it_passes(project, tag, value, side):
    ways = [[(0, 128), (95, 128)], [(95, 128), (160, 128)], [(160, 128), (256, 128)], [(128, 0), (128, 256)]]
    land, roads = build(project, '<expr id="g" formula="50"/>' + streets(project, ways, **{tag: [0, value, 0, 0]}))
    assert np.allclose(land[:, 118:139], 50) and np.allclose(roads[3][:, 2], 50)
    assert side * (np.interp(128, *roads[1][:, [0, 2]].T) - 50) > 5 and worst_step(roads[:3]) < 0.05
    assert coverings(project, [(128.3, 128.1)]) == 2


def test_a_lap_is_banked_all_round_and_comes_back_the_same(project):
    ring = " ".join(f"{128 + 90 * np.cos(t):.2f} {128 + 90 * np.sin(t):.2f}" for t in np.radians(np.arange(0, 360, 5)))
    land, (lap,) = build(project, HILLS + f'<path id="p" points="{ring}" closed="true" width="12"/>', 'banking="12"')
    assert np.allclose([float(row["banking"]) for row in project.rows("built.csv")], 12, atol=0.4)
    assert land[128, 222] - land[128, 214] == pytest.approx(8 * np.tan(np.radians(12)), abs=0.06)
    assert abs((lap[8, 2] - lap[0, 2]) - (lap[-1, 2] - lap[-9, 2])) < 0.05
    assert plan_areas(*project.mesh("roadway.obj")).sum() == pytest.approx(2 * np.pi * 90 * 12, rel=0.002)
    (project.out / "built.csv").rename(project.folder / "saved.csv")
    assert abs(build(project, HILLS + '<read-paths id="p" file="saved.csv"/>')[0] - land).max() < 0.1


def test_a_road_narrower_than_a_sample_is_level_from_edge_to_edge(project):
    land, (road,) = build(project, '<expr id="g" formula="0.4 * (y - x / 2)"/><path id="p" points="0 60 256 188" width="4"/>', samples=33)
    assert all(abs(under(land, 8, road + [0, side, 0, 0][:road.shape[1]]) - 24).max() < 0.01 for side in (-2, 0, 2))


def test_a_network_has_the_same_bits_however_it_is_computed(project):
    lines = np.random.default_rng(1).uniform(0, 256, (6, 3, 2))
    nodes = HILLS + streets(project, lines, layer=[0, 0, 1, 0, 0, 0])
    project.assert_same_bits(nodes + BUILT.format('banking="5"') + '<write in="it" file="it.r32"/>')


def test_a_road_skips_the_tangle_where_a_gps_stood_still(project):
    tangle = np.random.default_rng(1).normal(500, 2, (3000, 2))
    project.run(HILLS + streets(project, [[(100, 500), *tangle, (900, 500)]]) + BUILT.format(""), size=1024)
    road, = project.lines("built.csv")
    assert road[[0, -1], :2].tolist() == [[100, 500], [900, 500]] and np.hypot(*np.diff(road[:, :2], axis=0).T).sum() < 850


def test_switchbacks_are_no_tangle(project):
    corners = [(500 + 20 * (k % 2), 100 + 10 * k) for k in range(80)]
    project.run(HILLS + streets(project, [corners]) + BUILT.format(""), size=1024)
    assert set(corners) <= set(map(tuple, project.lines("built.csv")[0][:, :2]))


def spokes(count, inner):
    ways = np.exp(1j * np.pi * np.arange(count) / count)
    return [[(500 + r * way.real, 500 + r * way.imag) for r in (inner, 400)] for way in ways]


@pytest.mark.parametrize("lines, words", [
    (spokes(101, 0), "over 100 roads lie on one another at 500 500"), (spokes(150, -400), "over 100 roads"),
    ([[(100, 100), (900, 200)]] * 101, "over 100 roads"), (spokes(1500, -400), "cross over 1000000 times")])
def test_a_heap_of_roads_is_refused(project, lines, words):
    assert words in project.error(HILLS + streets(project, lines) + BUILT.format(""), size=1024, expect=1)


def test_a_hundred_roads_meet_at_one_height(project):
    project.run(HILLS + streets(project, spokes(100, 0)) + BUILT.format(""), size=1024)
    assert len({road[0, 2] for road in project.lines("built.csv")}) == 1
