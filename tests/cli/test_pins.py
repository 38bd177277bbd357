"""orograph pin, and the nodes that then give what it saved."""
import os
import shutil
import struct

import numpy as np
import pytest

from project import ROOT
from surveys import survey

HILLS = '<param name="tall" default="60"/><perlin id="g" wavelength="500" amplitude="{tall}" offset="150" octaves="4"/>'
TOLD = '<write in="it" file="it.r32"/>'
EVERY_TYPE = {
    "masked": '<expr id="m" formula="x / 1024"/><blur id="it" in="g" radius="90" mask="m"/>' + TOLD,
    "layers": '<weights id="it" in="g"><layer name="grass" color="#284"/><layer name="rock" slope="10"/></weights>'
              '<write in="it" file="it.exr"/><preview in="g" weights="it" file="it.png"/>',
    "any raster": '<colorize id="c" in="g"/><blur id="it" in="c" radius="30"/><write in="it" file="it.png"/>',
    "any geometry": '<place id="p" points="1 2 30 40"/><merge id="it" a="p" b="p"/><write in="it" file="it.csv"/>',
    "paths": '<route id="it" in="g" from="100 500" to="900 450"/><carve id="t" in="g" paths="it" mode="grade"/>'
             '<write in="it" file="it.csv"/><write in="t" file="t.r32"/>',
    "points": '<scatter id="it" in="g" spacing="60"><kind name="oak"/><kind name="fir"/></scatter><write in="it" file="it.csv"/>',
    "mesh": '<triangulate id="it" in="g" max-error="2"/><write in="it" file="it.glb"/>',
    "cells": '<voronoi id="it" in="g" cell="200"/><write in="it.cells" file="it.svg"/><write in="it.border" file="b.r32"/>' + TOLD,
    "whole map": '<lakes id="it" in="g"/><write in="it.water" file="it.glb"/><write in="it.depth" file="d.r32"/>' + TOLD,
    "levels": '<weather id="it" in="g"/><route id="way" in="it" from="100 500" to="900 450"/><write in="way" file="it.csv"/>',
}


def pin(project, *flags, node="it", **options):
    return project.call("pin", "graph.xml", node, *flags, **options)


def rerun(project, *flags, expect=0):
    return project.call("run", "graph.xml", "-o", "out", *flags, expect=expect)


def edit(project, old, new):
    graph = project.folder / "graph.xml"
    assert old in graph.read_text()
    graph.write_text(graph.read_text().replace(old, new))


@pytest.fixture
def pinned(project):
    project.run(HILLS + '<blur id="it" in="g" radius="20"/>' + TOLD)
    pin(project)
    return project


@pytest.mark.parametrize("nodes", EVERY_TYPE.values(), ids=EVERY_TYPE)
def test_a_pin_loses_nothing(project, nodes):
    project.run(HILLS + nodes, samples="161 137")
    live = project.files()
    pin(project)
    saved = (project.folder / "graph.it.pin").read_bytes()
    for flags in ((), ("--block", 19, "-j", 3)):
        shutil.rmtree(project.out)
        rerun(project, *flags)
        assert project.files() == live
    pin(project, "--block", 50, "-j", 3)
    assert (project.folder / "graph.it.pin").read_bytes() == saved


@pytest.mark.parametrize("world", [{}, {"like": "land"}], ids=["own", "of the world"])
def test_a_pin_keeps_its_place_on_earth(project, world):
    read = survey(project, "land.tif").replace('"it"', '"land"')
    project.run(read + '<blur id="it" in="land" radius="20"/><write in="it" file="it.tif"/>', **{"size": 320, "samples": 33, **world})
    live = project.files()
    pin(project)
    rerun(project)
    assert project.files() == live


def test_it_holds_until_it_is_pinned_again_or_freed(pinned):
    before, text = pinned.files(), (pinned.folder / "graph.xml").read_text()
    rerun(pinned, "-D", "tall=20", "--cache", "cache")
    assert pinned.files() == before
    pin(pinned, "-D", "tall=20")
    rerun(pinned, "--cache", "cache")
    assert pinned.files() != before and (pinned.folder / "graph.xml").read_text() == text
    edit(pinned, ' pinned="graph.it.pin"', "")
    rerun(pinned, "--cache", "cache")
    assert pinned.files() == before


