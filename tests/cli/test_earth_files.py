"""What files of surveys mean: formats, units, voids, doubts, and what GDAL may open."""
import gzip
import os
import zipfile

import numpy as np
import pytest
from PIL import Image

from project import ROOT, compile_plugin
from surveys import RAMP, info, survey, tool, with_attributes

FOOT = 1200 / 3937
COPY = '<write in="it" file="it.r32"/>'
HILLS = np.round(20000 + 9000 * np.sin(RAMP / 9))


def read(project, node, port="it"):
    """The samples, the spacing and the warnings."""
    told = project.run(f'{node}<write in="{port}" file="it.r32"/><stats in="{port}" file="it.json"/>').stderr
    return project.floats("it.r32", project.json("it.json")["samples"][0]), project.json("it.json")["spacing"], told


@pytest.mark.parametrize("name, options", [
    ("a.xyz", ""), ("a.bil", "-of ENVI"), ("a.flt", "-of EHdr"), ("a.bt", ""), ("a.img", ""), ("a.nc", ""), ("a.gpkg", ""),
    ("a.tif", "-co PROFILE=BASELINE -co TFW=YES"), ("a.png", "-ot UInt16 -a_scale 1 -a_offset 1e-9 -co WORLDFILE=YES")])
def test_formats_keep_heights_and_place(project, name, options):
    heights, spacing, told = read(project, survey(project, name, options=options) + '<write in="it" file="b.tif"/>')
    assert np.array_equal(heights, RAMP) and spacing == 10 and not told
    assert info(project, "out/b.tif")["geoTransform"] == [500000, 10, 0, 5000000, 0, -10]


def test_terragen_and_usgs_are_north_up(project):
    heights, spacing, _ = read(project, survey(project, "a.ter", options="-of Terragen -co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=300"))
    tool(project, "gdal_translate", "-of", "ENVI", "-unscale", "-ot", "Float32", "a.ter", "back.bin")
    assert np.allclose(heights.ravel(), np.fromfile(project.folder / "back.bin", "<f4")) and spacing == 10
    node = survey(project, "a.dem", options="-of USGSDEM -ot Int16", system="EPSG:4326", corner=(9, 0.0165), cell=0.001)
    assert np.array_equal(read(project, node)[0], RAMP)


def test_a_tile_is_the_same_in_an_archive(project):
    contents = np.add.outer(np.arange(1201), np.arange(1201)).astype(">i2").tobytes()
    (project.folder / "N43E007.hgt").write_bytes(contents)
    (project.folder / "N43E007.hgt.gz").write_bytes(gzip.compress(contents, 1))
    with zipfile.ZipFile(project.folder / "download.zip", "w") as archive:
        archive.writestr("srtm/N43E007.hgt", contents)
        archive.writestr("readme.txt", "Heights")
    plain, *packed = (read(project, f'<read id="it" file="{name}" bounds="7.1 43.1 7.2 43.2"/>')[0]
                      for name in ("N43E007.hgt", "N43E007.hgt.gz", "download.zip"))
    assert plain[0, 0] == 960 + 120 and all(np.array_equal(plain, other) for other in packed)


def test_a_finer_tile(project):
    with open(project.folder / "N00E007.hgt", "wb") as tile:
        tile.truncate(2 * 7201**2)
    assert read(project, '<read id="it" file="N00E007.hgt" bounds="7 0 7.01 0.01"/>')[0].shape == (73, 73)


@pytest.mark.parametrize("name, made, attributes, meters, spacing", [
    ("a.asc", dict(system="EPSG:2227+6360"), "", FOOT, 10 * FOOT),
    ("a.tif", dict(system="EPSG:2227"), 'height-unit="us-ft"', FOOT, 10 * FOOT),
    ("a.tif", dict(system="EPSG:2227+6360"), 'height-unit="m"', 1, 10 * FOOT),
    ("a.asc", dict(options="-a_scale 0.5"), "", 0.5, 10),
    ("a.tif", dict(options="-ot Int16 -a_scale 0.5"), 'height-unit="cm"', 0.005, 10),
    ("a.xyz", dict(corner=(9, 0.0165), cell=0.001), 'epsg="4326"', 1, 111.12),
    ("a.tif", dict(system="+proj=longlat +R=3396190", corner=(9, 0.165), cell=0.01), "", 1, 592.747),
    ("a.tif", dict(system="EPSG:3395", corner=(0, 8362863)), "", 1, 5)])
def test_units(project, name, made, attributes, meters, spacing):
    got = read(project, with_attributes(survey(project, name, **made), attributes) + '<write in="it" file="b.asc"/>')
    assert np.allclose(got[0], RAMP * meters) and got[1] == pytest.approx(spacing, rel=1e-4) and not got[2]
    assert np.allclose(read(project, '<read id="it" file="out/b.asc"/>')[0], RAMP * meters), "the .prj must not say feet"


