"""erode, flow, thermal and gullies."""
import numpy as np
import pytest
from scipy import ndimage

NEIGHBORS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]


def outputs(project, ground, spacing, node, *ports, **inputs):
    """Runs a node whose id is "it" on arrays, and returns some of its outputs."""
    reads = "".join(project.given(array, spacing, name) for name, array in {"given": ground, **inputs}.items())
    project.run(reads + node + "".join(f'<write in="it.{port}" file="{port}.r32"/>' for port in ports))
    found = [project.floats(f"{port}.r32", np.shape(ground)[1]) for port in ports]
    return found if len(ports) > 1 else found[0]


def erode(project, ground, spacing, attributes="", ports=("height",), **inputs):
    return outputs(project, ground, spacing, f'<erode id="it" in="given" {attributes}/>', *ports, **inputs)


def hills(shape, seed=0):
    """Rough ground with a deviation of 1."""
    fy, fx = np.meshgrid(*map(np.fft.fftfreq, shape), indexing="ij")
    noise = np.fft.fft2(np.random.default_rng(seed).normal(size=shape))
    ground = np.fft.ifft2(noise / np.hypot(np.hypot(fx, fy), 2 / max(shape)) ** 2.3).real
    return (ground - ground.mean()) / ground.std()


def island(samples=257):
    y, x = np.mgrid[-1:1:samples * 1j, -1:1:samples * 1j]
    return (800 - 1000 * (x * x + y * y) + 60 * hills(x.shape)).astype("f4").astype(float)


def detail(heights, radius):
    return heights - ndimage.gaussian_filter(heights, radius)


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def slopes(heights, spacing):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, spacing))))


def pits(heights):
    """The samples within the edge that have no lower neighbor."""
    stuck = heights <= ndimage.minimum_filter(heights, 3)
    return np.pad(stuck[1:-1, 1:-1], 1)


def grid_bias(heights, where, fold):
    dy, dx = np.gradient(ndimage.gaussian_filter(detail(heights, 5), 1))
    power, facing = (dx * dx + dy * dy)[where], np.arctan2(dy, dx)[where]
    return abs(np.average(np.exp(1j * fold * facing), weights=power))


def spill_levels(ground, sea=-np.inf):
    inland = np.pad(np.ones_like(ground, bool)[1:-1, 1:-1], 1) & (ground > sea)
    water = np.where(inland, np.inf, ground)
    for _ in range(ground.size):
        water, before = np.maximum(ground, ndimage.minimum_filter(water, 3)), water
        if np.array_equal(water, before):
            break
    return water, ~inland


@pytest.mark.parametrize("seed", range(10))
def test_flow_fills_to_the_spill_level_and_loses_no_water(project, seed):
    random = np.random.default_rng(seed)
    shape = random.integers(3, 150), random.integers(3, 50)
    ground = random.integers(0, (2, 4, 1000)[seed % 3], shape).astype(float)  # few levels make flats
    ground[[0, -1]] += seed % 4
    sea = 0 if seed % 2 else -1
    area, filled, basins = outputs(project, ground, 2, f'<flow id="it" in="given" sea-level="{sea}"/>',
                                   "area", "filled", "basins")
    wanted, outlets = spill_levels(ground, sea)
    assert np.array_equal(filled, wanted)
    assert area[outlets].sum() == 4 * ground.size and area.min() == 4
    assert np.array_equal(basins == 0, ground <= sea)
    if sea < 0:
        sizes = np.bincount(basins.astype(int).ravel())[1:]
        assert np.array_equal(4 * sizes, np.sort(area[outlets])[::-1])


def test_flow_follows_the_steepest_descent(project):
    y, x = np.mgrid[:70, :41]
    ground = (y + 3 * abs(x - 20) + 0.9 * np.random.default_rng(1).random(x.shape)).astype("f4").astype(float)
    wanted = np.full(ground.shape, 25.0)
    for row, column in zip(*np.unravel_index(np.argsort(-ground, axis=None), ground.shape)):
        if 0 < row < 69 and 0 < column < 40:
            dy, dx = min(NEIGHBORS, key=lambda d: (ground[row + d[0], column + d[1]] - ground[row, column]) / np.hypot(*d))
            wanted[row + dy, column + dx] += wanted[row, column]
    assert np.array_equal(outputs(project, ground, 5, '<flow id="it" in="given"/>', "area"), wanted)


