"""route: its limits hold, it finds the plain answer where there is one, and it says when there is none."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from rivers import crossings, evenly, steps_of, turns, under

PLAIN = '<expr id="g" formula="10"/>'


def road(project, ground, options, **world):
    project.run(f'{ground}<route id="r" in="g" {options}/><write in="r" file="r.csv"/><write in="g" file="g.r32"/>', **world)
    line, = project.lines("r.csv")
    return line


@pytest.mark.parametrize("seed, grade, radius", [(1, 0.1, 15), (2, 0.06, 30), (3, 0.15, 8), (4, 0.08, 20)])
def test_a_road_keeps_its_grade_radius_and_cut_and_never_meets_itself(project, seed, grade, radius):
    line = road(project, '<perlin id="n" wavelength="400" amplitude="30" octaves="4"/><expr id="g" a="n" formula="a + 0.25 * x"/>',
                f'from="100 400" to="900 600" max-grade="{grade}" min-radius="{radius}" max-cut="10"', seed=seed, samples=257)
    steps, above = steps_of(line), line[:, 2] - under(project.floats("g.r32", 257), 4, line)
    assert np.array_equal(line[[0, -1], :2], [[100, 400], [900, 600]]) and abs(above[[0, -1]]).max() < 2e-3
    assert (abs(np.diff(line[:, 2])) <= grade * steps + 1e-6).all() and abs(above).max() < 10.5
    assert turns(line).max() < 6.01 and turns(evenly(line, radius / 2)).max() < 1.05 * np.degrees(0.5)
    assert not crossings([line]) and all(j - i < 10 for i, j in cKDTree(evenly(line, 1)[:, :2]).query_pairs(6))
    assert steps.sum() < 1.25 * max(abs(line[-1, 2] - line[0, 2]) / grade, 1000)


@pytest.mark.parametrize("degrees", [0, 9, 17, 36, 58, 77])
def test_a_road_over_a_plain_is_straight_in_any_direction(project, degrees):
    way = np.exp(1j * np.radians(degrees))
    line = road(project, PLAIN, f'from="100 100" to="{100 + 800 * way.real} {100 + 800 * way.imag}"')
    assert abs(((line[:, 0] - 100 + 1j * (line[:, 1] - 100)) / way).imag).max() < 1


def test_a_road_passes_its_waypoints_in_turn_and_may_come_home(project):
    line = evenly(road(project, PLAIN, 'from="100 100" via="800 300 300 800" to="100 100"'), 0.25)
    misses, nearest = cKDTree(line[:, :2]).query([[800, 300], [300, 800]])
    assert misses.max() < 0.5 and nearest[0] < nearest[1] and len(line) / 4 < 1.05 * (728 + 707 + 728)


def test_a_road_finds_the_gap_in_a_costly_wall(project):
    line = road(project, PLAIN + '<expr id="c" formula="1000 * (abs(x - 500) &lt; 20) * (abs(y - 850) > 30)"/>',
                'cost="c" from="100 200" to="900 200"')
    assert abs(line[abs(line[:, 0] - 500) < 20, 1] - 850).max() < 32


def test_a_road_reaches_a_sharp_summit(project):
    line = road(project, '<expr id="g" formula="200 - 0.5 * hypot(x - 256, y - 256)"/>', 'from="40 40" to="256 256"', size=512)
    assert line[-1, 2] == pytest.approx(200, abs=1e-3) and not crossings([line])


def test_a_road_bridges_a_river_squarely_and_goes_round_a_lake(project):
    water = '<expr id="w" formula="max(abs(x - 300) &lt; 20, hypot(x - 650, y - 650) &lt; 150)"/>'
    line = road(project, PLAIN + water, 'water="w" from="100 100" to="950 950"', samples=257)
    bridge = line[[row["bridge"] == "1" for row in project.rows("r.csv")]]
    assert abs(bridge[:, 0] - 300).max() < 22 and 30 < steps_of(bridge).sum() < 44 and bridge[:, 2].min() == pytest.approx(12, abs=0.1)
    assert np.hypot(*(line[:, :2] - 650).T).min() > 148


def test_a_road_keeps_out_of_the_sea(project):
    line = road(project, '<expr id="g" formula="min(hypot(x - 500, y - 1000) / 100 - 4, 1)"/>', 'sea-level="0" from="50 900" to="950 900"')
    assert np.hypot(line[:, 0] - 500, line[:, 1] - 1000).min() > 398


@pytest.mark.parametrize("formula, options, status, words", [
    ("200 * (x > 250)", 'from="50 250" to="450 250"', 1,
     'no way from 50 250 at a height of 0 m to 450 250 at 200 m within a "max-grade" of 0.1'),
    ("abs(x - 250) - 60", 'from="50 250" to="450 250" sea-level="0" max-bridge="50" max-grade="2"', 1, '"max-bridge" of 50 m'),
    ("x - 100", 'from="50 250" to="450 250" sea-level="0"', 1, '"from" is in water at 50 250'),
    ("0", 'from="50 250" to="4500 250"', 3, '"to" is at 4500 250, off the map'),
    ("0", 'from="50 250" to="50 250"', 3, '"from" and "to" are both at 50 250'),
    ("0", 'from="50 250" via="1 2 3" to="90 250"', 3, "each place needs an x and a y")])
def test_a_road_that_cannot_be_says_why(project, formula, options, status, words):
    assert words in project.error(f'<expr id="g" formula="{formula}"/><route id="r" in="g" {options}/><write in="r" file="r.csv"/>',
                                  expect=status, size=512)
