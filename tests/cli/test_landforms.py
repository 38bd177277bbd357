"""crater and volcano, alone and at points."""
import numpy as np
import pytest
from scipy import ndimage

WORLD = {"size": 1024, "samples": 257}
X, Y = np.meshgrid(*[np.linspace(0, 1024, 257)] * 2)
R = np.hypot(X - 512, Y - 512)
MIDDLE = 128


def points(project, *rows, header="x,y,size"):
    (project.folder / "sites.csv").write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return '<read-points id="sites" file="sites.csv"/>'


def crater(project, attributes="", nodes=""):
    return project.raster(f'{nodes}<crater id="it" radius="160" depth="48" rim="12" {attributes}/>', **WORLD)


def volcano(project, attributes="", **world):
    return project.raster(f'<volcano id="it" radius="480" height="200" {attributes}/>', **{**WORLD, **world})


def assert_round(heights):
    order = np.argsort(R, axis=None)
    same_radius = np.diff(R.ravel()[order]) < 1e-9
    assert abs(np.diff(heights.ravel()[order])[same_radius]).max() < 1e-3


def test_a_smooth_crater_has_its_profile_in_the_middle_of_the_map(project):
    heights = crater(project, 'roughness="0"')
    assert_round(heights)
    ray = heights[MIDDLE, MIDDLE:]
    assert ray[0] == pytest.approx(-48) and ray[40] == pytest.approx(12)
    assert (np.diff(ray[:41]) > 0).all() and (np.diff(ray[40:121]) < 0).all()
    assert not heights[R >= 480].any()
    assert ray[119] < 1e-3, "ejecta end without a step or a kink"


def test_a_flat_floor_and_a_central_peak(project):
    flat = crater(project, 'roughness="0" floor="0.5"')
    assert np.allclose(flat[R <= 80], -48, atol=1e-3) and flat[R > 88].min() > -48
    peak = crater(project, 'roughness="0" floor="0.5" peak="30" peak-radius="0.25"') - flat
    assert peak.max() == peak[MIDDLE, MIDDLE] == pytest.approx(30) and not peak[R > 41].any()


@pytest.mark.parametrize("steps", [2, 4])
def test_terraces_step_the_wall_and_leave_floor_and_rim(project, steps):
    plain, stepped = (crater(project, f'roughness="0" terraces="{n}"')[MIDDLE, MIDDLE:] for n in (0, steps))
    change = (stepped - plain)[1:40]
    assert np.count_nonzero(np.diff(change[abs(change) > 1e-4] > 0)) == 2 * steps - 1
    assert np.allclose(stepped[40:], plain[40:]) and stepped[0] == pytest.approx(-48)


def test_wear_makes_a_crater_shallower_and_rounder(project):
    fresh, worn = (crater(project, f'roughness="0" wear="{wear}"')[MIDDLE, MIDDLE:] for wear in (0, 0.5))
    assert fresh[0] < worn[0] < 0
    assert abs(np.diff(worn, 2)).max() / np.ptp(worn) < abs(np.diff(fresh, 2)).max() / np.ptp(fresh) / 3


def test_a_smooth_volcano_is_concave_below_its_lip(project):
    heights = volcano(project, 'vent="40" vent-depth="25" roughness="0"')
    assert_round(heights)
    ray = heights[MIDDLE, MIDDLE:]
    assert ray[10] == heights.max() == pytest.approx(200) and ray[0] == pytest.approx(175)
    assert (np.diff(ray[10:121]) < 0).all() and (np.diff(ray[16:121], 2) > 0).all()
    assert not heights[R >= 480].any()


def test_a_volcano_without_a_vent_peaks_at_its_center(project):
    heights = volcano(project, 'vent="0" vent-depth="50" roughness="0" concavity="1"')
    assert heights[MIDDLE, MIDDLE] == pytest.approx(200) and heights[MIDDLE, MIDDLE + 60] == pytest.approx(100, abs=1)


