"""Strokes do what their mode says, within their radius and in order, on any grid."""
import numpy as np
import pytest
from scipy import ndimage

HILLS = '<perlin id="g" wavelength="300" amplitude="60" offset="150"/>'
MODES = ['mode="raise"', 'mode="lower"', 'mode="set" z="90"', 'mode="flatten"', 'mode="smooth"', 'mode="roughen"']
Y, X = np.mgrid[:129, :129] * 8.0


def brush(*strokes, attributes='in="g"', name="it"):
    return f'<brush id="{name}" {attributes}>' + "".join(f"<stroke {stroke}/>" for stroke in strokes) + "</brush>"


def listed(numbers):
    return " ".join(f"{number:.3f}" for number in np.ravel(numbers))


def distance_to(points):
    places, least = X + 1j * Y, np.inf
    line = points[:, 0] + 1j * points[:, 1]
    for a, b in zip(line, line[1:]):
        least = np.minimum(least, abs(places - a - (b - a) * ((places - a) / (b - a)).real.clip(0, 1)))
    return least


def scribbles(seed, count, side=1024):
    chance = np.random.default_rng(seed)
    return [f'{MODES[k % 6]} radius="{chance.uniform(3, 150):.0f}" strength="{listed(chance.uniform(0, 1, 3 if k % 5 else 1))}" '
            f'points="{listed(chance.uniform(0, side, 2) + chance.uniform(-90, 90, (3, 2)))}"' for k in range(count)]


def text_of(nodes, world='size="1024" samples="257"'):
    return f'<graph version="2"><world {world}/>{HILLS}{nodes}</graph>'


@pytest.mark.parametrize("seed, mode", enumerate(MODES))
def test_no_bit_changes_past_the_radius_and_touched_says_where(project, seed, mode):
    chance = np.random.default_rng(seed)
    points, radius = chance.integers(-50, 1074, (7, 2)), chance.integers(40, 130)
    stroke = f'{mode} radius="{radius}" softness="{chance.uniform(0.02, 1):.2f}" points="{listed(points)}"'
    heights = project.raster(HILLS + brush(stroke) + '<write in="g" file="g.r32"/><write in="it.touched" file="t.r32"/>')
    is_changed, touched, away = heights != project.floats("g.r32", 129), project.floats("t.r32", 129), distance_to(points)
    assert not touched[away >= radius].any() and not is_changed[touched == 0].any()
    assert is_changed[away < 0.8 * radius].mean() > 0.99 and touched.max() == 1


def test_the_core_is_whole(project):
    points = np.array([[200, 300], [700, 420], [500, 800]])
    heights = project.raster(HILLS + brush(f'mode="set" z="33.25" radius="150" softness="0.4" points="{listed(points)}"'))
    assert (heights[distance_to(points) < 90] == 33.25).all()


@pytest.mark.parametrize("points", ["800 600 200 300", "200 300 800 600 200 300 500 450", "200 300 200 300 202 301 400 400 800 600"])
def test_going_over_a_line_again_adds_nothing(project, points):
    once, again = (project.raster(brush(f'height="40" points="{line}"', attributes="")) for line in ("200 300 800 600", points))
    assert abs(once - again).max() < 1e-3 and once.max() == 40


def test_a_crossing_has_no_crease(project):
    """At a crease the curvature would double with the samples."""
    nodes = brush('radius="200" height="50" points="220 220 800 800 750 210 220 800"', attributes="")
    coarse, fine = (abs(ndimage.laplace(project.raster(nodes, samples=side + 1))).max() * side**2 for side in (256, 512))
    assert fine < 1.15 * coarse


def test_strength_follows_the_points(project):
    heights = project.raster(brush('radius="60" height="10" strength="0 1 0.5" points="112 512 512 512 912 512"', attributes=""))
    assert np.allclose(heights[64, 14:115], np.interp(X[0, 14:115], [112, 512, 912], [0, 10, 5]), atol=0.3)


def test_flatten_cuts_as_much_as_it_fills_after_earlier_strokes(project):
    earlier, level = 'radius="260" height="80" points="400 500"', 'mode="flatten" radius="200" points="450 512 600 512"'
    before, after = (project.raster(HILLS + brush(*strokes)) for strokes in ([earlier], [earlier, level]))
    assert np.ptp(after[58:70, 56:76]) == 0 and abs((after - before).sum()) < 0.1 * abs(after - before).sum()


