"""triangulate: diagonals, what vertices carry, the error bound, and tiles that meet."""
import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

WRITE = '<write in="m" file="m.obj"/>'


def rough(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return sum(gaussian_filter(rng.normal(size=(rows, columns)), s) * s * s for s in (1, 3, 9)).astype("f4")


def areas(vertices, faces):
    a, b, c = vertices[faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 1] / 2


def open_edges(vertices, faces):
    """The edges that no triangle runs the other way, as pairs of positions."""
    edges = [(a, b) for face in faces.tolist() for a, b in zip(face, face[1:] + face[:1])]
    directed = set(edges)
    assert len(directed) == len(edges)
    return {(tuple(vertices[a]), tuple(vertices[b])) for a, b in directed if (b, a) not in directed}


def surface(vertices, faces, shape):
    """The mesh's height at each sample of a grid with a spacing of 1; NaN where it has none."""
    a, b, c = vertices[faces].transpose(1, 0, 2)
    low, high = (pick(vertices[faces][..., ::2], axis=1).astype(int) for pick in (np.min, np.max))
    width, height = (high - low + 1).T
    face = np.repeat(np.arange(len(faces)), width * height)
    rank = np.arange(len(face)) - np.r_[0, np.cumsum(width * height)][face]
    x, y = low[face, 0] + rank % width[face], low[face, 1] + rank // width[face]
    shares = np.array([(p[face, 2] - y) * (q[face, 0] - x) - (p[face, 0] - x) * (q[face, 2] - y)
                       for p, q in ((b, c), (c, a), (a, b))])
    inside = (shares >= 0).all(0)
    heights = np.full(shape, np.nan)
    heights[y[inside], x[inside]] = ((shares * vertices[faces, 1][face].T).sum(0) / shares.sum(0))[inside]
    return heights


def adaptive(project, ground, error):
    """Meshes the ground, and checks that the result is one sheet within its bound."""
    project.run(project.given(ground, 1) + f'<triangulate id="m" in="given" max-error="{error}"/>' + WRITE)
    vertices, faces = project.mesh("m.obj")
    rows, columns = ground.shape
    assert areas(vertices, faces).min() > 0 and areas(vertices, faces).sum() == (rows - 1) * (columns - 1)
    assert sum(abs(a[0] - b[0]) + abs(a[2] - b[2]) for a, b in open_edges(vertices, faces)) == 2 * (rows + columns - 2)
    assert abs(surface(vertices, faces, ground.shape) - ground).max() <= error + 2e-7 * abs(ground).max()
    return vertices, faces


def obj_rows(project, name, key):
    lines = (project.out / name).read_text().splitlines()
    return np.array([line.split()[1:] for line in lines if line.startswith(key + " ")], float)


@pytest.mark.parametrize("rule", ["highest-sum", "highest-vertex", "fixed", "flipped", "alternate"])
def test_each_rule_picks_its_diagonal(project, rule):
    h = np.random.default_rng(1).integers(0, 5, (9, 14)).astype(float)
    project.run(project.given(h, 1) + f'<triangulate id="m" in="given" diagonal="{rule}"/>' + WRITE)
    vertices, faces = project.mesh("m.obj")
    nw, ne, sw, se = h[:-1, :-1], h[:-1, 1:], h[1:, :-1], h[1:, 1:]
    falls = {"highest-sum": nw + se >= ne + sw, "highest-vertex": np.maximum(nw, se) >= np.maximum(ne, sw),
             "fixed": nw >= 0, "flipped": nw < 0, "alternate": np.indices(nw.shape).sum(0) % 2 == 0}[rule]
    corners = vertices[faces][:, :, [0, 2]].astype(int)
    cell = corners.min(1)
    holds_both_ends = (corners == cell[:, None]).all(2).any(1) & (corners == cell[:, None] + 1).all(2).any(1)
    assert len(faces) == 2 * falls.size and (areas(vertices, faces) == 0.5).all()
    assert np.array_equal(holds_both_ends, falls[cell[:, 1], cell[:, 0]])


def test_sums_are_compared_in_double(project):
    project.run(project.given([[2**24, 2**24], [1, 0.5]], 1) + '<triangulate id="m" in="given"/>' + WRITE)
    assert all({1, 2} <= set(face) for face in project.mesh("m.obj")[1].tolist())


@pytest.mark.parametrize("options", ["", 'max-error="0"'])
def test_a_slope_has_one_normal_and_uvs_that_span_it(project, options):
    y, x = np.mgrid[0:6, 0:9] * 8.0
    project.run(project.given(0.5 * x - 0.25 * y) + f'<triangulate id="m" in="given" {options}/>' + WRITE,
                origin="1e9 -50.5")
    vertices, faces = project.mesh("m.obj")
    assert len(faces) == (2 if options else 80)
    assert np.allclose(obj_rows(project, "m.obj", "vn"), np.array([-0.5, 1, 0.25]) / np.sqrt(1.3125), atol=2e-6)
    east, south = vertices[:, 0] - 1e9, vertices[:, 2] + 50.5
    assert np.array_equal(vertices[:, 1], 0.5 * east - 0.25 * south)
    assert np.allclose(obj_rows(project, "m.obj", "vt"), np.c_[east / 64, 1 - south / 40], atol=1e-6)


def test_obj_keeps_every_bit_of_a_height(project):
    rng = np.random.default_rng(2)
    h = (rng.normal(size=(20, 20)) * 10.0 ** rng.integers(-20, 20, (20, 20))).astype("f4")
    project.run(project.given(h).replace("/>", ' byte-order="little"/>') + '<triangulate id="m" in="given"/>' + WRITE)
    assert np.array_equal(project.mesh("m.obj")[0][:, 1].astype("f4"), h.ravel())


@pytest.mark.parametrize("shape, error", [((2, 2), 0), ((2, 4500), 0.1), ((300, 3), 0), ((40, 33), 0), ((290, 530), 0.6),
                                          ((300, 300), 8)])
def test_the_bound_holds_at_every_sample(project, shape, error):
    adaptive(project, rough(*shape), error)


@pytest.mark.parametrize("seed", range(12))
def test_the_bound_holds_on_steps_and_spikes(project, seed):
    rng = np.random.default_rng(seed)
    ground = np.round(rough(*rng.integers(2, 70, 2), seed) / 2) * 5
    ground[rng.random(ground.shape) < 0.01] = 1e30 if seed < 2 else 1000
    adaptive(project, ground, rng.choice([0, 1e-30, 1, 5]))


def test_triangles_go_where_the_ground_needs_them(project):
    ground = np.zeros((600, 600), "f4")
    assert len(adaptive(project, ground, 0)[1]) == 2
    y, x = np.mgrid[0:600, 0:600]
    bowl = ((x - 300) ** 2 + (y - 300) ** 2) / 1000
    # Equilateral triangles inscribed in circles of radius sqrt(1000 * error) are the fewest possible.
    fewest = 599**2 / (3 * np.sqrt(3) / 4 * 1000 * 0.25)
    assert fewest < len(adaptive(project, bowl.astype("f4"), 0.25)[1]) < 2 * fewest


def test_full_tiles_are_the_whole_mesh_cut_up(project):
    project.run(project.given(rough(21, 30), 1) + '<triangulate id="m" in="given"/>' + WRITE +
                '<triangulate id="t" in="given" tile="9"/><write in="t" file="t_%x_%y.obj"/>')

    def triangles(name):
        vertices, faces = project.mesh(name)
        return vertices[faces].reshape(-1, 9).tolist()

    tiles = [f"t_{x}_{y}.obj" for x in range(4) for y in range(3)]
    assert sorted(project.files()) == ["m.obj", *tiles]
    assert sorted(sum(map(triangles, tiles), [])) == sorted(triangles("m.obj"))


def test_tiles_meet_at_any_mix_of_levels(project):
    ground = rough(330, 420)
    project.run(project.given(ground, 1) + '<triangulate id="m" in="given" max-error="0.5" tile="300" levels="3" '
                'coarsening="3"/><write in="m" file="%x_%y_%l.obj"/>')
    rims, counts = {}, np.zeros(3)
    for x, y, level in np.ndindex(2, 2, 3):
        vertices, faces = project.mesh(f"{x}_{y}_{level}.obj")
        errors = abs(surface(vertices, faces, ground.shape) - ground)[299 * y:299 * y + 300, 299 * x:299 * x + 300]
        assert errors.max() <= 0.5 * 3**level + 1e-5
        rims[x, y, level] = open_edges(vertices, faces)
        counts[level] += len(faces)
    assert counts[0] > 2 * counts[1] > 4 * counts[2]
    for levels in ((0, 0, 0, 0), (0, 2, 1, 0), (2, 1, 0, 2)):
        edges = set().union(*(rims[x, y, level] for (x, y), level in zip(np.ndindex(2, 2), levels)))
        for a, b in edges:
            assert (b, a) in edges or a[0] == b[0] in (0, 419) or a[2] == b[2] in (0, 329)


def test_chunks_of_an_endless_world_share_vertices_and_normals(project):
    seams = []
    for origin in ("0 0", "1200 0"):
        project.run('<perlin id="p" wavelength="500" amplitude="80"/><triangulate id="m" in="p" max-error="2"/>' + WRITE,
                    size=1200, samples=301, origin=origin, margin="auto")
        rows = np.c_[obj_rows(project, "m.obj", "v"), obj_rows(project, "m.obj", "vn")]
        seams.append(rows[rows[:, 0] == 1200])
    assert len(seams[0]) > 10 and np.array_equal(*seams)


def test_same_bits(project):
    project.assert_same_bits(
        '<perlin id="p" wavelength="300" amplitude="60"/><weights id="w" in="p"/>'
        '<triangulate id="a" in="p" max-error="1" weights="w" colors="w"/><triangulate id="b" in="p"/>'
        '<write in="b" file="b.glb"/>' + "".join(f'<write in="a" file="a.{e}"/>' for e in ("glb", "obj", "ply", "stl")),
        samples="530 140")


@pytest.mark.parametrize("options, world, cause", [
    ('levels="2"', {}, "max-error"), ('tile="2"', {"samples": 2000}, 'raise "tile"'),
    ('colors="two"', {}, "3 or 4 channels")])
def test_refusals_name_the_cause(project, options, world, cause):
    nodes = '<perlin id="p"/><pack id="two"><layer name="a" in="p"/><layer name="b" in="p"/></pack>'
    assert cause in project.error(f'{nodes}<triangulate id="m" in="p" {options}/>' + WRITE, **world)
