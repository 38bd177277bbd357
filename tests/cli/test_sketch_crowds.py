"""Figures that overlap, lines without end, and the quick ways with many points or a large radius."""
import numpy as np
import pytest
from scipy import ndimage

PLAIN = '<expr id="g" formula="100"/>'
X, Y = np.meshgrid(*[np.arange(257) * 4.0] * 2)
PAD = '<path id="a" points="150 150 600 150 600 600 150 600" closed="true" z="160" width="0"/>'


def steepest(heights):
    return max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1))


def table(project, rows, name="line.csv"):
    np.savetxt(project.folder / name, rows, delimiter=",", header="x,y,z", comments="")
    return name


def ring(count, heights):
    turn = 2 * np.pi * (np.arange(count + 1) % count) / count
    radius = 400 + 50 * np.sin(5 * turn)
    x, y = 512 + radius * np.cos(turn), 512 + radius * np.sin(turn)
    return np.column_stack([x, y, heights(x, y, turn)])


@pytest.mark.parametrize("other", ['points="450 420 900 400 880 900 430 880" closed="true" width="0"',
                                   'points="400 400 1000 700" width="12"'])
def test_what_runs_into_an_outline_leaves_no_step(project, other):
    nodes = PLAIN + PAD + f'<path id="b" {other} z="110"/><merge id="m" a="%s" b="%s"/><sculpt id="it" in="g" paths="m" falloff="120"/>'
    heights = project.raster(nodes % ("a", "b"), samples=257)
    assert steepest(heights) < 4.5
    assert np.allclose(heights[40:65, 40:140], 160) and np.isclose(heights[150, 200], 110) and np.isclose(heights[110, 120], 135, atol=0.5)
    assert np.array_equal(heights, project.raster(nodes % ("b", "a"), samples=257))


def test_outlines_that_only_come_near_keep_their_heights(project):
    heights = project.raster(PLAIN + PAD + '<path id="b" points="620 150 900 150 900 600 620 600" closed="true" z="110" width="0"/>'
                             '<merge id="m" a="a" b="b"/><sculpt id="it" in="g" paths="m"/>', samples=257)
    assert np.allclose(heights[40:150, 40:151], 160) and np.allclose(heights[40:150, 155:225], 110)


@pytest.mark.parametrize("mode", ["set", "raise"])
@pytest.mark.parametrize("width", [0.01, 30])
@pytest.mark.parametrize("pieces, end", [(1, 50), (200, 50), (1, 400)])
def test_a_line_that_crosses_itself_or_ends_on_itself_leaves_no_step(project, mode, width, pieces, end):
    corners = np.array([[50, 400, 120], [900, 400, 120], [900, 900, 140], [400, 900, 160], [400, end, 160]])
    line = np.vstack([np.linspace(a, b, pieces, endpoint=False) for a, b in zip(corners, corners[1:])] + [corners[-1]])
    heights = project.raster(PLAIN + f'<read-paths id="p" file="{table(project, line)}" width="{width}"/>'
                             f'<sculpt id="it" in="g" paths="p" falloff="150" mode="{mode}"/>', samples=257)
    assert steepest(heights[60:140, 60:140]) < 3.5 and 128 < heights[100, 100] < 141
    assert np.allclose([heights[100, 170], heights[170, 100]], [120, 160], atol=0.01)


def test_many_points_in_a_plane_are_spanned_by_it(project):
    line = table(project, ring(3000, lambda x, y, _: 0.3 * x - 0.1 * y))
    heights = project.raster(f'<read-paths id="p" file="{line}" width="1"/><sculpt id="it" paths="p"/>', samples=257)
    assert np.allclose((heights - 0.3 * X + 0.1 * Y)[np.hypot(X - 512, Y - 512) < 349], 0, atol=1e-3)


def test_many_uneven_points_are_spanned_by_their_mean_value(project):
    line = ring(1500, lambda x, y, turn: 50 * np.sin(3 * turn) + 10 * np.sin(128 * turn))
    nodes = f'<read-paths id="p" file="{table(project, line)}" width="1"/><sculpt id="it" paths="p"/>'
    inside = np.hypot(X - 512, Y - 512)[::4, ::4] < 349
    ways = line[:, 0] + 1j * line[:, 1] - (X + 1j * Y)[::4, ::4][inside, None]
    halves = np.tan(np.angle(ways[:, 1:] / ways[:, :-1]) / 2)
    weights = (halves + np.roll(halves, 1, axis=1)) / abs(ways[:, :-1])
    assert np.allclose(project.raster(nodes, samples=65)[inside], weights @ line[:-1, 2] / weights.sum(1), atol=1.5)
    project.assert_same_bits(nodes + '<write in="it" file="it.r32"/>')


@pytest.mark.parametrize("how", ['mode="set"', 'mode="raise" side="left"'])
def test_endless_lines_are_sculpted_alike_in_any_chunk(project, how):
    nodes = ('<perlin id="g" wavelength="300" amplitude="40" octaves="4"/><contours id="c" in="g" levels="-6 9"/>'
             f'<expr id="low" formula="-30"/><sculpt id="it" in="low" paths="c" falloff="45" {how}/>')
    whole = project.raster(nodes, size=1024, samples=257, margin="auto")
    assert np.array_equal(whole[64:129, 100:165], project.raster(nodes, size=256, samples=65, origin="400 256", margin="auto"))
    assert whole.min() == -30 and 8.9 < whole.max() < 9.1


@pytest.mark.parametrize("radius", [2, 3, 8, 16])
def test_a_large_median_is_scipys(project, radius):
    rng = np.random.default_rng(radius)
    heights = np.float32(np.round(rng.normal(0, 3, (131, 97)).cumsum(1), 1) * (rng.random((131, 97)) > 0.2))
    found = project.raster(project.given(heights) + f'<median id="it" in="given" radius="{8 * radius}"/>')
    assert np.array_equal(found, ndimage.median_filter(heights, 2 * radius + 1, mode="nearest"))


@pytest.mark.parametrize("reader", ["read-points", "read-paths"])
def test_a_track_that_stands_still_is_measured_from_its_lowest_places(project, reader):
    track = np.column_stack([np.arange(400) % 2 * 64 + 480, np.full(400, 512), np.random.default_rng(3).integers(0, 1000, 400)])
    nodes = f'<{reader} id="p" file="{table(project, track)}"/><distance id="it" in="p"/>'
    assert np.array_equal(project.raster(nodes)[64, :60], 480 - 8 * np.arange(60))
    assert list(project.raster(nodes, "it.z")[64, [0, 128]]) == [track[track[:, 0] == x, 2].min() for x in (480, 544)]
