"""All that is generated from the plugins' tables."""
import json
import subprocess

import pytest

from project import OROGRAPH, ROOT, need


def validates(project, *graphs):
    (project.folder / "s.xsd").write_text(project.call("schema").stdout)
    return subprocess.run([need("xmllint"), "--noout", "--schema", "s.xsd", *graphs], cwd=project.folder).returncode == 0


def test_every_example_validates(project):
    graphs = [path for folder in ("graphs", "docs", "examples") for path in (ROOT / folder).rglob("*.xml")
              if "<require " not in path.read_text()]  # the schema has only the nodes that are installed
    for node in json.loads(project.call("nodes", "--json").stdout):
        graphs.append(project.folder / f'{node["name"]}.xml')
        graphs[-1].write_text(node["example"])
    assert len(graphs) > 60 and validates(project, *graphs)


@pytest.mark.parametrize("nodes, is_valid", [
    ('<perlin mode="{m}" octaves="{2}" wrap="true"/>', True), ('<use graph="a.xml" anything="1"/>', True), ('<perlin mode="wavy"/>', False),
    ('<perlin octaves="many"/>', False), ('<perlin octave="1"/>', False), ("<blur/>", False), ("<perlim/>", False)])
def test_the_schema_tells_good_from_bad(project, nodes, is_valid):
    assert validates(project, project.save(nodes)) == is_valid


def test_the_reference_is_current_and_has_its_pictures(project):
    assert project.call("manual", "markdown").stdout == (ROOT / "docs/nodes.md").read_text(), "run: make reference"
    names = [line.split()[0] for line in project.call("nodes").stdout.splitlines()]
    assert sorted(path.stem for path in (ROOT / "docs/images/nodes").iterdir()) == sorted(names)


def test_the_manual_page_renders(project):
    page = subprocess.run([need("groff"), "-man", "-ww", "-k", "-Tutf8", "-P-cbou"], input=project.call("manual", "man").stdout, capture_output=True, text=True)
    assert page.stderr == "" and "--depfile" in page.stdout and "lacunarity" in page.stdout


@pytest.mark.parametrize("typed, offered", [("sch", "schema"), ("plugin n", "new"), ("run g.xml --dep", "--depfile"), ("run --isa b", "baseline"),
                                            ("nodes perl", "perlin"), ("cache prune c --c", "--cache-size"), ("run g", "")])
def test_bash_completion(project, typed, offered):
    script = f'{project.call("manual", "bash").stdout}\nCOMP_WORDS=("$0" {typed}); COMP_CWORD={len(typed.split())}; _orograph; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash", "-c", script, OROGRAPH], text=True).strip() == offered
