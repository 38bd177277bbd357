"""The forms that erode, gullies, thermal and glacier make, and erode's `keep`."""
import numpy as np
import pytest
from scipy import ndimage

from test_erosion import detail, erode, hills, outputs, pits, slopes

RANGE = '<perlin id="n" wavelength="3000" amplitude="500" offset="1500" octaves="8"/><erode id="it" in="n" {}/>'


def roughness(heights, radius=1):
    return abs(ndimage.gaussian_laplace(detail(heights, 8 * radius), radius))


def test_a_closed_basin_is_cut_through_and_not_buried(project):
    radius = np.hypot(*np.mgrid[-128:129, -128:129])
    bowl = 1000 + 500 * np.exp(-((radius - 70) / 45) ** 2) + 50 * hills(radius.shape)
    buried, drained = ((slopes(erode(project, bowl, 32, f'drain="{drain}"'), 32)[radius < 50] < 3).mean() for drain in (0, 1))
    assert drained < 0.1 and drained < 0.5 * buried


@pytest.mark.parametrize("sea", [None, 700])
def test_ground_above_the_sea_stays_above_it(project, sea):
    ground = 200 * hills((129, 129))
    ground += (sea or 0) + 5 - ground.min()
    assert erode(project, ground, 32, f'sea-level="{sea}"' if sea else "").min() > (sea or 0)


def test_the_hillslope_sets_the_smallest_ridges_in_meters(project):
    def small_relief(hillslope, samples):
        height = project.raster(RANGE.format(f'hillslope="{hillslope}"'), size=2048, samples=samples)
        return roughness(height[::(samples - 1) // 256, ::(samples - 1) // 256]).mean()
    assert small_relief(80, 257) < 0.65 * small_relief(10, 257)
    assert 0.8 < small_relief(80, 513) / small_relief(80, 257) < 1.25


def test_valley_floors_have_no_slot(project):
    nodes = RANGE.format('sediment="1" drain="0"')
    height, deposit = (project.raster(nodes, port, size=4096, samples=385) for port in ("it", "it.deposit"))
    floors = ndimage.binary_erosion(deposit > 3, iterations=3)
    assert np.percentile((ndimage.grey_closing(height, 3) - height)[floors], 99) < 0.5


def test_the_edge_is_as_rough_as_the_middle(project):
    rough = abs(ndimage.laplace(project.raster(RANGE.format('sediment="0"'), size=4096, samples=385)))
    rim = np.concatenate([side[2:8].ravel() for side in (rough, rough[::-1], rough.T, rough.T[::-1])])
    assert 0.7 < np.median(rim) / np.median(rough[20:-20, 20:-20]) < 1.4


@pytest.mark.parametrize("hardness", [0.8, 1])
def test_hard_rock_does_not_grow(project, hardness):
    radius = 16 * np.hypot(*np.mgrid[-128:129, -128:129])
    cone = 200 + 600 * np.maximum(1 - radius / 900, 0)
    height = erode(project, cone, 16, 'hardness="map"', map=hardness * (radius < 350))
    assert 720 < height.max() < 815 and (height - cone)[radius < 250].max() < 25


def test_streams_have_their_width_in_meters(project):
    def cover(samples, width):
        return project.raster(RANGE.format(f'stream-width="{width}"'), "it.flow", size=4096, samples=samples).mean()
    preview = cover(257, 20)
    assert 0.75 < cover(513, 20) / preview < 1.33 and 1.7 < cover(257, 40) / preview < 2.4


@pytest.mark.parametrize("seed", range(3))
def test_kept_ground_stays_and_has_no_wall_or_moat(project, seed):
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:161, :193]
    ground = (1000 + 120 * hills(x.shape, seed)).astype("f4").astype(float)
    column, row = random.integers(40, 120, 2)
    keep = (np.hypot(x - column, y - row) < 12) | ((x - y == column - row) & (y > row))  # a site, and a line one sample wide
    change = erode(project, ground, 16, 'keep="map"', map=keep) - ground
    away = 16 * ndimage.distance_transform_edt(~keep)
    assert (abs(change) <= 0.55 * away + 1e-3).all() and not change[keep].any()
    assert abs(change)[away > 400].mean() > 15


def test_a_kept_crater_is_neither_filled_nor_breached(project):
    radius = np.hypot(*np.mgrid[-64:65, -64:65])
    ground = (900 - 12 * abs(radius - 15) + 5 * hills(radius.shape)).astype("f4")
    height = erode(project, ground, 20, 'keep="map"', map=radius < 18)
    assert np.array_equal(height[radius < 18], ground[radius < 18]) and not pits(height)[radius > 25].any()


def test_gullies_stay_between_a_cliffs_top_and_foot(project):
    y, x = np.mgrid[:200, :200] * 2.0
    mesa = np.clip(600 - 4 * np.hypot(x - 200, y - 200), 0, 130).astype("f4")
    cut = outputs(project, mesa, 2, '<gullies id="it" in="given" strength="1"/>', "height")
    level = (mesa == 0) | (mesa == 130)
    assert np.allclose(cut[level], mesa[level], atol=1e-4) and -1e-3 < cut.min() and cut.max() < 130.001
    assert abs(cut - mesa).max() > 10
    on_a_slope = outputs(project, 0.4 * x, 2, '<gullies id="it" in="given"/>', "height") - 0.4 * x
    assert on_a_slope[20:-20, 20:-20].std() > 2


NODES = ['erode sea-level="0"', 'erode strength="10" sediment="4" feature-size="1e-30" hillslope="1e12" stream-width="1e12"',
         'erode angle="1" rain="1e12" hardness="-5" keep="given" hillslope="0"', 'erode keep="0.5" stream-width="1e-30"',
         'thermal angle="0" chutes="1e12"', 'thermal chutes="0.03"', 'gullies wavelength="1e9" gain="1" strength="10" min-slope="0"',
         "glacier", 'glacier snow-line="-1e12" width="3"']


@pytest.mark.parametrize("shape", [(2, 2), (2, 300), (70, 3), (4, 5), (140, 133)])
def test_odd_maps_and_extreme_attributes(project, shape):
    """The host refuses a NaN, so a run that ends well made none."""
    nodes = "".join(f'<{node} id="n{i}" in="given"/><write in="n{i}" file="{i}.r32"/>' for i, node in enumerate(NODES))
    project.run(project.given(1e12 * np.random.default_rng(0).normal(size=shape), 0.01) + nodes)
    project.run(project.given(np.full(shape, 7), 1e6) + nodes)
    assert all((project.floats(f"{i}.r32", shape[1]) == 7).all() for i in range(len(NODES)))


def test_same_bits(project):
    ports = "e.flow e.wear e.deposit i.ice i.moraine t.debris g.height g.channels".split()
    project.assert_same_bits(
        """<perlin id="n" wavelength="2500" amplitude="700"/> <select id="high" in="n" height="200"/>
        <shape id="site" radius="300"/> <erode id="e" in="n" sea-level="-150" hardness="high" rain="2" keep="site"/>
        <glacier id="i" in="e"/> <thermal id="t" in="i" angle="25"/> <gullies id="g" in="t"/>"""
        + "".join(f'<write in="{port}" file="{port}.r32"/>' for port in ports), size=4000, samples="303 170")
