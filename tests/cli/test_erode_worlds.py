"""erode by window: endless worlds, its rivers and lakes, and what it leaves of the design."""
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import cKDTree

from test_erosion import correlation, pits

# Wide valleys keep the ladder short.
LAND = ('<perlin id="n" wavelength="90000" amplitude="1600" offset="{offset}" octaves="9"/>'
        '<erode id="it" in="n" feature-size="16384" {more}/>')
RANGE = '<perlin id="n" wavelength="6000" amplitude="1000" offset="1500" octaves="8"/><erode id="it" in="n" {}/>'
SPACING = 256


def opened(oro, nodes, **world):
    attributes = " ".join(f'{name.replace("_", "-")}="{value}"' for name, value in world.items())
    return oro.loads(f'<graph version="2"><world {attributes}/>{nodes}</graph>')


def endless(oro, offset=350, more="", **world):
    return opened(oro, LAND.format(offset=offset, more=more), size=64 * SPACING, samples=65, margin="auto", sea_level=0, **world)


def with_discharges(rivers):
    return [(line, rivers.fields["discharge"][start:start + len(line)]) for line, start in zip(rivers, rivers.starts)]


def test_a_sample_is_the_same_in_any_window_and_any_chunk(oro):
    whole, again = endless(oro).read("it", (100, 90, 120, 130)), endless(oro)
    for x, y in np.random.default_rng(0).integers(0, 100, (5, 2)).tolist():
        assert np.array_equal(again.read("it", (100 + x, 90 + y, 20, 9)), whole[y:y + 9, x:x + 20])
    assert np.array_equal(endless(oro, origin=f"{130 * SPACING} {120 * SPACING}").read("it"), whole[30:95, 30:95]) and whole.std() > 50


@pytest.mark.parametrize("seed", range(2))
def test_all_land_drains_and_rivers_run_on_it_to_the_sea(oro, seed):
    graph, window = endless(oro, more='catchment="10"', seed=seed), (0, 0, 385, 385)
    height, drawn, rivers = graph.read("it", window), graph.read("n", window), graph.geometry("it.rivers", window=window)
    assert not (pits(height) & (height > 0.01)).any() and np.array_equal(height[drawn <= 0], drawn[drawn <= 0])
    points = cKDTree(rivers.points[:, :2])
    assert len(rivers) > 40
    for line, discharge in with_discharges(rivers):
        end = line[-1]
        assert (np.diff(line[:, 2]) <= 0).all() and (np.diff(discharge) >= 0).all()
        assert end[2] <= 0.01 or abs(end[:2] / SPACING - 192).max() == 192 or len(points.query_ball_point(end[:2], 0)) > 1
    under = ndimage.map_coordinates(height, rivers.points[:, 1::-1].T / SPACING, order=1)
    assert np.median(abs(under - rivers.points[:, 2])) < 3
    steps = np.vstack([np.diff(line[:, :2], axis=0) for line in rivers]) @ [1, 1j]
    assert abs((abs(steps) * np.exp(8j * np.angle(steps))).sum()) < 0.06 * abs(steps).sum()


def test_rivers_meet_across_windows_and_levels_show_the_same_land(oro):
    graph = endless(oro, 1200, 'catchment="4"')
    west, east = (graph.geometry("it.rivers", window=(x, 0, 65, 129)).points for x in (0, 64))
    crossings = [np.unique(side[side[:, 0] == 64 * SPACING], axis=0) for side in (west, east)]
    assert len(crossings[0]) > 1 and np.array_equal(*crossings)
    fine, coarse = graph.read("it", (0, 0, 129, 129))[::4, ::4], graph.read("it", (0, 0, 33, 33), level=2)
    drawn = graph.read("n", (0, 0, 33, 33), level=2)
    assert correlation(fine - drawn, coarse - drawn) > 0.7


