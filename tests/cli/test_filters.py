"""The filters that change heights in place: combine, expr, shape, select, remap, normalize and terrace."""
import numpy as np
import pytest
from scipy import interpolate, ndimage

HILLS = np.random.default_rng(1).normal(0, 100, (37, 141)).astype("<f4").astype(float)
OTHER = HILLS[::-1, ::-1]
Y, X = np.mgrid[:129, :129] * 8.0


def both(project):
    return project.given(HILLS, name="p") + project.given(OTHER, name="q")


def filtered(project, heights, node, attributes="", children=""):
    return project.raster(f'{project.given(heights)}<{node} id="it" in="given" {attributes}>{children}</{node}>')


def smoothstep(t):
    t = np.clip(t, 0, 1)
    return t * t * (3 - 2 * t)


@pytest.mark.parametrize("attributes, expected", [
    ("", HILLS + OTHER), ('op="subtract"', HILLS - OTHER), ('op="multiply"', HILLS * OTHER),
    ('op="min"', np.minimum(HILLS, OTHER)), ('op="max"', np.maximum(HILLS, OTHER)),
    ('op="smooth-min" smoothness="0"', np.minimum(HILLS, OTHER)),
    ('op="mix" amount="0.25"', 0.75 * HILLS + 0.25 * OTHER), ('op="mix" amount="7"', OTHER)],
    ids=lambda value: value if isinstance(value, str) else "")
def test_combine(project, attributes, expected):
    assert np.allclose(project.raster(f'{both(project)}<combine id="it" a="p" b="q" {attributes}/>'), expected, atol=1e-4)


@pytest.mark.parametrize("op, sign", [("smooth-max", 1), ("smooth-min", -1)])
def test_smooth_operations_round_the_crease_and_nothing_else(project, op, sign):
    ramp = X[0] - 512
    row = sign * project.raster(f'<expr id="r" formula="{sign} * (x - 512)"/><combine id="it" a="r" b="0" op="{op}" smoothness="96"/>')[0]
    far = abs(ramp) >= 96
    assert (row[far] == np.maximum(ramp, 0)[far]).all() and row[64] == 16
    assert np.diff(row, 2).min() > -1e-4 and np.diff(row, 2).max() < 0.7


def random_formula(random, depth):
    """Text that both expr and Python can read, and that has a value everywhere."""
    if depth == 0:
        return str(random.choice(["a", "b", "c", "x", "y", "2.5", "7"]))
    forms = ["({} + {})", "({} - {})", "({} * sin({}))", "({} / (1 + abs({})))", "min({}, {})", "max({}, {}, {})", "(-{})",
             "hypot({}, {})", "sqrt(abs({}))", "(cos({}) ^ 2)", "(sin({}) ^ 7)", "(abs({}) ^ 0.7)", "atan({})",
             "log(1 + abs({}))", "exp(cos({}))", "mix({}, {}, sin({}))", "clamp({}, -50, 80)"]
    return random.choice(forms).format(*(random_formula(random, depth - random.integers(1, depth + 1)) for _ in range(3)))


def test_random_formulas_agree_with_numpy(project):
    random = np.random.default_rng(5)
    formulas = [" + ".join(random_formula(random, 5) for _ in range(count)) for count in [1, 2, 3] * 20]
    project.run(both(project) + "".join(f'<expr id="e{k}" a="p" b="q" c="3" formula="{formula}"/><write in="e{k}" file="{k}.r32"/>'
                                        for k, formula in enumerate(formulas)))
    y, x = np.mgrid[:37, :141] * 8.0
    names = dict(a=HILLS, b=OTHER, c=3, x=x, y=y, hypot=np.hypot, sqrt=np.sqrt, log=np.log, exp=np.exp, clamp=np.clip,
                 min=np.minimum, max=lambda p, q, r: np.maximum(np.maximum(p, q), r), mix=lambda p, q, t: p + (q - p) * t,
                 sin=lambda v: np.sin(np.radians(v)), cos=lambda v: np.cos(np.radians(v)), atan=lambda v: np.degrees(np.arctan(v)))
    for k, formula in enumerate(formulas):
        assert np.allclose(project.floats(f"{k}.r32", 141), eval(formula.replace("^", "**"), names), rtol=1e-6, atol=1e-6), formula


def cheap_formula(random, depth):
    if depth == 0 or random.random() < 0.15:
        return random.choice(["a", "b", "x", "y", "3"])
    shape = random.choice(["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})", "abs({})", "({} ^ 2)"])
    return shape.format(cheap_formula(random, depth - 1), cheap_formula(random, depth - 1))


