"""The engine's windows, levels and keys by region, tried with the guide's plugins, which have formulas."""
import random

import numpy as np
import pytest
from scipy import ndimage

from project import ROOT, compile_plugin
from test_growth import peak_mib

pytestmark = pytest.mark.plain
ENDLESS = {"margin": "auto", "size": 256, "samples": 65}
CAIRNS = '<acme.posts id="p" spacing="700"/><acme.cairns id="it" at="p" radius="600"/>'
ZIGZAG = '<path id="line" points="-50 30 500 256 256 512 256 900 1100 1000" width="6"/>'


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    for name in ("cairns", "regional"):
        compile_plugin(ROOT / f"examples/plugins/{name}.c", folder / f"{name}.so", "-Wl,--no-as-needed", "-lm")
    return folder


@pytest.fixture
def load(project, guide, oro):
    return lambda nodes, **world: oro.load(project.folder / project.save(nodes, **world), context=oro.Context(plugin_folders=[guide]))


def mounds(x, y):
    """What CAIRNS makes in an endless world."""
    east, south = (np.stack([along % 700 + 700 * k for k in (-1, 0)]) for along in (x, y))
    rise = 1 - (east[:, None, None, :] ** 2 + south[None, :, :, None] ** 2) / 600**2
    return (50 * rise.clip(0) ** 2).sum(axis=(0, 1))


@pytest.mark.parametrize("level", [0, 3, 7])
def test_shapes_wider_than_a_chunk_are_drawn_anywhere_on_any_level(load, level):
    x, y = (random.Random(level).randrange(-10**6, 10**6) for _ in "xy")
    expected = mounds(*((start + np.arange(count)) * 4.0 * 2**level for start, count in ((x, 150), (y, 40))))
    assert np.allclose(load(CAIRNS, **ENDLESS).read("it", (x, y, 150, 40), level=level), expected, atol=1e-4)


def test_a_huge_finite_world_makes_only_the_points_near_a_window(load):
    graph = load('<acme.posts id="p" spacing="3"/><acme.cairns id="it" at="p" radius="2"/>', size=4000000, samples=4000001)
    assert graph.read("it", (3000000, 999, 4, 1))[0] == pytest.approx([50, 28.125, 28.125, 50])
    assert len(graph.geometry("p", window=(3000000, 999, 31, 31)).points) == 100


def test_what_knows_no_levels_is_averaged_down(load, project):
    ground = np.random.default_rng(1).normal(size=(41, 67))
    expected = ndimage.correlate(ground, np.outer(*[[0.5, 1, 1, 1, 0.5]] * 2) / 16, mode="nearest")[::4, ::4]
    assert np.allclose(load(project.given(ground)).read("given", level=2), expected, atol=1e-5)


def test_a_node_reads_a_coarser_level_and_keeps_tiles_of_its_own(load):
    graph = load(CAIRNS + '<acme.regional id="r" in="it"/>', **ENDLESS)
    means = graph.read("it", (-8, 16, 16, 8), level=4).reshape(8, 2, 8).mean(axis=(0, 2))
    for level in (0, 2, 6):
        side = 128 >> level
        assert np.allclose(graph.read("r", (-side, 2 * side, 2 * side, side), level=level), means.repeat(side), atol=1e-3)


def test_chunks_at_any_origin_read_the_same_coarser_level(load):
    nodes = '<perlin id="n" wavelength="300"/><blur id="b" in="n" radius="9"/><acme.regional id="r" in="b"/>'
    home, moved = (load(nodes, **ENDLESS, origin=origin) for origin in ("0 0", "-36 1004"))
    assert np.array_equal(moved.read("r", (0, 0, 300, 9)), home.read("r", (-9, 251, 300, 9)))


def test_windows_share_out_every_point_and_cut_paths_at_the_same_place(load):
    graph = load('<acme.posts id="p" spacing="64"/>' + ZIGZAG)
    windows = [(x, y, 33, 65) for x in (0, 32, 64, 96) for y in (0, 64)]
    places = np.vstack([graph.geometry("p", window=window).points for window in windows])
    assert sorted(map(tuple, places)) == sorted(map(tuple, graph.geometry("p").points)) and len(places) == 17 * 17

    def lines(paths):
        return [paths.points[first:end] for first, end in zip(paths.starts, paths.starts[1:])]

    def length(line):
        return np.linalg.norm(np.diff(line, axis=0), axis=1).sum()
    pieces = [piece for window in windows for piece in lines(graph.geometry("line", window=window))]
    (whole,) = lines(graph.geometry("line"))
    assert len(pieces) > 4 and sum(map(length, pieces)) == pytest.approx(length(whole))
    assert {tuple(piece[0]) for piece in pieces} ^ {tuple(piece[-1]) for piece in pieces} == {tuple(whole[0]), tuple(whole[-1])}


def test_a_chunks_files_hold_its_own_points(project, guide):
    project.run('<acme.posts id="p" spacing="128"/><write in="p" file="p.csv"/>', "--plugin-path", guide, **ENDLESS, origin="-256 512")
    places = sorted((float(row["x"]), float(row["y"])) for row in project.rows("p.csv"))
    assert places == [(x, y) for x in (-256, -128) for y in (512, 640)]


@pytest.mark.parametrize("window, level, words", [((2**39, 0, 2, 2), 1, "2^39"), ((0, 0, 2**24 + 1, 1), 0, "2^24"),
                                                  ((0, 0, 0, 2), 0, "empty")])
def test_a_window_past_the_limits_is_refused(load, oro, window, level, words):
    graph = load(CAIRNS, **ENDLESS)
    for read in (lambda: graph.read("it", window, level=level), lambda: graph.geometry("p", window=window, level=level)):
        with pytest.raises((oro.Error, ValueError)) as refusal:
            read()
        assert words in str(refusal.value)


def test_warnings_of_what_the_cache_spares_are_told_again(project):
    nodes = '<scatter id="s" count="900" spacing="400"/><crater id="c" at="s"/><flow id="f" in="c"/><write in="f" file="f.r32"/>'
    cold, warm = (project.run(nodes, "--cache", "cache", "-v").stderr for _ in range(2))
    assert "cached f" in warm and "built s" not in warm
    assert cold.count("placed only") == warm.count("placed only") == 1


@pytest.mark.parametrize("budget", [12, 32])
def test_stacked_halos_keep_to_the_budget(project, budget):
    nodes = '<perlin id="n0"/>' + "".join(f'<weather id="n{k + 1}" in="n{k}" seed="{k}"/>' for k in range(4))
    nodes += '<stats in="n4" file="s.json"/>'
    assert peak_mib(project, nodes, "--memory", f"{budget}M", size=2048, samples=1025) < budget + 10
