"""What a plugin's author does: new, make, check, and the guide's examples against an installation."""
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy import ndimage

from project import OROGRAPH, ROOT, compile_plugin, need

MODULES = sorted(path for path in (OROGRAPH.parent / "plugins/.libs").glob("*.so") if path.name.count(".") == 1)


@pytest.mark.plain
@pytest.mark.parametrize("where", ["build tree", "installation"])
def test_a_new_plugin_builds_checks_and_runs(project, installed, where):
    program = OROGRAPH if where == "build tree" else installed / "bin/orograph"
    subprocess.run([program, "plugin", "new", "acme.sea-lift"], cwd=project.folder, check=True)
    subprocess.run(["make", "-C", "sea-lift", "check", "run"], cwd=project.folder, check=True)
    assert (project.folder / "sea-lift/out/example.png").exists()
    assert (project.raster('<acme.sea-lift id="it" in="10" amount="3" pivot="4"/>', "it", "--plugin-path", "sea-lift") == 22).all()
    assert "exists" in project.call("plugin", "new", "acme.sea-lift", expect=1).stderr


@pytest.mark.plain
def test_the_guides_plugins_work_outside_the_tree(project, installed):
    need("c++")
    guide = shutil.copytree(ROOT / "examples/plugins", project.folder / "guide")
    guide.chmod(0o755)
    subprocess.run(["make"], cwd=guide, check=True, env={**os.environ, "PKG_CONFIG_PATH": str(next(installed.rglob("orograph.pc")).parent)})
    for module in guide.glob("*.so"):
        project.call("plugin", "check", module)

    ground = np.random.default_rng(1).normal(size=(40, 50)).astype("f4")
    source, flags = project.given(ground), ("--plugin-path", guide)
    assert np.array_equal(project.raster(source + '<acme.gain id="it" in="given" amount="2"/>', "it", *flags), 2 * ground)
    assert np.array_equal(project.raster(source + '<acme.summits id="it" in="given" reach="17"/>', "it", *flags),
                          ndimage.maximum_filter(ground, 5, mode="nearest"))
    assert np.array_equal(project.raster(source + '<acme.shadow id="it" in="given" sun="0"/>', "it", *flags),
                          ground < np.maximum.accumulate(ground, axis=1))
    project.run(source + '<acme.ring id="r" in="7" radius="99"/><write in="r" file="r.csv"/><write in="given" file="g.pfm"/>', *flags)
    (ring,) = project.lines("r.csv")
    assert np.allclose(np.hypot(*(ring[:, :2] - 512).T), 99) and (ring[:, 2] == 7).all()
    assert np.array_equal(project.raster('<read id="it" file="out/g.pfm" spacing="8"/>', "it", *flags), ground)


def test_the_guide_shows_the_code_that_is_tested():
    sources = re.sub(r"\s+", "", "".join(path.read_text() for path in (ROOT / "examples/plugins").iterdir()))
    blocks = re.findall(r"```c(?:pp)?\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S)
    assert len(blocks) >= 5
    for block in blocks:
        assert re.sub(r"\s+", "", block) in sources


def test_check_finds_each_fault(project, faulty):
    said = project.call("plugin", "check", faulty / "faulty.so", expect=1).stderr
    verdicts = dict(re.findall(r"faulty\.so: (?:error: )?faulty\.(\w+): (.*(?:\nexample.*)?)", said))
    expected = {"sound": "runs soundly", "blocky": "block size", "threaded": "threads", "greedy": "halo", "lazy": "unwritten",
                "sloppy": "outside its block", "invalid": "NaN", "crashing": "crashed", "stubborn": "cancellation"}
    if "avx2" in open("/proc/cpuinfo").read():
        expected["vectorized"] = "instruction set"
    for node, words in expected.items():
        assert words in verdicts[node], node
    assert 'faulty.mute: "height" has no help' in said


@pytest.mark.parametrize("module", MODULES, ids=lambda path: path.stem)
def test_every_bundled_module_passes_the_check(project, module):
    project.call("run", ROOT / "docs/figures/inputs/make.xml")
    project.call("plugin", "check", module)


def test_a_plugin_built_against_the_frozen_abi_1_loads(project):
    frozen = ROOT / "tests/abi-1"
    compile_plugin(frozen / "sample.c", project.folder / "sample.so", "-std=c99", "-pedantic-errors", headers=frozen)
    project.call("plugin", "check", "sample.so")
    nodes = '<frozen.lift id="it" in="1"><step by="2"/><step by="4"/></frozen.lift><write in="it.peak" file="p.csv"/>'
    assert (project.raster(nodes, "it", "--plugin-path", ".") == 7).all() and float(project.rows("p.csv")[0]["z"]) == 1


@pytest.mark.parametrize("headers", ["core/include", "tests/abi-1"])
def test_structs_and_constants_lie_where_abi_1_put_them(headers):
    subprocess.run(["cc", "-fsyntax-only", f"-I{ROOT / headers}", ROOT / "tests/abi-1/layout.c"], check=True)
