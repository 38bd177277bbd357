"""hexridge, against its definition worked out by brute force, and against the method's known faults."""
import json
import struct
from collections import Counter

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial import cKDTree

from test_mesh_formats import assert_valid

ACROSS = 100 * 3**0.5
LEVELS = 'mountain-top="90" water-bottom="-30" hill-level="25" plain-level="8"'
CORNERS = 100 * np.exp(1j * np.radians(np.arange(-30, 331, 60)))


def center(column, row):
    """Places are complex numbers, x + iy."""
    return ACROSS * (column + 0.5 + row % 2 / 2) + 100j * (1 + 1.5 * row)


def random_map(seed, letters, rows=9, columns=10):
    return " ".join(map("".join, np.random.default_rng(seed).choice(list(letters), (rows, columns))))


def tree(places):
    return cKDTree(np.column_stack([places.real, places.imag]))


def nearest(places, to):
    return tree(places).query(np.stack([np.real(to), np.imag(to)], axis=-1))


def distances(places, segments):
    start, step = segments[:, 0], segments[:, 1] - segments[:, 0]
    along = (places[:, None] - start) / step
    return (abs(along - along.real.clip(0, 1)) * abs(step)).min(axis=1)


class Map:
    """Runs a hexridge, and holds its geometry."""

    def __init__(self, project, attributes, children="", nodes="", **world):
        project.run(f"""{nodes}<hexridge id="h" {LEVELS} {attributes}>{children}</hexridge>
            <write in="h.mesh" file="mesh.obj"/><write in="h.tiles" file="tiles.csv"/>
            <write in="h.ridges" file="ridges.csv"/>""", **world)
        self.vertices, self.faces = project.mesh("mesh.obj")
        self.places, self.heights = self.vertices[:, 0] + 1j * self.vertices[:, 2], self.vertices[:, 1]
        self.tiles = project.rows("tiles.csv")
        self.types, self.groups = (np.array([tile[key] for tile in self.tiles]) for key in ("type", "group"))
        self.centers = np.array([center(int(tile["column"]), int(tile["row"])) for tile in self.tiles])
        self.ridge_points = project.lines("ridges.csv")
        self.ridges = [line[:, 0] + 1j * line[:, 1] for line in self.ridge_points]

    def height_at(self, places):
        gap, index = nearest(self.places, places)
        assert np.max(gap) < 0.01
        return self.heights[index]

    def group_at(self, places):
        return self.groups[nearest(self.centers, places)[1]]

    def borders_of(self, group):
        own = self.centers[self.groups == group]
        sides = (own[:, None, None] + np.column_stack([CORNERS[:-1], CORNERS[1:]])).reshape(-1, 2)
        return sides[nearest(own, sides.sum(axis=1) - own.repeat(6))[0] > 1]

    def ridges_of(self, group):
        return np.concatenate([np.column_stack([line[:-1], line[1:]]) for line in self.ridges
                               if self.group_at(line[0]) == group])

    def plan_areas(self):
        a, b, c = self.places[self.faces].T
        return ((b - a) * np.conj(c - a)).imag / 2


def raster(project, attributes, samples, port="h", nodes=""):
    return project.raster(f'<hexridge id="h" {LEVELS} {attributes}/>{nodes}', port, samples=samples)


def types_of(project, attributes, children="", nodes=""):
    project.run(f'{nodes}<hexridge id="h" {attributes}>{children}</hexridge><write in="h.tiles" file="tiles.csv"/>')
    return {(int(tile["column"]), int(tile["row"])): tile["type"] for tile in project.rows("tiles.csv")}


# The definition


@pytest.mark.parametrize("layout", [random_map(1, "MMWWP"), random_map(2, "M" * 30 + "P", 14, 15), random_map(3, "WWWWH")])
def test_mountains_and_water_follow_exact_distances(project, layout):
    it = Map(project, f'map="{layout}" divisions="4" roughness="0" curvature="1.5" variation="0.1 0.49"')
    owners = it.group_at(it.places)
    for group, kind in set(zip(it.groups, it.types)):
        places, heights = it.places[owners == group], it.heights[owners == group]
        if kind in ("mountain", "water"):
            border = distances(places, it.borders_of(group))
            t = border / (border + distances(places, it.ridges_of(group)))
            assert np.allclose(heights, 90 * t**1.5 if kind == "mountain" else -15 * (1 - np.cos(np.pi * t)), atol=0.01)
        elif kind == "plain":
            assert np.allclose(heights, 0, atol=0.01)


