"""What a plugin's author does: new, make, check, and the guide's examples against an installation."""
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from project import MODULE_ENDING, MODULE_FOLDER, OROGRAPH, ROOT, compile_plugin, need

# No graph can name the nodes of pins, so they have no examples to check.
MODULES = sorted(path for path in MODULE_FOLDER.glob(f"*{MODULE_ENDING}") if path.name.count(".") == 1 and path.stem != "pins")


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


@pytest.mark.plain
def test_a_least_cost_path_is_built_on_the_installed_kit(project, installed):
    source = shutil.copytree(ROOT / "examples/trail", project.folder / "my trail", copy_function=shutil.copyfile)
    for command in ([need("cmake"), source, f"-DCMAKE_PREFIX_PATH={installed}"], ["make"], ["ctest", "--no-tests=error"]):
        subprocess.run(command, cwd=project.folder, check=True, capture_output=True)
    assert (project.folder / "walk/trail.csv").exists()
    (source / "rules.xml").write_text((source / "rules.xml").read_text().replace("850", "650"))
    assert "It goes around a hill" in project.call("plugin", "check", "trail.so", source / "rules.xml", expect=1).stderr

    ground = np.random.default_rng(2).normal(size=(20, 30)).astype("f4")
    project.run(project.given(ground) + '<place id="p" points="-5 0 232 152"/><acme.trail id="t" in="given" ends="p"/>'
                '<write in="t" file="t.csv"/>', "--plugin-path", ".")
    places = np.dstack([*np.mgrid[:20, :30][::-1] * 8.0, ground]).reshape(-1, 3)

    def costs(steps):
        length = np.hypot(steps[..., 0], steps[..., 1])
        return np.where(length < 12, length + 100 * steps[..., 2] ** 2 / np.maximum(length, 1), 0)
    assert np.isclose(costs(np.diff(project.lines("t.csv")[0], axis=0)).sum(), dijkstra(costs(places[:, None] - places), indices=0)[-1],
                      rtol=1e-4)


@pytest.mark.plain
def test_each_installed_header_of_the_kit_stands_alone_and_links(project, installed):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(next(installed.rglob("orograph.pc")).parent)}
    headers = sorted(path.name for path in (installed / "include/orograph/kit").iterdir())
    assert headers == sorted(path.name for top in ("core", "plugins/kit") for path in (ROOT / top / "include/orograph/kit").iterdir())
    for name in headers:
        assert f"`{name}`" in (ROOT / "docs/kit.md").read_text()
        (project.folder / f"{name}.c").write_text(f"#include <orograph/kit/{name}>\n")
    (project.folder / "uses.c").write_text("#include <orograph/kit/drainage.h>\n#include <orograph/kit/buckets.h>\n"
                                           "void *used[] = {drainage_find, buckets_build};")
    subprocess.run("cc -std=c11 -Wall -Werror -shared -fPIC -Wl,-z,defs *.c $(pkg-config --cflags --libs orograph)", shell=True,
                   cwd=project.folder, env=environment, check=True)


def test_check_says_what_it_is_waiting_for(project, faulty):
    (project.folder / "hold").touch()
    checker = subprocess.Popen([OROGRAPH, "plugin", "check", faulty / f"faulty{MODULE_ENDING}"], cwd=project.folder, stderr=subprocess.PIPE, text=True)
    said = next(line for line in checker.stderr if line.startswith("waiting") and "faulty.waiting" in line)
    (project.folder / "hold").unlink()
    checker.communicate()
    assert said.startswith("waiting up to 120 s for the example of faulty.waiting")


def test_the_guide_shows_the_code_that_is_tested():
    sources = re.sub(r"\s+", "", "".join(path.read_text() for path in (ROOT / "examples/plugins").iterdir()))
    blocks = re.findall(r"```c(?:pp)?\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.S)
    assert len(blocks) >= 5
    for block in blocks:
        assert re.sub(r"\s+", "", block) in sources


def test_check_finds_each_fault(project, faulty):
    said = project.call("plugin", "check", faulty / f"faulty{MODULE_ENDING}", expect=1).stderr
    verdicts = dict(re.findall(r"faulty\.\w+: (?:error: )?faulty\.(\w+): (.*(?:\nexample.*)?)", said))
    expected = {"sound": "runs soundly", "blocky": "block size", "threaded": "threads", "greedy": "halo", "lazy": "unwritten",
                "sloppy": "outside its block", "invalid": "NaN", "crashing": "crashed", "stubborn": "cancellation",
                "overrun": "at byte 10 of 10", "square": "oblong", "homebound": "at byte -"}
    if "avx2" in open("/proc/cpuinfo").read():
        expected["vectorized"] = "instruction set"
    for node, words in expected.items():
        assert words in verdicts[node], node
    assert 'faulty.mute: "height" has no help' in said


def test_check_finds_each_broken_promise_about_windows(project):
    compile_plugin(ROOT / "tests/faulty/windows.c", project.folder / "windows.so")
    said = project.call("plugin", "check", f"windows{MODULE_ENDING}", expect=1).stderr
    verdicts = dict(re.findall(r"faulty\.(\w+): (.*\n.*)", said))
    for node, words in {"indexed": "other ground", "forgetful": "stale", "roving": "past the halo", "shortsighted": "reach too short",
                        "fickle": "do not add up"}.items():
        assert words in verdicts[node], node


@pytest.mark.parametrize("module", MODULES, ids=lambda path: path.stem)
def test_every_bundled_module_passes_the_check(project, module):
    project.call("run", ROOT / "docs/figures/inputs/make.xml")
    project.call("plugin", "check", module)
