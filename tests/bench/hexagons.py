"""hexridge's time and memory must be linear in its mesh, however large its groups are."""
from harness import Bench, Command

SMALL, LARGE = 50, 160
GROWTH = (LARGE / SMALL) ** 2
TOLERANCE = 1.2


def job(bench: Bench, tiles: int, children: str) -> Command:
    return bench.orograph(f'<hexridge id="map" columns="{tiles}" rows="{tiles}">{children}</hexridge>'
                          '<write in="map.mesh" file="map.glb"/>', samples=65, threads=2)


def compare_sizes(bench: Bench, name: str, children: str) -> None:
    jobs = [job(bench, tiles, children) for tiles in (SMALL, LARGE)]
    small, large = bench.race(*jobs)
    bench.at_most(f"{name}: time a tile, {LARGE} against {SMALL}", large / small / GROWTH, TOLERANCE,
                  detail=f"{large:.3f} s against {small:.3f} s")
    small, large = map(bench.peak_mib, jobs)
    bench.at_most(f"{name}: memory a tile, {LARGE} against {SMALL}", large / small / GROWTH, TOLERANCE,
                  detail=f"{large:.0f} MiB against {small:.0f} MiB")


def bench_mixed_map(bench: Bench) -> None:
    compare_sizes(bench, "mixed map", "")


def bench_one_mountain(bench: Bench) -> None:
    compare_sizes(bench, "one mountain", '<type name="mountain" share="1"/>')
