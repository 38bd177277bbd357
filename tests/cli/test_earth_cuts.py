"""Cuts of surveys: by bounds, round the globe, turned, and feathered into one another."""
import numpy as np
import pytest

from surveys import RAMP, UTM, info, read, refusal, run_over, survey, transformed, with_attributes


def plane(east, north):
    """RAMP's height at a place in its own system."""
    return 100 + (east - 500005) / 10 + (4999995 - north) / 5


def places_in(project, name):
    """East and north of each sample of a written GeoTIFF, by GDAL."""
    about = info(project, name)
    rows, columns = np.mgrid[:about["size"][1], :about["size"][0]] + 0.5
    t = about["geoTransform"]
    return t[0] + columns * t[1] + rows * t[2], t[3] + columns * t[4] + rows * t[5]


@pytest.mark.parametrize("system", [UTM, None])
def test_bounds_may_be_in_the_files_own_coordinates(project, system):
    node = with_attributes(survey(project, "a.tif", system=system), 'bounds="500050 4999800 500200 4999900"')
    assert np.array_equal(read(project, node)[0], RAMP[10:20, 5:20])


def test_bounds_past_the_edge_need_ground_there(project):
    node = with_attributes(survey(project, "a.tif"), 'bounds="499900 4999800 500200 4999900"')
    assert "void-height" in refusal(project, node)
    heights = read(project, with_attributes(node, 'void-height="-3"'))[0]
    assert np.array_equal(heights, np.hstack([np.full((10, 10), -3), RAMP[10:20, :20]]))


def test_neighboring_cuts_in_degrees_share_their_edge(project):
    node = survey(project, "a.tif", system="EPSG:4326", corner=(8.9995, 50.0005), cell=0.001)
    north, south = (read(project, with_attributes(node, f'bounds="{cut}"'))[0] for cut in ("9 49.985 9.03 50", "9 49.97 9.03 49.985"))
    assert np.array_equal(north[-1], RAMP[15, :31]) and np.array_equal(south[0], RAMP[15, :31])


def on_globe(longitude, latitude):
    east, north = np.radians(longitude), np.radians(latitude)
    return 3000 * np.cos(north) * (np.sin(east) + np.cos(east))


def globe(project, west):
    rows, columns = np.mgrid[:180, :360] + 0.5
    survey(project, "globe.tif", on_globe(west + columns, 90 - rows), "", "EPSG:4326", (west, 90), 1)
    return '<read id="g" file="globe.tif"/>'


@pytest.mark.parametrize("west, bounds", [(-180, "175 -3 -175 3"), (0, "-5 -3 5 3")])
def test_bounds_wrap_round_the_globe(project, west, bounds):
    heights = read(project, with_attributes(globe(project, west), f'bounds="{bounds}"'), "g")[0]
    assert np.allclose(heights, on_globe(west - 4.5 + np.arange(10), 2.5 - np.arange(6)[:, None]), atol=0.01)


@pytest.mark.parametrize("system, corner, cell", [("EPSG:3413", (-800000, 900000), 50000), ("EPSG:3031", (-800000, 900000), 50000),
                                                  ("EPSG:32660", (600000, 5000000), 10000), ("EPSG:4326", (176.1, 4.1), 0.25)])
def test_a_globe_covers_a_world_at_a_pole_or_on_the_date_line(project, system, corner, cell):
    run_over(project, survey(project, "a.tif", system=system, corner=corner, cell=cell) + globe(project, -180)
             + '<resample id="r" in="g"/><write in="r" file="r.tif"/><write in="r" file="r.r32"/>')
    east, north = places_in(project, "out/r.tif")
    longitude, latitude = transformed(project, zip(east.ravel(), north.ravel()), system, "EPSG:4326").T
    error = abs(project.floats("r.r32", 33).ravel() - on_globe(longitude, latitude))
    assert error[abs(latitude) < 88.5].max() < 1 and error.max() < 40