def test_flow_crosses_a_flat_to_its_one_outlet(project):
    ground = np.pad(np.zeros((30, 40)), 1, constant_values=9)
    ground[11, -1] = 0
    assert outputs(project, ground, 1, '<flow id="it" in="given"/>', "area")[11, -1] == 30 * 40 + 1


def test_erode_cuts_valleys_that_drain_and_keeps_the_shape(project):
    ground = island()
    height, flow, wear, deposit = erode(project, ground, 32, 'sea-level="0"', ("height", "flow", "wear", "deposit"))
    inland = ndimage.binary_erosion(height > 0, iterations=6)
    assert detail(height, 6)[inland].std() > 2 * detail(ground, 6)[inland].std()
    assert correlation(*(ndimage.gaussian_filter(h, 16)[inland] for h in (height, ground))) > 0.95
    assert not (pits(height) & (height > 0)).any()
    assert max(grid_bias(height, inland, fold) for fold in (4, 8)) < 0.1
    assert np.array_equal(height[ground < -250], ground[ground < -250])
    assert np.allclose(wear, np.maximum(ground - (height - deposit), 0), atol=1e-3) and deposit.min() == 0
    assert flow.min() == 0 and 0.6 < flow.max() <= 1 and not flow[height <= 0].any()
    assert detail(height, 4)[flow > 0.5].mean() < 0


def test_sediment_makes_flat_floors_and_plains_flatten_the_coast(project):
    ground = island()
    bare, none = erode(project, ground, 32, 'sea-level="0" sediment="0" plains="0"', ("height", "deposit"))
    floored, deposit = erode(project, ground, 32, 'sea-level="0" sediment="1" plains="0"', ("height", "deposit"))
    planed = erode(project, ground, 32, 'sea-level="0" sediment="1" plains="2"')
    floors, coast = (deposit > 5) & (floored > 0), (ground > 20) & (ground < 200)
    assert not none.any() and floors.mean() > 0.015
    assert np.median(slopes(floored, 32)[floors]) < 0.7 * np.median(slopes(bare, 32)[floors])
    assert (slopes(planed, 32)[coast] < 5).mean() > (slopes(floored, 32)[coast] < 5).mean() * 1.5


def test_fans_spread_from_a_mountain_front(project):
    y = np.mgrid[:257, :257][0]
    ground = np.clip((130 - y) * 16, 0, 1000) * (1 + 0.1 * hills(y.shape)) + 0.1 * (256 - y)
    deposit = erode(project, ground, 32, 'sediment="1" drain="0"', ports=("deposit",))
    assert deposit[130:140].mean() > 15 and deposit[220:].mean() < 2


@pytest.mark.parametrize("samples", [129, 150])
def test_a_preview_shows_the_final_valleys(project, samples):
    nodes = '<perlin id="n" wavelength="5000" amplitude="900" octaves="4"/><erode id="it" in="n"/>'
    preview, final = (project.raster(nodes, size=8192, samples=n) for n in (samples, 3 * samples - 2))
    assert correlation(detail(preview, 6), detail(final[::3, ::3], 6)) > 0.85


def test_a_small_map_with_no_sea_is_eroded_up_to_its_edge(project):
    ground = 25 * hills((161, 257)) - 500
    height = erode(project, ground, 4)
    change = abs(height - ground)
    assert not pits(height).any() and correlation(height, ground) > 0.75
    assert change.mean() > 3 and 0.4 < change[[0, -1]].mean() / change.mean() < 2


def test_a_level_sea_stays_level(project):
    """Elevation files hold the sea as exactly 0, with the odd sample below."""
    ground = island(129).clip(0).round()
    ground[3, 3] = -7
    height = erode(project, ground, 90, 'sea-level="0"')
    assert np.array_equal(height[ground <= 0], ground[ground <= 0]) and height[ground > 0].min() >= 0


