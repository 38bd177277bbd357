"""The cache, shards and --watch: less work, and never another result."""
import ctypes
import json
import os
import random
import shutil
import signal
import subprocess

import numpy as np
import pytest

from graphs import random_graph, random_node
from project import OROGRAPH

ERODED = """<param name="depth" default="30"/>
<perlin id="n" samples="65"/><erode id="e" in="n"/><resample id="up" in="e"/><crater id="c" in="up" radius="99" depth="{depth}"/>
<write id="tiles" in="c" file="t/%x_%y.png" tile="33"/><stats in="e" file="s.json"/>"""


def computed(project, nodes, *flags):
    project.run(nodes, "--cache", "cache", "--profile", "p.json", *flags)
    return {node["id"] for node in json.loads((project.folder / "p.json").read_text())["nodes"] if not node["cached"]}


def test_a_change_after_erosion_does_not_erode_again(project):
    assert {"n", "e"} <= computed(project, ERODED)
    assert not {"n", "e"} & computed(project, ERODED, "-D", "depth=5", "-j", 3, "--isa", "baseline")
    assert not {"n", "worn"} & computed(project, ERODED.replace('"e"', '"worn"'))
    assert "e" in computed(project, ERODED, "--seed", 1)


@pytest.mark.parametrize("seed", range(6))
def test_random_edits_give_what_an_uncached_run_does(project, seed):
    pick = random.Random(seed)
    nodes = random_graph(pick)
    for _ in range(6):
        number = pick.randrange(len(nodes) - 1)
        nodes[number] = random_node(pick, number)
        graph = project.save("\n".join(nodes), samples=pick.choice([49, 49, 50]), seed=pick.choice([0, 0, 1]))
        project.call("run", graph, "-o", "out", "--cache", "cache")
        project.call("run", graph, "-o", "plain")
        assert project.files() == project.files("plain")


def test_geometry_comes_back_whole(project):
    nodes = """<hexridge id="h" columns="4" rows="3"/><voronoi id="v" cell="200"/><weights id="w" in="h"/><triangulate id="m" in="h" weights="w"/>
        <merge id="a" a="h.mesh" b="m"/><merge id="b" a="h.tiles" b="h.tiles"/><merge id="c" a="h.ridges" b="h.grid"/>
        <write in="a" file="m.glb"/><write in="b" file="t.csv"/><write in="c" file="r.geojson"/><write in="v.cells" file="c.svg"/>"""
    assert {"a", "b", "c", "v"} <= computed(project, nodes)
    first = project.files()
    shutil.rmtree(project.out)
    assert not {"a", "b", "c", "v"} & computed(project, nodes) and project.files() == first


def test_the_contents_of_an_input_are_part_of_the_key(project):
    for height in (1, 2):
        nodes = project.given(np.full((9, 9), height)) + '<flow id="f" in="given"/>'
        assert (project.raster(nodes, "f.filled", "--cache", "cache") == height).all()


@pytest.mark.parametrize("spoil", [lambda data: data[:-1], lambda data: b"", lambda data: bytes([data[0] ^ 1]) + data[1:]])
def test_a_corrupt_entry_is_a_miss(project, spoil):
    computed(project, ERODED)
    first = project.files()
    for entry in (project.folder / "cache").iterdir():
        entry.write_bytes(spoil(entry.read_bytes()))
    assert "e" in computed(project, ERODED) and project.files() == first
    assert "e" not in computed(project, ERODED)


