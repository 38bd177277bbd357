"""The jobs that cost most, each against an estimate of what its work needs.

Targets are processor time on one thread of an AMD Zen 3 with AVX2. The start of the process and what feeds a job are taken off.
"""
import itertools
import math
import statistics
from collections.abc import Iterable

from everything import Job, command_ms
from harness import Bench
from library import seconds_each, text_of

import orograph  # after library, which finds it

SAMPLES, MESH_SAMPLES, SIZE = 2049, 1025, 8192
POINTS = 300000
GROUND = '<perlin id="ground" wavelength="3000" amplitude="900"/>'
PLAIN = '<perlin id="ground" wavelength="3000" amplitude="30"/>'  # flat enough for sand everywhere
LANDSCAPES = "alps desert highlands hills piedmont ranges".split()


def stats(port: str) -> str:
    return f'<stats in="{port}" file="{port}.json"/>'


def extra_ms(bench: Bench, nodes: str, without: str, samples: int) -> float:
    return statistics.median(command_ms(bench, Job(nodes), samples) - command_ms(bench, Job(without), samples)
                             for _ in range(bench.repeats))


def per_million(bench: Bench, name: str, nodes: str, target: float, feed: str = GROUND, samples: int = SAMPLES) -> None:
    bench.at_most(name, extra_ms(bench, feed + nodes, feed + stats("ground"), samples) * 1e6 / samples ** 2, target, "ms/M")


def save(bench: Bench, name: str, header: str, rows: Iterable[tuple[float, ...]]) -> None:
    (bench.folder / name).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


def bench_slowest_nodes(bench: Bench) -> None:
    spacing, turns = SIZE / (SAMPLES - 1), [2 * math.pi * (k % 10000) / 10000 for k in range(10001)]
    save(bench, "ring.csv", "x,y,z", ((SIZE * (0.5 + 0.4 * math.cos(t)), SIZE * (0.5 + 0.4 * math.sin(t)), 100 * math.sin(5 * t))
                                      for t in turns))
    save(bench, "still.csv", "x,y", [(4000, 3000)] * 10000)
    save(bench, "rivers.csv", "path,x,y,z", ((k, 80 * i, 200 * k + 200 + 60 * math.sin(i / 3 + k), 300 - i)
                                             for k in range(40) for i in range(100)))
    for name, nodes, target in (
            ("median of radius 8 samples", f'<median id="it" in="ground" radius="{8 * spacing}"/>', 200),
            ("median of radius 16 samples", f'<median id="it" in="ground" radius="{16 * spacing}"/>', 400),
            ("sculpt of 10,000 uneven sides", '<read-paths id="p" file="ring.csv"/><sculpt id="it" in="ground" paths="p"/>', 200),
            ("sculpt along 40 rivers", '<read-paths id="p" file="rivers.csv"/><sculpt id="it" in="ground" paths="p"/>', 35),
            ("distance to 10,000 points in one place", '<read-points id="p" file="still.csv"/><distance id="it" in="p"/>', 100),
            *((node, f'<{node} id="it" in="ground"/>', target) for node, target in (("thermal", 100), ("occlusion", 50), ("weather", 80))),
            *((f"landscape-{name}", f'<use id="it" graph="landscape-{name}.xml"/>', 150) for name in LANDSCAPES)):
        per_million(bench, name, nodes + stats("it"), target)
    per_million(bench, "dunes", '<dunes id="it" in="ground"/>' + stats("it"), 60, PLAIN)


def bench_slowest_files(bench: Bench) -> None:
    per_million(bench, "a heightmap as .asc", '<write in="ground" file="it.asc"/>', 100)
    for ending, target in (("obj", 200), ("stl", 120)):
        per_million(bench, f"a full mesh as .{ending}, with triangulate",
                    f'<triangulate id="it" in="ground"/><write in="it" file="it.{ending}"/>', target, samples=MESH_SAMPLES)
    points = GROUND + f'<scatter id="it" in="ground" count="{POINTS}"/><assert in="it" test="count"/>'
    export = '<export in="ground" engine="godot"{}/>'
    for name, writer, without in (("CSV", '<write in="it" file="it.csv"/>', ""), ("GeoJSON", '<write in="it" file="it.geojson"/>', ""),
                                  ("export", export.format(' points="it"'), export.format(""))):
        bench.at_most(f"a point in {name}", extra_ms(bench, points + writer, points + without, MESH_SAMPLES) * 1e3 / POINTS, 1, "µs")
    for ending in ("csv", "geojson"):
        bench.run(bench.orograph(points + f'<write in="it" file="it.{ending}"/>', samples=MESH_SAMPLES, threads=1))
        reader = f'<read-points id="it" file="it.{ending}"/><assert in="it" test="count"/>'
        bench.note(f"a point from .{ending}", extra_ms(bench, reader, GROUND + stats("ground"), 2) * 1e3 / POINTS, "µs")


def bench_second_output(bench: Bench) -> None:
    graph = orograph.loads(text_of('size="256" samples="257" margin="auto"', GROUND + '<weather id="it" in="ground"/>'))
    windows = [(1000 * k, 0, 257, 257) for k in range(20)]
    first, second = (sum(times) for times in zip(*([seconds_each(lambda: graph.read(port, window), 1) for port in ("it", "it.scree")]
                                                   for window in windows)))
    bench.at_most("a second output of a window, over the first", second / first, 0.05)


def bench_chunks_far_from_a_road(bench: Bench) -> None:
    """After the first, which pays for reading the road."""
    save(bench, "road.csv", "x,y", ((4 * k, 200 * math.sin(k / 100)) for k in range(10000)))
    road = '<read-paths id="road" file="road.csv" width="8"/><carve id="it" in="{}" paths="road" mode="grade"/>'
    for port, nodes in (("ground", PLAIN), ("worn", PLAIN + '<weather id="worn" in="ground"/>')):
        text, numbers = text_of('size="256" samples="257" margin="auto"', nodes + road.format(port)), itertools.count()
        graph = orograph.loads(text, bench.folder, context=orograph.Context(threads=1))

        def chunks(name: str, count: int) -> float:
            return seconds_each(lambda: graph.read(name, (1024 * next(numbers), 25000, 257, 257)), count)
        first = chunks("it", 1)
        extra = statistics.median(chunks("it", 20) - chunks(port, 20) for _ in range(bench.repeats))
        bench.at_most(f"what a road 25 km off adds to a chunk of {'weather' if port == 'worn' else 'perlin'}", extra * 1e3, 1, "ms",
                      f"the first takes {first * 1e3:.0f} ms")


def bench_weathers_in_a_row(bench: Bench) -> None:
    nodes = GROUND.replace('"ground"', '"w0"') + "".join(f'<weather id="w{k + 1}" in="w{k}"/>' for k in range(6)) + stats("w6")
    tight, free = (bench.orograph(nodes, *flags, samples=1025, threads=1) for flags in (("--memory", "32M"), ()))
    ours, theirs = bench.race(tight, free)
    bench.at_most("six weathers under --memory 32M, over no limit", ours / theirs, 1.5)
    idle = bench.peak_mib(bench.orograph(GROUND + stats("ground"), samples=2, threads=1))
    bench.at_most("  their memory, past the program's own", bench.peak_mib(tight) - idle, 32, "MiB")
