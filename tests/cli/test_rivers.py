"""Routing, smoothing, carving, lakes and waterfalls, on ground whose answer is known."""
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import cKDTree

from rivers import crossings, distance_to, nearest_chain, plan_areas, turns

X, Y = np.meshgrid(*[np.linspace(0, 1024, 129)] * 2)
CONE = 120 - 0.3 * np.hypot(X - 512, Y - 512)
CELLS = '<voronoi id="v" in="given" cell="64"/>'
ROUTES = ['cells="v.cells"', 'cells="v.cells" route="edges"', 'route="flow"']


def route(project, ground, attributes, nodes=""):
    """The rivers, and the warnings."""
    result = project.run(f'{project.given(ground)}{CELLS}{nodes}<river id="r" in="given" {attributes}/>'
                         '<write in="r" file="r.csv"/> <write in="v.cells" file="v.csv"/>')
    return project.lines("r.csv"), result.stderr


def smooth(project, nodes, attributes=""):
    project.run(f'{nodes}<bezier-smooth id="s" in="p" {attributes}/> <write in="s" file="s.csv"/>')
    return project.lines("s.csv")


# ---- river ----

@pytest.mark.parametrize("choose", ["lowest", "random"])
def test_centers_steps_down_to_a_neighboring_site(project, choose):
    (line,), _ = route(project, 100 - X / 8, f'cells="v.cells" count="1" choose="{choose}"')
    sites = np.array([[row["x"], row["y"]] for row in project.rows("v.csv")], float)
    took_the_lowest = []
    for here, there in zip(line[:-2, :2], line[1:-1, :2]):
        halfway = np.linalg.norm(sites - here, axis=1) / 2
        neighbors = sites[cKDTree(sites).query((sites + here) / 2)[0] > halfway - 1e-9]
        assert there.tolist() in neighbors.tolist() and there[0] >= here[0]
        took_the_lowest.append(there[0] == neighbors[:, 0].max())
    assert all(took_the_lowest) == (choose == "lowest")


@pytest.mark.parametrize("how", ROUTES)
def test_a_river_leaves_a_basin_by_the_lowest_pass(project, how):
    radius = np.hypot(X - 512, Y - 512)
    wall = np.where((Y < 512) & (abs(X - 512) < 90), 40, 90)
    ground = np.select([radius < 200, radius < 330], [200 - 0.9 * radius, wall], wall - (radius - 330))
    (line,), _ = route(project, ground, f'{how} count="1" min-length="350"')
    assert line[-1, 2] <= 0 and line[-1, 1] < 220 and abs(line[-1, 0] - 512) < 180


@pytest.mark.parametrize("how", ROUTES)
def test_a_river_ends_in_a_lake(project, how):
    lines, _ = route(project, 200 - X / 8, f'{how} count="1" lakes="lake"', project.given(X > 700, name="lake"))
    assert 700 <= lines[0][-1, 0] < 790


@pytest.mark.parametrize("how", ROUTES)
def test_without_a_sea_rivers_end_at_the_edge(project, how):
    lines, warnings = route(project, CONE + 500, f'{how} count="3" clearance="50"')
    assert len(lines) == 3 and "no sea" in warnings
    assert all(abs(line[-1, :2] - 512).max() == 512 for line in lines)


@pytest.mark.parametrize("how", ROUTES)
def test_a_shortfall_is_explained(project, how):
    lines, warnings = route(project, CONE - 500, how)
    assert not lines and "no land" in warnings
    lines, warnings = route(project, CONE, f'{how} count="5000"')
    assert lines and f"only {len(lines)} of 5000" in warnings and "clearance" in warnings
    lines, warnings = route(project, CONE, f'{how} width="5000"')
    assert lines and "wider than the map" in warnings


def test_a_route_over_cells_asks_for_them(project):
    assert 'route="flow"' in project.error('<perlin id="p"/> <river id="r" in="p" route="centers"/>'
                                           '<write in="r" file="r.csv"/>')


# ---- path and bezier-smooth ----

def test_a_downhill_path_remembers_the_hollows_between_its_points(project):
    ground = project.given(50 + abs(X - 600) / 10)
    for downhill, heights in (("false", [110, 70, 80]), ("true", [110, 50, 50])):
        project.run(f'{ground}<path id="p" in="given" points="0 9  800 9  800 9  900 9" downhill="{downhill}" '
                    'width="10" end-width="19"/> <write in="p" file="p.csv"/>')
        assert np.allclose(project.lines("p.csv")[0][:, 2:].T, [heights, [10, 18, 19]])


@pytest.mark.parametrize("points, cause", [("1 2 3 4 5", "an x and a y"), ("1 2 1 2", "one place")])
def test_bad_points_are_explained(project, points, cause):
    assert cause in project.error(f'<path id="p" points="{points}"/> <write in="p" file="p.csv"/>')