def test_strength_hardness_and_rain_set_the_wear(project):
    ground = island(129)
    assert np.array_equal(erode(project, ground, 64, 'strength="0" sea-level="0"'), ground)
    weak, full = (erode(project, ground, 64, f'strength="{strength}"', ("wear",)).mean() for strength in (0.1, 1))
    assert 0 < weak < 0.5 * full
    east = np.mgrid[:129, :129][1] > 64
    hard = erode(project, ground, 64, 'hardness="map"', ("wear",), map=east)
    wet = erode(project, ground, 64, 'rain="map"', ("wear",), map=east)
    assert hard[:, 80:].mean() < 0.2 * hard[:, :48].mean() and wet[:, :48].mean() < 0.3 * wet[:, 80:].mean()


def test_gullies_run_down_the_slope_and_spare_the_flat(project):
    y, x = np.mgrid[:257, :257] * 4.0
    ground = np.maximum(0.3 * x + 0.4 * y - 200, 0).astype("f4")
    height, channels = outputs(project, ground, 4, '<gullies id="it" in="given" octaves="1" wavelength="80"/>',
                               "height", "channels")
    cut, bed = (height - ground)[100:240, 100:240], channels[100:240, 100:240]
    dy, dx = np.gradient(cut)
    assert (0.8 * dx - 0.6 * dy).std() > 2.5 * (0.6 * dx + 0.8 * dy).std()
    assert 3 < cut.max() <= 0.5 * 0.5 * 80 / 4 and abs(cut.mean()) < 0.3
    assert not height[:40, :40].any() and not channels[:40, :40].any()
    assert bed.min() == 0 and 0.9 < bed.max() <= 1 and cut[bed > 0].max() < 0


def test_gullies_depend_on_the_place_alone(project):
    nodes = '<perlin id="n" wavelength="900" amplitude="400" octaves="2"/><gullies id="it" in="n"/>'
    first, second = (project.raster(nodes, margin="auto", origin=f"{-8e8 + shift} {3e7 + shift}") for shift in (0, 512))
    assert np.array_equal(first[64:, 64:], second[:65, :65])
    coarse, fine = (project.raster(nodes + '<combine id="cut" a="it" b="n" op="subtract"/>', "cut", samples=samples)
                    for samples in (129, 385))
    assert correlation(coarse, fine[::3, ::3]) > 0.9


NODES = ['erode sea-level="0"', 'erode sea-level="1e12" strength="10" sediment="4" feature-size="1e-30"',
         'erode feature-size="1e12" angle="1" rain="1e12" hardness="-5"', "flow", 'thermal angle="0"',
         'gullies wavelength="1e9" octaves="32" gain="1" strength="10" branching="4" min-slope="0"']


@pytest.mark.parametrize("shape", [(2, 2), (2, 300), (70, 3), (40, 33)])
def test_odd_maps_and_extreme_attributes(project, shape):
    """The host refuses a NaN, so a run that ends well made none."""
    nodes = "".join(f'<{node} id="n{i}" in="given"/><write in="n{i}" file="{i}.r32"/>' for i, node in enumerate(NODES))
    project.run(project.given(1e12 * np.random.default_rng(0).normal(size=shape), 0.01) + nodes)
    project.run(project.given(np.full(shape, 7), 1e6) + nodes)
    assert all((project.floats(f"{i}.r32", shape[1]) == 7).all() for i, node in enumerate(NODES) if node != "flow")


def test_same_bits(project):
    ports = "e.flow e.wear e.deposit t.debris g.height g.channels f.area f.filled f.basins".split()
    project.assert_same_bits(
        """<perlin id="n" wavelength="2500" amplitude="700"/> <select id="high" in="n" height="200"/>
        <erode id="e" in="n" sea-level="-150" hardness="high" rain="2"/> <thermal id="t" in="e" angle="25"/>
        <gullies id="g" in="t"/> <flow id="f" in="g"/>"""
        + "".join(f'<write in="{port}" file="{port}.r32"/>' for port in ports), size=4000, samples="203 170")
