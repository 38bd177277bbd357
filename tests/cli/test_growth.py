"""Work and memory that must follow the job, and inputs that change under a run."""
import json
import os
import re
import signal
import subprocess
import time

import numpy as np
import pytest
from scipy import ndimage

from project import MODULE_ENDING, OROGRAPH, compile_plugin, need

COUNTER = r"""
#include <orograph/plugin.h>
#include <stdatomic.h>
#include <stdio.h>
static _Atomic long samples;
static const oro_attr attrs[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "")};
static void fill(const void *self, const oro_row *row)
{
    samples += row->count;
    for (int i = 0; i < row->count; i++) row->out[0][i] = (float)((row->x + i) * 7 & 15) + (float)(row->y * 5 % 11);
}
__attribute__((destructor)) static void tell(void) { printf("%ld\n", (long)samples); }
static const oro_node_type node = ORO_NODE(char, attrs, .name = "test.counter", .flags = ORO_GENERATOR, .row = fill);
ORO_PLUGIN(&node)
"""


def samples_computed(project, nodes, *flags, **world):
    """Of the generator n0."""
    if not (project.folder / f"counter{MODULE_ENDING}").exists():
        (project.folder / "counter.c").write_text(COUNTER)
        compile_plugin(project.folder / "counter.c", project.folder / "counter.so")
    return int(project.run('<test.counter id="n0"/>' + nodes, "--plugin-path", ".", *flags, **world).stdout)


def chain(link, count):
    return "".join(link.format(k=k, last=k - 1) for k in range(1, count + 1))


def peak_mib(project, nodes, *flags, **world):
    subprocess.run([need("time"), "-f", "%M", "-o", "peak", OROGRAPH, "run", project.save(nodes, **world), "-o", "out", *flags],
                   cwd=project.folder, check=True)
    return int((project.folder / "peak").read_text()) / 1024


WARP = '<warp id="n{k}" in="n{last}" distance="8" seed="{k}" mask="0.5"/>'


@pytest.mark.parametrize("link", [WARP, '<transform id="n{k}" in="n{last}" move="3 0"/>'], ids=["warp", "transform"])
def test_a_chain_in_an_endless_world_computes_its_source_about_once(project, link):
    nodes = chain(link, 20) + '<write in="n20" file="t.r32"/>'
    assert samples_computed(project, nodes, margin="auto") < (129 + 2 * 20 * 12) ** 2
    west = project.floats("t.r32", 129)
    samples_computed(project, nodes, margin="auto", origin="1024 0")
    assert np.array_equal(west[:, -1], project.floats("t.r32", 129)[:, 0])


@pytest.mark.plain
@pytest.mark.parametrize("link, rim", [(WARP, 4), ('<transform id="n{k}" in="n{last}" move="50 0"/>', 9)], ids=["warp", "transform"])
def test_a_long_chain_in_an_endless_world_grows_only_by_what_it_reads(project, link, rim):
    nodes = chain(link, 60) + '<write in="n60" file="t.r32"/>'
    assert samples_computed(project, nodes, "--memory", "64M", margin="auto") <= (129 + 2 * 60 * rim) ** 2


def test_endless_rasters_leave_most_of_the_budget_to_a_costly_steps_tiles(project):
    nodes = '<perlin id="n"/><thermal id="n0" in="n"/>' + chain('<blur id="n{k}" in="n{last}" radius="80"/>', 8)
    told = project.run(nodes + '<write in="n8" file="t.r32"/>', "--memory", "32M", "-v", size=4096, samples=513, margin="auto").stderr
    assert 0 < sum(map(float, re.findall(r"keeping \S+ \((.*) MiB", told))) <= 32 / 8


@pytest.mark.plain
@pytest.mark.parametrize("margin", [0, "auto"])
def test_a_chain_too_large_to_keep_computes_its_source_about_once(project, margin):
    nodes = chain(WARP, 12) + '<stats in="n12" file="s.json"/>'
    assert samples_computed(project, nodes, "--memory", "100M", "-j", 2, size=2048, samples=2049, margin=margin) < 3 * 2049 ** 2


@pytest.mark.plain
def test_a_shard_computes_only_around_its_own_tiles(project):
    nodes = chain(WARP, 6) + '<write in="n6" file="t-%x-%y.r32" tile="257"/>'
    assert samples_computed(project, nodes, "--shard", "100/256", "--memory", "64M", "-q", size=32768, samples=4097) < 4 * 257 ** 2


@pytest.mark.parametrize("radii, writer", [((20,), 'stats file="s.json"'), ((100,), 'write file="t.r32"'), ((8,), 'write file="t.r32"'),
                                           ((30, 30, 8), 'write file="t.png" range="0 30"'), ((60,), 'write file="t%x-%y.r32" tile="513"')])
def test_a_streamed_graph_repeats_little_for_its_halos(project, radii, writer):
    nodes = "".join(f'<blur id="n{k + 1}" in="n{k}" radius="{radius}"/>' for k, radius in enumerate(radii))
    nodes += f'<{writer} in="n{len(radii)}"/>'
    assert samples_computed(project, nodes, "--memory", "100M", "-j", 2, size=2048, samples=2049) < 1.3 * 2049 ** 2


@pytest.mark.plain
def test_a_wide_graph_keeps_its_budget(project):
    nodes = "".join(f'<expr id="p{k}" formula="{k} + 0 * x"/>' for k in range(401)).replace("p0", "n0")
    nodes += chain('<combine id="n{k}" a="p{k}" b="n{last}"/>', 400) + '<write in="n400" file="t.r32"/>'
    assert peak_mib(project, nodes, "-j", "3", "--memory", "16M", samples=513) < 48
    assert (project.floats("t.r32", 513) == 400 * 401 / 2).all()