def test_steps_that_share_a_loop_round_as_they_would_alone(project):
    random = np.random.default_rng(8)
    formulas = [cheap_formula(random, 3) + " - " + cheap_formula(random, 3) for _ in range(200)]
    project.run(both(project) + "".join(f'<expr id="e{k}" a="p" b="q" formula="{formula}"/><write in="e{k}" file="{k}.r32"/>'
                                        for k, formula in enumerate(formulas)))
    y, x = np.mgrid[:37, :141] * 8.0
    names = dict(a=np.float64(np.float32(HILLS)), b=np.float64(np.float32(OTHER)), x=x, y=y, min=np.minimum, max=np.maximum)
    for k, formula in enumerate(formulas):
        assert (project.floats(f"{k}.r32", 141) == np.float32(eval(formula.replace("^", "**"), names))).all(), formula


def test_a_branch_that_is_not_taken_does_no_harm(project):
    heights = project.raster(both(project) + '<expr id="it" a="p" b="q" formula="if(a > 0 and not lt(b, 0), sqrt(a), floor(b) % 7)"/>')
    assert np.allclose(heights, np.where((HILLS > 0) & (OTHER >= 0), np.sqrt(abs(HILLS)), np.floor(OTHER) % 7))


def test_positions_keep_their_precision_far_away(project):
    heights = project.raster('<expr id="it" formula="(x - 9e11) + 3 * (y + 9e11)"/>', size=16, origin="9e11 -9e11")
    assert (heights == (X + 3 * Y) / 64).all()


def test_a_formula_as_a_mask_is_clamped(project):
    assert (project.raster('<expr id="it" formula="x / 256 - 1" as="mask"/>') == np.clip(X / 256 - 1, 0, 1)).all()


@pytest.mark.parametrize("node, status, words", [
    ('<expr id="it" formula="x + sqr(y)"/>', 3, 'column 5: there is no function "sqr"; did you mean "sqrt"'),
    ('<expr id="it" formula="x * relief"/>', 3, "{relief}"),
    ('<expr id="it" a="1" formula="a + b"/>', 3, "nothing is connected to b"),
    ('<expr id="it" formula="1 / hypot(x - 80, y - 16)"/>', 1, "infinity at x = 80, y = 16"),
    ('<expr id="it" formula="sqrt(-1)"/>', 1, "NaN"),
    ('<select id="it" in="1" height="9 2"/>', 3, "low end first"),
    ('<remap id="it" in="1"><point from="0" to="0"/></remap>', 3, "two points"),
    ('<remap id="it" in="1"><point from="5" to="0"/><point from="5" to="1"/></remap>', 3, "rising")])
def test_errors_give_the_cause(project, node, status, words):
    assert words in project.error(node + '<write in="it" file="it.r32"/>', expect=status)


@pytest.mark.parametrize("node, remedy", [('<shape id="it"/>', '"x" and "y"'), ('<normalize id="it" in="n"/>', "<remap"),
                                          ('<remap id="it" in="n" to="0 1"/>', '"from"')])
def test_an_endless_world_has_no_middle_and_no_range(project, node, remedy):
    assert remedy in project.error(f'<perlin id="n"/>{node}<write in="it" file="it.r32"/>', margin="auto")


@pytest.mark.parametrize("kind, profile", [
    ("island", lambda u, v: smoothstep((1 - np.hypot(u, v)) / 0.5)),
    ("cone", lambda u, v: np.maximum(1 - np.hypot(u, v), 0)),
    ("dome", lambda u, v: np.maximum(1 - u * u - v * v, 0)),
    ("ramp", lambda u, v: np.clip((u + 1) / 2, 0, 1)),
    ("rectangle", lambda u, v: smoothstep((1 - abs(u)) / 0.5) * smoothstep((1 - abs(v)) / 0.5))])
def test_shapes(project, kind, profile):
    heights = project.raster(f'<shape id="it" type="{kind}" x="400" y="600" radius="300" aspect="0.5" angle="30" '
                             'falloff="0.5" base="-10" height="90"/>')
    turned = (X - 400 + 1j * (Y - 600)) * np.exp(-1j * np.radians(30))
    assert np.allclose(heights, 100 * profile(turned.real / 300, turned.imag / 150) - 10, atol=1e-3)


