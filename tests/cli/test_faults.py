"""Full disks, signals, rival runs and broken plugins: old outputs stay whole, and the cause is named."""
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

from project import MODULE_ENDING, OROGRAPH, ROOT, compile_plugin, missing

NODES = '<perlin id="n"/><stats in="0" file="early.json"/><write in="n" file="deep/n.png" range="-3000 3000"/>'


@pytest.fixture
def old(project):
    project.run(NODES)
    return project.files()


def heed_signals():
    """nohup and a shell's & leave them ignored, which orograph respects."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def start_long_run(project):
    running = subprocess.Popen([OROGRAPH, "run", project.save(NODES.replace('in="0"', 'in="1" like="tiny"') + '<perlin id="tiny" samples="2"/>',
                                                               name="long.xml", samples=200001), "-o", "out"],
                               cwd=project.folder, preexec_fn=heed_signals)
    while not list(project.out.glob("deep/*.tmp")):
        assert running.poll() is None
        time.sleep(0.01)
    return running


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.posix("Windows has no signals; test_windows.py tries Ctrl-C")
def test_an_interrupted_run_cleans_up_and_dies_of_the_signal(project, old, number):
    running = start_long_run(project)
    running.send_signal(number)
    assert running.wait(20) == -number and project.files() == old


def test_what_a_killed_run_left_is_swept_but_not_a_living_one_s(project, old):
    running = start_long_run(project)
    try:
        project.run(NODES)
        assert list(project.out.glob("deep/*.tmp"))
    finally:
        running.kill()
        running.wait()
    assert old.items() < project.files().items()
    project.run(NODES)
    assert project.files() == old


def test_rival_runs_in_one_folder_and_cache_all_succeed(project):
    graph = project.save('<perlin id="n"/><flow id="f" in="n"/><write in="f" file="%x/%y.r32" tile="33"/>')
    for seed in (0, 1):
        project.call("run", graph, "-o", f"seed{seed}", "--seed", seed)
    rivals = [subprocess.Popen([OROGRAPH, "run", graph, "-o", "out", "--cache", "cache", "--seed", str(i % 2)], cwd=project.folder) for i in range(6)]
    assert [rival.wait() for rival in rivals] == [0] * 6
    either = project.files("seed0").items() | project.files("seed1").items()
    assert len(project.files()) == 16 and project.files().items() <= either


@pytest.mark.plain
@pytest.mark.parametrize("limit", [0, 300, 5000])
def test_a_write_that_fails_keeps_the_old_files(project, old, limit):
    failed = project.call("run", "graph.xml", "-o", "out", "--seed", 5, expect=1,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert ("n.png" if limit else "early.json") in failed.stderr and "too large" in failed.stderr and project.files() == old


@pytest.mark.plain
@pytest.mark.parametrize("option, cause", [("size=16k", "No space left"), ("ro", "Read-only")])
def test_a_full_or_read_only_disk(project, option, cause):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        missing("unshare with user namespaces")
    project.out.mkdir()
    script = f'mount -t tmpfs -o {option} none out && {{ "$0" run {project.save(NODES, samples=257)} -o out; echo $?; find out -type f; }}'
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, OROGRAPH], cwd=project.folder, capture_output=True, text=True)
    assert done.stdout == "1\n" and cause in done.stderr and "out/" in done.stderr


def test_a_target_that_is_a_folder(project, old):
    (project.out / "x.json").mkdir()
    assert "x.json: it is a folder" in project.error(NODES + '<stats in="n" file="x.json"/>', "--seed", 5, expect=1)


@pytest.mark.posix("Wine shows a link as a plain folder")
def test_outputs_stay_inside_their_folder(project, old):
    (project.out / "link").symlink_to(project.folder)
    (project.out / "dangling.json").symlink_to(project.folder / "elsewhere.json")
    for name in ("../s.json", "a/../../s.json", project.folder / "s.json", "link/s.json", "dangling.json"):
        assert "output folder" in project.error(f'<stats in="0" file="{name}"/>')
    assert not list(project.folder.glob("*.json"))


def test_files_that_collide_name_both_users(project):
    message = project.error('<stats id="one" in="0" file="a/s.json"/>\n<stats id="two" in="0" file="./a//s.json"/>')
    assert "one" in message and "two" in message
    assert "folder of another" in project.error('<stats in="0" file="a.json"/><stats in="0" file="a.json/b.json"/>')
    message = project.call("run", project.save(project.given(np.zeros((2, 2))) + '<write id="w" in="given" file="given.r32"/>'), expect=3).stderr
    assert 'write "w"' in message and 'read "given"' in message


@pytest.mark.parametrize("threads", [1, 4])
def test_a_crash_names_the_node_and_its_plugin(project, old, faulty, threads):
    message = project.error(NODES + '<faulty.crashing id="bomb" in="n"/><stats in="bomb" file="s.json"/>', "--plugin-path", faulty,
                            "-j", threads, expect=1, samples=600)
    assert 'graph.xml:2: error: faulty.crashing "bomb" crashed' in message and f"{faulty}/faulty." in message


def test_a_nan_names_its_maker_even_if_a_later_node_would_hide_it(project, faulty):
    message = project.error('<faulty.invalid id="bad" in="0"/><combine id="c" a="1" b="bad" op="max"/><stats in="c" file="s.json"/>',
                            "--plugin-path", faulty, expect=1)
    assert '"bad"' in message and "NaN" in message and "y = 40" in message


GEOMETRY_FAULTS = [("position color roughness float double", "mesh", "NaN"), ("place width float double", "paths", "NaN"),
                   ("place float double", "points", "NaN"), ("place", "cells", "NaN"), ("text", "points", "NULL"),
                   ("components", "paths", "components"), ("vertex", "mesh", "vertex"), ("part", "mesh", "material"),
                   ("indices", "mesh", "no array"), ("starts", "paths", "no array"), ("path", "paths", "two points"),
                   ("corner", "cells", "corner")]


@pytest.mark.parametrize("faults, port, cause", GEOMETRY_FAULTS)
def test_bad_geometry_names_its_maker_and_not_its_reader(project, faulty, faults, port, cause):
    nodes = f'<faulty.geometry id="bad" fault="{{}}"/><write in="bad.{port}" file="g.{"glb" if port == "mesh" else "svg"}"/>'
    project.run(nodes.format("none"), "--plugin-path", faulty)
    for fault in faults.split():
        message = project.error(nodes.format(fault), "--plugin-path", faulty, expect=1)
        assert f'"bad": "{port}" has' in message and cause in message, fault


def test_files_that_are_no_plugins_are_passed_over(project):
    (project.folder / f"text{MODULE_ENDING}").write_text("no code")
    sources = {"library": "int answer = 42;",
               "future": "#include <orograph/plugin.h>\nconst oro_plugin *orograph_plugin(void) { static oro_plugin p = {sizeof p, 99}; return &p; }"}
    for name, source in sources.items():
        (project.folder / "p.c").write_text(source)
        compile_plugin(project.folder / "p.c", project.folder / f"{name}.so")
    message = project.run(NODES, "--plugin-path", ".").stderr
    assert all(f"{name}{MODULE_ENDING}: warning" in message for name in ("text", "library", "future")) and "ABI 99" in message


def test_a_name_defined_twice_is_an_error(project):
    for name in ("a", "b"):
        compile_plugin(ROOT / "examples/plugins/gain.c", project.folder / f"{name}.so")
    message = project.error(NODES, "--plugin-path", ".")
    assert "acme.gain" in message and f"a{MODULE_ENDING}" in message and f"b{MODULE_ENDING}" in message


def test_a_plugin_cannot_change_the_rounding(project):
    (project.folder / "p.c").write_text("#include <fenv.h>\n__attribute__((constructor)) static void spoil(void) { fesetround(FE_UPWARD); }")
    compile_plugin(project.folder / "p.c", project.folder / "p.so", "-Wl,--no-as-needed", "-lm")
    assert np.array_equal(project.raster('<perlin id="it"/>'), project.raster('<perlin id="it"/>', "it", "--plugin-path", "."))


@pytest.mark.plain
def test_every_allocation_may_fail(project):
    compile_plugin(ROOT / "tests/faulty/scarce.c", project.folder / "scarce.so")
    graph = project.save("""<param name="a" default="2"/><perlin id="n" amplitude="{a * 9}"/><crater id="c" in="n" mask="0.5"/>
        <triangulate id="m" in="c"/><write in="c" file="c.png"/><write in="m" file="m.glb"/><stats in="c" file="s.json"/>""", samples=9)

    def run(number):
        return project.call("run", graph, "-o", "out", "-j", 1, expect=None,
                            env={**os.environ, "LD_PRELOAD": str(project.folder / "scarce.so"), "FAIL_ALLOCATION": str(number)})

    count, expected, failures = int(run(-1).stdout), project.files(), 0
    for number in range(count):
        done = run(number)
        failures += done.returncode != 0
        assert done.returncode in (0, 1, 3) and "crashed" not in done.stderr and project.files() == expected, (number, done.stderr)
        assert done.returncode == 0 or "memory" in done.stderr or "cannot" in done.stderr, (number, done.stderr)
    assert failures > 20