def test_discharge_is_the_rain_on_the_basins(oro):
    nodes = ('<expr id="g" formula="900 - 0.2 * hypot(x - 4096, y - 4096)"/><expr id="cone" a="g" formula="a - 200"/>'
             '<erode id="it" in="cone" rain="{}" catchment="{}"/>')

    def mouths(rain):
        rivers = opened(oro, nodes.format(rain, 0.02 * rain), size=8192, samples=257, sea_level=0).geometry("it.rivers")
        return sum(discharge[-1] for line, discharge in with_discharges(rivers) if line[-1, 2] <= 0), rivers
    (usual, rivers), (doubled, _) = mouths(1), mouths(2)
    on_the_island = np.pi * 3500**2 * 0.4 / 31557600
    assert 0.75 < usual / on_the_island < 1.25 and 1.7 < doubled / usual < 2.3
    assert np.allclose(rivers.widths, 25 * np.sqrt(rivers.fields["discharge"]))


def test_water_that_finds_no_sea_ends_in_lakes(oro):
    graph, window = endless(oro, 4000, 'catchment="200"'), (-100, -100, 201, 201)
    height, depth = (graph.read(port, window, level=3) for port in ("it", "it.lakes"))
    assert 0 < (depth > 0).mean() < 0.05 and not (pits(height) & (depth == 0)).any()


@pytest.mark.parametrize("seed", range(8))
def test_kept_basins_are_level_lakes_with_shores_and_a_sheet(oro, seed):
    graph = opened(oro, RANGE.format('lakes="1"'), size=12288, samples=257, seed=seed)
    height, depth = graph.read("it").astype(float), graph.read("it.lakes")
    lakes, count = ndimage.label(depth > 0)
    levels = [np.unique((height + depth)[lakes == lake].round(2)) for lake in range(1, count + 1)]
    assert count > 0 and all(np.ptp(level) < 0.011 for level in levels)
    shores = [height[ndimage.binary_dilation(lakes == lake + 1) & (depth == 0)] - levels[lake][0] for lake in range(count)]
    assert (np.concatenate(shores) > -0.02).mean() > 0.97 and np.concatenate(shores).min() > -20
    sheet = graph.geometry("it.water")
    assert all(abs(np.concatenate(levels) - z).min() < 0.02 for z in np.unique(sheet.vertices[:, 1])) and len(sheet.triangles)
    assert not opened(oro, RANGE.format(""), size=12288, samples=257, seed=seed).read("it.lakes").any()


@pytest.mark.parametrize("seed", range(3))
def test_the_coast_and_the_summit_stay(project, seed):
    x, y = np.random.default_rng(seed).integers(3000, 5000, 2)
    nodes = ('<perlin id="n" wavelength="2000" amplitude="120"/><expr id="g" a="n" formula="a + 500 - 0.15 * hypot(x - 4096, y - 4096)'
             f' + 1000 * exp(-(hypot(x - {x}, y - {y}) / 1100) ^ 2)"/><erode id="it" in="g" sea-level="0"/>')
    drawn, height = (project.raster(nodes, port, size=8192, samples=257, seed=seed) for port in ("g", "it"))
    moved = np.subtract(*(np.unravel_index(h.argmax(), h.shape) for h in (drawn, height)))
    assert np.array_equal(drawn > 0, height > 0) and abs(height.max() / drawn.max() - 1) < 0.08 and 32 * np.hypot(*moved) < 250


@pytest.mark.parametrize("seed", range(2))
def test_trunk_rivers_leave_the_large_forms_as_drawn(oro, seed):
    nodes = '<perlin id="n" wavelength="60000" amplitude="1600" offset="900" octaves="9"/><erode id="it" in="n"/>'
    graph = opened(oro, nodes, size=131072, samples=257, margin="auto", sea_level=0, seed=seed)
    change = ndimage.gaussian_filter(graph.read("it") - graph.read("n"), 4)
    assert change.std() < 30 and change.max() < 100


