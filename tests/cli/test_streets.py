"""Lines that come back as they were written, and lines as GIS programs and OpenStreetMap give them."""
import json
import subprocess

import numpy as np
import pytest

from project import need
from rivers import steps_of, turns

SLOPE = '<expr id="g" formula="100 + x / 10"/>'
KML = '<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:gx="http://www.google.com/kml/ext/2.2"><Document>%s</Document></kml>'


def lines(*properties, coordinates=([200, -200], [400, -200]), **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": [
        {"type": "Feature", "properties": own, "geometry": {"type": "LineString", "coordinates": coordinates}} for own in properties]})


def reading(project, name, content, options="", children="", ground=SLOPE):
    (project.folder / name).write_text(content)
    return f'{ground}<read-paths id="p" in="g" file="{name}" {options}>{children}</read-paths><write in="p" file="p.csv"/>'


def read(project, *how, **more):
    assert "warning" not in project.run(reading(project, *how, **more)).stderr
    return project.rows("p.csv")


def column(rows, name):
    return [float(row[name]) for row in rows]


def survey(project, system, corners):
    """Level ground at 700 m."""
    subprocess.run([need("gdal_create"), "-q", "-outsize", "9", "9", "-ot", "Float32", "-burn", "700", "-a_srs", system,
                    "-a_ullr", *corners.split(), "g.tif"], cwd=project.folder, check=True)
    return '<read id="g" file="g.tif" height-unit="m"/>'


@pytest.mark.parametrize("ending", ["csv", "geojson"])
def test_every_kind_of_line_comes_back_the_same(project, ending):
    tags = {"ref": "007", "maxheight": "2,5", "elevation": 3, "bridge": "yes", "layer": "-1"}
    (project.folder / "tagged.geojson").write_text(lines(tags, coordinates=[[1.025, -200], [400, -200]]))
    project.run(SLOPE + """<expr id="w" formula="abs(x - 500) &lt; 20"/>
        <route id="a" in="g" water="w" from="400 100" to="600 200" max-grade="0.2"/>
        <path id="b" in="g" points="900 10 100 10" downhill="true" end-width="31.5"/>
        <path id="c" in="g" points="5 5 90 5 5 90" closed="true"/>
        <path id="d" points="7 7 99 7" z="0"/><read-paths id="e" in="g" file="tagged.geojson"/>
        <merge id="f" a="a" b="b" c="c" d="d"/><merge id="all" a="f" b="e"/>"""
                f'<write in="all" file="first.{ending}"/><write in="all" file="first.csv.geojson"/>')
    project.run(SLOPE + f'<read-paths id="p" in="g" file="out/first.{ending}"/><write in="p" file="again.geojson"/>')
    again = project.json("again.geojson")
    assert again == project.json("first.csv.geojson")
    assert [[kind for kind in ("downhill", "outline", "graded") if f["properties"][kind]] for f in again["features"]] == [
        ["graded"], ["downhill"], ["outline"], ["graded"], []]


@pytest.mark.parametrize("name, content, is_graded", [
    ("routed.csv", "path,x,y,z,width,downhill,bridge\n0,200,200,5,6,0,0\n0,400,200,7,6,0,1\n", 1),
    ("draped.csv", "path,x,y,z,width,downhill\n0,200,200,5,6,0\n0,400,200,7,6,0\n", 0),
    ("routed.geojson", lines({"downhill": False, "bridge": [0, 1]}, coordinates=[[200, -200, 5], [400, -200, 7]]), 1),
    ("surveyed.csv", "# x_m,y_m,z_m\n200,200,5\n400,200,7\n", 1)])
def test_a_file_that_does_not_say_what_its_heights_are(project, name, content, is_graded):
    rows = read(project, name, content)
    assert column(rows, "z") == [5, 7] and column(rows, "graded") == [is_graded] * 2


@pytest.mark.parametrize("options, heights", [("", [120, 140]), ('drape="false"', [0, 0])])
def test_heights_that_are_all_zero_are_none(project, options, heights):
    assert column(read(project, "p.csv", "x,y,z\n200,9,0\n400,9,0\n", options), "z") == heights