def test_a_long_flatten_finds_the_mean_under_all_of_its_line(project):
    points = listed([(x, 300 + 200 * np.sin(x / 90)) for x in range(60, 960, 3)])
    nodes = HILLS + brush(f'mode="flatten" radius="24" points="{points}"')
    ground, flat, weights = (project.raster(nodes, port, samples=513) for port in ("g", "it", "it.touched"))
    assert abs(flat[weights == 1] - np.average(ground, weights=weights)).max() < 0.1


@pytest.mark.parametrize("count", [1, 3])
def test_smoothing_strokes_add_up_to_a_gaussian_of_what_came_before(project, count):
    bump = 'radius="90" height="70" points="480 512"'
    smooth = 'mode="smooth" radius="480" softness="0.1" wavelength="60" points="512 512"'
    nodes = '<perlin id="g" wavelength="300" amplitude="60" octaves="2"/>'
    before, after = (project.raster(nodes + brush(bump, *[smooth] * times)) for times in (0, count))
    assert abs(after - ndimage.gaussian_filter(before, 30 / 8 * count**0.5))[40:88, 40:88].max() < 0.5


def test_a_slope_stays_a_slope_under_smoothing(project):
    strokes = ['mode="smooth" radius="150" points="400 400 600 550"'] * 20
    heights = project.raster('<expr id="g" formula="x / 4 - y / 8"/>' + brush(*strokes))
    assert abs(heights - (X / 4 - Y / 8)).max() < 0.01


def test_roughen_keeps_within_its_height(project):
    heights = project.raster(brush('mode="roughen" radius="500" height="10" wavelength="80" points="512 512"', attributes='in="0"'))
    core = heights[44:85, 44:85]
    assert 2 < core.std() < 5 and abs(core.mean()) < 2 and abs(heights).max() < 14


def test_a_mask_stays_a_mask_and_takes_paint_by_default(project):
    nodes = '<expr id="g" as="mask" formula="x > 512"/>' + brush('strength="0.5" points="200 200"', 'mode="smooth" points="516 800"')
    mask = project.raster(nodes)
    assert mask[25, 25] == 0.5 and 0.3 < mask[100, 64] < mask[100, 65] < 0.7 and (mask.min(), mask.max()) == (0, 1)


def test_more_samples_show_the_same_strokes(project):
    nodes = '<perlin id="g" wavelength="600" amplitude="60" octaves="2"/>' + brush(*(s for s in scribbles(1, 30) if "roughen" not in s))
    coarse, fine = project.raster(nodes), project.raster(nodes, samples=385)[::3, ::3]
    assert abs(coarse - fine).mean() < 0.05 and abs(coarse - fine).max() < 2


def test_same_bits(project):
    project.assert_same_bits(HILLS + brush(*scribbles(2, 60)) + '<write in="it" file="a.r32"/><write in="it.touched" file="b.r32"/>',
                             origin="-77 31.5")


