"""weights, normals, colorize, channel and pack, against their formulas."""
import numpy as np
import pytest
from PIL import Image

HILLS = '<perlin id="hills" wavelength="400" amplitude="150" octaves="5"/>'
STANDARD = ("sand", "grass", "rock", "snow")
Y, X = np.mgrid[:17, :21] * 8.0


def layers(project, nodes, names, columns=21, **world):
    """The named layers of the node "it", as floats."""
    taps = "".join(f'<channel id="c{k}" in="it" name="{name}"/><write in="c{k}" file="{k}.r32"/>'
                   for k, name in enumerate(names))
    project.run(nodes + taps, **world)
    return np.array([project.floats(f"{k}.r32", columns) for k in range(len(names))])


def smooth(value, middle, width):
    t = np.clip((value - middle) / width + 0.5, 0, 1)
    return t * t * (3 - 2 * t)


def degrees(heights):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, 8))))


def rough(seed, relief=12):
    return np.random.default_rng(seed).uniform(0, relief, X.shape).astype("f4").astype(float)


@pytest.mark.parametrize("span", [None, (4, 15)])
def test_standard_weights_are_tents_with_rock_on_slopes(project, span):
    heights = rough(1, 20)
    low, high = span or (heights.min(), heights.max())
    given = f'range="{low} {high}"' if span else ""
    found = layers(project, project.given(heights) + f'<weights id="it" in="given" {given}/>', STANDARD)
    x = np.clip((heights - low) / (high - low), 0, 1) * 30
    tents = np.array([np.maximum(1 - abs(x - center) / half, 0) for center, half in ((0, 8), (12, 6), (20, 6), (30, 6))])
    bare = smooth(degrees(heights), 37.5, 15)
    want = tents / tents.sum(axis=0) * (1 - bare)
    want[2] += bare
    assert 0.1 < bare.mean() < 0.9
    assert np.allclose(found, want, atol=1e-4)


@pytest.mark.parametrize("span", ["", 'range="5 5"'])
def test_an_empty_range_is_sand(project, span):
    nodes = project.given(X * 0 + 70) + f'<weights id="it" in="given" {span}/>'
    assert (layers(project, nodes, ["sand"]) == 1).all()


def test_later_layers_cover_earlier_ones(project):
    heights, mask = rough(2), rough(3, 1)
    found = layers(project, project.given(heights) + project.given(mask, name="m") + """
        <weights id="it" in="given"><layer name="a"/><layer name="b" height="3 9" height-blend="2"/>
        <layer name="c" slope="25" slope-blend="20" mask="m" strength="0.5"/></weights>""", "abc")
    b = smooth(heights, 3, 2) * (1 - smooth(heights, 9, 2))
    c = smooth(degrees(heights), 25, 20) * mask * 0.5
    assert np.allclose(found, [(1 - b) * (1 - c), b * (1 - c), c], atol=1e-4)


def test_shared_layers_split_an_overlap_and_leave_the_rest_to_the_first(project):
    found = layers(project, project.given(X) + """<weights id="it" in="given" overlap="share">
        <layer name="a" height="900"/><layer name="b" height="20 100" height-blend="0"/>
        <layer name="c" height="60" height-blend="0"/></weights>""", "abc")
    assert found[:, 0, [0, 5, 10, 15]].T.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0.5, 0.5], [0, 0, 1]]


@pytest.mark.parametrize("heights, facing", [(Y, "n"), (-X, "e"), (-Y, "s"), (X, "w"), (X * 0, "level")])
def test_a_slope_faces_downhill(project, heights, facing):
    rules = "".join(f'<layer name="{name}" facing="{90 * k}"/>' for k, name in enumerate("nesw"))
    nodes = project.given(heights) + f'<weights id="it" in="given"><layer name="level"/>{rules}</weights>'
    assert layers(project, nodes, [facing]).min() > 0.999


@pytest.mark.parametrize("seed", range(6))
def test_any_layers_sum_to_one(project, seed):
    random = np.random.default_rng(seed)
    rules = "".join(f'<layer name="{name}" height="{random.uniform(-90, 0)} {random.uniform(0, 90)}" '
                    f'slope="{random.uniform(0, 40)}" facing="{random.uniform(0, 360)}" facing-spread="170" mask="hills"/>'
                    for name in "abcdef")
    nodes = HILLS + f'<weights id="it" in="hills" overlap="{("cover", "share")[seed % 2]}">{rules}</weights>'
    found = layers(project, nodes, "abcdef", 129, seed=seed)
    assert found[1:].max() > 0.1 and np.allclose(found.sum(axis=0), 1, atol=1e-5)


