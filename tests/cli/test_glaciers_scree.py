"""The forms of thermal and glacier."""
import numpy as np
import pytest

from test_erosion import correlation, hills, outputs, slopes

RANGE = '<perlin id="n" wavelength="3000" amplitude="500" offset="1500" octaves="8"/><erode id="it" in="n"/>'


def test_thermal_turns_a_tower_into_the_cone_of_its_volume(project):
    radius = 2 * np.hypot(*np.mgrid[-100:101, -120:121])
    tower = 400.0 * (radius < 30)
    height, debris = outputs(project, tower, 2, '<thermal id="it" in="given" chutes="0" angle="30"/>', "height", "debris")
    slope = np.tan(np.radians(30))
    foot = (3 * 4 * tower.sum() / (np.pi * slope)) ** (1 / 3)
    assert abs(height - np.maximum(foot - radius, 0) * slope).max() < 3
    assert np.isclose(height.sum(), tower.sum(), rtol=1e-5) and not height[radius > foot + 30].any()
    assert np.allclose(debris, np.maximum(height - tower, 0), atol=1e-4)


def test_thermal_leaves_gentle_and_hard_ground_alone(project):
    ground = (4 * hills((60, 90))).astype("f4")
    assert np.array_equal(outputs(project, ground, 8, '<thermal id="it" in="given" chutes="0"/>', "height"), ground)
    y, x = np.mgrid[:129, :129]
    height = outputs(project, 100.0 * (x > 64), 4, '<thermal id="it" in="given" chutes="0" hardness="map"/>', "height", map=y > 64)
    assert np.diff(height[10]).max() < 3 and np.diff(height[120]).max() > 95


def test_thermal_heaps_cones_below_its_chutes(project):
    ground = 300.0 * (np.mgrid[:385, :201][1] > 100)
    smooth, ribbed = (outputs(project, ground, 4, f'<thermal id="it" in="given" {chutes}/>', "height") for chutes in ('chutes="0"', ""))
    ribs = ribbed - smooth
    assert np.isclose(ribbed.sum(), ground.sum(), rtol=1e-3) and not ribs[:, :35].any() and not ribs[:, 165:].any()
    assert ribs[:, 115].std() > 1.5 and ribs[:, 85].std() > 1 and correlation(ribs[:, 110], ribs[:, 90]) < -0.25
    assert np.percentile(slopes(ribbed, 4), 99) < 46


def valley():
    """A V that falls southward from 2200 to 1200 m, at 32 m a sample."""
    y, x = np.mgrid[:257, :65] * 32.0
    return (2200 - 0.122 * y + np.minimum(0.7 * abs(x - 1024), 700)).astype("f4").astype(float)


def glacier(project, ground, attributes, *ports):
    return outputs(project, ground, 32, f'<glacier id="it" in="given" {attributes}/>', *ports)


def test_a_glacier_turns_a_v_into_a_u_and_ends_in_a_moraine(project):
    ground = valley()
    height, ice, moraine = glacier(project, ground, 'snow-line="2300"', "height", "ice", "moraine")
    section = height[40:70].mean(axis=0)
    near, far = (section[[32 - step, 32 + step]].mean() - section[32] for step in (4, 8))
    assert 2.6 < far / near < 4.5 and section[32] < ground[40:70, 32].mean() - 20
    snout = np.flatnonzero(ice[:, 32] > 0.5).max()
    assert 100 < snout < 240 and ice[10:snout, 32].min() > 0.5 and ice[ground > 2450].min() == 1 and not ice[snout, 15:20].any()
    assert moraine[snout - 15:snout + 5].max() > 10 and not moraine[ground > 2320].any() and moraine.min() == 0
    assert np.array_equal(height[snout + 25:, 16:49], ground[snout + 25:, 16:49])


def test_a_lower_snow_line_makes_a_longer_glacier(project):
    ground = valley()
    short, long = (glacier(project, ground, f'snow-line="{line}"', "ice")[:, 32].sum() for line in (2450, 2300))
    assert 0 < short < 0.8 * long
    height, ice = glacier(project, ground, 'snow-line="3000"', "height", "ice")
    assert np.array_equal(height, ground) and not ice.any()
    assert np.array_equal(glacier(project, ground, 'strength="0" moraines="0"', "height"), ground)


def test_a_preview_has_the_final_troughs(project):
    nodes = RANGE + '<glacier id="g" in="it"/><combine id="cut" a="it" b="g" op="subtract"/>'
    preview, final = (project.raster(nodes, "cut", size=6144, samples=samples) for samples in (193, 577))
    assert correlation(preview, final[::3, ::3]) > 0.85 and 0.75 < preview.mean() / final.mean() < 1.33


def test_a_glacier_that_deepens_nothing_leaves_the_river_its_bed(project):
    ground = valley()
    height = glacier(project, ground, 'snow-line="2300" deepening="0" moraines="0"', "height")
    assert abs(height - ground)[40:200, 32].max() < 12 and (ground - height)[40:70, 38].mean() > 50


def test_the_snow_line_may_be_a_map(project):
    ground = np.hstack([valley(), valley()])
    line = np.where(np.indices(ground.shape)[1] < 65, 2300, 4000)
    ice = outputs(project, ground, 32, '<glacier id="it" in="given" snow-line="line"/>', "ice", line=line)
    assert ice[:, 32].sum() > 100 and not ice[:, 90:].any()


@pytest.mark.parametrize("length", [300, 811])
def test_a_long_tongue_goes_on_from_tile_to_tile(project, length):
    """All of its snow lies in the first 3 km, and it melts slowly."""
    y, x = np.mgrid[:length, :129] * 32.0
    ground = 1990 - 0.001 * y + 0.4 * abs(x - 2048) * np.where(y < 3000, 1, 0.01)
    widths = glacier(project, ground, 'snow-line="2000"', "ice")[150:-30].sum(axis=1)
    assert widths.min() > 25 and abs(np.diff(widths[::10])).max() < 2


@pytest.mark.parametrize("foot", [509, 517, 523])
def test_the_scree_of_a_formulas_cliff_is_straight_and_of_its_volume(project, foot):
    """A coarse level of a formula has the cliff in the wrong place."""
    height = project.raster(f'<expr id="g" formula="300 * (x > {foot})"/><thermal id="it" in="g" chutes="0"/>', samples="513 9")[4]
    assert abs(height - np.clip(150 + np.tan(np.radians(35)) * (2 * np.arange(513) - foot), 0, 300)).max() < 3


@pytest.mark.parametrize("samples", ["257 257", "200 171"])
def test_scree_against_the_maps_edge_keeps_its_angle_and_volume(project, samples):
    nodes = '<perlin id="g" wavelength="1500" amplitude="700" mode="ridged"/><thermal id="it" in="g" chutes="0"/>'
    ground, height = (project.raster(nodes, port, size=2048, samples=samples) for port in ("g", "it"))
    assert abs((height - ground).mean()) < 1e-3 * abs(height - ground).mean()
    assert np.percentile(slopes(height, 2048 / (height.shape[1] - 1)), 99.9) < 41


def test_no_rock_crosses_hard_bands_onto_the_plain(project):
    nodes = """<expr id="g" formula="clamp(4 * (x - 500), 0, 300)"/><expr id="hard" a="g" formula="sin(4 * a + 45) > 0.3"/>
        <thermal id="it" in="g" hardness="hard" chutes="0"/>"""
    assert project.raster(nodes, samples="513 33")[:, :220].max() < 0.5
