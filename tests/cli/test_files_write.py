"""write and stats: PNG and raw files, tiles, layers and meshes in parts."""
import resource
import subprocess

import numpy as np
import pytest
from PIL import Image

from project import need

HILLS = '<perlin id="hills" wavelength="300" amplitude="80" octaves="6"/>'
SIX_LAYERS = '<weights id="w" in="hills">' + "".join(
    f'<layer name="band{i}" height="{i * 20 - 60} {i * 20 - 40}"/>' for i in range(6)) + "</weights>"


def rough(rows, columns):
    return np.random.default_rng(4).normal(100, 30, (rows, columns)).astype("f4").astype(float)


def image(project, name):
    return np.array(Image.open(project.out / name), int)


def quantized(heights, low, high, full_scale=65535):
    return np.floor(((heights - low) / (high - low)).clip(0, 1) * full_scale + 0.5)


@pytest.mark.parametrize("shape", [(2, 2), (3, 700), (131, 257), (70, 515)])
def test_stats(project, shape):
    heights = rough(*shape)
    project.run(project.given(heights, 2.5) + '<stats in="given" file="s.json"/>')
    assert project.json("s.json") == {"min": heights.min(), "max": heights.max(), "mean": pytest.approx(heights.mean(), rel=1e-7),
                                      "samples": list(shape[::-1]), "spacing": 2.5, "origin": [0, 0]}


def test_an_endless_world_has_stats_but_no_automatic_range(project):
    heights = project.raster(HILLS, "hills", margin="auto")
    assert heights.shape == (129, 129) and project.json("it.json")["max"] == heights.max()
    assert "range" in project.error(HILLS + '<write in="hills" file="a.png"/>', margin="auto")


@pytest.mark.parametrize("shape", [(2, 2), (64, 256), (131, 515)])
def test_png_and_r16_hold_the_same_rounded_values(project, shape):
    heights = rough(*shape)
    project.run(project.given(heights) + '<write in="given" file="a.PNG"/><write in="given" file="a.r16"/>'
                '<write in="given" file="b.png" bits="8"/>')
    assert np.array_equal(image(project, "a.PNG"), quantized(heights, heights.min(), heights.max()))
    assert np.array_equal(np.fromfile(project.out / "a.r16", "<u2"), image(project, "a.PNG").ravel())
    assert np.array_equal(image(project, "b.png"), quantized(heights, heights.min(), heights.max(), 255))


def test_a_png_restores_meters_and_spacing(project):
    heights = rough(40, 50)
    project.run(project.given(heights, 0.3) + '<write in="given" file="a.png"/>')
    assert abs(project.raster('<read id="it" file="out/a.png"/>') - heights).max() < 0.51 * np.ptp(heights) / 65535
    assert project.json("it.json")["spacing"] == 0.3


@pytest.mark.parametrize("value", [0, 0.25, 1])
def test_a_mask_is_written_as_it_is_and_comes_back(project, value):
    names = ["a.png", "a.r16", "a.r32", "a.exr", "a.tif", "a.asc"]
    project.run(f'<expr id="m" as="mask" formula="{value}"/><write in="m" file="b.png" bits="8"/>' + "".join(
        f'<write in="m" file="{name}"/>' for name in names), samples=9, margin="auto")
    assert (image(project, "a.png") == round(value * 65535)).all() and (image(project, "b.png") == round(value * 255)).all()
    for name in names:
        assert np.allclose(project.raster(f'<read id="it" file="out/{name}"/>'), value, atol=1e-5), name


def test_heights_that_an_encoding_cannot_hold_are_refused(project):
    assert '"encoding"' in project.error('<expr id="g" formula="-10994"/><write in="g" file="a.png" encoding="terrain-rgb"/>', expect=1)


def test_a_flat_map_is_zero_and_comes_back(project):
    project.run(project.given(np.full((300, 300), 17.5)) + '<write in="given" file="a.png"/>')
    assert not image(project, "a.png").any() and (project.out / "a.png").stat().st_size < 3000
    assert (project.raster('<read id="it" file="out/a.png"/>') == 17.5).all()


def test_pngcheck_accepts_every_kind(project):
    project.run(HILLS + '<weights id="w" in="hills"/><write in="hills" file="a.png"/><write in="w" file="b.png"/>'
                '<write in="w" file="%n.png"/>', samples=300)
    report = subprocess.run([need("pngcheck"), "-v", *project.out.iterdir()], capture_output=True, text=True, check=True).stdout
    assert not any(name in report for name in ("gAMA", "iCCP", "sRGB", "tIME"))


@pytest.mark.parametrize("encoding, step", [("terrarium", 1 / 256), ("terrain-rgb", 0.1)])
def test_map_tiles_come_back(project, encoding, step):
    heights = rough(20, 20) - 100
    project.run(project.given(heights) + f'<write in="given" file="a.png" encoding="{encoding}"/>')
    assert abs(project.raster(f'<read id="it" file="out/a.png" encoding="{encoding}"/>') - heights).max() < 0.51 * step