@pytest.mark.plain
@pytest.mark.parametrize("level", [0, 2])
def test_an_endless_world_has_the_same_strokes_from_any_origin(oro, level):
    nodes = brush(*scribbles(3, 60), 'mode="smooth" points="9e8 9e8"')
    home, moved = (oro.loads(text_of(nodes, f'size="256" samples="65" margin="auto" origin="{origin}"')) for origin in ("0 0", "512 -256"))
    step = 2**level
    assert np.array_equal(home.read("it", (128 // step, 0, 64, 64), level=level), moved.read("it", (0, 64 // step, 64, 64), level=level))


@pytest.mark.plain
@pytest.mark.parametrize("seed", range(3))
def test_any_edit_gives_what_a_cold_read_does(oro, seed):
    chance, strokes, spare = np.random.default_rng(seed), scribbles(seed, 40), scribbles(seed + 9, 12)
    graph = oro.loads(text_of(brush(*strokes)))
    graph.read("it")
    for turn, other in enumerate(spare):
        at = chance.integers(len(strokes))
        strokes[at:at + turn % 3] = [other]
        text = text_of(brush(*strokes)).replace('offset="150"', f'offset="{150 + turn // 10}"')
        graph.set_text(text)
        assert np.array_equal(graph.read("it"), oro.loads(text, context=oro.Context()).read("it")), turn


def test_a_new_first_stroke_leaves_far_tiles_unwritten(project):
    def written(*strokes):
        project.run(HILLS + brush(*strokes) + '<write in="it" file="t_%x_%y.r32" tile="33"/>', "--cache", "cache")
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in project.out.glob("*.r32")}
    before = written(*scribbles(4, 30, side=500))
    after = written('mode="smooth" radius="100" points="900 900"', *scribbles(4, 30, side=500))
    assert [name for name in before if before[name] != after[name]] == ["t_3_3.r32"]


@pytest.mark.parametrize("stroke, attributes, words", [
    ('points="1 2 3"', "", "odd count"), ('points="1 2 3 4" strength="1 1 1"', "", "one number for each point"),
    ('mode="set" points="1 2"', "", 'needs a "z"'), ('z="4" points="1 2"', "", '"z" is only for'),
    ('mode="set" z="1" height="4" points="1 2"', "", '"height" is only for'),
    ('wavelength="4" points="1 2"', "", '"wavelength" is only for'),
    ('mode="paint" points="1 2"', "", 'as="mask"'), ('mode="raise" points="1 2"', 'as="mask"', 'as="height"'),
    ('mode="smooth" radius="1" points="1 2 1e12 0"', "", "a billion samples")])
def test_a_faulty_stroke_is_named(project, stroke, attributes, words):
    message = project.error(brush('points="5 5"', stroke, attributes=attributes) + '<write in="it" file="a.r32"/>')
    assert words in message and "stroke 2, from 1 2" in message


def test_too_many_strokes_are_refused(project):
    assert "the most is 200000" in project.error(brush(*['points="5 5"'] * 200001, attributes="") + '<write in="it" file="a.r32"/>')


def worn(project, *strokes):
    nodes = ('<perlin id="p" wavelength="3000" amplitude="500" offset="600"/><erode id="g" in="p"/>' + brush(*strokes, name="t")
             + '<use id="it" graph="wear-in.xml" in="t" before="g" touched="t.touched"/>'
             + "".join(f'<write in="{port}" file="{port}.r32"/>' for port in ("g", "t", "t.touched")))
    heights = project.raster(nodes, size=4096, samples=257)
    return heights, *(project.floats(f"{port}.r32", 257) for port in ("g", "t", "t.touched"))


def test_wearing_in_gives_back_texture_and_changes_nothing_else(project):
    strokes = ('mode="smooth" radius="700" points="1100 2900"', 'radius="600" height="200" points="1100 2900"')
    heights, ground, painted, touched = worn(project, *strokes)
    assert np.array_equal(heights[touched == 0], ground[touched == 0]) and abs((heights - painted)[touched > 0.5].mean()) < 10
    old, bare, new = (ndimage.laplace(map_)[touched > 0.99].std() for map_ in (ground, painted, heights))
    assert bare < 0.25 * old and 0.6 * old < new < 1.5 * old
    with_pad = worn(project, *strokes, 'mode="set" z="500" radius="300" points="3200 800"')[0]
    assert np.array_equal(with_pad[128:], heights[128:]) and (with_pad[47:54, 197:204] == 500).all()


def test_wearing_in_keeps_a_small_mound_and_a_dug_basin(project):
    strokes = ('radius="50" height="12" points="1024 1024"', 'mode="lower" radius="500" height="300" points="3072 2048"')
    heights, _, painted, _ = worn(project, *strokes)
    assert np.array_equal(heights[:128, :128], painted[:128, :128]) and heights[128, 192] == painted[128, 192]


def test_wearing_in_gives_any_chunk_of_an_endless_world_the_same_bits(project):
    nodes = ('<perlin id="g" wavelength="3000" amplitude="200" octaves="2"/>'
             + brush('radius="800" height="300" points="1024 500"', name="t")
             + '<use id="it" graph="wear-in.xml" in="t" before="g" touched="t.touched"/><write in="t" file="t.r32"/>')
    east = project.raster(nodes, size=2048, samples=129, margin="auto", origin="1024 0")
    west = project.raster(nodes, size=2048, samples=129, margin="auto", origin="0 0")
    change = west - project.floats("t.r32", 129)
    assert np.array_equal(west[:, 64:], east[:, :65]) and change[:64, 32:96].std() > 2 and not change[82:].any()
