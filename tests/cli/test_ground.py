"""weather and strata: the forms that they promise, in meters, on any grid and in any piece."""
import numpy as np
import pytest
from scipy import ndimage

HILLS = '<perlin id="n" wavelength="900" amplitude="400" offset="900" octaves="3"/>'
CREEP = '<weather id="it" in="n" soil="1" hollows="0" rills="0" slides="0" roughness="0"/>'
NODES = ["weather", "strata"]


def ports(project, nodes, *names, samples=257, **world):
    project.run(nodes + "".join(f'<write in="it.{name}" file="{name}.r32"/>' for name in names), samples=samples, **world)
    return [project.floats(f"{name}.r32", samples) for name in names]


def ramp(slope):
    return f'<expr id="n" formula="2000 - {slope} * y"/>'


def degrees(heights, spacing):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, spacing))))


@pytest.mark.parametrize("soil, absent", [(1, "rock scree"), (0, "soil"), (0.5, "")])
def test_soil_rock_and_scree_share_the_ground(project, soil, absent):
    names = ["soil", "rock", "scree"]
    masks = ports(project, f'{HILLS}<weather id="it" in="n" soil="{soil}"/>', *names)
    assert np.allclose(sum(masks), 1, atol=1e-6) and np.min(masks) >= 0
    for name, mask in zip(names, masks):
        assert mask.max() == 0 if name in absent else mask.mean() > 0.01, name


def test_a_map_of_soil_acts_where_it_lies(project):
    nodes = ramp(0.7) + '<expr id="west" formula="lt(x, 512)"/><weather id="it" in="n" soil="west"/>'
    soil, = ports(project, nodes, "soil")
    assert soil[:, :120].min() == 1 and soil[:, 136:].max() == 0


def test_scree_lies_below_a_cliff_and_not_above_it(project):
    nodes = '<expr id="n" formula="900 - 0.5 * y - 1.5 * clamp(y - 450, 0, 60)"/><weather id="it" in="n" soil="0.65"/>'
    rock, scree = (mask.mean(axis=1) for mask in ports(project, nodes, "rock", "scree"))
    assert rock[116:122].min() > 0.9 and scree[133:140].min() > 0.6 and scree[:105].max() < 0.05 and scree[160:].max() < 0.05


