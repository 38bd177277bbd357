"""Strokes: what one more costs, and how the cost follows their number."""
import random
import time
from collections.abc import Callable, Sequence

from harness import Bench
from library import take_turns, text_of

import orograph  # from the build folder, which library has put on the path

WORLD = 'size="8192" samples="2049"'
HILLS = '<perlin id="hills" wavelength="3000" amplitude="700" offset="900"/>'
COVER = '<weather id="worn" in="painted"/><snow id="land" in="worn"/>'
MODES = ("raise", "lower", "smooth", "flatten", "roughen")
EDITS = 10


def strokes(count: int, modes: Sequence[str], spread: float) -> list[str]:
    """Short pen strokes that start within a square at the map's center."""
    chance, drawn = random.Random(1), []
    for index in range(count):
        x, y = (4096 + chance.uniform(-spread, spread) / 2 for _ in "xy")
        points = []
        for _ in range(6):
            points.append(f"{x:.1f} {y:.1f}")
            x, y = x + chance.uniform(-10, 50), y + chance.uniform(-40, 40)
        drawn.append(f'<stroke mode="{modes[index % len(modes)]}" radius="{chance.uniform(40, 120):.0f}" points="{" ".join(points)}"/>')
    return drawn


def painted(drawn: Sequence[str], after: str = "") -> str:
    return text_of(WORLD, f'{HILLS}<brush id="painted" in="hills">{"".join(drawn)}</brush>{after}')


def cold_read(text: str, port: str) -> Callable[[], float]:
    def seconds() -> float:
        start = time.perf_counter()
        orograph.loads(text, context=orograph.Context(threads=1)).read(port)
        return time.perf_counter() - start
    return seconds


def bench_one_more_stroke(bench: Bench) -> None:
    drawn = strokes(501 + EDITS, MODES, 8000)
    texts = [painted(drawn[:count], COVER) for count in range(500, len(drawn))]

    def edit() -> float:
        graph = orograph.loads(texts[0], context=orograph.Context(threads=1))
        graph.read("land")
        start = time.perf_counter()
        for text in texts[1:]:
            graph.set_text(text)
            graph.read("land")
        return (time.perf_counter() - start) / EDITS
    warm, cold = take_turns(bench, edit, cold_read(texts[0], "land"))
    bench.at_least("one more stroke among 500, over a cold read", cold / warm, 20, "x", f"{warm * 1e3:.1f} ms against {cold:.3f} s")


def bench_many_strokes(bench: Bench) -> None:
    for name, modes, spread in (("strokes", MODES, 8000), ("smoothing strokes in a heap", ["smooth"], 300)):
        few, many = take_turns(bench, *(cold_read(painted(strokes(count, modes, spread)), "painted") for count in (1000, 10000)))
        bench.at_most(f"10,000 {name}, over 1,000", many / few, 12, "x", f"{many:.3f} s against {few:.3f} s")


def winding(mode: str, rows: int) -> str:
    """One stroke to and fro, with a point every 40 m."""
    points = (f"{40 * (k if row % 2 else 200 - k)} {40 * row}" for row in range(rows) for k in range(200))
    return f'<stroke mode="{mode}" radius="12" points="{" ".join(points)}"/>'


def bench_long_strokes(bench: Bench) -> None:
    for mode in ("flatten", "smooth"):
        short, long = take_turns(bench, *(cold_read(painted([winding(mode, rows)] * 2), "painted") for rows in (20, 200)))
        bench.at_most(f"ten times as long a {mode} stroke", long / short, 12, "x", f"{long:.3f} s against {short:.3f} s")