def test_the_default_shape_just_fits_the_map(project):
    mask = project.raster('<shape id="it"/>', samples="129 65", origin="5000 -70")
    assert mask[32, 64] == 1 and mask[1, 64] > 0 and not mask[[0, -1]].any() and not mask[:, :33].any()


def test_select_by_height(project):
    band = smoothstep((X - 200) / 100 + 0.5) * smoothstep((700 - X) / 100 + 0.5)
    assert np.allclose(filtered(project, X, "select", 'height="200 700" height-blend="100"'), band, atol=1e-6)
    assert (filtered(project, X, "select", 'height="300" height-blend="0" invert="true"') == (X < 300)).all()


@pytest.mark.parametrize("degrees, attributes, cover", [
    (20, "", 0), (30, "", 0.5), (40, "", 1), (0, 'slope="0 15"', 1), (21, 'slope="0 15"', 0), (40, 'facing="315"', 1),
    (40, 'facing="45"', 0), (40, 'facing="15" facing-spread="180"', 0.84375), (0, 'facing="0" facing-spread="180"', 0)])
def test_select_by_slope_and_facing_right_to_the_edge(project, degrees, attributes, cover):
    falling_northwest = (X + Y) * np.tan(np.radians(degrees)) / np.sqrt(2)
    assert np.allclose(filtered(project, falling_northwest, "select", attributes), cover, atol=1e-3)


@pytest.mark.parametrize("radius", [40, 160])
def test_select_by_curvature(project, radius):
    waves = 100 * np.cos(X / 50)
    above = waves - ndimage.gaussian_filter(waves, radius / 16, mode="nearest")
    mask = filtered(project, waves, "select", f'curvature="2" curvature-blend="30" radius="{radius}"')
    assert abs(mask - smoothstep((above - 2) / 30 + 0.5)).max() < 0.1


def test_levels_and_clamp(project):
    assert (filtered(project, HILLS, "remap", 'from="-30 70"') == np.clip(HILLS, -30, 70)).all()
    assert np.allclose(filtered(project, HILLS, "remap", 'from="0 100" to="10 0" clamp="false"'), 10 - HILLS / 10, atol=1e-5)
    low, high = HILLS.min(), HILLS.max()
    assert np.allclose(filtered(project, HILLS, "remap", 'exponent="2.5"'), low + (high - low) * ((HILLS - low) / (high - low)) ** 2.5, atol=1e-3)


def test_curves(project):
    knots, values = [0, 100, 160, 500, 800, 960], [0, 10, 300, 310, 100, 90]
    points = "".join(f'<point from="{knot}" to="{value}"/>' for knot, value in zip(knots, values))
    heights = np.random.default_rng(2).uniform(-100, 1100, (9, 300)).astype("<f4").astype(float)
    assert np.allclose(filtered(project, heights, "remap", 'interpolation="linear"', points), np.interp(heights, knots, values), atol=1e-4)
    smooth, inner = filtered(project, heights, "remap", 'clamp="false"', points), (heights > 100) & (heights < 800)
    assert np.allclose(smooth[inner], interpolate.PchipInterpolator(knots, values)(heights[inner]), atol=1e-4)
    assert np.allclose(smooth[heights < 0], heights[heights < 0] / 10)


def test_normalize_reaches_both_ends_exactly(project):
    heights = filtered(project, HILLS, "normalize", 'range="-3 250"')
    assert (heights.min(), heights.max()) == (-3, 250)
    assert np.allclose(heights, -3 + 253 * (HILLS - HILLS.min()) / np.ptp(HILLS), atol=1e-4)
    assert (filtered(project, np.full((2, 2), 9), "normalize", 'range="4 5"') == 4).all()


def test_even_terraces(project):
    heights = filtered(project, X - 500, "terrace", 'step="100" offset="30" riser="0.5" strength="1" variation="0"')
    level, part = np.divmod((X - 530) / 100, 1)
    assert np.allclose(heights, 30 + 100 * (level + smoothstep(2 * part - 0.5)), atol=1e-3)


def test_uneven_terraces_are_continuous_and_never_run_backward(project):
    ramp = np.tile(np.arange(-2000, 2000) / 4, (2, 1))
    heights = filtered(project, ramp, "terrace", 'step="50" variation="1" strength="1"')[0]
    rises = np.diff(heights)
    treads = np.diff(np.unique(heights[1:][rises == 0]))
    assert -1e-4 < rises.min() and rises.max() < 1 and 17 < len(treads) < 22 and treads.std() > 8
