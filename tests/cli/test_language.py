"""Graphs that choose, repeat, measure and check themselves, and what they require."""
import json
import re

import numpy as np
import pytest

from project import MODULE_ENDING, compile_plugin

HILLS = '<perlin id="n" wavelength="500" amplitude="80" offset="30"/>'
STEP = ('<param name="digit" default="1"/><input name="in" type="heightmap"/><expr id="e" a="in" formula="a * 10 + {digit}"/>'
        '<output name="height" from="e"/>')


def sub_graph(project, nodes, name="sub.xml"):
    (project.folder / name).write_text(f'<graph version="2">{nodes}</graph>')


def plugin(project, source):
    (project.folder / "own.c").write_text(f"#include <orograph/plugin.h>\n{source}")
    compile_plugin(project.folder / "own.c", project.folder / "own.so")
    return "--plugin-path", "."


@pytest.mark.parametrize("node", ['<blur id="it" in="n" radius="{1 / 0}" if="false"/>', '<resample id="it" in="n" if="0"/>',
                                  '<combine id="c" a="n" b="9" if="{2 > 3}"/><erode id="it" in="c" mask="absent" if=" FALSE "/>',
                                  '<use id="it" graph="sub.xml" in="n" if="0"/>', '<use id="it" graph="absent.xml" in="n" if="0"/>',
                                  '<use id="it" graph="sub.xml" in="n" repeat="0"/>'])
def test_a_filter_that_is_off_passes_its_main_input_on(project, node):
    sub_graph(project, STEP)
    assert np.array_equal(project.raster(HILLS + node), project.raster(HILLS, "n"))


@pytest.mark.parametrize("node, port", [('<perlin id="x" if="0"/>', "x"), ('<select id="x" in="n" if="0"/>', "x"),
                                        ('<erode id="x" in="n" if="0"/>', "x.flow"), ('<crater id="x" if="0"/>', "x"),
                                        ('<read id="x" file="absent.png" if="0"/><blur id="y" in="x" if="0"/>', "y")])
def test_anything_else_that_is_off_can_only_be_left_unread(project, node, port):
    project.raster(HILLS + node, "n")
    assert '"x" is switched off at graph.xml:2' in project.error(HILLS + node + f'<stats in="{port}" file="s.json"/>')


def test_an_output_that_is_off_is_an_error_only_where_it_is_read(project):
    sub_graph(project, '<input name="in"/><erode id="e" in="in" if="0"/><output name="height" from="e"/>'
                       '<output name="flow" from="e.flow"/>')
    nodes = HILLS + '<use id="it" graph="sub.xml" in="n"/>'
    project.raster(nodes)
    assert "switched off" in project.error(nodes + '<stats in="it.flow" file="s.json"/>')


def test_a_writer_that_is_off_writes_nothing_even_by_name(project):
    nodes = HILLS + '<param name="n" default="0"/><write id="w" in="n" file="a.png" if="{n}"/><stats in="n" file="s.json"/>'
    project.run(nodes, "--only", "w")
    assert not project.files()
    project.run(nodes, "-D", "n=3")
    assert sorted(project.files()) == ["a.png", "s.json"]


def test_what_is_off_is_still_spelled_right(project):
    assert 'did you mean "radius"' in project.error(HILLS + '<blur in="n" raduis="3" if="0"/>')
    assert '"if"' in project.error(HILLS + '<blur in="n" if="maybe"/>')


@pytest.mark.parametrize("element", ['param name="repeat" default="1"', 'input name="if" default="1"'])
def test_a_parameter_or_input_named_if_or_repeat_must_be_renamed(project, element):
    sub_graph(project, f"<{element}/>")
    assert "rename" in project.error('<use graph="sub.xml"/>')


