"""Shapes, points, contours and meshes by window and by level, and what an edit of a shape costs."""
import numpy as np
import pytest


# A sanitizer's library cannot be loaded into a plain Python.
pytestmark = [pytest.mark.plain, pytest.mark.posix("Python loads the library")]
HILLS = '<perlin id="g" wavelength="300" amplitude="40" octaves="6"/>'
SITES = HILLS + '<scatter id="s" in="g" spacing="45" sizes="0.5 3"/>'
SHORE = HILLS + '<contours id="c" in="g" levels="0"/>'
SHAPE = '<shape id="k" height="9" size="60" samples="65" x="30" y="30" origin="0 0"/>'
ENDLESS = 'size="256" samples="129" margin="auto"'
HUGE = f'size="{2**21}" samples="{2**20 + 1}" origin="-1000000 -1000000"'
DRAWN = [SITES + '<crater id="it" in="g" at="s" radius="20"/>', SITES + '<crater id="it" in="g" at="s" radius="14" mode="replace"/>',
         SITES + '<volcano id="it" in="g" at="s" radius="40"/>', SITES + SHAPE + '<stamp id="it" in="g" shape="k" at="s" op="max"/>',
         SITES + '<sculpt id="it" in="g" paths="s" mode="flatten" falloff="70"/>', SITES + '<distance id="it" in="s" limit="30"/>',
         SITES + '<expr id="one" formula="1"/><sample id="u" in="s" from="one" name="size" max="2"/>'
         '<place id="p" points="-900 0"/><merge id="m" a="u" b="p"/><crater id="it" in="g" at="m" radius="30"/>',
         SHORE + '<distance id="it" in="c" limit="90"/>', HILLS + '<voronoi id="it" in="g" cell="70" blend="40"/>']


@pytest.fixture
def load(oro):
    return lambda nodes, world=ENDLESS: oro.loads(f'<graph version="2"><world {world}/>{nodes}</graph>')


@pytest.mark.parametrize("nodes", DRAWN)
def test_a_window_is_the_same_in_any_chunk_in_a_huge_map_and_on_a_level(load, nodes):
    graph = load(nodes)
    fine = graph.read("it", (-200, 96, 401, 161))
    assert np.array_equal(fine, load(nodes, ENDLESS + ' origin="80 -48"').read("it", (-240, 120, 401, 161)))
    assert np.array_equal(fine[:33], load(nodes, HUGE).read("it", (500000 - 200, 500096, 401, 33)))
    assert (graph.read("it", (-50, 24, 101, 41), level=2) - fine[::4, ::4]).std() < (0.2 if "contours" in nodes else 0.1) * fine.std()


@pytest.mark.parametrize("nodes", DRAWN[:4] + DRAWN[-1:])
def test_a_far_level_leaves_out_what_it_cannot_show(load, nodes):
    assert np.array_equal(*(load(nodes).read(port, (-9, -9, 65, 65), level=16) for port in ("it", "g")))


def test_building_by_area_gives_the_bits_of_building_once(project, load):
    nodes = SITES + '<crater id="it" at="s" radius="14" mode="replace"/>'
    once = project.raster(nodes, size=2048, samples=1025, origin="-1024 -1024")
    assert np.array_equal(once[400:624, 400:624], load(nodes).read("it", (-112, -112, 224, 224)))


@pytest.mark.parametrize("mode", ["mirror", "blend"])
def test_a_level_of_tiles_has_every_so_many_of_their_samples(load, mode):
    graph = load(HILLS + f'<tile id="it" in="g" columns="5" rows="3" mode="{mode}"/>', 'size="100" samples="51"')
    assert np.array_equal(graph.read("it", level=3), graph.read("it")[::8, ::8])


@pytest.mark.parametrize("how", ['avoid="c" clearance="9" density="d"', 'along="p" offset="9"'])
def test_points_and_their_order_are_the_same_in_any_window_and_on_any_level(load, how):
    graph = load(SHORE + '<expr id="d" a="g" formula="a > -10"/><path id="p" points="-900 0 100 90 130 400 20 -80" width="6"/>'
                 f'<scatter id="s" in="g" spacing="7" {how}/>')
    whole = graph.geometry("s", window=(-64, -64, 257, 257)).points
    part = graph.geometry("s", window=(0, 0, 65, 65)).points
    assert len(part) > 20 and np.array_equal(part, whole[((whole[:, :2] >= 0) & (whole[:, :2] < 128)).all(axis=1)])
    coarse = graph.geometry("s", window=(0, 0, 9, 9), level=3).points
    assert np.array_equal(coarse[:, :2], part[:, :2]) and abs(coarse - part).max() < 16


