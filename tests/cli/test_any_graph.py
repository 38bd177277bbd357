"""Random graphs from the nodes' own tables: how one is computed never changes its files."""
import functools
import json
import random
import shutil
import subprocess

import pytest

from project import OROGRAPH

FILES = {"heightmap": "-%x-%y.r32", "layers": "-%n-%x-%y.r32", "mesh": ".glb", "paths": ".csv", "points": ".csv", "cells": ".svg"}
WORLD = {"size": 2048, "samples": "65 49", "origin": "-96 40"}


@functools.cache
def node_types():
    """Those that give something, and need nothing but inputs."""
    return [node for node in json.loads(subprocess.check_output([OROGRAPH, "nodes", "--json"]))
            if any(row["role"] == "output" for row in node["attributes"])
            and not any(row["role"] == "file" or row["required"] and row["role"] != "input" for row in node["attributes"])]


def random_value(pick, row):
    if row["role"] in ("choice", "bool"):
        return pick.choice(row.get("choices", ["true", "false"]))
    if row["role"] == "number" and row.get("default", "x").replace(".", "").isdigit():
        return f'{float(row["default"]) * pick.uniform(0.5, 1.5):.4g}'
    return None


def random_element(pick, name, ports):
    """The element, and its outputs with their types. `ports` are those that it may read."""
    node = pick.choice(node_types())
    values, main_type = {"id": name}, "heightmap"
    for row in node["attributes"]:
        fitting = [port for port in ports if port[1] in row.get("types", ())]
        if row["role"] == "input" and fitting and (row["required"] or row["name"] in ("in", "a") or pick.random() < 0.25):
            values[row["name"]], its_type = pick.choice(fitting[-6:])
            main_type = its_type if len(values) == 2 else main_type
        elif row["name"] not in ("if", "id") and pick.random() < 0.15 and (value := random_value(pick, row)):
            values[row["name"]] = value
    outputs = [(f'{name}.{row["name"]}', main_type if main_type in row["types"] else row["types"][0])
               for row in node["attributes"] if row["role"] == "output"]
    return f'<{node["name"]} ' + " ".join(f'{key}="{value}"' for key, value in values.items()) + "/>", outputs


def writer(port, kind):
    return f'<write in="{port}" file="{port}{FILES[kind]}"' + (' tile="17"/>' if "%x" in FILES[kind] else "/>")


def save(project, nodes, version):
    world = " ".join(f'{key}="{value}"' for key, value in WORLD.items())
    (project.folder / "g.xml").write_text(f'<graph version="{version}"><world {world}/>\n' + "\n".join(nodes) + "\n</graph>")


def grow(project, pick, version, count=6):
    """A node that refuses its inputs or attributes is dropped; none may crash."""
    nodes, ports = ['<perlin id="n" wavelength="900" amplitude="200" offset="100"/>'], [("n", "heightmap")]
    while len(nodes) <= 2 * count:
        element, outputs = random_element(pick, f"n{len(nodes)}", ports)
        tried = [*nodes, element, "".join(writer(*port) for port in outputs if pick.random() < 0.6)]
        save(project, tried, version)
        result = project.call("run", "g.xml", "-o", "tried", "-j", 1, "--memory", "64M", expect=None)
        assert result.returncode in (0, 1, 3) and "crashed" not in result.stderr and "the plugin" not in result.stderr, tried
        if result.returncode == 0:
            nodes, ports = tried, ports + outputs
    save(project, [*nodes, '<write in="n" file="n.r32"/>'], version)
    return nodes


@pytest.mark.parametrize("seed", range(12))
def test_threads_blocks_budgets_the_cache_and_shards_change_no_bit(project, seed):
    pick = random.Random(seed)
    nodes = grow(project, pick, version=1 + seed % 2)
    project.call("run", "g.xml", "-o", "plain", "-j", 1)
    shards = [("--cache", "shared", *part) for part in (("--stage", "shared"), *(("--shard", f"{i}/3") for i in (3, 1, 2)))]
    for runs in ([("-j", 4, "--block", pick.randint(5, 30))], [("--isa", "baseline", "--memory", "64M", "--block", 200)],
                 [("--cache", "c")], [("--cache", "c", "-j", 3)], shards):
        shutil.rmtree(project.out, ignore_errors=True)
        for flags in runs:
            project.call("run", "g.xml", "-o", "out", *flags)
        plain, varied = project.files("plain"), project.files()
        assert not [name for name in plain | varied if plain.get(name) != varied.get(name)], (runs, nodes)
