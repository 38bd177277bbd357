"""A loaded graph."""
import math
import threading
from ctypes import POINTER, c_char_p, c_void_p
from pathlib import Path
from typing import Any, Callable, Iterable, Mapping, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._native import decoded, encoded, library, listed
from .context import AnyPath, Context, close_when_collected, default_context
from .diagnostics import Diagnostic, Error, Stopped, copy_diagnostics
from .geometry import Geometry, copy_geometry
from .outline import Grid, Node, Port, copy_grid, copy_node, copy_port
from .progress import Follower, Progress
from .supply import Array, Files, Supplier

Window = tuple[int, int, int, int]
Value = str | float | bool | AnyPath | Iterable[float]


def _as_written(value: Value | None) -> bytes | None:
    if value is None:
        return None
    if isinstance(value, (bool, np.bool_)):
        return b"true" if value else b"false"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return encoded(" ".join(map(str, value)))
    return encoded(str(value))


def _rect(window: Window) -> _native.Rect:
    rect = _native.Rect(*window)
    if (rect.x, rect.y, rect.width, rect.height) != tuple(window):
        raise OverflowError(f"the window {window} is too large")
    if max(rect.width, rect.height) > _native.LONGEST_WINDOW_SIDE:
        raise ValueError("a window is limited to 2^24 samples a side")
    return rect


def _checked_level(level: int) -> int:
    if not 0 <= level <= _native.COARSEST_LEVEL:
        raise ValueError(f"there is no level {level}; levels go from 0 to {_native.COARSEST_LEVEL}")
    return level


class _Handle:
    """Closes the library's graph when it is collected. So `with` keeps that open, and all that it gave this thread."""

    def __init__(self, context: Context, file: AnyPath) -> None:
        self.address = library.orograph_graph_open(context.handle, encoded(file))
        if not self.address:
            raise MemoryError
        close_when_collected(self, library.orograph_graph_close, self.address, needs=context)

    def __enter__(self) -> int:
        return int(self.address)

    def __exit__(self, *_raised: object) -> None:
        pass


