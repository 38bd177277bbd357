"""The editor, from an edit until the new heights are in a page in Chromium, and its memory."""
import json
import statistics
from dataclasses import dataclass

from harness import HERE, OROGRAPH, Bench, Command, Missing

WEB = HERE.parents[1] / "editor/web"

PARAMS = '<param name="before" default="700" min="0" max="100000"/> <param name="after" default="50"/>'

ERODED = PARAMS + """<perlin id="n" wavelength="5000" amplitude="{before}"/> <erode id="e" in="n"/>
    <crater id="c" in="e" depth="{after}"/> <write in="c" file="h.png"/>"""

MANY = PARAMS + '<perlin id="n0" amplitude="{before}" offset="{after}"/>' + "".join(
    f'<perlin id="p{i}" seed="{i}" octaves="1" amplitude="5"/> <combine id="n{i}" a="n{i - 1}" b="p{i}" op="add"/>\n'
    for i in range(1, 150)) + '<write in="n149" file="h.png"/>'

WORLD = '<use id="w" graph="world.xml"/> <write in="w.height" file="h.r32"/>'

WOODS = """<perlin id="n" wavelength="5000" amplitude="400"/> <scatter id="trees" in="n" spacing="40"><kind name="pine"/></scatter>
    <weights id="cover" in="n"><layer name="grass"/><layer name="rock" height="200"/></weights>
    <write in="n" file="h.r32"/> <write in="cover" file="cover.png"/> <write in="trees" file="trees.csv"/>"""


@dataclass
class Trial:
    """What editor/web/test/bench.ts found: each round's figures by kind and name, and the server's peak MiB."""
    rounds: list[dict[str, dict[str, float]]]
    peak: float

    def median(self, kind: str, name: str) -> float:
        return statistics.median(each[kind][name] for each in self.rounds)


def try_page(bench: Bench, trial: str, run: Command, repeats: int, *flags: str) -> Trial:
    """Opens the graph of a run."""
    if not (WEB / "node_modules").exists() or not (OROGRAPH.parent / "orograph-editor").exists():
        raise Missing("the editor, with ./quickstart")
    return Trial(**json.loads(bench.run([WEB / "test/run.sh", "bench.ts", trial, run[2], str(repeats), *flags],
                                        OROGRAPH=str(OROGRAPH), CHROMIUM=bench.need("chromium", "chromium"))))


def endless(bench: Bench, name: str, nodes: str) -> Command:
    """Saves an endless graph, and returns the command that runs its first chunk."""
    graph = bench.folder / name
    graph.write_text(f'<graph version="2"><world size="512" samples="257" margin="auto" sea-level="0"/>{nodes}</graph>')
    return [OROGRAPH, "run", graph, "-j", "2"]


def at_most_times(bench: Bench, name: str, seconds: float, base: float, target: float) -> None:
    bench.at_most(name, seconds / base, target, "x", f"{seconds:.3f} s and {base:.3f} s")


def bench_edits(bench: Bench) -> None:
    run = bench.orograph(ERODED, samples=2049, threads=2, size=16384)
    early = bench.seconds(run)
    sliders = try_page(bench, "sliders", run, bench.repeats)
    cold = statistics.mean([early, bench.seconds(run)])
    at_most_times(bench, "slider after erode, over a cold run", sliders.median("after", "ground"), cold, 0.1)
    at_most_times(bench, "slider before it, first picture", sliders.median("before", "first"), cold, 0.1)
    at_most_times(bench, "the wait after fifty quick edits, over one's", sliders.median("fifty", "settled"),
                  sliders.median("before", "settled"), 3)


def bench_editor_stroke(bench: Bench) -> None:
    """On a level's 4097 samples. The view costs the same on any map, so the ratio is worse on a smaller one."""
    run = bench.orograph(ERODED, samples=4097, threads=2, size=16384)
    strokes = try_page(bench, "strokes", run, bench.repeats)
    at_most_times(bench, "stroke after erode, over a cold run", strokes.median("stroke", "ground"), bench.race(run)[0], 0.05)


def bench_world_picture(bench: Bench) -> None:
    run = endless(bench, "living.xml", WORLD)
    pictures = [try_page(bench, "opening", run, 1).median("opening", "first") for _ in range(bench.repeats)]
    at_most_times(bench, "world.xml's first picture, over its first chunk", statistics.median(pictures), bench.race(run)[0], 2)


def bench_many_nodes(bench: Bench) -> None:
    sliders = try_page(bench, "sliders", bench.orograph(MANY, samples=513, threads=2), 1)
    bench.note("300 nodes, from an edit to the next frame", 1000 * sliders.median("after", "painted"), "ms")
    bench.note("  to the first picture", 1000 * sliders.median("after", "first"), "ms")


def bench_editor_memory(bench: Bench) -> None:
    sliders = try_page(bench, "sliders", bench.orograph(ERODED, samples=2049, threads=2, size=16384), 2, "--memory", "384M")
    bench.at_most("the editor's server with --memory 384M", sliders.peak, 384, "MiB")


def bench_flight(bench: Bench) -> None:
    flight = try_page(bench, "flight", endless(bench, "woods.xml", WOODS), 3, "--memory", "128M")
    first, last = (flight.rounds[i]["flight"]["page"] for i in (0, -1))
    bench.at_most("the page after 360 km, over that after 120", last / first, 1.1, "x", f"{last:.0f} MiB and {first:.0f} MiB")
    bench.at_most("  its server with --memory 128M", flight.peak, 128, "MiB")
