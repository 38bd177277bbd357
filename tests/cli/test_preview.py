"""preview: where light, water and lines fall in the picture."""
import numpy as np
import pytest
from PIL import Image

Y, X = np.mgrid[:129, :129] * 8.0
RADIUS = np.hypot(X - 512, Y - 512)
HILLS = '<perlin id="given" wavelength="400" amplitude="150" octaves="5"/>'
PIXEL_A_SAMPLE = 'width="129"'


def picture(project, nodes, attributes="", children="", *flags, **world):
    project.run(f'{nodes}<preview in="given" file="p.png" {attributes}>{children}</preview>', *flags, **world)
    return np.asarray(Image.open(project.out / "p.png").convert("RGB")).astype(float)


def gray(project, heights, attributes=""):
    return picture(project, project.given(heights), f'{PIXEL_A_SAMPLE} palette="gray" {attributes}')[..., 1]


def is_blue(pixels):
    return pixels[..., 2] > pixels[..., 0] + 35


@pytest.mark.parametrize("samples, attributes, size", [
    ("65", "", (257, 257)), ("129 65", "", (257, 513)), ("2", "", (257, 257)), ("201 101", 'width="51"', (26, 51)),
    ("4097 9", "", (5, 2049)), ("65", 'view="oblique" width="160"', (90, 160)),
    ("2", 'view="oblique" width="50" height="70"', (70, 50)),
])
def test_the_size_follows_the_map_or_the_width(project, samples, attributes, size):
    assert picture(project, HILLS, attributes, samples=samples).shape[:2] == size


def test_memory_follows_the_picture(project):
    nodes = '<perlin id="given" wavelength="400" octaves="1"/>'
    assert picture(project, nodes, 'width="200"', "", "--memory", "32M", samples=4097).std() > 5


@pytest.mark.parametrize("sun", [0, 60, 90, 160, 225, 290])
def test_a_tower_casts_a_shadow_of_the_right_length_away_from_the_sun(project, sun):
    tower, light = 150.0 * (RADIUS < 60), f'sun="{sun}" sun-height="30"'
    shadow = gray(project, tower, light) < 0.8 * gray(project, tower, light + ' shadows="0"')
    shadow &= RADIUS > 75
    east, north = np.sin(np.radians(sun)), np.cos(np.radians(sun))
    behind, aside = (512 - X) * east + (Y - 512) * north, (X - 512) * north + (Y - 512) * east
    assert behind[shadow].max() == pytest.approx(60 + 150 / np.tan(np.radians(30)), rel=0.15)
    assert abs(aside[shadow].mean()) < 8 and behind[shadow].min() > -30


def test_slopes_toward_the_sun_are_brighter(project):
    cone = gray(project, -0.4 * RADIUS)
    assert cone[40, 40] > cone[40, 88] + 15 > cone[88, 88] + 30
    assert abs(cone - cone.T).max() <= 2


def test_occlusion_darkens_a_pit_but_not_a_plain(project):
    pit = -100.0 * (RADIUS < 50)
    darkening = gray(project, pit, 'sun-height="90" occlusion="0"') - gray(project, pit, 'sun-height="90"')
    assert darkening[64, 64] > 10 and darkening[5, 5] == 0


@pytest.mark.parametrize("attributes, shore", [
    ("", 400), ('sea-level="20"', 200), ('sea="false"', None), ('palette="moon"', None), ('palette="moon" sea="true"', 400),
])
def test_the_sea_reaches_its_level(project, attributes, shore):
    water = is_blue(picture(project, project.given(40 - RADIUS / 10), f"{PIXEL_A_SAMPLE} {attributes}"))
    assert not water[RADIUS < (shore or 9999)].any() and water[RADIUS > (shore or 9999) + 50].all()


def test_a_hollow_inland_stays_dry_unless_a_sea_is_asked_for(project):
    bowl = project.given(np.minimum(RADIUS / 10 - 30, 0))
    assert not is_blue(picture(project, bowl, PIXEL_A_SAMPLE)).any()
    pixels = picture(project, bowl, PIXEL_A_SAMPLE + ' sea-level="0"')
    assert is_blue(pixels[64, 64]) and pixels[64, 64].sum() < pixels[64, 95].sum() - 50


def test_a_surveys_flat_zero_is_sea(project):
    np.savetxt(project.folder / "coast.asc", np.maximum(X - 500, 0), "%g", comments="",
               header="ncols 129\nnrows 129\nxllcorner 500000\nyllcorner 4000000\ncellsize 8")
    water = is_blue(picture(project, '<read id="given" file="coast.asc"/>', PIXEL_A_SAMPLE))
    assert water[X < 450].all() and not water[X > 520].any()


def test_a_water_mesh_is_hidden_by_its_banks(project):
    nodes = project.given(RADIUS / 5) + project.given(X * 0 + 60, name="level") + '<triangulate id="lake" in="level"/>'
    water = is_blue(picture(project, nodes, PIXEL_A_SAMPLE + ' water="lake"'))
    assert water[RADIUS < 295].all() and not water[RADIUS > 310].any()


def test_a_mask_is_water_or_takes_a_color(project):
    nodes = project.given(X * 0) + project.given(X < 300, name="west") + project.given(X > 700, name="east")
    pixels = picture(project, nodes, PIXEL_A_SAMPLE + ' water="west"', '<overlay in="east" color="#a00000"/>')
    assert (is_blue(pixels) == (X < 300)).all() and np.allclose(pixels[X > 700], (160, 0, 0), atol=1)