class Graph:
    """Made by load() or loads(). Any thread may use it. Reads of windows run at once, and other calls take turns.

    A port is named as in a graph, "land" or "land.flow"; or "isle/hills" within a <use>; or by an <output>'s name.
    A change is judged by the next call that needs the graph, and None takes it back."""

    def __init__(self, file: AnyPath, *, text: str | None = None, params: Mapping[str, Value] | None = None,
                 seed: int | None = None, samples: int | tuple[int, int] | None = None, context: Context | None = None,
                 progress: Callable[[Progress], object] | None = None, inputs: Mapping[str, ArrayLike] | None = None,
                 files: Files | None = None) -> None:
        self._handle: _Handle | None = _Handle(context or default_context(), file)
        self._lock = threading.Lock()
        self._only: tuple[bytes, ...] | None = None
        self._supplier: Supplier | None = None
        self._follower = Follower(progress)
        self._observer = _native.sized(_native.Observer, progress=_native.ProgressCallback(cast(Any, self._follower)))
        library.orograph_observe(self._handle.address, self._observer)
        for name, value in (params or {}).items():
            self.set(name, value)
        for name, array in (inputs or {}).items():
            self.set_input(name, array)
        self.set_files(files)
        self.set_text(text)
        self.set_seed(seed)
        self.set_samples(samples)
        self.check()

    def _open(self) -> _Handle:
        handle = self._handle
        if not handle:
            raise ValueError("the graph is closed")
        return handle

    def _call(self, function: Any, *arguments: Any) -> None:
        raised, supplier = self._follower.raised, self._supplier
        with self._open() as handle:
            status = function(handle, *arguments)
            if status != _native.OK and not raised and supplier:
                raised = supplier.raised
            if raised:
                first = raised[0]
                raised.clear()
                raise first
            if status != _native.OK:
                raise (Stopped if status == _native.STOPPED else Error)(copy_diagnostics(library.orograph_diagnostics(handle)))

    def set(self, name: str, value: Value | None) -> None:
        """Sets a <param>."""
        self._call(library.orograph_set_param, encoded(name), _as_written(value))

    def set_seed(self, seed: int | None) -> None:
        self._call(library.orograph_set_seed, _as_written(seed))

    def set_samples(self, samples: int | tuple[int, int] | None) -> None:
        self._call(library.orograph_set_samples, _as_written(samples))

    def set_text(self, text: str | None) -> None:
        """Replaces the whole graph, and keeps the results that stay the same. None reads the file again."""
        raw = None if text is None else text.encode("utf-8", "surrogateescape")
        self._call(library.orograph_set_text, raw, len(raw or b""))

    def set_sub_graph(self, file: AnyPath, text: str | None) -> None:
        """Stands in for that file wherever a <use> finds it."""
        raw = None if text is None else text.encode("utf-8", "surrogateescape")
        self._call(library.orograph_set_sub_graph, encoded(file), raw, len(raw or b""))

    def set_input(self, name: str, array: ArrayLike | None, *, grid: Grid | None = None, channels: Iterable[str] | None = None,
                  kind: str | None = None) -> None:
        """Connects an <input> to a copy of an array, shaped as read() gives it. Without a `grid` it spans the world's width.
        Layers need the names of their `channels`. `kind` is "height", or "mask" as for booleans, "weights", "color", ..."""
        given = None if array is None else Array(array, grid, channels, kind)
        self._call(library.orograph_set_input, encoded(name), given.native if given else None)

    def set_files(self, files: Files | None) -> None:
        """Supplies the files that are not on the disk, by a mapping or a function such as ZipFile.read. None, KeyError and
        FileNotFoundError mean that there is no such file. Its answers are kept until it is set again."""
        supplier = None if files is None else Supplier(files)
        with self._lock:
            self._call(library.orograph_set_supplier, supplier.native if supplier else None)
            self._supplier = supplier

    def check(self) -> None:
        self._call(library.orograph_check)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Those of the last check and this thread's last call, warnings and notes included."""
        with self._open() as handle:
            return copy_diagnostics(library.orograph_diagnostics(handle))

    def _outline(self) -> Any:
        outline = POINTER(_native.Outline)()
        self._call(library.orograph_inspect, outline)
        return outline.contents

    @property
    def world(self) -> Grid:
        with self._open():
            return copy_grid(self._outline().world)

    @property
    def sea_level(self) -> float | None:
        with self._open():
            level = float(self._outline().sea_level)
        return None if math.isnan(level) else level

    @property
    def params(self) -> dict[str, str]:
        with self._open():
            return {decoded(param.declared.contents.name): decoded(param.value) for param in listed(self._outline().params)}

    @property
    def nodes(self) -> dict[str, Node]:
        """By id, each after those that it reads. Those that are switched off are left out."""
        with self._open():
            return {decoded(node.id): copy_node(node) for node in listed(self._outline().nodes) if not node.is_off}

    @property
    def inputs(self) -> list[Path]:
        """The graph files, then the files that nodes read."""
        with self._open():
            return [Path(decoded(name)) for name in listed(self._outline().inputs)]

    def _answer(self, function: Any, *arguments: bytes) -> str:
        answer = c_char_p()
        with self._open():
            self.check()
            self._call(function, *arguments, answer)
            return decoded(answer.value or b"")

    def evaluate(self, text: str, within: str = "") -> str:
        """What a node would get for an attribute such as "{2 * relief}", in the outermost file or `within` a <use>."""
        return self._answer(library.orograph_evaluate, encoded(within), encoded(text))

    def key(self, port: str) -> str:
        """Changes whenever what the port gives may. Nothing is computed."""
        return self._answer(library.orograph_port_key, encoded(port))

    def _port(self, name: bytes) -> Any:
        port = POINTER(_native.Port)()
        self.check()
        self._call(library.orograph_find_port, name, port)
        return port.contents

    def port(self, name: str) -> Port:
        with self._open():
            return copy_port(self._port(encoded(name)))

    def read(self, port: str, window: Window | None = None, *, level: int = 0, grid: Grid | None = None) -> NDArray[np.float32]:
        """Rows by columns, and for layers the channel first. `window` is column, row, width and height.
        It lies on a level of the port's grid, which has every 2**level-th sample, or on another grid that is given."""
        if _checked_level(level) and grid:
            raise ValueError("give a level or a grid, not both")
        name = encoded(port)
        other = _native.Grid(grid.width, grid.height, grid.spacing, *grid.origin) if grid else None
        with self._open():
            found = self._port(name)
            whole = other or found.grid
            width, height = (max(((count - 1) >> level) + 1, 2) for count in (whole.width, whole.height))
            rect = _rect(window if window is not None else (0, 0, width, height))
            samples = np.empty((max(found.channels, 0), max(rect.height, 0), max(rect.width, 0)), np.float32)
            is_layers = found.type == _native.LAYERS
            view = _native.View(samples.ctypes.data, rect.width, rect.width * rect.height)
            if level:
                self._call(library.orograph_read_level, name, level, rect, view, len(samples))
            else:
                self._call(library.orograph_read, name, other, rect, view, len(samples))
        return samples if is_layers else samples.reshape(samples.shape[1:])

    def geometry(self, port: str, chunk: tuple[int, int] = (0, 0), *, window: Window | None = None, level: int = 0) -> Geometry:
        """What lies in a window of a level, as in read(): windows that share an edge share no point, and their meshes meet.
        Or else that of a `chunk`, which counts sizes of an endless world to the east and south."""
        is_by_window = _checked_level(level) > 0 or window is not None
        if is_by_window and any(chunk):
            raise ValueError("give a chunk, or a window and its level, not both")
        name, address = encoded(port), c_void_p()
        with self._open():
            port_type = self._port(name).type
            if is_by_window:
                self._call(library.orograph_read_geometry_in, name, level, None if window is None else _rect(window), address)
            else:
                self._call(library.orograph_read_geometry, name, *chunk, address)
            return copy_geometry(port_type, address.value or 0)

    def write(self, folder: AnyPath = ".", *, only: Iterable[str] | None = None, shared_stage: bool = False,
              shard: tuple[int, int] = (0, 0)) -> list[Path]:
        """Runs the writers, or those with the ids in `only`, and gives their files. `shard` is I of N, from 1."""
        ids = None if only is None else _native.string_list(only)
        options = _native.sized(_native.WriteOptions, folder=encoded(folder), is_shared_stage=shared_stage,
                                shard=shard[0], shards=shard[1])
        run = POINTER(_native.Run)()
        with self._open(), self._lock:
            chosen = None if ids is None else tuple(ids)
            if chosen != self._only:
                self._call(library.orograph_set_writers, ids)
                self._only = chosen
            self._call(library.orograph_write, options, run)
            return [Path(folder, decoded(file.name)) for file in listed(run.contents.files) if file.is_written]

    def pin(self, node: str) -> str:
        """Saves the outputs of the node with this id beside the graph, and gives that file's name. The node gets it as `pinned`:
        in the graph's file, or only in this object if its text was given."""
        file = c_char_p()
        with self._open():
            self._call(library.orograph_pin, encoded(node), file)
            return decoded(file.value or b"")

    def stop(self) -> None:
        """Makes other threads' calls on this graph raise Stopped."""
        with self._open() as handle:
            library.orograph_stop(handle)

    def close(self) -> None:
        """Frees it, as soon as the calls under way have returned."""
        self._handle = None

    def __enter__(self) -> "Graph":
        return self

    def __exit__(self, *_raised: object) -> None:
        self.close()
