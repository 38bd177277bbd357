"""Every node, from its own table, with extreme and random legal attributes on awkward worlds.

A node may work or refuse. It may not crash, hang or give NaN. For a longer hunt, set
OROGRAPH_HUNT to the number of graphs a node, and OROGRAPH_HUNT_SEED to any word.
"""
import json
import math
import os
import random
import re
import resource
import shutil
import subprocess
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest

from project import OROGRAPH, ROOT, Project

GRAPHS_A_NODE = int(os.environ.get("OROGRAPH_HUNT", 16))
SEED = os.environ.get("OROGRAPH_HUNT_SEED", "")
CPU_SECONDS = int(os.environ.get("OROGRAPH_HUNT_SECONDS", 60))
NODES = json.loads(subprocess.check_output([OROGRAPH, "nodes", "--json"]))
FAULT = re.compile(r"crashed|Sanitizer|runtime error|\b(nan|inf)\b|infinit", re.IGNORECASE)

# Size, samples, origin and margin.
WORLDS = [(8192, "33", 0, 0), (8192, "33", 0, 0), (8192, "2", 0, 0), (8192, "70 3", 0, 0), (100, "2 41", 0, 0), (3000, "19 47", -1500, 0),
          (1e12, "33", -5e11, 0), (1e-3, "17", 0, 0), (8e-6, "9", 0, 0), (8192, "33", 9.9e11, 0), (64, "17 9", -1e12, 0),
          (8192, "33", -8192, "auto"), (8192, "17", 1e11, "auto"), (2048, "17", 0, 500)]

# What feeds an input of each type. ID is the input's own node, and lengths follow the world.
SOURCES = {
    "heightmap": ['<perlin id="ID" wavelength="{half}" octaves="3"/>'] * 4 + [
        '<expr id="ID" formula="0"/>', '<expr id="ID" formula="100"/>', '<expr id="ID" formula="-1e12"/>',
        '<perlin id="ID" wavelength="{half}" amplitude="1e12"/>', '<perlin id="ID" wavelength="{half}" amplitude="1e-30"/>',
        '<perlin id="ID" wavelength="{eighth}" amplitude="1" offset="0.5"/>', '<perlin id="ID" wavelength="{half}" samples="2"/>',
        '<perlin id="ID" samples="5 9" size="700" origin="-300 1e6"/>', '<shape id="ID" type="cone" x="{middle}" y="{near}" radius="{half}" height="-900" base="500"/>',
        '<perlin id="ID-a" wavelength="{eighth}"/><expr id="ID" a="ID-a" formula="100 * floor(a / 100)"/>'],
    "layers": ['<weights id="ID" in="ground" range="-300 300"/>', '<normals id="ID" in="ground"/>',
               '<colorize id="ID" in="ground" range="-300 300"/>', '<pack id="ID" r="0" g="ground"/>'],
    "paths": ['<path id="ID" in="ground" points="{west} {west} {middle} {near} {east} {east} {near} {middle}" width="{eighth}"/>',
              '<path id="ID" in="ground" points="{near} {near} {middle} {middle} {near} {near}" downhill="true"/>',
              '<path id="ID" points="{near} {near} {near} {near} {near} {near} {middle} {near}" width="0"/>',
              '<read-paths id="ID" file="odd-paths.csv"/>', '<read-paths id="ID" file="long-paths.csv" downhill="true"/>',
              '<river id="ID" in="ground" route="flow" sea-level="-1000" clearance="0"/>', '<read-paths id="ID" file="no-paths.csv"/>'],
    "points": ['<scatter id="ID" in="ground" spacing="{eighth}" sizes="0.5 2"/>', '<scatter id="ID" count="3" sizes="1e-6 1e9"/>',
               '<scatter id="ID" count="0"/>', '<read-points id="ID" file="odd-points.csv"/>'],
    "cells": ['<voronoi id="ID-a" cell="{eighth}"/>', '<voronoi id="ID-a" cell="{eighth}" jitter="0"/>', '<voronoi id="ID-a" cell="1e12"/>'],
    "mesh": ['<triangulate id="ID" in="ground"/>', '<triangulate id="ID" in="ground" max-error="1e12"/>',
             '<lakes id="ID-a" in="ground" min-depth="1e12"/>'],
}
FILES = {"no-paths.csv": "path,x,y,z,width\n", "long-paths.csv": "path,x,y,z,width\n0,-1e12,5,9,20\n0,1e12,5,0,20\n1,1e12,1e12,0,1\n1,0,0,0,1\n",
         "odd-paths.csv": "path,x,y,z,width\n0,0,0,1e12,1e12\n0,8192,8192,-1e12,1e-30\n1,5,5,0,9\n1,5,5,80,9\n2,0,0,0,1\n2,1e-30,0,0,1\n",
         "odd-points.csv": "x,y,z\n0,0,0\n0,0,0\n4096,4096,1e12\n-1e12,1e12,0\n1e-30,8192,-5\n"}
