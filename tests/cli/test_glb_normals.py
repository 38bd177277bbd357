"""A GLB's normal map, read as glTF's shading reads it, gives the normals of the full ground."""
import numpy as np
import pytest
from scipy import ndimage

from test_dressing import embedded
from test_mesh_formats import Glb, assert_valid

HILLS = '<perlin id="g" wavelength="400" amplitude="110" octaves="4"/>'


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def face_means(glb):
    """Vertex normals as an importer that ignores the file's would make them."""
    a, b, c = glb.triangles().transpose(1, 0, 2)
    sums = np.zeros(glb.attribute("POSITION").shape)
    np.add.at(sums, glb.array(glb.primitives[0]["indices"]).reshape(-1, 3), unit(np.cross(b - a, c - a))[:, None])
    return unit(sums)


def shading_errors(glb, normals, truth):
    """Degrees, at each triangle's corners and at a random place within it."""
    corners = glb.array(glb.primitives[0]["indices"]).reshape(-1, 3)
    shares = np.random.default_rng(1).dirichlet([1, 1, 1], len(corners))

    def at(values):
        return np.vstack([values, np.einsum("tc,tck->tk", shares, values[corners])])

    def sampled(image, x, y):
        return np.stack([ndimage.map_coordinates(image[..., k], [y, x], order=1, mode="nearest") for k in range(3)], -1)

    image = embedded(glb, glb.json["materials"][0]["normalTexture"]) / 127.5 - 1
    x, y, z = sampled(image, *(at(glb.attribute("TEXCOORD_0")) * image.shape[1::-1] - 0.5).T).T[..., None]
    normal, tangent = unit(at(normals)), unit(at(glb.attribute("TANGENT")[:, :3]))
    shaded = unit(x * tangent + y * np.cross(normal, tangent) + z * normal)
    wanted = unit(sampled(truth, *at(glb.attribute("POSITION"))[:, ::2].T / 8))
    return np.degrees(np.arccos((shaded * wanted).sum(axis=1).clip(-1, 1)))


@pytest.mark.parametrize("mesh, name", [('max-error="6"', "m"), ("", "m"), ('max-error="6" tile="33"', "%x_%y")])
def test_the_map_is_relative_to_normals_that_fit_the_faces(project, mesh, name):
    project.run(HILLS + f"""<normals id="n" in="g"/><write in="n" file="%n.r32"/>
        <triangulate id="m" in="g" {mesh} normal-map="n"/><write in="m" file="{name}.glb"/>""")
    path = project.out / ("m.glb" if name == "m" else "2_1.glb")
    east, north, up = (project.floats(f"{axis}.r32", 129) for axis in "xyz")
    glb, truth = Glb(path), np.dstack([east, up, -north])
    assert np.degrees(np.arccos(up)).mean() > 15
    errors = shading_errors(glb, glb.attribute("NORMAL"), truth)
    assert errors.mean() < 0.5 and errors.max() < 6
    assert shading_errors(glb, face_means(glb), truth).mean() < 4
    assert_valid(path)


def test_the_convention_of_the_map_changes_nothing(project):
    nodes = HILLS + '<normals id="n" in="g" %s/><resample id="r" in="n" samples="100"/>'
    nodes += '<triangulate id="m" in="g" max-error="4" normal-map="r"/>'
    project.run(nodes % "" + '<write in="m" file="a.glb"/>')
    project.run(nodes % 'convention="directx"' + '<write in="m" file="b.glb"/>')
    assert project.files()["a.glb"] == project.files()["b.glb"]