def test_a_mask_or_alpha_marks_voids(project):
    known = RAMP > 120
    for options in ("-b 1 -mask 2", "-ot UInt16 -co ALPHA=YES"):
        node = survey(project, "a.tif", [RAMP * known, 65535 * known], options)
        assert np.array_equal(read(project, node, "it.valid")[0], known)
        assert np.array_equal(read(project, with_attributes(node, 'void-height="-2"'))[0], np.where(known, RAMP, -2))


@pytest.mark.parametrize("name", ["b.tif", "b.asc", "b.exr", "b.r32"])
def test_written_voids_come_back(project, name):
    project.run(project.given(np.where(RAMP > 120, RAMP, np.nan)) + f'<write in="given" valid="given.valid" file="{name}"/>')
    assert np.array_equal(read(project, f'<read id="it" file="out/{name}"/>', "it.valid")[0], RAMP > 120)
    assert "cannot mark" in project.error('<perlin id="p"/><write in="p" valid="1" file="b.png"/>')


@pytest.mark.parametrize("name, made, word, remedy", [
    ("a.tif", dict(heights=np.where(RAMP < 110, -9999, RAMP)), 'void="-9999"', 'void="-9999"'),
    ("a.tif", dict(heights=np.where(RAMP < 110, 1.70141e38, RAMP)), "void", 'void="1.70141e38"'),
    ("a.tif", dict(heights=RAMP / 200), "0 to 1", 'range="0 200"'),
    ("a.tif", dict(heights=HILLS, options="-ot UInt16"), "height-unit", 'height-unit="cm"'),
    ("a.tif", dict(options="-ot UInt16", system=None, corner=None), "range", 'height-unit="m"'),
    ("a.tif", dict(system=None, corner=(9, 45), cell=0.001), "epsg", 'epsg="4326"'),
    ("a.tif", dict(heights=[RAMP, RAMP]), "two bands", 'channel="2"')])
def test_a_doubt_names_what_settles_it(project, name, made, word, remedy):
    node = survey(project, name, **made)
    heights, _, told = read(project, node)
    assert word in told and abs(heights).max() < 1e5
    heights, _, told = read(project, with_attributes(node, remedy))
    assert not told and heights.min() >= 99 and heights.max() < 300


@pytest.mark.parametrize("name, kind", [("a.r16", "u2"), ("a.r32", "f4")])
def test_swapped_bytes_are_noticed(project, name, kind):
    (HILLS + 0.37).astype(">" + kind).tofile(project.folder / name)
    assert 'byte-order="big"' in read(project, f'<read id="it" file="{name}" range="0 1"/>')[2]
    assert not read(project, f'<read id="it" file="{name}" range="0 1" byte-order="big"/>')[2]


def test_raw_bytes_are_told_from_wider_samples(project):
    RAMP.astype("u1").tofile(project.folder / "a.raw")
    assert np.array_equal(read(project, '<read id="it" file="a.raw" range="0 255"/>')[0], RAMP)
    for wider in (HILLS[:16, :32].astype("<u2"), RAMP.astype("<f4")):
        wider.tofile(project.folder / "a.raw")
        assert "samples" in project.error('<read id="it" file="a.raw"/>' + COPY)


@pytest.mark.parametrize("name, options", [("a.bmp", {}), ("a.webp", {"lossless": True}), ("a.tif", {})])
def test_pictures(project, name, options):
    colors = np.dstack([RAMP, RAMP + 2, RAMP + 1]).astype("u1")
    Image.fromarray(colors).save(project.folder / name, **options)
    assert np.array_equal(read(project, f'<read id="it" file="{name}" range="0 255"/>')[0], RAMP + 1)
    project.run(f'<read id="it" file="{name}" as="color"/><write in="it" file="c.png"/>')
    assert np.array_equal(np.array(Image.open(project.out / "c.png"))[..., :3], colors)


def test_a_palette_gives_its_grays(project):
    picture = Image.fromarray(RAMP.astype("u1"))
    picture.putpalette(np.arange(255, -1, -1, dtype="u1").repeat(3).tobytes())
    picture.save(project.folder / "a.tif")
    assert np.allclose(read(project, '<read id="it" file="a.tif" range="0 255"/>')[0], 255 - RAMP, atol=1)


