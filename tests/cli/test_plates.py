"""`plates` puts each landform where the plates' motion calls for it."""
import numpy as np
import pytest
from scipy import ndimage

from test_embedding import load

ENDLESS = {"size": 256, "samples": 129, "margin": "auto"}
LEVEL, SPACING, SIDE = 11, 4096, 900
WINDOW = (0, 0, SIDE, SIDE)


def beside_borders(graph, port, closing, offsets):
    """Rows of the port's samples across the borders that `closing` takes, at so many meters to their right."""
    lines, values, rows = graph.geometry("p.borders", window=WINDOW, level=LEVEL), graph.read(port, WINDOW, level=LEVEL), []
    for start, end in zip(lines.starts, lines.starts[1:]):
        if end - start > 24 and closing(lines.fields["closing"][start]):
            points = lines.points[start:end, :2]
            way = np.gradient(points, axis=0)
            right = way[:, ::-1] * [-1, 1] / np.hypot(*way.T)[:, None]
            places = (points[8:-8, None] + right[8:-8, None] * np.array(offsets)[:, None]) / SPACING
            rows.append(ndimage.map_coordinates(values, [places[..., 1], places[..., 0]], order=1, mode="nearest"))
    return np.vstack(rows)


@pytest.mark.parametrize("seed", [1, 2])
def test_ranges_rise_where_plates_meet_and_rifts_sink_where_they_part(project, oro, seed):
    graph = load(oro, project, '<plates id="p" land="0.97"/>', seed=seed, **ENDLESS)
    offsets = np.arange(-150000, 200001, 10000)
    across = beside_borders(graph, "p", lambda speed: speed > 0.8, offsets).mean(axis=0)
    foot = across[0] + 0.25 * (across.max() - across[0])
    risen, crest = offsets[across > foot], offsets[across.argmax()]
    assert across.max() > across[0] + 2000 and risen[-1] - crest > 1.3 * (crest - risen[0])
    west, floor, east = beside_borders(graph, "p", lambda speed: speed < -1, [-35000, 0, 35000]).mean(axis=0)
    assert floor < min(west, east) - 200
    plain, core = beside_borders(graph, "p.hardness", lambda speed: speed > 0.8, [-120000, 30000]).mean(axis=0)
    assert core > plain + 0.1


def test_plates_that_meet_at_sea_make_a_trench_and_islands(project, oro):
    graph = load(oro, project, '<plates id="p" land="0.01"/>', **ENDLESS)
    abyss, trench, arc = beside_borders(graph, "p", lambda speed: speed > 0.8, [-150000, -30000, 30000]).T
    assert trench.mean() < abyss.mean() - 1000 and 0.1 < (arc > 0).mean() < 0.9


def test_borders_meet_in_threes(project, oro):
    lines = load(oro, project, '<plates id="p"/>', **ENDLESS).geometry("p.borders", window=WINDOW, level=LEVEL)
    ends = lines.points[np.concatenate([lines.starts[:-1], lines.starts[1:] - 1]), :2]
    places, counts = np.unique(ends, axis=0, return_counts=True)
    inside = ((places > SPACING) & (places < (SIDE - 2) * SPACING)).all(axis=1)
    assert inside.sum() > 70 and set(counts[inside]) == {3}


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_land_is_the_share_above_the_sea(project, oro, share):
    graph = load(oro, project, f'<plates id="p" land="{share}" sea-level="700"/>', **ENDLESS)
    assert abs((graph.read("p", (0, 0, 400, 400), level=14) > 700).mean() - share) < 0.07


def test_the_origin_lies_on_the_flank_of_a_range_at_any_seed(project, oro):
    for seed in range(12):
        land = load(oro, project, '<plates id="p"/>', seed=seed, **ENDLESS).read("p", (-100, -100, 201, 201), level=LEVEL)
        assert 50 < land[100, 100] < 0.6 * land.max() and land.max() > 2000 and land.min() < 0, seed


@pytest.mark.parametrize("level", [4, 8, 10, 12, 14])
def test_a_level_is_the_mean_of_a_finer_one(project, oro, level):
    graph = load(oro, project, '<plates id="p"/>', **ENDLESS)
    fine, coarse = graph.read("p", (-160, -160, 321, 321), level=level - 2), graph.read("p", (-40, -40, 81, 81), level=level)
    assert (ndimage.gaussian_filter(fine, 5)[::4, ::4] - coarse)[3:-3, 3:-3].std() < 0.2 * coarse.std()


def test_plates_have_the_same_bits_in_any_block_and_chunk(project):
    nodes = '<plates id="it" cell="3000"/><write in="it.hardness" file="h.r32"/><write in="it.borders" file="b.csv"/>'
    west, east = (project.raster(nodes, size=4096, margin="auto", origin=f"{x} -77") for x in (-4001, 95))
    assert np.array_equal(west[:, -1], east[:, 0]) and np.ptp(west) > 100
    project.assert_same_bits(nodes + '<write in="it" file="z.r32"/>', size=9000, samples=97)
