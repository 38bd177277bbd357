"""orograph.h as ctypes sees it. A struct that the library fills may list only its first members."""
import ctypes
import os
import sys
from ctypes import CFUNCTYPE, POINTER, Structure, c_char_p, c_double, c_float, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any, Iterator

OK, FAILED, MISUSE, INVALID, STOPPED = range(5)
HEIGHTMAP, LAYERS, MESH, PATHS, POINTS, CELLS = (1 << bit for bit in range(6))
KINDS = {"height": 0, "mask": 1, "weights": 2, "color": 3, "normal": 4, "label": 5, "measure": 7}
COARSEST_LEVEL, LONGEST_WINDOW_SIDE = 24, 1 << 24
Strings = POINTER(c_char_p)


def members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


SIZE = members(c_uint32, "size")


class Grid(Structure):
    _fields_ = members(c_int64, "width height") + members(c_double, "spacing origin_x origin_y") + members(c_int64, "margin")


class Rect(Structure):
    _fields_ = members(c_int64, "x y") + members(c_int32, "width height")


class View(Structure):
    _fields_ = members(c_void_p, "data") + members(c_int64, "stride plane")


class Place(Structure):
    _fields_ = members(c_char_p, "file") + members(c_int32, "line column")


class Diagnostic(Structure):
    _fields_ = (SIZE + [("severity", c_int32), ("message", c_char_p), ("place", Place)]
                + members(c_char_p, "title node attribute") + [("uses", POINTER(Place)), ("use_count", c_int32)])


class Progress(Structure):
    _fields_ = (SIZE + [("user", c_void_p)] + members(c_char_p, "node title") + members(c_int64, "number total")
                + [("fraction", c_double)])


ProgressCallback = CFUNCTYPE(c_int32, POINTER(Progress))


class Observer(Structure):
    _fields_ = SIZE + [("wants_details", c_int32)] + members(c_void_p, "user diagnostic") + [("progress", ProgressCallback)]


class Options(Structure):
    _fields_ = (SIZE + [("threads", c_int32), ("memory", c_uint64), ("memory_cache", c_int64), ("cache_folder", c_char_p),
                        ("cache_size", c_uint64)] + members(Strings, "plugin_folders include_folders"))


class Bytes(Structure):
    _fields_ = [("data", c_void_p), ("size", c_uint64)]


FindCallback = CFUNCTYPE(c_int32, c_void_p, c_char_p, POINTER(Bytes))


class Supplier(Structure):
    _fields_ = SIZE + [("user", c_void_p), ("find", FindCallback)]


class Array(Structure):
    _fields_ = members(c_uint32, "size kind") + [("grid", Grid), ("samples", View), ("names", Strings)]


class Attr(Structure):
    _fields_ = members(c_char_p, "name")


class Type(Structure):
    _fields_ = members(c_uint32, "size attr_stride") + members(c_char_p, "name")


class Port(Structure):
    _fields_ = (members(c_uint32, "size type") + [("name", c_char_p), ("node", c_void_p), ("grid", Grid), ("kind", c_uint32),
                                                  ("channels", c_int32), ("names", Strings)])


class Edge(Structure):
    _fields_ = SIZE + [("attribute", c_char_p), ("source", POINTER(Port))]


class Node(Structure):
    _fields_ = SIZE + [("is_sound", c_int32), ("id", c_char_p), ("type", POINTER(Type)), ("place", Place),
                       ("edges", POINTER(POINTER(Edge))), ("ports", POINTER(POINTER(Port))), ("files", Strings),
                       ("tile_count", c_int64), ("work", c_int32), ("seconds", c_double), ("is_off", c_int32)]


class Param(Structure):
    _fields_ = SIZE + [("declared", POINTER(Attr)), ("value", c_char_p)]


class Outline(Structure):
    _fields_ = SIZE + [("doc", c_char_p), ("world", Grid), ("seed", c_uint64),
                       ("params", POINTER(POINTER(Param))), ("nodes", POINTER(POINTER(Node))), ("inputs", Strings),
                       ("plugins", c_void_p), ("absent", Strings), ("sea_level", c_double)]


class WriteOptions(Structure):
    _fields_ = SIZE + [("folder", c_char_p)] + members(c_int32, "is_shared_stage shard shards")


class File(Structure):
    _fields_ = SIZE + [("is_written", c_int32)] + members(c_char_p, "name path")


class Run(Structure):
    _fields_ = SIZE + [("changed_input", c_char_p), ("files", POINTER(POINTER(File)))]


class Field(Structure):
    _fields_ = [("name", c_char_p), ("type", c_uint32), ("components", c_int32), ("values", c_void_p)]


class Part(Structure):
    _fields_ = members(c_int64, "first count") + members(c_int32, "material column row level")


class Material(Structure):
    _fields_ = [("name", c_char_p), ("color", c_float * 4)] + members(c_float, "roughness metalness")


