"""What each gallery graph gains from many cores, and how much of it only one thread can do."""
import os
import resource

from builds import LOCAL
from harness import HERE, OROGRAPH, Bench, Command

GRAPHS = sorted((HERE.parents[1] / "graphs").glob("*.xml"))

HILLS = '<perlin id="n" wavelength="3000" octaves="8"/>'
WEATHERED = HILLS + '<gullies id="g" in="n"/> <weather id="w" in="g"/> <write in="w" file="h.png" range="-2000 2000"/>'
ERODED = HILLS + '<erode id="e" in="n"/> <stats in="e" file="s.json"/>'
LARGE_JOBS = [("local nodes", LOCAL, 8193, 16384), ("weather", WEATHERED, 8193, 8192), ("erode", ERODED, 4097, 16384)]


def busy_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def serial_share(bench: Bench, command: Command) -> tuple[float, float]:
    """And the wall time. Of two threads, one is idle for twice the wall time less the processor time."""
    before = busy_seconds()
    wall = bench.seconds(command)
    busy = busy_seconds() - before
    return (2 * wall - busy) / busy, wall


def bench_serial_share(bench: Bench) -> None:
    for graph in GRAPHS:
        runs = [serial_share(bench, [OROGRAPH, "run", graph, "-j", "2"]) for _ in range(bench.repeats)]
        share, wall = sorted(runs)[len(runs) // 2]
        bench.note(f"serial share of {graph.stem}", 100 * share, "%", f"{wall:.2f} s")


def bench_all_cores(bench: Bench) -> None:
    cores = len(os.sched_getaffinity(0))
    jobs = {name: [bench.orograph(nodes, samples=samples, threads=threads, size=size) for threads in (1, cores)]
            for name, nodes, samples, size in LARGE_JOBS}
    jobs |= {graph.stem: [[OROGRAPH, "run", graph, "-j", str(threads)] for threads in (1, cores)] for graph in GRAPHS}
    for name, commands in jobs.items():
        one, every = bench.race(*commands)
        bench.note(f"{name} on {cores} threads, against one", one / every, "x", f"{every:.2f} s against {one:.2f} s")