@pytest.mark.parametrize("edges, step", [("shared", 31), ("abutting", 32)])
def test_tiles_share_one_range_and_count_each_clipped_sample_once(project, edges, step):
    heights = rough(63, 97)
    done = project.run(project.given(heights) + f'<write in="given" file="%x/%y%%.png" tile="32" edges="{edges}" range="70 150"/>')
    assert f" {((heights < 70) | (heights > 150)).sum()} samples" in done.stderr
    assert len(project.files()) == 4 * 2
    for x, y in np.ndindex(4, 2):
        assert np.array_equal(image(project, f"{x}/{y}%.png"), quantized(heights, 70, 150)[y * step:, x * step:][:32, :32])


def test_a_thousand_tiles_need_few_open_files(project):
    graph = project.save(HILLS + '<write in="hills" file="%x_%y.png" tile="5"/>')
    project.call("run", graph, "-o", "out", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))
    assert len(project.files()) == 32 * 32


def test_weights_sum_to_255_across_files(project):
    project.run(HILLS + SIX_LAYERS + '<write in="w" file="w.png"/><write in="w" file="%n.png"/><write in="w" file="%n.r32"/>')
    exact = np.dstack([project.floats(f"band{i}.r32", 129) for i in range(6)])
    packed = np.dstack([image(project, "w.png"), image(project, "w_1.png")])
    assert (packed.sum(axis=2) == 255).all() and not packed[..., 6:].any() and ((exact > 0.1) & (exact < 0.9)).any()
    assert abs(packed[..., :6] - exact * 255).max() < 1.001 and not packed[..., :6][exact == 0].any()
    assert np.array_equal(np.dstack([image(project, f"band{i}.png") for i in range(6)]), packed[..., :6])


def test_normals_are_opaque_and_centered(project):
    project.run(project.given(np.zeros((5, 5))) + '<normals id="n" in="given"/><write in="n" file="n.png"/>')
    assert (image(project, "n.png") == [128, 128, 255, 255]).all()


def test_a_mesh_is_written_by_tile_and_level(project):
    nodes = HILLS + '<triangulate id="parts" in="hills" tile="17" levels="2" max-error="4"/>'
    heights = project.raster(nodes + '<write in="parts" file="%x_%y_%l.obj"/>', "hills", samples="33 49")
    assert len(list(project.out.glob("*.obj"))) == 2 * 3 * 2
    for x, y, level in np.ndindex(2, 3, 2):
        vertices, faces = project.mesh(f"{x}_{y}_{level}.obj")
        column, row = np.rint(vertices[:, ::2].T / 32).astype(int)
        assert (column.min(), row.min(), column.max(), row.max()) == (16 * x, 16 * y, 16 * x + 16, 16 * y + 16)
        assert len(np.unique(faces)) == len(vertices) and np.allclose(vertices[:, 1], heights[row, column], atol=1e-4)
        a, b, c = vertices[faces].transpose(1, 0, 2)
        assert np.cross(b - a, c - a)[:, 1].sum() / 2 == pytest.approx(512**2)
    assert len(project.mesh("0_0_1.obj")[1]) < len(project.mesh("0_0_0.obj")[1])
    assert "%l" in project.error(nodes + '<write in="parts" file="%x_%y.obj"/>', samples=33)


@pytest.mark.parametrize("attributes, cause", [
    ('file="a_%x.png" tile="9"', "%y"), ('file="a_%x_%y.png"', "tile"), ('file="%n.png"', "layers"), ('file="50%.png"', "%%"),
    ('file="a.png%"', "%%"), ('file="a.png" range="5 5"', "range"), ('file="a.r16" bits="8"', "bits"),
    ('file="a.png" encoding="terrarium" range="0 1"', "encoding"), ('file="%x_%y.png" tile="2"', "1,000,000")])
def test_a_name_or_attribute_that_cannot_work_is_refused(project, attributes, cause):
    assert cause in project.error(HILLS + f'<write in="hills" {attributes}/>', samples=2000)


def test_same_bits(project):
    writers = "".join(f'<write in="hills" file="a.{extension}"/>' for extension in ("png", "r16", "r32", "asc"))
    project.assert_same_bits(HILLS + SIX_LAYERS + writers + '<write in="w" file="w_%x_%y.png" tile="200"/>'
                             '<stats in="hills" file="s.json"/>', samples="601 203")


def test_compressed_bytes_do_not_follow_the_addresses_of_a_run(project):
    """A strip's first bytes went into a slot of ISA-L's table that its state's address chose."""
    graph = project.save(HILLS + SIX_LAYERS + '<write in="w" file="w_%x_%y.png" tile="5"/>', samples=41)
    for run in range(40):
        project.call("run", graph, "-o", run)
        assert project.files(str(run)) == project.files("0")


@pytest.mark.parametrize("levels", [1, 2, 7, 65536])
def test_any_image_inflates_to_its_samples(project, levels):
    random = np.random.default_rng(levels)
    for shape in [(2, 2), (129, 2), (2, 40000), (257, 700), *random.integers(2, 300, (6, 2))]:
        samples = random.integers(0, levels, shape)
        project.run(project.given(samples) + '<write in="given" file="a.png" range="0 65535"/>')
        assert (np.asarray(Image.open(project.out / "a.png")) == samples).all(), shape
