"""Paths, points and cells in CSV, GeoJSON and SVG."""
import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from project import need

POINTS = "x,y,z,size,kind\n1000.5,20.25,-3,2,Föhre\n400,500.125,6.5,0.5,old oak\n"
PATHS = "path,x,y,z,width,downhill,flow\n0,10,20,9,2,1,5\n0,300,40,8,3.5,1,6\n1,50,600,1,4,0,7\n1,70,80,2,4,0,8\n1,9,9,3,4,0,9\n"
GERMAN = POINTS.replace(",", ";").replace(".", ",")
SAVED = {
    "bom": POINTS.encode("utf-8-sig"), "utf-16": POINTS.replace(",", "\t").encode("utf-16"),
    "utf-16-be": ("\ufeff" + POINTS).encode("utf-16-be"), "windows-1252": POINTS.encode("cp1252"),
    "crlf": POINTS.replace("\n", "\r\n"), "cr": POINTS.replace("\n", "\r"), "no-last-newline": POINTS.strip(),
    "decimal-commas": GERMAN, "sep-line": "sep=;\n" + GERMAN, "grouped": GERMAN.replace("1000", "1.000"),
    "spaced-groups": GERMAN.replace("1000", "1\u202f000"), "quoted-groups": POINTS.replace("1000.5", '"1,000.5"'),
    "title": "Trees by x and y\n\n# surveyed\n" + POINTS, "empty-rows": POINTS.replace("\n", "\n\n,,,,\n"),
    "padded": POINTS.replace(",", " ,\u00a0"), "trailing-commas": POINTS.replace("\n", ",,\n"),
    "headings": POINTS.replace("x,y,z,size,kind", 'X (m),"Y",Elevation,SIZE,Kind'),
    "numerals": POINTS.replace("400", "+4E2").replace("-3", "\u22123").replace(",0.5", ",.5"),
    "index-column": "".join(f"{i or ''},{line}\n" for i, line in enumerate(POINTS.splitlines())),
    "joined": POINTS.replace("400", "x,y,z,size,kind\n400"),
}


