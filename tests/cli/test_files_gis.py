"""GeoTIFF, ESRI ASCII and EXR, made and judged by GDAL's and OpenEXR's own tools."""
import json
import struct
import subprocess

import numpy as np
import pytest

from project import MODULE_FOLDER, missing, need

ROWS, COLUMNS = 37, 50
HEIGHTS = np.random.default_rng(5).integers(1, 120, (ROWS, COLUMNS)).astype(float)
UTM = "-a_srs EPSG:32632 -a_ullr 400000 5000370 400500 5000000"
COPY = '<write in="it" file="it.r32"/>'


@pytest.fixture(autouse=True)
def optional_modules():
    for module in ("gis", "exr"):
        if not any(MODULE_FOLDER.glob(f"{module}.*")):
            missing(f"the library of the {module} codec")


def tool(project, program, *arguments):
    return subprocess.run([need(program), *arguments], cwd=project.folder, capture_output=True, text=True, check=True).stdout


def translate(project, options, name="a.tif", bands=(HEIGHTS,)):
    """Has GDAL write a file, and returns the node that reads it."""
    np.array(bands, "<f4").tofile(project.folder / "source.bin")
    (project.folder / "source.hdr").write_text(
        f"ENVI\nsamples = {COLUMNS}\nlines = {ROWS}\nbands = {len(bands)}\ndata type = 4\ninterleave = bsq\nbyte order = 0\n")
    tool(project, "gdal_translate", *options.split(), "source.bin", name)
    return f'<read id="it" file="{name}"/>'


def info(project, name):
    return json.loads(tool(project, "gdalinfo", "-json", "-proj4", name))


def gdal_samples(project, name):
    tool(project, "gdal_translate", "-of", "ENVI", "-ot", "Float32", "-co", "INTERLEAVE=BSQ", name, "back.bin")
    return np.fromfile(project.folder / "back.bin", "<f4")


@pytest.mark.parametrize("options", [
    "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3 -co ENDIANNESS=BIG", "-ot Float64 -co BIGTIFF=YES -co ENDIANNESS=BIG",
    "-ot Int16 -co COMPRESS=LZW -co PREDICTOR=2 -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32", "-ot Float32 -co NBITS=16",
    "-ot UInt32 -co COMPRESS=ZSTD -co BLOCKYSIZE=5", "-ot Byte -co COMPRESS=PACKBITS", "-ot UInt16 -co NBITS=11",
    "-ot UInt32 -co NBITS=24", "-ot Float64 -co COMPRESS=LZW -co PREDICTOR=3", "-ot Int32 -mo AREA_OR_POINT=Point"])
def test_every_layout_reads_the_same(project, options):
    assert np.array_equal(project.raster(translate(project, f"{UTM} {options}")), HEIGHTS)
    assert project.json("it.json")["spacing"] == 10


@pytest.mark.parametrize("kind, nodata", [("Int16", -32768), ("Float32", np.nan), ("Float32", -3.4028234663852886e38)])
def test_no_data_is_a_void(project, kind, nodata):
    heights = HEIGHTS - 60
    heights[:20, :20] = nodata
    read = translate(project, f"{UTM} -ot {kind} -a_nodata {nodata} -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16 -co SPARSE_OK=YES",
                     bands=[heights])
    valid = project.raster(read, "it.valid") > 0
    assert np.array_equal(valid, heights > -100) and np.array_equal(project.raster(read)[valid], heights[valid])


@pytest.mark.parametrize("interleave", ["PIXEL", "BAND"])
def test_a_band_can_be_chosen(project, interleave):
    read = translate(project, f"-ot Byte -co INTERLEAVE={interleave}", bands=[HEIGHTS + 5, HEIGHTS, HEIGHTS + 9])
    assert "channel" in project.error(read + COPY, expect=1)
    assert np.array_equal(project.raster(read.replace("/>", ' channel="g" height-unit="m"/>')), HEIGHTS)