@pytest.mark.parametrize("count", [8, 20])
def test_gullies_run_down_the_flank(project, count):
    heights = volcano(project, f'gullies="{count}"', samples=513)
    angles = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    upper, lower = (ndimage.map_coordinates(heights, 256 + r * np.array([np.sin(angles), np.cos(angles)]))
                    for r in (70, 80))
    assert abs(np.argmax(abs(np.fft.rfft(upper))[count // 2 + 1:]) + count // 2 + 1 - count) <= 1
    assert np.corrcoef(upper, lower)[0, 1] > 0.7 and (upper > lower).mean() > 0.95


@pytest.mark.parametrize("node, reach", [('crater radius="160" floor="0.3" peak="20" terraces="2"', 480),
                                         ('volcano radius="400"', 400), ('volcano radius="400" vent="300" height="40"', 400)])
@pytest.mark.parametrize("seed", range(3))
def test_rough_shapes_have_no_cliff_and_end_at_their_reach(project, node, reach, seed):
    graph = f'<{node} id="it" roughness="1" seed="{seed}"/>'
    coarse, fine = project.raster(graph, **WORLD), project.raster(graph, size=1024, samples=1025)
    assert not coarse[R >= reach].any() and abs(coarse - coarse.T).max() > 1
    assert np.array_equal(coarse, fine[::4, ::4])
    assert max(abs(np.diff(fine, axis=axis)).max() for axis in (0, 1)) < 7


@pytest.mark.parametrize("node", ["crater", "volcano"])
def test_a_shape_adds_to_the_ground_and_may_hang_over_the_edge(project, node):
    shape = f'<{node} id="it" x="-40" y="1000" radius="200" %s/>'
    whole = project.raster(shape % "", size=2048, samples=513, origin="-1024 0")
    ground = np.random.default_rng(1).normal(size=X.shape).astype("f4")
    cut = project.raster(project.given(ground, 4) + shape % 'in="given"')
    assert np.allclose(cut - ground, whole[:257, 256:], atol=1e-4) and np.ptp(cut) > 20


@pytest.mark.parametrize("node, lengths", [("crater", {"radius": 50, "depth": 20, "rim": 4}),
                                           ("volcano", {"radius": 150, "height": 60, "vent": 9, "vent-depth": 5})])
def test_points_place_scaled_copies(project, node, lengths):
    def scaled(size):
        return " ".join(f'{name}="{length * size}"' for name, length in lengths.items())

    sites = [(300, 300, 2), (420, 380, 0.5), (1030, 700, 1)]
    placed = project.raster(points(project, *sites, (9, 9, 0)) + f'<{node} id="it" at="sites" {scaled(1)}/>', **WORLD)
    singly = sum(project.raster(f'<{node} id="it" x="{x}" y="{y}" {scaled(size)}/>', **WORLD) for x, y, size in sites)
    assert np.allclose(placed, singly, atol=1e-3)


def test_each_points_age_scales_the_wear(project):
    aged = crater(project, 'at="sites" wear="0.8"', points(project, (512, 512, 0.5), header="x,y,age"))
    assert np.allclose(aged, crater(project, 'wear="0.4"'), atol=1e-4)


def test_no_points_leave_the_ground_alone(project):
    assert (crater(project, 'in="7" at="none" mode="replace"', '<scatter id="none" count="0"/>') == 7).all()


def test_a_later_crater_replaces_an_earlier_one(project):
    small, large = (540, 512, 0.1), (512, 512, 1)
    alone, covered, pitted = (crater(project, 'at="sites" mode="replace"', points(project, *sites))
                              for sites in ([large], [small, large], [large, small]))
    assert np.allclose(covered, alone, atol=1e-3)
    assert (pitted - alone)[MIDDLE, 135] == pytest.approx(-4.8, abs=1), "it sits in the bowl, not at the old level"


def test_replacing_keeps_level_and_tilt_and_wipes_detail(project):
    slope = 100 + 0.2 * X - 0.1 * Y
    bump = 30 * np.maximum(1 - R / 60, 0)
    heights = crater(project, 'in="given" mode="replace"', project.given(slope + bump, 4))
    assert np.allclose(heights, slope + crater(project), atol=1e-2)


def test_chunks_of_an_endless_crater_field_share_their_edge(project):
    nodes = """<scatter id="sites" spacing="60" sizes="1 6"/>
               <crater id="field" at="sites" radius="12" mode="replace" wear="0.6"/><volcano id="it" in="field" radius="700"/>"""
    west, east = (project.raster(nodes, margin="auto", origin=f"{x} 0") for x in (0, 1024))
    assert np.array_equal(west[:, -1], east[:, 0]) and east[:, -1].std() > 0.5


@pytest.mark.parametrize("nodes, words", [
    ('<volcano id="it" radius="100" vent="100"/>', "no flank"),
    ('<scatter id="sites"/><crater id="it" at="sites" x="3"/>', "leave out")])
def test_contradictions_are_refused(project, nodes, words):
    assert words in project.error(nodes + '<write in="it" file="it.r32"/>')


def test_a_negative_size_is_refused(project):
    nodes = points(project, (1, 1, 1), (2, 2, -3)) + '<crater id="it" at="sites"/><write in="it" file="it.r32"/>'
    assert "point 1" in project.error(nodes, expect=1)


def test_same_bits(project):
    project.assert_same_bits("""
        <scatter id="sites" count="300" sizes="1 12"/><volcano id="cone" radius="450"/>
        <crater id="field" in="cone" at="sites" radius="8" mode="replace" wear="0.5" floor="0.2" peak="1" terraces="2"/>
        <write in="field" file="field.r32"/>""", samples="201 143")
