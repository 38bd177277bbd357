"""orograph as a step of Make, Ninja, Meson and CMake."""
import json
import os
import re
import shutil
import subprocess
import time
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest

from project import OROGRAPH, ROOT, need

NOISE = '<perlin id="n"/><write id="w" in="n" file="n.r32"/>'
SYSTEMS = {
    "make": (None, ["make"], "."), "ninja": (None, ["ninja"], "."),
    "meson": (["meson", "setup", "b"], ["ninja", "-C", "b"], "b"), "cmake": (["cmake", "-B", "b"], ["cmake", "--build", "b"], "b"),
}


@pytest.mark.plain
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_example_rebuilds_exactly_when_it_should(project, installed, system):
    configure, build, folder = SYSTEMS[system]
    need(system)
    source = shutil.copytree(ROOT / "examples/builds", project.folder / "my terrain", copy_function=shutil.copyfile)
    source.chmod(0o755)
    environment = {**os.environ, "PATH": f"{installed}/bin:{os.environ['PATH']}"}
    environment.pop("OROGRAPH", None)
    if configure:
        subprocess.run(configure, cwd=source, env=environment, check=True, capture_output=True)

    def runs():
        before = [path.stat().st_mtime_ns for path in (source / folder).glob("*.stamp")]
        subprocess.run(build, cwd=source, env=environment, check=True, capture_output=True)
        time.sleep(0.02)  # file times tick coarsely
        return before != [path.stat().st_mtime_ns for path in (source / folder).glob("*.stamp")]

    assert runs() and not runs()
    picture = source / folder / "out/height.png"
    written = picture.stat().st_mtime_ns
    for path, is_used in [(source / "hills.xml", True), (source / "painted.asc", True), (next(installed.rglob("noise.so")), True),
                          (next(installed.rglob("rivers.so")), False)]:
        path.touch()
        assert runs() == is_used and not runs(), path
    assert picture.stat().st_mtime_ns == written
    (source / "hills.xml").write_text((source / "hills.xml").read_text().replace("1500", "900"))
    assert runs() and picture.stat().st_mtime_ns != written


