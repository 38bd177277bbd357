"""snow, coast and dunes, against what their attributes promise in meters and degrees."""
import numpy as np
import pytest
from scipy import ndimage

HILLS = '<perlin id="g" wavelength="1500" amplitude="500" offset="1000" octaves="6"/>'
CONE = '<expr id="g" formula="0.3 * (700 - hypot(x - 1024, y - 1024))"/>'
BAYS = '<expr id="g" formula="0.15 * (x - 800 - 300 * cos(y * 360 / 1024))"/>'


def ports(project, nodes, names, **world):
    """The ground "g", and then the named outputs of "it"."""
    sources = ["g"] + [f"it.{name}" for name in names.split()]
    project.run(nodes + "".join(f'<write in="{source}" file="{source}.r32"/>' for source in sources), **world)
    return [project.floats(f"{source}.r32", world.get("samples", 129)) for source in sources]


def degrees(heights, spacing):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, spacing))))


@pytest.mark.parametrize("node", ['snow snow-line="1000"', 'dunes wind-from="200"', 'coast sea-level="1000"'])
def test_a_preview_has_the_forms_of_the_final_build(project, node):
    amplitude = 30 if "dunes" in node else 300
    nodes = f'<perlin id="g" wavelength="1500" amplitude="{amplitude}" offset="1000" octaves="4"/><{node} id="it" in="g"/>'
    small, large = (np.subtract(*ports(project, nodes, "height", size=2048, samples=samples)) for samples in (129, 513))
    large = large[::4, ::4]
    assert np.corrcoef(small.ravel(), large.ravel())[0, 1] > 0.9 and 0.8 < abs(small).mean() / abs(large).mean() < 1.25


@pytest.mark.parametrize("node", ["snow", 'dunes wind-from="33" sand="0.8"'])
def test_chunks_of_an_endless_world_meet(project, node):
    nodes = f'<perlin id="g" wavelength="900" amplitude="{200 if node == "snow" else 30}" octaves="4"/><{node} id="it" in="g"/>'
    west, east = (ports(project, nodes, "depth", size=384, margin="auto", origin=f"{x} -90000")[1] for x in (-384, 0))
    assert np.array_equal(west[:, -1], east[:, 0]) and west[:, -1].std() > 0.1


@pytest.mark.parametrize("node", ["snow", 'dunes wind-from="70"', 'coast sea-level="1000"'])
def test_threads_and_blocks_change_no_bit(project, node):
    ground = '<perlin id="g" wavelength="1500" amplitude="90" offset="1000"/>'
    project.assert_same_bits(ground + f'<{node} id="it" in="g"/><write in="it" file="it.r32"/>', samples="131 70")


# ---- snow ----

@pytest.mark.parametrize("slope, share", [(0, 1), (30, 1), (56, 0)])
def test_an_even_slope_keeps_the_amount_or_sheds_it(project, slope, share):
    _, depth, cover = ports(project, f'<expr id="g" formula="x * tan({slope})"/><snow id="it" in="g" amount="3" wind="0"/>', "depth cover")
    assert abs(depth - 3 * share).max() < 0.01 and (cover == share).all()


@pytest.mark.parametrize("slope, least, most", [(28, 0.9, 1.5), (45, 0.3, 0.7), (56, 0, 0.05)])
def test_the_sides_of_close_ridges_shed_as_an_even_slope_does(project, slope, least, most):
    """The ridges are 160 m apart, so the land as a whole is level."""
    nodes = f'<expr id="g" formula="abs(x % 160 - 80) * tan({slope})"/><snow id="it" in="g" amount="3" wind="0"/>'
    _, depth = ports(project, nodes, "depth")
    assert least <= depth[:, 5::10].mean() / 3 <= most


def test_snow_only_adds_and_fills_hollows(project):
    ground, height, depth = ports(project, HILLS + '<snow id="it" in="g"/>', "height depth")
    hollow = ndimage.gaussian_laplace(ground, 3) > 0
    assert depth.min() == 0 and abs(height - ground - depth).max() < 1e-3 and depth[hollow].mean() > 1.3 * depth[~hollow].mean()


def test_no_snow_lies_where_none_falls(project):
    _, depth = ports(project, HILLS + '<expr id="fall" formula="x - 512"/><snow id="it" in="g" amount="fall"/>', "depth")
    assert not depth[:, :64].any() and depth[:, 65:].any()


