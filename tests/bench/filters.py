"""Filters against the noise that feeds them, and wide blurs against a narrow one. A sample is a meter."""
from harness import Bench, Command

# Ten operations on every sample. A division or a root costs as much as several others.
ARITHMETIC = "max(a, 0) * 0.8 + abs(a - 40) * x - min(a * y, 900) + 7"
WITH_ROOT = "max(a, 0) * 0.8 + sqrt(abs(a)) - x * a / (a + 4096) + 7"


def job(bench: Bench, nodes: str, port: str = "it") -> Command:
    noise = '<perlin id="noise" wavelength="1024" octaves="8"/>'
    return bench.orograph(f'{noise}{nodes}<stats in="{port}" file="it.json"/>', samples=8193, size=8192, threads=1)


def bench_expr(bench: Bench) -> None:
    formulas = (job(bench, f'<expr id="it" a="noise" formula="{formula}"/>') for formula in (ARITHMETIC, WITH_ROOT))
    noise, plain, rooted = bench.race(job(bench, "", "noise"), *formulas)
    bench.at_most("expr of ten operations, against its perlin", plain / noise - 1, 1,
                  detail=f"{plain - noise:.3f} s against {noise:.3f} s")
    bench.note("the same with a division and a root", rooted / noise - 1, "x")


def bench_blur(bench: Bench) -> None:
    radii = 4, 40, 400, 4000
    narrow, *wider = bench.race(*(job(bench, f'<blur id="it" in="noise" radius="{radius}"/>') for radius in radii))
    for radius, seconds in zip(radii[1:], wider):
        bench.note(f"a run with blur radius {radius}, against radius {radii[0]}", seconds / narrow, "x",
                   f"{seconds:.3f} s against {narrow:.3f} s")
