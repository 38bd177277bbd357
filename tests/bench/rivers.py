"""Plateaus, rivers and beds against libvips' bare cellular noise. A sample is four meters."""
import math

from harness import Bench, Command

SAMPLES, CELLS, RIVERS = 4097, 10_000, 100
SPACING = 4
CELL = (SAMPLES - 1) * SPACING / math.sqrt(CELLS)


def job(bench: Bench, scale: int, writer: str = '<stats in="beds" file="beds.json"/>') -> Command:
    """`scale` times the area, cells and rivers, on the same kind of land."""
    samples = round((SAMPLES - 1) * math.sqrt(scale)) + 1
    nodes = f"""
        <perlin id="hills" wavelength="8000" amplitude="600" octaves="4"/>
        <voronoi id="land" in="hills" cell="{CELL}"/>
        <river id="routes" in="land" cells="land.cells" count="{RIVERS * scale}" sea-level="-150"/>
        <bezier-smooth id="rivers" in="routes" ground="land"/>
        <carve id="beds" in="land" paths="rivers"/>
        {writer}"""
    return bench.orograph(nodes, samples=samples, size=(samples - 1) * SPACING, threads=2)


def rivers_found(bench: Bench, scale: int) -> int:
    bench.run(job(bench, scale, '<write in="routes" file="routes.csv"/>'))
    return len({row.partition(",")[0] for row in (bench.folder / "routes.csv").read_text().splitlines()[1:]})


def bench_rivers(bench: Bench) -> None:
    # vips needs an output. Its own format is a plain copy, the cheapest there is.
    peer = [bench.need("vips", "libvips-tools"), "worley", "worley.v", str(SAMPLES), str(SAMPLES),
            "--cell-size", str(round(CELL / SPACING))]
    ours, theirs = bench.race(job(bench, 1), peer, VIPS_CONCURRENCY="1")
    bench.faster("voronoi through carve, against vips worley", ours, theirs, target=10)
    bench.at_least("rivers in that job", rivers_found(bench, 1), RIVERS, "")


def bench_rivers_scaling(bench: Bench) -> None:
    small, large = bench.race(job(bench, 1), job(bench, 10))
    bench.at_most("ten times the area, cells and rivers", large / small, 12,
                  detail=f"{large:.3f} s against {small:.3f} s")
    bench.at_least("rivers in that job", rivers_found(bench, 10), 10 * RIVERS, "")