def test_tags_as_they_are_exported(project):
    rows = read(project, "p.geojson", lines(
        {"bridge": "viaduct", "layer": "1;2"}, {"bridge": "F", "tunnel": "T", "layer": -2}, {"tunnel": "building_passage", "bridge": None},
        {"tags": {"bridge": "yes", "layer": "+1"}}, {"other_tags": '"a"=>"\\"x\\",","tunnel"=>"yes","layer"=>"-1","width"=>"3 m"'},
        {"bridge": ["yes", "viaduct", "yes"]}))[::2]
    assert [column(rows, name) for name in ("bridge", "tunnel", "layer")] == [[1, 0, 0, 1, 0, 1], [0, 1, 0, 0, 1, 0], [1, -2, 0, 1, -1, 0]]
    assert rows[4]["width"] == "3"


TOWN = lines({"highway": "primary"}, {"highway": "residential", "width": "4,5"}, {"highway": "footway"}, {"waterway": "stream"}, {})


@pytest.mark.parametrize("options, children, widths", [
    ("", "", [8, 4.5, 2, 2, 20]), ('by="highway" width="7"', "", [7, 4.5, 7]), ('by="Highway" only="footway, Primary"', "", [8, 2]),
    ('by="highway" except="footway"', '<class name="residential,primary" width="13"/>', [13, 4.5])])
def test_lines_are_chosen_and_widened_by_class(project, options, children, widths):
    assert column(read(project, "p.geojson", TOWN, options, children)[::2], "width") == widths


@pytest.mark.parametrize("content, options, cause", [
    (TOWN, 'by="class"', "they have highway, waterway"), (TOWN, 'by="highway" only="trunk"', "such as: primary, residential"),
    (TOWN, 'by="highway" except="footway steps"', "put commas between"),
    (TOWN, 'only="primary"', 'give "by"'), (lines({}, coordinates=[[7.1, -43.6], [7.2, -43.7]]), "", 'epsg="0"'),
    (lines({}, coordinates=[[5000, 0], [6000, 0]]), "", "may-miss"),
    (lines({}, crs={"properties": {"name": "ESRI:102100"}}), "", '"epsg"')])
def test_what_cannot_be_known_names_the_attribute(project, content, options, cause):
    assert cause in project.error(reading(project, "p.geojson", content, options), expect=None)


def test_small_numbers_can_be_meters_and_a_file_may_miss(project):
    assert column(read(project, "p.geojson", lines({}, coordinates=[[7, 43], [8, 44]]), 'epsg="0" may-miss="true"'), "y") == [-43, -44]


def test_a_river_is_turned_as_a_whole_with_its_attributes(project):
    table = "path,x,y,width,age\n0,100,9,5,1\n0,300,9,4,2\n1,300,9,4,2\n1,290,90,3,3\n"
    table += "2,290,90,3,3\n2,500,90,2,4\n3,900,9,1,5\n3,800,9,1,6\n"
    rows = read(project, "p.csv", table, 'downhill="true"')
    assert column(rows, "x") == [300, 100, 290, 300, 500, 290, 900, 800] and column(rows, "age") == [2, 1, 3, 2, 4, 3, 5, 6]
    project.run(SLOPE + '<path id="p" in="g" points="100 9 500 9" downhill="true"/><write in="p" file="p.csv"/>')
    assert project.lines("p.csv")[0][:, 2].tolist() == [150, 110]


@pytest.mark.parametrize("node", ["bezier-smooth", "meander"])
def test_curves_keep_attributes(project, node):
    table = "x,y,width,name,flow,bridge\n100,500,9,Aa,0,0\n400,500,9,Aa,30,0\n700,500,9,Aa,60,1\n"
    project.run(reading(project, "p.csv", table) + f'<{node} id="c" in="p"/><write in="c" file="c.csv"/>')
    rows = project.rows("c.csv")
    flow = np.array(column(rows, "flow"))
    assert len(rows) > 20 and {row["name"] for row in rows} == {"Aa"} and column(rows, "bridge") == (flow > 30).tolist()
    assert abs(flow * 10 + 100 - column(rows, "x")).max() < 60