def test_channels_by_name(project):
    project.run('<perlin id="p"/><weights id="w" in="p"><layer name="low"/><layer name="high" height="0 9000"/></weights>'
                '<write in="w" file="w.tif"/><write in="w" file="w.exr"/><write in="w" file="%n.r32"/>')
    for name in ("w.tif", "w.exr"):
        assert np.array_equal(read(project, f'<read id="it" file="out/{name}" channel="high"/>')[0], project.floats("high.r32", 129))
    assert "high, low" in project.error('<read id="it" file="out/w.exr" channel="middle"/>' + COPY)
    node = survey(project, "a.nc", [RAMP, 2 * RAMP])
    assert "Band1, Band2" in project.error(node + COPY)
    assert np.array_equal(read(project, with_attributes(node, 'channel="Band2"'))[0], 2 * RAMP)


def test_a_short_raw_grid_is_not_padded(project):
    node = survey(project, "a.bil", options="-of ENVI")
    os.truncate(project.folder / "a.bil", 4000)
    assert "truncated" in project.error(node + COPY)


def test_text_that_gdal_would_misread(project):
    node = survey(project, "a.xyz")
    text = (project.folder / "a.xyz").read_text()
    (project.folder / "a.xyz").write_text(text, "utf-8-sig")
    assert np.array_equal(read(project, node)[0], RAMP)
    (project.folder / "a.xyz").write_text("X Y Z\n" + text.replace(" 101\n", " n/a\n"))
    assert "line 3" in project.error(node + COPY)
    quoted = "".join(",".join(f'"{word}"' for word in line.split()) + "\r\n" for line in text.splitlines())
    for encoding in ("ascii", "utf-16"):
        (project.folder / "a.xyz").write_text(quoted, encoding)
        assert np.array_equal(read(project, node)[0], RAMP)
    (project.folder / "a.xyz").write_text(quoted.replace('"101"', '"1,010"'))
    assert "comma" in project.error(node + COPY)


@pytest.mark.parametrize("name, options, sidecar", [
    ("a.flt", "-of EHdr", "a.hdr"), ("a.bil", "-of ENVI", "a.hdr"), ("a.tif", "-co PROFILE=BASELINE -co TFW=YES", "a.tfw"),
    ("a.png", "-ot UInt16 -co WORLDFILE=YES", "a.wld")])
def test_a_sidecar_reads_the_same_however_it_was_saved(project, name, options, sidecar):
    node = with_attributes(survey(project, name, options=options, cell=2.5), 'height-unit="m"')
    (project.folder / f"{name}.aux.xml").unlink(missing_ok=True)
    text = (project.folder / sidecar).read_text()
    ways = [text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode("utf-16")]
    for contents in ways + [text.replace(".", ",").encode()] * (name != "a.bil"):
        (project.folder / sidecar).write_bytes(contents)
        heights, spacing, told = read(project, node + '<write in="it" file="it.asc"/>')
        assert np.allclose(heights, RAMP) and spacing == 2.5 and "warning" not in told
        assert (project.folder / "out/it.asc").read_text().split()[4:6] == ["xllcorner", "500000"]


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("sidecars", [
    {"a.wld": "no numbers"}, {"a.wld": "2\n1\n1\n-2\n0\n0\n"}, {"a.wld": "2\n0\n0\n-2\nnan\n0\n"}, {"a.wld": "", "a.prj": ""},
    {"a.wld": "2\n0\n0\n-2\n500000\n5000000\n", "a.prj": 'GEOGCS["WGS 84"]'},
    {"a.wld": "", "{}.ovr": "rubbish", "{}.msk": "II*\0", "{}.aux.xml": "<PAM"}], ids=lambda _: "")
def test_a_picture_is_read_without_a_sidecar_of_no_use(project, name, sidecars):
    Image.fromarray(RAMP.astype(np.uint16)).save(project.folder / name)
    node = f'<read id="it" file="{name}" range="0 65535"/>'
    alone = read(project, node)
    for sidecar, text in sidecars.items():
        (project.folder / sidecar.format(name)).write_text(text)
    heights, spacing, told = read(project, node)
    assert np.array_equal(heights, alone[0]) and spacing == alone[1] and "ignored" in told


def test_a_prj_with_no_datum_is_passed_on(project):
    node = survey(project, "a.asc", system=None)
    text = 'PROJCS["A",GEOGCS["B",UNIT["Degree",0.017]],UNIT["Foot",0.3048]]'
    (project.folder / "a.prj").write_text(text)
    heights, spacing, told = read(project, node + '<write in="it" file="b.asc"/>')
    assert np.array_equal(heights, RAMP) and spacing == pytest.approx(3.048) and "no whole coordinate system" in told
    assert (project.folder / "out/b.prj").read_text().strip() == text