@pytest.mark.parametrize("options, spacing, heights", [
    ("-a_srs EPSG:3857 -a_ullr 0 8399922.9 500 8399552.9", 5, HEIGHTS),
    ("-a_srs EPSG:4326 -a_ullr 7 60.0185 7.1 59.9815", 111.12, HEIGHTS),
    ("-a_srs EPSG:2227+6360 -a_ullr 0 370 500 0", 12000 / 3937, HEIGHTS * 1200 / 3937),
    (UTM + " -ot UInt16 -a_scale 0.5 -a_offset -20", 10, HEIGHTS / 2 - 20),
    ("-a_ullr 0 0 500 370", 10, HEIGHTS[::-1])])
def test_units_become_meters(project, options, spacing, heights):
    assert np.allclose(project.raster(translate(project, options)), heights)
    assert project.json("it.json")["spacing"] == pytest.approx(spacing, rel=1e-6)


@pytest.mark.parametrize("source, options, target", [
    ("a.tif", UTM + " -mo AREA_OR_POINT=Point", "b.tif"), ("a.asc", UTM, "b.tif"), ("a.asc", UTM, "b.asc"),
    ("a.tif", "-a_srs EPSG:4326 -a_ullr 7 44 7.5 43.63", "b.asc"), ("a.asc", "-a_srs EPSG:4269 -a_ullr -99 44 -98.5 43.63", "b.tif")])
def test_georeferencing_survives_a_filter(project, source, options, target):
    read = translate(project, options, source).replace("/>", ' spacing="3" origin="90 -70"/>')
    project.run(read + f'<combine id="raised" a="it" b="0.25" op="add"/><write in="raised" file="{target}"/>')
    before, after = info(project, source), info(project, f"out/{target}")
    assert np.allclose(after["geoTransform"], before["geoTransform"], rtol=1e-12)
    assert after["coordinateSystem"]["proj4"] == before["coordinateSystem"]["proj4"]
    assert np.array_equal(gdal_samples(project, f"out/{target}"), HEIGHTS.ravel() + 0.25)


def test_a_tile_of_a_resampled_survey_lies_where_it_should(project):
    np.zeros((1201, 1201), ">i2").tofile(project.folder / "N43E007.hgt")
    project.run('<read id="it" file="N43E007.hgt"/><write in="it" file="%x_%y.tif" tile="601"/>')
    tile, down = info(project, "out/1_1.tif"), 1 / round(1200 / np.cos(np.radians(43.5)))
    assert np.allclose(tile["geoTransform"], [7.5 - 0.5 / 1200, 1 / 1200, 0, 44 - 599.5 * down, 0, -down], rtol=1e-12)
    assert "+proj=longlat +datum=WGS84" in tile["coordinateSystem"]["proj4"]


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_a_made_up_world_is_north_up(project, name):
    heights = project.raster(f'<perlin id="it"/><write in="it" file="{name}"/>', samples="257 300", origin="100 40")
    assert info(project, f"out/{name}")["geoTransform"] == [98, 4, 0, -38, 0, -4]
    assert np.array_equal(gdal_samples(project, f"out/{name}"), heights.ravel())
    assert np.array_equal(project.raster(f'<read id="it" file="out/{name}"/>'), heights)


@pytest.mark.posix("Windows allows no < in a name")
def test_layers_keep_their_names(project):
    project.run('<perlin id="p"/><weights id="w" in="p"><layer name="s&amp;&lt;t"/><layer name="high" height="0 9000"/></weights>'
                '<write in="w" file="w.tif"/><write in="w" file="w.exr"/><write in="w" file="%n.r32"/>')
    assert [band["description"] for band in info(project, "out/w.tif")["bands"]] == ["s&<t", "high"]
    assert np.array_equal(gdal_samples(project, "out/w.tif").reshape(2, 129, 129)[1], project.floats("high.r32", 129))
    assert "high, 32-bit floating-point" in tool(project, "exrheader", "out/w.exr")
    assert "channel" in project.error('<read id="it" file="out/w.exr"/>' + COPY)


