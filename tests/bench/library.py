"""liborograph in a process that lives on, against a process for each result."""
import itertools
import statistics
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import OROGRAPH, Bench

sys.path.insert(0, str(OROGRAPH.parent / "python"))
import orograph  # noqa: E402

CHUNK = '<perlin id="n" wavelength="900"/><warp id="w" in="n" distance="30"/><blur id="land" in="w" radius="8"/>'
ERODED = ('<param name="lift" default="0"/><perlin id="n"/><erode id="worn" in="n"/>'
          '<expr id="land" a="worn" formula="a + {lift}"/><write in="land" file="land.r32"/>')
UTM = ('PROJCS["WGS_1984_UTM_Zone_32N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],'
       'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000],'
       'PARAMETER["Central_Meridian",9],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1]]')


def seconds_each(work: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count


def take_turns(bench: Bench, *turns: Callable[[], float]) -> list[float]:
    return [statistics.median(times) for times in zip(*([turn() for turn in turns] for _ in range(bench.repeats)))]


def text_of(world: str, nodes: str) -> str:
    return f'<graph version="2"><world {world}/>{nodes}</graph>'


def bench_chunk(bench: Bench) -> None:
    file = bench.folder / "endless.xml"
    file.write_text(text_of('size="256" samples="65" margin="auto"', CHUNK + '<write in="land" file="c.r32"/>'))
    graph, numbers = orograph.load(file), itertools.count()
    ours, process = take_turns(bench, lambda: seconds_each(lambda: graph.read("land", (640 * next(numbers), 0, 65, 65)), 2000),
                               lambda: bench.turn([OROGRAPH, "run", file]))
    bench.at_least("a new 65² chunk through Python, over a process", process / ours, 20, "x",
                   f"{ours * 1e3:.3f} ms against {process * 1e3:.2f} ms")


def bench_readers(bench: Bench) -> None:
    graph = orograph.loads(text_of('size="256" samples="65" margin="auto"', CHUNK), context=orograph.Context(threads=1))
    numbers = itertools.count()

    def read_on(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            windows = [(640 * next(numbers), 0, 193, 193) for _ in range(400)]
            return seconds_each(lambda: [None for _ in pool.map(lambda window: graph.read("land", window), windows)], 1)
    one, two = take_turns(bench, lambda: read_on(1), lambda: read_on(2))
    bench.at_least("two threads that read one graph, over one", one / two, 1.5, "x", f"{two:.3f} s against {one:.3f} s")


def bench_edit(bench: Bench) -> None:
    text, lifts = text_of('samples="1025"', ERODED), itertools.count()
    graph = orograph.loads(text)
    graph.read("land")

    def edit() -> None:
        graph.set("lift", next(lifts))
        graph.read("land")
    warm, cold = take_turns(bench, lambda: seconds_each(edit, 30),
                            lambda: seconds_each(lambda: orograph.loads(text, context=orograph.Context()).read("land"), 1))
    bench.at_least("an edit after erode at 1025², over a cold read", cold / warm, 30, "x", f"{warm * 1e3:.1f} ms against {cold:.3f} s")


def bench_mosaic(bench: Bench) -> None:
    parts, cells, lifts = "", 16, itertools.count(1)
    for x, y in itertools.product(range(20), repeat=2):
        header = f"ncols {cells}\nnrows {cells}\nxllcorner {x * cells}\nyllcorner {y * cells}\ncellsize 1\n"
        (bench.folder / f"{x}_{y}.asc").write_text(header + f"{x + y} " * cells * cells)
        (bench.folder / f"{x}_{y}.prj").write_text(UTM)
        parts += f'<part file="{x}_{y}.asc"/>'
    text = text_of('like="map"', f'<param name="lift" default="0"/><read id="map">{parts}</read>'
                                 '<expr id="land" a="map" formula="a + {lift}"/>')
    many = orograph.loads(text, bench.folder)
    many.read("land")

    def edit() -> None:
        many.set("lift", next(lifts))
        many.read("land")
    edit()
    warm, cold = take_turns(bench, lambda: seconds_each(edit, 20),
                            lambda: seconds_each(lambda: orograph.loads(text, bench.folder, context=orograph.Context()).read("land"), 1))
    bench.at_least("an edit after a mosaic of 400 files, over a cold read", cold / warm, 30, "x",
                   f"{warm * 1e3:.1f} ms against {cold:.3f} s")


def wait_for_stop(graph: orograph.Graph, delay: float) -> float:
    asked: list[float] = []

    def stop() -> None:
        asked.append(time.perf_counter())
        graph.stop()
    timer = threading.Timer(delay, stop)
    timer.start()
    try:
        graph.read("worn")
    except orograph.Stopped:
        pass
    ended = time.perf_counter()
    timer.join()
    return ended - asked[0]


def bench_stop(bench: Bench) -> None:
    text = text_of('samples="4097"', ERODED)

    def fresh() -> orograph.Graph:
        return orograph.loads(text, context=orograph.Context())
    whole = seconds_each(lambda: fresh().read("worn"), 1)
    longest = max(wait_for_stop(fresh(), whole * share / 12) for share in range(1, 12))
    bench.at_most("the longest of 11 stops, over a 4097² erosion", longest / whole, 0.05, "x", f"{longest:.3f} s of {whole:.2f} s")
