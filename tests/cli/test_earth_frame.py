"""Tiles, bounds, and one frame for rasters, points and paths."""
import json
import re
import zipfile

import numpy as np
import pytest

from project import ROOT
from surveys import RAMP, UTM, info, run_over, survey, tool, transformed, with_attributes

PLACE = [500000, 10, 0, 5000000, 0, -10]


def on_world(project, nodes, port, **options):
    told = run_over(project, f'{nodes}<resample id="r" in="{port}"/><write in="r" file="r.r32"/><stats in="r" file="r.json"/>', **options)
    return project.floats("r.r32", project.json("r.json")["samples"][0]), told


def ramp_in_degrees(project, name):
    """A file in degrees, over the north-west of the world, whose heights are RAMP's at the same places."""
    corner, cell, side = (8.9997, 45.1537), 0.0001, 25
    rows, columns = np.mgrid[:side, :side] + 0.5
    east, north = transformed(project, zip((corner[0] + cell * columns).ravel(), (corner[1] - cell * rows).ravel()), "EPSG:4326", UTM).T
    survey(project, name, (100 + (east - 500005) / 10 + (4999995 - north) / 5).reshape(side, side), "", "EPSG:4326", corner, cell)


def test_parts_join_before_voids_are_filled(project):
    holed = RAMP.copy()
    holed[10:20, 12:22] = np.nan
    survey(project, "ne.tif", holed[:20, 16:], corner=(500160, 5000000))
    survey(project, "w.tif", holed[:, :17])
    survey(project, "se.tif", holed[20:, 16:] * 10, "-a_scale 0.1", corner=(500160, 4999800))
    mosaic = '<read id="it" file="ne.tif"><part file="se.tif"/><part file="w.tif"/></read><write in="it" file="all.tif"/>'
    assert np.allclose(on_world(project, mosaic, "it")[0], RAMP, atol=0.05)
    assert info(project, "out/all.tif")["geoTransform"] == PLACE
    assert "where it lies" in project.error(project.given(RAMP[:, :17], name="it").replace("/>", '><part file="w.tif"/></read>'))


def test_a_part_in_another_system_is_resampled(project):
    survey(project, "a.tif", np.zeros((33, 33)))
    ramp_in_degrees(project, "b.tif")
    heights, _ = on_world(project, '<read id="it"><part file="a.tif"/><part file="b.tif"/></read>', "it")
    assert np.allclose(heights[-33:, -33:][:22, :15], RAMP[:22, :15], atol=0.02) and not heights[-5:, -5:].any()


