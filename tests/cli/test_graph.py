"""The graph file: parameters, expressions, errors, and the ways in which people type it."""
import os
import re
import subprocess

import numpy as np
import pytest

from project import need

FLAT = '<combine id="it" a="{}" b="0"/>'
SAMPLE = """<?xml version="1.0" encoding="UTF-8"?>
<graph version="2">
<!-- Höhe -->
<world size="512" samples="33 17"/>
<perlin id="n" wavelength="250" amplitude="0.5" octaves="8" wrap="true"/>
<write in="n" file="n.r16" range="-1 3"/>
</graph>
"""


def value_of(project, formula, before="", *flags):
    return project.raster(before + FLAT.format("{" + formula + "}"), "it", *flags, samples=3, seed=7)[0, 0]


@pytest.mark.parametrize("formula, expected", [
    ("1 + 2 * 3 - 8 / 4", 5), ("max(1, 5, 3) - min(2, -2)", 7), ("if(lt(1, 2) and 3 > 2, 10, 1 / 0)", 10), ("sin(30) * 4", 2),
    ("world.size + world.samples + world.seed", 1034), ("if(kind == 'b', 1, 2) + (kind != 'a')", 2), ("twice + on", 43)])
def test_expressions(project, formula, expected):
    params = """<param name="twice" type="int" default="{once * 2}"/> <param name="once" default="21"/>
        <param name="kind" type="choice" choices="a b" default="b"/> <param name="on" type="bool" default="True"/>"""
    assert value_of(project, formula, params) == pytest.approx(expected)


def test_numbers_become_their_shortest_text(project):
    graph = project.save('<stats in="1" file="{0.1 + 0.2} {1e15} {2 / 8} {{x} {world.seed}.json"/>', seed=2**63 - 1)
    assert project.call("outputs", graph).stdout == f"0.30000000000000004 1000000000000000 0.25 {{x}} {2**63 - 1}.json\n"


def test_defines_override_defaults_and_are_checked(project):
    param = '<param name="sea_level" type="int" default="1" min="0" max="9"/>'
    assert value_of(project, "sea_level", param, "-D", "sea_level=8.0") == 8
    for define, words in [("sea_level=10", "most is 9"), ("sea_level=1.5", "whole"), ("sea-level=2", 'did you mean "sea_level"')]:
        assert words in project.error(param + FLAT.format(1), "-D", define)


def test_every_error_comes_with_its_line(project):
    lines = project.error("""<perlin id="a" octave="3"/>
        <perlim id="b"/>
        <crater id="c"
                in="nowhere"/>
        <triangulate id="m" in="a"/> <blur id="d" in="m"/>
        <perlin id="a"/>
        <write in="a.hieght" file="a.png"/>
        <read id="r" file="absent.png"/>
        <write in="0" file="a.xyz"/>""").splitlines()
    for line, words in [(2, '"octaves"'), (3, '"perlin"'), (5, "nowhere"), (6, '"m" gives a mesh'), (7, "line 2"), (8, '"height"'),
                        (9, "absent.png"), (10, ".png")]:
        assert [text for text in lines if re.match(rf"graph.xml:{line}(:\d+)?: error: ", text) and words in text], line
    assert len(lines) == 8


def test_lines_are_counted_past_65535(project):
    assert "graph.xml:70002:" in project.error("\n" * 70000 + '<perlin octaves="0"/>')


@pytest.mark.parametrize("nodes, words", [
    ('<blur id="a" in="c"/><blur id="b" in="a"/><blur id="c" in="b"/>', "a -> b -> c -> a"),
    ('<param name="a" default="{b}"/><param name="b" default="{a}"/>', "cycle"),
    ('<param name="seed" default="1"/>', "reserved"), ('<param name="sea-level" default="1"/>', "underscore"),
    ('<param name="a"/>', "-D a="), ('<perlin id="a.b"/>', "dot"), ('<perlin id="1a"/>', "letter"), ('<perlin id="a&#10;b"/>', "control"),
    ('<perlin octaves="{9 / 2}"/>', "4.5 is not a whole"), ('<perlin amplitude="{min(1 / 0, 1)}"/>', "finite"),
    ('<perlin amplitude="{1 + "/>', "never closed"), ("<perlin amplitude=\"{'a' + 1}\"/>", "is text"),
    ('<perlin mode="ridge"/>', 'did you mean "ridged"'), ("<blur/>", '"in" is missing'), ("<world/>", "already"),
    ("<perlin>500</perlin>", "stray text"), ('<perlin><blur/></perlin>', "closing /"),
    ('<triangulate id="m" in="0"/><perlin like="m"/>', "no grid")])
def test_faults_are_named(project, nodes, words):
    assert words in project.error(nodes)


def test_order_and_names_change_nothing(project):
    first = project.raster('<perlin id="a"/><crater id="it" in="a"/>')
    assert np.array_equal(first, project.raster('<crater id="it" in="z" xmlns:e="urn:e" e:x="3"/><e:note xmlns:e="urn:e">hi</e:note><perlin id="z"/>'))


def test_twin_generators_get_a_warning(project):
    nodes = '<perlin id="a"/><perlin id="b" seed="{}"/><stats in="a" file="s.json"/>'
    assert "identical" in project.run(nodes.format(0)).stderr and not project.run(nodes.format(1)).stderr


def run_bytes(project, data, expect=0, **options):
    (project.folder / "g.xml").write_bytes(data)
    return project.call("run", "g.xml", "-o", "out", expect=expect, **options)


