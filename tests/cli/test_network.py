"""sites, and the networks and laps of route."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from rivers import crossings, evenly, steps_of, turns, under

PLAIN = '<expr id="g" formula="10"/>'
HILLS = '<perlin id="g" wavelength="500" amplitude="35" offset="100" octaves="4"/>'
RIVER = '<expr id="w" formula="abs(x - 500) &lt; 20"/>'


def network(project, nodes, options="", **world):
    project.run(f'{nodes}<route id="r" in="g" places="s" {options}/><write in="r" file="r.csv"/><write in="s" file="s.csv"/>', **world)
    return project.lines("r.csv")


def points(project):
    return np.array([[float(row[key]) for key in "xyz"] for row in project.rows("s.csv")])


def arms_by_end(roads):
    """For each end, with its height, the directions in which roads leave it."""
    arms = {}
    for road in [*roads, *(road[::-1] for road in roads)]:
        way = evenly(road, 1)[:8][-1] - road[0]
        arms.setdefault(tuple(road[0, :3]), []).append(np.arctan2(way[1], way[0]))
    return arms


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_network_is_a_tree_within_its_limits_whose_roads_meet_at_fair_angles(project, seed):
    roads = network(project, HILLS + '<sites id="s" in="g" count="8" spacing="220"/>', seed=seed, samples=257)
    arms = arms_by_end(roads)
    assert len(arms) == len(roads) + 1 and not crossings(roads)
    assert cKDTree(np.array(list(arms))).query(points(project))[0].max() < 0.01
    for angles in map(np.sort, arms.values()):
        assert np.degrees(np.diff([*angles, angles[0] + 2 * np.pi]).min()) > 45
    for road in roads:
        assert (abs(np.diff(road[:, 2])) <= 0.1 * steps_of(road) + 2e-3).all() and turns(road).max(initial=0) < 6.01
    traffic = {int(row["path"]): float(row["traffic"]) for row in project.rows("r.csv")}
    busy, widths = np.array(sorted((traffic[k], road[:, 3].max()) for k, road in enumerate(roads) if steps_of(road).sum() > 80)).T
    assert busy[0] == 7 and (np.diff(widths) >= 0).all() and widths[0] == 6 and 8 <= widths[-1] <= 9


def test_a_road_narrows_smoothly_where_its_traffic_ends(project):
    roads = network(project, PLAIN + '<place id="s" points="100 500 400 500 650 500 950 500"/>')
    line = np.vstack(roads)
    widths = line[line[:, 0].argsort(), 3]
    assert widths[[0, -1]].tolist() == [6, 6] and widths.max() == 9 and abs(np.diff(widths)).max() < 1


def test_a_network_has_the_same_bits_on_any_threads(project):
    project.assert_same_bits(HILLS + '<sites id="s" in="g" count="9"/><route id="r" in="g" places="s"/><write in="r" file="r.csv"/>')


def test_a_road_joins_an_old_one_and_shares_its_bridge(project):
    roads = network(project, PLAIN + RIVER + '<place id="s" points="400 200 600 200 400 800 650 800 900 500"/>', 'water="w"')
    assert (np.diff([int(row["bridge"]) for row in project.rows("r.csv")]) == 1).sum() == 1
    assert sum(steps_of(road).sum() for road in roads) < 1750


def test_places_are_joined_to_given_roads(project):
    (project.folder / "old.csv").write_text("x,y,width,name\n0,500,12,High Street\n1024,500,12,High Street\n")
    nodes = PLAIN + '<read-paths id="o" in="g" file="old.csv"/><place id="s" points="200 200 800 900 600 510 300 500"/>'
    old, *new = network(project, nodes, 'roads="o"')
    assert (old[:, 1] == 500).all() and (old[:, 3] == 12).all() and project.rows("r.csv")[1]["name"] == "High Street"
    assert len(new) == 3 and all((road[0, :3] == old[:, :3]).all(axis=1).any() for road in new)
    assert np.allclose(sorted(steps_of(road).sum() for road in new), [10, 300, 400], rtol=0.02)


@pytest.mark.parametrize("places, count", [("100 100", 0), ("100 100 100 100", 0), ("100 100 100 100 300 100 200 100", 2)])
def test_places_that_need_no_road(project, places, count):
    assert len(network(project, PLAIN + f'<place id="s" points="{places}"/>')) == count


@pytest.mark.parametrize("formula, options, words, not_these", [
    ("abs(hypot(x - 400, y - 400) - 70) - 40", 'sea-level="0" max-bridge="50" max-grade="2"', '"max-bridge" of 50 m', "max-grade"),
    ("300 * (hypot(x - 400, y - 400) &lt; 40)", 'sea-level="-1"', '"max-grade" of 0.1', "max-bridge"),
    ("hypot(x - 400, y - 400) - 30", 'sea-level="0"', "in water", "max-")])
def test_a_place_that_cannot_be_reached_is_named_with_the_limit(project, formula, options, words, not_these):
    (project.folder / "s.csv").write_text("x,y,name\n50,50,Ash\n150,100,Elm\n400,400,Yew\n")
    message = project.error(f'<expr id="g" formula="{formula}"/><read-points id="s" file="s.csv"/>'
                            f'<route id="r" in="g" places="s" {options}/><write in="r" file="r.csv"/>', expect=1, size=512)
    assert "place 3 (Yew) at 400 400" in message and words in message and not_these not in message


@pytest.mark.parametrize("seed, via", [(1, "500 150 850 500 500 850"), (2, "800 200 800 800"), (3, "800 500")])
def test_a_lap_closes_with_its_heading_and_grade(project, seed, via):
    project.run(HILLS + f'<route id="r" in="g" from="150 500" via="{via}" to="150 500" min-radius="40"/>'
                '<write in="r" file="r.csv"/>', seed=seed)
    lap, = project.lines("r.csv")
    twice = np.vstack([lap, lap[1:]])
    assert lap[0, :2].tolist() == [150, 500] and (lap[0] == lap[-1]).all() and not crossings([lap])
    assert turns(twice).max() < 6.01 and turns(evenly(twice, 20)).max() < 1.05 * np.degrees(0.5)
    assert abs(np.diff(evenly(twice, 8)[:, 2], 2)).max() < 0.4


def test_sites_are_level_dry_near_water_and_where_they_are_preferred(project):
    project.run('<expr id="g" formula="10 + max(y - 600, 0) / 2"/><expr id="p" formula="y > 200"/>' + RIVER +
                '<sites id="s" in="g" water="w" prefer="p" count="4" spacing="150"/><write in="s" file="s.csv"/>')
    found = points(project)
    assert cKDTree(found).query(found, 2)[0][:, 1].min() >= 150 and (found[:, 2] == 10).all()
    assert all(60 <= abs(x - 500) < 160 and 190 < y < 600 for x, y, _ in found)


def test_sites_are_much_the_same_at_any_resolution(project):
    found = []
    for samples in (129, 513):
        project.run(HILLS + '<sites id="s" in="g" count="4" spacing="250"/><write in="s" file="s.csv"/><write in="g" file="g.r32"/>',
                    samples=samples)
        found.append(points(project))
    assert abs(found[0] - found[1]).max() <= 16
    assert np.allclose(under(project.floats("g.r32", 513), 2, found[1]), found[1][:, 2], atol=1e-3)


@pytest.mark.parametrize("options, words", [
    ('count="9" spacing="700"', "of 9 sites fit 700 m apart"), ('sea-level="20"', "no ground is dry")])
def test_too_few_sites_are_an_error(project, options, words):
    assert words in project.error(PLAIN + f'<sites id="s" in="g" {options}/><write in="s" file="s.csv"/>', expect=1)
