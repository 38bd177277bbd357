"""A user's folder: graphs and inputs go in, orograph runs, and the results are read back."""
import csv
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("OROGRAPH", ROOT / "build/orograph")).resolve()
# An orograph.exe is that of an unpacked zip, and runs through Wine.
UNDER_WINE = PROGRAM.suffix == ".exe"
NOT_STARTED = 0x42  # no status of ours, and rare on a busy Wine: the low byte of STATUS_DLL_INIT_FAILED
OROGRAPH = ROOT / "tests/cli/through-wine" if UNDER_WINE else PROGRAM
MODULE_FOLDER = PROGRAM.parents[1] / "lib/orograph/plugins" if UNDER_WINE else PROGRAM.parent / "plugins/.libs"
MODULE_ENDING = ".dll" if UNDER_WINE else ".so"
COMPILER = "x86_64-w64-mingw32-gcc-posix" if UNDER_WINE else "cc"
HEADERS = PROGRAM.parents[1] / "include" if UNDER_WINE else PROGRAM.parent / "include"


def missing(what):
    """Skips a test for want of an outside program, except in CI, which must have them all."""
    (pytest.fail if os.environ.get("OROGRAPH_SKIP_NOTHING") else pytest.skip)(f"{what} is not installed")


def need(program):
    return shutil.which(program) or missing(program)


def files_under(folder):
    """Wine keeps a tile's tag, which is a stream of the file on Windows, as a file of its own."""
    return [path for path in folder.rglob("*") if path.is_file() and not (UNDER_WINE and path.name.endswith(":orograph"))]


def compile_plugin(source, module, *flags, headers=HEADERS):
    """Under Wine NAME.so becomes NAME.dll."""
    module = re.sub(r"\.so$", MODULE_ENDING, str(module))
    subprocess.run([COMPILER, "-shared", "-fPIC", "-O1", f"-I{headers}", *flags, source, "-o", module], check=True)


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.out = self.folder / "out"

    def call(self, *arguments, expect=0, timeout=300, **options):
        """Runs the command. `expect` is its exit status, or None for any."""
        for _ in range(2):
            result = subprocess.run([OROGRAPH, *map(str, arguments)], cwd=self.folder, stdin=subprocess.DEVNULL,
                                    capture_output=True, text=True, errors="replace", timeout=timeout, **options)
            if not (UNDER_WINE and result.returncode == NOT_STARTED and not result.stderr):
                break
        assert expect in (None, result.returncode), f"exit {result.returncode}\n{result.stderr[-2000:]}"
        return result

    def save(self, nodes, name="graph.xml", **world):
        """Writes a graph whose nodes start on line 2. Keywords are attributes of <world>."""
        attributes = " ".join(f'{key}="{value}"' for key, value in {"size": 1024, "samples": 129, **world}.items())
        (self.folder / name).write_text(f'<graph version="2"><world {attributes}/>\n{nodes}\n</graph>\n')
        return name

    def run(self, nodes, *flags, expect=0, **world):
        return self.call("run", self.save(nodes, **world), "-o", "out", *flags, expect=expect)

    def error(self, nodes, *flags, expect=3, **world):
        """The message of a run that must fail and write nothing."""
        before = self.files()
        message = self.run(nodes, *flags, expect=expect, **world).stderr
        if UNDER_WINE:  # Its server deletes the locks of a crashed program a moment after the program has gone.
            time.sleep(0.2)
        assert self.files() == before
        return message

    def raster(self, nodes, port="it", *flags, **world):
        """The samples of one heightmap port, as rows of doubles."""
        self.run(f'{nodes}<write in="{port}" file="it.r32"/><stats in="{port}" file="it.json"/>', *flags, **world)
        return self.floats("it.r32", self.json("it.json")["samples"][0])

    def given(self, heights, spacing=8, name="given"):
        """Stores an array, and returns the node that reads it."""
        np.asarray(heights, "<f4").tofile(self.folder / f"{name}.r32")
        rows, columns = np.shape(heights)
        return f'<read id="{name}" file="{name}.r32" samples="{columns} {rows}" spacing="{spacing}"/>'

    def floats(self, name, columns):
        return np.fromfile(self.out / name, "<f4").reshape(-1, columns).astype(float)

    def json(self, name):
        return json.loads((self.out / name).read_text())

    def rows(self, name):
        return list(csv.DictReader((self.out / name).read_text().splitlines()))

    def lines(self, name):
        """The paths of a CSV file, each an array of x, y, z and width."""
        table = self.rows(name)
        numbers = np.array([[row[key] for key in ("path", "x", "y", "z", "width")] for row in table], float)
        return np.split(numbers[:, 1:], np.flatnonzero(np.diff(numbers[:, 0])) + 1) if table else []

    def mesh(self, name):
        """The vertices and triangles of an OBJ file."""
        found = {"v": [], "f": []}
        for line in (self.out / name).read_text().splitlines():
            key, *values = line.split() or [""]
            found.get(key, []).append([value.partition("/")[0] for value in values[:3]])
        return np.array(found["v"], float).reshape(-1, 3), np.array(found["f"], int).reshape(-1, 3) - 1

    def files(self, folder="out"):
        top = self.folder / folder
        return {str(path.relative_to(top)): path.read_bytes() for path in files_under(top)}

    def assert_same_bits(self, nodes, **world):
        """Threads, block size, instruction set and memory budget must not change any file."""
        graph = self.save(nodes, **world)
        shutil.rmtree(self.folder / "plain", ignore_errors=True)
        self.call("run", graph, "-o", "plain", "-j", 1)
        assert self.files("plain")
        for flags in (("-j", 4, "--block", 19), ("--isa", "baseline", "--block", 200, "--memory", "256M")):
            shutil.rmtree(self.out, ignore_errors=True)
            self.call("run", graph, "-o", "out", *flags)
            plain, varied = self.files("plain"), self.files()
            differing = [name for name in plain | varied if plain.get(name) != varied.get(name)]
            assert not differing, flags
