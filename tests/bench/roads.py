"""route against erode, on the same map, and how carve and meander grow."""
import os

from erosion import ERODE, job
from harness import Bench, Command

ROADS = ('from="500 500" to="15800 15000"', 'from="500 15000" to="15800 1000"')


def bench_route(bench: Bench) -> None:
    routes = [job(bench, f'<route id="it" in="ground" {ends}/><write in="it" file="road.csv"/>', 2049) for ends in ROADS]
    erode, *ours = bench.race(job(bench, ERODE, 2049), *routes)
    bench.at_most("route's time across 2049 x 2049, against erode's", max(ours) / erode, 1,
                  detail=f"the slower of two diagonals, {max(ours):.3f} s against {erode:.3f} s")


def long_river(bench: Bench, kilometers: int) -> Command:
    """Ten bends a kilometer, and a road along them."""
    return bench.orograph(f"""
        <perlin id="plain" wavelength="3000" amplitude="2" octaves="2" size="{kilometers * 1000}" samples="{kilometers * 250 + 1} 129"/>
        <path id="line" points="0 256 {kilometers * 1000} 256" width="18" downhill="true"/>
        <meander id="river" in="line" ground="plain"/>
        <carve id="road" in="plain" paths="river" mode="grade"/>
        <stats in="road" file="road.json"/>""", samples=129, threads=2)


def bench_meander_scaling(bench: Bench) -> None:
    small, large = bench.race(long_river(bench, 100), long_river(bench, 1000))
    bench.at_most("ten times the bends, through meander and carve", large / small, 12, detail=f"{large:.3f} s against {small:.3f} s")


def bench_network(bench: Bench) -> None:
    places = " ".join(f"{2000 + 3100 * (k % 5) + 900 * (k * 7 % 3 - 1)} {2200 + 3900 * (k // 5) + 500 * (k * 3 % 5 - 2)}"
                      for k in range(20))
    nodes = f'<place id="towns" points="{places}"/><route id="it" in="ground" %s/><write in="it" file="road.csv"/>'
    jobs = [job(bench, nodes % ends, 2049, threads=os.cpu_count() or 1) for ends in (ROADS[0], 'places="towns"')]
    one, many = bench.race(*jobs)
    bench.at_most("a network of 20 places across 2049 x 2049, against one crossing road", many / one, 3,
                  detail=f"{many:.3f} s against {one:.3f} s")
