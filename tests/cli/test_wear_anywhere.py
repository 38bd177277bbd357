"""thermal, glacier and coast by window, on any level and without an edge."""
import numpy as np
import pytest

from test_embedding import load

GROUND = '<perlin id="g" wavelength="2500" amplitude="1100" octaves="6"/><select id="hard" in="g" height="300"/>'
NODES = {"thermal": '<thermal id="it" in="g" hardness="hard"/>', "glacier": '<glacier id="it" in="g"/>',
         "coast": '<coast id="it" in="g" hardness="hard"/>'}
EACH = pytest.mark.parametrize("node", NODES)
ALL = "".join(element.replace('"it"', f'"{name}"') for name, element in NODES.items())


@EACH
def test_chunks_have_the_same_bits_where_they_overlap(project, node):
    one, other = (project.raster(GROUND + NODES[node], size=1600, samples=201, margin="auto", origin=f"{x} {y}")
                  for x, y in ((-819800, 40000), (-819800 + 8 * 75, 40000 + 8 * 33)))
    ground = project.raster(GROUND, "g", size=1600, samples=201, margin="auto", origin="-819800 40000")
    assert np.array_equal(one[33:, 75:], other[:-33, :-75]) and abs(one - ground)[33:, 75:].max() > 5


@pytest.mark.plain
@EACH
@pytest.mark.parametrize("world", [{"samples": "391 279", "origin": "-777 1234.5"},
                                   {"samples": 391, "margin": "auto", "origin": "90024 -8"}])
def test_windows_and_levels_show_the_whole(project, oro, node, world):
    whole, graph = (load(oro, project, GROUND + NODES[node], size=3120, **world) for _ in range(2))
    fine, change = whole.read("it"), whole.read("it") - whole.read("g")
    for x, y in np.random.default_rng(1).integers(0, 250, (6, 2)).tolist():
        assert np.array_equal(graph.read("it", (x, y, 41, 17)), fine[y:y + 17, x:x + 41])
    for level in (1, 2):
        coarse = graph.read("it", level=level) - graph.read("g", level=level)
        assert np.corrcoef(coarse.ravel(), change[::2**level, ::2**level].ravel())[0, 1] > 0.9
    assert np.isfinite(graph.read("it", level=8)).all()


def test_same_bits(project):
    ports = "thermal thermal.debris glacier glacier.ice glacier.moraine coast coast.cliff coast.beach coast.platform".split()
    project.assert_same_bits(GROUND + ALL + "".join(f'<write in="{port}" file="{port}.r32"/>' for port in ports),
                             size=1200, samples="203 90")


@pytest.mark.parametrize("spacing", [0.25, 10000])
@pytest.mark.parametrize("formula", ["0", "-50", "900", "0.3 * x", "3 * (x - y)"])
def test_flat_drowned_and_endlessly_sloping_ground(project, formula, spacing):
    """The host refuses a NaN. A slope that never ends has nowhere to slide to."""
    writers = "".join(f'<write in="{name}" file="{name}.r32"/>' for name in NODES)
    ground = project.raster(f'<expr id="g" formula="{formula}"/>' + ALL.replace(' hardness="hard"', "") + writers, "g",
                            size=32 * spacing, samples=33, margin="auto")
    for name in NODES if "x" not in formula else ():
        assert np.array_equal(project.floats(f"{name}.r32", 33), ground)
    assert abs(project.floats("thermal.r32", 33) - ground).max() < 30 + spacing / 100


@pytest.mark.parametrize("node", ["glacier", "coast"])
def test_a_grid_of_less_than_a_millimeter_is_refused(project, node):
    assert "the least is 0.001 m" in project.error(GROUND + NODES[node] + '<write in="it" file="a.r32"/>', size=0.01)


def test_a_sea_cliff_has_ledges_between_its_faces(project):
    height = project.raster('<expr id="g" formula="x - 100"/><coast id="it" in="g" beach-width="0"/>', size=384, samples="385 200")
    ground = np.arange(385) - 100
    rises = np.diff(height)[((height > 15) & (height < ground - 10))[:, 1:]]
    assert (rises < 1).mean() > 0.25 and (rises > 3).mean() > 0.2


def test_a_surveys_level_sea_has_the_shore_of_a_sloping_one(project):
    slope = np.tile(0.3 * (4.0 * np.arange(257) - 590), (65, 1))
    feet = [(project.raster(project.given(ground, 4) + '<coast id="it" in="given" beach-width="0"/>') < 4).sum(axis=1).mean()
            for ground in (slope, slope.clip(0))]
    assert abs(feet[0] - feet[1]) < 2
