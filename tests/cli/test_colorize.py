"""colorize on the ground, and color maps over one another."""
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from test_embedding import load
from test_surface import layers

HILLS = '<perlin id="g" wavelength="500" amplitude="120" offset="300" octaves="5"/>'
MIXED = HILLS + """<weights id="w" in="g"><layer name="grass"/><layer name="forest" height="0 300"/><layer name="scree" slope="20"/>
    <layer name="rock" slope="28"/><layer name="sandstone" slope="28" height="320"/></weights><colorize id="it" in="w" ground="g"/>"""


def only(name, children="", attributes="", color="#708050"):
    return f"""<weights id="w" in="g"><layer name="{name}" color="{color}"/></weights>
        <colorize id="it" in="w" ground="g" {attributes}>{children}</colorize>"""


def rgb(project, nodes, **world):
    return layers(project, nodes, "rgb", world.get("samples", 129), **world)


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@pytest.mark.parametrize("name", ["grass", "forest", "rock", "scree", "savanna", "sand", "anything"])
def test_a_layer_has_many_shades_about_its_own_color(project, name):
    found = rgb(project, HILLS + only(name))
    assert abs(found.mean(axis=(1, 2)) - np.array([0x70, 0x80, 0x50]) / 255).max() < 0.06 and found[1].std() > 0.012


def test_a_plain_layer_and_one_without_variation_are_flat(project):
    for nodes in (only("grass", '<layer name="grass" material="plain"/>'), only("rock", attributes='variation="0"')):
        assert abs(rgb(project, HILLS + nodes).T - np.array([0x70, 0x80, 0x50]) / 255).max() < 1e-5


def test_grass_is_darker_in_hollows_in_the_shade_and_where_it_is_told(project):
    hollow = ndimage.gaussian_laplace(project.raster(HILLS, "g"), 2)
    assert correlation(ndimage.gaussian_filter(rgb(project, HILLS + only("grass"))[0], 2), hollow) < -0.3
    roof = '<expr id="g" formula="-0.5 * abs(y - 512)"/><expr id="west" formula="x &lt; 512" as="mask"/>'
    north, south, told = (rgb(project, roof + only("grass", attributes=more))[0] for more in ("", 'sun="0"', 'damp="west"'))
    assert (north - south)[:60].mean() < -0.04 and (north - south)[69:].mean() > 0.04
    assert (told - north)[:, :60].mean() < -0.04 and np.array_equal(told[:, 70:], north[:, 70:])


@pytest.mark.parametrize("name, runs_down", [("scree", True), ("rock", False)])
def test_scree_is_streaked_down_the_slope_and_rock_is_banded_across_it(project, name, runs_down):
    found = ndimage.gaussian_filter(rgb(project, '<expr id="g" formula="0.8 * y"/>' + only(name, attributes='dip="0"'), size=256)[1], 1)
    down, across = (np.diff(found, axis=axis).std() for axis in (0, 1))
    assert across > 1.2 * down if runs_down else found.mean(axis=1).std() > 1.5 * found.mean(axis=0).std()


def test_scree_has_the_color_of_the_cliff_above_it(project):
    nodes = """<expr id="g" formula="0.7 * y"/><expr id="west" formula="x &lt; 512" as="mask"/>
        <weights id="w" in="g"><layer name="scree" color="#808080"/>
          <layer name="rock" color="#3030c0" height="400" height-blend="0"/>
          <layer name="sandstone" color="#c03030" height="400" height-blend="0" mask="west"/>
        </weights><colorize id="it" in="w" ground="g">{}</colorize>"""
    red, _, blue = rgb(project, nodes.format(""))[:, 64:70]
    assert (red - blue)[:, :55].min() > 0.25 and (blue - red)[:, 75:].min() > 0.25
    red, _, blue = rgb(project, nodes.format('<stop layer="scree" at="0" color="#808080"/>'))[:, 64:70]
    assert abs(red - blue).max() < 0.05


def test_a_gradient_runs_from_hollows_to_spurs(project):
    stops = '<stop layer="grass" at="0.2" color="#0000ff"/><stop layer="grass" at="0.8" color="#ff0000"/>'
    red, green, blue = rgb(project, HILLS + only("grass", stops))
    hollow = ndimage.gaussian_laplace(project.raster(HILLS, "g"), 2)
    assert green.max() == 0 and red.max() > 0.9 and blue.max() > 0.9 and correlation(blue, hollow) > 0.3


