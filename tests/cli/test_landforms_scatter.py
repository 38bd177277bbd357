"""scatter."""
import numpy as np
import pytest
from scipy import stats
from scipy.spatial import cKDTree

WRITE = '<write in="it" file="it.csv"/>'
X, Y = np.meshgrid(*[np.linspace(0, 1024, 129)] * 2)


def scatter(project, attributes, nodes="", columns=("x", "y"), **world):
    project.run(f'{nodes}<scatter id="it" {attributes}/>{WRITE}', **world)
    return np.array([[row[name] for name in columns] for row in project.rows("it.csv")], float)


@pytest.mark.parametrize("spacing, origin", [(4, 0), (30, -7e9)])
def test_spaced_points_keep_apart_and_leave_no_hole(project, spacing, origin):
    points = scatter(project, f'spacing="{spacing}"', origin=f"{origin} {origin}") - origin
    assert points.min() >= 0 and points.max() < 1024
    tree = cKDTree(points)
    assert tree.query(points, 2)[0][:, 1].min() >= spacing
    assert tree.query(np.random.default_rng(0).uniform(spacing, 1024 - spacing, (5000, 2)))[0].max() < 1.4 * spacing
    assert 0.58 < len(points) * (spacing / 1024) ** 2 < 0.68


def test_spaced_points_show_no_lattice(project):
    points = scatter(project, 'spacing="6"')
    pairs = cKDTree(points).query_pairs(9, output_type="ndarray")
    steps = (points[pairs[:, 0]] - points[pairs[:, 1]]) @ [1, 1j]
    assert abs(((steps / abs(steps)) ** 4).mean()) < 0.03


def test_a_window_has_the_same_points_in_the_same_order(project):
    columns = ("x", "y", "size", "direction", "age")
    whole = scatter(project, 'spacing="4" sizes="1 5"', columns=columns, origin="-512 -512")
    window = scatter(project, 'spacing="4" sizes="1 5"', columns=columns, size=400, samples=33, origin="100 100")
    assert np.array_equal(window, whole[((whole[:, :2] >= 100) & (whole[:, :2] < 500)).all(axis=1)])
    assert (np.diff(whole[:, 4]) <= 0).all()


def test_a_count_is_exact_uniform_and_independent_of_the_samples(project):
    points = scatter(project, 'count="3000"')
    assert len(points) == 3000 and all(stats.kstest(axis / 1024, "uniform").pvalue > 0.001 for axis in points.T)
    assert np.array_equal(points, scatter(project, 'count="3000"', samples=17))


@pytest.mark.parametrize("how", ['count="4000"', 'spacing="8"'])
def test_density_thins_the_points_and_the_ground_gives_their_height(project, how):
    nodes = project.given(np.clip(X / 512 - 1, 0, 1), name="ramp") + project.given(X - 2 * Y)
    x, y, z = scatter(project, f'{how} in="given" density="ramp"', nodes, ("x", "y", "z")).T
    assert x.min() > 512 and stats.kstest((x / 512 - 1) ** 2, "uniform").pvalue > 0.001
    assert np.allclose(z, x - 2 * y, atol=1e-2)


@pytest.mark.parametrize("exponent", [0, 1, 2.5])
def test_sizes_follow_the_power_law(project, exponent):
    sizes = scatter(project, f'count="3000" sizes="2 40" exponent="{exponent}"', columns=["size"]).ravel()
    smaller = (1 - (sizes / 2) ** -exponent) / (1 - 20**-exponent) if exponent else np.log(sizes / 2) / np.log(20)
    assert 2 <= sizes.min() and sizes.max() <= 40 and stats.kstest(smaller, "uniform").pvalue > 0.001


def test_a_count_picks_among_spaced_points(project):
    assert np.array_equal(scatter(project, 'spacing="50" count="20"'), scatter(project, 'spacing="50"')[:20])


def test_overhang_reaches_past_the_edges(project):
    points = scatter(project, 'spacing="40" overhang="200"')
    assert -200 <= points.min() < -150 and 1174 < points.max() < 1224


@pytest.mark.parametrize("attributes, cause", [('spacing="400" count="100"', "no more fit"),
                                               ('count="5" density="0"', "nearly all")])
def test_too_few_points_give_a_warning_with_the_cause(project, attributes, cause):
    assert cause in project.run(f'<scatter id="it" {attributes}/>{WRITE}').stderr


@pytest.mark.parametrize("attributes, world, words", [
    ('offset="5"', {}, '"along"'), ('sizes="3 1"', {}, '"1 3"'), ('count="5"', {"margin": "auto"}, "endless")])
def test_bad_requests_are_refused(project, attributes, world, words):
    assert words in project.error(f'<scatter id="it" {attributes}/>{WRITE}', **world)


def test_too_many_points_are_refused(project):
    assert "limit" in project.error(f'<scatter id="it" spacing="0.01"/>{WRITE}', expect=1)


@pytest.mark.parametrize("width, is_road", [('width="12"', True), ('width="0"', False), ("", False)])
def test_a_lap_keeps_its_infield_and_an_outline_does_not(project, width, is_road):
    lap = f'<path id="p" points="200 200 800 200 800 800 200 800" closed="true" {width}/>'
    past = abs(scatter(project, 'spacing="10" avoid="p" clearance="4"', lap) - 500).max(axis=1) - 300
    assert (past < 0).any() == is_road and (not is_road or abs(past[past < 0]).min() >= 10)


def test_points_line_a_street_and_face_it(project):
    street = '<path id="p" points="100 500 900 500" width="8"/>'
    found = scatter(project, 'along="p" spacing="40" offset="12"', street, ("x", "y", "direction"))
    assert sorted(found.round(3).tolist()) == [[x, y, way] for x in range(120, 900, 40) for y, way in ((488, 180), (512, 0))]
    assert (scatter(project, 'along="p" offset="12" side="left"', street)[:, 1] == 488).all()
    assert np.allclose(scatter(project, 'along="p"', street, ("y", "direction")), [500, 90])


def test_points_keep_off_crossing_streets_bridges_and_each_other(project):
    (project.folder / "p.csv").write_text("path,x,y,bridge\n0,0,500,0\n0,700,500,1\n0,900,500,1\n0,1000,500,0\n1,503,0,0\n1,503,1000,0\n")
    found = scatter(project, 'along="p" spacing="10" offset="12"', '<read-paths id="p" file="p.csv" width="8"/>')
    assert 330 < len(found) < 360 and abs(found - [503, 500]).min() > 10 and not ((found[:, 0] > 700) & (found[:, 0] < 900)).any()
    assert cKDTree(found).query(found, 2)[0][:, 1].min() >= 7


def test_same_bits(project):
    project.assert_same_bits(f'<volcano id="cone" radius="600" height="2"/>'
                             f'<scatter id="it" in="cone" density="cone" spacing="5" sizes="1 3"/>{WRITE}')
