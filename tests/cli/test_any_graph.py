"""Random graphs from the nodes' own tables: how one is computed never changes its files.

The nodes are dealt out among the graphs, and a graph fails if it cannot take one of its own. So none is forgotten.
"""
import functools
import json
import random
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest

from project import OROGRAPH

FILES = {"heightmap": "-%x-%y.r32", "layers": "-%n-%x-%y.r32", "mesh": ".glb", "paths": ".csv", "points": ".csv", "cells": ".svg"}
WORLD = {"size": 2048, "samples": "65 49", "origin": "-96 40"}
GRAPHS, TRIES = 10, 12

# What every graph starts with: something of each type for the others to read.
SKETCHES = ['<perlin id="n" wavelength="900" amplitude="200" offset="100"/>',
            '<path id="line" in="n" points="100 150 700 400 900 1100" width="20" downhill="true"/>',
            '<place id="spots" in="n" points="300 900 1500 300"/>', '<scatter id="many" in="n" spacing="400"/>',
            '<crater id="pit" in="n" x="500" y="600" radius="90"/>', '<weights id="cover" in="n" range="-100 300"/>']
SKETCHED = [("n", "heightmap"), ("line", "paths"), ("spots", "points"), ("many", "points"), ("pit", "heightmap"), ("cover", "layers")]

# The examples are drawn on a larger map.
EXAMPLE_SCALE = 0.18


@functools.cache
def node_types():
    """All that give something, but for the readers of files."""
    return [node for node in json.loads(subprocess.check_output([OROGRAPH, "nodes", "--json"]))
            if any(row["role"] == "output" for row in node["attributes"])
            and not any(row["role"] == "file" and row["name"] != "pinned" for row in node["attributes"])]


def dealt(pick, number):
    nodes = node_types()[number % GRAPHS::GRAPHS]
    return pick.sample(nodes, len(nodes))


def random_value(pick, row):
    if row["role"] in ("choice", "bool"):
        return pick.choice(row.get("choices", ["true", "false"]))
    if row["role"] == "number" and row.get("default", "x").replace(".", "").isdigit():
        return f'{float(row["default"]) * pick.uniform(0.5, 1.5):.4g}'
    return None


def borrowed(element, table, is_child=False):
    """What an element of an example has besides its inputs. Its children read the ground."""
    copy = ElementTree.Element(element.tag)
    for row in table:
        name, value = row["name"], element.get(row["name"])
        if row["role"] == "elements":
            copy.extend(borrowed(child, row["attributes"], True) for child in element.findall(name))
        elif row["role"] == "input":
            copy.attrib |= {name: "n"} if value and is_child else {}
        elif value and row.get("unit") == "m":
            copy.set(name, " ".join(f"{float(number) * EXAMPLE_SCALE:.4g}" for number in value.split()))
        elif value and name not in ("samples", "like"):
            copy.set(name, value)
    return copy


def random_element(pick, node, name, ports, boldness):
    """The element, and its outputs with their types. `ports` are those that it may read."""
    example = ElementTree.fromstring(node["example"]).find(node["name"])
    element = borrowed(example, node["attributes"]) if len(example) or pick.random() < 0.5 else ElementTree.Element(node["name"])
    element.set("id", name)
    types = []
    for row in node["attributes"]:
        fitting = [port for port in ports if port[1] in row.get("types", ())]
        is_usual = row["required"] or row["name"] in ("in", *example.attrib) or row["name"] == "a" and not len(element)
        if row["role"] == "input" and fitting and (is_usual or pick.random() < 0.25 * boldness):
            port, its_type = pick.choice(fitting[-6:] if boldness else fitting[:1])
            element.set(row["name"], port)
            types.append(its_type)
        elif row["name"] not in ("if", "id") and pick.random() < 0.15 * boldness and (value := random_value(pick, row)):
            element.set(row["name"], value)
    outputs = [(f'{name}.{row["name"]}', types[0] if types and types[0] in row["types"] else row["types"][0])
               for row in node["attributes"] if row["role"] == "output"]
    return ElementTree.tostring(element, encoding="unicode"), outputs


def attempts(pick, node, name, ports):
    """Random elements, of which the later ones are tame."""
    return (random_element(pick, node, name, ports, boldness=int(number < TRIES / 2)) for number in range(TRIES))


