"""tile."""
import numpy as np
import pytest
from scipy import ndimage


def hills(rows=65, columns=97, **options):
    return (300 * ndimage.gaussian_filter(np.random.default_rng(3).normal(size=(rows, columns)), 3, **options)).astype("f4")


def tile(project, heights, attributes, *flags):
    return project.raster(project.given(heights) + f'<tile id="it" in="given" {attributes}/>', "it", *flags)


def bends(heights):
    return max(abs(np.diff(heights, 2, axis=axis)).max() for axis in (0, 1))


@pytest.mark.parametrize("shape", [(2, 2), (5, 9), (40, 33)])
@pytest.mark.parametrize("mode, edges, padding", [
    ("repeat", "abutting", "wrap"), ("mirror", "shared", "reflect"), ("mirror", "abutting", "symmetric")])
def test_copies_are_exact(project, shape, mode, edges, padding):
    small = hills(*shape)
    down, across = np.array(shape) - (edges == "shared")
    tiled = tile(project, small, f'columns="4" rows="3" mode="{mode}" edges="{edges}"', "--block", 16)
    assert np.array_equal(tiled, np.pad(small, [(0, 2 * down), (0, 3 * across)], padding))
    assert project.json("it.json")["spacing"] == 8


def test_a_repeat_shares_edges_and_ends_with_the_inputs_own(project):
    small = hills(5, 9)
    tiled = tile(project, small, 'columns="3" rows="2" mode="repeat"')
    assert np.array_equal(tiled[:-1, :-1], np.tile(small[:-1, :-1], (2, 3))) and np.array_equal(tiled[4:, 16:], small)


@pytest.mark.parametrize("edges, period", [("shared", (64, 96)), ("abutting", (65, 97))])
def test_blending_leaves_no_step_or_crease_and_spares_the_middle(project, edges, period):
    small = hills(80, 120)[8:73, 8:105] + np.arange(97, dtype="f4") / 2
    tiled = tile(project, small, f'edges="{edges}" blend="0.25"')
    assert bends(tile(project, small, f'edges="{edges}" mode="repeat"')) > 10 * bends(small)
    assert bends(tiled) < 2 * bends(small)
    assert np.array_equal(tiled[16:49, 24:73], small[16:49, 24:73])
    assert np.array_equal(tiled[period[0]:, period[1]:], tiled[:65, :97])


def test_blending_removes_a_crease_between_equal_edges(project):
    arch = np.tile(100 * np.sin(np.linspace(0, np.pi, 65)), (9, 1))
    assert bends(tile(project, arch, "")) < bends(tile(project, arch, 'mode="repeat"')) / 4


def test_fine_detail_at_an_edge_leaves_no_streaks(project):
    small = np.zeros((129, 129))
    small[:, -3:] = 10 * np.sin(np.arange(129) * 1.5)[:, None]
    assert abs(np.diff(tile(project, small, "")[10:119, 12:116], axis=0)).max() < 0.1


def test_a_map_that_already_tiles_is_left_alone(project):
    texture = hills(mode="wrap")
    assert np.array_equal(tile(project, texture, 'edges="abutting"'), np.tile(texture, (2, 2)))
    closed = np.pad(texture, (0, 1), "wrap")
    assert np.array_equal(tile(project, closed, 'columns="1" rows="1"'), closed)


def test_a_blended_mask_stays_a_mask(project):
    tiled = project.raster(project.given(hills()) + '<select id="high" in="given" height="0 1000"/><tile id="it" in="high"/>')
    assert tiled.min() == 0 and tiled.max() == 1


def test_an_input_too_large_to_keep_is_tiled_alike(project):
    small = np.tile(hills(33, 2100), (64, 1))
    tiled = tile(project, small, 'columns="2" rows="1" blend="0.1"')
    assert np.array_equal(tiled[:, :2100], tiled[:, 2099:])
    assert np.array_equal(tiled[220:-220, 220:1880], small[220:-220, 220:1880])
    assert abs(np.diff(tiled[220:-220], 2)).max() < 3 * abs(np.diff(small, 2)).max()


def test_too_many_copies_are_refused(project):
    assert "limit" in project.error('<crater id="c"/><tile id="it" in="c" rows="200000"/><stats in="it" file="s.json"/>')


def test_same_bits(project):
    project.assert_same_bits(project.given(hills()) + '<tile id="it" in="given" columns="3"/><write in="it" file="it.r32"/>')
