"""weather and strata against erode, on the same map, and weather's coarse levels against its finest."""
import itertools

from harness import Bench, Command
from library import seconds_each, take_turns, text_of

import orograph  # after library, which finds it

GROUND = '<perlin id="ground" wavelength="5000" amplitude="900" octaves="8"/>'


def job(bench: Bench, node: str, samples: int = 4097, size: float = 8192) -> Command:
    nodes = f'{GROUND}<{node} id="it" in="ground"/><stats in="it" file="it.json"/>'
    return bench.orograph(nodes, samples=samples, size=size, threads=2)


def bench_ground(bench: Bench) -> None:
    erode, *others = bench.race(*(job(bench, node) for node in ("erode", "weather", "strata")))
    for node, seconds in zip(("weather", "strata"), others):
        bench.at_most(f"{node}'s time at 4097², against erode's", seconds / erode, 1, detail=f"{seconds:.2f} s against {erode:.2f} s")


def bench_weather_memory(bench: Bench) -> None:
    for samples in (4097, 16385):
        peak = bench.peak_mib(job(bench, "weather", samples, size=samples - 1))
        bench.at_most(f"weather's memory at {samples}² and 1 m", peak, 256, "MiB")


def bench_weather_level(bench: Bench) -> None:
    graph = orograph.loads(text_of('size="256" samples="129" margin="auto"', GROUND + '<weather id="it" in="ground"/>'))
    numbers = itertools.count()

    def window(level: int) -> float:
        return seconds_each(lambda: graph.read("it", (1000 * next(numbers), 0, 129, 129), level=level), 50)
    fine, coarse = take_turns(bench, lambda: window(0), lambda: window(6))
    bench.at_most("a 129² window of weather on level 6, against level 0", coarse / fine, 2,
                  detail=f"{coarse * 1e3:.1f} ms against {fine * 1e3:.1f} ms")
