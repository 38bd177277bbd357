"""Grids, resampling, masks, halos, and results that do not depend on how they are computed."""
import os
import pty
import random
import subprocess

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from graphs import random_graph
from project import OROGRAPH

COPY = '<combine id="it" a="given" b="0" like="world"/>'


def test_who_gives_the_grid(project):
    sources = '<perlin id="coarse" samples="5"/><perlin id="fine" samples="33 17" size="256" origin="8 8"/>'
    for node, shape in [('blur in="coarse"', (5, 5)), ('combine a="coarse" b="fine"', (17, 33)), ('combine a="1" b="2"', (129, 129)),
                        ('blur in="coarse" like="fine"', (17, 33)), ('blur in="fine" like="world"', (129, 129)), ('perlin warp-x="coarse"', (129, 129))]:
        assert project.raster(f'{sources}<{node} id="it"/>').shape == shape, node
    assert project.raster('<perlin id="it"/>', "it", "--samples", 21, samples="101 51").shape == (11, 21)


def test_the_world_can_take_the_grid_of_a_file(project):
    (project.folder / "g.xml").write_text(f"""<graph version="2"><world like="given"/>{project.given(np.zeros((7, 12)), 30)}
        <perlin id="n" wavelength="{{world.size}}"/><stats in="n" file="s.json"/></graph>""")
    project.call("run", "g.xml", "-o", "out")
    assert (project.json("s.json")["samples"], project.json("s.json")["spacing"]) == ([12, 7], 30)


def test_enlarging_is_catmull_rom_and_keeps_the_samples(project):
    coarse = np.random.default_rng(1).normal(size=(17, 17)).astype("f4")
    fine = project.raster(project.given(coarse, 64).replace("/>", ' overshoot="true"/>') + COPY, samples=33)
    assert np.array_equal(fine[::2, ::2], coarse)
    padded = np.pad(coarse, ((0, 0), (1, 1)), mode="edge")
    halfway = (9 * (padded[:, 1:-2] + padded[:, 2:-1]) - padded[:, :-3] - padded[:, 3:]) / 16
    assert np.allclose(fine[::2, 1::2], halfway, atol=1e-5)


@pytest.mark.parametrize("ratio, kernel", [(3, [1, 1, 1]), (4, [0.5, 1, 1, 1, 0.5])])
def test_reducing_is_an_area_average(project, ratio, kernel):
    fine = np.random.default_rng(2).normal(size=(16 * ratio + 1,) * 2)
    expected = ndimage.correlate(fine, np.outer(kernel, kernel) / ratio**2, mode="nearest")[::ratio, ::ratio]
    assert np.allclose(project.raster(project.given(fine, 1) + COPY, size=16 * ratio, samples=17), expected, atol=1e-5)


def test_a_shifted_lattice_is_copied_and_its_edge_repeats(project):
    part = np.random.default_rng(3).normal(size=(5, 6)).astype("f4")
    nodes = project.given(part, 0.1).replace("/>", ' origin="0.3 0.2"/>') + COPY
    assert np.array_equal(project.raster(nodes, size=1.2, samples=13), np.pad(part, ((2, 6), (3, 4)), mode="edge"))


def test_resampling_respects_the_kind(project):
    ground = project.given(np.random.default_rng(4).integers(0, 2, (9, 9)) * 100, 128)
    mask = project.raster(ground + '<select id="m" in="given" height="50 200"/><resample id="it" in="m"/>')
    assert mask.min() == 0 and mask.max() <= 1 and mask.std() > 0.1
    project.run(ground + '<weights id="w" in="given"/><resample id="it" in="w"/><write in="it" file="w.png"/>')
    assert (np.asarray(Image.open(project.out / "w.png")).sum(axis=2) == 255).all()


