"""path, distance, sculpt and stamp, against geometry worked out the slow way."""
import numpy as np
import pytest
from scipy import ndimage

Y, X = np.mgrid[:129, :129] * 8.0
HILLS = '<perlin id="g" wavelength="500" amplitude="40" offset="100" octaves="2"/>'


def text(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def path(corners, more='width="0"', name="p"):
    corners = np.array(corners, float)
    z = f'z="{text(corners[:, 2])}"' if corners.shape[1] > 2 else ""
    return f'<path id="{name}" points="{text(corners[:, :2])}" {z} {more}/>'


def square(low, high):
    return [[low, low], [high, low], [high, high], [low, high]]


def outlines(*rings):
    nodes = "".join(path(ring, 'closed="true" width="0"', f"r{k}") for k, ring in enumerate(rings))
    return nodes + '<merge id="p" ' + " ".join(f'{"abcd"[k]}="r{k}"' for k in range(len(rings))) + "/>"


def nearest(corners):
    """For each sample, the distance to a line, and the way along it and the z of its nearest place."""
    found, along = [], 0
    for a, b in zip(corners, corners[1:]):
        length = np.hypot(*(b - a)[:2])
        t = (((X - a[0]) * (b - a)[0] + (Y - a[1]) * (b - a)[1]) / length ** 2).clip(0, 1)
        x, y, z = a[:, None, None] + (b - a)[:, None, None] * t
        found.append([np.hypot(X - x, Y - y), along + t * length, z])
        along += length
    found = np.array(found)
    return np.take_along_axis(found, found[:, :1].argmin(0)[None], 0)[0]


def test_a_closed_path_returns_to_its_start_with_its_own_heights(project):
    project.run(path([[0, 0, 5], [100, 0, 6], [0, 100, 7]], 'closed="true"') + '<write in="p" file="p.csv"/>')
    assert project.lines("p.csv")[0][:, :3].tolist() == [[0, 0, 5], [100, 0, 6], [0, 100, 7], [0, 0, 5]]


@pytest.mark.parametrize("attributes, cause", [
    ('points="0 0 9 0 0 9" z="1 2"', "2 numbers for 3 points"),
    ('points="0 0 9 0" closed="true"', "three different"),
    ('points="0 0 9 0 0 0 9 0" closed="true"', "three different"),
    ('points="0 0 9 0 0 9" closed="true" downhill="true"', "no ends"),
    ('points="0 0 9 0" z="1 2" downhill="true"', "rises from 1 to 2")])
def test_a_path_that_makes_no_sense_is_refused(project, attributes, cause):
    assert cause in project.error(f'<path id="p" {attributes}/><write in="p" file="p.csv"/>')


@pytest.mark.parametrize("seed, step", [(0, 300), (1, 20), (2, 2)])
def test_distance_is_that_of_the_nearest_segment(project, seed, step):
    corners = np.random.default_rng(seed).normal(0, step, (150, 3)).cumsum(0) + 500
    nodes = path(corners) + '<distance id="it" in="p"/><write in="it.along" file="a.r32"/><write in="it.z" file="z.r32"/>'
    distance, along, z = nearest(corners)
    assert np.allclose(project.raster(nodes), distance, atol=1e-3)
    assert np.allclose(project.floats("a.r32", 129), along, atol=0.01) and np.allclose(project.floats("z.r32", 129), z, atol=0.01)
    project.assert_same_bits(nodes + '<write in="it" file="d.r32"/>')


def test_distance_to_points_even_far_off_the_map(project):
    found = project.raster('<place id="p" points="100 200 -50000 0 900 90000"/><distance id="it" in="p"/>')
    assert np.allclose(found, np.hypot(X - 100, Y - 200), atol=1e-3)


@pytest.mark.parametrize("sense", [1, -1])
def test_outlines_unite_and_have_holes_whichever_way_they_run(project, sense):
    def within(low, high):
        return (np.minimum(X, Y) >= low) & (np.maximum(X, Y) <= high)

    nodes = outlines(square(96, 600), square(204, 300)[::sense], square(500, 900)[::sense]) + '<distance id="it" in="p"/>'
    inside = within(96, 600) & ~within(204, 300) | within(500, 900)
    assert np.array_equal(project.raster(nodes, "it.inside"), inside) and np.array_equal(project.raster(nodes) <= 0, inside)


@pytest.mark.parametrize("pieces", [1, 40])
@pytest.mark.parametrize("sharpness", [0, 1])
def test_a_straight_line_has_the_stated_flanks_however_it_is_divided(project, pieces, sharpness):
    corners = np.linspace([304, 304, 50], [704, 704, 50], pieces + 1)
    found = project.raster(path(corners, 'width="40"') + f'<sculpt id="it" paths="p" falloff="200" sharpness="{sharpness}"/>')
    left = 1 - ((nearest(corners)[0] - 20) / 200).clip(0, 1)
    assert np.allclose(found, 50 * left ** 2 * (1 if sharpness else 3 - 2 * left), atol=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("mode", ["set", "raise", "lower"])
def test_sculpt_meets_its_line_and_stops_at_the_falloff(project, seed, mode):
    random = np.random.default_rng(seed)
    corners = np.column_stack([[200, 400, 400, 704, 704], [200, 200, 600, 600, 96], random.uniform(200, 300, 5)])
    corners[:, 2] *= -1 if mode == "lower" else 1
    before = project.raster(HILLS, "g")
    after = project.raster(HILLS + path(corners) + f'<sculpt id="it" in="g" paths="p" mode="{mode}" falloff="{120 * seed + 60}"/>')
    distance, _, z = nearest(corners)
    assert np.allclose(after[distance < 1e-6], z[distance < 1e-6], atol=1e-3)
    assert np.array_equal(after[distance >= 120 * seed + 60], before[distance >= 120 * seed + 60])
    assert ((after - before) * np.sign(corners[0, 2]) >= 0).all()


@pytest.mark.parametrize("mode", ["set", "raise"])
def test_bends_and_junctions_leave_no_crease(project, mode):
    """Halving the spacing quarters the second differences of a smooth surface, and only halves a crease's."""
    crest, spur = np.array([[200, 200, 150], [700, 400, 250], [300, 600, 180]]), np.array([[700, 400, 250], [850, 800, 90]])
    nodes = path(crest, name="a") + path(spur, name="b") + '<merge id="p" a="a" b="b"/>'
    nodes += f'<sculpt id="it" paths="p" mode="{mode}" falloff="300"/>'
    off_line = np.minimum(nearest(crest)[0], nearest(spur)[0]) > 30
    coarse, fine = (abs(ndimage.laplace(project.raster(nodes, samples=128 * k + 1), mode="nearest"))[ndimage.binary_erosion(
        np.kron(off_line, np.ones((k, k)))[:128 * k + 1, :128 * k + 1])].max() for k in (2, 4))
    assert fine < 0.33 * coarse


def test_a_low_spur_cuts_no_notch_in_a_high_ridge(project):
    ridge = path([[0, 512, 300], [1024, 512, 300]], name="a") + path([[512, 100, 80], [512, 900, 80]], name="b")
    ridge += '<merge id="p" a="a" b="b"/>'
    alone, both = (project.raster(ridge + f'<sculpt id="it" paths="{paths}" mode="raise" falloff="300"/>') for paths in "ap")
    assert (both >= alone).all() and np.allclose(both[64], 300) and np.allclose(both[15:25, 64], 80)


def test_a_tilted_outline_is_spanned_by_its_plane(project):
    corners = np.array([[200, 200], [800, 200], [800, 400], [400, 400], [400, 800], [200, 800]])
    nodes = HILLS + path(np.column_stack([corners, corners @ [0.1, -0.05]]), 'closed="true" width="0"')
    inside = project.raster(nodes + '<distance id="it" in="p"/>') <= 0
    assert np.allclose(project.raster(nodes + '<sculpt id="it" in="g" paths="p"/>')[inside], (0.1 * X - 0.05 * Y)[inside], atol=1e-3)


def test_flatten_balances_each_pad_and_spares_its_holes(project):
    nodes = HILLS + outlines(square(96, 600), square(204, 500), square(800, 904))
    before, inside = project.raster(HILLS, "g"), project.raster(nodes + '<distance id="it" in="p"/>') <= 0
    after = project.raster(nodes + '<sculpt id="it" in="g" paths="p" mode="flatten" falloff="60"/>')
    for pad in inside & (X < 700), inside & (X > 700):
        assert np.ptp(after[pad]) == 0 and abs((after - before)[pad].mean()) < 1e-3
    assert np.array_equal(after[35:53, 35:53], before[35:53, 35:53])


def test_an_outline_that_crosses_itself_is_refused(project):
    bow = path([[0, 0], [500, 500], [500, 0], [0, 400]], 'closed="true"')
    assert "crosses itself" in project.error(bow + '<sculpt id="it" paths="p"/><write in="it" file="a.r32"/>', expect=1)


def test_a_stamp_is_turned_clockwise_and_scaled_by_its_point(project):
    shape = np.random.default_rng(0).uniform(1, 9, (5, 9)).astype("f4")
    (project.folder / "at.csv").write_text("x,y,size,direction\n200,200,1,0\n600,400,2,90\n")
    found = project.raster(project.given(shape) + '<read-points id="p" file="at.csv"/><expr id="g" formula="0"/>'
                           '<stamp id="it" in="g" shape="given" at="p"/>')
    assert np.allclose(found[23:28, 21:30], shape) and np.allclose(found[42:59:2, 71:80:2], 2 * np.rot90(shape, -1))
    found[23:28, 21:30] = found[42:59, 71:80] = 0
    assert not found.any()


@pytest.mark.parametrize("op, want", [("add", 17), ("subtract", 3), ("max", 10), ("min", 7), ("replace", 7)])
def test_a_stamp_joins_the_ground_by_its_op(project, op, want):
    found = project.raster(project.given(np.full((33, 33), 7))
                           + f'<expr id="g" formula="10"/><stamp id="it" in="g" shape="given" op="{op}" fade="0.5"/>')
    assert (found[60:69, 60:69] == want).all() and (found[np.hypot(X - 512, Y - 512) >= 128] == 10).all()


def test_a_small_copy_of_a_fine_shape_does_not_alias(project):
    found = project.raster(project.given(np.indices((257, 257)).sum(0) % 2, spacing=1)
                           + '<expr id="g" formula="0"/><stamp id="it" in="g" shape="given"/>')
    assert np.allclose(found[52:77, 52:77], 0.5)


SKETCH = (HILLS + path([[-300, 100, 200], [500, 300, 260], [900, 200, 150], [1400, 700, 300]], 'width="12" end-width="40"', "line")
          + '<bezier-smooth id="curve" in="line"/>' + path([[900, 500, 10], [1200, 600, 30], [1000, 800, 20]], 'closed="true"', "pad")
          + '<merge id="p" a="curve" b="pad"/><sculpt id="a" in="g" paths="p" mode="raise"/>'
          '<sculpt id="b" in="a" paths="pad" mode="flatten"/>'
          '<distance id="d" in="p"/><scatter id="s" spacing="150" sizes="0.5 2"/>')


def test_sketches_stream_with_the_same_bits(project):
    project.assert_same_bits(SKETCH + '<shape id="cone" size="90" samples="65"/><stamp id="c" in="b" shape="cone" at="s"/>'
                             '<write in="c" file="c.r32"/><write in="d" file="d.r32"/><write in="d.inside" file="i.r32"/>')


def test_chunks_of_a_sketch_meet(project):
    nodes = SKETCH + project.given(np.hanning(9)[:, None] * np.hanning(9))
    nodes += '<stamp id="c" in="b" shape="given" at="s"/><combine id="it" a="c" b="d"/>'
    west, east = (project.raster(nodes, margin="auto", origin=f"{x} 0") for x in (0, 1024))
    assert np.array_equal(west[:, -1], east[:, 0])


def test_a_stamp_with_no_ground_fills_the_world(project):
    found = project.raster('<shape id="s" type="cone" height="50" size="200" samples="51"/><stamp id="it" shape="s" x="200" y="304"/>')
    assert found.shape == X.shape and found[38, 25] == found.max() > 45 and not found[70:].any()


def test_a_stamps_shape_must_not_follow_the_chunk(project):
    nodes = '<perlin id="s" size="200" samples="26" %s/><stamp id="it" shape="s" x="1000" y="300"/><write in="it" file="it.r32"/>'
    assert '"origin"' in project.error(nodes % "", margin="auto")
    assert "warning" not in project.run(nodes % 'origin="0 0"', margin="auto").stderr


def test_a_limit_caps_the_distance_and_keeps_its_sign(project):
    nodes = '<expr id="g" formula="300 - hypot(x - 512, y - 512)"/><contours id="p" in="g" levels="%s"/><distance id="it" in="p" %s/>'
    free = project.raster(nodes % (0, ""))
    assert free.min() < -290 and np.array_equal(project.raster(nodes % (0, 'limit="70"')), free.clip(-70, 70))
    assert (project.raster(nodes % (999, 'limit="70"')) == 70).all()
    assert '"limit"' in project.error(nodes % (999, "") + '<write in="it" file="a.r32"/>', expect=1)


SHORE = HILLS + '<contours id="c" in="g" levels="100"/>'


@pytest.mark.parametrize("nodes, status, words", [
    (SHORE + '<distance id="it" in="c"/>', 3, '"limit"'),
    (SHORE + '<distance id="d" in="c" limit="9"/><expr id="it" a="d.inside" formula="a"/>', 3, "whole lines"),
    (SHORE + '<sculpt id="it" paths="c" mode="flatten"/>', 3, "whole lines"),
    (HILLS + '<scatter id="s"/><sample id="t" in="s" from="g" name="size"/><crater id="it" at="t"/>', 3, '"max"')])
def test_what_cannot_meet_is_refused(project, nodes, status, words):
    assert words in project.error(nodes + '<write in="it" file="a.r32"/>', expect=status, margin="auto")


def test_too_many_contours_are_refused_before_they_fill_the_memory(project):
    nodes = '<expr id="g" formula="x"/><contours id="c" in="g" interval="0.001"/><write in="c" file="c.csv"/>'
    assert "too many points" in project.error(nodes, "--memory", "64M", expect=1, samples=1025)


def test_too_many_levels_are_blamed_on_levels(project):
    levels = " ".join(str(k / 1000) for k in range(10002))
    nodes = f'<expr id="g" formula="x - 1"/><contours id="c" in="g" levels="{levels}"/><write in="c" file="c.csv"/>'
    assert 'give fewer "levels"' in project.error(nodes, expect=1, samples=9)


def test_merged_points_without_a_size_keep_their_shapes(project):
    nodes = '<place id="a" points="300 300"/><scatter id="b" count="0"/><merge id="m" a="a" b="b"/><crater id="it" at="%s" wear="0.5"/>'
    assert np.array_equal(project.raster(nodes % "m"), project.raster(nodes % "a"))
