"""plates, climate and biomes against snow, and a chunk of world.xml against one of a landscape."""
import itertools
from collections.abc import Callable

from harness import Bench
from library import seconds_each, take_turns, text_of

import orograph  # after library, which finds it

SAMPLES = 2049
NODES = {
    "snow": '<snow id="it" in="ground"/>',
    "plates": '<plates id="it"/>',
    "climate": '<climate id="air" in="ground"/><combine id="it" a="air.rain" b="air.temperature"/>',
    "biomes": '<biomes id="all" temperature="9" rain="0.7" ground="ground"/><channel id="it" in="all"/>',
}
ENDLESS = 'size="512" samples="257" margin="auto" sea-level="0"'


def bench_world_nodes(bench: Bench) -> None:
    for spacing in (2, 16, 1024):
        size = spacing * (SAMPLES - 1)
        ground = f'<perlin id="n" wavelength="{size / 2}" amplitude="900"/><write in="n" file="map.r32"/>'
        bench.run(bench.orograph(ground, samples=SAMPLES, size=size, threads=2))
        read = f'<read id="ground" file="map.r32" samples="{SAMPLES}" spacing="{spacing}"/>'
        snow, *others = bench.race(*(bench.orograph(f'{read}{node}<stats in="it" file="it.json"/>', samples=SAMPLES, size=size, threads=1)
                                     for node in NODES.values()))
        for name, ours in zip(list(NODES)[1:], others):
            bench.at_most(f"{name} at {spacing} m, against snow", ours / snow, 1, detail=f"{ours:.3f} s against {snow:.3f} s")


def walk(name: str, rasters: list[str], points: list[str]) -> Callable[[], float]:
    """Times the next chunks along a row, after the first has been read."""
    graph = orograph.loads(text_of(ENDLESS, f'<use id="it" graph="{name}"/>'), context=orograph.Context(threads=1))
    numbers = itertools.count()

    def read_chunk() -> None:
        window = (256 * next(numbers), 0, 257, 257)
        for port in rasters:
            graph.read(port, window)
        for port in points:
            graph.geometry(port, window=window)
    read_chunk()
    return lambda: seconds_each(read_chunk, 16)


def bench_world_chunk(bench: Bench) -> None:
    ours, alps = take_turns(bench, walk("world.xml", ["it", "it.color"], ["it.plants"]), walk("landscape-alps.xml", ["it"], []))
    bench.at_most("a next 257² chunk of world.xml, against the alps'", ours / alps, 3,
                  detail=f"{ours * 1e3:.1f} ms against {alps * 1e3:.1f} ms")
