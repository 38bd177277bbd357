"""How much of each gallery graph only one thread can do. That bounds the gain from many cores."""
import resource

from harness import HERE, OROGRAPH, Bench, Command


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
    for graph in sorted((HERE.parents[1] / "graphs").glob("*.xml")):
        runs = [serial_share(bench, [OROGRAPH, "run", graph, "-j", "2"]) for _ in range(bench.repeats)]
        share, wall = sorted(runs)[len(runs) // 2]
        bench.note(f"serial share of {graph.stem}", 100 * share, "%", f"{wall:.2f} s")
