"""Filters against the noise that feeds them, and wide blurs against a narrow one. A sample is a meter."""
from harness import Bench, Command

FORMULA = "max(a, 0) * 0.8 + sqrt(abs(a)) - x * a / (y + 4096)"  # ten operations


def job(bench: Bench, nodes: str, port: str = "it") -> Command:
    noise = '<perlin id="noise" wavelength="1024" octaves="8"/>'
    return bench.orograph(f'{noise}{nodes}<stats in="{port}" file="it.json"/>', samples=8193, size=8192, threads=1)


def bench_expr(bench: Bench) -> None:
    flat = job(bench, '<combine id="it" a="0" b="0"/>')
    idle, noise, both = bench.race(flat, job(bench, "", "noise"), job(bench, f'<expr id="it" a="noise" formula="{FORMULA}"/>'))
    bench.at_most("expr of ten operations, against its perlin", (both - noise) / (noise - idle), 1,
                  detail=f"{both - noise:.3f} s against {noise - idle:.3f} s")


def bench_blur(bench: Bench) -> None:
    radii = 4, 40, 400, 4000
    narrow, *wider = bench.race(*(job(bench, f'<blur id="it" in="noise" radius="{radius}"/>') for radius in radii))
    for radius, seconds in zip(radii[1:], wider):
        bench.at_most(f"a run with blur radius {radius}, against radius {radii[0]}", seconds / narrow, 1.5,
                      detail=f"{seconds:.3f} s against {narrow:.3f} s")
