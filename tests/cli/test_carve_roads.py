"""carve's graded lines, banks at an angle, bridges and mouths."""
import numpy as np
import pytest

from project import Project
from rivers import evenly, plan_areas, steps_of, under

X, Y = np.meshgrid(*[np.linspace(0, 256, 257)] * 2)
RIVER = """<expr id="g" formula="20 - y / 100"/><path id="p" in="g" points="128 0 128 256" width="20" downhill="true"/>
    <carve id="v" in="g" paths="p" depth="4"/>"""


class Meters(Project):
    """Graphs with a sample every meter."""

    def save(self, nodes, name="graph.xml", **world):
        return super().save(nodes, name, **{"size": 256, "samples": 257, **world})


@pytest.fixture
def project(tmp_path):
    return Meters(tmp_path)


@pytest.mark.parametrize("seed", range(4))
def test_the_graded_line_is_the_road_and_meets_the_ground_at_its_ends(project, seed):
    nodes = """<perlin id="g" wavelength="150" amplitude="25"/><path id="p" points="20 30 200 60 60 150 230 230" width="6"/>
        <bezier-smooth id="s" in="p"/><carve id="it" in="g" paths="s" mode="grade" max-grade="0.1"/>
        <write in="it.paths" file="road.csv"/><write in="g" file="g.r32"/>"""
    land = project.raster(nodes, seed=seed)
    line, = project.lines("road.csv")
    road = evenly(line, 0.7)
    assert abs(under(land, 1, road) - road[:, 2]).max() < 0.06 and (abs(np.diff(line[:, 2])) <= 0.1 * steps_of(line) + 1e-6).all()
    assert abs(under(project.floats("g.r32", 257), 1, line) - line[:, 2])[[0, -1]].max() < 1e-4


def test_ends_that_the_grade_forbids_are_an_error_unless_they_are_free(project):
    nodes = """<expr id="g" formula="x / 2"/><path id="p" points="28 128 228 128"/>
        <carve id="it" in="g" paths="p" mode="grade" max-grade="0.1" {}/><write in="it.paths" file="road.csv"/>"""
    message = project.error(nodes.format(""), expect=1)
    assert '"max-grade" of 0.1 forbids' in message and "100 m apart in height, which is 80 m too much" in message
    project.run(nodes.format('ends="free"'))
    assert np.allclose(project.lines("road.csv")[0][:, 2], [54, 74])


def test_a_side_road_meets_the_road_that_it_ends_on(project):
    project.run("""<expr id="g" formula="20 * smoothstep(30, 0, hypot(x - 128, y - 50))"/>
        <path id="a" points="0 50 128 50 256 50" width="6"/>
        <path id="b" points="128 250 128 50" width="4"/><merge id="p" a="a" b="b"/><carve id="it" in="g" paths="p" mode="grade"/>
        <write in="it.paths" file="road.csv"/>""")
    main, side = project.lines("road.csv")
    assert side[-1, 2] == main[main[:, 0] == 128, 2] < 16


def test_a_routed_road_keeps_its_own_heights_and_grade(project):
    project.run("""<expr id="g" formula="0.3 * x"/><route id="r" in="g" from="20 128" to="230 128" max-grade="0.17"/>
        <carve id="it" in="g" paths="r" mode="grade"/><write in="r" file="a.csv"/><write in="it.paths" file="b.csv"/>""")
    assert np.allclose(evenly(project.lines("a.csv")[0], 2), evenly(project.lines("b.csv")[0], 2), atol=0.03)


@pytest.mark.parametrize("angle", [20, 34, 60])
def test_cuts_and_fills_stand_at_their_angle(project, angle):
    land = project.raster(f"""<expr id="g" formula="20 * (abs(x - 80) &lt; 25) - 20 * (abs(x - 176) &lt; 25)"/>
        <path id="p" points="0 128 256 128" width="8"/><carve id="it" in="g" paths="p" mode="grade" max-grade="0" angle="{angle}"/>""")
    bank = np.minimum((abs(Y[:, 0] - 128) - 4 - 2 ** 0.5).clip(0) * np.tan(np.radians(angle)), 20)
    straight = (bank < 16) | (abs(Y[:, 0] - 128) > 77)
    for column, sign in ((80, 1), (176, -1)):
        assert np.allclose(land[straight, column], sign * bank[straight], atol=1e-3) and abs(land[:, column] - sign * bank).max() < 1.1


def test_a_river_bank_stands_at_its_angle(project):
    land = project.raster("""<expr id="g" formula="30"/><path id="p" points="128 0 128 256" width="10" downhill="true"/>
        <carve id="it" roughness="0" in="g" paths="p" depth="4" angle="45"/>""")
    assert np.allclose(land[100, 133:155], np.arange(22) - 1, atol=1e-3) and (land[:, 175:] == 30).all()


def test_switchbacks_on_a_steep_slope_have_no_step_between_them(project):
    land = project.raster("""<expr id="g" formula="0.6 * x"/><expr id="c" formula="100 * (abs(y - 128) > 70)"/>
        <route id="r" in="g" cost="c" from="40 128" to="200 128" max-grade="0.12"/>
        <carve id="it" in="g" paths="r" mode="grade"/>""", samples=1025)
    assert max(abs(np.diff(land, axis=axis)).max() for axis in (0, 1)) < 1.5


