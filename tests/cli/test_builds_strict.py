"""--strict, and the JSON that the command shares with the editor."""
import json

import pytest

WRITES = '<perlin id="n"/><write in="n" file="a.r32"/>'
WARNS_LATE = WRITES + '<river id="r" in="n" route="flow" count="5000"/><write in="r" file="r.csv"/>'


def test_a_warning_fails_a_strict_run_before_any_file_is_replaced(project):
    project.run('<write in="7" file="a.r32"/>', "--strict")
    said = project.error(WARNS_LATE, "--strict", "-q", "--stamp", "out/s", "--manifest", "out/m.json", expect=1)
    assert "warning:" in said and "--strict" in said
    project.call("report", "graph.xml", "--strict", "-o", "r.html", expect=1)
    assert not (project.folder / "r.html").exists()
    project.run(WARNS_LATE)


@pytest.mark.parametrize("command", ["run", "check", "check --json", "outputs"])
def test_a_warning_that_needs_no_computing_fails_every_command(project, command):
    (project.folder / "plugins").mkdir()
    for ending in ("so", "dll"):
        (project.folder / f"plugins/junk.{ending}").write_text("no plugin")
    words = [*command.split(), project.save(WRITES), "--plugin-path", "plugins"]
    assert "--strict" in project.call(*words, "--strict", expect=3).stderr and not (project.folder / "a.r32").exists()
    project.call(*words)


def test_a_plan_hands_it_on(project):
    plan = project.call("plan", project.save(WRITES), "--strict", "--format", "ninja", "--shards", 2, "--cache", "c").stdout
    assert plan.count("--strict") == 3


def test_tables_tell_ground_from_masks(project):
    def kinds(name):
        return {row["name"]: row.get("kind") for row in json.loads(project.call("nodes", name, "--json").stdout)["attributes"]}
    assert kinds("erode")["in"] == kinds("perlin")["height"] == "ground" and kinds("select")["mask"] == "mask" and not kinds("blur")["in"]
    assert not any(kinds("island-mask.xml").values())
    assert "output: heightmap (mask)" in project.call("nodes", "select").stdout
