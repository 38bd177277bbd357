"""What must hold for every river, checked on 300 random islands: a hundred for each route."""
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import cKDTree

from project import Project
from rivers import crossings, nearest_chain, plan_areas, resampled, turns

SIZE, SAMPLES, SPACING = 1024, 129, 8
SEEDS, ROUTES = 300, ("centers", "edges", "flow")
WIDTH, CLEARANCE = 14, 40


@dataclass
class Island:
    seed: int
    route: str
    ground: np.ndarray
    carved: np.ndarray
    routes: list
    rivers: list
    vertices: np.ndarray
    triangles: np.ndarray


def island_nodes(seed):
    route = ROUTES[seed % 3]
    jitter, levels = (0, 0.5, 0.8, 1)[seed % 4], 'levels="-20 15 40 70 100"' * (seed % 5 < 2)
    choose, cells = ("lowest", "random")[seed % 7 < 2], f'cells="plateaus{seed}.cells"' * (route != "flow")
    ground = f"hills{seed}" if seed % 11 < 4 else f"plateaus{seed}"
    return f"""
        <perlin id="bumps{seed}" seed="{seed}" wavelength="300" amplitude="40" octaves="2"/>
        <combine id="hills{seed}" a="cone" b="bumps{seed}"/>
        <voronoi id="plateaus{seed}" seed="{seed}" in="hills{seed}" cell="64" jitter="{jitter}" {levels}/>
        <river id="routes{seed}" seed="{seed}" in="{ground}" {cells} route="{route}" choose="{choose}" count="5"
               width="{WIDTH}" source-width="{WIDTH / 4}" clearance="{CLEARANCE}"/>
        <bezier-smooth id="rivers{seed}" in="routes{seed}" ground="{ground}"/>
        <carve id="carved{seed}" in="{ground}" paths="rivers{seed}" depth="3" bank="12"/>
        <write in="{ground}" file="ground{seed}.r32"/> <write in="carved{seed}" file="carved{seed}.r32"/>
        <write in="routes{seed}" file="routes{seed}.csv"/> <write in="rivers{seed}" file="rivers{seed}.csv"/>
        <write in="carved{seed}.water" file="water{seed}.obj"/>"""


def cone(project):
    """A round island with deep sea all about it."""
    x, y = np.meshgrid(*[np.linspace(-SIZE / 2, SIZE / 2, SAMPLES)] * 2)
    radius = np.hypot(x, y)
    return project.given(110 - 0.3 * radius - np.maximum(radius - 400, 0), SPACING, "cone")


@pytest.fixture(scope="module")
def islands(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("islands"))
    project.run(cone(project) + "".join(map(island_nodes, range(SEEDS))), size=SIZE, samples=SAMPLES)
    return [Island(seed, ROUTES[seed % 3], project.floats(f"ground{seed}.r32", SAMPLES),
                   project.floats(f"carved{seed}.r32", SAMPLES), project.lines(f"routes{seed}.csv"),
                   project.lines(f"rivers{seed}.csv"), *project.mesh(f"water{seed}.obj")) for seed in range(SEEDS)]


def height_at(heights, places):
    return ndimage.map_coordinates(heights, places[:, 1::-1].T / SPACING, order=1, mode="nearest")


def joins(line, lines):
    """Whether a line ends on an inner point of another, at its height."""
    return any((other[1:-1, :3] == line[-1, :3]).all(axis=1).any() for other in lines if other is not line)


def test_rivers_are_found_and_widen_downstream(islands):
    assert np.mean([len(island.rivers) for island in islands]) > 4.5
    assert any(joins(line, island.rivers) for island in islands for line in island.rivers)
    for island in islands:
        for line in island.rivers:
            assert (np.diff(line[:, 3]) >= 0).all() and line[0, 3] < line[-1, 3] <= WIDTH, island.seed


def test_no_river_climbs_when_routed_smoothed_or_carved(islands):
    for island in islands:
        assert (island.carved <= island.ground).all(), island.seed
        for line in island.routes + island.rivers:
            assert (np.diff(line[:, 2]) <= 0).all(), island.seed
            assert (line[:, 2] <= height_at(island.ground, line) + 1e-3).all(), island.seed
        for line in island.rivers:
            assert (np.diff(island.carved[nearest_chain(line, SPACING)]) <= 0).all(), island.seed


