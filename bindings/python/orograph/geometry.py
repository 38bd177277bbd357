"""Meshes, paths, points and cells, copied into arrays. A point is x east, y south and z up, in meters."""
import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Fields = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Part:
    triangles: slice
    material: str | None
    tile: tuple[int, int]  # column and row
    level: int  # of detail; 0 is the finest


@dataclass(frozen=True)
class Mesh:
    """As in its files, a vertex is x, height and y, about `origin`."""
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    origin: tuple[float, float, float]  # in the axes of the vertices
    normals: NDArray[np.float32] | None
    uvs: NDArray[np.float32] | None
    colors: NDArray[np.float32] | None
    fields: Fields
    parts: list[Part]


@dataclass(frozen=True)
class Paths:
    """Path p has the points from starts[p] up to starts[p + 1]. Iterating gives each path's points."""
    points: NDArray[np.float64]
    starts: NDArray[np.int64]
    widths: NDArray[np.float64]
    flags: NDArray[np.uint32]
    fields: Fields

    def __len__(self) -> int:
        return len(self.flags)

    def __getitem__(self, index: int) -> NDArray[np.float64]:
        path = range(len(self))[index]
        return self.points[self.starts[path]:self.starts[path + 1]]


@dataclass(frozen=True)
class Points:
    points: NDArray[np.float64]
    fields: Fields


@dataclass(frozen=True)
class Cells:
    """Cell c has the edges cell_edges[starts[c]:starts[c + 1]], in order around it."""
    sites: NDArray[np.float64]
    corners: NDArray[np.float64]
    edge_sites: NDArray[np.int32]  # the second is -1 on the rim
    edge_corners: NDArray[np.int32]
    starts: NDArray[np.int32]
    cell_edges: NDArray[np.int32]


Geometry = Mesh | Paths | Points | Cells


def _array(address: int | None, kind: Any, *shape: int) -> NDArray[Any]:
    copy = np.zeros(shape, kind)
    if address:
        ctypes.memmove(copy.ctypes.data, address, copy.nbytes)
    return copy


def _field(field: _native.Field, count: int) -> NDArray[Any]:
    if field.type == 2:
        return np.array([_native.decoded(text) for text in ctypes.cast(field.values, _native.Strings)[:count]], dtype=str)
    shape = (count,) if field.components == 1 else (count, field.components)
    return _array(field.values, (np.float64, np.float32)[field.type], *shape)


def _fields(owner: Any, count: int) -> Fields:
    return {_native.decoded(field.name): _field(field, count) for field in owner.fields[:owner.field_count]}


def _mesh(mesh: _native.Mesh) -> Mesh:
    def per_vertex(address: int | None, width: int) -> NDArray[np.float32] | None:
        return _array(address, np.float32, mesh.vertex_count, width) if address else None

    parts = [Part(slice(part.first, part.first + part.count),
                  _native.decoded(mesh.materials[part.material].name) if part.material >= 0 else None,
                  (part.column, part.row), part.level) for part in mesh.parts[:mesh.part_count]]
    x, y, z = mesh.origin
    return Mesh(_array(mesh.positions, np.float32, mesh.vertex_count, 3), _array(mesh.indices, np.uint32, mesh.triangle_count, 3),
                (x, z, y), per_vertex(mesh.normals, 3), per_vertex(mesh.uvs, 2), per_vertex(mesh.colors, 4),
                _fields(mesh, mesh.vertex_count), parts or [Part(slice(0, mesh.triangle_count), None, (0, 0), 0)])


def _paths(paths: _native.Paths) -> Paths:
    starts = _array(paths.starts, np.int64, paths.count + 1)
    count = int(starts[-1])
    return Paths(_array(paths.points, np.float64, count, 3), starts, _array(paths.widths, np.float64, count),
                 _array(paths.flags, np.uint32, paths.count), _fields(paths, count))


def _cells(cells: _native.Cells) -> Cells:
    edges = _array(cells.edges, np.int32, cells.edge_count, 4)
    starts = _array(cells.starts, np.int32, cells.site_count + 1)
    return Cells(_array(cells.sites, np.float64, cells.site_count, 3), _array(cells.corners, np.float64, cells.corner_count, 3),
                 edges[:, :2], edges[:, 2:], starts, _array(cells.cell_edges, np.int32, int(starts[-1])))


def copy_geometry(port_type: int, address: int) -> Geometry:
    if port_type == _native.MESH:
        return _mesh(_native.Mesh.from_address(address))
    if port_type == _native.PATHS:
        return _paths(_native.Paths.from_address(address))
    if port_type == _native.CELLS:
        return _cells(_native.Cells.from_address(address))
    points = _native.Points.from_address(address)
    return Points(_array(points.points, np.float64, points.count, 3), _fields(points, points.count))