def writer(port, kind):
    return f'<write in="{port}" file="{port}{FILES[kind]}"' + (' tile="17"/>' if "%x" in FILES[kind] else "/>")


def save(project, nodes):
    world = " ".join(f'{key}="{value}"' for key, value in WORLD.items())
    (project.folder / "g.xml").write_text(f'<graph version="2"><world {world}/>\n' + "\n".join(nodes) + "\n</graph>")


def grow(project, pick, number):
    """A node that refuses its inputs or attributes is tried again; none may crash."""
    nodes, ports = list(SKETCHES), list(SKETCHED)
    writers = [writer(*port) for port in ports]
    for node in dealt(pick, number):
        for element, outputs in attempts(pick, node, f"n{len(nodes)}", ports):
            written = [writer(*port) for port in outputs if port == outputs[0] or pick.random() < 0.6]
            save(project, [*nodes, element, *written])
            result = project.call("run", "g.xml", "-o", "tried", "-j", 1, "--memory", "64M", expect=None)
            assert result.returncode in (0, 1, 3) and "crashed" not in result.stderr and "the plugin" not in result.stderr, (nodes, element)
            if result.returncode == 0:
                break
        assert result.returncode == 0, (element, result.stderr)
        nodes, ports, writers = [*nodes, element], ports + outputs, writers + written
    save(project, nodes + writers)
    return nodes


@pytest.mark.parametrize("seed", range(GRAPHS))
def test_threads_blocks_budgets_the_cache_and_shards_change_no_bit(project, seed):
    pick = random.Random(seed)
    nodes = grow(project, pick, seed)
    project.call("run", "g.xml", "-o", "plain", "-j", 1)
    shards = [("--cache", "shared", *part) for part in (("--stage", "shared"), *(("--shard", f"{i}/3") for i in (3, 1, 2)))]
    for runs in ([("-j", 4, "--block", pick.randint(5, 30))], [("--isa", "baseline", "--memory", "64M", "--block", 200)],
                 [("--cache", "c")], [("--cache", "c", "-j", 3)], shards):
        shutil.rmtree(project.out, ignore_errors=True)
        for flags in runs:
            project.call("run", "g.xml", "-o", "out", *flags)
        plain, varied = project.files("plain"), project.files()
        assert not [name for name in plain | varied if plain.get(name) != varied.get(name)], (runs, nodes)


def whole_of(graph, port, kind, level=0):
    if kind in ("heightmap", "layers"):
        return graph.read(port, level=level)
    found = graph.geometry(port)
    return found.vertices if kind == "mesh" else found.sites if kind == "cells" else found.points


def grow_loaded(oro, pick, head, number):
    """As grow does, within this process. Gives the text and its ports. A node may refuse an endless world."""
    nodes, ports, is_endless = list(SKETCHES), list(SKETCHED), 'margin="auto"' in head
    for node in dealt(pick, number):
        for element, outputs in attempts(pick, node, f"n{len(nodes)}", ports):
            try:
                graph = oro.loads(head + "".join(nodes) + element + "</graph>", context=oro.Context(threads=1, memory=256 << 20))
                whole_of(graph, *outputs[0])
            except oro.Error as error:
                assert "the plugin" not in str(error), element
                continue
            nodes, ports = [*nodes, element], ports + outputs
            break
        else:
            assert is_endless, element
    return head + "\n".join(nodes) + "</graph>", ports


def edited(pick, text):
    """One number is changed, other than the world's."""
    number = pick.choice([found for found in re.finditer(r'(?<=[" ])\d+(?=[" ])', text) if found.start() > text.index("/>")])
    return text[:number.start()] + str(int(int(number[0]) * pick.uniform(0.7, 1.3)) + 1) + text[number.end():]


def is_valid(oro, text):
    try:
        return bool(oro.loads(text))
    except oro.Error:
        return False