WITH_FIELDS = SIZE + members(c_int32, "field_count")
FIELDS = members(POINTER(Field), "fields")


class Mesh(Structure):
    _fields_ = (WITH_FIELDS + [("origin", c_double * 3)] + members(c_int64, "vertex_count triangle_count")
                + members(c_void_p, "positions indices normals uvs colors") + FIELDS
                + members(c_int32, "material_count part_count") + [("materials", POINTER(Material)), ("parts", POINTER(Part))])


class Paths(Structure):
    _fields_ = WITH_FIELDS + members(c_int64, "count") + members(c_void_p, "starts points widths flags") + FIELDS


class Points(Structure):
    _fields_ = WITH_FIELDS + [("count", c_int64), ("points", c_void_p)] + FIELDS


class Cells(Structure):
    _fields_ = (SIZE + members(c_int32, "site_count corner_count edge_count")
                + members(c_void_p, "sites corners edges starts cell_edges"))


def find_library() -> str:
    """In a wheel it lies within the package, and in a build tree two folders up."""
    name = {"win32": "liborograph-0.dll", "darwin": "liborograph.0.dylib"}.get(sys.platform, "liborograph.so.0")
    package = Path(__file__).resolve().parent
    near = (folder / name for folder in (package / "lib", package / "bin", package.parent.parent / ".libs"))
    return os.environ.get("OROGRAPH_LIBRARY", "") or next((str(path) for path in near if path.exists()), name)


# CDLL lets go of the GIL for each call.
library = ctypes.CDLL(find_library())
Diagnostics = POINTER(POINTER(Diagnostic))
PROTOTYPES: dict[str, list[Any]] = {
    "version": [c_char_p],
    "context_open": [c_int32, POINTER(Options), POINTER(c_void_p)],
    "context_close": [None, c_void_p],
    "context_diagnostics": [Diagnostics, c_void_p],
    "type_names": [Strings, c_void_p],
    "graph_open": [c_void_p, c_void_p, c_char_p],
    "graph_close": [None, c_void_p],
    "observe": [None, c_void_p, POINTER(Observer)],
    "set_text": [c_int32, c_void_p, c_char_p, c_int64],
    "set_sub_graph": [c_int32, c_void_p, c_char_p, c_char_p, c_int64],
    "set_supplier": [c_int32, c_void_p, POINTER(Supplier)],
    "set_input": [c_int32, c_void_p, c_char_p, POINTER(Array)],
    "set_param": [c_int32, c_void_p, c_char_p, c_char_p],
    "set_seed": [c_int32, c_void_p, c_char_p],
    "set_samples": [c_int32, c_void_p, c_char_p],
    "set_writers": [c_int32, c_void_p, Strings],
    "check": [c_int32, c_void_p],
    "diagnostics": [Diagnostics, c_void_p],
    "stop": [None, c_void_p],
    "inspect": [c_int32, c_void_p, POINTER(POINTER(Outline))],
    "evaluate": [c_int32, c_void_p, c_char_p, c_char_p, Strings],
    "port_key": [c_int32, c_void_p, c_char_p, Strings],
    "find_port": [c_int32, c_void_p, c_char_p, POINTER(POINTER(Port))],
    "read": [c_int32, c_void_p, c_char_p, POINTER(Grid), POINTER(Rect), POINTER(View), c_int32],
    "read_level": [c_int32, c_void_p, c_char_p, c_int32, POINTER(Rect), POINTER(View), c_int32],
    "read_geometry_in": [c_int32, c_void_p, c_char_p, c_int32, POINTER(Rect), POINTER(c_void_p)],
    "read_geometry": [c_int32, c_void_p, c_char_p, c_int64, c_int64, POINTER(c_void_p)],
    "pin": [c_int32, c_void_p, c_char_p, POINTER(c_char_p)],
    "write": [c_int32, c_void_p, POINTER(WriteOptions), POINTER(POINTER(Run))],
}
for function_name, (result, *arguments) in PROTOTYPES.items():
    function = getattr(library, f"orograph_{function_name}")
    function.restype, function.argtypes = result, arguments


def sized(kind: Any, /, **values: Any) -> Any:
    return kind(size=ctypes.sizeof(kind), **values)


def listed(pointers: Any) -> Iterator[Any]:
    """The items of a list that ends with NULL."""
    for item in pointers:
        if not item:
            return
        yield item if isinstance(item, bytes) else item.contents


def encoded(text: "str | os.PathLike[str]") -> bytes:
    raw = os.fspath(text).encode("utf-8", "surrogateescape")
    if b"\0" in raw:
        raise ValueError(f"{text!r} holds a NUL")
    return raw


def decoded(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def string_list(texts: Any) -> Any:
    """One string stands for a list of itself, and not for its letters."""
    items = [encoded(text) for text in ([texts] if isinstance(texts, (str, os.PathLike)) else texts)]
    return (c_char_p * (len(items) + 1))(*items, None)
