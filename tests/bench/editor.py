"""The editor, from an edit until the new heights are in a page in Chromium. The land is not drawn."""
import json
import statistics
from collections.abc import Callable

from harness import HERE, OROGRAPH, Bench, Command, Missing

WEB = HERE.parents[1] / "editor/web"

PARAMS = '<param name="before" default="700" min="0" max="100000"/> <param name="after" default="50"/>'

ERODED = PARAMS + """<perlin id="n" wavelength="5000" amplitude="{before}"/> <erode id="e" in="n"/>
    <crater id="c" in="e" depth="{after}"/> <write in="c" file="h.png"/>"""

MANY = PARAMS + '<perlin id="n0" amplitude="{before}" offset="{after}"/>' + "".join(
    f'<perlin id="p{i}" seed="{i}" octaves="1" amplitude="5"/> <combine id="n{i}" a="n{i - 1}" b="p{i}" op="add"/>\n'
    for i in range(1, 150)) + '<write in="n149" file="h.png"/>'


def edit(bench: Bench, run: Command, repeats: int, *flags: str) -> tuple[Callable[[str, str], float], float]:
    """Edits the graph of a run. Gives the median seconds by kind of edit and event, and the server's peak MiB."""
    if not (WEB / "node_modules").exists() or not (OROGRAPH.parent / "orograph-editor").exists():
        raise Missing("the editor, with ./quickstart")
    found = json.loads(bench.run([WEB / "test/run.sh", "bench.ts", run[2], str(repeats), *flags],
                                 OROGRAPH=str(OROGRAPH), CHROMIUM=bench.need("chromium", "chromium")))
    return lambda kind, event: float(statistics.median(each[kind][event] for each in found["rounds"])), found["peak"]


def bench_edits(bench: Bench) -> None:
    run = bench.orograph(ERODED, samples=2049, threads=2, size=16384)
    early = bench.seconds(run)
    seconds, _ = edit(bench, run, bench.repeats)
    cold = statistics.mean([early, bench.seconds(run)])
    for name, kind, event, base, target in (
            ("slider after erode, over a cold run", "after", "heights", cold, 0.1),
            ("slider before it, first picture", "before", "first", cold, 0.1),
            ("fifty quick edits, over one", "fifty", "settled", seconds("before", "settled"), 3)):
        bench.at_most(name, seconds(kind, event) / base, target, "x", f"{seconds(kind, event):.3f} s and {base:.3f} s")


def bench_many_nodes(bench: Bench) -> None:
    seconds, _ = edit(bench, bench.orograph(MANY, samples=513, threads=2), 1)
    bench.note("300 nodes, from an edit to the next frame", 1000 * seconds("after", "painted"), "ms")
    bench.note("  to the first picture", 1000 * seconds("after", "first"), "ms")


def bench_editor_memory(bench: Bench) -> None:
    _, peak = edit(bench, bench.orograph(ERODED, samples=2049, threads=2, size=16384), 2, "--memory", "384M")
    bench.at_most("the editor's server with --memory 384M", peak, 384, "MiB")