def test_contours_of_two_windows_are_those_of_both(load):
    def pieces(window):
        return [tuple(pair) for line in graph.geometry("c", window=window) for pair in np.c_[line[:-1], line[1:]]]

    graph = load(SHORE)
    whole = pieces((-300, 5, 601, 100))
    assert len(whole) > 300 and sorted(pieces((-300, 5, 278, 100)) + pieces((-23, 5, 324, 100))) == sorted(whole)


def seam(mesh, x):
    """The vertices of a mesh on a line from north to south, as y and height."""
    return np.unique((mesh.vertices + mesh.origin)[mesh.vertices[:, 0] + mesh.origin[0] == x][:, [2, 1]], axis=0)


@pytest.mark.parametrize("error", ["", 'max-error="0.2" levels="2"'])
@pytest.mark.parametrize("level", [0, 1, 2, 3, 5])
def test_a_mesh_is_one_sheet_that_meets_two_of_the_finer_level(load, error, level):
    graph = load(HILLS + f'<colorize id="w" in="g" range="-40 40"/><triangulate id="m" in="g" {error} weights="w" colors="w" texture="w"/>')
    mesh, finer, side = graph.geometry("m", window=(-32, 32, 33, 33), level=level), max(level - 1, 0), 64 << level
    a, b, c = mesh.vertices[mesh.triangles[mesh.parts[0].triangles]].astype(float).transpose(1, 0, 2)
    areas = np.cross(b - a, c - a)[:, 1] / 2
    assert areas.sum() == side**2 and areas.min() >= 0 and (level >= 3 or areas.min() > 0)
    cells = 16 << level - finer
    beside = np.unique(np.vstack([seam(graph.geometry("m", window=(0, k * cells, 9, cells + 1), level=finer), 0) for k in (2, 3)]), axis=0)
    own = seam(mesh, 0)
    if level < 3:
        assert np.array_equal(own, beside)
    elif level == 3:
        assert np.array_equal(own[1::2], beside)
    else:
        feet, tops = (np.interp(beside[::2, 0], *own[k::2].T) for k in (0, 1))
        assert (feet < beside[1::2, 1]).all() and (beside[::2, 1] < tops).all()


def test_a_window_of_a_full_mesh_has_the_maps_vertices_normals_and_colors(load):
    graph = load(HILLS + '<colorize id="c" in="g" range="-40 40"/><triangulate id="m" in="g" colors="c"/>', 'size="128" samples="65"')
    whole, part = graph.geometry("m"), graph.geometry("m", window=(40, 0, 25, 20))
    for name in "normals", "colors":
        assert np.array_equal(getattr(whole, name).reshape(65, 65, -1)[:20, 40:], getattr(part, name).reshape(20, 25, -1))


EDITED = ['<crater id="it" in="g" at="p" radius="60" mode="replace"/>', '<volcano id="it" in="g" at="p" radius="90"/>',
          SHAPE + '<stamp id="it" in="g" shape="k" at="p" op="replace"/>', '<sculpt id="it" in="g" paths="line" falloff="60"/>',
          '<bezier-smooth id="b" in="line"/><sculpt id="it" in="g" paths="b" mode="raise" falloff="120"/>',
          '<sculpt id="it" in="g" paths="pad" falloff="40"/>', '<sculpt id="it" in="g" paths="slope" falloff="40"/>']


@pytest.mark.parametrize("nodes", EDITED)
def test_an_edit_gives_a_cold_runs_files_and_rewrites_only_those_near_it(project, nodes):
    def run(*flags):
        points = " ".join(map(str, corners.ravel()))
        project.run(f'<perlin id="g" octaves="2" wavelength="500" amplitude="40"/><place id="p" in="g" points="{points}"/>'
                    f'<path id="line" in="g" points="{points}" width="5"/><path id="pad" points="{points}" closed="true" z="7"/>'
                    f'<path id="slope" in="g" points="{points}" closed="true"/>{nodes}<write in="it" file="t_%x_%y.r32" tile="129"/>',
                    *flags, size=4096, samples=1025 if "slope" not in nodes else 513)
        return project.files(), {file.name: file.stat().st_mtime_ns for file in project.out.glob("*.r32")}

    random = np.random.default_rng(len(nodes))
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    corners = (2048 + 1700 * np.c_[np.cos(turns), np.sin(turns)]).round()
    _, before = run("--cache", "cache")
    for _ in range(3):
        corners[random.integers(len(corners))] += random.integers(-90, 90, 2)
        warm, after = run("--cache", "cache")
        assert "slope" in nodes or 0 < sum(before[name] != after[name] for name in after) <= 20
        before = after
    cold = run()[0]
    assert all(warm[name] == cold[name] for name in after)