def test_what_comes_before_it_need_not_be_readable(project):
    project.run(project.given(np.eye(9), 128) + '<blur id="b" in="given" radius="200"/><expr id="it" a="b"/>' + TOLD)
    pin(project)
    live = project.files()
    (project.folder / "given.r32").unlink()
    assert not rerun(project, "--depfile", "deps.d", "--strict").stderr and project.files() == live
    assert project.call("inputs", "graph.xml").stdout.split() == ["graph.xml", "graph.it.pin"]
    assert "graph.it.pin" in (project.folder / "deps.d").read_text()
    project.call("report", "graph.xml", "-o", "report.html")
    assert "given.r32" in pin(project, expect=3).stderr
    edit(project, TOLD, TOLD + '<stats in="b" file="b.json"/>')
    assert "given.r32" in rerun(project, expect=3).stderr


def test_a_run_without_pins_loads_nothing_for_them(project):
    project.run(HILLS + '<expr id="it" a="g"/>' + TOLD, "--manifest", "live.json")
    pin(project)
    rerun(project, "--manifest", "pinned.json")
    assert ['"pins"' in (project.folder / name).read_text() for name in ("live.json", "pinned.json")] == [False, True]


@pytest.mark.parametrize("encoding, start, line_end", [
    ("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-8", "\r", "\r"), ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n"),
    ("latin-1", '<?xml version="1.0" encoding="ISO-8859-1"?>', "\n")])
def test_only_the_attribute_is_added(project, encoding, start, line_end):
    text = start + line_end.join([
        '<graph version="2" xmlns:n="urn:n"><world samples="9"/><!-- <expr id="höhe"/> ßß --><n:note><expr id="höhe"/></n:note>',
        "<expr id='before'  formula='1'/><expr n:x=\"é\" id = 'höhe'", "\tformula='x > 2'%s n:y='\"' />", "</graph>"])
    graph = project.folder / "graph.xml"
    graph.write_bytes((text % "").encode(encoding))
    pin(project, node="höhe")
    assert graph.read_bytes() == (text % ' pinned="graph.h+c3+b6he.pin"').encode(encoding)
    graph.write_bytes((text % " pinned = 'lost.pin'").encode(encoding))
    pin(project, node="höhe")
    assert graph.read_bytes() == (text % " pinned = 'graph.h+c3+b6he.pin'").encode(encoding)


@pytest.mark.posix("links and permissions")
def test_the_graph_keeps_its_link_and_permissions(project):
    real = project.folder / project.save('<expr id="it" formula="x"/>' + TOLD, "real.xml")
    real.chmod(0o640)
    (project.folder / "graph.xml").symlink_to("real.xml")
    pin(project)
    assert (project.folder / "graph.xml").is_symlink() and "pinned=" in real.read_text() and real.stat().st_mode & 0o777 == 0o640
    rerun(project)


def test_a_failure_changes_nothing(pinned):
    edit(pinned, 'in="g"', 'in="bad"')
    edit(pinned, TOLD, TOLD + '<expr id="bad" formula="sqrt(900 - y)"/>')
    before = pinned.files(".")
    assert "NaN" in pin(pinned, expect=1).stderr and pinned.files(".") == before


def test_strict_pins_nothing_after_a_warning(project):
    project.save('<perlin id="g"/><perlin id="twin"/><expr id="it" a="g" b="twin" formula="a + b"/>')
    before = project.files(".")
    assert "--strict allows no warning" in pin(project, "--strict", expect=1).stderr and project.files(".") == before


@pytest.mark.parametrize("node, words, world", [
    ("w", "no outputs", {}), ("given.height", "is no id", {}), ("u/e", "sub-graph", {}), ("off", "switched off", {}),
    ("gg", 'did you mean "g"', {}), ("g", "endless", {"margin": "auto"}),
    ("given", "the world is like", {"like": "given"})])
def test_what_cannot_be_pinned_is_refused(project, node, words, world):
    project.save('<input name="in"/><expr id="e" a="in"/><output name="out" from="e"/>', "sub.xml")
    project.save(HILLS + project.given(np.eye(129)) + '<write id="w" in="g" file="g.r32"/>'
                 '<use id="u" graph="sub.xml" in="g" mask="0.5"/><blur id="off" in="g" radius="9" if="false"/>', **world)
    before = project.files(".")
    assert words in pin(project, node=node, expect=2).stderr and project.files(".") == before


