"""Props, measures of the ground, textures and prints."""
import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from test_mesh_formats import Glb, assert_valid

HILLS = '<perlin id="g" wavelength="500" amplitude="60" offset="100" octaves="4"/>'
TEXTURES = HILLS + '<colorize id="c" in="g"/><normals id="n" in="g"/><write in="c" file="c.png"/>'


def columns(project, name, *keys):
    rows = project.rows(name)
    return [np.array([row[key] for row in rows], str if key == "kind" else float) for key in keys]


def test_kinds_have_their_shares_sizes_and_places(project):
    nodes = """<expr id="east" formula="x &gt; 512"/><scatter id="s" spacing="9" sizes="5 6">
        <kind name="pine" share="3" sizes="1 2" density="east"/><kind name="rock"/></scatter><write in="s" file="p.csv"/>"""
    project.assert_same_bits(nodes)
    x, size, kind = columns(project, "p.csv", "x", "size", "kind")
    assert abs((kind[x > 520] == "pine").mean() - 0.75) < 0.03 and (kind[x < 512] == "rock").all() and abs((x > 512).mean() - 0.5) < 0.02
    assert np.array_equal(size <= 2, kind == "pine") and size[kind == "rock"].min() >= 5


def test_a_lone_kinds_density_is_its_chance_and_a_count_is_still_met(project):
    def count(attributes, density):
        project.run(f'<scatter id="s" {attributes}><kind name="a" density="{density}"/></scatter><write in="s" file="p.csv"/>')
        return len(project.rows("p.csv"))

    assert abs(count('spacing="12"', 0.3) / count('spacing="12"', 1) - 0.3) < 0.03 and count('count="500"', 0.3) == 500


def test_props_keep_clear_of_edges_outlines_and_points(project):
    project.run("""<path id="road" points="0 100 1024 100" width="30"/><place id="well" points="800 800"/>
        <path id="pad" points="300 300 600 300 600 600 300 600" closed="true" width="0"/>
        <scatter id="s" spacing="6" avoid="road" clearance="10">
          <obstacle in="pad" clearance="0"/><obstacle in="well" clearance="50"/></scatter>
        <write in="s" file="p.csv"/>""")
    x, y = columns(project, "p.csv", "x", "y")
    for distance, least in (abs(y - 100), 25), (np.maximum(abs(x - 450), abs(y - 450)), 150), (np.hypot(x - 800, y - 800), 50):
        assert least <= distance.min() < least + 1


@pytest.mark.parametrize("name", ["z", "size", "slope"])
def test_sample_sets_or_adds_a_value_of_points(project, name):
    project.run(f'<expr id="e" formula="x + 2 * y"/><scatter id="s" count="50"/>'
                f'<sample id="t" in="s" from="e" name="{name}"/><write in="t" file="p.csv"/>')
    x, y, value = columns(project, "p.csv", "x", "y", name)
    assert np.allclose(value, x + 2 * y, atol=1e-3) and len(project.rows("p.csv")[0]) == 7 + (name == "slope")


def test_sample_sets_a_paths_width_and_ends_a_river_that_climbs(project):
    project.run("""<expr id="e" formula="x / 8"/><path id="p" points="80 0 800 0" downhill="true"/>
        <sample id="w" in="p" from="e" name="width"/><sample id="t" in="w" from="e"/><write in="t" file="p.csv"/>""")
    assert project.lines("p.csv")[0][:, 2:].tolist() == [[10, 10], [100, 100]] and project.rows("p.csv")[0]["downhill"] in ("0", "false")


@pytest.mark.parametrize("engine, yaw, normal", [("unreal", 300, [-2, -1, 4]), ("unity", 30, [-2, 4, 1]), ("godot", 330, [-2, 4, -1])])
def test_exports_pose_props_in_the_engines_terms(project, engine, yaw, normal):
    (project.folder / "at.csv").write_text("x,y,size,direction,kind\n200,300,2,30,oak\n0,0,2,30,oak\n")
    nodes = '<expr id="g" formula="x / 2 + y / 4"/><read-points id="p" file="at.csv"/>'
    nodes += f'<export in="g" points="p" engine="{engine}" dir="e"/>'
    project.run(nodes, samples=127 if engine == "unreal" else 129)
    kind, *pose = columns(project, "e/points.csv", "kind", "yaw", "scale", "normal_x", "normal_y", "normal_z")
    assert list(kind) == ["oak"] * 2 and np.allclose(np.transpose(pose), [yaw, 2, *normal / np.linalg.norm(normal)], atol=1e-4)


