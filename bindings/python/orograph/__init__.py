"""Loads orograph's terrain graphs, reads what they make into NumPy arrays, and writes their files.

    graph = orograph.load("island.xml", params={"relief": 900})
    land = graph.read("land")
"""
from pathlib import Path
from typing import Any

from ._native import decoded, library
from .context import AnyPath, Context
from .diagnostics import Diagnostic, Error, Stopped
from .geometry import Cells, Mesh, Paths, Points
from .graph import Graph
from .outline import Grid, Node, Port
from .progress import Progress

__all__ = ["Cells", "Context", "Diagnostic", "Error", "Graph", "Grid", "Mesh", "Node", "Paths", "Points", "Port", "Progress",
           "Stopped", "load", "loads"]
__version__ = decoded(library.orograph_version())


def load(file: AnyPath, **settings: Any) -> Graph:
    """Reads and checks a graph file. `settings` are those of Graph: params, inputs, files, seed, samples, context and progress."""
    return Graph(file, **settings)


def loads(text: str, folder: AnyPath = ".", **settings: Any) -> Graph:
    """The same for a graph's text, whose file names are sought in `folder`."""
    return Graph(Path(folder, "<string>"), text=text, **settings)