def sealed(entry, body):
    """The body, then the hash that the entry's key calls for."""
    class Hash(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits_withSeed
    function.restype, function.argtypes = Hash, [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    return body + bytes(function(body, len(body), int(entry.stem[:16], 16) ^ int(entry.stem[16:], 16)))


@pytest.mark.parametrize("node, port, file, offset", [
    ('<triangulate id="g" in="1"/>', "g", "g.obj", 24), ('<read-paths id="g" file="in.csv"/>', "g", "g.csv", 0),
    ('<voronoi id="g" cell="400"/>', "g.cells", "g.svg", 12)], ids=["vertices", "paths", "sides"])
def test_an_entry_with_a_right_hash_and_a_wrong_count_is_a_miss(project, node, port, file, offset):
    (project.folder / "in.csv").write_text("x,y\n1,2\n3,4\n")
    nodes = f'{node}<write in="{port}" file="{file}"/>'
    computed(project, nodes)
    first = project.files()
    (entry,) = (path for path in (project.folder / "cache").iterdir() if path.read_bytes()[:8] == bytes(8))  # not a file's record
    body = entry.read_bytes()[:-16]
    assert sealed(entry, body) == entry.read_bytes() and "g" not in computed(project, nodes)
    offset += 9  # past the empty list of warnings
    entry.write_bytes(sealed(entry, body[:offset] + bytes([2, 0, 0, 0]) + body[offset + 4:]))
    assert "g" in computed(project, nodes) and project.files() == first


def test_an_unwritable_cache_is_one_warning(project):
    (project.folder / "file").touch()
    assert project.run(ERODED, "--cache", "file/cache").stderr.count("warning: cannot write to the cache") == 1


def test_the_cache_keeps_to_its_size_and_its_own_files(project):
    for seed in range(4):
        project.run(ERODED, "--cache", "cache", "--cache-size", "40K", "--seed", seed)
    assert 16000 < sum(map(len, project.files("cache").values())) <= 40 << 10
    assert "e" not in computed(project, ERODED, "--seed", 3)
    assert project.call("cache", "info", "cache").stdout.startswith(f'{len(project.files("cache"))} entries')
    (project.folder / "cache/notes.txt").touch()
    project.call("cache", "prune", "cache", "--cache-size", 0)
    assert list(project.files("cache")) == ["notes.txt"]


@pytest.mark.parametrize("has_shared_stage", [True, False])
def test_shards_write_each_file_once(project, has_shared_stage):
    project.call("run", project.save(ERODED), "-o", "whole")
    written = []
    for part in [("--stage", "shared")] * has_shared_stage + [("--shard", f"{i}/3") for i in (3, 1, 2)]:
        done = project.run(ERODED, "--cache", "cache", "--manifest", "m.json", "-v", *part)
        assert ("no shared stage" in done.stderr) != has_shared_stage
        assert not has_shared_stage or ("built e" in done.stderr) == (part[0] == "--stage")
        written += [file["file"] for file in json.loads((project.folder / "m.json").read_text())["outputs"]]
    assert project.files() == project.files("whole") and sorted(written) == sorted(project.files())


@pytest.mark.posix("it ends with a signal; test_windows.py tries --watch")
def test_watch_redoes_only_what_an_edit_touched_and_survives_a_bad_save(project):
    nodes = """<perlin id="n"/><erode id="e" in="n"/><crater id="c" in="e" depth="{}"/>
        <stats id="early" in="e" file="e.json"/><stats id="late" in="c" file="c.json"/>"""
    watcher = subprocess.Popen([OROGRAPH, "run", project.save(nodes.format(10)), "-o", "out", "--watch", "-v"], cwd=project.folder,
                               stderr=subprocess.PIPE, text=True)

    def next_run(depth=None, until="done"):
        if depth:
            project.save(nodes.format(depth))
        said = ""
        while not said.endswith("watching for changes\n") or until not in said:
            said += watcher.stderr.readline() or pytest.fail(said)
        return said

    try:
        assert "built e " in next_run()
        before = project.json("c.json")
        assert "depth" in next_run("deep", until="failed")
        said = next_run(900, until="built late")
        assert "cached e " in said and "built early" not in said and project.json("c.json")["min"] < before["min"]
    finally:
        watcher.terminate()
    assert watcher.wait(10) == -signal.SIGTERM and sorted(os.listdir(project.out)) == ["c.json", "e.json"]


def test_the_shared_stage_of_an_endless_world_has_nothing_to_do_and_is_not_missed(project):
    nodes = """<use id="land" graph="world.xml"/><write in="land" file="h_%x_%y.r32" tile="4097"/>
        <write in="land.color" file="c_%x_%y.png" tile="4097"/>"""
    told = project.run(nodes, "--stage", "shared", "--cache", "c", "--memory", "64M", "-v", size=65536, samples=32769, margin="auto")
    assert "keeping" not in told.stderr and "spilling" not in told.stderr
    assert sum(map(len, project.files("c").values())) < 1000
    tiles = '<perlin id="n"/><write in="n" file="%x_%y.r32" tile="33"/>'
    assert not project.run(tiles, "--shard", "2/4", "--strict", margin="auto").stderr
