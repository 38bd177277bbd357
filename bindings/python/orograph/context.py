"""The threads, memory budget, plugins and cache that graphs share."""
import functools
import os
import weakref
from ctypes import c_void_p
from typing import Any, Callable, Iterable

from . import _native
from ._native import library
from .diagnostics import Error, copy_diagnostics

AnyPath = str | os.PathLike[str]


def close_when_collected(owner: object, close: Callable[[Any], None], handle: Any, needs: object = None) -> None:
    """Not in a forked child, which lacks the threads, nor at exit, when another thread may be in a call."""
    def close_if_own(process: int, _needs: object) -> None:
        if os.getpid() == process:
            close(handle)
    weakref.finalize(owner, close_if_own, os.getpid(), needs).atexit = False


class Context:
    """Sizes are in bytes, and 0 leaves the choice to the library. A `memory_cache` of -1 keeps no results."""

    def __init__(self, *, threads: int = 0, memory: int = 0, memory_cache: int = 0, cache: AnyPath | None = None,
                 cache_size: int = 0, plugin_folders: Iterable[AnyPath] = (), include_folders: Iterable[AnyPath] = ()) -> None:
        options = _native.sized(_native.Options, threads=threads, memory=memory, memory_cache=memory_cache,
                                cache_folder=None if cache is None else _native.encoded(cache), cache_size=cache_size,
                                plugin_folders=_native.string_list(plugin_folders),
                                include_folders=_native.string_list(include_folders))
        self.handle = c_void_p()
        status = library.orograph_context_open(options, self.handle)
        if not self.handle:
            raise MemoryError
        close_when_collected(self, library.orograph_context_close, self.handle)
        self.diagnostics = copy_diagnostics(library.orograph_context_diagnostics(self.handle))
        if status != _native.OK:
            raise Error(self.diagnostics)

    @property
    def node_types(self) -> list[str]:
        return [_native.decoded(name) for name in _native.listed(library.orograph_type_names(self.handle))]


@functools.cache
def default_context() -> Context:
    return Context()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=default_context.cache_clear)
