"""bezier-smooth, meander, waterfalls and carve, on lines of which they see only a piece."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from rivers import crossings, steps_of

CONTOURS = '<perlin id="g" wavelength="900" amplitude="40" octaves="3"/><contours id="lines" in="g" levels="0"/>'


def endless(project, oro, nodes, **world):
    return oro.load(project.folder / project.save(nodes, **{"size": 1024, "samples": 129, "margin": "auto", **world}))


def segments(paths, box):
    """Those that lie inside, with their widths and fields."""
    columns = np.column_stack([paths.points, paths.widths, *paths.fields.values()])
    pairs = np.delete(np.hstack([columns[:-1], columns[1:]]), paths.starts[1:-1] - 1, axis=0)
    ends = pairs.reshape(len(pairs), 2, -1)[..., :2]
    return set(map(tuple, pairs[((ends > box[:2]) & (ends < box[2:])).all(axis=(1, 2))]))


@pytest.mark.parametrize("node", ['<bezier-smooth id="it" in="lines"/>', '<meander id="it" in="lines" wavelength="90"/>'])
def test_endless_lines_are_the_same_in_any_window(project, oro, node):
    whole = endless(project, oro, CONTOURS + node).geometry("it", window=(-200, -200, 500, 500))
    given = endless(project, oro, CONTOURS + node).geometry("lines", window=(-200, -200, 500, 500))
    for x, y in ((-190, -170), (100, 30), (-60, 140)):
        part = endless(project, oro, CONTOURS + node).geometry("it", window=(x, y, 150, 150))
        box = np.array([x, y, x + 149, y + 149]) * 8
        assert segments(part, box) == segments(whole, box) and len(segments(part, box)) > 100
    assert not crossings(list(whole)) and len(whole.points) > 1.5 * len(given.points)
    assert "meander" not in node or sum(steps_of(line).sum() for line in whole) > 1.3 * sum(steps_of(line).sum() for line in given)


def test_endless_ditches_meet_across_chunks(project):
    nodes = CONTOURS + '<carve id="it" in="g" paths="lines" width="12" depth="3"/><write in="g" file="g.r32"/>'
    west, east, whole = (project.raster(nodes, size=side, samples=side // 4 + 1, margin="auto", origin=f"{x} 0")
                         for x, side in ((0, 1000), (1000, 1000), (0, 2000)))
    assert np.array_equal(west, whole[:251, :251]) and np.array_equal(east, whole[:251, 250:])
    assert 2.9 < (project.floats("g.r32", 501) - whole).max() < 5


RIVERS = """<perlin id="n" wavelength="30000" amplitude="500" offset="450" octaves="9"/><erode id="t" in="n" catchment="0.5"/>
    <meander id="m" in="t.rivers" ground="t"/><carve id="it" in="t" paths="m"/>
    <bezier-smooth id="s" in="t.rivers"/><waterfalls id="f" in="m" min-drop="2" min-slope="3"/>"""


def triangles_of(mesh):
    return (mesh.vertices + np.array(mesh.origin))[mesh.triangles.reshape(-1, 3)].reshape(-1, 9)


def test_rivers_and_their_beds_are_the_same_in_any_chunk(project, oro):
    """One test, since a world's first window is costly. The second chunk starts 100 by 50 samples into the first."""
    first, second = endless(project, oro, RIVERS), endless(project, oro, RIVERS, origin="800 400")
    large, same, small, box = (0, 0, 500, 400), (100, 50, 300, 300), (0, 0, 300, 300), np.array([100, 50, 399, 349]) * 8
    for port in ("m", "s", "it.paths"):
        whole, part = first.geometry(port, window=large), second.geometry(port, window=small)
        assert segments(part, box) == segments(whole, box) and len(segments(part, box)) > 100
        assert port == "it.paths" or all((np.diff(line[:, 2]) <= 1e-9).all() for line in whole)
    bent, given = (first.geometry(port, window=large) for port in ("m", "t.rivers"))
    assert not crossings(list(bent)) and len(bent.points) > 2 * len(given.points)

    whole, part = first.geometry("f", window=large), second.geometry("f", window=small)
    is_inside = ((whole.points[:, :2] >= box[:2]) & (whole.points[:, :2] < box[2:])).all(axis=1)
    assert is_inside.any() and np.array_equal(whole.points[is_inside], part.points)
    assert np.array_equal(whole.fields["drop"][is_inside], part.fields["drop"])

    assert all(np.array_equal(first.read(port, same), second.read(port, small)) for port in ("it", "it.wet"))
    assert (first.read("t", same) - first.read("it", same))[first.read("it.wet", same) > 0.9].mean() > 0.5
    whole = triangles_of(first.geometry("it.water", window=same))
    halves = np.vstack([triangles_of(second.geometry("it.water", window=window)) for window in ((0, 0, 150, 300), (149, 0, 151, 300))])
    assert len(whole) == len(halves) > 200 and cKDTree(whole).query(halves)[0].max() < 0.01
