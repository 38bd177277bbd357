"""Mesh files, as other programs read them; and merge."""
import json
import re
import struct
import subprocess

import numpy as np
import pytest

from project import ROOT, missing, need

HILLS = '<perlin id="p" wavelength="300" amplitude="60"/><weights id="w" in="p"/>'
DRESSED = HILLS + '<triangulate id="m" in="p" weights="w" colors="w" max-error="3"/>'
POND = '<lakes id="l" in="given" min-area="0" min-depth="0"/><triangulate id="g" in="l"/>'


def basin():
    y, x = np.mgrid[-10:11, -10:11]
    return 50 + np.minimum(np.hypot(x, y), 7) * 3


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def assert_valid(path):
    if not (ROOT / "tests/node_modules/gltf-validator").is_dir():
        missing("gltf-validator (npm install --prefix tests)")
    assert output_of(need("node"), ROOT / "tests/cli/validate_gltf.cjs", path) == ""


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.buffer = json.loads(data[20:20 + length]), data[28 + length:]
        self.primitives = [mesh["primitives"][0] for mesh in self.json.get("meshes", [])]

    def array(self, index):
        accessor = self.json["accessors"][index]
        offset = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor.get("byteOffset", 0)
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][3])
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.buffer, kind, accessor["count"] * width, offset).reshape(-1, width)

    def attribute(self, name, part=0):
        return self.array(self.primitives[part]["attributes"][name])

    def triangles(self, part=0):
        positions = self.attribute("POSITION", part) + np.array(self.json["nodes"][part]["translation"])
        return positions[self.array(self.primitives[part]["indices"]).reshape(-1, 3)]


def test_glb_holds_the_mesh_with_weights_and_linear_colors(project):
    project.run(DRESSED + '<write in="m" file="m.glb"/><write in="m" file="m.obj"/>', origin="5000000.25 -300")
    glb, (vertices, faces) = Glb(project.out / "m.glb"), project.mesh("m.obj")
    assert np.allclose(glb.triangles(), vertices[faces], rtol=0, atol=1e-4)
    assert np.allclose(sum(glb.attribute(name) for name in ("_SAND", "_GRASS", "_ROCK", "_SNOW")), 1, atol=1e-5)
    srgb = np.array([line.split()[4:] for line in (project.out / "m.obj").open() if line.startswith("v ")], float)
    assert np.allclose(glb.attribute("COLOR_0")[:, :3], ((srgb + 0.055) / 1.055) ** 2.4, atol=2e-4) and srgb.std() > 0.05
    assert glb.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] == 0
    assert_valid(project.out / "m.glb")


@pytest.mark.parametrize("samples, kind", [("255 257", 5123), ("256 256", 5125)])
def test_index_65535_is_never_a_short(project, samples, kind):
    project.run('<perlin id="p"/><triangulate id="m" in="p"/><write in="m" file="m.glb"/>', samples=samples)
    glb = Glb(project.out / "m.glb")
    assert glb.json["accessors"][glb.primitives[0]["indices"]]["componentType"] == kind


def test_layer_names_become_distinct_attributes(project):
    layers = "".join(f'<layer name="{name}"/>' for name in ("wet sand", "Wet-Sand", "x", "&quot;grüß&quot;"))
    project.run(f'<perlin id="p"/><weights id="w" in="p">{layers}</weights><triangulate id="m" in="p" weights="w"/>'
                '<write in="m" file="m.glb"/><write in="m" file="m.ply"/>', samples=5)
    assert len([name for name in Glb(project.out / "m.glb").primitives[0]["attributes"] if name[0] == "_"]) == 4
    header = (project.out / "m.ply").read_bytes().partition(b"end_header")[0].decode("ascii")
    assert len(set(re.findall(r"^property float (\w+)$", header, re.M))) == 8 + 4
    assert_valid(project.out / "m.glb")


def test_merged_water_keeps_its_place_and_material(project):
    project.run(project.given(basin()) + POND + '<merge id="m" a="g" b="l.water" c="l.water"/>' +
                "".join(f'<write in="{port}" file="{name}"/>' for port, name in
                        (("m", "m.glb"), ("m", "m.obj"), ("g", "g.obj"), ("l.water", "w.obj"))), origin="-700 90000")
    glb = Glb(project.out / "m.glb")
    (ground, ground_faces), (water, water_faces) = project.mesh("g.obj"), project.mesh("w.obj")
    assert len(glb.primitives) == 2 and len(water_faces) > 0
    assert np.allclose(glb.triangles(0), ground[ground_faces], rtol=0, atol=1e-3)
    assert np.allclose(glb.triangles(1), np.tile(water[water_faces], (2, 1, 1)), rtol=0, atol=1e-3)
    materials = [glb.json["materials"][primitive["material"]] for primitive in glb.primitives]
    assert [material.get("alphaMode") for material in materials] == [None, "BLEND"]
    assert re.findall(r"usemtl (.*)", (project.out / "m.obj").read_text()) == [material["name"] for material in materials]
    assert_valid(project.out / "m.glb")