def test_no_river_stops_on_dry_land(islands):
    for island in islands:
        for lines in (island.routes, island.rivers):
            for line in lines:
                at_sea = line[-1, 2] <= 1e-4 and height_at(island.ground, line[-1:])[0] <= 1e-4
                assert at_sea or (island.route == "flow" and joins(line, lines)), island.seed


def test_no_two_rivers_share_a_mouth_or_cross(islands):
    for island in islands:
        for lines in (island.routes, island.rivers):
            mouths = [tuple(line[-1, :2]) for line in lines if not joins(line, lines)]
            assert len(set(mouths)) == len(mouths), island.seed
            assert crossings(lines) == 0, island.seed


def test_rivers_over_cells_keep_apart(islands):
    for island in (island for island in islands if island.route != "flow"):
        for lines, least in ((island.routes, CLEARANCE), (island.rivers, WIDTH)):
            places = [resampled(line, 4) for line in lines]
            owner = np.repeat(range(len(places)), list(map(len, places)))
            close = cKDTree(np.concatenate(places)).query_pairs(least - 1e-6, output_type="ndarray")
            assert (owner[close[:, 0]] == owner[close[:, 1]]).all(), island.seed


def test_smoothed_rivers_keep_their_points_and_have_no_corners(islands):
    for island in islands:
        for rough, smooth in zip(island.routes, island.rivers, strict=True):
            assert np.isin(rough[:, 0] + 1j * rough[:, 1], smooth[:, 0] + 1j * smooth[:, 1]).all(), island.seed
            assert turns(smooth).max() < 15, island.seed


def test_water_never_folds_and_covers_its_river(islands):
    for island in islands:
        areas = plan_areas(island.vertices, island.triangles)
        wanted = sum(np.hypot(*np.diff(line[:, :2], axis=0).T) @ (line[1:, 3] + 2 * SPACING) for line in island.rivers)
        assert (areas > 0).all() and 0.9 < areas.sum() / wanted < 1.15, island.seed


def test_water_does_not_hang_over_a_bank(islands):
    """The rim of a strip lies in the ground, or else in the sea or on the water of another river."""
    gaps = []
    for island in islands:
        rim = island.vertices[:, [0, 2, 1]]
        ends = cKDTree([line[-1, :2] for line in island.rivers])
        rim = rim[(rim[:, 2] > 0) & (ends.query(rim[:, :2])[0] > 3 * WIDTH)]
        gaps.append(rim[:, 2] - height_at(island.carved, rim))
        # One of the four samples around a vertex may be under water, which is 2.25 m deep, or at the foot of a waterfall.
        is_on_lip = height_at(island.carved - ndimage.minimum_filter(island.carved, 3), rim) > 20
        assert gaps[-1][~is_on_lip].max() < 2.25, island.seed
    assert (np.concatenate(gaps) < 0.25).mean() > 0.99


@pytest.mark.parametrize("route", ROUTES)
def test_no_direction_is_favored_on_a_symmetric_island(project, route):
    cells = 'cells="squares.cells"' * (route != "flow")
    project.run(cone(project) + '<voronoi id="squares" in="cone" cell="64" jitter="0"/>' + "".join(
        f'<river id="r{seed}" seed="{seed}" in="cone" {cells} route="{route}" count="1"/>'
        f'<write in="r{seed}" file="{seed}.csv"/>' for seed in range(SEEDS)), size=SIZE, samples=SAMPLES)
    mouths = np.array([project.lines(f"{seed}.csv")[0][-1, :2] for seed in range(SEEDS)]) - SIZE / 2
    # Turned a little, so that no line of symmetry lies on the border between two quarters.
    quarters = np.floor((np.arctan2(*mouths.T) + 0.1) / (np.pi / 2)).astype(int) % 4
    assert np.bincount(quarters, minlength=4).min() > SEEDS / 6