def test_repeat_feeds_each_turn_to_the_next(project):
    sub_graph(project, STEP)
    sub_graph(project, '<input name="in"/><use id="u" graph="sub.xml" in="in" repeat="2" digit="{repeat.index + 1}"/>'
                       '<expr id="e" a="u" formula="a * 10 + {repeat.index}"/><output name="o" from="e"/>', "outer.xml")
    assert (project.raster('<use id="it" graph="outer.xml" in="9" repeat="2"/>') == 9120121).all()
    assert (project.raster('<use id="it" graph="sub.xml" in="4" repeat="2" mask="0.5"/>') == (4 + 411) / 2).all()


def test_each_turn_has_its_seed_and_its_writers(project):
    sub_graph(project, '<param name="k" default="0"/><input name="in"/><perlin id="p"/><combine id="c" a="in" b="p"/>'
                       '<write id="w" in="p" file="{k}.r32"/><output name="o" from="c"/>')
    once = project.raster('<use id="it" graph="sub.xml" in="0"/>')
    nodes = '<use id="it" graph="sub.xml" in="0" repeat="3" k="{repeat.index}"/>'
    assert project.run(nodes).stderr == "" and len({project.files()[f"{k}.r32"] for k in range(3)}) == 3
    assert np.array_equal(project.floats("0.r32", 129), once)
    assert project.call("outputs", "graph.xml", "--only", "it/1").stdout == "1.r32\n"


@pytest.mark.parametrize("use, words", [
    ('graph="sub.xml" in="1" repeat="-1"', "repeat"), ('graph="sub.xml" in="1" repeat="99999"', "limit"),
    ('graph="bare.xml" repeat="2"', "<input>"), ('graph="sub.xml" in="1" digit="{repeat.index}"', "around"),
    ('graph="sub.xml" in="1" repeat="500" digit="x"', "digit")])
def test_a_bad_repeat_gets_one_error(project, use, words):
    sub_graph(project, STEP)
    sub_graph(project, "", "bare.xml")
    said = project.error(f"<use {use}/>")
    assert words in said and said.count("error:") == 1


@pytest.mark.parametrize("seed", range(4))
def test_measure_agrees_with_numpy(project, seed):
    pick = np.random.default_rng(seed)
    heights = (pick.normal(0, 100, (300, 700)).round(seed) * pick.integers(0, 2, (300, 700))).astype("f4")
    where, share = pick.random(heights.shape) < (1, 0.3)[seed % 2], (0, 31.7, 88, 100)[seed]
    nodes = (project.given(heights) + project.given(where, name="where")
             + f'<measure id="m" in="given" where="where" percentile="{share}"/>'
             + "".join(f'<write in="m.{port}" file="{port}.r32"/>' for port in ("min", "max", "mean", "percentile"))
             + '<write in="m.peak" file="peak.csv"/>')
    project.assert_same_bits(nodes)
    chosen = heights[where].astype(float)
    for port, value in dict(min=chosen.min(), max=chosen.max(), mean=chosen.mean(), percentile=np.percentile(chosen, share)).items():
        assert np.allclose(project.floats(f"{port}.r32", 700), value, rtol=1e-6, atol=0)
    (peak,) = project.rows("peak.csv")
    assert heights[int(float(peak["y"]) / 8), int(float(peak["x"]) / 8)] == chosen.max()


@pytest.mark.plain
def test_measure_streams(project):
    project.run('<expr id="e" formula="x"/><measure id="m" in="e" percentile="25"/><place id="p" in="m.percentile" points="0 0"/>'
                '<write in="p" file="p.csv"/>', "--memory", "8M", samples=4097)
    assert float(project.rows("p.csv")[0]["z"]) == 256


RAMP = ('<expr id="t" formula="abs(x - 400) - 100"/><path id="road" points="0 8 1000 8"/><place id="p" in="t" points="0 0 392 16 800 0"/>'
        '<expr id="east" formula="x >= 600"/><write in="t" file="t.r32"/>\n')


