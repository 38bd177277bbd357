"""liborograph as its users meet it: the Python package, the installed library, and the examples."""
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graphs import random_graph
from project import OROGRAPH, ROOT, need

# A sanitizer's library cannot be loaded into a plain Python. tests/unit runs under those.
pytestmark = pytest.mark.plain
PACKAGE = OROGRAPH.parent / "python"
EXAMPLES = ROOT / "examples/embedding"
LAND = '<param name="relief" default="300"/><perlin id="n" wavelength="400" amplitude="{relief}"/><erode id="it" in="n"/>'
SLOW = '<graph version="2"><world samples="4097"/><perlin id="n"/><erode id="it" in="n"/></graph>'


def load(oro, project, nodes, **world):
    return oro.load(project.folder / project.save(nodes, "loaded.xml", **world), context=oro.Context())


@pytest.mark.parametrize("seed", range(8))
def test_windows_and_files_of_any_graph_are_the_commands(project, oro, seed):
    pick = random.Random(seed)
    nodes = "".join(random_graph(pick))
    graph = load(oro, project, nodes, samples=90)
    project.run(nodes, samples=90)
    whole = project.floats("a.r32", graph.port("n6").grid.width)
    for _ in range(6):
        x, y = pick.randrange(whole.shape[1]), pick.randrange(whole.shape[0])
        part = whole[y:y + pick.randint(1, 40), x:x + pick.randint(1, 40)]
        assert np.array_equal(graph.read("n6", (x, y, *part.shape[::-1])), part)
    assert np.array_equal(graph.read("n6"), whole)
    assert len(graph.write(project.folder / "again")) == 6 and project.files("again") == project.files()


@pytest.mark.parametrize("margin, nodes", [
    ("auto", '<perlin id="n" wavelength="300"/><warp id="w" in="n" distance="40"/><blur id="it" in="w" radius="12"/>'),
    ("auto", '<perlin id="n" wavelength="300" samples="17"/><resample id="it" in="n"/>'),
    ("auto", '<scatter id="s" spacing="200"/><crater id="c" at="s" radius="30"/><blur id="it" in="c" radius="12"/>'),
    ("40", '<perlin id="n" wavelength="300"/><blur id="it" in="n" radius="12"/>')])
@pytest.mark.parametrize("size", [1024, 1000.1])
def test_a_window_of_an_endless_world_is_what_runs_there_give(project, oro, margin, nodes, size):
    graph = load(oro, project, nodes, margin=margin, size=size)
    east, west = (project.raster(nodes, margin=margin, size=size, origin=f"{x * size} {-70 * size}") for x in (301, 300))
    assert np.array_equal(graph.read("it", (301 * 128, -70 * 128, 129, 129)), east)
    assert np.array_equal(graph.read("it", (301 * 128 - 9, -70 * 128 + 5, 20, 3)), np.hstack([west[5:8, -10:], east[5:8, 1:11]]))


def test_another_grid_is_read_as_resample_would(project, oro):
    coarse = project.raster(LAND + '<perlin id="g" size="512" samples="21" origin="100 60"/><resample id="r" in="it" like="g"/>', "r")
    assert np.array_equal(load(oro, project, LAND).read("it", grid=oro.Grid(21, 21, 25.6, (100, 60))), coarse)


def test_geometry_is_that_of_the_files(project, oro):
    nodes = LAND + """<triangulate id="m" in="it" max-error="5"/><river id="r" in="it" route="flow"/><scatter id="s" in="it" count="9"/>
        <voronoi id="v"/><write in="m" file="m.obj"/><write in="r" file="r.csv"/><write in="s" file="s.csv"/>"""
    project.run(nodes)
    graph = load(oro, project, nodes)
    mesh, (vertices, triangles) = graph.geometry("m"), project.mesh("m.obj")
    assert np.allclose(mesh.vertices + mesh.origin, vertices, atol=1e-3) and np.array_equal(mesh.triangles, triangles)
    rivers, lines = graph.geometry("r"), project.lines("r.csv")
    assert len(rivers) == len(lines) > 0 and all(np.allclose(ours, line[:, :3], atol=1e-3) for ours, line in zip(rivers, lines))
    assert np.allclose(graph.geometry("s").fields["size"], [float(row["size"]) for row in project.rows("s.csv")], atol=1e-4)
    cells = graph.geometry("v.cells")
    assert len(cells.sites) > 3 and len(cells.corners) - len(cells.edge_corners) + len(cells.sites) == 1


def test_what_is_in_a_graph(project, oro):
    graph = load(oro, project, LAND + '<weights id="w" in="it"/><write id="out" in="it.flow" file="f.png"/><blur in="n" if="0"/>')
    assert graph.params == {"relief": "300"} and graph.world == oro.Grid(129, 129, 8) and list(graph.nodes) == ["n", "it", "w", "out"]
    assert graph.nodes["out"].inputs == {"in": "it.flow"} and graph.nodes["out"].files == ["f.png"]
    assert graph.read("w").shape == (len(graph.port("w").channels), 129, 129)
    assert graph.nodes["it"].work == "computed" and graph.nodes["it"].seconds > 0 and graph.nodes["out"].work is None


def test_an_error_is_data_and_passes(project, oro):
    graph = load(oro, project, LAND)
    graph.set("releif", 2)
    with pytest.raises(oro.Error, match='did you mean "relief"') as raised:
        graph.read("it")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics
    graph.set("releif", None)
    graph.set("relief", np.float32(0))
    assert np.ptp(graph.read("n")) == 0
    graph.close()
    with pytest.raises(ValueError):
        graph.read("n")