@pytest.mark.parametrize("angle, bounds", [(30, ""), (-110, 'bounds="500100 4999780 500260 4999880"'), (45, "")])
def test_a_turned_cut_keeps_its_place_and_takes_all_else_along(project, angle, bounds):
    node = with_attributes(survey(project, "a.tif"), f'angle="{angle}" {bounds}')
    survey(project, "b.tif", RAMP + 1000)
    (project.folder / "p.csv").write_text("easting,northing\n500165,4999835\n500185,4999825\n")
    assert not run_over(project, node + '<write in="it" file="it.tif"/><write in="it" file="it.r32"/>'
                        '<write in="it.valid" file="valid.r32"/>'
                        '<read id="b" file="b.tif"/><resample id="r" in="b"/><write in="r" file="r.r32"/>'
                        '<read-points id="p" in="it" file="p.csv"/><write in="p" file="p.csv"/>')
    east, north = places_in(project, "out/it.tif")
    heights = project.floats("it.r32", east.shape[1])
    assert heights.size > 180 and project.floats("valid.r32", east.shape[1]).all()
    assert np.degrees(np.arctan2(east[0, 0] - east[1, 0], north[0, 0] - north[1, 0])) == pytest.approx(angle)
    error = abs(heights - plane(east, north))
    assert np.median(error) < 0.001 and error.max() < 0.4, "cubics bend in the outermost cell"
    assert np.allclose(project.floats("r.r32", east.shape[1]), heights + 1000, atol=0.01)
    assert [float(row["z"]) for row in project.rows("p.csv")] == pytest.approx([148, 152], abs=0.01)
    run_over(project, '<read id="it" file="a.tif"/><read id="back" file="out/it.tif"/><write in="back" file="back.tif"/>'
             '<combine id="gap" a="back" b="it" op="subtract" like="world"/>'
             '<combine id="in" a="gap" b="back.valid" op="multiply" like="world"/>'
             '<write in="in" file="gap.r32"/>')
    assert np.median(abs(project.floats("gap.r32", 33)[13:20, 15:21])) < 0.01


def test_a_right_angle_moves_samples_and_changes_none(project):
    heights = np.random.default_rng(4).integers(5, 999, (20, 31))
    node = with_attributes(project.given(heights, name="it"), 'angle="90"')
    assert np.allclose(read(project, node)[0], np.rot90(heights), atol=1e-3)
    project.assert_same_bits(node.replace('"90"', '"17"') + '<write in="it" file="a.r32"/>')


def test_only_the_worlds_own_survey_takes_an_angle(project):
    assert "world like" in run_over(project, survey(project, "a.tif") + '<read id="b" file="a.tif" angle="20"/>', expect=3)


@pytest.mark.parametrize("form", ["two reads", "a part"])
def test_a_fine_survey_is_feathered_into_a_coarse_one(project, form):
    survey(project, "a.tif", np.full((33, 33), 100))
    y, x = np.mgrid[:121, :121]
    reach = np.hypot(x - 60, y - 60) * 2
    survey(project, "b.tif", np.where((reach < 110) & (reach > 9), 120, np.nan), corner=(500044, 4999956), cell=2)
    nodes = {"two reads": '<read id="it" file="a.tif"/><read id="b" file="b.tif" feather="60"/>'
                          '<combine id="r" a="it" b="b" op="mix" amount="b.valid" like="world"/>',
             "a part": '<read id="it" file="a.tif"><part file="b.tif" feather="60"/></read><resample id="r" in="it"/>'}[form]
    run_over(project, nodes + '<write in="r" file="r.r32"/>', world='samples="161"')
    share = np.clip((110 - np.hypot(*np.mgrid[-80:81, -80:81]) * 2) / 60, 0, 1)
    heights = project.floats("r.r32", 161)
    assert np.allclose(heights, 100 + 20 * share**2 * (3 - 2 * share), atol=2.5) and heights[80, 80] == 120 and heights[0, 0] == 100
    assert max(abs(np.diff(heights, axis=axis)).max() for axis in (0, 1)) < 1.2