@pytest.mark.parametrize("seed", range(3))
def test_a_moved_peak_leaves_the_other_side_of_its_island_alone(oro, seed):
    nodes = ('<perlin id="n" wavelength="3000" amplitude="200"/><erode id="it" in="g" sea-level="0"/><expr id="g" a="n" formula="'
             'a + 1200 - 0.17 * hypot(x - 8192, y - 8192) + 300 * smoothstep(800, 0, hypot(x - {}, y - 8000))"/>')
    graphs = [opened(oro, nodes.format(x), size=16384, samples=257, seed=seed) for x in (4500, 4800)]
    change = abs(graphs[0].read("it") - graphs[1].read("it"))
    assert change[:, :100].max() > 50 and np.percentile(change[:, 170:], 95) < 0.05
    before, after = (graph.geometry("it.rivers", window=(170, 0, 87, 257)).points for graph in graphs)
    assert len(before) > 100 and cKDTree(after).query(before)[0].max() < 16


def test_keep_above_holds_the_larger_forms(project):
    def change(attributes):
        nodes = RANGE.format(attributes) + '<combine id="change" a="it" b="n" op="subtract"/>'
        return project.raster(nodes, "change", size=2048, samples=257)
    free, held = change(""), change('keep-above="120"')
    assert ndimage.gaussian_filter(held, 8).std() < 1 < held.std() and ndimage.gaussian_filter(free, 8).std() > 10


def test_an_edit_leaves_another_island_alone(project):
    nodes = ('<perlin id="n" wavelength="2000" amplitude="100"/><erode id="it" in="g" sea-level="0"/>'
             '<expr id="g" a="n" formula="a + max({} - 0.25 * hypot(x - 3000, y - 3000), 600 - 0.25 * hypot(x - 13000, y - 13000))"/>')
    low, high = (project.raster(nodes.format(peak), size=16384, samples=129) for peak in (600, 800))
    assert np.array_equal(low[70:, 70:], high[70:, 70:]) and low[70:, 70:].max() > 400 and not np.array_equal(low, high)


def test_more_samples_keep_the_rivers_to_the_bit(oro):
    preview, final = (opened(oro, RANGE.format(""), size=4096, samples=samples).geometry("it.rivers", level=level)
                      for samples, level in ((257, 1), (513, 2)))
    assert len(preview) > 3 and np.array_equal(preview.points, final.points)


@pytest.mark.parametrize("formula, spacing", [("7", 512), ("-30", 512), ("5000 + 0.002 * x + 0.001 * y", 512), ("7", 10000)])
def test_flats_seas_and_slopes_without_an_end(project, formula, spacing):
    nodes = f'<expr id="g" formula="{formula}"/><erode id="it" in="g" sea-level="0"/>'
    drawn, height = (project.raster(nodes, port, size=32 * spacing, samples=33, margin="auto") for port in ("g", "it"))
    assert np.array_equal(height, drawn) if "x" not in formula else 0 < abs(height - drawn).mean() < 60 and not pits(height).any()


def test_a_grid_far_finer_than_its_hillslopes_is_refused(project):
    nodes = '<perlin id="n"/><erode id="it" in="n"/><stats in="it" file="s.json"/>'
    assert "960 samples here, and the most is 800" in project.error(nodes, size=1024, samples=32769)


def test_same_bits(project):
    writes = "".join(f'<write in="it.{port}" file="{port}.{kind}"/>' for port, kind in
                     [("height", "r32"), ("flow", "r32"), ("lakes", "r32"), ("rivers", "csv"), ("water", "obj")])
    project.assert_same_bits(LAND.format(offset=900, more='lakes="1" catchment="9"') + writes,
                             size=70000, samples=101, margin="auto", origin="-70000 35000")


def test_its_own_tiles_are_not_taken_for_the_hosts(project):
    """A shard tiles the result, and a map with a margin is not cached whole."""
    nodes = '<perlin id="n" samples="65"/><erode id="e" in="n"/><resample id="it" in="e"/><write in="it" file="%x_%y.r32" tile="65"/>'
    project.call("run", project.save(nodes, margin=16), "-o", "whole")
    for shard in (1, 2):
        project.run(nodes, "--cache", "cache", "--shard", f"{shard}/2", margin=16)
    assert project.files() == project.files("whole")