def save(project, name, content):
    (project.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def convert(project, sort, content, name="in.csv", into="out.csv", options="", **world):
    save(project, name, content)
    project.run(f'<read-{sort} id="r" file="{name}" {options}/><write in="r" file="{into}"/>', **world)
    return (project.out / into).read_text()


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


@pytest.mark.parametrize("form", SAVED)
def test_tables_as_people_save_them(project, form):
    assert convert(project, "points", SAVED[form]) == POINTS.replace("old oak", '"old oak"')


@pytest.mark.parametrize("content, cause", [
    ("", "empty"), ("1,2\n3,4\n", "no header"), ("x;y\n1,025;7\n", ':2: "1,025" in column "x" is ambiguous'),
    ("x;y\n1.025;7,5\n", "ambiguous"), ("x,y\n1,2\n1,5,2,5\n", ":3: expected 2 cells"), ("x,y,z\n1,2,3\n4,5", "found 2"),
    ('x,y,name\n1,2,"oak\n', "quote"), ("x,y\n3km,4\n", '"3km"'), ("x,y\nnan,4\n", "not a number"), ("x,y\n,4\n", "not a number"),
    ("x,y\n1e13,4\n", "1e12"), ("x,y,X\n1,2,3\n", "two columns"), ("x,y,a\x01\n1,2,3\n", "control"),
    (b"x,y\n\x00\x00\x00", "not a text file")])
def test_bad_tables_name_the_cause(project, content, cause):
    save(project, "in.csv", content)
    assert cause in project.error('<read-points id="r" file="in.csv"/><write in="r" file="out.csv"/>', expect=None)


@pytest.mark.parametrize("name, content, cause", [
    ("a.csv", "path,x,y\n1,0,0\n2,1,1\n1,2,2\n", ":2: this path has one point"), ("a.csv", "x,y,width\n0,0,-1\n1,1,1\n", "width of -1"),
    ("a.geojson", collection(feature("LineString", [[0, 0], [9, 9]]))[:-9], ":1: not valid JSON"),
    ("a.geojson", collection(feature("Point", [0, 0])), "read-points"), ("a.geojson", "[1, 2]", "GeoJSON object"),
    ("a.geojson", collection(feature("LineString", [[0, 0]])), "feature 1: a line has one position"),
    ("a.geojson", collection(feature("LineString", [[0, 0], ["1", 1]])), "two or three numbers"),
    ("a.geojson", collection(feature("LineString", [[0, 0], [1, 1]], downhill="no")), "without quotes")])
def test_bad_paths_name_the_cause(project, name, content, cause):
    save(project, name, content)
    assert cause in project.error(f'<read-paths id="r" file="{name}"/><write in="r" file="out.csv"/>', expect=1)


def test_numbers_keep_every_bit(project):
    numbers = np.random.default_rng(0).normal(size=(200, 3)) * 10.0 ** np.random.default_rng(1).integers(-30, 11, (200, 3))
    convert(project, "points", "x,y,z\n" + "".join(",".join(map(repr, row)) + "\n" for row in numbers.tolist()))
    assert np.array_equal(np.loadtxt(project.out / "out.csv", delimiter=",", skiprows=1), numbers)


@pytest.mark.parametrize("sort, table", [("points", POINTS), ("paths", PATHS), ("points", "x,y,z\n"), ("paths", "x,y\n")])
def test_geojson_gives_back_what_went_in(project, sort, table):
    assert convert(project, sort, convert(project, sort, table, into="out.geojson"), "in.geojson") == convert(project, sort, table)


def test_text_stays_text(project):
    texts = ["=1+1", "'@x", 'say "hi", twice', "two\nlines", "</title>&\\", "\x02"]
    source = collection(*(feature("Point", [500, -i], **{"=<name>": text}) for i, text in enumerate(texts)))
    table = convert(project, "points", source, "in.geojson")
    assert "'=<name>" in table and ",'=1+1\n" in table
    features = json.loads(convert(project, "points", table, into="out.geojson"))["features"]
    assert [f["properties"]["=<name>"] for f in features] == texts
    titles = ElementTree.fromstring(convert(project, "points", table, into="out.svg")).iterfind(".//{*}title")
    assert [title.text for title in titles][4] == "z: 0, =<name>: </title>&\\"


def test_every_sort_of_line_becomes_paths(project):
    ring = [[200, -200], [300, -200], [300, -300], [200, -200]]
    source = collection(feature("MultiLineString", [ring[:2], ring[1:]], Width=7, name="a"), feature("Polygon", [ring], name=3),
                        {"type": "Feature", "properties": None, "geometry": None})
    convert(project, "paths", source, "in.geojson", options='width="11"')
    assert [(len(line), *line[0]) for line in project.lines("out.csv")] == [(2, 200, 200, 0, 7), (3, 300, 200, 0, 7), (4, 200, 200, 0, 11)]
    assert "".join(row["name"] for row in project.rows("out.csv")) == "aaaaa3333"


@pytest.mark.parametrize("options, heights", [("", [4, 99, 12]), ('drape="true"', [4, 8, 12]), ('downhill="true"', [12, 12, 4])])
def test_the_ground_gives_missing_heights(project, options, heights):
    save(project, "in.csv", "x,y,z\n4,1,\n8,1,99\n12,1,\n")
    project.run(project.given([[0, 8, 16]] * 2) + f'<read-paths id="r" in="given" file="in.csv" {options}/><write in="r" file="r.csv"/>')
    assert project.lines("r.csv")[0][:, 2].tolist() == heights


def test_points_off_the_map_are_refused(project):
    save(project, "in.geojson", collection(feature("Point", [500, 500])))
    assert "off the map" in project.error('<read-points id="r" file="in.geojson"/><write in="r" file="r.csv"/>', expect=1)


def test_svg_frames_the_map(project):
    drawing = ElementTree.fromstring(convert(project, "paths", PATHS, into="out.svg", origin="-8 4", samples="129 65"))
    assert drawing.get("viewBox").replace(",", " ") == "-8 4 1024 512"
    assert [(line.get("points"), line.get("stroke-width")) for line in drawing] == [("10,20 300,40", "2.75"), ("50,600 70,80 9,9", "4")]


def test_cells_are_polygons_that_cover_the_map(project):
    project.run('<voronoi id="v" cell="200"/>' + "".join(f'<write in="v.cells" file="c.{e}"/>' for e in ("geojson", "svg", "csv")))
    rings = [np.array(f["geometry"]["coordinates"][0])[:, :2] for f in project.json("c.geojson")["features"]]
    assert len(rings) == len(project.rows("c.csv")) == len(ElementTree.parse(project.out / "c.svg").getroot())
    areas = [(ring[:-1, 0] * ring[1:, 1] - ring[:-1, 1] * ring[1:, 0]).sum() / 2 for ring in rings]
    assert min(areas) > 0 and np.isclose(sum(areas), np.ptp(np.concatenate(rings), axis=0).prod())
    report = subprocess.run([need("ogrinfo"), "-q", "-dialect", "sqlite", "-sql", "select sum(ST_IsValid(geometry)) as valid from c",
                             project.out / "c.geojson"], capture_output=True, text=True, check=True).stdout
    assert f"= {len(rings)}\n" in report


@pytest.mark.parametrize("placing", [None, "EPSG:32632 400000 5000000 400900 4999400", "EPSG:4326 7 0.006 7.009 0"])
def test_geojson_lies_over_the_geotiff(project, placing):
    ground = project.given(np.arange(54).reshape(6, 9), 100) + '<write in="given" file="plain.tif"/>'
    if placing:
        project.run(ground)
        system, *corners = placing.split()
        subprocess.run([need("gdal_translate"), "-q", "-a_srs", system, "-a_ullr", *corners, "out/plain.tif", "placed.tif"],
                       cwd=project.folder, check=True)
        ground = '<read id="given" file="placed.tif" spacing="100"/>'
    save(project, "in.csv", "x,y\n1000,-2000\n1840,-1460\n1349,-1751\n1351,-1749\n")
    project.run(ground + '<read-points id="r" in="given" file="in.csv"/><write in="r" file="r.geojson"/><write in="given" file="h.tif"/>',
                origin="1000 -2000")
    places = "".join("{} {}\n".format(*f["geometry"]["coordinates"]) for f in project.json("r.geojson")["features"])
    found = subprocess.run([need("gdallocationinfo"), "-valonly", "-geoloc", project.out / "h.tif"], input=places,
                           capture_output=True, text=True, check=True).stdout
    assert found.split() == ["0", "53", "21", "31"]

    project.run(ground + '<read-points id="r" in="given" file="out/r.geojson"/><write in="r" file="r.csv"/>', origin="1000 -2000")
    assert np.allclose([float(project.rows("r.csv")[1][key]) for key in "xy"], [1840, -1460])
