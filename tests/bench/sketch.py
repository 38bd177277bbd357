"""distance against SciPy's transform, and the cost of ten times as many things."""
import math
import sys
from collections.abc import Callable

from harness import Bench, Command

SAMPLES = 4097
SIZE = 8192

# Prints the seconds of the transform alone, on the same line drawn into a bitmap.
SCIPY = f"""
import sys, time, numpy as np
from scipy import ndimage
line = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[:, :2] * {SAMPLES - 1} / {SIZE}
x, y = np.rint(np.linspace(line[:-1], line[1:], 16).reshape(-1, 2).T).astype(int)
empty = np.ones(({SAMPLES}, {SAMPLES}), bool)
empty[y, x] = False
start = time.perf_counter()
ndimage.distance_transform_edt(empty)
print(time.perf_counter() - start)
"""


def curve(bench: Bench, segments: int) -> str:
    """Saves a wavy spiral over the whole map, and returns the node that reads it."""
    rows = ["x,y,z"]
    for k in range(segments + 1):
        share = k / segments
        radius = SIZE * (0.04 + 0.42 * share + 0.02 * math.sin(400 * share))
        x, y = SIZE / 2 + radius * math.cos(25 * share), SIZE / 2 + radius * math.sin(25 * share)
        rows.append(f"{x},{y},{200 + 100 * math.sin(90 * share)}")
    (bench.folder / f"line{segments}.csv").write_text("\n".join(rows))
    return f'<read-paths id="line" file="line{segments}.csv" width="8"/>'


def measured(bench: Bench, nodes: str, threads: int = 2) -> Command:
    return bench.orograph(nodes + '<stats in="it" file="it.json"/>', samples=SAMPLES, threads=threads, size=SIZE)


def bench_distance(bench: Bench) -> None:
    ours = measured(bench, curve(bench, 10000) + '<distance id="it" in="line"/>', threads=1)
    rounds = [(bench.turn(ours), float(bench.run([sys.executable, "-c", SCIPY, "line10000.csv"]))) for _ in range(bench.repeats)]
    seconds, theirs = sorted(rounds, key=lambda pair: pair[1] / pair[0])[len(rounds) // 2]
    bench.faster("distance to 10,000 segments against SciPy", seconds, theirs, target=3)


def bench_ten_times(bench: Bench) -> None:
    def props(count: int) -> Command:
        nodes = (f'<scatter id="it" spacing="{SIZE * math.sqrt(0.62 / count)}" avoid="line" clearance="10">'
                 '<kind name="pine" share="3"/><kind name="rock"/></scatter><write in="it" file="it.csv"/>')
        return bench.orograph(curve(bench, 10000) + nodes, samples=SAMPLES, threads=2, size=SIZE)

    def stamps(count: int) -> Command:
        return measured(bench, f'<shape id="hill" size="100" samples="65"/><scatter id="at" count="{count}"/>'
                               '<expr id="flat" formula="0"/><stamp id="it" in="flat" shape="hill" at="at"/>')

    cases: list[tuple[str, int, Callable[[int], Command]]] = [
        ("segments of distance", 10000, lambda count: measured(bench, curve(bench, count) + '<distance id="it" in="line"/>')),
        ("segments of sculpt", 10000, lambda count: measured(bench, curve(bench, count) + '<sculpt id="it" paths="line"/>')),
        ("stamps", 2000, stamps),
        ("props", 100000, props)]
    for name, count, command in cases:
        few, many = bench.race(command(count), command(10 * count))
        bench.at_most(f"ten times {count:,} {name}", many / few, 12, detail=f"{many:.3f} s against {few:.3f} s")