@pytest.mark.parametrize("samples", [129, 513])
def test_creep_rounds_a_crest_as_a_blur_of_fixed_meters_would(project, samples):
    nodes = '<expr id="n" formula="-0.6 * abs(x - 256)"/>' + CREEP
    height, = ports(project, nodes, "height", size=512, samples=samples)
    deviation = 8 * np.sqrt(2 / 3)  # of two cubic B-splines with knots 8 m apart
    assert height[:, samples // 2] == pytest.approx(-0.6 * deviation * np.sqrt(2 / np.pi), rel=0.15)
    assert np.allclose(height[:, :samples // 4], -0.6 * (256 - np.linspace(0, 512, samples)[:samples // 4]), atol=1e-3)


@pytest.mark.parametrize("angle", [0, 30, 45])
def test_hollows_run_down_the_slope_and_hold_no_ponds(project, angle):
    nodes = f"""<expr id="n" formula="0.4 * (y * cos({angle}) + x * sin({angle}))"/>
        <weather id="it" in="n" soil="1" slides="0" roughness="0"/>"""
    height, channels = ports(project, nodes, "height", "channels", size=512)
    cut = project.raster(nodes, "n", size=512, samples=257) - height
    south, east = np.gradient(cut)
    assert abs(np.degrees(np.angle(-((south + 1j * east) ** 2).sum())) / 2 - angle) < 6
    assert cut.min() > -1e-3 and cut[channels > 0.8].mean() > 1.5 * cut[channels < 0.2].mean()
    assert not (ndimage.minimum_filter(height, 3) == height)[1:-1, 1:-1].any()


def test_a_slide_takes_from_above_and_leaves_below(project):
    without, slid = (project.raster(ramp(0.5) + f'<weather id="it" in="n" soil="1" slides="{slides}"/>', samples=257)
                     for slides in (0, 0.1))
    change = slid - without
    slides, count = ndimage.label(ndimage.binary_dilation(change != 0))
    rows = [[ndimage.center_of_mass(part * (slides == k))[0] for part in (change.clip(None, 0), change.clip(0))]
            for k in range(1, count + 1) if k not in slides[[0, -1]]]
    assert len(rows) > 4 and all(scar < lobe for scar, lobe in rows)


@pytest.mark.parametrize("node", NODES)
def test_a_preview_has_the_forms_of_the_final_build(project, node):
    small, large = (project.raster(f'{HILLS}<{node} id="w" in="n"/><expr id="it" a="w" b="n" formula="a - b"/>', samples=samples, size=900)
                    for samples in (129, 513))
    assert np.corrcoef(small.ravel(), large[::4, ::4].ravel())[0, 1] > 0.75


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("size, samples", [(256, 129), (1000, 61), (9000, 65)])
def test_chunks_share_their_edges(project, node, size, samples):
    home, east, south = (project.raster(f'{HILLS}<{node} id="it" in="n"/>', size=size, samples=samples, margin="auto",
                                        origin=f"{x * size + 0.5} {y * size}") for x, y in [(-701, 0), (-700, 0), (-701, 1)])
    assert np.array_equal(home[:, -1], east[:, 0]) and np.array_equal(home[-1], south[0])


@pytest.mark.parametrize("seed", range(4))
def test_any_block_gives_the_same_bits(project, seed):
    random = np.random.default_rng(seed)
    nodes = f"""{HILLS}<perlin id="soil" wavelength="200" amplitude="0.6" offset="0.5" octaves="2"/>
        <strata id="beds" in="n" thickness="{random.uniform(20, 200)}" dip="{random.uniform(0, 40)}"/>
        <weather id="it" in="beds" soil="soil" slides="1" feature-size="{random.uniform(20, 70)}"/><write in="it" file="it.r32"/>"""
    project.assert_same_bits(nodes, size=150 * 2**seed, samples="70 50", origin=f"{random.uniform(-1e5, 1e5)} -77")


def test_the_edge_of_the_map_leaves_no_lip(project):
    height, = ports(project, ramp(0.5) + CREEP, "height")
    assert np.allclose(height.T, 2000 - 2 * np.arange(257), atol=1e-3)


def test_a_feature_too_large_for_the_grid_is_refused_with_one_that_fits(project):
    message = project.error('<weather id="it" in="0" feature-size="9000"/><stats in="it" file="s.json"/>', size=128)
    fits = message.split("lower it to ")[1].split(",")[0]
    project.call("check", project.save(f'<weather id="it" in="0" feature-size="{fits}"/><stats in="it" file="s.json"/>', size=128))


def test_a_large_world_is_not_kept_whole_for_its_halo(project):
    nodes = HILLS + '<weather id="it" in="n"/><stats in="it" file="s.json"/>'
    assert "spilling" not in project.run(nodes, "--memory", "12M", "-v", size=2800, samples="1400 1200").stderr


def test_strata_turn_a_slope_into_cliffs_talus_and_benches(project):
    nodes = ramp(0.3) + '<strata id="it" in="n" thickness="60" dip="0" folds="0"/>'
    height, hardness, talus = ports(project, nodes, "height", "hardness", "talus", samples=513)
    slope, before = degrees(height, 2), 2000 - 0.6 * np.arange(513)[:, None]
    assert np.median(slope[hardness > 0.9]) > 60 and 20 < np.median(slope[talus > 0.9]) < 37 and (slope < 8).mean() > 0.2
    assert abs(height - before).max() < 60 and abs((height - before).mean()) < 10
    assert (ndimage.minimum_filter(height, 5) == height)[2:-2, 2:-2].mean() < 1e-3
    below, above = (np.roll(talus, shift, axis=0)[hardness > 0.9].mean() for shift in (-10, 10))
    assert below > 0.7 and above < 0.2


@pytest.mark.parametrize("dip, toward", [(0, 0), (20, 90), (35, 250)])
def test_beds_sink_by_their_dip(project, dip, toward):
    """Ground that sinks as the beds do stays in one of them, and level ground crosses many."""
    def shades(tilt):
        nodes = f"""<expr id="n" formula="37 - tan({tilt}) * (x * sin({toward}) - y * cos({toward}))"/>
            <strata id="it" in="n" thickness="9000" dip="{dip}" dip-direction="{toward}" folds="0" strength="0"/>"""
        height, beds = ports(project, nodes, "height", "beds", size=90000, samples=65)
        assert np.array_equal(height, project.raster(nodes, "n", size=90000, samples=65))
        return np.unique(beds.round(2), return_counts=True)[1].max() / beds.size
    assert shades(dip) > 2 * shades(dip + 25)


def test_tilted_beds_raise_no_dams_on_a_plain(project):
    assert np.ptp(project.raster('<strata id="it" in="120" dip="30"/>')) == 0


def test_strata_cap_a_sharp_ridge_with_a_mesa(project):
    """The crest rises through several formations, and lies on one cap or another for most of its way."""
    nodes = '<expr id="n" formula="0.1 * x - 0.6 * abs(y - 2048)"/><strata id="it" in="n" dip="0" folds="0"/>'
    height, = ports(project, nodes, "height", size=4096, samples=513)
    assert (degrees(height, 8)[254:259] < 6).mean() > 0.55


def test_a_cliff_of_strata_runs_across_gullies(project):
    nodes = '<expr id="n" formula="0.3 * y + 6 * sin(x * 360 / 32)"/><strata id="it" in="n" dip="0" folds="0"/>'
    hardness, = ports(project, nodes, "hardness")
    spectrum = abs(np.fft.rfft(hardness[:, :256], axis=1)).sum(axis=0)
    assert spectrum[32] < 0.3 * spectrum[0]


WALL = '<expr id="n" formula="3 * clamp(y - 100, 0, 50)"/><weather id="it" in="n" dip="0" {}/>'


def test_a_cliff_gets_level_ledges_and_a_broken_outline(project):
    broken, whole = (ports(project, WALL.format(more), "height", size=256, samples=513)[0] for more in ("", 'crags="0"'))
    face = (broken > 20) & (broken < 130)
    ledges = face & (degrees(broken, 0.5) < 45)
    at_height = np.histogram(broken[ledges], 44)[0]
    assert ledges.sum() > 0.15 * face.sum() and at_height.std() > 0.6 * at_height.mean()
    assert (broken < 75).sum(axis=0).std() * 0.5 > 1.5 > (whole < 75).sum(axis=0).std() * 0.5


@pytest.mark.parametrize("seed", [1, 2])
def test_streams_fade_out_on_flats_and_leave_no_puddles(project, seed):
    nodes = f"""<expr id="n" formula="100 - 0.015 * y + 0.02 * abs(x - 256) + 40 * smoothstep(250, 0, y)"/>
        <weather id="it" in="n" slides="0" seed="{seed}"/>"""
    height, = ports(project, nodes, "height", size=512)
    rim = ndimage.minimum_filter(height, footprint=np.pad(np.zeros((5, 5)), 1, constant_values=1))
    flat = np.s_[135:-4, 4:-4]
    assert (rim - height)[100:-4, 4:-4].max() < 0.1 and degrees(height, 2)[flat].max() < 8
    assert 0.03 < np.ptp((height - project.raster(nodes, "n", size=512, samples=257))[flat]) < 1


def test_a_map_of_strength_leaves_the_ground_alone_where_it_is_0(project):
    nodes = ('<perlin id="g" wavelength="900" amplitude="300"/><expr id="east" as="mask" formula="x - 600"/>'
             '<strata id="it" in="g" strength="east"/><strata id="all" in="g"/>')
    ground, steered, full = (project.raster(nodes, port, "--block", "32") for port in ("g", "it", "all"))
    assert np.array_equal(steered[:, :76], ground[:, :76]) and np.array_equal(steered[:, 76:], full[:, 76:])
    assert abs(full - ground)[:, :76].mean() > 1
    project.assert_same_bits(nodes + '<write in="it" file="it.r32"/>')
