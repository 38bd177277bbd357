"""`climate` against its model, and `biomes` against its chart."""
import numpy as np
import pytest
from scipy import ndimage

from test_embedding import load

ENDLESS = {"size": 256, "samples": 129, "margin": "auto"}
STILL = 'degree="1e12" inland="1e8"'  # no belts, and no drying
BIOMES = ["desert", "grassland", "shrubland", "savanna", "forest", "rainforest", "taiga", "tundra", "ice"]


def rain(project, formula, attributes, **world):
    return project.raster(f'<expr id="g" formula="{formula}"/><climate id="it" in="g" {attributes}/>', **world)


@pytest.mark.parametrize("wind_from", [270, 45, 200])
def test_rain_on_a_low_hill_is_that_of_smith_and_barstads_transfer_function(project, wind_from):
    drift, spacing = 2500, 1000
    hill = "1 + 20 * exp(-(hypot(x - 64000, y - 64000) / 15000) ^ 2)"
    found = rain(project, hill, f'wind-from="{wind_from}" {STILL}', size=128000)
    y, x = np.mgrid[:129, :129] * spacing
    height = 20 * np.exp(-(np.hypot(x - 64000, y - 64000) / 15000) ** 2)
    south, east = np.meshgrid(*[2 * np.pi * np.fft.fftfreq(129, spacing)] * 2, indexing="ij")
    along = 1j * (south * np.cos(np.radians(wind_from)) - east * np.sin(np.radians(wind_from)))
    excess = 60 * np.fft.ifft2(np.fft.fft2(height) * along / (1 + along * drift) ** 2).real
    # The hill's barrier takes up to 0.8% more.
    assert abs(found / found[0, 0] - 1 - excess).max() < 0.008 + 0.12 * excess.max() and excess.max() > 0.05


def test_air_dries_inland_and_recovers_at_sea(project):
    world = {"size": 2048000, "origin": "-200000 0", "margin": "auto"}
    row = rain(project, "if(x > 0 and lt(x, 1e6), 1, -1)", 'degree="1e12" inland="400000"', **world)[0]
    x = np.linspace(-200000, 1848000, 129)
    inland = (x > 50000) & (x < 950000)
    assert np.allclose(row[inland] / row[0], 0.3 + 0.7 * np.exp(-x[inland] / 400000), atol=0.04) and row[-1] > 0.95 * row[0]


def test_a_shadow_spreads_and_fades_without_streaks(project):
    found = rain(project, "3000 * exp(-(hypot(x - 20000, y - 128000) / 9000) ^ 2) - 1", 'degree="1e12"', size=256000)
    near, far = (1 - found[:, column] / found[0, 0] for column in (30, 100))
    assert near.max() > 2 * far.max() > 0.02 and (far > far.max() / 2).sum() > 2 * (near > near.max() / 2).sum()
    for across in (near, far):
        peak = across.argmax()
        assert abs(peak - 64) < 3 and np.diff(across[:peak]).min() > -1e-3 and np.diff(across[peak:]).max() < 1e-3


def test_latitude_makes_belts_that_turn_back_at_the_poles(project):
    def at(latitude, port):
        nodes = f'<expr id="g" formula="1000"/><climate id="c" in="g" latitude="{latitude}" sea-level="2000"/>'
        return project.raster(nodes, f"c.{port}", samples=5)[0, 0]
    assert np.allclose([at(latitude, "temperature") for latitude in (0, 45, -45, 90)], [27, 12.25, 12.25, -22], atol=0.05)
    assert at(0, "rain") > 2 * at(48, "rain") > 6 * at(25, "rain") > 6 * at(80, "rain")
    column = project.raster('<climate id="c" in="0" latitude="0" degree="1000"/>', "c.temperature", size=360000)[:, 0]
    assert column[32] < -18 and column[64] > 25 and column[96] < -18


def test_temperature_falls_with_height_above_the_sea(project):
    nodes = f'<expr id="g" formula="3 * x - 1000"/><climate id="c" in="g" lapse="8" {STILL}/>'
    row = project.raster(nodes, "c.temperature", **{"sea-level": 200})[0]
    assert np.allclose(row - row[0], -0.008 * np.maximum(3 * np.linspace(0, 1024, 129) - 1200, 0), atol=1e-3)


