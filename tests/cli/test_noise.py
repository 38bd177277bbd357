"""The noise generators, against formulas and statistics."""
import numpy as np
import pytest
from scipy import ndimage, spatial

LATTICE = ["perlin", "patches", "worley"]
PURE = [*LATTICE, "sine-octaves"]
EVERY = [*PURE, "spectral", "subdivide"]


def noise(project, node, attributes="", *flags, **world):
    return project.raster(f'<{node} id="it" {attributes}/>', "it", *flags, **world)


def spectral_slope(heights):
    """The exponent by which power falls, over wavelengths of 8 to 48 samples."""
    taper = np.outer(*map(np.hanning, heights.shape))
    power = abs(np.fft.fft2((heights - heights.mean()) * taper)) ** 2
    frequency = np.hypot(*np.meshgrid(*map(np.fft.fftfreq, heights.shape), indexing="ij"))
    band = (frequency > 1 / 48) & (frequency < 1 / 8)
    return -np.polyfit(np.log(frequency[band]), np.log(power[band]), 1)[0]


def test_every_noise_has_the_same_bits_however_it_is_run(project):
    # From 400 samples a cell down to several cells a sample.
    series = 'wavelength="1600" octaves="8" lacunarity="2.9" gain="0.7"'
    nodes = [*EVERY, 'perlin mode="ridged" damping="0.5" wrap="true"', 'perlin warp-x="n2" direction="20"',
             'worley feature="f2"', 'worley feature="f2-f1" wrap="true"', 'patches interpolation="bilinear" wrap="true"']
    project.assert_same_bits("".join(f'<{node} id="n{i}" {series}/><write in="n{i}" file="{i}.r32"/>'
                                     for i, node in enumerate(nodes)), samples="271 150", origin="-700.3 -211")


@pytest.mark.parametrize("node", PURE)
@pytest.mark.parametrize("far", [0, -999_999_000_000])
def test_a_window_can_be_computed_alone(project, node, far):
    attributes = 'wavelength="300" octaves="4"'
    whole = noise(project, node, attributes, origin=f"{far} {far}", samples=257)
    window = noise(project, node, attributes, origin=f"{far + 200} {far + 40}", size=512, samples=65)
    assert np.array_equal(window, whole[10:139:2, 50:179:2])
    assert whole.std() > 30 and abs(np.diff(whole)).max() < 40


@pytest.mark.parametrize("node", [*PURE, "subdivide"])
def test_chunks_of_an_endless_world_share_their_edge(project, node):
    nodes = f'<{node} id="raw" wavelength="300"/><blur id="it" in="raw" radius="24"/>'
    west = project.raster(nodes, origin="-1024 -512", margin="auto")
    east = project.raster(nodes, origin="0 -512", margin="auto")
    assert np.array_equal(west[:, -1], east[:, 0])


@pytest.mark.parametrize("node", EVERY)
def test_more_samples_show_the_same_landscape(project, node):
    coarse = noise(project, node, 'wavelength="350"', samples="76 51")
    fine = noise(project, node, 'wavelength="350"', samples="301 201")[::4, ::4]
    assert (coarse - fine).std() < 0.12 * fine.std()


@pytest.mark.parametrize("node", EVERY)
def test_amplitude_scales_offset_lifts_and_seed_changes(project, node):
    plain = noise(project, node, 'wavelength="100" amplitude="10"')
    assert np.allclose(noise(project, node, 'wavelength="100" amplitude="-30" offset="7"'), 7 - 3 * plain, atol=1e-3)
    other = noise(project, node, 'wavelength="100" amplitude="10" seed="1"')
    assert abs(np.corrcoef(plain.ravel(), other.ravel())[0, 1]) < 0.5


@pytest.mark.parametrize("node", ["perlin", 'perlin mode="ridged"', 'perlin mode="billow"', "patches", 'sine-octaves waves="3"',
                                  'patches interpolation="bilinear"', "subdivide"])
def test_one_octave_has_mean_0_and_stays_within_its_amplitude(project, node):
    heights = noise(project, node, 'wavelength="12.3" amplitude="1" octaves="1"', samples=401)
    assert 0.7 < abs(heights).max() <= 1 and abs(heights.mean()) < 0.04


@pytest.mark.parametrize("node", [*LATTICE, "sine-octaves"])
def test_an_octave_adds_finer_noise_by_gain_and_lacunarity(project, node):
    one, two, rough = (noise(project, node, f'wavelength="90" lacunarity="3" {more}', samples=385)
                       for more in ('octaves="1"', 'octaves="2"', 'octaves="2" gain="1"'))
    assert np.allclose(rough - one, 3 * (two - one), atol=1e-3)
    assert np.diff(two - one).std() == pytest.approx(np.diff(one).std(), rel=0.2)