def test_plains_fill_their_range_and_hills_reach_their_level(project):
    plains = Map(project, f'map="{random_map(0, "P")}" divisions="3"').heights
    assert 0 <= plains.min() < 2 and 6 < plains.max() <= 8
    it = Map(project, f'map="{random_map(4, "PHH")}" divisions="4"')
    assert np.allclose(it.height_at(it.centers[it.types == "hill"]), 25, atol=1e-3) and it.heights.max() < 25.001


@pytest.mark.parametrize("least, most", [(0, 0), (0.2, 0.3), (0.49, 0.49)])
def test_variation_pushes_joints_sideways_but_not_onto_a_border(project, least, most):
    it = Map(project, f'map="{random_map(5, "MMWP")}" divisions="1" variation="{least} {most}"')
    chains = [line for line in it.ridges if abs(line[1] - line[0]) > 50]
    pushes = np.concatenate([abs(line[1::2] - (line[:-1:2] + line[2::2]) / 2) for line in chains]) / 100
    assert least - 1e-6 < pushes.min() < least + 0.03 and most - 0.03 < pushes.max() < most + 1e-6
    assert all(distances(line, it.borders_of(it.group_at(line[0]))).min() > 0.5 for line in it.ridges)


def test_tiles_carry_what_a_game_needs(project):
    it = Map(project, 'columns="5" rows="4" divisions="1"')
    x, y, z, q, r, s = (np.array([float(tile[key]) for tile in it.tiles]) for key in "xyzqrs")
    assert np.allclose(x + 1j * y, it.centers) and np.allclose(z, it.height_at(it.centers), atol=1e-3)
    assert not (q + r + s).any() and np.allclose(ACROSS * (q + r / 2 + 0.5) + 100j * (1 + 1.5 * r), it.centers)


# The known faults


@pytest.mark.parametrize("layout, index", [("M", 0), ("PPP PMP PPP", 4), ("WWW WMW", 4)])
def test_a_lone_mountain_rises(project, layout, index):
    smooth, rough = (Map(project, f'map="{layout}" divisions="2" roughness="{r}"') for r in (0, 1))
    assert smooth.height_at(smooth.centers[index]) == pytest.approx(90, abs=0.01)
    assert rough.height_at(rough.centers[index]) > 40


def test_every_hexagon_of_a_large_group_lies_on_one_tree_of_ridges(project):
    it = Map(project, f'map="{random_map(0, "M", 30, 30)}" divisions="1"')
    ends, joined = np.unique(it.ridges_of(it.groups[0]), return_inverse=True)
    links = joined.reshape(-1, 2)
    assert nearest(ends, it.centers)[0].max() < 1e-6
    graph = coo_matrix((np.ones(len(links)), links.T), (len(ends),) * 2)
    assert csgraph.connected_components(graph, directed=False)[0] == 1 and len(links) == len(ends) - 1


@pytest.mark.parametrize("layout, joined", [
    ("MP MP", True), ("PM MP", True), ("MP PM", False), ("PP MP PM", True), ("PP PM MP", False), ("PPM MPP", False)])
def test_row_parity_decides_which_hexagons_touch(project, layout, joined):
    it = Map(project, f'map="{layout}" divisions="1"')
    assert len(set(it.groups[it.types == "mountain"])) == (1 if joined else 2)


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_the_touching_tiles_of_one_type(project, seed):
    it = Map(project, f'map="{random_map(seed, "PHMW")}" divisions="1"')
    touching = (abs(it.centers[:, None] - it.centers) < ACROSS + 1) & (it.types[:, None] == it.types)
    labels = csgraph.connected_components(touching)[1]
    assert np.array_equal(labels[:, None] == labels, it.groups[:, None] == it.groups)


@pytest.mark.parametrize("divisions", [1, 2, 5])
def test_the_mesh_has_no_crack(project, divisions):
    it = Map(project, f'map="{random_map(6, "PHMW", 4, 5)}" divisions="{divisions}"')
    assert np.allclose(it.plan_areas(), np.full(20 * 6 * divisions**2, 3**0.5 / 4 * (100 / divisions) ** 2), rtol=1e-3)
    edges = Counter(frozenset(edge) for face in it.faces for edge in zip(face, np.roll(face, 1)))
    assert max(edges.values()) == 2 and len(it.vertices) - len(edges) + len(it.faces) == 1


def test_the_ground_has_no_step_between_any_two_types(project):
    attributes = f'map="{random_map(7, "PHHMMWW", 5, 5)}" variation="0 0.2"'
    heights = raster(project, attributes, 1025)
    assert max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)) < 4 * project.json("it.json")["spacing"]


