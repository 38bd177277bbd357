"""What only Windows has. These run when $OROGRAPH is the orograph.exe of an unpacked zip."""
import os
import signal
import subprocess
import time

import pytest

from project import COMPILER, HEADERS, OROGRAPH, PROGRAM, compile_plugin

NODES = '<perlin id="n"/><stats in="n" file="a.json"/><write in="n" file="deep/n.png" range="-3000 3000"/>'
ENDED_BY_CTRL_C = 0xC000013A & 0xFF
# Wine ignores the stack that a handler asks for, so it survives a real overflow only by luck. This one is only raised.
BOMB = """#include <orograph/plugin.h>
#include <stdlib.h>
#include <windows.h>
static const oro_attr table[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Nothing.")};
static volatile int zero;
static int overflow(void) { RaiseException(EXCEPTION_STACK_OVERFLOW, 0, 0, NULL); return 0; }
static void block(const void *self, const oro_block *asked) { zero = (FAULT); }
static const oro_node_type type = ORO_NODE(int, table, .name = "acme.bomb", .block = block);
ORO_PLUGIN(&type)
"""


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def compile_program(project, name, source, *flags):
    (project.folder / f"{name}.c").write_text(source)
    subprocess.run([COMPILER, f"{name}.c", "-o", f"{name}.exe", *flags], cwd=project.folder, check=True)
    return ["wine", project.folder / f"{name}.exe"]


