"""A pin must be read about as fast as raw floats."""
from harness import Bench

SAMPLES = 4097


def bench_pinned_raster(bench: Bench) -> None:
    stats = '<stats in="it" file="it.json"/>'
    bench.run(bench.orograph('<perlin id="it" octaves="2"/><write in="it" file="it.r32"/>', samples=SAMPLES, threads=2))
    pinned = bench.orograph('<perlin id="it" octaves="2"/>' + stats, samples=SAMPLES, threads=2)
    bench.run([pinned[0], "pin", pinned[2], "it"])
    raw = bench.orograph('<read id="it" file="it.r32"/>' + stats, samples=SAMPLES, threads=2)
    ours, plain = bench.race(pinned, raw)
    bench.at_most("a pinned raster against a raw file", ours / plain, 1.5, detail=f"{ours:.3f} s against {plain:.3f} s")
