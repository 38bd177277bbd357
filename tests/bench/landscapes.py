"""thermal, glacier, coast and the landscapes, against `flow` on as many samples."""
from harness import Bench, Command

SAMPLES = 2049
RANGE = '<perlin id="n" wavelength="6000" amplitude="1000" octaves="10"/><erode id="it" in="n" sea-level="-3000"/>'
STATS = '<stats in="it" file="it.json"/>'


def on_range(bench: Bench, node: str, spacing: float) -> Command:
    """Half of it is below 0, so it has a very long shore."""
    nodes = f'<read id="ground" file="range.r32" samples="{SAMPLES} {SAMPLES}" spacing="{spacing}"/><{node} id="it" in="ground"/>'
    return bench.orograph(nodes + STATS, samples=SAMPLES, size=spacing * (SAMPLES - 1), threads=1)


def write_range(bench: Bench) -> None:
    bench.run(bench.orograph(RANGE + '<write in="it" file="range.r32"/>', samples=SAMPLES, size=16384, threads=2))


def against_flow(bench: Bench, name: str, job: Command, target: float) -> None:
    ours, flow = bench.race(job, on_range(bench, "flow", 8))
    bench.at_most(f"{name}, against flow", ours / flow, target, detail=f"{ours / SAMPLES**2 * 1e9:.0f} ms a million samples")


def bench_wear(bench: Bench) -> None:
    write_range(bench)
    for node, spacing, target in (("thermal", 8, 2.5), ("glacier", 8, 1.5), ("coast", 4, 1.5), ("coast", 16, 1.5)):
        against_flow(bench, f"{node} at {spacing} m", on_range(bench, node, spacing), target)


def bench_wear_memory(bench: Bench) -> None:
    for node in ("thermal", "glacier", "coast"):
        nodes = f'<perlin id="n" wavelength="3000" amplitude="900"/><{node} id="it" in="n"/>{STATS}'
        peak = bench.peak_mib(bench.orograph(nodes, "--memory", "128M", samples=8193, size=32768, threads=2))
        bench.at_most(f"{node}'s memory at 8193², given 128 MiB", peak, 170, "MiB")


def bench_landscapes(bench: Bench) -> None:
    write_range(bench)
    for name in "alps desert highlands hills piedmont ranges".split():
        job = bench.orograph(f'<use id="it" graph="landscape-{name}.xml"/>{STATS}', samples=SAMPLES, size=8192, threads=1)
        against_flow(bench, f"landscape-{name}", job, 4)
