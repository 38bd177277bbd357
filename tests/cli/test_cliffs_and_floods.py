"""Cliffs, lines that cross, flooded valleys and bays."""
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import ConvexHull

PLAIN = '<expr id="g" formula="100"/>'
X, Y = np.meshgrid(*[np.arange(257) * 4.0] * 2)
BOWLS = '<expr id="g" formula="100 + 0.2 * min(hypot(x - 250, y - 512), hypot(x - 800, y - 512))"/>'
CROSSING = ('<path id="a" points="100 500 900 540" z="160" width="{width}"/><path id="b" points="{other}" z="110" width="{width}"/>'
            '<merge id="m" a="a" b="b"/><sculpt id="it" in="g" paths="m" falloff="150"/>')


def lift(project, line, how):
    return project.raster(PLAIN + f'<path id="p" {line}/><sculpt id="it" in="g" paths="p" falloff="200" {how}/>', samples=257) - 100


def steepest(heights):
    return max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1))


@pytest.mark.parametrize("mode, z", [("raise", 160), ("set", 160), ("lower", 40)])
def test_a_cliff_keeps_one_flank_and_falls_at_two_to_one(project, mode, z):
    line = f'points="300 512 700 512" z="{z}" width="16"'
    both, left, right = (lift(project, line, f'mode="{mode}" side="{side}"') for side in ("both", "left", "right"))
    assert np.array_equal(left[:131], both[:131]) and np.allclose(left, right[::-1], atol=1e-3)
    assert not left[Y > 512 + 8 + 30].any() and 8 < steepest(left) < 4 * 3.3


def test_a_cliff_follows_sharp_bends_without_a_tear(project):
    line = 'points="100 300 450 300 300 520 700 560 620 800 900 800" z="150" width="0"'
    left, right = (lift(project, line, f'side="{side}"') for side in ("left", "right"))
    assert left[65, 60] > 40 and right[85, 60] > 40 and left[85, 60] == right[65, 60] == 0
    assert max(steepest(left), steepest(right)) < 15


@pytest.mark.parametrize("side", ["left", "right"])
def test_an_outline_becomes_a_mesa(project, side):
    mesa = lift(project, 'points="400 400 600 400 600 600 400 600" closed="true" z="140" width="0"', f'side="{side}"')
    away = np.maximum(abs(X - 500), abs(Y - 500)) - 100
    assert np.allclose(mesa[away <= 0], 40) and not mesa[away > 20].any()


def test_points_have_no_side(project):
    nodes = PLAIN + '<place id="p" points="1 1"/><sculpt id="it" in="g" paths="p" side="left"/><write in="it" file="a.r32"/>'
    assert '"side"' in project.error(nodes)


@pytest.mark.parametrize("width", [0, 30])
@pytest.mark.parametrize("other", ["480 100 530 900", "500 100 500 520", "100 300 900 740"])
def test_lines_that_meet_leave_no_step_and_keep_their_heights_elsewhere(project, other, width):
    heights = project.raster(PLAIN + CROSSING.format(other=other, width=width), samples=513)
    assert steepest(heights) < 2.5 and 125 < heights[260, 250] < 145 and heights[250, 50] > 159


def test_cliffs_and_crossings_give_the_same_bits(project):
    project.assert_same_bits(PLAIN + CROSSING.format(other="480 100 530 900", width=9).replace("falloff", 'side="left" falloff') +
                             '<write in="it" file="it.r32"/>')


@pytest.mark.plain
@pytest.mark.posix("Python loads the library")
def test_edits_of_cliffs_and_crossings_equal_a_cold_read(oro):
    def text(other, side):
        nodes = CROSSING.format(other=other, width=0).replace("falloff", f'side="{side}" falloff')
        return f'<graph version="2"><world size="1024" samples="1025"/>{PLAIN}{nodes}</graph>'
    graph = oro.loads(text("480 100 530 900", "both"))
    for edit in (("480 100 530 900", "both"), ("480 100 530 900", "left"), ("480 100 490 400 990 600", "left"),
                 ("480 100 490 400", "right")):
        graph.set_text(text(*edit))
        assert np.array_equal(graph.read("it"), oro.loads(text(*edit)).read("it")), edit


def flood(points, level, ground=BOWLS):
    return ground + f'<place id="p" points="{points}"/><lakes id="l" in="g" at="p" level="{level}"/>'


@pytest.mark.parametrize("points, level, wet", [("250 512", 120, X < 525), ("250 512 801 500", 120, X >= 0), ("250 512", 170, X >= 0)])
def test_a_flood_takes_all_that_is_connected_and_digs_nothing(project, points, level, wet):
    nodes = flood(points, level) + '<write in="l" file="l.r32"/><write in="g" file="g.r32"/><write in="l.water" file="w.obj"/>'
    depth = project.raster(nodes, "l.depth", samples=257)
    ground = project.floats("g.r32", 257)
    assert np.allclose(depth, (level - ground).clip(0) * wet, atol=1e-4) and np.array_equal(project.floats("l.r32", 257), ground)
    assert set(project.mesh("w.obj")[0][:, 1]) == {level}


@pytest.mark.parametrize("nodes, words, status", [
    (flood("400 512", 120), "leaves it dry", 1), (flood("2000 5", 120), "off the map", 1),
    (BOWLS + '<lakes id="l" in="g" level="5"/>', 'needs points "at"', 3),
    (flood("256 512", 130, '<expr id="g" formula="min(100 + 0.1 * hypot(x - 256, y - 512), 632 - x)"/>'), "holds water up to 12", 1)])
def test_a_flood_that_cannot_be_is_refused(project, nodes, words, status):
    assert words in project.error(nodes + '<write in="l" file="l.r32"/>', expect=status)


@pytest.mark.parametrize("seed", range(4))
def test_a_dug_lake_has_bays(project, seed):
    nodes = PLAIN + '<place id="p" points="512 512"/><lakes id="l" in="g" at="p" radius="300"/>'
    wet = project.raster(nodes, "l.wet", samples=257, seed=seed) > 0
    sides = ConvexHull(np.c_[X[wet], Y[wet]]).equations
    within = -(sides[:, 0] * X[..., None] + sides[:, 1] * Y[..., None] + sides[:, 2]).max(axis=2)
    assert ndimage.label(wet)[1] == 1 and ndimage.label(~wet & (within > 15))[1] >= 2