@pytest.mark.parametrize("convention, sign", [("opengl", 1), ("directx", -1)])
def test_normals_lean_away_from_the_rise(project, convention, sign):
    heights = rough(4)
    nodes = project.given(heights) + f'<normals id="it" in="given" convention="{convention}" strength="2"/>'
    south, east = np.gradient(2 * heights, 8)
    want = np.array([-east, sign * south, np.ones_like(east)])
    assert np.allclose(layers(project, nodes, "xyz") * 2 - 1, want / np.linalg.norm(want, axis=0), atol=1e-5)


def test_colorize_interpolates_stops_and_lays_paint(project):
    found = layers(project, project.given(X) + """<colorize id="it" in="given">
        <stop at="20" color="#ff0000"/><stop at="60" color="#00ff00"/><stop at="140" color="#00ffff00"/>
        <paint color="#0000ff" mask="0.25"/></colorize>""", "rgba")
    ramps = [np.interp(X, [20, 60, 140], part) for part in ([1, 0, 0], [0, 1, 1], [0, 0, 1], [1, 1, 0])]
    assert np.allclose(found, [0.75 * ramp + 0.25 * paint for ramp, paint in zip(ramps, (0, 0, 1, 1))], atol=1e-5)


def test_a_palette_spans_the_range(project):
    found = layers(project, project.given(X) + '<colorize id="it" in="given" palette="gray" range="40 120"/>', "g")
    assert np.allclose(found * 255, np.interp(X, [40, 120], [0x90, 0xD0]), atol=0.01)


def test_colorize_mixes_weights_in_their_colors(project):
    project.run("""<pack id="w" normalize="true"><layer name="a" in="0.1" color="#ff0000"/>
        <layer name="b" in="0.4" color="#0000ff"/></pack><colorize id="c" in="w"/><write in="c" file="c.png"/>""")
    assert Image.open(project.out / "c.png").convert("RGB").getpixel((5, 5)) == (51, 0, 204)


def test_pack_cuts_masks_to_range_and_fills_gaps(project):
    found = layers(project, project.given(X / 80 - 0.5) + '<pack id="it" r="given" a="0.5"/>', "rgba")
    assert np.allclose(found, [np.clip(X / 80 - 0.5, 0, 1), X * 0, X * 0, X * 0 + 0.5])


def test_normalized_masks_that_are_all_zero_go_to_the_first(project):
    nodes = '<pack id="it" normalize="true"><layer name="a" in="0"/><layer name="b" in="0"/></pack>'
    assert layers(project, nodes, "ab", 129)[:, 0, 0].tolist() == [1, 0]


@pytest.mark.parametrize("node, words", [
    ('<weights id="it" in="hills" slope="45 30"/>', '"30 45"'),
    ('<weights id="it" in="hills"><layer name="a"/><layer name="a"/></weights>', 'named "a"'),
    ('<weights id="it" in="hills"><layer name="a/b"/></weights>', "slash"),
    ('<weights id="w" in="hills"/><channel id="it" in="w" name="mud"/>', "sand, grass, rock, snow"),
    ('<weights id="w" in="hills"/><channel id="it" in="w" index="4"/>', "0 to 3"),
    ('<colorize id="it" in="hills"><stop at="2" color="#fff"/><stop at="1" color="#000"/></colorize>', "low to high"),
    ('<pack id="it"/>', "<layer"),
])
def test_mistakes_come_with_a_remedy(project, node, words):
    assert words in project.error(HILLS + node + '<write in="it" file="it.png"/>')


def test_same_bits(project):
    project.assert_same_bits(HILLS + """<weights id="a" in="hills"/><normals id="b" in="hills"/><colorize id="c" in="hills"/>
        <weights id="d" in="hills"><layer name="p"/><layer name="q" slope="20" facing="70"/></weights>""" + "".join(
        f'<channel id="{name}1" in="{name}" index="1"/><write in="{name}1" file="{name}.r32"/>' for name in "abcd"),
        samples="131 77")


def test_many_stops_give_the_bits_of_a_pass_for_each(project):
    random, one = np.random.default_rng(5), np.float32(1)
    at = np.sort(random.uniform(-50, 50, 200).round(1)).astype("f4")
    colors = random.integers(0, 256, (200, 4))
    heights = np.concatenate([at, np.nextafter(at, one * 99), random.uniform(-60, 60, 440).astype("f4")]).reshape(-1, 21)
    stops = "".join(f'<stop at="{height}" color="#{bytes(list(color)).hex()}"/>' for height, color in zip(at, colors))
    parts = (colors.astype("f4") / np.float32(255))[:, :, None, None]
    expected = parts[0]
    for k in range(1, 200):
        amount = np.clip((heights - at[k - 1]) * (one / max(at[k] - at[k - 1], np.float32(1e-30))), 0, 1)
        expected = np.minimum(expected * (one - amount) + parts[k] * amount, one)
    assert np.array_equal(layers(project, project.given(heights) + f'<colorize id="it" in="given">{stops}</colorize>', "rgba"), expected)