@pytest.mark.parametrize("again", ["", " 200 200"])
def test_a_drawn_lap_has_no_corner_or_kink(project, again):
    project.run(f'<path id="p" points="200 200 800 250 700 800 300 600{again}" z="20 40 25 0{again and " 20"}" closed="true" width="9"/>'
                '<bezier-smooth id="c" in="p"/><write in="c" file="c.csv"/>')
    lap, = project.lines("c.csv")
    twice = np.vstack([lap, lap[1:]])
    assert (lap[0] == lap[-1]).all() and turns(twice).max() < 10 and abs(np.diff(np.diff(twice[:, 2]) / steps_of(twice))).max() < 0.01
    assert project.rows("c.csv")[0]["graded"] == "1" and lap[:, 2].max() == 40


@pytest.mark.parametrize("name, z", [
    ("http://www.opengis.net/def/crs/EPSG/0/2227", 1000), ("urn:ogc:def:crs:EPSG:6.6:2227", 1000), ("EPSG:2227+6360", 304.8),
    ("urn:ogc:def:crs,crs:EPSG::2227,crs:EPSG::6360", 304.8), ("EPSG:8716", 304.8),
    ("http://www.opengis.net/def/crs-compound?"
     "1=http://www.opengis.net/def/crs/EPSG/0/2227&2=http://www.opengis.net/def/crs/EPSG/0/6360", 304.8)])
def test_the_ways_to_name_a_system(project, name, z):
    ground = survey(project, "EPSG:2227", "5999950 2100050 6000850 2099150")
    content = lines({}, coordinates=[[6000100, 2099900, 1000], [6000500, 2099900, 1000]],
                    crs={"type": "name", "properties": {"name": name}})
    read(project, "p.geojson", content, ground=ground)
    assert np.allclose(project.lines("p.csv")[0][0, :3], [30.48, 30.48, z], atol=0.01)


def test_heights_on_a_map_in_feet_need_their_unit(project):
    ground = survey(project, "EPSG:2227", "5999950 2100050 6000850 2099150")
    table = "easting,northing,z\n6000100,2099900,1000\n6000500,2099900,1000\n"
    (project.folder / "p.json").write_text(lines({}, coordinates=[[6000100, 2099900, 1000], [6000500, 2099900, 1000]]))
    subprocess.run([need("ogr2ogr"), "-a_srs", "EPSG:2227", "p.shp", "p.json"], cwd=project.folder, check=True)
    for nodes in (reading(project, "p.csv", table, ground=ground),
                  ground + '<read-paths id="p" in="g" file="p.shp"/><write in="p" file="p.csv"/>'):
        assert "height-unit" in project.error(nodes, expect=1)
        project.run(nodes.replace('<read-paths', '<read-paths height-unit="ft"'))
        assert np.allclose(project.lines("p.csv")[0][:, 2], 304.8)
    assert np.allclose(column(read(project, "p.csv", table.replace("z", "Elevation (ft)"), ground=ground), "z"), 304.8)


def test_kml_has_attributes_folders_and_altitude_modes(project):
    def mark(mode, data=""):
        return f"<Placemark>{data}<LineString>{mode}<coordinates>10.002,46.998,5\n 10.004, 46.996, 5</coordinates></LineString></Placemark>"
    content = KML % ("<Folder><name>Roads</name>" + mark("", '<ExtendedData><Data name="width"><value>7</value></Data></ExtendedData>')
                     + mark("<altitudeMode>absolute</altitudeMode>",
                            '<ExtendedData><SchemaData><SimpleData name="bridge">yes</SimpleData></SchemaData></ExtendedData>')
                     + mark("<gx:altitudeMode>relativeToSeaFloor</gx:altitudeMode>") + "</Folder>" + mark(""))
    rows = read(project, "p.kml", content, 'layer="Roads"', ground=survey(project, "EPSG:4326", "10 47 10.009 46.991"))[::2]
    assert [column(rows, name) for name in ("z", "width", "bridge", "graded")] == [[700, 5, 705], [7, 20, 20], [0, 1, 0], [0, 1, 0]]


