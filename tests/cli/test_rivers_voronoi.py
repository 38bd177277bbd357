"""voronoi, against nearest-neighbor searches."""
from collections import Counter

import numpy as np
import pytest
from scipy.spatial import cKDTree

X, Y = np.meshgrid(*[np.linspace(0, 1024, 129)] * 2)
INNER = np.s_[24:-24, 24:-24]


def sites_of(project, name="cells.csv"):
    return np.array([[row[key] for key in "xyz"] for row in project.rows(name)], float)


@pytest.mark.parametrize("jitter", [0, 0.002, 0.6, 1])
def test_rasters_match_a_search_over_the_sites(project, jitter):
    heights = project.raster(f"""<voronoi id="it" cell="70" jitter="{jitter}" blend="0"/>
        <write in="it.cells" file="cells.csv"/> <write in="it.distance" file="distance.r32"/>
        <write in="it.border" file="border.r32"/>""")
    sites = sites_of(project)
    distances, nearest = cKDTree(sites[:, :2]).query(np.stack([X, Y], -1), 24)
    assert np.allclose(project.floats("distance.r32", 129), distances[..., 0], atol=1e-3)

    gaps = np.linalg.norm(sites[nearest[..., 1:], :2] - sites[nearest[..., :1], :2], axis=-1)
    border = ((distances[..., 1:] ** 2 - distances[..., :1] ** 2) / (2 * gaps)).min(axis=-1)
    assert np.allclose(project.floats("border.r32", 129)[INNER], border[INNER], atol=1e-2)
    assert (np.isclose(heights, sites[nearest[..., 0], 2]) | (border < 0.01))[1:-1, 1:-1].all()


@pytest.mark.parametrize("jitter", [0, 0.0006, 0.002, 0.5, 1])
@pytest.mark.parametrize("cell", [64, 37.3])
def test_cells_tile_the_map_exactly(project, jitter, cell):
    """The least jitters move sites by a step or two of the lattice, so many still share a circle."""
    project.run(f'<voronoi id="v" cell="{cell}" jitter="{jitter}"/> <write in="v.cells" file="cells.geojson"/>')
    cells = project.json("cells.geojson")["features"]
    rings = [np.array(cell["geometry"]["coordinates"][0])[:, :2] for cell in cells]
    sites = np.array([cell["properties"]["site"][:2] for cell in cells])
    areas = [(ring[:-1, 0] @ ring[1:, 1] - ring[1:, 0] @ ring[:-1, 1]) / 2 for ring in rings]
    assert min(areas) > 0 and sum(areas) == pytest.approx(1024 ** 2, abs=1e-3)

    tree = cKDTree(sites)
    for site, ring in zip(sites, rings):
        assert np.allclose(np.linalg.norm(ring - site, axis=1), tree.query(ring)[0], rtol=0, atol=1e-6)
    sides = Counter(frozenset(pair) for ring in rings for pair in zip(map(tuple, ring), map(tuple, ring[1:])))
    corners = set().union(*sides)
    assert all(len(side) == 2 and uses <= 2 for side, uses in sides.items())
    assert len(corners) - len(sides) + len(cells) == 1, "Euler's formula"
    if jitter == 0 and cell == 64:
        assert (len(cells), len(corners)) == (16 * 16, 17 * 17)


def test_cliffs_are_as_wide_as_blend(project):
    sharp = project.raster('<voronoi id="it" cell="200" blend="0"/><write in="it.border" file="border.r32"/>')
    border = project.floats("border.r32", 129)
    soft = project.raster('<voronoi id="it" cell="200" blend="60"/>')
    assert (soft == sharp)[border > 30.1].mean() > 0.995, "only the tip of a sharp corner reaches farther"
    assert (soft != sharp)[border < 28].all()
    assert abs(np.diff(soft)).max() < 1.6 * np.ptp(sharp) * 8 / 60


@pytest.mark.parametrize("levels, expected", [('levels="5" range="0 100"', [0, 25, 50, 75, 100]),
                                              ('levels="80 -5 30"', [-5, 30, 80])])
def test_cells_take_the_nearest_level_to_the_ground_at_their_site(project, levels, expected):
    project.run(project.given(X / 10) + f'<voronoi id="v" in="given" cell="50" {levels}/>'
                '<write in="v.cells" file="cells.csv"/>')
    x, _, z = sites_of(project).T
    assert np.array_equal(z, np.take(expected, abs(x[:, None] / 10 - expected).argmin(axis=1)))


def test_chunks_of_an_endless_world_share_their_edge(project):
    nodes = '<perlin id="hills" wavelength="700"/> <voronoi id="it" in="hills" cell="90" levels="9" range="-200 200"/>'
    west = project.raster(nodes, origin="-1024 5000", margin="auto")
    east = project.raster(nodes, origin="0 5000", margin="auto")
    assert np.array_equal(west[:, -1], east[:, 0]) and np.ptp(east[:, 0]) > 0
    assert "range" in project.error(nodes.replace('range="-200 200"', "") + '<stats in="it" file="s.json"/>', margin="auto")


@pytest.mark.parametrize("attributes, remedy", [('cell="0.01"', 'raise "cell"'), ('levels="2.5"', "whole number"),
                                                ('range="5 1"', "lower first")])
def test_bad_attributes_are_explained(project, attributes, remedy):
    assert remedy in project.error(f'<voronoi id="v" {attributes}/> <stats in="v" file="s.json"/>')