def test_a_mask_is_exact_at_its_ends(project):
    mask = np.random.default_rng(5).choice([-1, 0, 0.25, 1, 2], (129, 129))
    nodes = project.given(mask) + '<perlin id="n" wavelength="99"/><blur id="b" in="n"/><blur id="it" in="n" mask="given"/>'
    before, after, masked = (project.raster(nodes, port) for port in ("n", "b", "it"))
    assert np.array_equal(masked[mask <= 0], before[mask <= 0]) and np.array_equal(masked[mask >= 1], after[mask >= 1])
    assert np.allclose(masked, before + (after - before) * mask.clip(0, 1), atol=1e-3)


@pytest.mark.parametrize("block", [1, 7, 500])
def test_halos_stop_at_the_grid_and_not_at_a_block(project, faulty, block):
    ground = np.random.default_rng(6).integers(0, 99, (20, 31))
    nodes = project.given(ground) + '<faulty.sound id="a" in="given"/><faulty.sound id="it" in="a"/>'
    for _ in range(2):
        ground = ndimage.correlate1d(ground, [-1, 0, 1], mode="nearest")
    assert np.array_equal(project.raster(nodes, "it", "--plugin-path", faulty, "--block", block), ground)


@pytest.mark.parametrize("seed", range(12))
def test_random_graphs_give_the_same_bits(project, seed):
    project.assert_same_bits("\n".join(random_graph(random.Random(seed))), samples="97 70")


def test_spilling_changes_nothing(project):
    nodes = '<perlin id="n0"/>' + "".join(f"""<transform id="a{i}" in="n{i}" angle="1"/><combine id="n{i + 1}" a="a{i}" b="n{i}"/>"""
                                          for i in range(4)) + '<resample id="it" in="n4"/>'
    kept = project.raster(nodes, samples=1400)
    assert "spilling" in project.run(nodes + '<write in="it" file="it.r32"/>', "--memory", "12M", "-v", samples=1400).stderr
    assert np.array_equal(project.floats("it.r32", 1400), kept) and sorted(project.files()) == ["it.json", "it.r32"]


@pytest.mark.parametrize("size, samples, margin", [(1024, 65, "auto"), (1000, 61, "auto"), (1024, 65, "600")])
def test_chunks_share_their_edges(project, size, samples, margin):
    nodes = """<perlin id="n" wavelength="200"/><perlin id="c" samples="16" seed="1"/><blur id="b" in="n" radius="40"/>
        <combine id="it" a="b" b="c"/>"""
    home, east, south = (project.raster(nodes, size=size, samples=samples, margin=margin, origin=f"{x * size} {y * size}")
                         for x, y in [(-7001, 90), (-7000, 90), (-7001, 91)])
    assert np.array_equal(home[:, -1], east[:, 0]) and np.array_equal(home[-1], south[0]) and home[-1].std() > 1


def test_an_endless_world_has_no_whole_map_and_no_range(project):
    assert "whole map" in project.error('<perlin id="n"/><flow in="n"/>', margin="auto")
    assert "range" in project.error('<perlin id="n"/><write in="n" file="n.png"/>', margin="auto")
    assert "1024 times" in project.error('<perlin id="n" size="0.01"/><resample in="n"/>', margin="auto")


def test_only_what_a_writer_needs_is_run(project, faulty):
    project.run('<faulty.crashing in="1"/><stats in="2" file="s.json"/>', "--plugin-path", faulty)
    assert project.json("s.json")["max"] == 2


@pytest.mark.posix("Wine redraws a terminal with codes of its own")
def test_progress_is_shown_on_a_terminal_only(project):
    nodes = '<perlin id="n"/><stats in="n" file="s.json"/>'
    quiet = project.run(nodes)
    assert quiet.stdout == quiet.stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([OROGRAPH, "run", "graph.xml"], cwd=project.folder, stderr=theirs, check=True)
    shown = os.read(ours, 4096)
    assert b"%" in shown and b"stats" in shown and shown.endswith(b"\r\033[K")
