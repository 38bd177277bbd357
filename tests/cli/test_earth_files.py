"""What files of surveys mean: formats, units, voids, doubts, and what GDAL may open."""
import gzip
import os
import zipfile

import numpy as np
import pytest
from PIL import Image

from surveys import RAMP, info, read, refusal, survey, tool, with_attributes

FOOT = 1200 / 3937
COPY = '<write in="it" file="it.r32"/>'
HILLS = np.round(20000 + 9000 * np.sin(RAMP / 9))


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
    assert np.allclose(read(project, '<read id="it" file="out/b.asc"/>')[0], RAMP * meters), "the .prj must say meters"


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


@pytest.mark.parametrize("made, word, remedy", [
    (dict(heights=HILLS, options="-ot UInt16"), "height-unit", 'height-unit="cm"'),
    (dict(system="EPSG:2227"), "height-unit", 'height-unit="m"'),
    (dict(system=None, corner=(9, 45), cell=0.001), "epsg", 'epsg="4326"'),
    (dict(corner=None, options="-gcp 0 0 5 5 -gcp 9 0 50 5 -gcp 0 9 5 50"), "control points", 'spacing="5"'),
    (dict(heights=[RAMP * 9, RAMP]), "two bands", 'channel="2"'), (dict(heights=[RAMP * 9, RAMP]), "two bands", 'channel="g"')])
def test_a_doubt_is_refused_and_names_what_settles_it(project, made, word, remedy):
    node = survey(project, "a.tif", **made)
    assert word in refusal(project, node)
    heights, _, told = read(project, with_attributes(node, remedy))
    assert not told and heights.min() >= 99 and heights.max() < 300


@pytest.mark.parametrize("name, kind, attributes", [("a.r16", "u2", 'range="0 65535"'), ("a.r32", "f4", "")])
def test_swapped_bytes_are_refused_unless_the_order_is_given(project, name, kind, attributes):
    (HILLS + 0.37).astype(">" + kind).tofile(project.folder / name)
    node = f'<read id="it" file="{name}" {attributes}/>'
    assert 'byte-order="big"' in project.error(node + COPY)
    assert np.allclose(read(project, with_attributes(node, 'byte-order="big"'))[0], HILLS, atol=0.5)
    assert not read(project, with_attributes(node, 'byte-order="little"'))[2]


def test_integers_are_not_taken_for_floats(project):
    for values in (HILLS, HILLS * 65536):
        values.astype("<u4").tofile(project.folder / "a.r32")
        assert "integers" in project.error('<read id="it" file="a.r32"/>' + COPY)
    bell = 500 * np.exp(-np.hypot(*np.mgrid[-16:17, -16:17]) ** 2 / 3)
    assert np.array_equal(read(project, project.given(bell, name="it"))[0], bell.astype("f4"))


def test_a_raw_file_shows_the_size_of_its_samples(project):
    for values, attributes in ((RAMP.astype("u1"), 'range="0 255"'), (RAMP.astype("<f4"), ""), (np.float32(HILLS / 7), ""),
                               (np.float32(RAMP[:9] / 3), 'samples="33 9"')):
        values.tofile(project.folder / "a.raw")
        assert np.array_equal(read(project, f'<read id="it" file="a.raw" {attributes}/>')[0], values)
    HILLS[:16, :32].astype("<u2").tofile(project.folder / "a.raw")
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
    (project.folder / "a.hdr").unlink()
    assert ".hdr" in project.error(node + COPY)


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
@pytest.mark.parametrize("sidecars, cause", [
    ({"a.wld": "no numbers"}, "six numbers"), ({"a.wld": "2\n1\n0\n-2\n0\n0\n"}, "sheared"),
    ({"a.wld": "2\n0\n0\n-2\nnan\n0\n"}, "position"),
    ({"a.wld": "2\n0\n0\n-2\n500000\n5000000\n", "a.prj": 'GEOGCS["WGS 84"]'}, "coordinate system")], ids=lambda _: "")
def test_faulty_georeferencing_is_refused_unless_the_graph_gives_the_scale(project, name, sidecars, cause):
    Image.fromarray(RAMP.astype(np.uint16)).save(project.folder / name)
    node = f'<read id="it" file="{name}" range="0 65535"/>'
    for sidecar, text in sidecars.items():
        (project.folder / sidecar).write_text(text)
    assert cause in project.error(node + COPY)
    heights, spacing, told = read(project, with_attributes(node, 'spacing="7"'))
    assert np.array_equal(heights, RAMP) and spacing == 7 and not told


def test_a_damaged_sidecar_is_refused_if_it_could_matter(project):
    node = survey(project, "a.tif")
    (project.folder / "a.tif.ovr").write_text("II*\0")
    assert np.array_equal(read(project, node)[0], RAMP)
    for sidecar, text in (("a.tif.msk", "II*\0"), ("a.tif.aux.xml", "<PAM")):
        (project.folder / sidecar).write_text(text)
        assert sidecar in project.error(node + COPY).lower()
        (project.folder / sidecar).unlink()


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


def test_files_read_in_one_run_keep_their_own_systems(project):
    """A system is remembered by its GeoTIFF keys, which a sidecar may overrule."""
    systems = {"a": "EPSG:32632", "b": "EPSG:32632", "c": "EPSG:32632", "d": "+proj=tmerc +lon_0=7", "e": "+proj=tmerc +lon_0=8"}
    for name, system in systems.items():
        survey(project, f"{name}.tif", system=system)
    (project.folder / "c.tif.aux.xml").write_text("<PAMDataset><SRS>EPSG:32633</SRS></PAMDataset>")
    project.run("".join(f'<read id="{name}" file="{name}.tif" origin="0 0"/><write in="{name}" file="{name}.tif"/>' for name in systems))
    for name, words in zip(systems, ("zone=32", "zone=32", "zone=33", "lon_0=7", "lon_0=8")):
        assert words in info(project, f"out/{name}.tif")["coordinateSystem"]["proj4"]