def test_step_and_tension(project):
    corner = '<path id="p" points="100 100  500 100  500 500"/>'
    bulges = []
    for tension in (0, 0.7, 1):
        (line,) = smooth(project, corner, f'tension="{tension}" step="7"')
        assert np.hypot(*np.diff(line[:, :2], axis=0).T).max() <= 7 + 1e-6
        assert (turns(line).max() < 11) == (tension < 1)
        bulges.append(line[:, 0].max() - 500)
    assert bulges == pytest.approx(np.array([1, 0.3, 0]) * 4 / 9 * 400 / 3 / np.sqrt(2), abs=0.1)


def test_a_ring_has_no_corner_where_it_closes(project):
    (line,) = smooth(project, '<path id="p" points="100 100  500 100  500 500  100 500  100 100"/>')
    assert turns(np.r_[line, line[1:2]]).max() < 11


def test_handles_shorten_until_the_waters_stay_apart(project):
    both = """<path id="a" points="100 100  500 100  500 500" width="8"/> <path id="b" points="520 0  520 600" width="8"/>
              <merge id="p" a="a" b="b"/>"""
    bend, straight = smooth(project, both)
    assert crossings([bend, straight]) == 0 and 503 < bend[:, 0].max() < 512 and turns(bend).max() < 11


# ---- carve ----

def test_the_cross_section(project):
    ground = 100 - X / 64
    carved = project.raster(project.given(ground) + """
        <path id="p" in="given" points="0 512  1024 512" downhill="true" width="96"/>
        <carve id="it" in="given" paths="p" depth="8" bank="40" smooth="0" roughness="0"/>
        <write in="it.wet" file="wet.r32"/> <write in="it.water" file="water.obj"/>""")
    cut = ground - carved
    assert np.allclose(cut[64], 8) and np.allclose(cut[[58, 70]], 2) and np.allclose(cut, cut[::-1])
    assert (np.diff(cut[64:76], axis=0) < 0).all() and not cut[75:].any()
    assert np.allclose(project.floats("wet.r32", 129).sum(axis=0), 96 / 8)
    vertices, triangles = project.mesh("water.obj")
    assert np.allclose(vertices[:, 1], 98 - vertices[:, 0] / 64, atol=1e-3)
    assert plan_areas(vertices, triangles).sum() == pytest.approx(1024 * (96 + 16))


@pytest.mark.parametrize("width, bank", [(0, 0), (1, 3), (50, 0), (30, 45)])
def test_only_the_banks_and_the_chain_change(project, width, bank):
    ground = np.random.default_rng(width).normal(100, 5, X.shape).astype("f4")
    carved = project.raster(project.given(ground) + f"""
        <path id="p" in="given" points="53 61  701 203  211 333  903 417  650 907  590 101" downhill="true"/>
        <carve id="it" in="given" paths="p" width="{width}" bank="{bank}"/> <write in="p" file="p.csv"/>""")
    (line,) = project.lines("p.csv")
    distance = distance_to(line, X, Y)
    assert (np.diff(carved[nearest_chain(line, 8)]) <= 0).all()
    assert (carved <= ground).all() and (carved < ground)[distance <= max(width / 2, 4)].mean() > 0.95
    assert (carved == ground)[distance > max(width / 2 + bank, 8 / np.sqrt(2))].all()


def test_a_low_tributary_lowers_the_river_that_it_joins(project):
    ground = np.where((abs(Y - 220) < 80) & (abs(X - 512) < 100), 20, 100.0)
    carved = project.raster(project.given(ground) + """
        <path id="a" in="given" points="40 800  512 800  1000 800" downhill="true"/>
        <path id="b" in="given" points="512 100  512 800" downhill="true"/>
        <merge id="p" a="a" b="b"/> <carve id="it" in="given" paths="p" depth="5" bank="30" smooth="0"/>""")
    assert np.allclose(carved[100, 10:50], 95) and np.allclose(carved[100, 64:120], 15)


def test_coarse_rivers_carve_a_fine_world_in_little_memory(project):
    project.run("""
        <shape id="coarse" samples="65" base="-40" height="150"/> <resample id="fine" in="coarse"/>
        <river id="r" in="coarse" route="flow" count="3" width="12"/> <bezier-smooth id="s" in="r" ground="fine"/>
        <carve id="c" in="fine" paths="s" bank="10"/> <combine id="cut" a="fine" b="c" op="subtract"/>
        <stats in="cut" file="cut.json"/>""", "--memory", "32M", "-j", 2, samples=4097)
    assert project.json("cut.json")["min"] == 0 and project.json("cut.json")["max"] >= 2.5


def test_no_paths_is_a_warning(project):
    result = project.run(project.given(CONE) + """
        <river id="r" in="given" route="flow" count="0"/> <bezier-smooth id="s" in="r" ground="given"/>
        <carve id="c" in="given" paths="s"/> <waterfalls id="f" in="s"/>
        <write in="c" file="c.r32"/> <write in="c.water" file="c.obj"/> <write in="f" file="f.csv"/>""")
    assert result.stderr.count("no paths") == 3 and not project.rows("f.csv")
    assert np.array_equal(project.floats("c.r32", 129), CONE.astype("f4"))


# ---- lakes ----

