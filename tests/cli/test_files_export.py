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
    project.run(f'<perlin id="land" octaves="1"/><export in="land" dir="e" engine="unreal" {attributes}/>', samples=samples, size=samples - 1)
    typed, border = project.json("e/import.json"), max(covered - samples, 0)
    assert typed["section_size"] * typed["sections_per_component"][0] * typed["number_of_components"][0] + 1 == covered
    assert typed["location"][:2] == [-100 * (border // 2)] * 2 and typed["overall_resolution"] == [covered] * 2


def test_unreal_takes_no_layer_for_a_tile(project):
    layers = '<weights id="v" in="land"><layer name="grass"/><layer name="rockv2" slope="20 90"/></weights>'
    _, typed = export(project, 'engine="unreal" weights="v"', layers, samples=127)
    assert typed["layers"] == ["grass", "rockv2"] and typed["layer_files"] == ["grass", "rockv_2"]
    assert (image(project, "weight_grass.png") + image(project, "weight_rockv_2.png") == 255).all()


@pytest.mark.parametrize("engine, samples, tile, name, alpha", [("unreal", 127, "", "color", []), ("godot", 65, "", "color", [128]),
                                                                ("unity", 65, "", "color", []), ("unity", 65, 'tile="33"', "color_1_0", [])])
def test_a_color_map_lies_on_the_ground(project, engine, samples, tile, name, alpha):
    nodes = """<expr id="ramp" formula="x + y"/>
        <colorize id="c" in="ramp"><stop at="0" color="#00002040"/><stop at="2048" color="#ff002040"/></colorize>"""
    _, typed = export(project, f'engine="{engine}" colors="c" {tile}', nodes, samples=samples)
    along = (np.arange(64) + 0.5)[32 if tile else 0:] / 64 if engine == "unity" else np.linspace(0, 1, samples)
    colors = image(project, name + ".png")
    assert abs(colors[..., 0] - 127.5 * np.add.outer(along, along)).max() < 0.7 and (colors[..., 1:] == [0, 32, *alpha]).all()
    assert typed["colors"].startswith("color") and "colorize" in project.error(LAND + '<export in="land" colors="w" engine="unity"/>')


@pytest.mark.parametrize("engine", ["unreal", "unity", "godot"])
def test_bridges_and_roadways_go_as_water_does(project, engine):
    meshes = "".join(f'<triangulate id="m{k}" in="land" max-error="{k}"/>' for k in (10, 30))
    samples = 127 if engine == "unreal" else 65
    _, typed = export(project, f'engine="{engine}" water="m10" bridges="m30" roadway="m10"', meshes, samples=samples)
    water, bridges, roadway = (project.files()["e/" + typed[key]] for key in ("water", "bridges", "roadway"))
    assert roadway == water and 500 < len(bridges) < len(water)


def turned(vector, axis, angle):
    """The one formula by which all three engines' quaternions turn a vector across an axis, whatever their hand."""
    return np.multiply(vector, np.cos(angle)) + np.cross(axis, vector) * np.sin(angle)


@pytest.mark.parametrize("engine, up", [("unreal", [0, 0, 1]), ("unity", [0, 1, 0]), ("godot", [0, 1, 0])])
def test_a_spline_leans_to_its_lower_edge(project, engine, up):
    """The lap starts northward, so its right-hand edge is east. Unreal's FRotator rolls against its quaternions."""
    (project.folder / "p.csv").write_text("path,x,y,banking,bridge,tunnel\n0,100,900,10,1,0\n0,100,100,10,0,1\n0,900,100,-4,0,0\n0,100,900,10,1,0\n"
                                          "1,0,0,0,0,0\n1,9,9,0,0,0\n")
    export(project, f'engine="{engine}" paths="p"', '<read-paths id="p" in="land" file="p.csv"/>', samples=127 if engine == "unreal" else 65)
    rows = project.rows("e/paths.csv")
    assert [[float(row[key]) for row in rows] for key in ("closed", "bridge", "tunnel")] == [[1, 1, 1, 1, 0, 0], [1, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0]]
    forward = np.array([float(rows[1][axis]) - float(rows[0][axis]) for axis in "xyz"]) * np.subtract(1, up)
    angle = float(rows[0]["tilt"]) if engine == "godot" else np.radians(float(rows[0]["roll"])) * (-1 if engine == "unreal" else 1)
    assert turned(up, forward / np.linalg.norm(forward), angle)[0] == pytest.approx(np.sin(np.radians(10)))


def test_chunks_share_no_prop_and_their_meshes_meet(project):
    nodes = """<perlin id="land" wavelength="300" amplitude="40"/><scatter id="s" in="land" spacing="20"/><triangulate id="m" in="land" max-error="1"/>
        <export in="land" points="s" water="m" engine="unity" range="-100 100"/>"""
    edges = []
    for west in (0, 256):
        project.run(nodes, size=256, samples=33, margin="auto", origin=f"{west} 0")
        x, z = np.array([[row["x"], row["z"]] for row in project.rows("unity/points.csv")], float).T
        assert len(x) > 50 and west <= x.min() and x.max() < west + 256 and 0 < z.min() and z.max() <= 256
        vertices = project.mesh("unity/water.obj")[0]
        edges.append(sorted(vertices[vertices[:, 0] == -256].tolist()))
    assert len(edges[0]) > 2 and edges[0] == edges[1]


@pytest.mark.parametrize("formula, attributes, size, status, cause", [
    ("x / 100", "", 128000, 3, '"tile" of at most 51'), ("x", 'range="0 10001"', 1024, 3, "10000 m"), ("10 * x", "", 1024, 1, '"range"')])
def test_what_unity_would_clamp_is_refused(project, formula, attributes, size, status, cause):
    nodes = f'<expr id="g" formula="{formula}"/><export in="g" engine="unity" {attributes}/>'
    assert cause in project.error(nodes, expect=status, size=size, samples=65)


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


def test_a_waterfall_is_all_in_centimeters_for_unreal(project):
    project.run("""<expr id="g" formula="200 - y / 100 - 50 * (y > 300)"/><path id="p" points="500 0  500 1024" downhill="true"/>
        <bezier-smooth id="s" in="p" ground="g"/><waterfalls id="f" in="s"/>
        <write in="f" file="f.csv"/><export in="g" points="f" engine="unreal"/>""", samples=127)
    (ours,), (theirs,) = project.rows("f.csv"), project.rows("unreal/points.csv")
    for name, scale in ("drop", 100), ("width", 100), ("length", 100), ("direction", 1):
        assert float(theirs[name]) == scale * float(ours[name]) > 0


def test_a_flat_map_has_a_scale_and_the_terminal_shows_it(project):
    done = project.run(project.given(np.full((33, 33), 7), 2) + '<export in="given" engine="unity"/>')
    assert "terrain size: 64, 1, 64" in done.stderr and project.json("unity/import.json")["position"] == [0, 7, 0]


@pytest.mark.parametrize("attributes, samples, remedy", [
    ('engine="unity"', 300, "257 or 513"), ('engine="unity"', "257 129", 'tile="129"'), ('engine="unity"', 8193, "4097"),
    ('engine="unity" tile="100"', 257, "65 or 129"), ('engine="unity" tile="129"', 300, "257 or 385"),
    ('engine="unreal"', 1025, "1009 or 2017"), ('engine="unreal"', "253 20", "127"), ('engine="unreal" tile="127"', 253, "127 or 254")])
def test_a_wrong_size_names_the_nearest_right_ones(project, attributes, samples, remedy):
    assert remedy in project.error(LAND + f'<export in="land" {attributes}/>', samples=samples)


def test_a_banked_lap_rolls_as_its_roadway_does(project):
    """The lap runs clockwise on the map, so its inside is on the right, and is the lower."""
    ring = " ".join(f"{128 + 80 * np.cos(t):.2f} {128 + 80 * np.sin(t):.2f}" for t in np.radians(np.arange(0, 360, 5)))
    project.run(f"""<expr id="g" formula="50"/><path id="p" in="g" points="{ring}" closed="true" width="12"/>
        <carve id="t" in="g" paths="p" mode="grade" banking="10"/>
        <export in="t" paths="t.paths" roadway="t.roadway" bridges="t.bridges" engine="unity"/>""", size=256)
    rows = project.rows("unity/paths.csv")
    assert {row["closed"] for row in rows} == {"1"} and [float(row["roll"]) for row in rows] == pytest.approx([-10] * len(rows), abs=1)
    x, y, z = project.mesh("unity/roadway.obj")[0].T
    assert np.degrees(np.arctan(np.polyfit(np.hypot(-x - 128, z - 128), y, 1)[0])) == pytest.approx(10, abs=1)
