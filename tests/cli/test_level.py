"""graphs/valley-level.xml, and the page that builds it."""
import json
import re

import numpy as np

from project import ROOT

LEVEL = ROOT / "graphs/valley-level.xml"
PAGE = (ROOT / "docs/level.md").read_text()


def test_the_pages_steps_add_up_to_the_level():
    steps = "".join(re.findall(r"```xml\n(.*?)```", PAGE, re.DOTALL))
    assert steps.split() == re.sub(r"<!--.*?-->|</?graph.*?>", "", LEVEL.read_text(), flags=re.DOTALL).split()


def test_the_level_gives_an_engine_all_that_it_needs(project):
    assert "warning" not in project.call("run", LEVEL, "-o", "out", "--samples", 253).stderr
    assert {"unreal/height.png", "unreal/weight_road.png", "unreal/paths.csv", "unreal/water.glb"} <= set(project.files())
    kinds = np.array([row["kind"] for row in project.rows("unreal/points.csv")])
    assert (kinds == "pine").sum() > 10000 and (kinds == "rock").sum() > 100 and (kinds == "house").sum() >= 10
    model = project.files()["valley-level.glb"]
    materials = json.loads(model[20:20 + int.from_bytes(model[12:16], "little")])["materials"]
    assert {"water", "bridge"} < {material["name"] for material in materials}
    assert any("baseColorTexture" in material["pbrMetallicRoughness"] for material in materials)


def test_a_bad_seed_fails_the_build_as_the_page_shows(project):
    flags, message = re.search(r"\$ orograph run \S+ (.*)\n.*error: (.*?) \(", PAGE).groups()
    assert message in project.call("run", LEVEL, *flags.split(), expect=1).stderr and not project.files()