def test_a_pinned_node_may_move_into_a_sub_graph(pinned):
    before = pinned.files()
    pinned.save('<expr id="g"  formula="0"/><blur id="it" in="g" radius="1" pinned="graph.it.pin"/><output name="o" from="it"/>', "sub.xml")
    pinned.run('<use id="it" graph="sub.xml"/>' + TOLD)
    assert pinned.files() == before
    edit(pinned, '<use id="it"', '<expr id="it" formula="7"/><use id="moved"')
    edit(pinned, '<write in="it"', '<write in="moved"')
    pin(pinned)
    rerun(pinned)
    assert pinned.files() == before and (pinned.folder / "graph.it.2.pin").exists()


@pytest.mark.parametrize("attributes", ["", 'mask="0.3" repeat="2"'])
def test_a_use_is_pinned_with_all_its_outputs(project, attributes):
    project.save('<input name="in"/><blur id="b" in="in" radius="50"/><resample id="small" in="in" samples="17"/>'
                 '<contours id="c" in="b" interval="0.02"/><perlin id="no" if="false"/><expr id="loose" a="b"/>'
                 '<output name="out" from="b"/>'
                 '<output name="small" from="small"/><output name="lines" from="c"/><output name="off" from="no"/>', "sub.xml")
    project.run(project.given(np.eye(129)) + f'<use id="it" graph="sub.xml" in="given" {attributes}/>'
                '<write in="it.small" file="small.r32"/><write in="it.lines" file="lines.csv"/>' + TOLD)
    live = project.files()
    for _ in range(2):
        pin(project)
    (project.folder / "given.r32").unlink()
    shutil.rmtree(project.out)
    assert not rerun(project).stderr and project.files() == live
    edit(project, 'in="it.small"', 'in="it.off"')
    assert 'holds no "off"' in rerun(project, expect=3).stderr


def test_a_sub_graph_may_have_its_own_pinned(project):
    project.save('<param name="pinned" default="1"/><expr id="e" formula="{pinned}"/><output name="out" from="e"/>', "sub.xml")
    assert (project.raster('<use id="it" graph="sub.xml" pinned="3"/>') == 3).all()
    assert "of its own" in pin(project, expect=2).stderr


def test_an_expression_may_choose_the_pin(pinned):
    before = pinned.files()
    edit(pinned, '"graph.it.pin"', "\"{if(tall == 60, 'graph.it.pin', '')}\"")
    text = (pinned.folder / "graph.xml").read_text()
    rerun(pinned, "-D", "tall=5")
    low = pinned.files()
    pin(pinned, "-D", "tall=5")
    rerun(pinned)
    assert pinned.files() == low != before and (pinned.folder / "graph.xml").read_text() == text


def test_a_missing_or_foreign_file_is_an_error(pinned):
    for node, words in (('<blur id="it" in="g" radius="1" pinned="none.pin"/>', "there is no file none.pin"),
                        ('<blur id="it" in="g" radius="1" pinned="out/it.r32"/>', 'no file of "orograph pin"'),
                        ('<expr id="it" a="g" pinned="graph.it.pin"/>', 'another node, blur "it"'),
                        ('<blur id="b" in="g" radius="1" pinned="graph.it.pin"/><expr id="it" a="b"/>', 'another node, blur "it"')):
        assert words in pinned.call("run", pinned.save(HILLS + node + TOLD), "-o", "other", expect=3).stderr


def test_damage_is_found(pinned):
    file = pinned.folder / "graph.it.pin"
    sound = file.read_bytes()
    flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at:][1:] for at in (12, 40000, len(sound) - 60, len(sound) - 20, len(sound) - 1)]
    for damaged in (*flipped, sound[:10], sound[:-1], sound + b"\n", sound[:8] + sound[8:].replace(b"\n", b"\r\n")):
        file.write_bytes(damaged)
        result = rerun(pinned, expect=None)
        assert result.returncode in (1, 3) and "graph.it.pin is damaged" in result.stderr
    file.write_bytes(sound[:8] + b"\2" + sound[9:])
    assert "version 2" in rerun(pinned, expect=3).stderr


def test_the_file_is_as_the_manual_says(pinned):
    data, heights = (pinned.folder / "graph.it.pin").read_bytes(), pinned.floats("it.r32", 129)
    offset, size = struct.unpack("<qq", data[-24:-8])
    assert data[:12] == b"\x89OROPIN\n\1\0\0\0" and offset + size + 8 == len(data) - 24
    assert struct.unpack_from("<I3sI5sqq3d", data, offset) == (3, b"it\0", 5, b"blur\0", 129, 129, 8, 0, 0)
    assert np.array_equal(np.frombuffer(data, "<f4", 128 * 128, 12).reshape(128, 128), heights[:128, :128])
    assert np.array_equal(np.frombuffer(data, "<f4", 128, 12 + 4 * 128 * 128 + 8), heights[:128, 128])


