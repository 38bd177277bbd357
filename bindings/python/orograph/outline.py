"""What is in a graph."""
from dataclasses import dataclass

from . import _native
from ._native import decoded, listed


@dataclass(frozen=True)
class Grid:
    width: int
    height: int
    spacing: float  # meters between samples
    origin: tuple[float, float] = (0, 0)


@dataclass(frozen=True)
class Port:
    name: str
    type: str  # "heightmap", "layers", "mesh", "paths", "points" or "cells"
    grid: Grid
    channels: tuple[str, ...]  # of layers


@dataclass(frozen=True)
class Node:
    id: str
    type: str
    inputs: dict[str, str]  # an attribute's name to the port that it reads
    ports: list[Port]
    files: list[str]  # that it writes
    work: str | None  # in the last call that computed: "computed" or "cached"
    seconds: float


def copy_grid(grid: _native.Grid) -> Grid:
    return Grid(grid.width, grid.height, grid.spacing, (grid.origin_x, grid.origin_y))


def copy_port(port: _native.Port) -> Port:
    types = ("", "heightmap", "layers", "mesh", "paths", "points", "cells")
    names = port.names[:port.channels] if port.type == _native.LAYERS else ()
    return Port(decoded(port.name), types[port.type.bit_length()], copy_grid(port.grid), tuple(map(decoded, names)))


def _full_name(port: _native.Port) -> str:
    return f"{decoded(_native.Node.from_address(port.node).id)}.{decoded(port.name)}"


def copy_node(node: _native.Node) -> Node:
    return Node(decoded(node.id), decoded(node.type.contents.name),
                {decoded(edge.attribute): _full_name(edge.source.contents) for edge in listed(node.edges)},
                [copy_port(port) for port in listed(node.ports)], [decoded(name) for name in listed(node.files)],
                (None, "computed", "cached")[node.work], node.seconds)