@pytest.mark.parametrize("name, options", [("a.tif", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"), ("a.asc", ""), ("a.nc", "")])
def test_bounds_take_the_samples_within_them(project, name, options):
    heights = np.random.default_rng(3).integers(0, 999, (60, 70))
    node = survey(project, name, heights, options, "EPSG:4326", (179.9695, 0.0305), 0.001)
    cut = with_attributes(node, 'bounds="179.9804 -0.01 -179.98 0.0125"')
    run_over(project, cut + '<write in="it" file="it.r32"/><write in="it" file="b.tif"/>')
    assert np.array_equal(project.floats("it.r32", 40), heights[18:41, 11:51])
    assert np.allclose(info(project, "out/b.tif")["geoTransform"], [179.9805, 0.001, 0, 0.0125, 0, -0.001], atol=1e-7, rtol=0)
    assert "nothing" in run_over(project, with_attributes(node, 'bounds="7 43 8 44"'), expect=3)


def test_a_second_file_is_placed_and_valid_only_there(project):
    ground = survey(project, "a.tif")
    survey(project, "b.tif", RAMP[4:9, 16:20] + 1000, corner=(500160, 4999960))
    second = '<read id="b" file="b.tif"/>'
    expected = RAMP.copy()
    expected[4:9, 16:20] += 1000
    overlay = '<combine id="c" a="it" b="b" op="max" mask="b.valid"/>'
    heights, told = on_world(project, ground + second + overlay, "c")
    assert np.array_equal(heights, expected) and not told
    assert np.array_equal(on_world(project, ground + with_attributes(second, 'as="mask"'), "b")[0], expected > 1000)
    assert on_world(project, ground + with_attributes(second, 'origin="0 0"'), "b")[0][0, 0] == expected[4, 16]
    assert "on top of each other" in project.error(ground + second + overlay + '<write in="c" file="c.r32"/>')
    assert not project.run(ground + with_attributes(second, 'origin="0 0"') + overlay + '<write in="c" file="c.r32"/>').stderr


@pytest.mark.parametrize("made", [dict(corner=(600000, 5000000)), dict(system=None, corner=(0, 0)), dict(system="EPSG:32633")])
def test_a_survey_that_misses_the_world_is_refused(project, made):
    survey(project, "b.tif", **made)
    assert '"origin"' in run_over(project, survey(project, "a.tif") + '<read id="b" file="b.tif"/>', expect=3)


def test_a_file_in_another_system_is_reprojected(project):
    ramp_in_degrees(project, "b.tif")
    nodes = survey(project, "a.tif") + '<read id="b" file="b.tif"/>'
    heights, valid = on_world(project, nodes, "b")[0], on_world(project, nodes, "b.valid")[0]
    assert np.allclose(heights[:22, :15], RAMP[:22, :15], atol=0.02)
    assert valid[:22, :15].all() and not valid[27:].any() and not valid[:, 19:].any()
    run_over(project, nodes + '<resample id="r" in="b"/><write in="r" file="r.r32"/>', "--block", 7, "-j", 3)
    assert np.array_equal(project.floats("r.r32", 33), heights)


@pytest.mark.parametrize("overshoot", ["false", "true"])
def test_coasts_do_not_overshoot_unless_asked(project, overshoot):
    coast = np.where(RAMP > 140, 300, 0)
    node = survey(project, "a.tif", coast, "", "EPSG:4326", (9, 50), 0.001)
    heights, _ = on_world(project, with_attributes(node, f'overshoot="{overshoot}"'), "it", world='samples="200"')
    assert (heights.min() == 0 and heights.max() == 300) == (overshoot == "false")


def test_generators_and_their_points_lie_in_the_frame(project):
    run_over(project, survey(project, "a.tif") + '<volcano id="v"/><write in="v" file="v.tif"/>'
             '<voronoi id="c" cell="100"/><write in="c.cells" file="c.geojson"/>')
    assert info(project, "out/v.tif")["geoTransform"] == PLACE
    assert all(abs(np.array(f["properties"]["site"][:2]) - [500165, 4999835]).max() < 300 for f in project.json("c.geojson")["features"])


def test_the_frame_is_in_cache_keys(project):
    survey(project, "b.tif", corner=(500100, 5000000))
    for east, first in ((500000, 100), (500200, 110)):
        nodes = survey(project, "a.tif", corner=(east, 5000000))
        (project.folder / "p.csv").write_text("easting,northing\n500205,4999995\n")
        run_over(project, nodes + '<read-points id="p" file="p.csv"/><write in="p" file="p.csv"/>'
                 '<read id="b" file="b.tif"/><resample id="r" in="b"/><write in="r" file="r.r32"/>', "--cache", "cache")
        assert float(project.rows("p.csv")[0]["x"]) == 500200 - east and project.floats("r.r32", 33)[0, 0] == first


@pytest.mark.parametrize("name, options", [
    ("t.gpx", "-lco FORCE_GPX_TRACK=YES"), ("t.kml", ""), ("t.shp", "-t_srs EPSG:3857"),
    ("t.gpkg", "-t_srs EPSG:25832"), ("t.geojson", "-t_srs EPSG:32633"), ("t.zip", "")])
def test_lines_are_taken_into_the_map(project, name, options):
    ground = survey(project, "a.tif")
    ends = transformed(project, [(500105, 4999855), (500205, 4999905)], UTM, "EPSG:4326").tolist()
    (project.folder / "line.json").write_text(json.dumps(
        {"type": "Feature", "properties": {"name": "Mühlweg"}, "geometry": {"type": "LineString", "coordinates": ends}}))
    tool(project, "ogr2ogr", *options.split(), name.replace(".zip", ".shp"), "line.json")
    with zipfile.ZipFile(project.folder / "t.zip", "w") as archive:
        for path in project.folder.glob("t.[sdp]??"):
            archive.write(path, path.name)
    assert not run_over(project, ground + f'<read-paths id="p" in="it" file="{name}"/>'
                        '<write in="p" file="p.csv"/><write in="p" file="p.geojson"/>')
    assert np.allclose(project.lines("p.csv")[0][:, :3], [[100, 140, 138], [200, 90, 138]], atol=0.01)
    assert project.json("p.geojson")["features"][0]["properties"]["name"] == "Mühlweg"


@pytest.mark.parametrize("table, attributes", [("Lat (deg);Lon (deg)\n45,152172;9,001336", ""), ("Northing,Easting\n4999855,500105", ""),
                                               ("x,y\n9.001336,45.152172", 'epsg="4326"')])
def test_tables_of_places(project, table, attributes):
    (project.folder / "p.csv").write_text(table)
    points = f'<read-points id="p" file="p.csv" {attributes}/><write in="p" file="p.csv"/>'
    run_over(project, survey(project, "a.tif") + points)
    assert np.allclose([float(project.rows("p.csv")[0][key]) for key in "xy"], [100, 140], atol=0.2)
    if "Northing" not in table:
        assert "the map is nowhere" in project.error(points, expect=1)


def test_the_manual_goes_from_tiles_and_a_track_to_unreal(project):
    east = np.arange(1201, dtype=">i2") + np.zeros((1201, 1), ">i2")
    for name, heights in (("N43E006", east), ("N43E007", east + 1200)):
        with zipfile.ZipFile(project.folder / f"{name}.hgt.zip", "w") as archive:
            archive.writestr(f"{name}.hgt", heights.astype(">i2").tobytes())
    (project.folder / "ride.gpx").write_text(
        '<gpx version="1.1"><trk><trkseg><trkpt lat="43.5" lon="6.9"/><trkpt lat="43.6" lon="7.1"/></trkseg></trk></gpx>')
    graph = re.search(r"```xml\n(.*?)```", (ROOT / "docs/earth.md").read_text(), re.DOTALL)[1]
    (project.folder / "cannes.xml").write_text(graph.replace("2017", "127").replace("<preview", '<preview width="64"'))
    assert "warning" not in project.call("run", "cannes.xml", "-o", "out").stderr
    assert np.allclose([float(row["z"]) for row in project.rows("cannes/paths.csv")], [108000, 132000], atol=1)