def test_geometry_in_a_chain_is_freed(project):
    nodes = '<scatter id="n0" count="100"/>' + chain('<merge id="n{k}" a="n{last}" b="n0"/>', 200) + '<write in="n200" file="p.csv"/>'
    project.run(nodes, "--memory", "12M")
    assert len(project.rows("p.csv")) == 20100


def test_only_the_writers_that_run_must_fit_their_grid(project):
    nodes = '<perlin id="n"/><export in="n" engine="unreal"/><preview id="look" in="n" file="p.png"/>'
    project.error(nodes, samples=200)
    project.run(nodes, "--only", "look", samples=200)
    project.call("report", "graph.xml", "-o", "r.html")


@pytest.mark.posix("an argument is always Unicode on Windows")
def test_a_manifest_refuses_a_name_that_json_cannot_hold(project):
    said = project.error('<param name="n" type="string"/><write in="1" file="{n}.r32"/>', "-D", os.fsdecode(b"n=caf\xe9"),
                         "--manifest", "m.json", expect=2)
    assert "UTF-8" in said and not (project.folder / "m.json").exists()


def test_nodes_reads_a_graph_as_the_loader_does(project):
    graph = project.save('<param name=" n " type=" int " default=" 2 "/><input name="i" type=" paths " optional=" true "/>')
    given, number = json.loads(project.call("nodes", graph, "--json").stdout)["attributes"]
    assert (number["name"], number["role"], number["default"], given["types"], given["required"]) == ("n", "integer", "2", ["paths"], False)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("saved", ["input", "graph"])
@pytest.mark.posix("this system's make knows no drives")
def test_nothing_is_cached_or_stamped_from_a_file_saved_during_the_run(project, faulty, saved):
    nodes = ('<faulty.waiting id="w" in="0"/><write in="w" file="w.r32"/>' + project.given(np.full((4, 4), 100))
             + '<thermal id="t" in="given"/><write in="t" file="t.r32"/>')
    flags = ["-o", "out", "--cache", "c", "--plugin-path", faulty, "--stamp", "s", "--depfile", "d"]
    (project.folder / "hold").touch()
    child = subprocess.Popen([OROGRAPH, "run", project.save(nodes), *flags], cwd=project.folder, stderr=subprocess.PIPE, text=True)
    wait_until(lambda: list(project.out.glob(".orograph-*.tmp")))
    project.given(np.full((4, 4), 900)) if saved == "input" else project.save(nodes + " ")
    (project.folder / "hold").unlink()
    assert "was saved" in child.communicate()[1] and not (project.folder / "s").exists()
    (project.folder / "s").touch()
    assert subprocess.run(["make", "-qf", "d", "--eval", "s:;:", "s"], cwd=project.folder).returncode == 1
    project.given(np.full((4, 4), 100))
    project.call("run", "graph.xml", *flags)
    assert (project.floats("t.r32", 4) == 100).all()


def test_a_killed_watch_leaves_no_folder_and_no_process(project):
    watcher = subprocess.Popen([OROGRAPH, "run", project.save('<perlin id="n"/><write in="n" file="n.r32"/>'), "-o", "out", "--watch"],
                               cwd=project.folder, stderr=subprocess.PIPE, text=True)
    assert "watching" in watcher.stderr.readline()
    watcher.send_signal(signal.SIGKILL)
    watcher.communicate(timeout=60)  # standard error ends only with the last process that has it
    assert os.listdir(project.out) == ["n.r32"]


@pytest.mark.posix("Windows locks a DLL that is loaded")
def test_watch_outlives_a_crash_and_loads_a_rebuilt_plugin(project):
    def build(statement):
        (project.folder / "p.c").write_text(COUNTER.replace("samples += row->count;", statement))
        compile_plugin(project.folder / "p.c", project.folder / "p.new")
        (project.folder / "p.new").replace(project.folder / "p.so")

    def hear(words):
        return next(line for line in watcher.stderr if words in line)
    build("*(volatile int *)0 = 0;")
    watcher = subprocess.Popen([OROGRAPH, "run", project.save('<test.counter id="n"/><write in="n" file="n.r32"/>'), "-o", "out", "--watch",
                                "--plugin-path", "."], cwd=project.folder, stderr=subprocess.PIPE, text=True)
    try:
        assert hear("crashed") and hear("failed")
        for value in (1, 2):
            build(f"for (int i = 0; i < row->count; i++) row->out[0][i] = {value}; return;")
            wait_until(lambda: (project.out / "n.r32").exists() and (project.floats("n.r32", 129) == value).all())
    finally:
        watcher.terminate()
        watcher.communicate()


def test_scattered_points_do_not_each_compute_their_own_halos(project):
    nodes = '<blur id="b" in="n0" radius="3"/><scatter id="s" in="b" count="20000"/><write in="s" file="s.csv"/>'
    assert samples_computed(project, nodes, samples=1025) < 1.5 * 1025**2
    rows = project.rows("s.csv")
    heights = project.raster('<test.counter id="n0"/><blur id="it" in="n0" radius="3"/>', "it", "--plugin-path", ".", samples=1025)
    x, y, z = (np.array([float(row[key]) for row in rows]) for key in "xyz")
    assert np.allclose(ndimage.map_coordinates(heights, [y, x], order=1), z, atol=1e-4)


@pytest.mark.plain
def test_noise_that_is_only_probed_is_not_stored(project):
    cells = '<perlin id="hills"/><voronoi id="land" {} cell="400"/><stats in="land" file="land.json"/>'
    alone, probing = (peak_mib(project, cells.format(ground), samples=4097) for ground in ("", 'in="hills"'))
    assert probing < alone + 32, "the noise would take 64 MiB"