@pytest.mark.parametrize("formula, slope", [("abs(x - 512)", 1), ("0.3 * x + 0.4 * y", 0.5), ("2 * hypot(x - 512, y - 512)", 2)])
def test_occlusion_is_one_less_the_mean_sine_of_the_horizon(project, formula, slope):
    angles = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
    rise = slope * {1: abs(np.cos(angles)), 0.5: np.cos(angles).clip(0), 2: 1}[slope]
    sky = project.raster(f'<expr id="g" formula="{formula}"/><occlusion id="it" in="g"/>')
    assert abs(sky[64, 64] - 1 + np.mean(rise / np.hypot(1, rise))) < 0.02


def test_occlusion_sees_no_farther_than_its_radius(project):
    sky = project.raster('<expr id="g" formula="500 * (x &gt;= 800)"/><occlusion id="it" in="g" radius="240"/>')
    assert (sky[:, :70] == 1).all() and (sky[:, 72:100] < 1).all() and (sky[:, 100:] == 1).all()


@pytest.mark.parametrize("radius", [1, 2, 5])
def test_median_is_scipys(project, radius):
    heights = np.random.default_rng(radius).normal(size=(40, 150)).astype("f4")
    want = ndimage.median_filter(heights, 2 * radius + 1, mode="nearest")
    assert np.array_equal(project.raster(project.given(heights) + f'<median id="it" in="given" radius="{8 * radius}"/>'), want)
    found = project.raster(project.given(heights) + f'<median id="it" in="given" radius="{8 * radius}" threshold="1"/>')
    assert np.array_equal(found, np.where(abs(heights - want) > 1, want, heights))


@pytest.mark.parametrize("levels", ['interval="0.7" base="0.1"', 'levels="-0.6 0.1 0.8"'])
def test_contours_cross_every_side_once_with_the_high_ground_on_their_left(project, levels):
    heights = ndimage.gaussian_filter(np.random.default_rng(3).normal(0, 4, (20, 300)), 1).astype("f4")
    project.run(project.given(heights, spacing=1) + f'<contours id="c" in="given" {levels}/><write in="c" file="c.csv"/>')
    lines = [line for line in project.lines("c.csv") if abs(line[0, 2] - 0.8) < 1e-9]
    rings = [np.array_equal(line[0], line[-1]) for line in lines]
    above = heights >= 0.8
    assert sum(map(len, lines)) - sum(rings) == np.diff(above, axis=0).sum() + np.diff(above, axis=1).sum()
    for line, is_ring in zip(lines, rings):
        x, y = line[:, :2].T
        assert np.allclose(ndimage.map_coordinates(heights, [y, x], order=1, mode="nearest"), 0.8, atol=1e-5)
        assert is_ring or all(x[k] in (0, 299) or y[k] in (0, 19) for k in (0, -1))
        for k in np.flatnonzero(x[:-1] % 1 == 0):
            assert above[int(y[k]), int(x[k])] == (x[k + 1] > x[k]) or x[k + 1] == x[k]


def test_contours_through_samples_repeat_no_point(project):
    project.run('<expr id="g" formula="300 - abs(x - 512) - abs(y - 512)"/>'
                '<contours id="c" in="g" levels="220 300"/><write in="c" file="c.csv"/>')
    ring, = project.lines("c.csv")
    assert len(ring) == 41 and np.diff(ring[:, :2], axis=0).all()


def test_measures_stream_with_the_same_bits(project):
    project.assert_same_bits(HILLS + """<median id="m" in="g"/><occlusion id="o" in="m"/><contours id="c" in="o" interval="0.05"/>
        <write in="o" file="o.r32"/><write in="c" file="c.csv"/>""")


def embedded(glb, texture):
    view = glb.json["bufferViews"][glb.json["images"][glb.json["textures"][texture["index"]]["source"]]["bufferView"]]
    return np.asarray(Image.open(io.BytesIO(glb.buffer[view["byteOffset"]:][:view["byteLength"]]))).astype(int)


