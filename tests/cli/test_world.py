"""<world>: its sea, its center, and how it is cut from a survey."""
import numpy as np
import pytest

ISLAND = '<expr id="g" formula="300 - 0.5 * hypot(x - 512, y - 512) + 90 * sin(2 * x) * sin(2 * y)"/>'
SURVEY = np.random.default_rng(0).normal(500, 50, (41, 61)).astype("f4")


@pytest.mark.parametrize("node, port", [("erode", "it"), ("flow", "it.area"), ("coast", "it"), ("lakes min-area='0'", "it.depth")])
def test_the_worlds_sea_is_each_nodes_default(project, node, port):
    def ground(attribute, **world):
        return project.raster(f'{ISLAND}<{node} id="it" in="g" {attribute}/>', port, "--cache", "c", samples=65, **world)
    plain, own = ground(""), ground('sea-level="120"')
    assert not np.array_equal(plain, own)
    assert np.array_equal(ground("", **{"sea-level": 120}), own)
    assert np.array_equal(ground('sea-level="120"', **{"sea-level": 40}), own)


def test_sub_graphs_follow_the_worlds_sea_and_center(project):
    world = {"size": 2000, "samples": "101 51", "origin": "-7000 3000", "sea-level": 500}
    land = project.raster('<use id="it" graph="island-mask.xml" raggedness="0"/>', "it.height", **world)
    assert (land.min(), land[25, 50]) == (350, pytest.approx(900, abs=5)) and (land[[0, -1]] == 350).all()
    assert np.allclose(land, land[::-1, ::-1], atol=1e-2)
    crest = project.raster('<use id="it" graph="mountain-range.xml" winding="0"/>', "it.mask", **world)
    assert crest[25, 50] > 0.99 and np.allclose(crest, crest[::-1, ::-1], atol=1e-4)


def test_all_chunks_have_one_center(project):
    for origin in ("0 0", "1024 -2048"):
        assert (project.raster('<expr id="it" formula="{world.center_x + world.center_y}"/>', origin=origin, margin="auto") == 1024).all()


def cut(project, attributes, expect=0):
    (project.folder / "g.xml").write_text(f"""<graph version="2"><world like="given" {attributes}/>{project.given(SURVEY, 10)}
        <resample id="it" in="given"/><write in="it" file="it.r32"/><stats in="it" file="it.json"/></graph>""")
    told = project.call("run", "g.xml", "-o", "out", expect=expect).stderr
    return told if expect else project.floats("it.r32", project.json("it.json")["samples"][0])


@pytest.mark.parametrize("attributes, rows, columns", [
    ("", (0, 41), (0, 61)), ('size="600"', (0, 41), (0, 61)), ('origin="100 50"', (5, 41), (10, 61)),
    ('size="200" origin="100 50"', (5, 26), (10, 31)), ('size="203"', (0, 21), (0, 21)), ('size="500"', (0, 41), (0, 51)),
    ('size="200" origin="400 200" samples="21"', (20, 41), (40, 61)), ('samples="41 41"', (0, 41), (0, 41)),
    ('size="300" origin="10 20" samples="31 11"', (2, 13), (1, 32)), ('origin="500 0" samples="11 11"', (0, 11), (50, 61))])
def test_a_world_is_cut_from_a_survey_in_meters(project, attributes, rows, columns):
    assert np.array_equal(cut(project, attributes), SURVEY[slice(*rows), slice(*columns)])


def test_more_samples_refine_the_cut_and_stay_within_the_survey(project):
    assert np.array_equal(cut(project, 'samples="81 81"')[::2, ::2], SURVEY[:, :41])
    assert cut(project, 'samples="20"').shape == (13, 20)


@pytest.mark.parametrize("attributes", ['size="700"', 'origin="-10 0"', 'origin="0 400"', 'size="200" origin="450 0"',
                                        'size="500" samples="51 51"'])
def test_a_cut_past_the_survey_is_refused(project, attributes):
    assert "past the survey, which runs from 0 to 600 m" in cut(project, attributes, expect=3)


def test_the_standard_sand_starts_at_the_shore(project):
    nodes = ISLAND + '<weights id="w" in="g" {}/><channel id="it" in="w" name="sand"/>'
    top = project.raster(ISLAND, "g").max()
    assert np.array_equal(project.raster(nodes.format(""), **{"sea-level": 120}), project.raster(nodes.format(f'range="120 {top}"')))


def test_a_square_resample_of_an_oblong_is_not_smeared(project):
    square = project.raster(project.given(SURVEY, 10) + '<resample id="it" in="given" samples="41 41"/>')
    assert np.array_equal(square, SURVEY[:, :41])


def test_a_noise_that_misses_a_hexagon_map_is_refused(project):
    assert '"ridge-noise" does not cover the map' in project.error('<perlin id="n"/><hexridge ridge-noise="n"/>')