@pytest.mark.parametrize("node", [*LATTICE, "spectral"])
def test_wrapped_noise_tiles_without_a_crease(project, node):
    heights = noise(project, node, 'wavelength="410" octaves="2" wrap="true"', samples="200 131", origin="77 -5")
    assert np.array_equal(heights[0], heights[-1]) and np.array_equal(heights[:, 0], heights[:, -1])
    for lines in heights, heights.T:
        assert abs(lines[-2] - 2 * lines[0] + lines[1]).max() < 1.5 * abs(np.diff(lines, 2, axis=0)).max()


@pytest.mark.parametrize("node", EVERY)
@pytest.mark.parametrize("attributes", ['wavelength="1e-30"', 'wavelength="1e12" lacunarity="1e12"',
                                        'lacunarity="1.0000001" gain="2" amplitude="1e12"', 'gain="0"'])
def test_extreme_attributes_give_finite_heights(project, node, attributes):
    heights = noise(project, node, f'octaves="32" {attributes}', samples="37 2", origin="9e11 -9e11", size=0.001)
    assert np.isfinite(heights).all()


def test_perlin_varies_as_much_on_its_lattice_as_off_it(project):
    heights = noise(project, "perlin", 'wavelength="16" octaves="1"', size=1024, samples=513)[:512, :512]
    for axis in 0, 1:
        variance = (heights ** 2).mean(axis).reshape(-1, 8).mean(0)
        assert variance.max() < 1.45 * variance.min()  # above 2 for plain gradient noise


@pytest.mark.parametrize("mode", ["", 'mode="billow" damping="0.7"', 'wrap="true"'])
def test_a_warp_of_nothing_changes_only_last_bits(project, mode):
    assert np.allclose(noise(project, "perlin", f'{mode} warp-x="0"'), noise(project, "perlin", mode), rtol=0, atol=5e-3)


@pytest.mark.parametrize("series", ['direction="20"', 'direction="-131" lacunarity="2.3" stretch="3"', 'warp-x="bend" warp-y="bend"'])
@pytest.mark.parametrize("far", [0, -30_000_000])
def test_noise_off_the_grid_has_one_height_on_any_grid(project, series, far):
    """The spacing decides whether an octave's cells come from a table or are hashed."""
    nodes = f'<perlin id="bend" wavelength="90" amplitude="40"/><perlin id="it" wavelength="700" octaves="11" gain="0.9" {series}/>'
    fine, coarse = (project.raster(nodes, samples=samples, size=128, origin=f"{far - 60} -70") for samples in (257, 17))
    assert np.array_equal(fine[::16, ::16], coarse)


def test_warp_displaces_the_position(project):
    plain = noise(project, "perlin", 'wavelength="200" warp-x="0"')
    east, south = np.random.default_rng(1).integers(0, 9, (2, 129, 129))
    warped = project.raster(project.given(8 * east, name="east") + project.given(8 * south, name="south")
                            + '<perlin id="it" wavelength="200" warp-x="east" warp-y="south"/>')
    rows, columns = np.mgrid[:120, :120]
    assert np.array_equal(warped[:120, :120], plain[rows + south[:120, :120], columns + east[:120, :120]])


def test_ridges_lie_where_plain_noise_is_zero(project):
    plain, ridged, billow = (noise(project, "perlin", f'wavelength="200" amplitude="1" octaves="1" mode="{mode}"')
                             for mode in ("fbm", "ridged", "billow"))
    assert np.allclose(ridged, 2 * (1 - abs(plain)) ** 3 - 1, atol=1e-5) and np.array_equal(billow, -ridged)


def test_damping_smooths_low_ground(project):
    def low_to_high(damping):
        heights = noise(project, "perlin", f'wavelength="200" octaves="5" damping="{damping}"', samples=257)
        roughness = abs(ndimage.laplace(heights))
        return roughness[heights < -100].mean() / roughness[heights > 100].mean()

    assert low_to_high(1) < 0.3 and low_to_high(0) > 0.8


def test_stretch_draws_features_out_along_the_direction(project):
    heights = noise(project, "perlin", 'wavelength="60" octaves="1" stretch="4" direction="30"', samples=257)
    south, east = np.gradient(heights)
    sizes, axes = np.linalg.eigh(np.cov(east.ravel(), south.ravel()))
    assert np.sqrt(sizes[1] / sizes[0]) == pytest.approx(4, rel=0.2)
    assert np.degrees(np.arctan(axes[1, 0] / axes[0, 0])) == pytest.approx(30, abs=3)
    assert "cannot wrap" in project.error('<perlin id="a" direction="30" wrap="true"/><stats in="a" file="a.json"/>')


