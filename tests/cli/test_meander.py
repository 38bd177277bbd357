"""meander, and rivers along hexagons' sides."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from rivers import crossings, evenly, steps_of, turns

WORLD = {"size": 4096, "samples": 257}


def bent(project, options="", ground="(4096 - y) / 500", width=20, points="2048 48 2048 4048", **world):
    project.run(f"""<expr id="g" formula="{ground}"/><path id="p" in="g" points="{points}" width="{width}" downhill="true"/>
        <meander id="m" in="p" ground="g" {options}/><write in="m" file="m.csv"/>""", **WORLD, **world)
    return project.lines("m.csv")[0]


@pytest.mark.parametrize("seed, sinuosity", enumerate([1.1, 1.3, 1.6, 2, 2.4]))
def test_a_river_gets_its_sinuosity_smoothly_and_downhill(project, seed, sinuosity):
    line = bent(project, f'sinuosity="{sinuosity}"', seed=seed)
    assert steps_of(line).sum() / 4000 == pytest.approx(sinuosity, rel=0.08) and turns(line).max() < 23
    assert np.array_equal(line[[0, -1], :2], [[2048, 48], [2048, 4048]]) and (np.diff(line[:, 2]) <= 0).all()


@pytest.mark.parametrize("seed", range(4))
def test_a_river_never_touches_itself_however_hard_it_is_bent(project, seed):
    line = bent(project, 'sinuosity="4" irregularity="1"', points="1000 100 1000 3000 1250 3000 1250 400 3000 1000", seed=seed)
    assert not crossings([line]) and all(j - i < 20 for i, j in cKDTree(evenly(line, 4)[:, :2]).query_pairs(20))


@pytest.mark.parametrize("width, options, wavelength", [(10, "", 110), (30, "", 330), (10, 'wavelength="500"', 500)])
def test_bends_suit_the_rivers_width(project, width, options, wavelength):
    side = np.sign(bent(project, f'irregularity="0" {options}', width=width)[12::24, 0] - 2048)
    assert (side[1:] != side[:-1]).sum() + 1 == pytest.approx(2 * 4000 / wavelength, abs=1)


def test_bends_keep_to_the_valleys_floor(project):
    line = bent(project, 'sinuosity="2"', ground="(4096 - y) / 500 + (y &lt; 2000) * max(abs(x - 2048) - 16, 0)")
    assert abs(line[line[:, 1] < 1900, 0] - 2048).max() < 21 and abs(line[line[:, 1] > 2200, 0] - 2048).max() > 60


def test_a_sinuosity_of_one_keeps_the_line(project):
    line = bent(project, 'sinuosity="1"', points="100 100 900 1000 300 3000")
    assert steps_of(line).sum() == pytest.approx(np.hypot(800, 900) + np.hypot(600, 2000)) and [900, 1000] in line[:, :2].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_network_keeps_its_junctions_and_gains_no_crossing(project, seed):
    project.run("""<perlin id="g" wavelength="3000" amplitude="40" offset="60"/><river id="r" in="g" route="flow" count="14" width="20"/>
        <meander id="m" in="r" sinuosity="1.8"/><write in="r" file="r.csv"/><write in="m" file="m.csv"/>""", seed=seed, **WORLD)
    before, after = project.lines("r.csv"), project.lines("m.csv")

    def joined(lines):
        return [sum((other[:, :2] == line[-1, :2]).all(axis=1).any() for other in lines) for line in lines]

    assert joined(after) == joined(before) and max(joined(after)) > 1 and not crossings(after)
    assert sum(steps_of(line).sum() for line in after) > 1.3 * sum(steps_of(line).sum() for line in before)


def test_a_line_without_width_needs_a_wavelength(project):
    assert 'give "wavelength"' in project.error(
        '<path id="p" points="0 0 500 500" width="0"/><meander id="m" in="p"/><write in="m" file="m.csv"/>', expect=1)


@pytest.mark.parametrize("clip", ["false", "true"])
def test_each_hexagon_knows_its_river_sides_and_its_coast(project, clip):
    project.run(f"""<hexridge id="h" columns="14" rows="12" clip="{clip}"/>
        <river id="r" in="h" cells="h.cells" route="edges" count="4" sea-level="-1" width="10"/>
        <write in="r" file="r.csv"/><write in="r.tiles" file="sides.csv"/><write in="h.tiles" file="tiles.csv"/>""", samples=257)
    tiles, sides = project.rows("tiles.csv"), project.rows("sides.csv")
    centers = np.array([float(tile["x"]) + 1j * float(tile["y"]) for tile in tiles])
    is_water = np.array([tile["type"] == "water" for tile in tiles])
    steps = np.concatenate([np.c_[line[:-1, :2] @ [1, 1j], line[1:, :2] @ [1, 1j]] for line in project.lines("r.csv")])
    middles = steps[:, 0] + 50 * (steps[:, 1] - steps[:, 0]) / abs(steps[:, 1] - steps[:, 0])
    marked = 0
    for center, is_wet, row in zip(centers, is_water, sides):
        assert float(row["x"]) == center.real
        for side in range(6):
            step = 100 * np.sqrt(3) * np.exp(1j * np.pi / 3 * side)
            assert int(row["rivers"]) >> side & 1 == (abs(middles - center - step / 2).min() < 1e-6)
            assert int(row["coast"]) >> side & 1 == (is_water[abs(centers - center - step) < 1] != is_wet).any()
            marked += int(row["rivers"]) >> side & 1
    assert marked == 2 * len(steps) > 10