def test_text_needs_no_file_and_may_name_an_encoding(project, oro):
    project.given(np.full((3, 3), 5), name="höhe")
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><graph version="2"><read id="r" file="höhe.r32"/></graph>'
    assert (oro.loads(text, project.folder).read("r") == 5).all()


def test_another_thread_runs_meanwhile_and_can_stop_a_read(oro):
    started = threading.Event()
    graph = oro.loads(SLOW, progress=lambda progress: started.set())
    threading.Thread(target=lambda: started.wait() and graph.stop()).start()
    with pytest.raises(oro.Stopped):
        graph.read("it")
    assert graph.read("n", (0, 0, 2, 2)).shape == (2, 2)


def test_threads_read_one_graph_and_each_gets_its_own_exception(project, oro):
    def progress(_state):
        if threading.current_thread() is threading.main_thread() and failing:
            raise ZeroDivisionError

    def chunk(x):
        return graph.read("land", (64 * x, 0, 65, 65)).tobytes(), graph.geometry("trees", window=(64 * x, 0, 65, 65)).points.tobytes()
    failing = False
    graph = oro.load(EXAMPLES / "endless.xml", progress=progress, context=oro.Context())
    with ThreadPoolExecutor(3) as pool:
        chunks, failing = pool.map(chunk, range(12)), True
        with pytest.raises(ZeroDivisionError):
            chunk(99)
        chunks = list(chunks)
    graph = oro.load(EXAMPLES / "endless.xml", context=oro.Context())
    assert chunks == list(map(chunk, range(12)))


def test_levels_and_windows_past_the_limits_are_refused(oro):
    graph = oro.load(EXAMPLES / "endless.xml")
    assert graph.read("hills", level=2).shape == (17, 17)
    for wrong in (lambda: graph.read("hills", level=25), lambda: graph.read("hills", level=1, grid=graph.world),
                  lambda: graph.read("hills", (0, 0, 1 << 25, 1 << 25)), lambda: graph.geometry("trees", (1, 0), level=1)):
        with pytest.raises(ValueError):
            wrong()


def test_ctrl_c_stops_a_read():
    script = f"""if 1:
        import orograph
        graph = orograph.loads({SLOW!r})
        for _ in range(2):
            try:
                print(flush=True)
                graph.read("it")
            except KeyboardInterrupt:
                print("stopped", graph.nodes["it"].work, graph.read("n", (0, 0, 2, 2)).size, flush=True)"""
    child = subprocess.Popen([sys.executable, "-c", script], env={**os.environ, "PYTHONPATH": str(PACKAGE)}, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    for _ in range(2):
        child.stdout.readline()
        threading.Event().wait(0.1)
        child.send_signal(signal.SIGINT)
        assert child.stdout.readline() == "stopped None 4\n"
    assert child.communicate() == ("", "")


def test_a_forked_process_can_use_it(project, oro):
    file = project.folder / project.save(LAND, samples=300)
    before = oro.load(file).read("it")
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(not np.array_equal(oro.load(file).read("it"), before)))
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_twenty_variants_from_a_table(project):
    said = subprocess.check_output([sys.executable, EXAMPLES / "variants.py", EXAMPLES / "island.xml", EXAMPLES / "variants.csv", "out"],
                                   cwd=project.folder, env={**os.environ, "PYTHONPATH": str(PACKAGE)}, text=True)
    assert len(set(project.files().values())) == 40 and "alp-35: 35% land" in said
    project.call("run", EXAMPLES / "island.xml", "-o", "alone", "--seed", 4, "-D", "relief=1100", "-D", "land=35")
    assert project.files("alone") == project.files("out/alp-35")


@pytest.mark.parametrize("tool", ["pkg-config", "cmake"])
def test_a_program_serves_chunks_from_an_installation(project, installed, tool):
    (description,) = installed.rglob("liborograph.pc")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(description.parent), "LD_LIBRARY_PATH": str(description.parents[1])}
    build = {"pkg-config": f"cc -std=c99 -pedantic-errors '{EXAMPLES}/chunks.c' -o chunks $(pkg-config --cflags --libs liborograph)",
             "cmake": f"cmake '{EXAMPLES}' -DCMAKE_PREFIX_PATH='{installed}' && make"}[tool]
    need(tool)
    subprocess.run(build, shell=True, cwd=project.folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    served = subprocess.check_output(["./chunks", EXAMPLES / "endless.xml", "land"], input=b"-900 7\n-899 7\n", cwd=project.folder,
                                     env=environment)
    west, east = np.frombuffer(served, "f4").reshape(2, 65, 65)
    moved = (EXAMPLES / "endless.xml").read_text().replace("margin=", f'origin="{-899 * 256} {7 * 256}" margin=')
    (project.folder / "moved.xml").write_text(moved.replace("</graph>", '<write in="land" file="e.r32"/></graph>'))
    project.call("run", "moved.xml", "-o", "out")
    assert np.array_equal(west[:, -1], east[:, 0]) and np.array_equal(east, project.floats("e.r32", 65))


def test_the_library_exports_its_header_and_neither_exits_nor_prints():
    library = OROGRAPH.parent / ".libs/liborograph.so"
    symbols = [line.split()[-2:] for line in subprocess.check_output([need("nm"), "-D", library], text=True).splitlines()]
    header = (ROOT / "core/include/orograph/orograph.h").read_text()
    assert all(f"{name}(" in header for kind, name in symbols if kind not in "Uw")
    banned = {"exit", "_exit", "abort", "stdout", "stderr", "printf", "puts", "signal", "sigaction", "setlocale", "fork", "xmlMemSetup"}
    assert not banned & {name.partition("@")[0] for _, name in symbols}