@pytest.mark.parametrize("letter", "HMW")
def test_no_crease_shows_where_two_tiles_of_a_group_meet(project, letter):
    it = Map(project, f'map="PPPPP P{letter * 3}P PPPPP" divisions="32" roughness="0" variation="0 0"')
    side = center(1, 1) + ACROSS / 2 + 1j * np.arange(-6, 7) * 100 / 32
    near, far = (abs(it.height_at(side - step) - 2 * it.height_at(side) + it.height_at(side + step))
                 for step in (ACROSS / 32, ACROSS / 16))
    assert near.max() < 0.3 * far.max(), "over half the step a curve bends a quarter as much, and a crease half"
    assert abs(it.height_at(side[6])) > 10


def test_tessellation_does_not_change_the_shape(project):
    coarse, fine = (Map(project, f'map="{random_map(8, "PHMW", 4, 5)}" divisions="{n}"') for n in (3, 12))
    assert np.allclose(fine.height_at(coarse.places), coarse.heights, atol=1e-3)


def test_crests_vary_in_height_below_the_top(project):
    it = Map(project, f'map="{random_map(9, "MMP")}" divisions="1"')
    crests = np.concatenate(it.ridge_points)[:, 2]
    assert crests.std() > 5 and 75 < crests.max() <= 90 and crests.min() > 25


@pytest.mark.parametrize("noise", ["", 'type-noise="n"'])
def test_tiles_keep_their_type_when_the_map_grows(project, noise):
    nodes = '<perlin id="n" size="8000" wavelength="900" amplitude="1"/>'
    small, large = (types_of(project, f'columns="{c}" rows="{r}" {noise}', nodes=nodes) for c, r in ((16, 15), (40, 33)))
    assert small.items() <= large.items() and len(set(small.values())) == 4


# Outputs


@pytest.mark.parametrize("divisions", [1, 2, 3])
@pytest.mark.parametrize("columns, rows", [(1, 1), (1, 2), (4, 3), (3, 4)])
def test_clipping_leaves_a_rectangle_with_the_ridges_inside(project, divisions, columns, rows):
    it = Map(project, f'map="{random_map(rows, "MW", rows, columns)}" divisions="{divisions}" clip="true"')
    low, high = np.array([ACROSS / 2, 50]), np.array([ACROSS * columns, 150 * rows])
    plan = it.vertices[:, [0, 2]]
    assert np.allclose([plan.min(axis=0), plan.max(axis=0)], [low, high]) and len(np.unique(it.faces)) == len(plan)
    assert it.plan_areas().min() > 0 and it.plan_areas().sum() == pytest.approx(np.prod(high - low), rel=1e-5)
    ridges = np.concatenate(it.ridge_points)[:, :2]
    assert (ridges > low - 1e-6).all() and (ridges < high + 1e-6).all()


@pytest.mark.parametrize("index, side", enumerate(["west", "north", "east", "south"]))
def test_each_side_can_be_clipped_alone_or_spared(project, index, side):
    whole, clipped = np.array([0, 0, ACROSS * 3.5, 500]), np.array([ACROSS / 2, 50, ACROSS * 3, 450])
    chosen = np.arange(4) == index
    for attributes, cut in ((f'clip-{side}="true"', chosen), (f'clip="true" clip-{side}="false"', ~chosen)):
        plan = Map(project, f'columns="3" rows="3" divisions="2" {attributes}').vertices[:, [0, 2]]
        assert np.allclose([*plan.min(axis=0), *plan.max(axis=0)], np.where(cut, clipped, whole))


@pytest.mark.parametrize("inputs", ["", 'ridge-noise="n" plain-noise="n"'])
@pytest.mark.parametrize("clip, origin", [("false", 0), ("true", ACROSS / 2 + 50j)])
def test_height_agrees_with_the_mesh(project, inputs, clip, origin):
    attributes = f'map="{random_map(10, "PHMW", 4, 4)}" divisions="5" variation="0 0.15" clip="{clip}" {inputs}'
    nodes = '<perlin id="n" wavelength="300" amplitude="1" octaves="2"/>'
    heights, it = raster(project, attributes, 769, nodes=nodes), Map(project, attributes, nodes=nodes, samples=769)
    at = (it.places - origin) / project.json("it.json")["spacing"]
    assert heights.shape[1] == 769 and at.real.max() == pytest.approx(768) and 0 < len(heights) - at.imag.max() < 2.001
    errors = abs(ndimage.map_coordinates(heights, [at.imag, at.real], order=1, mode="nearest") - it.heights)
    assert errors.max() < 1.5 and np.median(errors) < 0.02