def test_a_polygon_is_an_outline_unless_it_has_a_width(project):
    ring = [[200, -200], [300, -200], [300, -300]]
    content = json.dumps({"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"width": width}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
        for width in ("4", "4.5 m", "2,5", "10 ft", "12'6\"", "narrow")]})
    assert "1 lines have a width" in project.run(reading(project, "p.geojson", content)).stderr
    rows = project.rows("p.csv")[::4]
    assert np.allclose(column(rows, "width"), [4, 4.5, 2.5, 3.048, 3.81, 20]) and column(rows, "outline") == [0, 0, 0, 0, 0, 1]
    assert project.lines("p.csv")[0][:, :2].tolist() == [[200, 200], [300, 200], [300, 300], [200, 200]]


def test_a_line_may_cross_the_map_between_points_that_miss_it(project):
    assert len(read(project, "p.csv", "x,y\n-50,10\n5000,10\n")) == 2
    assert "epsg" in project.error('<read-points id="p" file="p.csv"/><write in="p" file="p.csv"/>', expect=1)


@pytest.mark.parametrize("name", ["p.gpkg", "p.kml", "p.shp"])
def test_values_by_point_survive_other_formats(project, name):
    own = {"width": 6, "widths": [6, 4.5, 3], "bridge": [0, 0, 1]}
    (project.folder / "p.json").write_text(lines(own, coordinates=[[10.001, 46.999], [10.002, 46.998], [10.004, 46.998]]))
    subprocess.run([need("ogr2ogr"), "-mapFieldType", "RealList=String,IntegerList=String", name, "p.json"], cwd=project.folder, check=True)
    ground = survey(project, "EPSG:4326", "10 47 10.009 46.991")
    project.run(ground + f'<read-paths id="p" in="g" file="{name}"/><write in="p" file="p.csv"/>')
    assert [column(project.rows("p.csv"), key) for key in ("width", "bridge")] == [own["widths"], own["bridge"]]


def test_bridges_that_have_lost_their_points_are_refused(project):
    assert "for each point" in project.error(reading(project, "p.geojson", lines({"bridge": [0, 1, 0]})), expect=1)


def test_a_collection_reads_the_same_in_any_order_of_its_members(project):
    text = lines({"Name": "a", "lanes": 2}, {"name": "b", "NAME": "c"}, {"lanes": 3})
    rows = read(project, "p.geojson", text)
    assert [(row["name"], row["lanes"]) for row in rows[::2]] == [("a", "2"), ("b", "0"), ("", "3")]
    for other in (json.dumps(json.loads(text), sort_keys=True, indent=3), text[:-1] + ', "count": 3 }\n\n'):
        assert [row["lanes"] for row in read(project, "p.geojson", other)] == [row["lanes"] for row in rows]


@pytest.mark.parametrize("ending", ["", "]", ",]}", "]}}", '], "features": []}', "], 7: 1}", '], "a" 1}', "],}", "{}]}"])
def test_a_collection_that_ends_badly_is_refused(project, ending):
    assert "p.geojson:2: not valid JSON" in project.error(reading(project, "p.geojson", lines({})[:-2] + "\n" + ending), expect=None)


def test_a_class_may_have_a_space_in_its_name(project):
    text = lines({"kind": "main road"}, {"kind": "road"})
    assert {row["kind"] for row in read(project, "p.geojson", text, 'by="kind" except="main road"')} == {"road"}


def test_heights_take_the_units_of_read(project):
    assert column(read(project, "p.csv", "x,y,z\n200,200,500\n400,200,700\n", 'height-unit="cm"'), "z") == [5, 7]
