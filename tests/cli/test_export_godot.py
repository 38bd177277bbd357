"""The Godot export, in Godot itself and by the arithmetic of its add-ons' importers."""
import os
import subprocess

import numpy as np
import pytest

from project import ROOT, need
from test_files_write import SIX_LAYERS

PLANE = '<expr id="g" formula="x / 8 + y / 16"/>'


def test_godot_finds_the_heights_and_props_where_they_belong(project):
    godot = need("godot3-server")
    (project.folder / "road.csv").write_text("x,y,z,banking\n0,200,5,10\n0,100,5,10\n")
    (project.folder / "props.csv").write_text("x,y,direction\n" + "".join(f"{-90 + 23 * k},{290 - 19 * k},90\n" for k in range(10)))
    nodes = '<perlin id="hills" wavelength="300" amplitude="60" octaves="2"/>' + SIX_LAYERS + """
        <read-points id="p" in="hills" file="props.csv"/><read-paths id="r" file="road.csv"/><colorize id="c" in="hills"/>
        <export in="hills" weights="w" colors="c" points="p" paths="r" engine="godot"/>"""
    heights = project.raster(nodes, "hills", size=256, samples=65, origin="-100 60")
    (project.out / "project.godot").touch()
    subprocess.run([godot, "--path", project.out, "-s", ROOT / "tests/cli/load_in_godot.gd"], check=True, timeout=60,
                   env=os.environ | {"HOME": str(project.folder)})
    seen = project.json("seen.json")
    # Godot 3 keeps an EXR in halves, which have 11 bits.
    assert np.ptp(heights) > 30 and np.allclose(np.reshape(seen["heights"], (65, 65)), heights, rtol=2**-10, atol=1e-3)
    assert len(seen["props"]) == 10
    for prop in seen["props"]:
        assert abs(prop["above"]) < 0.1 and prop["lean"] < 0.1 and np.allclose(prop["front"], [1, 0, 0], atol=1e-5)
    assert np.allclose(seen["up"], [np.sin(np.radians(10)), np.cos(np.radians(10)), 0], atol=1e-3)
    assert np.allclose(seen["colors"][3::4], 0.502, atol=1e-3)
    splats = np.reshape(seen["splats"], (2, -1, 4))
    assert splats[1].any() and np.allclose(splats.sum(axis=(0, 2)), 1, atol=1e-4)


def test_heights_are_one_channel_of_floats(project):
    heights = project.raster(PLANE + '<export in="g" engine="godot"/>', "g", samples="101 60", size=300)
    assert np.array_equal(project.raster('<read id="it" file="out/godot/height.exr" channel="r"/>'), heights)
    assert len(project.files()["godot/height.exr"]) < 1.1 * 4 * heights.size


def imported_regions(told):
    """Follows Terrain3D 1.0's importer, in its floats. Gives the map's sample at the corner of each region."""
    spacing, size, regions = np.float32(told["vertex_spacing"]), told["region_size"], {}
    pitch = told.get("tile", 0) - (told.get("edges") == "shared")
    for row, column in np.ndindex(*told.get("tiles", [1, 1])[::-1]):
        start = np.array([column, row]) * pitch
        samples = np.minimum(told["samples"] - start, told.get("tile", 1 << 30))
        position = np.ceil(np.array(told["import_position"]) + np.array([column, row]) * told.get("import_step", 0))
        corner = position.astype("f4") / spacing
        assert abs(position).max() <= 8192 and corner.min() >= -16 * size and (corner + samples).max() <= 16 * size
        for piece in np.ndindex(*-(-samples // size)):
            meters = (corner + np.float32(piece) * size) * spacing
            regions[tuple(np.floor(meters / spacing / np.float32(size)))] = start + np.multiply(piece, size)
    return regions


@pytest.mark.parametrize("samples, spacing, origin, tile, is_moved", [
    ("1025 3", 4, (-2048, -2048), "", False), ("512 256", 4, (0, 0), 'tile="128"', False), ("513 257", 2, (-512, 512), 'tile="257"', False),
    ("3000 2", 0.3, (0, 0), "", False), ("2048 2", 3.3, (0, 0), 'tile="512"', False), ("65 65", 2, (128, -256), "", False),
    ("65 65", 2, (10.5, 0), "", True), ("65 65", 2, (500000, 16000), "", True), ("4096 2", 4, (0, 0), 'tile="1024"', True),
    ("33000 2", 1, (0, 0), "", True)])
def test_terrain3d_puts_every_region_in_its_place(project, samples, spacing, origin, tile, is_moved):
    size = spacing * (int(samples.split()[0]) - 1)
    project.run(PLANE + f'<export in="g" engine="godot" {tile}/>', samples=samples, size=size, origin="%s %s" % origin)
    told = project.json("godot/import.json")
    regions = imported_regions(told)
    assert len(regions) == np.prod(-(-np.array(told["samples"]) // told["region_size"])) and ("geometry_offset" in told) == is_moved
    offset = told.get("geometry_offset", [0] * 3)[::2]
    for region, sample in regions.items():
        assert np.allclose(np.multiply(region, told["region_size"] * spacing), origin + sample * spacing + offset)


@pytest.mark.parametrize("samples, size, tile, world, add_ons", [
    (129, 256, 'tile="65"', {}, "Terrain3D or HTerrain"), (129, 256, 'tile="64"', {}, "Terrain3D"), (65, 25600, "", {}, "HTerrain"),
    (65, 128, "", {"margin": "auto", "origin": "128 0"}, "Terrain3D or HTerrain"),
    (65, 128, "", {"margin": "auto", "origin": "100 0"}, "HTerrain"), (33, 128, "", {"margin": "auto"}, "neither Terrain3D nor HTerrain")])
def test_only_the_add_ons_that_take_the_map_get_settings(project, samples, size, tile, world, add_ons):
    project.run(PLANE + f'<export in="g" engine="godot" {tile}/>', samples=samples, size=size, **world)
    told = project.json("godot/import.json")
    assert told["add_ons"] == add_ons and ("import_position" in told) == add_ons.startswith("Terrain3D")
    assert ("map_scale" in told) == (add_ons in ("HTerrain", "Terrain3D or HTerrain"))


@pytest.mark.parametrize("samples, size, tile, cause", [(200, 199, 'tile="100"', "whole regions"), (100, 40000, "", '"spacing"'),
                                                        ("70000 2", 69999, "", '"samples"'), ("8192 2", 32764, 'tile="256"', "8192 m")])
def test_a_map_that_no_add_on_takes_is_refused(project, samples, size, tile, cause):
    assert cause in project.error(PLANE + f'<export in="g" engine="godot" {tile}/>', samples=samples, size=size)
