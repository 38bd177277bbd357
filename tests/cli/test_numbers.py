"""Numbers in text files are the shortest that read back, which is what NumPy and Python print too."""
import json
from decimal import Decimal

import numpy as np


def any_floats(kind, count, most):
    values = np.frombuffer(np.random.default_rng(5).bytes(count * np.dtype(kind).itemsize), kind)
    return values[abs(values) < most]


def assert_shortest(words, values):
    """Whole numbers that fit 63 bits keep all of their digits."""
    for word, value in zip(words, values, strict=True):
        is_whole = abs(value) < 2.0 ** 63 and value == int(value)
        assert Decimal(word) == (int(value) if is_whole else Decimal(str(value)))


def test_a_grid_of_any_floats(project):
    heights = np.resize(any_floats(np.float32, 20000, 1e29), (129, 129))
    heights[:64] = np.random.default_rng(6).normal(0, 1, (64, 129)) * 10.0 ** np.linspace(-6, 9, 129)
    project.run(project.given(heights, name="it").replace("/>", ' byte-order="little"/>') + '<write in="it" file="it.asc"/>')
    assert_shortest((project.out / "it.asc").read_text().split()[10:], heights.ravel())


def test_a_table_of_any_doubles(project):
    values = np.concatenate([any_floats(np.float64, 5000, np.inf),
                             np.random.default_rng(7).random(5000) * 10.0 ** np.linspace(-7, 23, 5000)])
    (project.folder / "in.csv").write_text("x,y,z,v\n" + "".join(f"1,2,3,{float(value)!r}\n" for value in values))
    project.run('<read-points id="it" file="in.csv"/><write in="it" file="out.csv"/>')
    assert_shortest([row.split(",")[3] for row in (project.out / "out.csv").read_text().split()[1:]], values)


def test_json_has_no_spurious_digits(project):
    project.run('<perlin id="it"/><stats in="it" file="it.json"/>', size=12.8, samples=129, origin="0.3 -7")
    text = (project.out / "it.json").read_text()
    assert text == json.dumps(json.loads(text), indent=2) + "\n"
    assert json.loads(text, parse_float=str)["origin"] == ["0.3", -7]


def test_an_obj_rounds_what_a_ply_holds(project):
    project.run('<perlin id="n" wavelength="90"/><triangulate id="m" in="n"/><write in="m" file="m.obj"/><write in="m" file="m.ply"/>',
                samples="141 77")
    body = (project.out / "m.ply").read_bytes().partition(b"end_header\n")[2]
    vertices = np.frombuffer(body, "<f4", 8 * 141 * 77).reshape(-1, 8).astype(float)
    corners = np.frombuffer(body, "u1,3<u4", offset=4 * vertices.size)["f1"] + 1
    lines = [line.split() for line in (project.out / "m.obj").read_text().splitlines()]
    assert np.array_equal(np.array([line[1:] for line in lines if line[0] == "v"], "f4"), vertices[:, :3])
    for key, values, half in (("vn", vertices[:, 3:6], 5.01e-7), ("vt", vertices[:, 6:], 1.2e-7)):
        words = [line[1:] for line in lines if line[0] == key]
        assert abs(np.array(words, float) - values).max() <= half
        assert not any(word == "-0" or "." in word and word[-1] in "0." for word in np.ravel(words))
    assert [line[1:] for line in lines if line[0] == "f"] == [[f"{k}/{k}/{k}" for k in face] for face in corners]