@pytest.mark.parametrize("margin", ["0", "auto"])
@pytest.mark.parametrize("seed", range(GRAPHS))
def test_windows_in_any_order_after_any_edits_are_parts_of_a_cold_whole(oro, seed, margin):
    pick = random.Random(f"{seed} {margin}")
    head = f'<graph version="2"><world size="2400" samples="151 133" origin="-96 48" margin="{margin}"/>'
    text, ports = grow_loaded(oro, pick, head, seed)
    warm = oro.loads(text, context=oro.Context())
    for _ in range(3):
        warm.set_text(text)
        # Without a cache, each read of an endless world would make all its coarse lattices again.
        cold = oro.loads(text, context=oro.Context() if margin == "auto" else oro.Context(memory_cache=-1))
        for port, kind in ports[len(SKETCHED):]:
            level = pick.choice([0, 0, 1, 2]) if kind in ("heightmap", "layers") else 0
            try:
                whole = whole_of(cold, port, kind, level)
            except oro.Error as error:
                assert "the plugin" not in str(error), text
                continue
            for _ in range(3 if kind in ("heightmap", "layers") else 0):
                x, y = pick.randrange(whole.shape[-1]), pick.randrange(whole.shape[-2])
                part = whole[..., y:y + pick.randint(1, 70), x:x + pick.randint(1, 70)]
                assert np.array_equal(warm.read(port, (x, y, *part.shape[:-3:-1]), level=level), part), (port, level, text)
            assert np.array_equal(whole_of(warm, port, kind, level), whole), (port, level, text)
        changed = edited(pick, text)
        text = changed if is_valid(oro, changed) else text


@pytest.mark.parametrize("seed", range(3))
def test_pins_change_nothing_that_follows_them_and_keep_their_levels(oro, project, seed):
    pick = random.Random(seed)
    text, ports = grow_loaded(oro, pick, '<graph version="2"><world size="2400" samples="151 133" origin="-96 48"/>', seed)
    free, pinned = oro.loads(text), oro.loads(text, project.folder)
    chosen = {port.partition(".")[0] for port, _ in pick.sample(ports, 2)}
    for node in sorted(chosen):
        pinned.pin(node)
    for port, kind in ports:
        for level in (0, 1, 3) if kind in ("heightmap", "layers") and port.partition(".")[0] in chosen else (0,):
            assert np.array_equal(whole_of(pinned, port, kind, level), whole_of(free, port, kind, level)), (port, level, text)


@pytest.mark.parametrize("seed", range(3))
def test_tiles_that_a_cached_run_leaves_alone_are_those_of_a_cold_one(oro, project, seed):
    pick = random.Random(seed)
    head = f'<graph version="2"><world size="2400" samples="97 81" margin="{pick.choice(["0", "auto"])}"/>'
    text, ports = grow_loaded(oro, pick, head, 3 + seed)
    text = text.replace("</graph>", "".join(writer(*port).replace('"17"', '"33"') for port in ports[len(SKETCHED) - 1:]) + "</graph>")
    for turn in range(4):
        oro.loads(text, context=oro.Context(memory_cache=-1)).write(project.folder / f"cold{turn}")
        oro.loads(text, context=oro.Context(memory_cache=pick.choice([-1, 0]), cache=project.folder / "cache")).write(project.out)
        cold, cached = project.files(f"cold{turn}"), project.files()
        assert not [name for name in cold if cold[name] != cached[name]], text
        changed = edited(pick, text[:text.index("<write")]) + text[text.index("<write"):]
        text = changed if is_valid(oro, changed) else text


@pytest.mark.parametrize("seed", range(3))
def test_threads_that_read_at_once_in_little_memory_get_what_one_does(oro, seed):
    pick = random.Random(seed)
    head = f'<graph version="2"><world size="2400" samples="151 133" margin="{pick.choice(["0", "auto"])}"/>'
    text, ports = grow_loaded(oro, pick, head, 6 + seed)
    rasters = [port for port, kind in ports if kind in ("heightmap", "layers")]
    asked = [(pick.choice(rasters), (*pick.sample(range(-40, 99), 2), 70, 50), pick.choice([0, 0, 1, 2])) for _ in range(16)]
    alone, shared = oro.loads(text, context=oro.Context(threads=1)), oro.loads(text, context=oro.Context(threads=3, memory=96 << 20))
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda one: shared.read(one[0], one[1], level=one[2]), asked))
    for (port, window, level), got in zip(asked, together):
        assert np.array_equal(got, alone.read(port, window, level=level)), (port, window, level, text)
