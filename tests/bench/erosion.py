"""flow and erode against RichDEM's fill and accumulation, on the same map.

RichDEM comes from conda-forge: micromamba create -y -p build/richdem -c conda-forge richdem
RICHDEM_PYTHON may name another Python that has it.
"""
import itertools
import os
import statistics
from pathlib import Path

from harness import OROGRAPH, Bench, Command, Missing
from library import seconds_each, take_turns, text_of

import orograph

SIZE = 16384
GROUND = '<perlin id="ground" wavelength="6000" amplitude="750" octaves="11"/><write in="ground" file="map.r32"/>'
FLOW = '<flow id="it" in="ground"/><stats in="it.area" file="area.json"/><stats in="it.filled" file="filled.json"/>'
ERODE = '<erode id="it" in="ground"/><stats in="it" file="eroded.json"/>'
ENDLESS = '<perlin id="n" wavelength="60000" amplitude="1600" offset="900" octaves="14"/><erode id="it" in="n" sea-level="0"/>'

# Only its two calls are timed, whereas our time includes starting and reading the map.
PEER = """
import time, numpy, richdem
ground = richdem.rdarray(numpy.fromfile("map.r32", "<f4").reshape(2049, 2049), no_data=-9999)
ground.geotransform = [0, 1, 0, 0, 0, -1]
start = time.perf_counter()
richdem.FillDepressions(ground, epsilon=True, in_place=True)
richdem.FlowAccumulation(ground, method="D8")
print(time.perf_counter() - start)
"""


def job(bench: Bench, nodes: str, samples: int, name: str = "map.r32", threads: int = 2) -> Command:
    """Writes the map, and returns the command that runs `nodes` on it."""
    bench.run(bench.orograph(GROUND.replace("map.r32", name), samples=samples, size=SIZE, threads=2))
    read = f'<read id="ground" file="{name}" samples="{samples} {samples}" spacing="{SIZE / (samples - 1)}"/>'
    return bench.orograph(read + nodes, samples=samples, size=SIZE, threads=threads)


def time_richdem(bench: Bench) -> float:
    python = Path(os.environ.get("RICHDEM_PYTHON", OROGRAPH.parent / "richdem/bin/python")).absolute()
    if not python.exists():
        raise Missing(f"RichDEM: micromamba create -y -p {OROGRAPH.parent / 'richdem'} -c conda-forge richdem")
    return float(bench.run([python, "-c", PEER]).split()[-1])


def race_richdem(bench: Bench, nodes: str) -> tuple[float, float]:
    command = job(bench, nodes, 2049)
    ours, theirs = take_turns(bench, lambda: bench.seconds(command), lambda: time_richdem(bench))
    return ours, theirs


def bench_flow(bench: Bench) -> None:
    ours, theirs = race_richdem(bench, FLOW)
    bench.faster("flow, against RichDEM", ours, theirs, target=3)


def bench_erode(bench: Bench) -> None:
    ours, theirs = race_richdem(bench, ERODE)
    bench.faster("erode, against RichDEM", ours, theirs, target=3)


def bench_erode_threads(bench: Bench) -> None:
    one, two = bench.race(job(bench, ERODE, 2049, threads=1), job(bench, ERODE, 2049))
    bench.faster("erode on two threads, against one", two, one, target=1.85)


def bench_erode_windows(bench: Bench) -> None:
    """The next windows lie side by side, as a player meets them."""
    job(bench, "", 2049)
    seeds, nexts = itertools.count(), []

    def walk() -> float:
        world = f'size="1024" samples="513" margin="auto" seed="{next(seeds)}"'
        graph, columns = orograph.loads(text_of(world, ENDLESS), context=orograph.Context(threads=2)), itertools.count(40960, 512)
        first, later = (seconds_each(lambda: graph.read("it", (next(columns), 70000, 513, 513)), count) for count in (1, 16))
        nexts.append(later)
        return first
    first, theirs = take_turns(bench, walk, lambda: time_richdem(bench))
    bench.faster("erode's first window at 2 m, against RichDEM", first, theirs, target=1)
    bench.faster("each next window, against RichDEM", statistics.median(nexts), theirs, target=20)


def bench_erode_growth(bench: Bench) -> None:
    short, long = bench.race(job(bench, ERODE, 2049), job(bench, ERODE, 4097, "large.r32"))
    bench.at_most("erode's time at 4097, against 2049", long / short, 5, detail=f"{long:.3f} s against {short:.3f} s")
    for samples, size in (("8193 8193", 16384), ("32769 513", 65536)):
        large = bench.orograph(ENDLESS + '<stats in="it" file="it.json"/>', "--memory", "96M", samples=samples, size=size, threads=2)
        bench.at_most(f"erode's memory at {samples.replace(' ', ' x ')}", bench.peak_mib(large), 128, "MiB")


def bench_gullies(bench: Bench) -> None:
    ground = '<perlin id="ground" wavelength="4000" amplitude="900" octaves="4"/>'
    seconds, = bench.race(bench.orograph(ground + '<gullies id="it" in="ground"/><stats in="it" file="it.json"/>',
                                         samples=8193, threads=2))
    bench.note("perlin and gullies into stats", 8193**2 / seconds / 1e6, "M/s", f"{seconds:.3f} s for 8193 x 8193")