def start(project, *arguments):
    return subprocess.Popen([OROGRAPH, *arguments], cwd=project.folder, stderr=subprocess.PIPE, text=True,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


@pytest.mark.parametrize("folder", ["Горы и 山 é", "/".join(["a folder with a rather long name"] * 9)], ids=["scripts", "long"])
def test_paths_with_drives_and_backslashes(project, folder):
    project.run(NODES)
    place = project.folder / folder
    place.mkdir(parents=True)
    project.run('<perlin id="n"/><write in="n" file="n.r32"/>')
    (project.out / "n.r32").rename(place / "高.r32")
    reader = '<param name="from" type="path"/><read id="n" file="{from}" spacing="8"/>'
    project.save(NODES.replace('<perlin id="n"/>', reader), f"{folder}/g.xml")
    project.call("run", on_drive(place / "g.xml"), "-o", on_drive(place / "out") + "\\", "-D", f"from={on_drive(place / '高.r32')}",
                 "--cache", on_drive(place / "cache"), "--stamp", r"made\s", "--depfile", r"made\s.d")
    assert project.files(f"{folder}/out") == project.files()
    rule = (project.folder / "made/s.d").read_text()
    assert "/高.r32" in rule and " Z:/" in rule


def test_a_graph_itself_has_no_backslash(project):
    assert "backslash" in project.error(r'<stats in="0" file="a\s.json"/>')


@pytest.mark.parametrize("name, cause", [("C:s.json", "output folder"), ("C:/s.json", "output folder"), ("ab:s.json", "allows none"),
                                         ("a?.json", "allows none"), ("aux.json", "device"), ("Com1/s.json", "device"),
                                         ("a./s.json", "dot")])
def test_a_name_that_windows_cannot_give(project, name, cause):
    assert cause in project.error(f'<stats in="0" file="{name}"/>')


def test_names_that_differ_only_in_case_collide(project):
    assert "also written" in project.error('<stats in="0" file="É/s.json"/><stats in="1" file="é/S.json"/>')
    nodes = project.given([[0, 1], [2, 3]]) + '<write in="given" file="GIVEN.r32"/>'
    assert 'read "given"' in project.call("run", project.save(nodes), expect=3).stderr


def test_an_output_that_an_engine_holds_open(project):
    project.run(NODES)
    holder = compile_program(project, "engine", """#include <stdio.h>
        int main(void) { puts(fopen("out/deep/n.png", "rb") ? "held" : "missing"); fflush(stdout); return !getchar(); }""")
    with subprocess.Popen(holder, cwd=project.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        assert engine.stdout.readline() == "held\n"
        project.run(NODES)
        message = project.error(NODES, "--seed", 5, expect=1)
        assert "n.png: another program has it open" in message and "no output was changed" in message
    project.run(NODES, "--seed", 5)


def test_ctrl_c_leaves_the_old_files(project):
    project.run(NODES)
    old = project.files()
    with start(project, "run", project.save(NODES.replace('<stats in="n" file="a.json"/>', ""), samples=200001), "-o", "out") as running:
        while not list(project.out.glob("deep/*.tmp")):
            assert running.poll() is None
            time.sleep(0.01)
        running.send_signal(signal.SIGINT)
        assert running.wait(60) == ENDED_BY_CTRL_C and project.files() == old


def test_watch_passes_any_argument_on_and_ends_with_ctrl_c(project):
    nodes = '<param name="note" type="string"/><stats in="{}" file="s.json"/>'
    with start(project, "run", project.save(nodes.format(1)), "-o", "my out\\", "--watch", "-D", r'note=a "b\" * \\') as watcher:
        try:
            assert "done" in watcher.stderr.readline()
            project.save(nodes.format(25))
            while '"min": 25' not in (project.folder / "my out/s.json").read_text():
                assert "done" in watcher.stderr.readline()
        finally:
            watcher.send_signal(signal.SIGINT)
        # Its child holds the pipe too, so this ends only when both have.
        watcher.communicate(timeout=60)
        assert watcher.returncode == ENDED_BY_CTRL_C


@pytest.mark.parametrize("fault, cause", [("*(int *)(size_t)zero", "bad memory access"), ("overflow()", "bad memory access"),
                                          ("7 / zero", "arithmetic fault"), ("abort(), 0", "abort"), ("__builtin_trap(), 0", "illegal")])
def test_every_kind_of_crash_names_the_node(project, fault, cause):
    (project.folder / "bomb.c").write_text(BOMB)
    compile_plugin(project.folder / "bomb.c", project.folder / "bomb.dll", f"-DFAULT={fault}")
    graph = project.save('<acme.bomb id="b"/><stats in="b" file="s.json"/>', samples=900)
    for threads in (1, 4):
        done = project.call("run", graph, "-o", "out", "-j", threads, expect=1,
                            env={**os.environ, "OROGRAPH_PLUGIN_PATH": rf"C:\nowhere;{on_drive(project.folder)}"})
        assert 'acme.bomb "b" crashed' in done.stderr and cause in done.stderr and not project.files()


def test_a_new_plugin_builds_from_the_zip(project):
    project.call("plugin", "new", "acme.lift")
    makefile = project.folder / "lift/Makefile"
    makefile.write_text(makefile.read_text().replace("Z:/", "/"))  # this make is not Windows'
    subprocess.run(["make", "-C", "lift", f"CC={COMPILER}"], cwd=project.folder, check=True)
    assert "runs soundly" in project.call("plugin", "check", r"lift\lift.dll").stderr


def test_a_program_elsewhere_embeds_the_library(project):
    """It has no manifest, a small stack and a locale with decimal commas."""
    embedder = compile_program(project, "embedder", r"""#include <locale.h>
        #include <orograph/orograph.h>
        int main(void) {
            orograph_context *context;
            const orograph_run *run;
            if (!setlocale(LC_ALL, "German") || orograph_context_open(&(orograph_options){.size = sizeof(orograph_options)}, &context))
                return 9;
            const orograph_write_options into = {.size = sizeof into, .folder = "山\\out"};
            return orograph_write(orograph_graph_open(context, "graph.xml"), &into, &run);
        }""", f"-I{HEADERS}", f"-L{HEADERS.parent}/lib", "-lorograph")
    project.run(NODES + '<write in="n" file="n.tif"/><write in="n" file="n.exr"/>')
    subprocess.run(embedder, cwd=project.folder, check=True, env={**os.environ, "WINEPATH": on_drive(PROGRAM.parent)})
    assert project.files("山/out") == project.files()


def test_a_ninja_plan_quotes_for_windows(project):
    plan = project.call("plan", project.save(NODES), "--format", "ninja", "--shards", 1, "-o", r"my out\here", "--cache", "c").stdout
    assert '-o "my out/here"' in plan and "'" not in plan.partition("\nbuild")[2]