@pytest.mark.parametrize("data", [
    SAMPLE.encode("utf-8-sig"), SAMPLE.encode("utf-16"), SAMPLE.encode("utf-16-be"), SAMPLE.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    *[SAMPLE.replace(old, new).encode() for old, new in [
        ("\n", "\r"), ("\n", "\r\n"), ("<?xml", "\n\n <?xml"), ("UTF-8", "UTF-16"), ('"0.5"', '" .5\t"'), ("250", "+2.5e2"), ('"8"', '"8.0"'),
        ("true", "True"), ("33 17", "33x17"), ("-1 3", "-1, 3"), ('in="n"', 'in=" n "')]]], ids=lambda data: str(len(data)))
def test_other_ways_to_type_it_give_the_same_file(project, data):
    run_bytes(project, SAMPLE.encode())
    expected = project.files()
    (project.out / "n.r16").unlink()
    run_bytes(project, data)
    assert project.files() == expected


@pytest.mark.parametrize("old, new, words", [
    ("0.5", "0,5", "comma"), ("250", "1,025", "comma"), ("-1 3", "30,45", "comma"), ('"250"', "\u201c250\u201d", "curly quote"),
    (" wrap", "\u00a0wrap", "no-break space"), ("250", "2\u00a0500", "no-break space"), ("-1 3", "\u22121 3", "Unicode minus"),
    ("Höhe", "a -- b", '"--"'), ("250", "{if(1 < 2, 3, 4)}", 'bare "<"'), ("250", "{1 && 2}", 'bare "&"'),
    ("<perlin", "<Perlin", 'did you mean "perlin"'), ("250", "3km", "give it in m"), ("250", "600 m", "bare number"),
    ("250", "relief*2", "{relief*2}"), ("250", "inf", "finite"), ("250", "0x10", "not a number"), ("n.r16", "a\\n.r16", "backslash"),
    ("<graph ", "<!DOCTYPE graph>\n<graph ", "DOCTYPE"), ('version="2"', 'version="3"', "upgrade"), (SAMPLE, " \n", "empty")],
    ids=lambda text: text[:12])
def test_what_cannot_be_read_is_explained(project, old, new, words):
    assert words in run_bytes(project, SAMPLE.replace(old, new).encode(), expect=3).stderr
    assert not project.out.exists()


def test_windows_1252_is_named(project):
    message = run_bytes(project, SAMPLE.encode("cp1252"), expect=3).stderr
    assert "g.xml:3:" in message and "ö" in message and "UTF-8" in message


def test_folders_with_spaces_and_other_scripts(project):
    (project.folder / "мой мир").mkdir()
    graph = project.save('<perlin id="山"/><write in="山" file="地図 1/H.PNG"/>', name="мой мир/g.XML")
    project.call("run", graph, "-o", "o u t")
    assert project.files("o u t")["地図 1/H.PNG"].startswith(b"\x89PNG")


def test_a_comma_decimal_locale_changes_nothing(project):
    if subprocess.run([need("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", project.folder / "de_DE"]).returncode:
        need("the package locales")
    german = {**os.environ, "LOCPATH": str(project.folder), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    graph = project.save("""<perlin id="n" amplitude="{2.5 / 3}"/><scatter id="p" in="n" count="5"/><triangulate id="m" in="n"/>
        <stats in="n" file="s.json"/><write in="n" file="n.asc"/><write in="p" file="p.csv"/><write in="m" file="m.obj"/>""", samples=9)
    project.call("run", graph, "-o", "out")
    project.call("run", graph, "-o", "german", env=german)
    assert project.files() == project.files("german")


@pytest.mark.parametrize("arguments, words", [
    ((), "Usage"), (("rnu",), '"run"'), (("run",), "missing"), (("run", "a", "b"), "too many"), (("run", "a", "--sample", 3), "--samples"),
    (("run", "a", "-j", 0), "-j"), (("run", "a", "--memory", "lots"), "512M"), (("run", "a", "--shard", "0/3"), "--shard"),
    (("run", "a", "--shard", "1//3"), "--shard"), (("run", "a", "--shard", "1/3/"), "--shard"), (("run", "a", "--memory", "8iB"), "512M"),
    (("run", "a", "-o"), "needs a value"), (("run", "a", "--isa", "mmx"), "baseline"), (("plugin",), "plugin new"), (("nodes", "perln"), "perlin")])
def test_bad_usage_is_exit_2(project, arguments, words):
    assert words in project.call(*arguments, expect=2).stderr


def test_help_and_version(project):
    assert "plugin check" in project.call("--help").stdout and "--depfile" in project.call("run", "--help").stdout
    assert project.call("--version").stdout.startswith("orograph 2.")


@pytest.mark.parametrize("name", ["octaves:", ":octaves", "xmlns:"])
def test_a_stray_colon_in_an_attributes_name_is_an_error(project, name):
    assert f'"{name}" is no name' in project.error(f'<perlin id="n" {name}="3" seed="2"/><stats in="n" file="s.json"/>')


@pytest.mark.parametrize("samples", ["17x", "17xx9", "17x9x", "x17"])
def test_the_x_of_a_size_stands_between_two_numbers(project, samples):
    nodes = '<perlin id="n"/><stats in="n" file="s.json"/>'
    assert f'"{samples}"' in project.error(nodes, "--samples", samples, expect=2)
    assert f'"{samples}"' in project.error(nodes, samples=samples)


@pytest.mark.parametrize("nodes, name", [('<perlin id="n" my:octaves="3"/>', "my:octaves"), ('<perlin id="n"/><my:blur/>', "my:blur")])
def test_an_undeclared_prefix_gets_a_warning(project, nodes, name):
    nodes += '<stats in="n" file="s.json"/>'
    assert f'warning: "{name}" is ignored' in project.run(nodes).stderr
    assert "warning" not in project.run(nodes.replace("/>", ' xmlns:my="urn:my"/>')).stderr