@pytest.mark.parametrize("rule, holds, breaks, words", [
    ('in="t"', "min == -100 and max == 524", "max &lt; 500", "max is 524, at x = 1024, y = 0"),
    ('in="t" at="p"', "count == 3", "min > 0", "min is -92, at x = 392, y = 16"),
    ('in="t" at="road"', "length == 1000 and count == 1", "min > 0", "at x = 398.4"),
    ('in="p"', "max == 300", "count > 3", "count is 3"),
    ('in="t" where="east"', "min == 100 and area == 54 * 129 * 64", "mean > 400", "mean is 312"),
    ('in="t" at="p" where="0"', "count == 0 or min > 0", "mean > 0", "no places to test")])
def test_a_rule_holds_or_fails_the_build(project, rule, holds, breaks, words):
    said = project.error(RAMP + f'<assert {rule} test="{breaks}" message="No good"/>', expect=1)
    assert said.startswith("graph.xml:3: error: assert: No good") and words in said
    project.run(RAMP + f'<assert {rule} test="{holds}"/>')
    assert project.files()


@pytest.mark.parametrize("rule, words", [('in="t" test="lowest > 0"', "lowest"), ('in="t" test="min >"', "column"), ('test="1"', "nothing"),
                                         ('in="t" test="length > 0"', "paths"), ('in="p" at="p" test="1"', "map")])
def test_a_bad_rule_is_found_without_computing(project, rule, words):
    assert words in project.call("check", project.save(RAMP + f"<assert {rule}/>"), expect=3).stderr


def test_rules_run_with_the_shared_stage(project):
    nodes = RAMP + '<write in="t" file="t-%x-%y.r32" tile="65"/><assert in="t" test="min > 0"/>'
    assert "is false" in project.error(nodes, "--cache", "c", "--stage", "shared", expect=1)


CHECKER = """
static const oro_attr attrs[] = {ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD)};
static void build(void *self, oro_node *node) { if (*oro_read(node, 0, (oro_rect){0, 0, 1, 1}).data < 0) oro_fail(node, "wet"); }
static const oro_node_type dry = ORO_NODE(char, attrs, .name = "acme.dry", .build = build);
ORO_NAMED_PLUGIN("acme", "1.10", &dry)
"""


def test_a_third_partys_check_runs_and_its_plugin_is_required_and_listed(project):
    flags = plugin(project, CHECKER)
    assert "wet" in project.error('<acme.dry in="-1"/>', *flags, expect=1)
    nodes = '<require plugin="acme" version="{}"/><require plugin="orograph" version="1.1"/><require plugin="x" if="0"/><acme.dry in="1"/>'
    assert project.run(nodes.format("1.9"), *flags, "--manifest", "m.json").stderr == ""
    assert json.loads((project.folder / "m.json").read_text())["plugins"] == [{"name": "acme", "version": "1.10"}]
    assert re.search(f"1.11 or later, but .*own{MODULE_ENDING} is 1.10", project.error(nodes.format("1.11"), *flags))
    assert '"acme" 1.9 or later, which is not installed' in project.error(nodes.format("1.9"))
    assert "upgrade" in project.error('<require plugin="orograph" version="9"/>')


def test_errors_point_at_their_attribute_for_people_and_machines(project):
    sub_graph(project, '<perlin id="p"\n\t wavelength="{world.spacing - 8}"/>')
    graph = project.save('<!-- é --><use id="u" graph="sub.xml"/><blur in="nowhere"/>')
    assert project.call("check", graph, expect=3).stderr.startswith("sub.xml:2:3: error: ")
    result = project.call("check", graph, "--json", expect=3)
    first, second = json.loads(result.stdout)["diagnostics"]
    assert (first["file"], first["line"], first["column"], first["node"], first["attribute"]) == ("sub.xml", 2, 3, "u/p", "wavelength")
    assert first["uses"] == [{"file": "graph.xml", "line": 2, "column": 11}] and (second["column"], result.stderr) == (46, "")
    assert json.loads(project.call("check", project.save(HILLS), "--json").stdout) == {"diagnostics": []}