def test_snow_buries_small_bumps(project):
    ground, height = ports(project, '<perlin id="g" wavelength="5" amplitude="0.8" octaves="1"/><snow id="it" in="g"/>', "height", size=128)
    assert ndimage.laplace(height)[9:-9, 9:-9].std() < 0.15 * ndimage.laplace(ground).std()


def test_what_slides_off_a_cliff_lies_at_its_foot(project):
    _, depth = ports(project, '<expr id="g" formula="2 * clamp(x - 500, 0, 200)"/><snow id="it" in="g" wind="0"/>', "depth")
    top, face, foot, plain = depth.mean(axis=0)[[110, 75, 60, 10]]
    assert face == 0 and foot > 1.8 * plain and top == pytest.approx(2, abs=0.05) and plain == pytest.approx(2, abs=0.05)


def test_the_snow_line_is_where_level_ground_is_half_bare(project):
    nodes = '<expr id="g" formula="{}"/><snow id="it" in="g" snow-line="2000"/>'
    low, line, high = (ports(project, nodes.format(z), "cover", size=8192, samples=257)[1].mean() for z in (1800, 2000, 2200))
    assert low == 0 and 0.25 < line < 0.65 and high == 1


@pytest.mark.parametrize("attributes, is_deeper_in_north", [
    ('snow-line="100" wind="0"', True), ('snow-line="100" wind="0" sun="0"', False), ('wind-from="180"', True), ('wind-from="0"', False)])
def test_snow_is_deeper_in_the_shade_and_in_the_lee(project, attributes, is_deeper_in_north):
    _, depth = ports(project, f'<expr id="g" formula="300 - 0.5 * abs(y - 512)"/><snow id="it" in="g" {attributes}/>', "depth")
    deep, thin = (depth[:60].mean(), depth[69:].mean())[::1 if is_deeper_in_north else -1]
    assert deep > 1.5 * thin


def test_snow_thins_out_toward_its_line_and_lies_in_drifts_along_the_wind(project):
    _, depth, cover = ports(project, '<expr id="g" formula="0.3 * x"/><snow id="it" in="g" snow-line="300" wind-from="0"/>', "depth cover",
                            size=2048, samples=513)
    thin = (cover > 0.05) & (cover < 0.95)
    assert (thin.mean(axis=0) > 0.1).sum() * 4 > 200 and depth[thin].max() < depth[cover == 1].mean()
    along, across = (np.diff(depth[:, -100:], axis=axis).std() for axis in (0, 1))
    assert across > 1.3 * along


def test_ledges_in_a_wall_draw_no_stripes(project):
    """The slope swings between 31 and 54 degrees every 40 m."""
    _, cover = ports(project, '<expr id="g" formula="x + 2.5 * sin(9 * x)"/><snow id="it" in="g"/>', "cover", size=1024, samples=513)
    assert cover.mean(axis=0).std() < 0.5 * cover.std() and 0.3 < cover.mean() < 0.9


def test_from_afar_a_range_has_bare_valleys_and_a_plateau_none(project):
    """All of the ground is above the snow line."""
    nodes = '<perlin id="g" wavelength="9000" amplitude="{}" offset="900" octaves="2"/><snow id="it" in="g" snow-line="0"/>'
    (ground, rugged), (_, smooth) = (ports(project, nodes.format(meters), "cover", size=131072) for meters in (600, 6))
    assert ground.min() > 0 and rugged[ground < 650].mean() < 0.4 and rugged[ground > 1000].mean() > 0.9 and smooth.mean() > 0.99


def test_the_snow_line_may_be_a_map(project):
    nodes = '<expr id="g" formula="1000"/><expr id="line" formula="x - 2000"/><snow id="it" in="g" snow-line="line"/>'
    _, cover = ports(project, nodes, "cover", size=8192)
    assert cover[:, :42].min() == 1 and cover[:, 52:].max() == 0
    project.assert_same_bits(nodes + '<write in="it" file="it.r32"/>', size=8192)


# ---- coast ----

@pytest.mark.parametrize("waves_from, exposed", [(270, np.s_[:, :100]), (0, np.s_[:100]), (90, np.s_[:, -100:])])
def test_cliffs_face_the_waves_and_the_interior_stays(project, waves_from, exposed):
    nodes = CONE + f'<coast id="it" in="g" waves-from="{waves_from}"/>'
    ground, height, cliff = ports(project, nodes, "height cliff", size=2048, samples=257)
    steep = degrees(height, 8) > 45
    assert steep[exposed].sum() > 100 + 3 * steep[::-1, ::-1][exposed].sum() and cliff[steep].mean() > 0.4
    assert np.array_equal(height[ground > 80], ground[ground > 80])


