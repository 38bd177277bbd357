"""Each level of a local node shows the ground of level 0, less what is too fine for it."""
import numpy as np
import pytest
from scipy import ndimage

from test_embedding import load

pytestmark = pytest.mark.plain
HILLS = '<perlin id="g" wavelength="3000" amplitude="700" octaves="4" offset="900"/>'
WORLDS = {"awkward": {"size": 1560, "samples": "391 279", "origin": "-777 1234.5"},
          "endless": {"size": 400, "samples": 101, "origin": "90001 -30000", "margin": "auto"}}
NOISES = ['perlin wavelength="900"', 'perlin wavelength="900" mode="ridged" damping="0.6" direction="30"', 'perlin stretch="0.3"',
          'perlin wavelength="700" wrap="true"', 'patches wavelength="500"', 'sine-octaves wavelength="1500"', 'subdivide wavelength="700"',
          'worley wavelength="900" octaves="6"', 'worley wavelength="900" octaves="6" feature="f2-f1" jitter="0.5"']
FILTERS = ['blur in="g" radius="30"', 'blur in="g" radius="300"', 'sharpen in="g"', 'combine a="g" b="900" op="smooth-max"',
           'expr a="g" formula="a + x / 10"', 'remap in="g" from="0 2000" to="0 900" exponent="2"', 'terrace in="g"', 'warp in="g"',
           'transform in="g" angle="30" scale="5" x="90" y="0"', 'transform in="g" scale="0.9" move="30 7" x="90" y="0"',
           'crop in="g" width="390" height="300"', 'resample in="g" spacing="3"', 'shape type="cone" x="0" y="2000" height="300"',
           'gullies in="g"', 'gullies in="g" wavelength="900"', 'gullies in="g" wavelength="2500" strength="1"', 'weather in="g"',
           'weather in="g" soil="0.1"', 'strata in="g"', 'snow in="g" amount="5"', 'dunes sand="0.9"']
FINITE = ['normalize in="g" range="0 500"', 'shape type="dome" height="300"', 'transform in="g" angle="100" scale="0.4"',
          'hexridge columns="6" rows="4" type-noise="c" noise-range="0 1800" radius="130"']


def element(node):
    return f'<{node} id="it"/>'


def assert_same_ground(graph, tolerance):
    """`tolerance` is a slope: a sample of a level may be off by so much of its spacing."""
    fine, spacing = graph.read("it"), graph.port("it").grid.spacing
    for level in (1, 2, 4):
        step = 2**level
        error = (graph.read("it", level=level) - fine[::step, ::step])[1:-1, 1:-1]
        assert np.sqrt(np.mean(error**2)) < tolerance * spacing * step, level


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("node", NOISES + FILTERS)
def test_a_level_has_the_ground_of_level_0(project, oro, node, world):
    assert_same_ground(load(oro, project, HILLS + element(node), **WORLDS[world]), 0.7 if "strata" in node else 0.2)


@pytest.mark.parametrize("node", FINITE)
def test_a_level_keeps_to_the_whole_maps_center_and_range(project, oro, node):
    nodes = HILLS + '<perlin id="c" wavelength="500" amplitude="900" offset="900" size="2000" origin="0 0"/>' + element(node)
    assert_same_ground(load(oro, project, nodes, **WORLDS["awkward"]), 0.5)


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("node", ['weights in="g" range="0 1800"', 'normals in="g"', 'colorize in="g" range="0 1800"',
                                  'select in="g" slope="15" curvature="0"', 'pack r="m" g="0.5"', 'channel in="w" name="grass"'])
def test_a_level_has_the_cover_of_level_0(project, oro, node, world):
    nodes = HILLS + '<select id="m" in="g" height="900"/><weights id="w" in="g" range="0 1800"/>' + element(node)
    graph = load(oro, project, nodes, **WORLDS[world])
    assert abs(graph.read("it", level=2) - graph.read("it")[..., ::4, ::4]).mean() < 0.02


@pytest.mark.parametrize("node", NOISES)
def test_a_noise_leaves_out_what_a_level_cannot_show(project, oro, node):
    graph = load(oro, project, element(node + ' gain="0.9"'), size=32768, samples=1025)
    fine, coarse = graph.read("it"), graph.read("it", level=3)
    averaged = ndimage.gaussian_filter(fine, 3)[::8, ::8]
    assert (coarse - averaged).std() < 0.8 * (fine[::8, ::8] - averaged).std()
    far = graph.read("it", level=9)
    assert np.ptp(far) == 0 and abs(far[0, 0] - fine.mean()) < 0.15 * fine.std()


@pytest.mark.parametrize("node", NOISES + FILTERS)
def test_windows_of_far_levels_meet(project, oro, node):
    graph = load(oro, project, HILLS + element(node), **WORLDS["endless"])
    for level in (7, 13, 24):
        whole = graph.read("it", (-20, -9, 50, 30), level=level)
        assert np.array_equal(graph.read("it", (-3, 2, 21, 11), level=level), whole[11:22, 17:38])


def test_long_gullies_are_the_same_in_a_preview(project):
    nodes = HILLS + element('gullies in="g" wavelength="900"')
    final, preview = (project.raster(nodes, size=512, samples=samples, margin="auto") for samples in (257, 129))
    assert (final[::2, ::2] - preview).std() < 0.8


@pytest.mark.parametrize("node", ['blur radius="30"', 'blur radius="100"', 'sharpen radius="100"', 'select curvature="0" radius="100"'])
def test_an_edit_reaches_through_a_blur_just_as_in_a_cold_run(project, node):
    def run(x, *flags):
        project.run(f'{HILLS}<crater id="c" in="g" x="{x}" y="900" radius="60"/>' + element(node + ' in="c"')
                    + '<write in="it" file="t_%x_%y.r32" tile="33"/>', *flags, size=2048, samples=257)
        return project.files(), {path.name: path.stat().st_mtime_ns for path in project.out.glob("t_*.r32")}
    (_, before), (edited, after) = run(700, "--cache", "c"), run(800, "--cache", "c")
    assert 0 < sum(before[name] != after[name] for name in after) < len(after) / 2
    assert all(edited[name] == cold for name, cold in run(800)[0].items() if name in after)
