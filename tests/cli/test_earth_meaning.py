"""Heights in other units and directions, voids that nothing declares, text grids, and the user's environment."""
import gzip
import os
import struct
import zipfile

import numpy as np
import pytest

from surveys import RAMP, info, read, refusal, survey, tool, with_attributes

FOOT = 1200 / 3937
REACH = np.hypot(*np.mgrid[-16:17, -16:17])


def edit(project, name, old, new):
    contents = (project.folder / name).read_bytes()
    assert old in contents
    (project.folder / name).write_bytes(contents.replace(old, new))


@pytest.mark.parametrize("name, system, meters", [("a.tif", "EPSG:32632+5715", -1), ("a.asc", "EPSG:32632+5715", -1),
                                                  ("a.tif", "EPSG:32632+6358", -FOOT)])
def test_depths_point_down(project, name, system, meters):
    node = survey(project, name, system=system)
    assert np.allclose(read(project, node + '<write in="it" file="b.tif"/><write in="it" file="b.asc"/>')[0], RAMP * meters)
    for written in ("b.tif", "b.asc"):
        assert np.allclose(read(project, f'<read id="it" file="out/{written}"/>')[0], RAMP * meters)
    assert np.allclose(read(project, with_attributes(node, 'height-unit="dm"'))[0], RAMP / -10)


def noted(project, name, band):
    (project.folder / f"{name}.aux.xml").write_text(f'<PAMDataset><PAMRasterBand band="1">{band}</PAMRasterBand></PAMDataset>')


def test_netcdf_says_depth_by_an_attribute(project):
    survey(project, "a.tif")
    noted(project, "a.tif", '<Metadata><MDI key="positive">down</MDI></Metadata>')
    tool(project, "gdal_translate", "a.tif", "a.nc")
    assert np.array_equal(read(project, '<read id="it" file="a.nc"/>')[0], -RAMP)


def test_a_unit_that_is_no_length_is_refused(project):
    node = survey(project, "a.tif")
    noted(project, "a.tif", "<UnitType>feet above datum</UnitType>")
    assert np.allclose(read(project, node)[0], RAMP * 0.3048)
    noted(project, "a.tif", "<UnitType>kelvin</UnitType>")
    assert "height-unit" in refusal(project, node)


@pytest.mark.parametrize("name, options", [("a.asc", ""), ("a.flt", "-of EHdr")])
@pytest.mark.parametrize("unit, meters", [("FEET", FOOT), ("100.0", 0.01), ("NO", 1)])
def test_arcinfo_names_its_unit_of_height(project, name, options, unit, meters):
    node = survey(project, name, options=options, system=None)
    (project.folder / "a.prj").write_text(f"Projection    UTM\nZone 10\nDatum NAD83\nZunits        {unit}\nUnits METERS\nParameters\n")
    assert np.allclose(read(project, node)[0], RAMP * meters)


def test_a_key_for_feet_beats_the_code_of_a_system_in_meters(project):
    node = survey(project, "a.tif", system="EPSG:26910+5703", options="-co GEOTIFF_VERSION=1.0")
    edit(project, "a.tif", struct.pack("<4H", 4099, 0, 1, 9001), struct.pack("<4H", 4099, 0, 1, 9003))
    assert np.allclose(read(project, node)[0], RAMP * FOOT)


def test_a_vrt_has_the_unit_of_its_files(project):
    survey(project, "a.tif")
    noted(project, "a.tif", "<UnitType>ft</UnitType>")
    tool(project, "gdalbuildvrt", "a.vrt", "a.tif")
    assert np.allclose(read(project, '<read id="it" file="a.vrt"/>')[0], RAMP * 0.3048)
    survey(project, "b.tif", system="EPSG:26910+6360")
    tool(project, "gdalwarp", "-t_srs", "EPSG:26910", "b.tif", "b.vrt")
    assert np.allclose(read(project, '<read id="it" file="b.vrt"/>')[0], RAMP * FOOT)


def test_a_vrt_may_warp_an_overview(project):
    survey(project, "a.tif", RAMP[:32, :32])
    tool(project, "gdaladdo", "-r", "average", "a.tif", "2")
    tool(project, "gdalwarp", "-tr", 20, 20, "a.tif", "a.vrt")
    assert "OVERVIEW_LEVEL" in (project.folder / "a.vrt").read_text()
    assert np.allclose(read(project, '<read id="it" file="a.vrt"/>')[0], RAMP[:32:2, :32:2] + 1.5)


def test_grads_are_not_degrees(project):
    node = survey(project, "a.tif", system="EPSG:4807", corner=(1, 50.0165), cell=0.001)
    assert read(project, node + '<write in="it" file="b.tif"/>')[1] == pytest.approx(0.0009 * 111120 * np.cos(np.pi / 4))
    assert info(project, "out/b.tif")["geoTransform"][:2] == pytest.approx([0.9, 0.0009])
    assert "+pm=paris" in info(project, "out/b.tif")["coordinateSystem"]["proj4"]


def test_an_equal_area_map_is_brought_to_scale(project):
    north = 6371000 * np.sin(np.radians(60))
    heights, spacing, _ = read(project, survey(project, "a.tif", system="+proj=cea +R=6371000", corner=(0, north + 165)))
    assert spacing == pytest.approx(5, rel=1e-3) and heights.shape == (129, 33)


@pytest.mark.parametrize("spelling", ["degree_east", "degrees_E", "degree_E", "degreesE", "degreeE"])
def test_each_spelling_of_degrees(project, spelling):
    node = survey(project, "a.tif", system=None, corner=(9, 0.0165), cell=0.001, options=f"-mo lon#units={spelling}")
    assert read(project, node)[1] == pytest.approx(111.12)


