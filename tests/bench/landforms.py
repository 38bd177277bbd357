"""Many craters must cost no more than the ground that they cover."""
from harness import Bench, Command


def field(bench: Bench, count: int, radius: float) -> Command:
    return bench.orograph(f'<scatter id="sites" count="{count}"/>'
                          f'<crater id="field" at="sites" radius="{radius}" mode="replace"/>'
                          '<stats in="field" file="field.json"/>', samples=4097, threads=2)


def bench_craters(bench: Bench) -> None:
    many, few = bench.race(field(bench, 10000, 20), field(bench, 100, 200))
    bench.at_most("10,000 craters against 100 of the same area", many / few, 2,
                  detail=f"{many:.3f} s against {few:.3f} s")