PORTS = {"cells": "cells", "mesh": "water"}
FORMATS = {"heightmap": "png r16 r32 asc tif exr", "layers": "png", "mesh": "glb obj ply stl", "paths": "csv svg geojson",
           "points": "csv svg geojson", "cells": "svg"}
TEXTS = {"formula": ["a", "a * b - c", "min(a, x) + abs(y)", "0"], "map": ["w", "mmm mmm", "wphm mhpw", "h h h"], "letter": list("wphmx"),
         "name": ["rock", "water", "plain", "hill", "mountain", "grass", "r", "other"], "dir": ["engine"],
         "channel": ["gray", "r", "a", "2"], "layer": ["tracks"],
         "test": ["count >= 0", "min <= mean and mean <= max", "area + length >= 0"], "message": ["Broken"],
         "kind": ["pine", "oak", "bush", "rock", "house", "other"], "like": ["world", "ground"]}
# Optional in the table, but without them the node has nothing to do.
NEEDED = {"expr.a", "merge.a", "pack.r", "channel.index", "river.cells", "preview.width", "select.slope", "read.file", "route.from", "route.to"}

# These order an amount of work, so a large one is a long job and no hang. Each is small, or past a limit.
AMOUNTS = {"samples": ["2", "3 2", "2 65", "40", "16777216 16777216"], "tile": ["2", "9", "17", "16777216"],
           "tile.columns": ["1", "3", "16777216"], "tile.rows": ["1", "3", "16777216"], "scatter.count": ["0", "1", "300", "100000000"],
           "scatter.overhang": ["0", "{eighth}", "1e12"],
           "preview.width": ["2", "3", "50"], "preview.height": ["2", "3", "50"], "resample.spacing": ["1e-30", "{eighth}", "{half}", "1e12"],
           "hexridge.columns": ["1", "2", "5"], "hexridge.rows": ["1", "2", "5"]}


