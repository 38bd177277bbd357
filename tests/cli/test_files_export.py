"""export: each engine's own arithmetic, given the numbers in import.json, must restore the world."""
import numpy as np
import pytest
from PIL import Image

LAND = '<perlin id="land" wavelength="300" amplitude="80"/><weights id="w" in="land"/>'
RIVER = """<path id="line" in="land" points="100 200  700 300" width="20" downhill="true"/>
    <carve id="bed" in="land" paths="line"/> <scatter id="trees" in="land" count="5"/>"""


def export(project, attributes, nodes="", **world):
    heights = project.raster(LAND + nodes + f'<export in="land" dir="e" {attributes}/>', "land", **world)
    return heights, project.json("e/import.json")


def image(project, name):
    return np.array(Image.open(project.out / "e" / name), int)


def test_unreal(project):
    heights, typed = export(project, 'engine="unreal" weights="w"', samples=253, size=504, origin="10 20")
    centimeters = (image(project, "height.png") - 32768) / 128 * typed["scale"][2] + typed["location"][2]
    assert abs(centimeters / 100 - heights).max() < 0.51 * np.ptp(heights) / 65535
    assert typed["scale"][:2] == [200, 200] and typed["location"][:2] == [1000, 2000]
    assert typed["section_size"] * typed["sections_per_component"][0] * typed["number_of_components"][0] == 252
    assert (sum(image(project, f"weight_{name}.png") for name in typed["layers"]) == np.full((253, 253), 255)).all()


@pytest.mark.parametrize("edges, samples, step", [("", 254, 127), ('edges="shared"', 253, 126)])
def test_unreal_tiles(project, edges, samples, step):
    heights, typed = export(project, f'engine="unreal" tile="127" range="-200 200" {edges}', samples=samples)
    assert typed["tiles"] == [2, 2]
    assert abs(image(project, "height_x1_y0.png") / 65535 * 400 - 200 - heights[:127, step:]).max() < 0.004


def test_unity_tiles_and_rows_start_in_the_south(project):
    heights, typed = export(project, 'engine="unity" weights="w" tile="65"')
    stored = np.fromfile(project.out / "e/height_1_0.raw", "<u2").reshape(65, 65)
    meters = stored[::-1] / 65536 * typed["terrain_size"][1] + typed["position"][1]
    assert abs(meters - heights[64:, 64:]).max() < 1.01 * np.ptp(heights) / 65536
    assert typed["terrain_size"][::2] == [512, 512] and typed["resolution"] == 65
    assert image(project, "splat_1_0.png").shape == (64, 64, 4) and (image(project, "splat_1_0.png").sum(axis=2) == 255).all()


