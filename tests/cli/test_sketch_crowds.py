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


def lines(project, paths):
    rows = [(number, *point) for number, path in enumerate(paths) for point in path]
    np.savetxt(project.folder / "lines.csv", rows, delimiter=",", header="path,x,y,z", comments="", fmt="%.10g")
    return '<read-paths id="p" file="lines.csv" width="0.01"/>'


def polygon(x, y, radius, z, sides=12):
    turn = 2 * np.pi * (np.arange(sides + 1) % sides + 0.25) / sides
    return np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn), np.full(sides + 1, z)])


@pytest.mark.parametrize("count", [6, 60, 300])
def test_any_number_of_lines_through_one_point_meet_at_their_mean(project, count):
    ways = 200 * np.exp(1j * np.pi * (np.arange(count) + 0.3) / count)
    star = [[(512 + side * way.real, 512 + side * way.imag, 120 + 40 * (k % 2)) for side in (-1, 1)] for k, way in enumerate(ways)]
    heights = project.raster(PLAIN + lines(project, star) + '<sculpt id="it" in="g" paths="p" falloff="150"/>', samples=257)
    assert np.allclose(heights[127:130, 127:130], 140, atol=1) and steepest(heights[124:133, 124:133]) < 3.5


def test_a_long_line_and_a_finely_drawn_one_give_way_only_where_they_cross(project):
    fine = np.linspace((100, 100, 120), (900, 900, 120), 2000)
    heights = project.raster(PLAIN + lines(project, [fine, [(100, 900, 160), (900, 100, 160)], [(820, 100, 130), (700, 220, 130)]])
                             + '<sculpt id="it" in="g" paths="p" falloff="100"/>', samples=257)
    assert np.allclose([heights[125, 125], heights[50, 50], heights[40, 210], heights[40, 190]], [140, 120, 160, 130], atol=0.2)


def test_nested_outlines_are_areas_and_holes_in_turn(project):
    radii = np.random.default_rng(1).permutation(np.arange(1, 121)) * 4 + 2
    squares = [[(512 + r * x, 512 + r * y, 0) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]] for r in radii]
    inside = project.raster(lines(project, squares) + '<distance id="it" in="p"/>', "it.inside", samples=257)
    around = (np.maximum(abs(X - 512), abs(Y - 512))[..., None] < radii).sum(-1)
    assert np.array_equal(inside, around % 2)


def test_the_islands_of_a_finely_drawn_lake_are_holes_in_it(project):
    islands = [(x, y) for x in range(112, 1000, 100) for y in range(112, 1000, 100) if abs(np.hypot(x - 512, y - 512) - 450) > 25]
    nodes = lines(project, [polygon(512, 512, 450, 0, 3000), *(polygon(x, y, 20, 0) for x, y in islands)])
    inside = project.raster(nodes + '<distance id="it" in="p"/>', "it.inside", samples=257)
    assert [inside[y // 4, x // 4] for x, y in islands] == [np.hypot(x - 512, y - 512) > 450 for x, y in islands]
    assert inside[140, 140] == 1 and inside[0, 0] == 0


def test_a_heap_of_outlines_is_at_its_mean_and_leaves_no_step(project):
    centers = np.random.default_rng(2).uniform(500, 524, (300, 2))
    heap = [polygon(x, y, 200, 120 + 40 * (k % 2)) for k, (x, y) in enumerate(centers)]
    heights = project.raster(PLAIN + lines(project, heap) + '<sculpt id="it" in="g" paths="p" falloff="150"/>')
    assert np.allclose(heights[52:77, 52:77], 140) and steepest(heights[45:84, 30:99]) < 3


def test_the_last_of_a_heap_of_replacing_craters_rests_on_a_plane_that_has_settled(project):
    def heap(count):
        return project.raster(f'<place id="p" points="{"512 512 " * count}"/>'
                              '<crater id="it" at="p" mode="replace" roughness="0" radius="100"/>')

    # Each raises the rim, and so the next one's plane, by as much as the one before did.
    few, more, many = (heap(count)[64, 64] for count in (30, 60, 300))
    assert more > few and np.isclose((many - more) / 240, (more - few) / 30, rtol=1e-3)