@pytest.mark.parametrize("retreat", [40, 120])
def test_a_straight_shore_retreats_by_the_given_meters(project, retreat):
    nodes = f'<expr id="g" formula="0.3 * (x - 600)"/><coast id="it" in="g" retreat="{retreat}" beach-width="0"/>'
    ground, height, platform, beach = ports(project, nodes, "height platform beach", size=2048, samples=257)
    assert 8 * (height < 4).sum(axis=1).mean() - 604 == pytest.approx(retreat, rel=0.25)
    assert (height <= ground).all() and not beach.any() and abs(height[(platform > 0.9) & (ground > 0)]).mean() < 2


def test_beaches_lie_in_bays_and_cliffs_on_headlands(project):
    nodes = BAYS + '<coast id="it" in="g"/>'
    _, height, cliff, beach, platform = ports(project, nodes, "height cliff beach platform", size=2048, samples=257)
    bay, headland, dry = np.s_[118:139], np.s_[54:75], beach * (height > 0)
    assert dry[bay].sum() > 100 + 5 * dry[headland].sum() and cliff[headland].sum() > 2 * cliff[bay].sum()
    assert (cliff + beach + platform).max() < 1.0001 and height[beach == 1].max() < 2.5


def test_hard_rock_is_not_cut(project):
    ground, height = ports(project, CONE + '<coast id="it" in="g" hardness="1"/>', "height", size=2048)
    assert (height >= ground).all()


def test_a_flat_sea_of_a_survey_stays_sea(project):
    ground, height = ports(project, '<expr id="g" formula="max(0.3 * (x - 600), 0)"/><coast id="it" in="g"/>', "height")
    assert not height[:, :60].any() and (height < ground - 5).any()


def test_a_map_without_a_shore_is_kept(project):
    project.run(HILLS + '<coast id="it" in="g"/><write in="it" file="a.r32"/><write in="g" file="b.r32"/>')
    assert project.files()["a.r32"] == project.files()["b.r32"]


# ---- dunes ----

@pytest.mark.parametrize("ground, attributes, angle, wind_from", [
    ("0", 'sand="0.25"', 33, 270), ("0", 'sand="1" angle="30"', 30, 40), ("0.08 * x", "", 33, 270), ("-0.08 * x", "", 33, 270)])
def test_slip_faces_lie_downwind_at_the_angle_of_repose(project, ground, attributes, angle, wind_from):
    nodes = f'<expr id="g" formula="{ground}"/><dunes id="it" in="g" wind-from="{wind_from}" {attributes}/>'
    _, height = ports(project, nodes, "height", size=768, samples=385)
    slopes, (south, east) = degrees(height, 2), np.gradient(height)
    slip = slopes > angle - 4
    assert slip.mean() > 0.01 and np.median(slopes[slip]) == pytest.approx(angle, abs=1) and np.percentile(slopes, 99.9) < angle + 2.5
    assert np.degrees(np.arctan2(east[slip].mean(), -south[slip].mean())) % 360 == pytest.approx(wind_from, abs=20)


def test_the_supply_turns_barchans_into_ridges(project):
    covers = [ports(project, f'<expr id="g" formula="0"/><dunes id="it" sand="{sand}"/>', "cover", size=2048, samples=257)[1]
              for sand in (0, 0.2, 0.5, 1)]
    shares = [cover.mean() for cover in covers]
    assert shares[0] == 0 and 0.05 < shares[1] < 0.35 < shares[2] < 0.95 and shares[3] == 1
    assert ndimage.label(covers[1] > 0.5)[1] > 40


def test_ridges_have_the_wavelength(project):
    _, height = ports(project, '<expr id="g" formula="0"/><dunes id="it" sand="1" wavelength="100"/>', "height", size=1536, samples=385)
    slipping = np.diff(height, axis=1) < -1.2
    assert 1536 / (np.diff(slipping.astype(int), axis=1) == 1).sum(axis=1).mean() == pytest.approx(100, rel=0.3)


def test_sand_only_adds_and_leaves_steep_ground_bare(project):
    ground, height, depth = ports(project, '<expr id="g" formula="0.4 * max(x - 500, 0)"/><dunes id="it" in="g" sand="1"/>', "height depth")
    assert abs(height - ground - depth).max() < 1e-3 and depth[:, :45].min() > 0 and not depth[:, 85:].any()


def test_dunes_too_tall_for_their_wavelength_are_refused(project):
    assert '"height" to 20' in project.error('<dunes id="it" wavelength="100" height="30"/><write in="it" file="it.r32"/>')