@pytest.mark.parametrize("tile, names", [("", [["splat"]]), ('tile="33"', [["splat_0_1", "splat_1_1"], ["splat_0_0", "splat_1_0"]])])
def test_unity_draws_each_texel_where_it_was_sampled(project, tile, names):
    east, south = np.meshgrid(*[np.linspace(0, 0.5, 65)] * 2)
    masks = "".join(project.given(mask, name=name) for name, mask in [("rest", 1 - east - south), ("east", east), ("south", south)])
    layers = "".join(f'<layer name="{name}" in="{name}"/>' for name in ("rest", "east", "south"))
    project.run(f'{masks}<pack id="w">{layers}</pack><export in="east" weights="w" engine="unity" dir="e" {tile}/>')
    for row, column in np.ndindex(len(names), len(names)):
        splat = image(project, names[row][column] + ".png")
        uv = np.linspace(0, 1, 64 // len(names))
        assert abs(splat[..., 1] - 127.5 * (column + uv) / len(names)).max() < 0.8
        assert abs(splat[..., 2].T - 127.5 * (row + uv) / len(names)).max() < 0.8
    if tile:
        assert np.array_equal(image(project, "splat_0_0.png")[:, -1], image(project, "splat_1_0.png")[:, 0])
        assert np.array_equal(image(project, "splat_0_0.png")[0], image(project, "splat_0_1.png")[-1])


@pytest.mark.parametrize("attributes, samples, covered", [('tile="127"', 254, 255), ('tile="127"', 508, 509), ('tile="64"', 256, 256),
                                                          ('tile="505"', 1010, 1017), ('tile="127" edges="shared"', 253, 127)])
def test_unreal_settings_describe_what_it_makes_of_tiles(project, attributes, samples, covered):
    said = project.run(f'<perlin id="land" octaves="1"/><export in="land" dir="e" engine="unreal" {attributes}/>', samples=samples, size=samples - 1).stderr
    typed, border = project.json("e/import.json"), max(covered - samples, 0)
    assert typed["section_size"] * typed["sections_per_component"][0] * typed["number_of_components"][0] + 1 == covered
    assert typed["location"][:2] == [-100 * (border // 2)] * 2 and ("will pad" in said) == (border > 0)


@pytest.mark.parametrize("samples, spacing, origin, expected, warns", [
    (65, 2, "10 -20", {"import_position": [5, -10], "geometry_offset": None, "region_size": 256, "map_scale": [2, 1, 2]}, False),
    (33, 2, "10.5 0", {"import_position": [5, 0], "geometry_offset": [-0.5, 0, 0], "map_scale": None}, False),
    (65, 2, "500000 16000", {"import_position": [0, 8000], "geometry_offset": [-500000, 0, 0], "region_size": 512}, False),
    (65, 400, "0 0", {"vertex_spacing": 100, "import_scale": 0.25, "map_scale": [400, 1, 400]}, True),
    (65, 0.125, "0 0", {"vertex_spacing": 0.25, "import_scale": 2}, True),
    ("33000 2", 1, "0 0", {"import_position": [-232, 0], "region_size": 2048}, False),
    ("41000 2", 1, "0 0", {"import_position": None, "add_ons": "neither Terrain3D nor HTerrain"}, True)])
def test_godot_is_told_only_what_its_add_ons_take(project, samples, spacing, origin, expected, warns):
    size = spacing * (int(str(samples).split()[0]) - 1)
    said = project.run('<perlin id="land" octaves="1"/><export in="land" engine="godot"/>', samples=samples, size=size, origin=origin).stderr
    typed = project.json("godot/import.json")
    assert {key: typed.get(key) for key in expected} == expected and ("warning" in said) == warns
    assert (project.out / "godot/height.exr").exists()


def test_godot(project):
    heights, typed = export(project, 'engine="godot" weights="w"', samples="101 60", size=300)
    assert typed["vertex_spacing"] == 3 and image(project, "splat.png").shape == (60, 101, 4)
    for channel in "rgb":
        assert np.array_equal(project.raster(f'<read id="it" file="out/e/height.exr" channel="{channel}"/>'), heights)


@pytest.mark.parametrize("engine, convert, unit", [("unreal", lambda x, y, z: (100 * x, 100 * y, 100 * z), 100),
                                                   ("unity", lambda x, y, z: (x, z, 1024 - y), 1), ("godot", lambda x, y, z: (x, z, y), 1)])
def test_geometry_is_in_the_engines_axes(project, engine, convert, unit):
    def places(name):
        return np.array([[row[axis] for row in project.rows(name)] for axis in "xyz"], float)

    plain = '<write in="trees" file="points.csv"/><write in="line" file="paths.csv"/><write in="bed.water" file="water.obj"/>'
    _, typed = export(project, f'engine="{engine}" points="trees" paths="line" water="bed.water"', RIVER + plain,
                      samples=127 if engine == "unreal" else 129)
    for name in ("points.csv", "paths.csv"):
        assert np.allclose(places(f"e/{name}"), convert(*places(name)))
    assert float(project.rows("e/paths.csv")[0]["width"]) == 20 * unit
    assert (project.out / "e" / typed["water"]).stat().st_size > 500
    if engine == "unity":
        x, height, y = project.mesh("water.obj")[0].T
        assert np.allclose(project.mesh("e/water.obj")[0] * [-1, 1, 1], np.transpose(convert(x, y, height)), atol=1e-3)


def test_a_flat_map_has_a_scale_and_the_terminal_shows_it(project):
    done = project.run(project.given(np.full((33, 33), 7), 2) + '<export in="given" engine="unity"/>')
    assert "terrain size: 64, 1, 64" in done.stderr and project.json("unity/import.json")["position"] == [0, 7, 0]


@pytest.mark.parametrize("attributes, samples, remedy", [
    ('engine="unity"', 300, "257 or 513"), ('engine="unity"', "257 129", 'tile="129"'), ('engine="unity"', 8193, "4097"),
    ('engine="unity" tile="100"', 257, "65 or 129"), ('engine="unity" tile="129"', 300, "257 or 385"),
    ('engine="unreal"', 1025, "1009 or 2017"), ('engine="unreal"', "253 20", "127"), ('engine="unreal" tile="127"', 253, "127 or 254")])
def test_a_wrong_size_names_the_nearest_right_ones(project, attributes, samples, remedy):
    assert remedy in project.error(LAND + f'<export in="land" {attributes}/>', samples=samples)