def assert_textured(project, name, part=0):
    """Each vertex lies at the middle of the pixel that holds its own color. test_glb_normals.py tries the normals."""
    glb = Glb(project.out / name)
    material = glb.json["materials"][glb.primitives[part]["material"]]
    column, row = np.rint(glb.attribute("POSITION", part)[:, ::2].T / 8).astype(int)
    image = embedded(glb, material["pbrMetallicRoughness"]["baseColorTexture"])
    u, v = (glb.attribute("TEXCOORD_0", part) * image.shape[1::-1]).T
    assert np.allclose([u % 1, v % 1], 0.5, atol=1e-3) and embedded(glb, material["normalTexture"]).shape == image.shape
    assert abs(image[v.astype(int), u.astype(int)] - np.asarray(Image.open(project.out / "c.png"))[row, column, :3]).max() <= 1
    return image.shape[:2]


def test_textures_survive_a_merge(project):
    nodes = TEXTURES + """<triangulate id="plain" in="g" max-error="9"/>
        <triangulate id="m" in="g" max-error="2" texture="c" normal-map="n"/>
        <merge id="both" a="plain" b="m"/><write in="both" file="m.glb"/>"""
    project.assert_same_bits(nodes)
    assert assert_textured(project, "m.glb", part=1) == (129, 129)
    assert_valid(project.out / "m.glb")


@pytest.mark.parametrize("ports", ['occlusion="o" roughness="r"', 'occlusion="o"', 'roughness="r"'])
def test_occlusion_and_roughness_share_a_texture(project, ports):
    project.run(HILLS + f"""<expr id="o" formula="x / 1024" as="mask"/><expr id="r" formula="y / 1024" as="mask"/>
        <triangulate id="m" in="g" max-error="2" {ports}/><write in="m" file="m.glb"/>""")
    glb = Glb(project.out / "m.glb")
    material, = glb.json["materials"]
    surface = material["pbrMetallicRoughness"]
    image, ramp = embedded(glb, material["occlusionTexture"]), np.linspace(0, 255, 129)
    assert surface["metallicRoughnessTexture"] == material["occlusionTexture"] and surface["metallicFactor"] == 0
    assert abs(image[..., 0] - (ramp if "occlusion" in ports else 255)).max() <= 0.5
    assert abs(image[..., 1].T - (ramp if "roughness" in ports else 255)).max() <= 0.5
    assert "roughness" not in ports or surface["roughnessFactor"] == 1
    assert_valid(project.out / "m.glb")


def test_each_tile_holds_only_its_own_pixels(project):
    project.run(TEXTURES + '<triangulate id="m" in="g" max-error="2" tile="33" texture="c" normal-map="n"/>'
                '<write in="m" file="%x_%y.glb"/>')
    assert assert_textured(project, "2_1.glb") == (35, 35) and assert_textured(project, "0_3.glb") == (34, 34)


def test_a_texture_keeps_its_own_resolution(project):
    project.run(HILLS + """<colorize id="c" in="g"/><resample id="coarse" in="g" samples="33"/>
        <triangulate id="m" in="coarse" texture="c"/><write in="m" file="m.glb"/><write in="c" file="c.png"/>""", samples=513)
    assert abs(embedded(Glb(project.out / "m.glb"), {"index": 0}) - np.asarray(Image.open(project.out / "c.png"))[..., :3]).max() <= 1


def test_an_stl_has_its_printed_width_and_base(project):
    project.run('<expr id="g" formula="700 + x / 4"/><triangulate id="m" in="g" max-error="1"/>'
                '<write in="m" file="m.stl" print-width="128" print-base="3"/>')
    facets = np.frombuffer(project.files()["m.stl"], np.dtype([("v", "<f4", (4, 3)), ("spare", "<u2")]), offset=84)
    corners = facets["v"][:, 1:].reshape(-1, 3)
    assert np.allclose(np.ptp(corners[:, :2], axis=0), 128) and np.allclose(np.unique(corners[:, 2]), [0, 3, 35])


@pytest.mark.parametrize("nodes, cause", [
    ('<triangulate id="m" in="g"/><write in="m" file="m.obj" print-width="100"/>', "STL"),
    ('<triangulate id="m" in="g"/><write in="m" file="m.stl" print-base="3"/>', 'needs a "print-width"'),
    ('<colorize id="c" in="g"/><triangulate id="m" in="g" normal-map="c"/><write in="m" file="m.glb"/>', "normals node"),
    ('<contours id="c" in="g" levels="2 1"/><write in="c" file="c.csv"/>', "must rise"),
    ('<median id="m" in="g" radius="900"/><write in="m" file="m.png"/>', "the most is 16"),
    ('<scatter id="s" clearance="5"/><write in="s" file="s.csv"/>', '"avoid"')])
def test_mistakes_are_named(project, nodes, cause):
    assert cause in project.error(HILLS + nodes)
