"""Plateaus, rivers and beds against libvips' bare cellular noise. A sample is four meters."""
import math

from harness import OROGRAPH, Bench, Command

SAMPLES, CELLS, RIVERS = 4097, 10_000, 100
SPACING = 4
CELL = (SAMPLES - 1) * SPACING / math.sqrt(CELLS)

# Wavelength, amplitude and sea level. The first map holds only two of the large hills each way, so a larger one has longer rivers
# in deeper cuts: at ten times the area, 22 times the samples are carved. The small hills give the same work to each river.
Land = tuple[int, int, int]
LARGE_HILLS, SMALL_HILLS = (8000, 600, -150), (2000, 400, -60)


def job(bench: Bench, scale: int, land: Land, writer: str = '<stats in="beds" file="beds.json"/>') -> Command:
    """`scale` times the area, cells and rivers, on the same kind of land."""
    samples = round((SAMPLES - 1) * math.sqrt(scale)) + 1
    wavelength, amplitude, sea_level = land
    nodes = f"""
        <perlin id="hills" wavelength="{wavelength}" amplitude="{amplitude}" octaves="4"/>
        <voronoi id="land" in="hills" cell="{CELL}"/>
        <river id="routes" in="land" cells="land.cells" count="{RIVERS * scale}" sea-level="{sea_level}"/>
        <bezier-smooth id="rivers" in="routes" ground="land"/>
        <carve id="beds" in="land" paths="rivers"/>
        {writer}"""
    return bench.orograph(nodes, samples=samples, size=(samples - 1) * SPACING, threads=2)


def rivers_found(bench: Bench, scale: int, land: Land) -> int:
    bench.run(job(bench, scale, land, '<write in="routes" file="routes.csv"/>'))
    return len({row.partition(",")[0] for row in (bench.folder / "routes.csv").read_text().splitlines()[1:]})


def bench_rivers(bench: Bench) -> None:
    # vips needs an output. Its own format is a plain copy, the cheapest there is.
    peer = [bench.need("vips", "libvips-tools"), "worley", "worley.v", str(SAMPLES), str(SAMPLES),
            "--cell-size", str(round(CELL / SPACING))]
    ours, theirs = bench.race(job(bench, 1, LARGE_HILLS), peer, VIPS_CONCURRENCY="1")
    bench.faster("voronoi through carve, against vips worley", ours, theirs, target=10)
    bench.at_least("rivers in that job", rivers_found(bench, 1, LARGE_HILLS), RIVERS, "")


def bench_rivers_scaling(bench: Bench) -> None:
    small, large = bench.race(job(bench, 1, SMALL_HILLS), job(bench, 10, SMALL_HILLS))
    bench.at_most("ten times the area, cells and rivers", large / small, 12,
                  detail=f"{large:.3f} s against {small:.3f} s")
    small, large = bench.race(job(bench, 1, LARGE_HILLS), job(bench, 10, LARGE_HILLS))
    bench.at_most("the same on large hills", large / small, 12, detail=f"{large:.3f} s against {small:.3f} s")
    bench.at_least("rivers in that job", rivers_found(bench, 10, SMALL_HILLS), 10 * RIVERS, "")


def bench_endless_rivers(bench: Bench) -> None:
    def chunk(port: str) -> Command:
        graph = bench.folder / f"endless-{port}.xml"
        graph.write_text(f"""<graph version="2"><world size="4096" samples="1025" margin="auto" origin="2048 0" sea-level="0"/>
            <perlin id="hills" wavelength="60000" amplitude="1600" offset="850" octaves="11"/><erode id="land" in="hills"/>
            <meander id="courses" in="land.rivers" ground="land"/><carve id="beds" in="land" paths="courses"/>
            <stats in="{port}" file="{port}.json"/></graph>""")
        return [OROGRAPH, "run", graph, "-j", "2"]
    bare, carved = bench.race(chunk("land"), chunk("beds"))
    bench.at_most("a first endless chunk with rivers, against one without", carved / bare, 2,
                  detail=f"{carved:.3f} s against {bare:.3f} s")