@pytest.mark.parametrize("line, water", [('<path id="r" points="10 100 246 150" width="6"/>', 'water="v.wet"'),
                                         ('<route id="r" in="v" water="v.wet" from="10 100" to="246 150"/>', "")])
def test_a_road_bridges_a_river_without_touching_it(project, line, water):
    land = project.raster(RIVER + f"""{line}<carve id="it" in="v" paths="r" mode="grade" {water}/><write in="v" file="v.r32"/>
        <write in="it.paths" file="road.csv"/><write in="it.bridges" file="b.obj"/>""")
    road, = project.lines("road.csv")
    bridge = road[[row["bridge"] == "1" for row in project.rows("road.csv")]]
    assert abs(land - project.floats("v.r32", 257))[abs(X - 128) < 10].max() < 0.05
    assert bridge[0, 0] < 118 and bridge[-1, 0] > 138 and steps_of(bridge).sum() < 50
    assert np.interp(128, road[:, 0], road[:, 2]) > 19 - 1.3 + 1.5
    vertices, triangles = project.mesh("b.obj")
    a, b, c = (vertices[triangles[:, k]] - vertices.mean(axis=0) for k in range(3))
    length = plan_areas(vertices, triangles).clip(0).sum() / 6.8
    assert length == pytest.approx(steps_of(bridge).sum() + 2, abs=1.5)
    assert (np.cross(a, b) * c).sum() / 6 == pytest.approx(length * (6 * 1.03 + 0.8 * 1.9), rel=0.01)


def test_a_road_does_not_dive_under_a_river_on_high_ground(project):
    nodes = """<expr id="g" formula="8 * smoothstep(50, 20, abs(x - 128))"/><expr id="w" formula="abs(x - 128) &lt; 8"/>
        <path id="p" points="0 128 256 128" width="6"/><carve id="it" in="g" paths="p" mode="grade" water="w" max-grade="{}"/>
        <write in="it.paths" file="road.csv"/>"""
    assert "forbids the road to get above the water" in project.error(nodes.format(0.05), expect=1)
    project.run(nodes.format(0.1))
    assert np.interp(128, *project.lines("road.csv")[0][:, [0, 2]].T) == pytest.approx(10, abs=0.03)


def test_a_river_ends_in_the_sea(project):
    land = project.raster("""<expr id="g" formula="(128 - y) / 100"/><path id="p" in="g" points="128 0 128 256" width="10" downhill="true"/>
        <carve id="it" in="g" paths="p" sea-level="0"/><write in="it.water" file="w.obj"/><write in="it.paths" file="bed.csv"/>""")
    water = project.mesh("w.obj")[0]
    assert np.allclose(land[165:], (128 - Y[165:]) / 100) and land[128, 128] == pytest.approx(-3.75)
    assert water[:, 1].min() == 0 and 127 < water[:, 2].max() < 131 and abs(np.diff(land[:, 128])[100:]).max() < 0.25
    assert (np.diff(project.lines("bed.csv")[0][:, 2]) <= 0).all() and float(project.rows("bed.csv")[-1]["level"]) == 0


@pytest.mark.parametrize("width", [0, 10])
def test_a_dry_valley_has_no_slot(project, width):
    land = project.raster(f"""<expr id="g" formula="50"/><path id="p" in="g" points="100 0 150 256" width="{width}"/>
        <carve id="it" in="g" paths="p" depth="20" bank="80"/>""")
    assert land.min() == pytest.approx(30, abs=0.01) and abs(np.diff(land)).max() < 2 * 20 / 80 + 0.01


def test_roads_and_rivers_have_the_same_bits_however_they_are_computed(project):
    project.assert_same_bits("""<perlin id="n" wavelength="100" amplitude="6"/><expr id="g" a="n" formula="a + (220 - y) / 8"/>
        <path id="p" in="g" points="128 0 128 256" width="6" downhill="true"/><meander id="m" in="p" ground="g" max-cut="5"/>
        <carve id="v" in="g" paths="m" sea-level="0"/><route id="r" in="v" water="v.wet" from="20 180" to="230 20"/>
        <carve id="it" in="v" paths="r" mode="grade" water="v.wet"/><write in="it" file="it.r32"/><write in="it.wet" file="wet.r32"/>
        <write in="it.paths" file="road.csv"/><write in="it.bridges" file="b.obj"/><write in="v.water" file="w.obj"/>""")


def test_a_river_that_crosses_a_hollow_gets_no_weir(project):
    land = project.raster("""<expr id="g" formula="20 - 1.5 * (abs(y - 128) &lt; 3)"/>
        <path id="p" points="128 0 128 256" z="20" width="10" downhill="true"/><carve id="it" in="g" paths="p" depth="4"/>""")
    drops = -np.diff(land[:, 128])
    assert 0 <= drops.min() and drops.max() < 0.03 and drops.sum() > 0.4