@pytest.mark.plain
@pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])
def test_later_steps_of_cmake_get_the_outputs_even_after_they_are_deleted(project, installed, generator):
    project.save('<perlin id="n"/><write in="n" file="a b.r32"/>')
    (project.folder / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.20)
        project(t NONE)
        find_package(orograph 1.1 REQUIRED)
        orograph_add_terrain(land GRAPH graph.xml FLAGS --manifest m.json)
        add_custom_command(OUTPUT all.tar COMMAND tar cf all.tar ${land_OUTPUTS} DEPENDS ${land_OUTPUTS} VERBATIM)
        add_custom_target(pack ALL DEPENDS all.tar)""")

    def build():
        time.sleep(0.02)
        subprocess.run(["cmake", "--build", "b"], cwd=project.folder, check=True, capture_output=True)
        return subprocess.check_output(["tar", "tf", "b/all.tar"], cwd=project.folder, text=True, stderr=subprocess.DEVNULL).count("\n")
    subprocess.run([need("cmake"), "-B", "b", "-G", generator, f"-DCMAKE_PREFIX_PATH={installed}"], cwd=project.folder, check=True)
    assert build() == 1
    (project.folder / "b/land/a b.r32").unlink()
    assert build() == 1 and (project.folder / "b/land/a b.r32").exists()
    project.save('<perlin id="n"/><write in="n" file="a b.r32"/><stats in="n" file="s.json"/>')
    assert build() == 2


@pytest.mark.posix("this system's make knows no drives")
def test_a_depfile_escapes_names_and_survives_a_removed_input(project):
    source = project.given(np.zeros((3, 3)), name="given").replace("given.r32", "a $b #c.r32")
    (project.folder / "given.r32").rename(project.folder / "a $b #c.r32")
    project.run(source + '<write in="given" file="o p.r32"/>', "--depfile", "d")
    (project.folder / "Makefile").write_text("out/o\\ p.r32:\n\t@echo again\ninclude d\n")

    def make():
        return subprocess.run(["make", "-s"], cwd=project.folder, check=True, capture_output=True, text=True).stdout

    assert make() == ""
    (project.folder / "a $b #c.r32").unlink()
    assert make() == "again\n"


@pytest.mark.parametrize("tool, refused", [("make", ";|"), ("ninja", ";|\"&'*<>?^`")])
@pytest.mark.posix("Windows allows few of these characters in a name")
def test_a_depfile_holds_each_printable_character_or_warns(project, tool, refused):
    """One run reads all the files that can be named, and each of the others has a run of its own."""
    def works(names):
        graph, *inputs = names
        for name in inputs:
            (project.folder / name).write_bytes(bytes(16))
        reads = "".join(f'<read id="r{k}" file={quoteattr(name.replace("{", "{{").replace("}", "}}"))} samples="2" spacing="1"/>'
                        f'<write in="r{k}" file="{k}.r32"/>' for k, name in enumerate(inputs))
        said = project.call("run", project.save(NOISE + reads, graph, samples=2), "--stamp", "s", "--depfile", "s.d").stderr
        (project.folder / "Makefile").write_text("s:\n\t@echo again\ninclude s.d\n")
        (project.folder / "build.ninja").write_text("rule o\n  command = echo again\n  depfile = s.d\n  generator = 1\nbuild s: o\n")

        def reruns():
            return "again" in subprocess.run([need(tool), "-n"], cwd=project.folder, check=True, capture_output=True, text=True).stdout

        is_quiet = not reruns()
        for name in names:
            os.utime(project.folder / name, (time.time() + 9,) * 2)
            assert reruns(), name
            os.utime(project.folder / name, (1, 1))
        return is_quiet, [name for name in names if f"{name}: warning" in said]

    characters = [chr(code) for code in range(32, 127) if not chr(code).isalnum() and chr(code) != "/"] + ["é"]
    characters.sort(key=lambda c: c != "\\")  # only the graph's own name may have one
    doubtful = ";|\"&'*<>?^`"
    assert works([f"a{c}b.r32" for c in characters if c not in doubtful] + ["=a=.r32", "%a%.r32", "#.r32", "a (1).r32", "$$.r32"]) == (True, [])
    for c in doubtful:
        assert works([f"a{c}b.r32"]) == (c not in refused, [f"a{c}b.r32"])
    for name in ("~a.r32", "a\\ b.r32", "a\\#.r32", "a[1].r32", "a(b)", "a:", "a&", "a "):
        assert works([name])[1] == [name]
    assert works(["res=30.xml"]) == (True, [])


@pytest.mark.parametrize("stamp", ["a=b", "a%b", "a'b", "a;b"])
def test_a_target_that_a_depfile_cannot_hold_is_named(project, stamp):
    is_lost = stamp in ("a=b", "a;b")
    said = project.call("run", project.save(NOISE), "--stamp", stamp, "--depfile", "d", expect=int(is_lost)).stderr
    assert (f'"{stamp}" as its target' if is_lost else f"{stamp}: warning") in said and (project.folder / "d").exists() != is_lost


@pytest.mark.posix("this system's shell cannot start a Windows command")
def test_a_slurm_plan_submits_nothing_if_its_array_is_refused(project):
    (project.folder / "sbatch").write_text('#!/bin/sh\ncase "$*" in *--array=1-1001*) exit 1;; *--test-only*) exit;; esac\necho 7 | tee -a jobs\n')
    (project.folder / "sbatch").chmod(0o755)

    def submit(shards):
        plan = project.call("plan", project.save(NOISE), "--format", "slurm", "--shards", shards, "--cache", "--cache").stdout
        return subprocess.run(["sh"], input=plan, capture_output=True, text=True, env={"PATH": f"{project.folder}:/usr/bin:/bin"})

    refused = submit(1001)
    assert refused.returncode == 1 and "MaxArraySize" in refused.stderr and not (project.folder / "jobs").exists()
    assert submit(2).returncode == 0 and (project.folder / "jobs").read_text() == "7\n" * 3


def test_inputs_and_outputs_list_without_computing(project, faulty):
    graph = project.save(project.given(np.zeros((5, 5))) + """<faulty.crashing id="c" in="given"/>
        <write in="c" file="%x_%y.r32" tile="3"/><stats id="s" in="c" file="s.json"/>""")
    assert project.call("inputs", graph, "--plugin-path", faulty).stdout.split() == ["graph.xml", "given.r32"]
    assert sorted(project.call("outputs", graph, "-o", "o", "--plugin-path", faulty).stdout.split()) == [
        "o/0_0.r32", "o/0_1.r32", "o/1_0.r32", "o/1_1.r32", "o/s.json"]
    assert project.call("outputs", graph, "--only", "s", "--plugin-path", faulty).stdout == "s.json\n"
    assert project.call("check", graph, "--plugin-path", faulty).stderr == "" and not (project.folder / "o").exists()


@pytest.mark.posix("Windows allows no quote in a name")
def test_the_manifest_has_hash_grid_and_range(project):
    project.run(NOISE + '<write in="n" file="a &quot;.r16" range="-900 900"/>', "--manifest", "m.json", samples="65 33")
    floats, scaled, _ = json.loads((project.folder / "m.json").read_text())["outputs"]
    heights = project.floats("n.r32", 65)
    assert floats["range"] == [heights.min(), heights.max()] and scaled["range"] == [-900, 900] and scaled["file"] == 'a ".r16'
    assert floats["grid"] == {"samples": [65, 33], "spacing": 16, "origin": [0, 0]}
    assert floats["hash"] == subprocess.check_output([need("xxh128sum"), project.out / "n.r32"], text=True).split()[0]


def test_the_stamp_is_touched_only_by_a_good_run(project):
    project.run(NOISE, "--stamp", "s/stamp")
    os.utime(project.folder / "s/stamp", (1, 1))
    project.error(NOISE + "<perlim/>", "--stamp", "s/stamp")
    assert (project.folder / "s/stamp").stat().st_mtime == 1
    project.run(NOISE, "--stamp", "s/stamp")
    assert (project.folder / "s/stamp").stat().st_mtime_ns >= (project.out / "n.r32").stat().st_mtime_ns


def test_a_flag_cannot_overwrite_the_graph(project):
    assert "input" in project.error(NOISE, "--depfile", "graph.xml", expect=2)
    assert "output" in project.error(NOISE, "--manifest", "out/n.r32", expect=2)


@pytest.mark.parametrize("kind, tokens", [("pipe", 0), ("pipe", 1), ("fifo", 1), ("closed", 1)])
@pytest.mark.posix("make's jobserver is a semaphore on Windows")
def test_threads_come_from_the_jobserver_and_tokens_go_back(project, kind, tokens):
    os.mkfifo(project.folder / "my jobs")
    jobs = os.open(project.folder / "my jobs", os.O_RDWR | os.O_NONBLOCK)
    os.write(jobs, b"+" * tokens)
    address = r"fifo:my\ jobs" if kind == "fifo" else f"{jobs},{jobs}"
    said = project.call("run", project.save(NOISE, samples=600), "-v", env={**os.environ, "MAKEFLAGS": f" -j2 --jobserver-auth={address}"},
                        pass_fds=[jobs] * (kind == "pipe")).stderr
    granted = 1 + tokens * (kind != "closed")
    assert int(re.search(r"threads: (\d+)", said)[1]) == min(granted, len(os.sched_getaffinity(0)))
    os.write(jobs, b".")
    assert os.read(jobs, 9) == b"+" * tokens + b"."


@pytest.mark.plain
def test_a_run_needs_no_environment(project):
    subprocess.run([OROGRAPH, "run", project.folder / project.save(NOISE), "-o", project.out], cwd="/proc", env={}, check=True)
    assert os.listdir(project.out) == ["n.r32"]


@pytest.mark.posix("this system's Ninja cannot start a Windows command")
def test_a_ninja_plan_builds_once_and_mends_what_is_lost(project):
    hostile = "a'b $(touch pwned) ;\"c"
    graph = project.save('<param name="p" type="string"/><perlin id="n"/><write in="n" file="{p}%x_%y.r16" tile="65" headers="true"/><stats in="n" file="s:.json"/>')
    project.call("run", graph, "-o", "whole", "-D", f"p={hostile}")
    plan = project.call("plan", graph, "--format", "ninja", "--shards", 3, "-o", "o $ut", "--cache", "c c", "-D", f"p={hostile}").stdout
    (project.folder / "build.ninja").write_text(plan)

    def steps():
        return subprocess.run([need("ninja")], cwd=project.folder, check=True, capture_output=True, text=True).stdout.count("] orograph")

    assert (steps(), steps()) == (4, 0)
    (project.folder / "o $ut" / f"{hostile}1_1.r16").unlink()
    assert (steps(), steps()) == (1, 0)
    time.sleep(0.02)
    (project.folder / graph).touch()
    assert (steps(), steps()) == (4, 0)
    assert project.files("o $ut") == project.files("whole") and not (project.folder / "pwned").exists()