@pytest.mark.parametrize("compression", ["none", "rle", "zip", "piz"])
def test_exr_survives_a_trip_through_openexr(project, compression):
    project.run(project.given(HEIGHTS / 7) + '<write in="given" file="a.exr"/>')
    tool(project, "exrmaketiled", "-t", "16", "24", "-z", compression, "out/a.exr", "tiled.exr")
    for name in ("out/a.exr", "tiled.exr"):
        assert np.array_equal(project.raster(f'<read id="it" file="{name}"/>'), (HEIGHTS / 7).astype("f4"))


@pytest.mark.parametrize("compression", ["b44", "b44a"])
def test_float_channels_under_b44_are_read_rightly_or_refused(project, compression):
    project.run('<perlin id="t"/><colorize id="c" in="t"/><write in="c" file="a.exr"/>', samples=65)
    tool(project, "exrmaketiled", "-z", compression, "out/a.exr", "b44.exr")
    if "3.1." in tool(project, "pkg-config", "--modversion", "OpenEXR"):
        assert "save it with ZIP" in project.error('<read id="it" file="b44.exr" channel="g"/>' + COPY)
    else:
        assert np.array_equal(*(project.raster(f'<read id="it" file="{name}" channel="g"/>') for name in ("b44.exr", "out/a.exr")))


def half_exr(planes, top):
    """Scan lines of half floats, whose window starts at row `top`."""
    def attribute(name, kind, data):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(data)) + data

    names, window = sorted(planes), struct.pack("<4i", 3, top, COLUMNS + 2, top + ROWS - 1)
    header = b"v/1\x01\x02\0\0\0" + b"".join(attribute(*item) for item in [
        ("channels", "chlist", b"".join(name.encode() + struct.pack("<x4i", 1, 0, 1, 1) for name in names) + b"\0"),
        ("compression", "compression", b"\0"), ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", struct.pack("<f", 1))]) + b"\0"
    lines = [struct.pack("<2i", top + y, 2 * COLUMNS * len(names)) + np.array([planes[name][y] for name in names], "<f2").tobytes()
             for y in range(ROWS)]
    return header + (len(header) + 8 * ROWS + len(lines[0]) * np.arange(ROWS)).astype("<u8").tobytes() + b"".join(lines)


@pytest.mark.parametrize("names", ["Y", "RGB", "RGBA"])
def test_exr_gives_y_or_red_of_half_floats(project, names):
    (project.folder / "a.exr").write_bytes(half_exr({name: HEIGHTS + i for i, name in enumerate(names)}, top=-5))
    assert np.array_equal(project.raster('<read id="it" file="a.exr"/>'), HEIGHTS)
    assert np.array_equal(project.raster('<read id="it" file="a.exr" channel="b" range="0 2"/>'), 2 * (HEIGHTS + 2 * (names != "Y")))


@pytest.mark.parametrize("name", ["a.tif", "a.exr"])
def test_a_file_cut_short_or_mislabeled_is_refused_before_the_run(project, name):
    project.run(project.given(HEIGHTS) + f'<write in="given" file="{name}"/>')
    whole = (project.out / name).read_bytes()
    for contents in (whole[:-1], whole[:len(whole) // 2], whole[:60], whole[:4], b"no image at all"):
        (project.folder / name).write_bytes(contents)
        assert name in project.error(f'<read id="it" file="{name}"/>' + COPY)


@pytest.mark.parametrize("tag", [256, 257])
def test_a_tiff_that_overstates_its_size_is_refused(project, tag):
    project.run(project.given(HEIGHTS) + '<write in="given" file="a.tif"/>')
    entry = struct.pack("<HHI", tag, 4, 1)
    before, _, after = (project.out / "a.tif").read_bytes().partition(entry)
    (project.folder / "a.tif").write_bytes(before + entry + struct.pack("<I", 40000) + after[4:])
    assert "a.tif" in project.error('<read id="it" file="a.tif"/>' + COPY)
