"""graphs/valley-level.xml, and the page that builds it."""
import json
import re

import numpy as np
from scipy import ndimage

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


def with_the_pages_edits(text):
    """A line of the page's diff that is taken away is replaced by the next. Other lines are new nodes."""
    lines = iter(re.search(r"```diff\n(.*?)```", PAGE, re.DOTALL)[1].splitlines())
    for line in lines:
        old, new = (line[2:], next(lines)[2:]) if line[0] == "-" else ("</graph>", line[2:] + "</graph>")
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def test_four_edits_change_nothing_else(project):
    samples, spacing, reach = 505, 8, 200
    results = {"ground": "ground.r32", "river.paths": "river.csv", "ground.paths": "road.csv", "props": "props.csv", "water": "water.glb"}
    writers = "".join(f'<write in="{port}" file="{name}"/>' for port, name in results.items())
    graph = project.folder / "level.xml"
    text = re.sub(r"<(export|write|preview) .*", "", LEVEL.read_text()).replace('samples="4033"', f'samples="{samples}"')
    graph.write_text(text.replace("</graph>", writers + "</graph>"))

    def build():
        project.call("run", graph, "-o", "out")
        return project.files(), project.floats("ground.r32", samples), {row["id"]: row for row in project.rows("props.csv")}
    files, ground, props = build()
    project.call("pin", graph, "way")
    graph.write_text(with_the_pages_edits(graph.read_text()).replace("</graph>", """
        <expr id="edited" a="painted.touched" b="scarp.weight" formula="a + b" like="world"/><write in="edited" file="edited.r32"/>
        <write in="cleared.touched" file="cleared.r32"/></graph>"""))
    new_files, new_ground, new_props = build()

    assert all(new_files[name] == files[name] for name in ("river.csv", "road.csv", "water.glb"))
    reshaped = ndimage.distance_transform_edt(project.floats("edited.r32", samples) == 0) * spacing <= reach
    assert reshaped.mean() < 0.2 and np.array_equal(new_ground[~reshaped], ground[~reshaped])
    lift = new_ground - ground
    assert lift[2330 // 8, 480 // 8] > 100 and lift[530 // 8, 1510 // 8] < -70 and lift[3064 // 8, 3120 // 8] > 30

    def within(area, props):
        return {name: row for name, row in props.items() if area[round(float(row["y"]) / spacing), round(float(row["x"]) / spacing)]}
    clearing = project.floats("cleared.r32", samples)
    elsewhere = ~(reshaped | ndimage.binary_dilation(clearing > 0, iterations=2))
    assert within(elsewhere, new_props) == within(elsewhere, props) and len(within(elsewhere, props)) > 10000
    core = ndimage.binary_erosion(clearing == 1)
    assert len(within(core, props)) > 100 and not within(core, new_props)