@pytest.mark.parametrize("mark, options", [(-32768, "-ot Int16"), (-9999, ""), (-999999, ""), (1.70141e38, ""),
                                           (65535, "-ot UInt16"), (9999, "")])
def test_voids_that_nothing_declares(project, mark, options):
    node = survey(project, "a.tif", np.where(REACH < 4, mark, RAMP), options)
    heights, _, told = read(project, node)
    assert np.allclose(heights, RAMP, atol=0.05) and not told
    assert np.array_equal(read(project, node, "it.valid")[0], REACH >= 4)


def test_a_trench_keeps_the_depth_that_looks_like_a_mark(project):
    trench = -9850 - RAMP
    assert -9999 in trench and read(project, survey(project, "a.tif", trench), "it.valid")[0].all()


def test_an_alpha_band_of_floats_marks_voids(project):
    survey(project, "a.tif")
    tool(project, "gdalwarp", "-dstalpha", "-te", 499900, 4999670, 500330, 5000000, "-tr", 10, 10, "a.tif", "b.tif")
    valid = read(project, '<read id="it" file="b.tif"/>', "it.valid")[0]
    assert not valid[:, :10].any() and valid[:, 10:].all()


@pytest.mark.parametrize("sea", [0, 500])
def test_the_void_around_an_island_is_sea_and_its_crater_is_not(project, sea):
    island = np.where((REACH < 12) & (REACH > 3), sea + 25 * (12.1 - REACH), np.nan)
    heights = project.raster(survey(project, "a.tif", island), **{"sea-level": sea})
    assert (heights[REACH >= 12] == sea).all() and heights[REACH <= 3].min() > sea + 190


def test_the_void_around_an_inland_survey_is_land(project):
    assert read(project, survey(project, "a.tif", np.where(REACH < 12, RAMP, np.nan)))[0].min() > 100


def rows(form="{x} {y} {z}", order=lambda row: 0, keep=lambda z: True):
    cells = [(500005 + 10 * x, 4999995 - 10 * y, RAMP[y, x] + 0.5) for y in range(33) for x in range(33)]
    return "".join(form.format(x=x, y=y, z=z, depth=-z) + "\n" for x, y, z in sorted(cells, key=order) if keep(z))


@pytest.mark.parametrize("name, text, encoding", [
    ("a.txt", rows(), "utf-8-sig"), ("a.tsv", "X\tY\tZ\n" + rows("{x}\t{y}\t{z}"), "utf-16"), ("a.xyz", rows(order=tuple), "ascii"),
    ("a.xyz", rows(order=hash), "ascii"), ("a.csv", rows('"{x}","{y}","{z}"\r'), "ascii"), ("a.xyz", rows("  {x}, {y}, {z}"), "ascii"),
    ("a.csv", "Höhen;;\n;;\nid;Northing;Easting;Höhe\n" + rows("7;{y};{x};{z}").replace(".", ","), "cp1252"),
    ("a.xyz", "# x y depth\n" + rows(), "ascii")], ids=lambda value: value if len(value) < 12 else "")
def test_a_grid_of_rows_reads_the_same_however_it_was_saved(project, name, text, encoding):
    (project.folder / name).write_bytes(text.encode(encoding))
    heights, spacing, told = read(project, f'<read id="it" file="{name}"/><write in="it" file="b.tif"/>')
    assert np.array_equal(heights, (RAMP + 0.5) * (-1 if "depth" in text else 1)) and spacing == 10 and not told
    assert info(project, "out/b.tif")["geoTransform"] == [500000, 10, 0, 5000000, 0, -10]


def test_a_grid_of_rows_may_be_packed_and_lack_some(project):
    text = rows(keep=lambda z: z != 150.5)
    (project.folder / "a.txt.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(project.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("readme.txt", "Heights")
        archive.writestr("dgm/tile.txt", text)
    for name in ("a.txt.gz", "a.zip"):
        assert np.array_equal(read(project, f'<read id="it" file="{name}"/>', "it.valid")[0], RAMP != 150)


@pytest.mark.parametrize("text, cause", [
    ("X Y Z\n" + rows().replace(" 101.5\n", " n/a\n"), "line 3"), (rows().replace(" 101.5\n", " 1,010\n"), "ambiguous"),
    ("x y z\n" + rows().replace("500005", "?", 1), "line 2"),
    (rows("{x},{y},{z}").replace(",101.5\n", ",1,010.5\n"), "line 2"), (rows() + "500005 4999995 7\n", "two heights"),
    (rows() + "500009.37 4999991.11 7\n", "regular grid"), ("Dear reader\n", "no rows")], ids=lambda _: "")
def test_rows_that_make_no_grid_are_refused(project, text, cause):
    (project.folder / "a.xyz").write_text(text)
    assert cause in refusal(project, '<read id="it" file="a.xyz"/>')


def test_the_environment_hides_no_sidecar(project):
    graph = project.save(survey(project, "a.tif", options="-co PROFILE=BASELINE -co TFW=YES") + '<stats in="it" file="it.json"/>')
    hiding = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_GEOREF_SOURCES": "INTERNAL", "GDAL_PAM_ENABLED": "NO"}
    project.call("run", graph, "-o", "out", env=os.environ | hiding)
    assert project.json("it.json")["spacing"] == 10


def test_a_foreign_proj_database_is_refused_or_passed_over(project):
    graph = project.save(survey(project, "a.tif", system="EPSG:2229+6360") + '<stats in="it" file="it.json"/>')
    foreign = dict.fromkeys(("PROJ_DATA", "PROJ_LIB"), str(project.folder))
    done = project.call("run", graph, "-o", "out", expect=None, env=os.environ | foreign)
    assert "PROJ_DATA" in done.stderr if done.returncode else project.json("it.json")["spacing"] == pytest.approx(10 * FOOT)
