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


def bench_roadside(bench: Bench) -> None:
    def streets(count: int) -> Command:
        rows = [f"{k},{x},{8192 * (k + 0.5) / count}" for k in range(count) for x in (0, 8192)]
        (bench.folder / f"streets{count}.csv").write_text("\n".join(["path,x,y", *rows]))
        return bench.orograph(f'<read-paths id="streets" file="streets{count}.csv" width="4"/>'
                              '<scatter id="lamps" along="streets" spacing="10" offset="4"/>'
                              '<write in="lamps" file="lamps.csv"/>', samples=1025, threads=2, size=8192)

    few, many = bench.race(streets(30), streets(300))
    bench.at_most("props along ten times 30 streets", many / few, 12, detail=f"{many:.3f} s against {few:.3f} s")