@pytest.mark.parametrize("level", [9, 11, 13])
def test_a_level_has_the_mean_rain_of_a_finer_one(project, oro, level):
    graph = load(oro, project, '<plates id="p"/><climate id="c" in="p"/>', **ENDLESS)
    fine, coarse = graph.read("c", (-128, -128, 257, 257), level=level - 2), graph.read("c", (-32, -32, 65, 65), level=level)
    assert abs(coarse.mean() / fine.mean() - 1) < 0.05
    assert np.corrcoef(ndimage.gaussian_filter(fine, 6)[::4, ::4].ravel(), coarse.ravel())[0, 1] > 0.9


def test_climate_and_biomes_have_the_same_bits_in_any_block_and_chunk(project):
    nodes = ('<perlin id="g" wavelength="3000" amplitude="500"/><climate id="c" in="g" wind-from="20" drift="200" inland="9000"/>'
             '<select id="f" in="g" slope="30"/><biomes id="b" temperature="c.temperature" rain="c.rain" ground="g" flow="f"/>'
             '<channel id="w" in="b" name="forest"/><expr id="it" a="c.rain" b="w" formula="a + b"/>')
    north, south = (project.raster(nodes, size=2048, margin="auto", origin=f"333 {y}") for y in (-1001, 1047))
    assert np.array_equal(north[-1], south[0]) and np.ptp(north) > 1
    project.assert_same_bits(nodes + '<write in="it" file="it.r32"/>', size=3000, samples="97 61", origin="-70 5")


@pytest.mark.parametrize("degrees, wet, biome", zip([25, 10, 15, 25, 11, 26, 1, -8, -25], [0.1, 0.4, 0.75, 0.9, 1.3, 3, 0.7, 3, 0], BIOMES))
def test_biomes_follow_the_chart(project, oro, degrees, wet, biome):
    graph = load(oro, project, f'<biomes id="b" temperature="{degrees}" rain="{wet}"/>', samples=3)
    assert list(graph.port("b").channels) == BIOMES and BIOMES[graph.read("b")[:, 0, 0].argmax()] == biome


def test_a_table_replaces_the_biomes(project, oro):
    graph = load(oro, project, '<expr id="t" formula="x / 16 - 20"/><expr id="r" formula="y / 256 - 0.1"/>'
                 '<biomes id="b" temperature="t" rain="r" shelter="0"><biome name="ash"/><biome name="moss" rain="1 2"/>'
                 '<biome name="fungus" temperature="20" rain="0 1.5" color="#f0f"/></biomes>')
    ash, moss, fungus = weights = graph.read("b")
    assert np.allclose(weights.sum(axis=0), 1, atol=1e-5) and weights.min() >= 0
    assert ash[10, 10] == ash[100, 120] == moss[45, 10] == moss[58, 120] == fungus[45, 120] == fungus[0, 120] == 1


@pytest.mark.parametrize("children, message", [('<biome name="a"/><biome name="a"/>', "two layers"),
                                               ('<biome name="a" rain="2 1"/>', "low end first")])
def test_a_faulty_table_is_refused(project, children, message):
    assert message in project.error(f'<biomes id="b" temperature="1" rain="1">{children}</biomes><write in="b" file="%n.png"/>')


def woods(project, formula, attributes):
    return project.raster(f'<expr id="g" formula="{formula}"/><expr id="f" as="mask" formula="lt(abs(x - 2048), 15)"/>'
                          f'<biomes id="b" ground="g" {attributes}/><channel id="it" in="b" name="forest"/>', size=4096, samples=257)


def test_woods_keep_to_hollows_shady_sides_and_rivers(project):
    edge, phase = 'temperature="10" rain="0.76"', np.linspace(0, 8 * np.pi, 257)
    found = woods(project, "100 * cos(x * 360 / 1024)", edge).mean(axis=0)
    assert found[np.cos(phase) < -0.7].mean() > found[np.cos(phase) > 0.7].mean() + 0.6
    for sun, way in ((180, 1), (0, -1)):
        found = woods(project, "100 * sin(y * 360 / 1024)", f'{edge} sun="{sun}"').mean(axis=1)
        assert found[way * np.cos(phase) > 0.7].mean() > found[way * np.cos(phase) < -0.7].mean() + 0.4
    found = woods(project, "0", 'temperature="22" rain="0.15" flow="f"').mean(axis=0)
    assert 0.4 < found[128] < 0.98 and found[:120].max() == found[137:].max() == 0