def test_an_empty_mesh_gives_valid_files(project):
    project.run(project.given(np.zeros((5, 5))) + POND + '<merge id="m" a="l.water" b="l.water"/>' +
                "".join(f'<write in="m" file="m.{e}"/>' for e in ("glb", "obj", "ply", "stl")))
    files = project.files()
    assert b"element face 0" in files["m.ply"] and files["m.stl"][80:] == bytes(4) and b"\nf" not in files["m.obj"]
    assert_valid(project.out / "m.glb")


@pytest.mark.parametrize("extension", ["glb", "obj", "ply"])
@pytest.mark.parametrize("origin", ["0 0", "100 -2000"])
def test_assimp_finds_the_same_mesh(project, extension, origin):
    project.run(DRESSED + f'<write in="m" file="m.{extension}"/><write in="m" file="plain.obj"/>', origin=origin)
    output_of(need("assimp"), "export", project.out / f"m.{extension}", project.out / "again.obj", "-ptv")
    (ours, our_faces), (theirs, their_faces) = project.mesh("plain.obj"), project.mesh("again.obj")
    assert np.allclose(theirs[their_faces], ours[our_faces], atol=1e-2)


@pytest.mark.parametrize("nodes", [DRESSED, HILLS + '<triangulate id="m" in="p"/>', '<triangulate id="m" in="0"/>',
                                   '<hexridge id="h" columns="4" rows="3" divisions="2"/><merge id="m" a="h.mesh" b="none.water"/>'
                                   '<lakes id="none" in="0"/>'], ids=["adaptive", "full", "flat", "concave"])
def test_admesh_has_nothing_to_repair(project, nodes):
    project.run(nodes + '<write in="m" file="m.stl"/>', samples=33)
    report = output_of(need("admesh"), project.out / "m.stl")
    figures = {key.strip(): float(value) for key, value in re.findall(r"([A-Z][\w ]+):\s+(-?[\d.]+)", report)}
    assert figures["Number of parts"] == 1 and figures["Volume"] > 0
    for fault in ("Total disconnected facets", "Degenerate facets", "Edges fixed", "Facets removed", "Facets added",
                  "Facets reversed", "Backwards edges", "Normals fixed"):
        assert figures[fault] == 0, fault


def test_stl_has_north_along_y_and_a_base_below_the_ground(project):
    ground = np.full((3, 5), 10.0)
    ground[0, 4] = 40
    project.run(project.given(ground, 25) + '<triangulate id="m" in="given"/><write in="m" file="m.stl"/>')
    corners = np.fromfile(project.out / "m.stl", "<3f4, (3,3)<f4, <u2", offset=84)["f1"].reshape(-1, 3)
    assert corners.min(0).tolist() == [0, -50, 8] and corners[corners[:, 2].argmax()].tolist() == [100, 0, 40]


def test_merge_unites_the_columns_of_points_and_renumbers_paths(project):
    (project.folder / "a.csv").write_text("x,y,kind\n1,2,oak\n3,4,elm\n")
    (project.folder / "b.csv").write_text("x,y,age,downhill\n5,6,70,1\n7,8,90,1\n")
    project.run("".join(f'<read-{sort} id="a{sort}" file="a.csv"/><read-{sort} id="b{sort}" file="b.csv"/>'
                        f'<merge id="{sort}" a="a{sort}" b="b{sort}" d="a{sort}"/><write in="{sort}" file="{sort}.csv"/>'
                        for sort in ("points", "paths")))
    assert [(row["x"], row["kind"], row["age"]) for row in project.rows("points.csv")[1:5]] == [
        ("3", "elm", "1"), ("5", "", "70"), ("7", "", "90"), ("1", "oak", "1")]
    assert [row["path"] + row["downhill"] + row["y"] for row in project.rows("paths.csv")] == [
        "002", "004", "116", "118", "202", "204"]


@pytest.mark.parametrize("other, cause", [('<scatter id="b"/>', "one type"), ('<triangulate id="b" in="0" tile="9"/>', "tiles")])
def test_merge_refuses_what_does_not_fit(project, other, cause):
    assert cause in project.error(other + '<triangulate id="a" in="0"/><merge id="m" a="a" b="b"/><write in="m" file="m.glb"/>')
