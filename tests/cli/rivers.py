"""Measures of lines and meshes, for the tests of the rivers family."""
import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree


def resampled(line, step):
    """x and y along a line, at its own points and at least every `step`."""
    along = np.r_[0, np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum()]
    stops = np.union1d(along, np.arange(0, along[-1], step))
    return np.column_stack([np.interp(stops, along, line[:, axis]) for axis in (0, 1)])


def nearest_chain(line, spacing):
    """Rows and columns of the samples nearest to a line, in order."""
    places = resampled(line, spacing / 4.1) / spacing
    places = places[(abs(places % 1 - 0.5) > 1e-6).all(axis=1)]
    return tuple(np.rint(places).astype(int).T[::-1])


def turns(line):
    """The angle at each inner point, in degrees."""
    steps = np.diff(line[:, 0] + 1j * line[:, 1])
    return abs(np.angle(steps[1:] * steps[:-1].conj(), deg=True))


def crossings(lines):
    """How many pairs of segments form an X."""
    places = [line[:, 0] + 1j * line[:, 1] for line in lines]
    start, end = np.concatenate([p[:-1] for p in places]), np.concatenate([p[1:] for p in places])
    middle = (start + end) / 2
    a, b = cKDTree(np.c_[middle.real, middle.imag]).query_pairs(abs(end - start).max(), output_type="ndarray").T

    def straddles(a, b):
        way = (end[a] - start[a]).conj()
        return (way * (start[b] - start[a])).imag * (way * (end[b] - start[a])).imag < -1e-12

    return int((straddles(a, b) & straddles(b, a)).sum())


def plan_areas(vertices, triangles):
    """Each triangle's area from above, which is negative if it faces down."""
    first, second = (vertices[triangles[:, k]] - vertices[triangles[:, 0]] for k in (1, 2))
    return (first[:, 2] * second[:, 0] - first[:, 0] * second[:, 2]) / 2


def distance_to(line, x, y):
    """From each place to a line."""
    places, least = x + 1j * y, np.inf
    points = line[:, 0] + 1j * line[:, 1]
    for a, b in zip(points, points[1:]):
        least = np.minimum(least, abs(places - a - (b - a) * ((places - a) / (b - a)).real.clip(0, 1)))
    return least


def steps_of(line):
    """The length of each segment."""
    return np.hypot(*np.diff(line[:, :2], axis=0).T)


def evenly(line, step):
    """All of a line's columns again, every `step` along it."""
    along = np.r_[0, steps_of(line).cumsum()]
    return np.column_stack([np.interp(np.arange(0, along[-1], step), along, column) for column in line.T])


def under(heights, spacing, line):
    """Bilinear heights under a line's points."""
    return ndimage.map_coordinates(heights, line[:, 1::-1].T / spacing, order=1, mode="nearest")
