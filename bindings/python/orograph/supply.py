"""What a program gives a graph from its own memory: arrays, and files that are not on the disk."""
import ctypes
from typing import Any, Callable, Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from .outline import Grid

Contents = bytes | bytearray | memoryview | str
Files = Callable[[str], Contents | None] | Mapping[str, Contents]


class Supplier:
    """Keeps what the library points to. What the callback raises goes into `raised`, since ctypes would drop it."""

    def __init__(self, files: Files) -> None:
        self.raised: list[BaseException] = []
        raised = self.raised
        ask = files if callable(files) else files.get
        last = [b""]

        def find(_user: object, path: bytes, contents: Any) -> int:
            try:
                given = ask(_native.decoded(path))
                if given is None:
                    return 0
                last[0] = given.encode() if isinstance(given, str) else bytes(memoryview(given))
                contents[0] = _native.Bytes(ctypes.cast(ctypes.c_char_p(last[0]), ctypes.c_void_p).value, len(last[0]))
                return 1
            except (KeyError, FileNotFoundError):
                return 0
            except BaseException as exception:
                raised.append(exception)
                return -1

        self.native = _native.sized(_native.Supplier, find=_native.FindCallback(find))


class Array:
    """Keeps what the library is to copy."""

    def __init__(self, values: ArrayLike, grid: Grid | None, channels: Iterable[str] | None, kind: str | None) -> None:
        if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
            raise ValueError("the array has masked samples; fill them first")
        given = np.asarray(values)
        names = None if channels is None else list(channels)
        if given.dtype.kind not in "biuf":
            raise TypeError(f"an array of {given.dtype} holds no real numbers")
        if given.ndim < 2 or given.shape[:-2] != (() if names is None else (len(names),)):
            raise ValueError(f"the array's shape is {given.shape}; give rows by columns, or layers first and their names as `channels`")
        height, width = given.shape[-2:]
        if grid and (grid.width, grid.height) != (width, height):
            raise ValueError(f"the array has {width} x {height} samples, and its grid {grid.width} x {grid.height}")
        kind = kind or ("mask" if given.dtype == bool else "height" if names is None else "measure")
        if kind not in _native.KINDS:
            raise ValueError(f"there is no kind {kind!r}; give one of {', '.join(_native.KINDS)}")
        self._samples = np.ascontiguousarray(given, np.float32)
        self.native = _native.sized(_native.Array, kind=_native.KINDS[kind],
                                    grid=_native.Grid(width, height, *((grid.spacing, *grid.origin) if grid else ())),
                                    samples=_native.View(self._samples.ctypes.data, width, width * height),
                                    names=None if names is None else _native.string_list(names))