def test_size_and_origin_choose_a_window_on_the_map(project):
    whole = raster(project, 'map="MWH HMP"', 141)
    step = project.json("it.json")["spacing"]
    window = raster(project, f'map="MWH HMP" size="{40 * step}" samples="41" origin="{30 * step} {20 * step}"', 141)
    assert np.allclose(window, whole[20:61, 30:71], atol=1e-3)


@pytest.mark.parametrize("blend", [0, 0.3])
def test_types_are_weights_that_name_each_tile(project, blend):
    layout = random_map(11, "PHMW", 4, 5)
    project.run(f'<hexridge id="h" map="{layout}" blend="{blend}" clip="true"/>' + "".join(
        f'<channel id="{name}" in="h.types" name="{name}"/><write in="{name}" file="{name}.r32"/>'
        for name in ("water", "plain", "hill", "mountain")), samples=257)
    weights = np.array([project.floats(f"{name}.r32", 257) for name in ("water", "plain", "hill", "mountain")])[:, :-1]
    assert weights.min() == 0 and np.allclose(weights.sum(axis=0), 1, atol=1e-6)
    rows, columns = np.indices(weights.shape[1:])
    places = (columns + 1j * rows) * ACROSS * 4.5 / 256 + ACROSS / 2 + 50j
    gap, index = nearest(np.array([center(c, r) for r in range(4) for c in range(5)]), places)
    expected = np.array(["WPHM".index(letter) for letter in layout.replace(" ", "")])[index]
    assert (np.take_along_axis(weights, expected[None], 0)[0][gap < 86 - 100 * blend] == 1).all()
    assert (abs(np.diff(weights)).max() < 0.2) == (blend > 0)


def test_the_grid_has_each_side_once_along_the_mesh(project):
    it = Map(project, 'map="MMW HPM" divisions="3"', nodes='<write in="h.grid" file="grid.csv"/>')
    sides = np.array(project.lines("grid.csv"))
    places = sides[..., 0] + 1j * sides[..., 1]
    assert places.shape == (6 * 6 - 9, 4) and not tree(places.mean(axis=1)).query_pairs(1)
    assert np.allclose(abs(places[:, 0] - places[:, -1]), 100)
    assert np.allclose(sides[..., 2], it.height_at(places), atol=1e-3)


def test_normals_are_the_mean_of_the_faces_around_each_vertex(project):
    it = Map(project, f'map="{random_map(12, "PHMW", 3, 3)}" divisions="3" clip="true"')
    lines = (project.out / "mesh.obj").read_text().splitlines()
    normals = np.array([line.split()[1:] for line in lines if line.startswith("vn ")], float)
    a, b, c = it.vertices[it.faces].transpose(1, 0, 2)
    sums = np.zeros_like(it.vertices)
    np.add.at(sums, it.faces, np.cross(b - a, c - a)[:, None])
    assert np.allclose(normals, sums / np.linalg.norm(sums, axis=1, keepdims=True), atol=1e-3)


def test_the_glb_has_a_material_for_each_type(project):
    project.run("""<hexridge id="h" map="PPF WPM" divisions="2"><type name="forest" letter="F" color="#00ff00"/></hexridge>
                   <write in="h.mesh" file="map.glb"/>""")
    data = (project.out / "map.glb").read_bytes()
    scene = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
    materials = {scene["materials"][part["material"]]["name"]: scene["accessors"][part["indices"]]["count"] // 72
                 for mesh in scene["meshes"] for part in mesh["primitives"]}
    assert materials == {"water": 1, "plain": 3, "mountain": 1, "forest": 1}
    assert scene["materials"][-1]["pbrMetallicRoughness"]["baseColorFactor"] == [0, 1, 0, 1]


@pytest.mark.parametrize("attributes", ['clip="true" divisions="3"', 'map="M" divisions="1"', 'columns="30" divisions="7"'])
def test_the_glb_passes_the_validator(project, attributes):
    project.run(f'<hexridge id="h" {attributes}/><write in="h.mesh" file="map.glb"/>')
    assert_valid(project.out / "map.glb")


# Types and noises