@pytest.mark.parametrize("function", ["sin", "cos"])
def test_sine_octaves_follow_their_formula(project, function):
    directions, phases = np.random.default_rng(2).integers(-400, 400, (2, 6))
    heights = noise(project, "sine-octaves", f'wavelength="333" lacunarity="1.7" octaves="2" waves="3" amplitudes="9 -4" '
                    f'function="{function}" directions="{" ".join(map(str, directions))}" '
                    f'phases="{" ".join(map(str, phases))}"', origin="5000000 -300")
    y, x = np.mgrid[:129, :129] * 8.0 + [[[-300]], [[5e6]]]
    wanted = sum((9, -4)[k // 3] / 3 * getattr(np, function)(
        2 * np.pi * (x * np.cos(direction) + y * np.sin(direction)) * 1.7 ** (k // 3) / 333 + phase)
        for k, (direction, phase) in enumerate(zip(np.radians(directions), np.radians(phases))))
    assert np.allclose(heights, wanted, atol=1e-4)


@pytest.mark.parametrize("name", ["directions", "phases", "amplitudes"])
def test_a_list_of_the_wrong_length_is_refused(project, name):
    message = project.error(f'<sine-octaves id="a" octaves="2" waves="2" {name}="1 2 3"/><stats in="a" file="a.json"/>')
    assert f'"{name}" has 3 numbers' in message


def test_bilinear_patches_bend_only_on_the_lattice(project):
    heights = noise(project, "patches", 'wavelength="256" octaves="1" interpolation="bilinear"')
    for lines in heights, heights.T:
        assert 4 <= (abs(np.diff(lines, 2)).max(0) > 1e-3).sum() <= 8


def test_bicubic_patches_have_continuous_curvature(project):
    heights = noise(project, "patches", 'wavelength="256" octaves="1"')
    for lines in heights, heights.T:
        assert abs(np.diff(lines, 3)).max() < 0.1 * abs(np.diff(lines, 2)).max()


def test_worley_gives_exact_distances_to_one_point_a_cell(project):
    first, second, gap = (noise(project, "worley", f'wavelength="32" amplitude="32" feature="{feature}"', size=512, samples=513)
                          for feature in ("f1", "f2", "f2-f1"))
    assert np.allclose(gap, second - first, atol=1e-4)
    # Near a point the squared distance is a parabola, which gives the point away.
    rows, columns = np.nonzero((first == ndimage.minimum_filter(first, 3))[1:-1, 1:-1] & (first[1:-1, 1:-1] < 1))
    south, east = (slope[rows + 1, columns + 1] / 2 for slope in np.gradient(first ** 2))
    points = np.column_stack([rows + 1 - south, columns + 1 - east])
    assert len(points) == pytest.approx(16 * 16, rel=0.1)
    distances, _ = spatial.cKDTree(points).query(np.mgrid[64:449:3, 64:449:3].transpose(1, 2, 0), k=2)
    for k, found in enumerate((first, second)):
        # Two points within a sample or two of each other are not told apart.
        assert np.isclose(found[64:449:3, 64:449:3], distances[..., k], atol=0.01).mean() > 0.97


def test_worley_without_jitter_is_a_square_pattern(project):
    heights = noise(project, "worley", 'wavelength="128" amplitude="1" jitter="0"')
    assert np.allclose(heights[16:, 16:], heights[:-16, :-16], atol=1e-5) and 0.66 < heights.max() < 0.7072


@pytest.mark.parametrize("node, exponent", [("spectral", 4), ('spectral exponent="3"', 3), ('spectral gain="0.35355"', 5),
                                            ("subdivide", 4), ('subdivide lacunarity="4" gain="0.5"', 3)])
def test_power_falls_as_asked(project, node, exponent):
    heights = noise(project, node, 'wavelength="256"', samples="400 331")
    assert spectral_slope(heights) == pytest.approx(exponent, abs=0.3)


def test_spectral_holds_only_its_band_at_its_stated_deviation(project):
    heights = noise(project, "spectral", 'wavelength="64" amplitude="1" octaves="1" gain="1" wrap="true"', samples=201)
    power = abs(np.fft.fft2(heights[:-1, :-1])) ** 2
    cycles = np.hypot(*np.meshgrid(*[np.fft.fftfreq(200, 1 / 200)] * 2))
    assert power[(cycles <= 8) | (cycles >= 32)].sum() < 1e-10 * power.sum()
    assert heights.std() == pytest.approx(0.28, rel=0.1)


def test_spectral_refuses_an_endless_world(project):
    assert "spectral" in project.error('<spectral id="a"/><stats in="a" file="a.json"/>', margin="auto")


def test_smoothing_takes_the_spikes_out_of_diamond_square(project):
    def spikiness(smoothing):
        heights = noise(project, "subdivide", f'wavelength="64" smoothing="{smoothing}"', size=512, samples=513)
        bend = ndimage.laplace(heights) ** 2
        return bend[::64, ::64].mean() / bend.mean()

    assert spikiness(1) < 1.6 and spikiness(0) > 3
