"""The filters that look around or move samples: blur, sharpen, warp, transform, crop and resample."""
import numpy as np
import pytest
from scipy import ndimage

ROUGH = ndimage.gaussian_filter(np.random.default_rng(3).normal(0, 400, (97, 97)), 2).astype("<f4").astype(float)
Y, X = np.mgrid[:97, :97] * 8.0


def filtered(project, heights, node, attributes="", **world):
    return project.raster(f'{project.given(heights)}<{node} id="it" in="given" {attributes}/>', **world)


def spike(side):
    heights = np.zeros((side, side))
    heights[side // 2, side // 2] = 1000
    return heights


@pytest.mark.parametrize("side, radius", [(33, 3), (33, 20), (97, 90), (97, 100), (257, 400), (1041, 110)])
def test_a_blur_keeps_volume_and_spreads_by_half_its_radius(project, side, radius):
    blurred = filtered(project, spike(side), "blur", f'radius="{radius}"') / 1000
    offsets = (np.arange(side) - side // 2) * 8
    assert blurred.min() >= 0 and blurred.sum() == pytest.approx(1, abs=1e-5)
    for profile in blurred.sum(0), blurred.sum(1):
        assert profile @ offsets == pytest.approx(0, abs=1e-3)
        assert np.sqrt(profile @ offsets**2) == pytest.approx(radius / 2, rel=0.012)


@pytest.mark.parametrize("radius", [30, 100, 500, 3000])
def test_a_blur_is_gaussian_up_to_the_edge(project, radius):
    heights = (ROUGH + 300 * (X + 2 * Y > 900))[:60]
    expected = ndimage.gaussian_filter(heights, radius / 16, mode="nearest")
    assert abs(filtered(project, heights, "blur", f'radius="{radius}"') - expected).max() < 3


@pytest.mark.parametrize("node, attributes", [("blur", 'radius="40"'), ("blur", 'radius="300"'), ("blur", 'radius="1e12"'),
                                              ("sharpen", ""), ("warp", 'distance="1e12"'), ("transform", 'angle="17"')])
@pytest.mark.parametrize("shape", [(2, 2), (3, 200)])
def test_flat_ground_stays_exactly_flat(project, node, attributes, shape):
    assert (filtered(project, np.full(shape, 1234.567), node, attributes) == np.float32(1234.567)).all()


def test_no_radius_is_no_blur(project):
    assert (filtered(project, ROUGH, "blur", 'radius="0"') == ROUGH).all()


def test_a_preview_is_blurred_as_much_as_the_final_build(project):
    nodes = '<expr id="waves" formula="100 * sin(x) * cos(y)"/><blur id="it" in="waves" radius="60"/>'
    coarse, fine = (project.raster(nodes, samples=samples) for samples in (65, 513))
    assert abs(coarse - fine[::8, ::8])[8:-8, 8:-8].max() < 0.3


@pytest.mark.parametrize("radius", [40, 200])
def test_sharpen_adds_what_blur_takes(project, radius):
    detail = ROUGH - filtered(project, ROUGH, "blur", f'radius="{radius}"')
    sharper = filtered(project, ROUGH, "sharpen", f'radius="{radius}" amount="2" limit="25"')
    assert np.allclose(sharper, ROUGH + np.clip(2 * detail, -25, 25), atol=1e-3)


def test_warp_by_whole_samples_copies(project):
    assert (filtered(project, ROUGH, "warp", 'warp-x="24" warp-y="-8"') == ndimage.shift(ROUGH, (1, -3), order=0, mode="nearest")).all()


def test_warp_is_exact_on_a_quadratic(project):
    push = np.random.default_rng(4).uniform(-20, 20, X.shape)
    heights = project.raster(project.given(X * Y / 64) + project.given(push, name="push") +
                             '<warp id="it" in="given" warp-x="push" warp-y="3"/>')
    assert np.allclose(heights[4:-4, 4:-4], ((X + push) * (Y + 3) / 64)[4:-4, 4:-4], atol=5e-3)


def test_warp_finds_samples_scattered_over_a_huge_map(project):
    heights = project.raster('<expr id="far" formula="x + y"/><expr id="jump" formula="(x + y) % 5 * 1000"/>'
                             '<warp id="all" in="far" warp-x="jump" warp-y="jump"/><crop id="it" in="all" x="0" y="0" width="15"/>',
                             size=8192, samples=8193)
    y, x = np.mgrid[:16, :16]
    assert (heights == x + y + (x + y) % 5 * 2000).all()


def test_the_built_in_noise_pushes_about_as_far_as_asked(project):
    push = (filtered(project, X, "warp", 'distance="20" wavelength="100" octaves="1"') - X)[4:-4, 4:-4]
    assert 10 < abs(push).max() <= 20


@pytest.mark.parametrize("attributes, move", [
    ('angle="90"', lambda h: np.rot90(h, -1)), ('flip="x"', np.fliplr), ('flip="y"', np.flipud),
    ('flip="x" angle="-90"', np.transpose), ('move="16 -40" outside="-5"', lambda h: ndimage.shift(h, (-5, 2), order=0, cval=-5))])
def test_transforms_that_land_on_samples_copy_them(project, attributes, move):
    assert (filtered(project, ROUGH, "transform", attributes) == move(ROUGH)).all()


def test_transform_scales_then_turns_then_moves(project):
    heights = filtered(project, X + 2 * Y, "transform", 'scale="3 2" angle="25" move="10 20" x="300" y="400"')
    turned = (X - 310 + 1j * (Y - 420)) * np.exp(-1j * np.radians(25))
    assert np.allclose(heights, 300 + turned.real / 3 + 2 * (400 + turned.imag / 2), atol=1e-3)


def test_shrinking_averages_rather_than_aliases(project):
    checks = 100 * ((X + Y) / 8 % 2)
    assert abs(filtered(project, checks, "transform", 'scale="0.25"')[40:57, 40:57] - 50).max() < 5


def test_transform_places_a_small_map_in_the_world(project):
    heights = filtered(project, ROUGH[:9, :9], "transform", 'like="world" move="800 80" outside="0"')
    assert heights.shape == (129, 129) and (heights[10:19, 100:109] == ROUGH[:9, :9]).all() and np.count_nonzero(heights) == 81


def test_labels_are_never_blended(project):
    nodes = project.given(ROUGH) + '<flow id="f" in="given"/><warp id="it" in="f.basins" wavelength="200"/>'
    assert set(project.raster(nodes).flat) <= set(project.raster(nodes, "f.basins").flat)


@pytest.mark.parametrize("node", ["blur", "warp", "transform", "crop", "resample"])
def test_weights_stay_weights(project, node):
    attributes = {"transform": 'angle="10"', "resample": 'samples="150"'}.get(node, "")
    project.run(f'{project.given(ROUGH)}<weights id="w" in="given"/><{node} id="it" in="w" {attributes}/><write in="it" file="%n.r32"/>')
    layers = np.array([project.floats(f"{name}.r32", 1) for name in ("sand", "grass", "rock", "snow")])
    assert layers.min() >= 0 and np.allclose(layers.sum(0), 1, atol=1e-5)


def test_crop_copies_and_stays_in_place(project):
    assert (filtered(project, ROUGH, "crop") == ROUGH[24:73, 24:73]).all()
    assert (filtered(project, ROUGH, "crop", 'x="83" y="700" width="160" height="500"') == ROUGH[88:, 10:31]).all()
    nodes = project.given(X) + '<crop id="part" in="given" x="80"/><expr id="it" a="part" formula="a - x"/>'
    assert not project.raster(nodes).any()
    assert "0 to 768" in project.error(project.given(X) + '<crop id="it" in="given" x="900"/><write in="it" file="a.r32"/>')


def test_resample(project):
    doubled = filtered(project, ROUGH[:49], "resample", 'samples="193"')
    assert doubled.shape == (97, 193) and (doubled[::2, ::2] == ROUGH[:49]).all()
    assert np.allclose(filtered(project, X, "resample", 'spacing="32"')[:, 1:-1], X[::4, 4:-4:4])
    assert filtered(project, ROUGH, "resample", 'samples="49 9"').shape == (9, 49)
    assert (filtered(project, ROUGH, "resample", size=256, samples=33) == ROUGH[:33, :33]).all()
    assert "not both" in project.error('<resample id="it" in="1" samples="9" spacing="2"/><write in="it" file="a.r32"/>')


LOCAL = ['blur radius="12"', 'blur radius="75"', 'sharpen radius="140"', 'select curvature="1" slope="9" facing="40" radius="60"',
         'warp wavelength="300"', 'transform angle="33" x="70" y="9"', 'transform scale="0.3" x="0" y="0"', "terrace",
         'remap from="-90 90" exponent="1.7"']


def each(filters):
    return '<perlin id="n" wavelength="300" amplitude="90"/>' + "".join(
        f'<{node} id="f{k}" in="n"/><write in="f{k}" file="{k}.r32"/>' for k, node in enumerate(filters))


def test_same_bits(project):
    project.assert_same_bits(each([*LOCAL, 'blur radius="900"', "normalize"]) + '<shape id="s" angle="9" aspect="0.7"/>'
                             '<expr id="e" a="n" b="s" formula="sin(x) * exp(b) + abs(a) ^ b + atan2(a, y) % 9"/>'
                             '<combine id="c" a="n" b="e" op="smooth-max"/><write in="c" file="c.r32"/>', samples="211 150")


def test_same_bits_where_a_wide_blur_is_streamed(project):
    project.assert_same_bits(each(['blur radius="13"']), size=1040, samples=1041)


@pytest.mark.parametrize("node, words", [('blur radius="1e6"', "8192 samples"), ('transform scale="0.01" x="0" y="0"', "100 x 100"),
                                         ('resample spacing="1e6"', "1024 times as fine")])
def test_endless_work_is_refused(project, node, words):
    assert words in project.error(each([node]), margin="auto")


def test_chunks_of_an_endless_world_agree(project):
    chunks = []
    for origin in "-300 -140", "-152 -48":
        project.run(each(LOCAL), size=256, samples=65, origin=origin, margin="auto")
        chunks.append([project.floats(f"{k}.r32", 65) for k in range(len(LOCAL))])
    for node, first, second in zip(LOCAL, *chunks):
        assert first.std() > 0 and (first[23:, 37:] == second[:-23, :-37]).all(), node