@pytest.mark.parametrize("profile, level", [("hill", 12), ("mountain", 200), ("water", -3), ("plain", 40)])
def test_a_new_type_takes_its_profile_and_level(project, profile, level):
    it = Map(project, 'map="PPP PXM PPP" divisions="2" roughness="0"',
             f'<type name="new" letter="X" profile="{profile}" level="{level}"/>')
    assert it.types[4] == "new" and it.groups[4] != it.groups[5]
    assert it.height_at(it.centers[4]) == pytest.approx(level, abs=0.01)
    assert np.allclose(it.height_at(it.centers[4] + CORNERS), 0, atol=0.01)


def test_a_built_in_type_can_be_changed(project):
    it = Map(project, 'map="^H" divisions="1" roughness="0"', '<type name="mountain" letter="^" level="7"/>')
    assert list(it.types) == ["mountain", "hill"] and np.allclose(it.height_at(it.centers), [7, 25], atol=0.01)


@pytest.mark.parametrize("children, shares", [
    ("", {"water": 0.32, "plain": 0.36, "hill": 0.17, "mountain": 0.15}),
    ('<type name="water" share="0"/><type name="forest" share="0.32"/><type name="unused"/>',
     {"forest": 0.32, "plain": 0.36, "hill": 0.17, "mountain": 0.15})])
def test_types_cover_their_shares(project, children, shares):
    counts = Counter(types_of(project, 'columns="100" rows="100" type-wavelength="400"', children).values())
    assert {name: count / 1e4 for name, count in counts.items()} == pytest.approx(shares, abs=0.025)


def test_each_seed_changes_only_its_own_noise(project):
    def change(layout, seed):
        before, after = (raster(project, f'map="{layout}" {seed}-seed="{n}"', 65) for n in (0, 1))
        return abs(after - before).max()

    assert change("PH HP", "plain") > 1 and change("MM WW", "ridge") > 1
    assert change("PH HP", "ridge") == change("PH MW", "type") == 0
    assert types_of(project, "") == types_of(project, 'ridge-seed="1" plain-seed="1"') != types_of(project, 'type-seed="1"')


def test_inputs_replace_the_noises(project):
    ramp = project.given(np.tile(np.linspace(0, 50, 9), (9, 1)), spacing=ACROSS * 2.5)
    row = list(types_of(project, 'columns="20" rows="1" type-noise="given" noise-range="0 50"', nodes=ramp).values())
    assert row == sorted(row, key=["water", "plain", "hill", "mountain"].index) and len(set(row)) == 4
    it = Map(project, 'map="PMW" divisions="1" ridge-noise="1" plain-noise="0.5"')
    assert np.allclose(it.height_at(it.centers), [6, 90, -30], atol=0.01)


@pytest.mark.parametrize("attributes, children, words", [
    ('map="PPP PPX"', "", '"X" at row 1, column 2'), ('map="PP Pé"', "", '"é" at row 1, column 1'),
    ('map="PPP PPP P"', "", "row 2, column 1"), ('map="PP PPP"', "", "row 1, column 2"), ('map=" "', "", "0 rows"),
    ('map="PP" columns="3"', "", '"columns" is 3'), ('map="P" type-noise="0"', "", "leave one out"),
    ('variation="0 0.5"', "", "below 0.5"), ('variation="0.3 0.1"', "", '"0.1 0.3"'), ('noise-range="1 1"', "", "rise"),
    ("", '<type name="marsh" letter="M"/>', "both have"), ("", '<type name="a" letter="AB"/>', "one ASCII"),
    ("", '<type name="a"/><type name="a"/>', "twice"), ("", '<type name="a/b"/>', "slash"), ("", r'<type name="a\b"/>', "slash"),
    ("", '<type name="a" share="0.7"/><type name="b" share="0.7"/>', "1.4"),
    ("", "".join(f'<type name="t{i}"/>' for i in range(61)), "64")])
def test_bad_input_says_what_and_where(project, attributes, children, words):
    assert words in project.error(f'<hexridge id="h" {attributes}>{children}</hexridge><write in="h" file="h.r32"/>')


def test_too_large_a_mesh_is_refused_before_the_tiles_take_memory(project):
    nodes = '<hexridge id="h" columns="1024" rows="1024" divisions="64"/><write in="h.mesh" file="h.glb"/>'
    assert 'lower "divisions"' in project.error(nodes, "--memory", "64M", expect=1)


def test_same_bits(project):
    project.assert_same_bits("""<hexridge id="h" columns="14" rows="9" type-wavelength="500" curvature="1.3"/>
        <write in="h" file="h.r32"/><write in="h.mesh" file="h.glb"/><write in="h.ridges" file="h.csv"/>
        <channel id="hills" in="h.types" name="hill"/><write in="hills" file="hills.r32"/>""", samples=301)