def vrt(source, band="", more=""):
    return f'<VRTDataset rasterXSize="33" rasterYSize="33"><VRTRasterBand dataType="Float32" band="1" {band}>{more}' \
        f'<SimpleSource><SourceFilename relativeToVRT="1">{source}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>'


@pytest.mark.parametrize("name, text, cause", [
    ("a.vrt", vrt("/vsimem/a.tif"), "no local file"), ("a.vrt", vrt("vrt://a.tif"), "no local file"),
    ("a.vrt", vrt("a.tif", 'subClass="VRTDerivedRasterBand"', "<PixelFunctionType>inv</PixelFunctionType>"), "no code"),
    ("a.vrt", vrt("a.vrt"), "refer to itself"), ("a.vrt", vrt("gone.tif"), "gone.tif"), ("a.vrt", vrt("a.rst"), "a.rst"),
    ("a.tif.msk", vrt("/vsimem/a.tif"), "no local file")], ids=lambda value: value if len(value) < 20 else "")
def test_a_vrt_only_joins_local_files_of_known_formats(project, name, text, cause):
    survey(project, "a.rst" if "a.rst" in text else "a.tif")
    (project.folder / name).write_text(text)
    assert cause in project.error(f'<read id="it" file="{name.removesuffix(".msk")}"/>' + COPY)


def test_files_behind_a_vrt_are_dependencies(project):
    survey(project, "a.flt", options="-of EHdr")
    (project.folder / "inner.vrt").write_text(vrt("a.flt"))
    (project.folder / "a.vrt").write_text(vrt("inner.vrt"))
    graph = '<read id="it" file="a.vrt"/><flow id="flow" in="it"/>'
    before = project.raster(graph, "flow", "--cache", "cache", "--depfile", "deps.d")
    assert all(name in (project.folder / "deps.d").read_text() for name in ("inner.vrt", "a.flt", "a.hdr", "a.prj"))
    survey(project, "a.flt", RAMP[::-1], "-of EHdr")
    assert not np.array_equal(project.raster(graph, "flow", "--cache", "cache"), before)


@pytest.mark.posix("it asks glibc's loader")
def test_plain_graphs_do_not_load_gdal(project):
    np.zeros((1201, 1201), ">i2").tofile(project.folder / "N43E007.hgt")
    project.run('<perlin id="p"/><write in="p" file="a.png"/>')
    graph = project.save('<read id="a" file="out/a.png"/><read id="b" file="N43E007.hgt" bounds="7 43 7.1 43.1"/>'
                         '<write in="a" file="a.tif"/><write in="b" file="b.tif"/>')
    for arguments in (["run", graph], ["nodes"], ["nodes", "read"]):
        loaded = project.call(*arguments, env={**os.environ, "LD_DEBUG": "files"}).stderr
        assert "libxml2" in loaded and "libgdal" not in loaded


OLD_READER = """#include <orograph/plugin.h>
typedef struct { const char *file; const oro_codec *codec; oro_source source; char guard[128]; } old;
static const oro_attr attrs[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "."), ORO_FILE(old, file, NULL, .doc = ".")};
static void prepare(void *self, oro_node *node) {
    old *o = self;
    memset(o->guard, 1, sizeof o->guard);
    o->source = (oro_source){.size = sizeof o->source, .type = ORO_HEIGHTMAP, .path = o->file, .stream = oro_open(node, o->file)};
    o->codec = oro_find_reader(node, o->file, ORO_HEIGHTMAP);
    o->codec->probe(node, &o->source);
    node->grid.width = o->source.width, node->grid.height = o->source.height;
}
static void build(void *self, oro_node *node) {
    old *o = self;
    o->codec->load(node, &o->source);
    if (memchr(o->guard, 0, sizeof o->guard)) oro_fail(node, "overwritten");
}
static void block(const void *self, const oro_block *b) { const old *o = self; o->codec->region(b->node, &o->source, b->rect, b->out); }
static const oro_node_type node = ORO_NODE(old, attrs, .name = "old.read", .prepare = prepare, .build = build, .block = block, .doc = ".");
ORO_PLUGIN(&node)
"""


def test_a_node_of_abi_1_reads_through_gdal_by_region(project):
    (project.folder / "plugins").mkdir()
    (project.folder / "old.c").write_text(OLD_READER)
    compile_plugin(project.folder / "old.c", project.folder / "plugins/old.so", headers=ROOT / "tests/abi-1")
    graph = project.save(survey(project, "a.tif").replace("read", "old.read") + COPY)
    project.call("run", graph, "-o", "out", "--block", 16, env={**os.environ, "OROGRAPH_PLUGIN_PATH": "plugins"})
    assert np.array_equal(project.floats("it.r32", 33), RAMP)