class Trial:
    """One random graph about one node."""

    def __init__(self, node, number):
        self.random = random.Random(f'{SEED} {node["name"]} {number}')
        self.pick = self.random.choice
        # The first graphs are tame, which proves that the node is reached at all.
        self.boldness = 0 if number < 2 else self.pick([0.1, 0.25, 0.5, 0.9])
        size, samples, origin, margin = self.pick(WORLDS) if number else WORLDS[0]
        self.lengths = {"half": size / 2, "eighth": size / 8, "west": origin, "near": origin + size / 5, "middle": origin + size / 2, "east": origin + size}
        self.is_plain = number == 0
        self.lines = [f'<world size="{size}" samples="{samples}" origin="{origin} {origin}" margin="{margin}" seed="{number}"/>',
                      f'<perlin id="ground" wavelength="{size / 2}" octaves="2" seed="-1"/>']
        self.type = None
        self.node = node["name"]
        element = self.fill(Element(self.node, id="it"), node["attributes"])
        self.lines.append(tostring(element, encoding="unicode"))
        for row in node["attributes"]:
            if row["role"] == "output":
                self.consume(row)

    def text(self):
        return "\n".join(['<graph version="2">', *self.lines, "</graph>\n"])

    def fill(self, element, table):
        for row in table:
            name = row["name"]
            is_wanted = row["required"] or f"{self.node}.{name}" in NEEDED or self.random.random() < self.boldness
            if row["role"] == "output" or name in ("id", "pinned") or not is_wanted:
                continue
            if row["role"] == "elements":
                for _ in range(self.pick([1, 2, 4])):
                    self.fill(SubElement(element, name), row["attributes"])
            elif amounts := AMOUNTS.get(f"{self.node}.{name}", AMOUNTS.get(name)):
                element.set(name, self.pick(amounts).format(**self.lengths))
            else:
                element.set(name, getattr(self, f'any_{row["role"]}')(row))
        return element

    def any_input(self, row):
        kind = self.type if self.node == "merge" and self.type else self.pick(row["types"])
        self.type = self.type or kind
        name = f"input{len(self.lines)}"
        source = SOURCES[kind][0] if self.is_plain else self.pick(SOURCES[kind])
        self.lines.append(source.format(**self.lengths).replace("ID", name))
        return name if 'id="ID"' in source else f"{name}-a.{PORTS[kind]}"

    def any_number(self, row):
        if self.is_plain:
            return row.get("min", "1") if row["role"] == "integer" else str(self.random.randrange(8192))
        low = float(row["min"]) if "min" in row else math.nextafter(float(row.get("above", "-inf")), math.inf)
        high = float(row.get("max", "inf"))
        if row.get("unit") == "m":
            low, high = max(low, -1e12), min(high, 1e12)
        near = [0, 1, -1, 1e-30, 1e12, -1e12, 1e30, -1e30, 1e300, self.pick(list(self.lengths.values())), self.pick(list(self.lengths.values()))]
        near += [10 ** self.random.uniform(-6, 12), 10 ** self.random.uniform(-1, 4), self.random.uniform(-1000, 1000)]
        if high - low < 1e6:
            near += [self.random.uniform(low, high) for _ in range(3)]
        bounds = [bound for bound in (low, high) if abs(bound) < 1e300]
        return repr(self.pick([value for value in near + bounds * 2 if low <= value <= high]))

    def any_integer(self, row):
        return str(int(float(self.any_number({"min": -2**31 + 1, "max": 2**31 - 1, **row}))))

    def any_numbers(self, row):
        least = max(row["min_count"], 1)
        count = self.random.randint(least, row["max_count"]) if row["max_count"] else least * self.pick([1, 2, 4])
        values = [self.any_number(row) for _ in range(count)]
        return " ".join(sorted(values, key=float) if self.random.random() < 0.8 else values)

    def any_bool(self, row):
        return self.pick(["true", "false"])

    def any_choice(self, row):
        return self.pick(row["choices"])

    def any_color(self, row):
        return self.pick(["#000", "#fff", "#12345600", "#c0502c"])

    def any_file(self, row):
        return self.pick({"read": ["heights.png"], "read-paths": ["paths.csv", "no-paths.csv", "odd-paths.csv", "long-paths.csv"], "read-points": ["points.csv", "odd-points.csv"]}[self.node])

    def any_text(self, row):
        if row["name"] != "file":
            return self.pick(TEXTS.get(row["name"], ["other", "a, b"]))
        extension = {"preview": "png", "stats": "json"}.get(self.node) or self.pick(FORMATS[self.type].split())
        return f"it.{extension}"

    def consume(self, port):
        kind = self.type if self.type and len(port["types"]) > 1 else port["types"][0]
        name = port["name"]
        writer, extension = ("stats", "json") if kind == "heightmap" else ("write", self.pick(FORMATS[kind].split()))
        self.lines.append(f'<{writer} in="it.{name}" file="{name}.{extension}"/>')


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """A folder with the files that reading nodes take."""
    project = Project(tmp_path_factory.mktemp("extremes"))
    project.call("run", ROOT / "docs/figures/inputs/make.xml", "--samples", 33)
    for name, text in FILES.items():
        (project.folder / name).write_text(text)
    return project


def limit_cpu():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.parametrize("node", NODES, ids=lambda node: node["name"])
def test_a_node_works_or_refuses(stocked, node):
    faults, successes = [], 0
    for number in range(GRAPHS_A_NODE):
        graph = stocked.folder / f'{node["name"]}-{number}.xml'
        graph.write_text(Trial(node, number).text())
        result = stocked.call("run", graph.name, "-o", "out", "-q", "-j", 1, "--memory", "512M", expect=None, preexec_fn=limit_cpu)
        shutil.rmtree(stocked.out, ignore_errors=True)
        successes += result.returncode == 0
        is_refusal = result.returncode in (1, 3) and "error: " in result.stderr
        if FAULT.search(result.stderr) or not (result.returncode == 0 or is_refusal):
            faults.append(f"{graph}: exit {result.returncode}\n{graph.read_text()}{result.stderr[:1500]}")
    assert not faults, "\n".join(faults)
    assert successes, "every graph was refused"