@pytest.mark.parametrize("world", [{}, {"margin": "auto", "origin": "-70000 90000"}])
def test_a_layer_takes_the_colors_of_a_picture_but_not_those_that_are_cut_out(project, world):
    photo = np.zeros((30, 300, 4), np.uint8)
    photo[:10], photo[10:20], photo[20:] = (20, 20, 160, 255), (230, 200, 20, 255), (0, 255, 0, 0)
    Image.fromarray(photo).save(project.folder / "photo.png")
    nodes = HILLS + '<read id="photo" file="photo.png" as="color"/>' + only("grass", '<layer name="grass" picture="photo"/>')
    red, green, blue = rgb(project, nodes, **world)
    assert 0.2 < (blue > 0.5).mean() < 0.7 and 0.2 < (red > 0.7).mean() < 0.7 and (green < red + 0.02).all()


def test_color_maps_are_mixed_and_multiplied(project):
    maps = '<expr id="m" formula="x / 1024" as="mask"/><pack id="a" r="m" g="0.5" b="1"/><pack id="b" r="0.2" g="m" b="0.6" a="0.5"/>'
    m = np.tile(np.linspace(0, 1, 129), (129, 1))
    a, b = np.array([m, 0 * m + 0.5, 0 * m + 1]), np.array([0 * m + 0.2, m, 0 * m + 0.6])
    for paint, expected in {'in="b" mask="m"': a + (b - a) * m / 2, 'in="b" mode="multiply"': a * (1 + b) / 2,
                            'in="m" mode="multiply"': a * m,
                            'color="#ff0000" mode="multiply"': a * np.array([1, 0, 0])[:, None, None]}.items():
        assert abs(rgb(project, maps + f'<colorize id="it" in="a"><paint {paint}/></colorize>') - expected).max() < 1e-6


def test_heights_keep_their_colors_under_the_shades(project):
    flat, shaded = (rgb(project, HILLS + f'<colorize id="it" in="g" palette="atlas" {more}/>') for more in ("", 'ground="g"'))
    assert abs((shaded / flat).mean() - 1) < 0.06 and (shaded / flat).std() > 0.03


def test_wet_rock_is_smoother_than_dry(project):
    dry, wet = (project.raster(HILLS + only("rock", attributes=f'damp="{damp}"'), "it.roughness") for damp in (0, 1))
    assert 0.4 < wet.mean() < dry.mean() - 0.03 and dry.max() <= 1


@pytest.mark.parametrize("overlap", ["cover", "share"])
def test_weights_are_laid_over_weights(project, overlap):
    nodes = f"""<pack id="b" normalize="true"><layer name="a" in="0.25"/><layer name="b" in="0.75"/></pack>
        <weights id="it" in="0" over="b" overlap="{overlap}"><layer name="c" mask="0.2"/></weights>"""
    assert abs(layers(project, nodes, "abc", 129).T - [0.2, 0.6, 0.2]).max() < 1e-6


@pytest.mark.parametrize("world", [{"samples": "131 70", "origin": "-777 1234.5"}, {"margin": "auto", "size": 256, "origin": "9e6 -3e5"}])
def test_threads_and_blocks_change_no_bit(project, world):
    writers = '<channel id="green" in="it" name="g"/><write in="green" file="g.r32"/><write in="it.roughness" file="r.r32"/>'
    project.assert_same_bits(MIXED + writers, **world)


def test_chunks_of_an_endless_world_meet(project):
    west, east = (rgb(project, MIXED, size=384, margin="auto", origin=f"{x} -90000") for x in (-381, 3))
    assert np.array_equal(west[..., -1], east[..., 0])


def test_a_level_has_the_shades_of_level_0(project, oro):
    graph = load(oro, project, HILLS + only("grass"), size=1024, samples=513)
    fine = graph.read("it")[0]
    for level in (1, 2, 3):
        step = 2**level
        coarse, blurred = graph.read("it", level=level)[0], ndimage.gaussian_filter(fine, step / 2)[::step, ::step]
        assert correlation(coarse, blurred) > 0.7 and abs(coarse.mean() - blurred.mean()) < 0.015


@pytest.mark.parametrize("nodes, words", [
    (only("grass", '<layer name="gras"/>'), 'no layer "gras"; choose one of grass'),
    (only("grass", '<stop layer="rock" at="0" color="#fff"/>'), 'no layer "rock"'),
    (only("grass", '<stop layer="grass" at="500" color="#fff"/>'), "from 0 to 1"),
    (only("grass", '<layer name="grass"/><layer name="grass"/>'), "two layers"),
    (only("grass", '<layer name="grass" picture="w"/>'), 'as="color"'),
    (only("grass", '<paint in="w"/>'), "no colors"),
    (only("grass", '<paint mask="1"/>'), 'needs a "color" or an "in"'),
    ('<colorize id="it" in="g" damp="1"/>', 'need "ground"'),
    ('<colorize id="it" in="g" ground="g"><layer name="a"/></colorize>', "no weights"),
    ('<weights id="w" in="g"/><weights id="it" in="g" over="w"/>', "children")])
def test_mistakes_are_named(project, nodes, words):
    assert words in project.error(HILLS + nodes + '<write in="it" file="it.png"/>')
