#!/usr/bin/python3
"""Hashes every node's example, every gallery graph and those of tests/hashed, and compares with tests/hashes.txt.

    tests/same_bits.py build/orograph
    tests/same_bits.py --flags="-j 3 --block 19" build/orograph
    tests/same_bits.py qemu-aarch64 -L SYSROOT build-aarch64/orograph

A graph's hash covers all that it writes, to which the unrounded samples and geometry are added.
"""
import argparse
import hashlib
import json
import os
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
HASHES = ROOT / "tests/hashes.txt"
SAMPLES = 129
MORE_SAMPLES = {"erode": 513}  # to reach its fine levels
PICTURE_WIDTH = 96
EXACT_FILES = {"heightmap": ".r32", "layers": "-%n.r32", "mesh": ".glb", "paths": ".csv", "points": ".csv", "cells": ".svg"}


def unpacked_png(path: Path) -> bytes:
    """The other chunks and the pixels: how those are filtered and compressed is not promised."""
    data, plain, at = path.read_bytes(), b"", 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind != b"IDAT":
            plain += kind + data[at + 8:at + 8 + length]
        at += length + 12
    return plain + bytes(np.asarray(Image.open(path), "<u2"))


def parsed_json(path: Path) -> bytes:
    """Every bit of each number: C libraries differ in how they round a tie at the 17th digit."""
    return json.dumps(json.loads(path.read_bytes())).encode()


def hash_folder(folder: Path) -> str:
    digest = hashlib.sha256()
    # Wine keeps a tile's tag as a file of its own.
    for path in sorted(path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(":orograph")):
        data = {".png": unpacked_png, ".json": parsed_json}.get(path.suffix, Path.read_bytes)(path)
        digest.update(f"{path.relative_to(folder)} {len(data)}\n".encode() + data)
    return digest.hexdigest()[:16]


def expose(graph: Element, port: str, kind: str) -> None:
    SubElement(graph, "write", {"in": port, "file": f"exact-{len(graph)}{EXACT_FILES[kind]}"})


def with_small_pictures(graph: Element) -> Element:
    for preview in graph.findall("preview"):
        preview.set("width", str(PICTURE_WIDTH))
        preview.attrib.pop("height", None)
        expose(graph, preview.attrib["in"], "heightmap")
    return graph


def example_of(node: dict[str, Any]) -> Element:
    graph = ElementTree.fromstring(node["example"])
    for element in graph.findall(f'{node["name"]}[@id]'):
        for row in node["attributes"]:
            if row["role"] == "output":
                expose(graph, f'{element.get("id")}.{row["name"]}', row["types"][0])
    return graph


def all_graphs(program: list[str]) -> dict[str, Element]:
    nodes = json.loads(subprocess.check_output([*program, "nodes", "--json"]))
    graphs = {node["name"]: example_of(node) for node in nodes}
    graphs |= {f"graphs/{path.name}": ElementTree.parse(path).getroot() for path in sorted(ROOT.glob("graphs/*.xml"))}
    graphs |= {f"hashed/{path.name}": ElementTree.parse(path).getroot() for path in sorted(ROOT.glob("tests/hashed/*.xml"))}
    return {name: with_small_pictures(graph) for name, graph in graphs.items()}


def compute_hashes(program: list[str], flags: list[str], folder: Path, chosen: str) -> dict[str, str]:
    def run(graph: Path, out: Path, samples: int = SAMPLES) -> None:
        subprocess.run([*program, "run", str(graph), "-o", str(out), "-q", "--samples", str(samples),
                        "-I", str(ROOT / "graphs"), *flags], check=True)

    def hash_graph(name: str, graph: Element) -> str:
        out = folder / name.replace("/", "-").removesuffix(".xml")
        ElementTree.ElementTree(graph).write(out.with_suffix(".xml"))
        run(out.with_suffix(".xml"), out, MORE_SAMPLES.get(name, SAMPLES))
        return hash_folder(out)

    run(ROOT / "docs/figures/inputs/make.xml", folder)
    graphs = {name: graph for name, graph in all_graphs(program).items() if re.search(chosen, name)}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(graphs, pool.map(hash_graph, graphs, graphs.values())))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--update", action="store_true", help="rewrite the hashes")
    parser.add_argument("--only", default="", metavar="REGEX", help="the names to take")
    parser.add_argument("--flags", default="", help="further flags for each run")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the graphs and their outputs in this new folder")
    parser.add_argument("program", nargs=argparse.REMAINDER, help="the command that starts orograph")
    options = parser.parse_args()
    if not options.program:
        parser.error("name the program, such as build/orograph")
    with tempfile.TemporaryDirectory() as folder:
        found = compute_hashes(options.program, shlex.split(options.flags), options.keep or Path(folder), options.only)
    stored = {name: digest for digest, name in map(str.split, HASHES.read_text().splitlines())}
    if options.update:
        stored = {name: digest for name, digest in stored.items() if name in found or not re.search(options.only, name)} | found
        HASHES.write_text("".join(f"{digest} {name}\n" for name, digest in stored.items()))
    promised = {name: digest for name, digest in stored.items() if re.search(options.only, name)}
    differing = [name for name in promised | found if promised.get(name) != found.get(name)]
    for name in differing:
        print(f'{name}: expected {promised.get(name, "no such graph")}, found {found.get(name, "no such graph")}')
    print(f"{len(differing)} of {len(promised | found)} graphs differ from tests/hashes.txt")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
