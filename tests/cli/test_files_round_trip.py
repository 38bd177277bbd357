"""What is written can be read back: raw files with their headers, and tiles by their names."""
import numpy as np
import pytest
from PIL import Image

from surveys import RAMP, info, read, refusal, run_over, survey, with_attributes

HILLS = '<perlin id="n" wavelength="300" amplitude="80" offset="130"/>'


def test_a_raw_file_keeps_its_meters_and_its_grid(project):
    ground = project.raster(HILLS + '<write in="n" file="n.r16"/>', "n", samples="257 100", origin="100 40")
    heights, spacing, told = read(project, '<read id="it" file="out/n.r16"/>')
    assert abs(heights - ground).max() < 0.002 and spacing == 4 and not told
    about = info(project, "out/n.r16")
    assert about["size"] == [257, 100] and about["geoTransform"] == [98, 4, 0, -38, 0, -4]
    assert [about["bands"][0]["offset"], about["bands"][0]["scale"] * 65535] == pytest.approx([ground.min(), np.ptp(ground)])


def test_a_raw_file_keeps_its_place_on_earth(project):
    run_over(project, survey(project, "a.tif") + '<write in="it" file="a.raw"/>')
    assert np.allclose(read(project, '<read id="it" file="out/a.raw"/><write in="it" file="b.tif"/>')[0], RAMP, atol=0.001)
    before, after = info(project, "a.tif"), info(project, "out/b.tif")
    assert after["geoTransform"] == before["geoTransform"] and after["coordinateSystem"]["proj4"] == before["coordinateSystem"]["proj4"]


@pytest.mark.parametrize("side", [129, 33])
def test_a_header_beside_a_replaced_file_gives_no_heights(project, side):
    project.run(HILLS + '<write in="n" file="n.r16"/>')
    other = np.add.outer(np.arange(side), np.arange(side)) * 200
    other.astype("<u2").tofile(project.out / "n.r16")
    node = '<read id="it" file="out/n.r16"/>'
    assert "range" in refusal(project, node)
    assert np.array_equal(read(project, with_attributes(node, 'range="0 65535"'))[0], other)


@pytest.mark.parametrize("name", ["m.png", "m.r16", "m.tif", "m.asc", "m.exr", "m.r32"])
def test_a_mask_comes_back_as_a_mask(project, name):
    mask = project.raster(f'<expr id="it" as="mask" formula="0.2 + x / 10240"/><write in="it" file="{name}"/>')
    node = f'<read id="it" file="out/{name}"/>'
    assert np.allclose(read(project, node)[0], mask, atol=1e-5) and "range" in refusal(project, node + '<export in="it" engine="unity"/>')


@pytest.mark.parametrize("name, tiling, attributes", [
    ("%x_%y.png", 'tile="33"', ""), ("t/%y/%x.r16", 'tile="51" headers="true"', ""), ("100%%_%x_%y.png", 'tile="50" edges="abutting"', ""),
    ("%x_%y.png", 'tile="50"', 'edges="shared"'), ("%x_%y.tif", 'tile="50"', ""), ("%x_%y.exr", 'tile="65"', 'spacing="8"')])
def test_tiles_join_by_their_names(project, name, tiling, attributes):
    ground = project.raster(HILLS + f'<write in="n" file="{name}" {tiling}/>', "n")
    heights, spacing, told = read(project, f'<read id="it" file="out/{name}" {attributes}/>')
    assert np.allclose(heights, ground, atol=0.002) and spacing == 8 and not told


@pytest.mark.parametrize("tiling", ['tile="50"', 'tile="43" edges="abutting"'])
def test_seams_show_a_wrong_guess_about_edges(project, tiling):
    project.run(HILLS + f'<write in="n" file="%x_%y.png" {tiling}/>')
    assert "edges" in refusal(project, '<read id="it" file="out/%x_%y.png"/>')


@pytest.mark.parametrize("name, first, step, attributes", [
    ("h_x{:02}_y{:02}.png", (1, 1), 1, ""),
    ("h_x{}_y{}.png", (3625, 1617), 1, 'tiles="3625 1617 3627 1618"'), ("h_x{}_y{}.png", (0, 1), -1, 'tiles="0 1 2 0"')])
def test_other_programs_tiles(project, name, first, step, attributes):
    ground = np.random.default_rng(1).integers(0, 65535, (16, 24)).astype("u2")
    for y, x in np.ndindex(2, 3):
        Image.fromarray(ground[8 * y:8 * y + 8, 8 * x:8 * x + 8]).save(project.folder / name.format(first[0] + x, first[1] + step * y))
    node = f'<read id="it" file="h_x%x_y%y.png" range="0 65535" {attributes}/>'
    assert np.array_equal(read(project, node)[0], ground)
    gone = name.format(first[0] + 1, first[1])
    (project.folder / gone).unlink()
    assert "missing" in refusal(project, node)
    ground[:8, 8:16] = 5
    assert np.array_equal(read(project, with_attributes(node, 'void-height="5"'))[0], ground)


def test_unitys_heights_come_back_in_meters_and_north_up(project):
    ground = project.raster('<perlin id="it" wavelength="400"/><export in="it" engine="unity"/>')
    assert np.allclose(project.raster('<read id="it" file="out/unity/height.raw"/>'), ground, atol=np.ptp(ground) / 60000)
    assert project.json("it.json")["spacing"] == 8


@pytest.mark.parametrize("contents", [b"", b"\0" * 300])
def test_a_header_that_a_crash_wiped_is_not_taken_for_none(project, contents):
    project.run(HILLS + '<write in="n" file="n.r16"/>')
    (project.out / "n.r16.hdr").write_bytes(contents)
    assert "is damaged" in project.error('<read id="it" file="out/n.r16"/><write in="it" file="it.r32"/>', expect=None)
