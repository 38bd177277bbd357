"""read: PNG, raw, SRTM and ESRI ASCII files, their place in the world, and their voids."""
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image
from scipy import sparse
from scipy.sparse.linalg import spsolve

ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
GRID = "ncols 3\nnrows 2\nxllcorner 500\nyllcorner 700\ncellsize 2.5\nNODATA_value -9999\n1.5 -2.25 3\n4 5.125 1025\n"


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(pixels, depth=16, color_type=0, interlace=False, extra=b"", size=None):
    """A PNG file of stored values, by row, column and perhaps channel."""
    def line(values):
        bits = values.ravel()[:, None] >> np.arange(depth)[::-1] & 1
        return b"\0" + np.packbits(bits).tobytes()

    passes = [pixels[y::dy, x::dx] for x, y, dx, dy in (ADAM7 if interlace else [(0, 0, 1, 1)])]
    header = struct.pack(">IIBBBBB", *(size or pixels.shape[1::-1]), depth, color_type, 0, 0, interlace)
    data = zlib.compress(b"".join(line(row) for part in passes if part.size for row in part))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + chunk(b"IDAT", data) + chunk(b"IEND", b"")


def node(project, name, contents, attributes=""):
    (project.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return f'<read id="it" file="{name}" {attributes}/>'


def refusal(project, nodes, expect=3):
    return project.error(nodes + '<write in="it" file="it.r32"/>', expect=expect)


def levels(*shape, depth=16):
    return np.random.default_rng(1).integers(0, 2**depth, shape)


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("color_type, depth, channels", [(0, 1, 1), (0, 2, 1), (0, 4, 1), (0, 8, 1), (0, 16, 1), (2, 8, 3),
                                                         (2, 16, 3), (4, 8, 2), (4, 16, 2), (6, 8, 4), (6, 16, 4)])
def test_every_kind_of_png_gives_its_stored_values(project, color_type, depth, channels, interlace):
    pixels = levels(11, 13, channels, depth=depth)
    gamma = chunk(b"gAMA", struct.pack(">I", 45455))
    channel = {1: "r", 2: "a", 3: "b", 4: "a"}[channels]
    read = node(project, "a.png", png(pixels, depth, color_type, interlace, gamma), f'range="-5 95" channel="{channel}"')
    assert np.allclose(project.raster(read), pixels[..., -1] / (2**depth - 1) * 100 - 5, atol=1e-5)


def test_a_palette_of_grays_is_gray(project):
    grays, indices = np.array([200, 0, 31, 255], "u1"), levels(5, 7, depth=2)
    read = node(project, "a.png", png(indices, 2, 3, extra=chunk(b"PLTE", grays.repeat(3).tobytes())), 'range="0 255"')
    assert np.array_equal(project.raster(read), grays[indices])


def test_a_color_image_needs_a_choice(project):
    message = refusal(project, node(project, "a.png", png(levels(4, 4, 3), 16, 2), 'range="0 1"'), expect=1)
    assert "channel" in message and "encoding" in message
    assert "alpha" in refusal(project, '<read id="it" file="a.png" channel="a"/>')
    assert "8-bit" in refusal(project, '<read id="it" file="a.png" encoding="terrarium"/>')


def test_map_tiles_follow_their_formulas_and_clear_pixels_are_voids(project):
    pixels = levels(6, 6, 4, depth=8) | [0, 0, 0, 1]
    pixels[..., 0] %= 128
    pixels[2, 3, 3] = 0
    r, g, b, alpha = pixels.transpose(2, 0, 1)
    for encoding, meters in {"terrarium": 256 * r + g + b / 256 - 32768, "terrain-rgb": -10000 + 0.1 * (65536 * r + 256 * g + b)}.items():
        read = node(project, "a.png", png(pixels, 8, 6), f'encoding="{encoding}"')
        assert np.array_equal(project.raster(read)[alpha > 0], meters.astype("f4")[alpha > 0])
    assert np.array_equal(project.raster(read, "it.valid"), alpha > 0)


def test_japans_tiles_are_centimeters_with_a_sign(project):
    meters = np.array([[0, 3776.24, 12.5], [-4.07, np.nan, 1]])
    level = np.where(np.isnan(meters), 2**23, np.round(100 * np.nan_to_num(meters))).astype(int) % 2**24
    contents = png(level[..., None] >> [16, 8, 0] & 255, 8, 2)
    heights = project.raster(node(project, "a.png", contents, 'encoding="gsi" void-height="-1"'))
    assert np.allclose(heights, np.nan_to_num(meters, nan=-1))
    assert "gsi" in refusal(project, node(project, "a.png", contents, 'encoding="terrain-rgb"'), expect=1)


@pytest.mark.parametrize("name", ["a.png", "a.bmp"])
def test_a_stray_pixel_among_grays_is_filled_in(project, name):
    ramp = np.add.outer(np.arange(40), 2 * np.arange(40))
    colors = np.dstack([ramp] * 3).astype("u1")
    colors[7, 9] = 255, 0, 0
    Image.fromarray(colors).save(project.folder / name)
    assert np.allclose(project.raster(f'<read id="it" file="{name}" range="0 255"/>'), ramp, atol=0.01)


@pytest.mark.parametrize("name, kind, full_scale", [("a.png", "u2", 65535), ("a.tif", "u2", 65535), ("a.tif", "f4", 1), ("a.r32", "f4", 1),
                                                    ("a.r16", "u2", 65535), ("a.exr", "f4", 1)])
def test_a_picture_without_a_scale_is_a_mask_until_it_gets_one(project, name, kind, full_scale):
    stored = (np.add.outer(np.arange(33), np.arange(33)) / 80 * full_scale).astype(kind)
    if name == "a.exr":
        project.run(project.given(stored) + '<write in="given" file="a.exr"/>')
        (project.out / name).rename(project.folder / name)
    elif name.startswith("a.r"):
        stored.tofile(project.folder / name)
    else:
        Image.fromarray(stored).save(project.folder / name)
    read = f'<read id="it" file="{name}" %s/><export in="it" engine="unity"/>'
    assert np.allclose(project.raster(f'<read id="it" file="{name}"/>'), stored / full_scale)
    assert "range" in project.error(read % "")
    assert np.allclose(project.raster(read % 'range="0 50"'), stored / full_scale * 50)


def test_an_image_without_a_scale_spans_the_world(project):
    read = node(project, "a.png", png(levels(5, 9, depth=8), 8))
    assert "terrac" in project.run(read.replace("/>", ' range="0 9"/><stats in="it" file="s.json"/>')).stderr
    assert not project.run(read + '<stats in="it" file="s.json"/>', origin="30 40").stderr
    stats = project.json("s.json")
    assert stats["max"] <= 1 and (stats["samples"], stats["spacing"], stats["origin"]) == ([9, 5], 128, [30, 40])


def test_a_mask_covers_the_whole_world_without_warnings(project):
    Image.fromarray(np.repeat(np.array([[0], [0], [255], [255]], "u1"), 9, axis=1)).save(project.folder / "m.png")
    read = '<read id="m" file="m.png" as="mask"/>'
    mask = project.raster(read + '<resample id="it" in="m"/>')
    assert mask.shape == (129, 129) and mask.min() == 0 and mask.max() == 1 and np.allclose(mask, 1 - mask[::-1], atol=1e-5)
    assert not project.run(read + '<write in="m" file="m.r32"/>').stderr


def test_content_beats_the_extension(project):
    pixels = levels(4, 4)
    assert np.array_equal(project.raster(node(project, "a.TIF", png(pixels), 'range="0 65535"')), pixels)


@pytest.mark.parametrize("name, kind, attributes", [("a.r16", "<u2", 'range="0 65535"'), ("a.RAW", ">u2", 'range="0 65535" byte-order="big"'),
                                                    ("a.r32", "<f4", ""), ("a.r32", ">f4", 'byte-order="big"')])
def test_raw_files(project, name, kind, attributes):
    values = levels(300, 300)
    contents = values.astype(kind).tobytes()
    assert np.array_equal(project.raster(node(project, name, contents, attributes)), values)
    assert np.array_equal(project.raster(node(project, name, contents, attributes + ' samples="900x100"')), values.reshape(100, 900))


@pytest.mark.parametrize("name, contents, attributes, cause", [
    ("a.png", b"", "", "empty"),
    ("a.png", b"these are not pixels, nor any image", "", "not a PNG"),
    ("a.png", png(levels(40, 40))[:-200], "", "truncated"),
    ("a.png", png(levels(4, 4), size=(60000, 60000)), "", "cannot hold"),
    ("a.png", png(levels(1, 9)), "", "9 x 1"),
    ("a.png", png(levels(4, 4), extra=chunk(b"tEXt", b"orograph\0range 1 nan spacing 2")), "", "text chunk"),
    ("a.png", png(levels(4, 4)), 'samples="5"', "4 x 4"),
    ("a.r16", bytes(40), "", "40 bytes, but 4 x 4 samples take 32"),
    ("a.r32", bytes(40), 'samples="4 3"', "40 bytes, but 4 x 3 samples take 48"),
    ("a.r32", bytes(64), 'channel="r"', "no colors"),
    ("a.r32", bytes(64), 'spacing="1" size="3"', "one of them"),
    ("N00E000.hgt", bytes(1000), "", "2884802"),
    ("a.asc", GRID.replace("nrows 2", "nrows 2000000"), "", "cannot hold"),
    ("a.asc", GRID.replace("nrows 2", "nrows 2.5"), "", "nrows"),
    ("a.asc", GRID.replace("cellsize 2.5\n", ""), "", "cellsize"),
    ("a.asc", GRID.replace("cellsize 2.5", "cellsize -1"), "", "cell size"),
    ("a.asc", GRID.replace("cellsize 2.5", "cellsize 1,250"), "", "ambiguous"),
    ("a.asc", GRID.replace("500", "7").replace("700", "43").replace("2.5", "0.000833"), "", "spacing"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "")
def test_a_bad_header_is_refused_before_the_run(project, name, contents, attributes, cause):
    assert cause in refusal(project, node(project, name, contents, attributes))


@pytest.mark.parametrize("name, contents, cause", [
    ("a.png", png(levels(4, 4), size=(4, 9)), "damaged"),
    ("a.r32", np.full(16, np.nan, "<f4").tobytes(), "every sample is a void"),
    ("a.asc", GRID.replace(" 1025", ""), "5 samples"),
    ("a.asc", GRID + "7", "7 samples"),
    ("a.asc", GRID.replace("1025", "10x"), 'line 8: expected a number, found "10x"'),
    ("a.asc", GRID.replace("1025", "1,025"), "ambiguous"),
    ("a.asc", GRID.replace("1025", "1e300"), "no height"),
], ids=lambda value: value if isinstance(value, str) and len(value) < 16 else "")
def test_bad_samples_are_never_padded_or_guessed(project, name, contents, cause):
    assert cause in refusal(project, node(project, name, contents), expect=1)


def test_an_archive_gets_its_remedy(project):
    with zipfile.ZipFile(project.folder / "N43E007.hgt.zip", "w") as archive:
        archive.writestr("N43E007.hgt", bytes(10))
    assert "unzip" in refusal(project, '<read id="it" file="N43E007.hgt.zip"/>')


@pytest.mark.parametrize("contents", [
    GRID, GRID.upper(), GRID.encode("utf-8-sig"), GRID.encode("utf-16"), GRID.replace("\n", "\r"), GRID.replace("\n", "\r\n\r\n"),
    GRID.replace(" ", "\t"), GRID.replace(" ", ";").replace(".", ","), GRID.replace(" ", ", "), GRID.replace("\n", " ").strip(),
    GRID.replace("1025", "+1.025E3"), GRID.replace("cellsize 2.5", "dy 2.5 dx 2.5"), GRID.replace("corner", "center"),
    GRID.replace("NODATA_value -9999\n", ""), GRID.replace("1.5", "1.5000000000000000000000001"),
], ids=lambda _: "")
def test_a_grid_reads_the_same_however_it_was_saved(project, contents):
    assert project.raster(node(project, "a.asc", contents)).tolist() == [[1.5, -2.25, 3], [4, 5.125, 1025]]
    assert project.json("it.json")["spacing"] == 2.5


WGS84 = 'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],' \
    'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]'
ZONE = f'PROJCS["A",{WGS84},PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",9.0],PARAMETER["Scale_Factor",0.9996],%s]'


@pytest.mark.parametrize("wkt, cell, meters", [
    (WGS84.replace("0.0174532925199433", "0.017"), 0.001, 55.56), (WGS84.replace("0.0174532925199433", "1"), 0.001, 55.56),
    ("Projection UNHEARD_OF\nUnits FEET\n", 10, 3.048),
    (WGS84, 0.001, 55.56), (ZONE % 'UNIT["Meter",1.0]', 0.001, 0.001),
    (ZONE % 'UNIT["Foot",0.3048]' + ',VERTCS["C",VDATUM["D"],PARAMETER["Direction",1.0],UNIT["Meter",1.0]]', 10, 3.048),
    ("Projection GEOGRAPHIC\nDatum WGS84\nUnits DD\n", 0.001, 55.56),
    ("Projection UTM\nZone 10\nDatum NAD83\nUnits FEET\n", 10, 3.048)], ids=lambda _: "")
def test_a_prj_tells_the_unit(project, wkt, cell, meters):
    (project.folder / "a.prj").write_text(wkt)
    project.raster(node(project, "a.asc", GRID.replace("500", "7").replace("700", "60").replace("2.5", str(cell)), 'height-unit="m"'))
    assert project.json("it.json")["spacing"] == pytest.approx(meters, rel=1e-4)


@pytest.mark.parametrize("text", ['PROJCS["A",GEOGCS["B",UNIT["Degree",0.017]],UNIT["Foot",0.3048]]', "Projection STATEPLANE\nUnits FEET\n", "?"])
def test_a_prj_that_lacks_a_part_is_refused(project, text):
    (project.folder / "a.prj").write_text(text)
    assert "epsg" in refusal(project, node(project, "a.asc", GRID))
    assert project.raster(node(project, "a.asc", GRID, 'epsg="32632"'))[0, 0] == 1.5


def test_srtm_cells_become_square(project):
    slope = np.add.outer(np.arange(1201) * 2, np.arange(1201) - 500)
    read = node(project, "s61w070.hgt", slope.astype(">i2").tobytes())
    heights, narrowing = project.raster(read), np.cos(np.radians(60.5))
    assert project.json("it.json")["spacing"] == pytest.approx(92.6 * narrowing)
    assert heights.shape == (round(1200 / narrowing) + 1, 1201) and heights[-1, 500] == 2400
    assert np.allclose(heights[3:-3, 500], np.linspace(0, 2400, len(heights))[3:-3], atol=1e-3)
    (project.folder / "s61w070.hgt").rename(project.folder / "tile.hgt")
    assert "south-west" in refusal(project, '<read id="it" file="tile.hgt"/>')
    assert np.array_equal(project.raster('<read id="it" file="tile.hgt" spacing="90"/>'), slope)


def test_wide_cells_gain_columns(project):
    text = "ncols 40 nrows 3 xllcorner 0 yllcorner 0 dx 30 dy 10 " + " ".join(map(str, np.tile(np.arange(40) * 3, 3)))
    read = node(project, "a.asc", text)
    assert np.allclose(project.raster(read)[:, 3:-3], np.arange(3, 115), atol=1e-4)
    project.assert_same_bits(read + '<write in="it" file="a.r32"/>')


def membrane(heights, void):
    """The exact solution of Laplace's equation in the voids."""
    def along(count):
        steps = sparse.diags([-1, 1], [0, 1], (count - 1, count))
        return steps.T @ steps

    laplacian, unknown = sparse.kronsum(along(void.shape[1]), along(void.shape[0])).tocsr(), void.ravel()
    return spsolve(laplacian[unknown][:, unknown], -laplacian[unknown][:, ~unknown] @ heights[~void])


@pytest.mark.parametrize("shape", ["round", "corner", "specks", "sparse", "band"])
def test_voids_are_filled_with_a_membrane(project, shape):
    y, x = np.mgrid[:150, :203]
    heights = (100 * np.sin(x / 40) * np.cos(y / 31) + x).astype("f4").astype(float)
    chance = np.random.default_rng(2).random(x.shape)
    void = {"round": np.hypot(x - 97, y - 70) < 61, "corner": x + y < 170, "specks": chance < 0.3, "sparse": chance < 0.99,
            "band": abs(x - 90) < 70}[shape]
    read = project.given(np.where(void, np.nan, heights), name="it")
    filled = project.raster(read)
    assert np.array_equal(filled[~void], heights[~void]) and np.array_equal(project.raster(read, "it.valid"), ~void)
    assert abs(filled[void] - membrane(heights, void)).max() < 0.005 * np.ptp(heights)


def test_a_hole_in_a_lake_is_flat(project):
    heights = np.random.default_rng(3).random((90, 90)) * 900
    heights[20:71, 20:71] = 12.3
    heights[21:70, 21:70] = heights[:10, :10] = np.nan
    assert (project.raster(project.given(heights, name="it"))[21:70, 21:70] == np.float32(12.3)).all()


def test_one_known_sample_fills_a_long_thin_map(project):
    heights = np.full((2, 30000), np.nan)
    heights[1, 777] = 5
    assert (project.raster(project.given(heights, name="it")) == 5).all()