def spill_levels(ground):
    level = np.pad(np.full(np.subtract(ground.shape, 2), np.inf), 1, constant_values=-np.inf).clip(ground)
    while not np.array_equal(level, lower := ndimage.minimum_filter(level, 3).clip(ground)):
        level = lower
    return level


def test_pits_fill_to_their_spill_level_if_large_enough(project):
    ground = ndimage.gaussian_filter(np.random.default_rng(5).normal(500, 150, X.shape), 3).astype("f4")
    depth = project.raster(project.given(ground) + '<lakes id="l" in="given" min-area="2000" min-depth="4"/>'
                           '<write in="l.water" file="water.obj"/> <write in="l.wet" file="wet.r32"/>', "l.depth")
    full = spill_levels(ground) - ground
    pits, count = ndimage.label(full > 0, np.ones((3, 3)))
    kept = [k for k in range(1, count + 1) if (pits == k).sum() * 64 >= 2000 and full[pits == k].max() >= 4]
    assert 3 < len(kept) < count and np.allclose(depth, full * np.isin(pits, kept), atol=1e-3)
    assert np.array_equal(project.floats("wet.r32", 129), depth > 0)

    areas = plan_areas(*project.mesh("water.obj"))
    cells = ndimage.maximum_filter(depth > 0, 2)[1:, 1:].sum()
    assert (areas > 0).all() and areas.sum() == cells * 64


def test_dug_lakes_hold_their_water(project):
    (project.folder / "at.csv").write_text("x,y,size\n200,200,1\n600,600,1\n680,640,1.5\n990,300,1\n")
    ground = 90 - X / 10
    result = project.run(project.given(ground) + """
        <read-points id="at" file="at.csv"/> <lakes id="l" in="given" at="at" radius="60" depth="10"/>
        <write in="l" file="bed.r32"/> <write in="l.depth" file="depth.r32"/> <write in="l.water" file="water.obj"/>""")
    bed, depth = project.floats("bed.r32", 129), project.floats("depth.r32", 129)
    pools, count = ndimage.label(depth > 0)
    assert count == 2 and "1 of 4 lakes" in result.stderr and (bed <= ground + 1e-4).all()
    assert depth[25, 25] == pytest.approx(10) and depth[80, 85] == pytest.approx(15)
    for pool in (pools == 1, pools == 2):
        surface = (bed + depth)[pool]
        assert np.ptp(surface) < 1e-4 and bed[ndimage.binary_dilation(pool) & ~pool].min() >= surface.min()
    assert len(np.unique(project.mesh("water.obj")[0][:, 1])) == 2


def test_a_river_passes_through_a_lake_without_draining_it(project):
    ground = 100 - X / 50 - 30 * (np.hypot(X - 512, Y - 512) < 150)
    carved = project.raster(project.given(ground) + """
        <lakes id="l" in="given"/> <path id="p" points="0 512  1024 512" downhill="true"/>
        <bezier-smooth id="s" in="p" ground="l.surface"/> <carve id="it" in="l" paths="s" lakes="l.depth" depth="4" smooth="0"/>
        <write in="it.water" file="water.obj"/>""")
    assert np.allclose(carved[64, 86:], ground[64, 86:] - 4) and np.allclose(carved[64, 48:80], ground[64, 48:80])
    vertices, triangles = project.mesh("water.obj")
    assert abs(vertices[triangles, 0].mean(axis=1) - 512).min() > 130


# ---- waterfalls ----

def test_falls_and_rapids(project):
    project.run(project.given(200 - Y / 100 - 50 * (Y > 300) - 4 * (Y > 600) - 1 * (Y > 800)) + """
        <path id="p" points="500 0  500 1024" downhill="true" width="12"/> <bezier-smooth id="s" in="p" ground="given"/>
        <waterfalls id="f" in="s"/> <write in="f" file="f.csv"/>""")
    falls = project.rows("f.csv")
    assert [row["kind"] for row in falls] == ["waterfall", "rapids"]
    found = np.array([[row[key] for key in ("y", "drop", "direction", "width")] for row in falls], float)
    assert (abs(found - [[296, 50, 180, 12], [600, 4, 180, 12]]) <= [8, 0.5, 1e-9, 0]).all()


def test_same_bits(project):
    project.assert_same_bits("""
        <perlin id="hills" wavelength="600" amplitude="100"/> <voronoi id="v" in="hills" cell="70"/>
        <scatter id="at" spacing="300"/> <lakes id="dug" in="v" at="at" radius="40" sea-level="-200"/>
        <lakes id="l" in="dug" min-area="500" sea-level="-40"/> <river id="a" in="v" cells="v.cells" clearance="60"/>
        <river id="b" in="v" route="flow"/> <merge id="r" a="a" b="b"/> <bezier-smooth id="s" in="r" ground="v"/>
        <carve id="c" in="l" paths="s" lakes="l.depth"/> <carve id="road" in="c" paths="s" mode="grade" max-grade="9"/>""" + "".join(
        f'<write in="{port}" file="{port}.{kind}"/>' for kind, ports in
        (("r32", "v.distance v.border c c.wet road dug.depth"), ("obj", "c.water l.water dug.water"), ("csv", "s"))
        for port in ports.split()))
