"""The graphs of docs/tutorial.md run as printed, and are the ones in its pictures."""
import re

import numpy as np
import pytest
from PIL import Image
from project import ROOT

STEPS = re.findall(r"```xml\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)


def run_step(project, number, *flags):
    (project.folder / "island.xml").write_text(STEPS[number - 1])
    return project.call("run", "island.xml", "-o", "out", "--samples", 129, *flags)


@pytest.mark.parametrize("number", range(1, len(STEPS) + 1))
def test_a_step_runs_without_a_warning_and_is_the_one_pictured(project, number):
    assert "warning" not in run_step(project, number).stderr
    assert np.asarray(Image.open(project.out / "map.png")).std() > 10
    figure = (ROOT / f"docs/figures/tutorial-{number}.xml").read_text()
    assert figure == re.sub(r" *<(write|export) .*\n", "", STEPS[number - 1]).replace("map.png", f"tutorial-{number}.png")


def test_the_last_step_writes_an_island_for_an_engine(project):
    run_step(project, len(STEPS), "-D", "ridge=900")
    assert {"height.png", "island.glb", "villages.csv"} <= set(project.files()) and (project.out / "godot/height.exr").exists()
    heights = np.asarray(Image.open(project.out / "height.png")) / 65535 * 1400 - 100
    assert heights[[0, -1]].max() < 0 and heights[:, [0, -1]].max() < 0 and heights.max() > 700