def test_rasters_follow_the_samples_of_the_world(project):
    project.run('<expr id="it" formula="x + 2 * y"/><expr id="own" samples="17" formula="x"/><write in="own" file="own.r32"/>' + TOLD)
    pin(project)
    pin(project, node="own")
    for samples in (65, 257):
        warnings = rerun(project, "--samples", samples).stderr
        along = np.linspace(0, 1024, samples)
        assert np.allclose(project.floats("it.r32", samples)[4:-4, 4:-4], (along + 2 * along[:, None])[4:-4, 4:-4], atol=0.01)
        assert ("interpolated" in warnings) == (samples > 129) and project.floats("own.r32", 17).shape == (17, 17)
    edit(project, 'size="1024" samples="129"', 'size="512" samples="65" origin="256 0"')
    rerun(project)
    assert np.array_equal(project.floats("it.r32", 65)[0], np.linspace(256, 768, 65))


@pytest.mark.parametrize("world", ['size="2048"', 'size="1024" origin="0 -8"', 'size="1024" margin="auto"'])
def test_a_world_may_outgrow_pinned_paths_but_no_raster(project, world):
    project.run(HILLS + '<route id="way" in="g" from="100 500" to="900 450"/><expr id="it" a="g"/><write in="way" file="way.csv"/>' + TOLD)
    road = project.files()["way.csv"]
    pin(project)
    pin(project, node="way")
    edit(project, 'size="1024"', world)
    assert "the world now reaches past" in rerun(project, expect=3).stderr
    edit(project, TOLD, "")
    rerun(project)
    assert project.files()["way.csv"] == road


@pytest.mark.plain
def test_windows_and_levels_read_only_their_own_tiles(oro, project):
    graph = oro.load(project.folder / project.save(HILLS + '<weather id="it" in="g"/>', samples="700 300"), context=oro.Context())
    live = [graph.read("it", level=level) for level in range(11)]
    file = project.folder / graph.pin("it")
    graph.set("tall", 5)
    assert all(np.array_equal(graph.read("it", level=level), wanted) for level, wanted in enumerate(live))
    assert graph.nodes["it"].type == "weather" and np.ptp(graph.read("g")) < 20 and graph.read("it", level=20).shape == (2, 2)
    with open(file, "r+b") as damaged:
        damaged.seek(100)
        damaged.write(b"damage")
    graph = oro.load(project.folder / "graph.xml", context=oro.Context())
    assert np.array_equal(graph.read("it", (530, 270, 99, 25)), live[0][270:295, 530:629])
    assert np.array_equal(graph.read("it", level=1), live[1])
    with pytest.raises(oro.Error, match="damaged"):
        graph.read("it")


@pytest.mark.plain
def test_a_text_that_was_set_is_pinned_in_memory(oro, project):
    file = project.folder / project.save("")
    on_disk, graph = file.read_text(), oro.load(file)
    graph.set_text(on_disk.replace("</graph>", HILLS + "</graph>"))
    before = graph.read("g")
    assert graph.pin("g") == "graph.g.pin" and file.read_text() == on_disk
    graph.set("tall", 5)
    assert np.array_equal(graph.read("g"), before)


@pytest.mark.plain
def test_a_graph_that_was_saved_meanwhile_is_left_alone(oro, project):
    graph = oro.load(project.folder / project.save(HILLS))
    graph.read("g")
    edit(project, "<param", "<!-- new --><param")
    with pytest.raises(oro.Error, match="has changed"):
        graph.pin("g")
    assert graph.read("g").any() and os.listdir(project.folder) == ["graph.xml"]
    assert "pinned" not in (project.folder / "graph.xml").read_text()


def test_stored_pins_open(project):
    project.call("run", ROOT / "tests/stored/pins/kept.xml", "-o", "out")
    assert np.array_equal(project.floats("ramp.r32", 5), np.arange(5) * 16 + np.arange(5)[:, None] * 32)
    assert np.array_equal(project.lines("line.csv")[0], [[1, 2, 7, 3], [50, 60, 8, 3]])
    assert [(row["x"], row["y"]) for row in project.rows("places.csv")] == [("10", "20"), ("30", "40")]
    vertices, triangles = project.mesh("slope.obj")
    assert len(triangles) == 2 and sorted(vertices[:, 1]) == [0, 64, 128, 192]
    assert {"cover.png", "cells.svg"} < set(project.files())
