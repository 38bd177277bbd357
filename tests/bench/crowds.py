"""Ten times as many things in one place must cost about ten times as much."""
import math
import random
from collections.abc import Callable, Iterable

from harness import Bench, Command

SIZE = 8192
MIDDLE = SIZE / 2

Point = tuple[float, float, float]
Lines = list[list[Point]]


def around(radius: float, turns: float, z: float, x: float = MIDDLE, y: float = MIDDLE) -> Point:
    return x + radius * math.cos(2 * math.pi * turns), y + radius * math.sin(2 * math.pi * turns), z


def ring(radius: float, z: float, x: float = MIDDLE, y: float = MIDDLE) -> list[Point]:
    return [around(radius, k % 12 / 12, z, x, y) for k in range(13)]


def still(count: int) -> Lines:
    """As from a GPS that stood still."""
    return [[(4000 + k * k % 3, 3000 + k * k * k % 5 % 3, k * 7919 % 100) for k in range(count)]]


def spot(count: int) -> Lines:
    return [[(MIDDLE, MIDDLE, k % 100) for k in range(count)]]


def uneven(count: int) -> Lines:
    return [[around(3000, k % count / count, 100 * math.sin(10 * math.pi * (k % count) / count)) for k in range(count + 1)]]


def star(count: int) -> Lines:
    return [[around(3000, k / count / 2, k % 100), around(-3000, k / count / 2, k % 100)] for k in range(count)]


def copies(count: int) -> Lines:
    return [[(1000, 1000, k % 100), (7000, 6000, k % 100)] for k in range(count)]


def hatching(count: int) -> Lines:
    return [[(4000 * k / count, 1000, k % 100), (4000 + 4000 * k / count, 7000, k % 100)] for k in range(count)]


def scribble(count: int) -> Lines:
    pick = random.Random(1)
    return [[(pick.uniform(0, SIZE), pick.uniform(0, SIZE), k % 100) for k in range(count)]]


def spikes(count: int) -> Lines:
    return [[around(3000 if k % 2 else 10, k % count / count, 50) for k in range(count + 1)]]


def heap(count: int) -> Lines:
    pick = random.Random(1)
    return [ring(1000, k % 100, MIDDLE + pick.uniform(0, 50), MIDDLE + pick.uniform(0, 50)) for k in range(count)]


def nest(count: int) -> Lines:
    return [ring(3000 * (k + 1) / count, 50) for k in range(count)]


def lake(count: int) -> Lines:
    """Its shore has ten points for each of its islands."""
    shore = [around(4000, k % (10 * count) / (10 * count), 0) for k in range(10 * count + 1)]
    centers = [around(3800 * math.sqrt(k / count), k * 0.381966, 0) for k in range(count)]
    return [shore, *(ring(20, 0, x, y) for x, y, _ in centers)]


def dashes(count: int) -> Lines:
    """Short lines that keep their distance, however many they are."""
    side = math.isqrt(count)
    pitch = SIZE / side
    corners = ((k % side * pitch, k // side * pitch) for k in range(count))
    return [[(x, y, k % 100), (x + pitch / 3, y + pitch / 4, k % 100)] for k, (x, y) in enumerate(corners)]


STRAY: Lines = [[(1e9, 1e9, 0), (1e9 + 10, 1e9, 0)]]

POINTS, PATHS = '<read-points id="p" file="{}"/>', '<read-paths id="p" file="{}"/>'
LANES = '<read-paths id="p" file="{}" width="2"/>'
STATS, LIST = '<stats in="it" file="it.json"/>', '<write in="it" file="it.csv"/>'
JOBS = {"distance": '<distance id="it" in="p"/>' + STATS,
        "sculpt": '<sculpt id="it" paths="p"/>' + STATS,
        "raise": '<sculpt id="it" paths="p" mode="raise"/>' + STATS,
        "flatten": '<perlin id="g"/><sculpt id="it" in="g" paths="p" mode="flatten"/>' + STATS,
        "crater": '<crater id="it" at="p" mode="replace"/>' + STATS,
        "volcano": '<volcano id="it" at="p"/>' + STATS,
        "stamp": '<shape id="s" size="400" samples="33"/><stamp id="it" shape="s" at="p"/>' + STATS,
        "avoid": '<scatter id="it" spacing="100" avoid="p" clearance="10"/>' + LIST,
        "along": '<scatter id="it" spacing="200" along="p" offset="14"/>' + LIST,
        "road": '<perlin id="g"/><carve id="it" in="g" paths="p" mode="grade"/>' + STATS,
        "curve": '<bezier-smooth id="it" in="p" step="4000"/>' + LIST,
        "map": '<perlin id="g"/><preview in="g" width="200" file="it.png"><overlay in="p"/></preview>',
        "eye": '<perlin id="g"/><preview in="g" view="eye" eye="4050 4140" width="200" file="it.png"><overlay in="p"/></preview>'}

# The things, how they are read, their lesser count, the samples a side, and what is done with them.
CASES: list[tuple[Callable[[int], Lines], str, int, int, str]] = [
    (still, POINTS, 10000, 1025, "distance"), (still, PATHS, 10000, 1025, "distance sculpt road"),
    (uneven, PATHS, 10000, 1025, "sculpt"),
    (spot, POINTS, 300, 129, "crater volcano stamp sculpt avoid map eye"),
    (star, PATHS, 300, 129, "sculpt distance along map"), (copies, PATHS, 300, 129, "sculpt distance along avoid"),
    (copies, PATHS, 1000, 129, "curve"),
    (hatching, LANES, 30, 2049, "road"), (hatching, PATHS, 300, 129, "sculpt along"),
    (scribble, PATHS, 300, 129, "sculpt along"), (spikes, PATHS, 300, 129, "sculpt distance"),
    (heap, PATHS, 300, 129, "sculpt raise flatten distance avoid"), (nest, PATHS, 300, 129, "sculpt raise flatten distance avoid"),
    (lake, PATHS, 300, 129, "sculpt flatten distance avoid")]


def table(lines: Lines) -> Iterable[str]:
    yield "path,x,y,z\n"
    yield from (f"{number},{x},{y},{z}\n" for number, line in enumerate(lines) for x, y, z in line)


def crowded(bench: Bench, lines: Lines, nodes: str, samples: int) -> Command:
    name = f"crowd{bench.graphs}.csv"
    (bench.folder / name).write_text("".join(table(lines)))
    return bench.orograph(nodes.format(name), samples=samples, threads=1, size=SIZE)


def bench_crowds(bench: Bench) -> None:
    for things, reader, count, samples, jobs in CASES:
        for job in jobs.split():
            few, many = bench.race(*(crowded(bench, things(n), reader + JOBS[job], samples) for n in (count, 10 * count)))
            bench.at_most(f"ten times {count:,}: {things.__name__}, {job}", many / few, 12, detail=f"{many:.3f} s against {few:.3f} s")


def bench_stray(bench: Bench) -> None:
    lines = dashes(40000)
    alone, strayed = bench.race(*(crowded(bench, drawn, PATHS + JOBS["sculpt"], 1025) for drawn in (lines, lines + STRAY)))
    bench.at_most("sculpt of 40,000 lines, with a far stray one", strayed / alone, 1.3, detail=f"{strayed:.3f} s against {alone:.3f} s")