def test_level_ground_shows_its_own_color(project):
    nodes = project.given(X * 0) + """<weights id="w" in="given"><layer name="a" color="#204060"/>
        <layer name="b" color="#a08060" mask="0.5"/></weights><pack id="c" r="0.6" a="0.5"/>"""
    assert np.allclose(picture(project, nodes, PIXEL_A_SAMPLE + ' weights="w"'), 96, atol=1)
    assert np.allclose(picture(project, nodes, PIXEL_A_SAMPLE + ' weights="w" colors="c"'), (124.5, 48, 48), atol=1)


def test_rivers_are_water_and_roads_have_their_width(project):
    nodes = project.given(X * 0) + """<path id="river" in="given" points="-900 200 9000 200" width="40" downhill="true"/>
        <path id="road" in="given" points="600 400 600 1000" width="24"/>"""
    pixels = picture(project, nodes, PIXEL_A_SAMPLE + ' paths="river"', '<overlay in="road" color="#f00"/>')
    assert (is_blue(pixels) == (abs(Y - 200) < 20)).all()
    assert np.flatnonzero(pixels[90, :, 0] == 255).tolist() == [74, 75, 76]


def test_points_are_dots_in_their_places(project):
    (project.folder / "p.csv").write_text("x,y,z\n800,160,0\n1e9,0,0\n")
    pixels = picture(project, project.given(X * 0) + '<read-points id="p" file="p.csv"/>', PIXEL_A_SAMPLE + ' points="p"')
    assert np.argwhere(pixels.min(axis=2) == 255).mean(axis=0).tolist() == [20, 100]


def test_the_scale_bar_has_a_round_length(project):
    flat = project.given(X * 0)
    white = picture(project, flat, 'width="513"').min(axis=2) > 220
    assert white.sum(axis=1).max() == pytest.approx(200 / 2, abs=2)
    assert np.ptp(picture(project, flat, 'width="513" scale-bar="false"'), axis=(0, 1)).max() == 0


@pytest.mark.parametrize("heading, right, far", [(0, True, True), (90, False, True), (180, False, False), (270, True, False)])
def test_an_oblique_view_looks_along_its_heading(project, heading, right, far):
    nodes = project.given(X * 0) + project.given(np.hypot(X - 850, Y - 170) < 90, name="north-east")
    pixels = picture(project, nodes, f'view="oblique" heading="{heading}" tilt="60" width="200" height="160"',
                     '<overlay in="north-east" color="#f00"/>')
    row, column = np.argwhere(pixels[..., 0] > pixels[..., 1] + 100).mean(axis=0)
    assert (column > 100, row < 80) == (right, far)


def test_an_oblique_view_hides_what_is_behind_a_ridge(project):
    spot = project.given(np.hypot(X - 512, Y - 380) < 60, name="spot")
    for ridge, is_seen in ((0, True), (300, False)):
        pixels = picture(project, project.given(ridge * (abs(Y - 512) < 30)) + spot,
                         'view="oblique" heading="0" width="200" sun="0"', '<overlay in="spot" color="#f00"/>')
        assert (pixels[..., 0] > pixels[..., 1] + 60).any() == is_seen


def test_an_oblique_edge_is_antialiased(project):
    pixels = picture(project, project.given(X * 0), 'view="oblique" width="300" palette="moon" background="#000"')[..., 1]
    skyline = pixels[(pixels > 0).argmax(axis=0), np.arange(300)]
    assert len(np.unique(skyline)) > 30


@pytest.mark.parametrize("attributes, words", [
    ('colors="w"', '"weights"'), ('height="100"', '"width"'), ('width="9000"', "16385"),
])
def test_mistakes_come_with_a_remedy(project, attributes, words):
    nodes = HILLS + f'<weights id="w" in="given"/><preview in="given" file="p.png" {attributes}/>'
    assert words in project.error(nodes, samples="9 99")


def test_same_bits(project):
    project.assert_same_bits(HILLS + """<weights id="w" in="given"/>
        <preview in="given" weights="w" file="map.png" width="200" grain="0.5"/>
        <preview in="given" view="oblique" file="oblique.png" width="240"/>""", samples="131 77")


def test_the_sea_around_an_island_goes_on_unless_there_is_a_background(project):
    island, view = project.given(60 - RADIUS / 5), 'view="oblique" width="200" zoom="0.4"'
    assert is_blue(picture(project, island, view)[[0, -1]]).all()
    assert (picture(project, island, view + ' background="#000"')[[0, -1]] == 0).all()


def test_grain_roughens_the_light_but_keeps_its_mean(project):
    plain, grainy = (gray(project, X * 0, f'grain="{grain}"') for grain in (0, 0.5))
    assert plain.std() == 0 and grainy.std() > 2 and grainy.mean() == pytest.approx(plain.mean(), abs=1.5)


def test_water_is_white_where_it_falls(project):
    pixels = picture(project, project.given(np.clip(X - 500, 0, 64) * 2), PIXEL_A_SAMPLE + ' water="1"')
    assert pixels[64, 66].min() > 170 and is_blue(pixels[64, [20, 110]]).all()
