"""How carve grows with a town, and what long lines cost a chunk."""
import math

from harness import Bench, Command

GROUND = '<perlin id="ground" wavelength="3000" amplitude="150" offset="400"/>'
BLOCK, WORLD, RIVERS = 64, 131072, 600


def town(bench: Bench, streets: int) -> Command:
    blocks = round(math.sqrt(streets / 2))
    corners = [(BLOCK * i, BLOCK * j) for j in range(blocks) for i in range(blocks)]
    ways = [((x, y), end) for x, y in corners for end in ((x + BLOCK, y), (x, y + BLOCK))]
    file = bench.folder / f"town-{streets}.csv"
    file.write_text("path,x,y\n" + "".join(f"{k},{x},{y}\n" for k, way in enumerate(ways) for x, y in way))
    return bench.orograph(f"""{GROUND}<read-paths id="streets" file="{file}" width="8"/>
        <carve id="it" in="ground" paths="streets" mode="grade"/><stats in="it" file="town.json"/>""",
                          samples=blocks * BLOCK // 4 + 1, size=blocks * BLOCK, threads=2)


def bench_streets_scaling(bench: Bench) -> None:
    small, large = bench.race(town(bench, 5000), town(bench, 50000))
    bench.at_most("grading ten times the streets, up to 50,000", large / small, 12, detail=f"{large:.3f} s against {small:.3f} s")


def chunks(bench: Bench, name: str, nodes: str, count: int = 1) -> Command:
    """A row of chunks of 513 x 513 in the middle of the world, in one run."""
    writers = "".join(f"""<expr id="frame{k}" formula="0" size="512" samples="513" origin="{WORLD // 2 + 512 * k} {WORLD // 2}"/>
        <resample id="chunk{k}" in="it" like="frame{k}"/><stats in="chunk{k}" file="{name}{k}.json"/>""" for k in range(count))
    return bench.orograph(GROUND + nodes + writers, samples=WORLD + 1, size=WORLD, threads=1)


def bench_first_chunk(bench: Bench) -> None:
    """Winding rivers of 40 km, 650 m apart, of which one runs along the chunks."""
    file, later = bench.folder / "rivers.csv", 32
    file.write_text("path,x,y,z\n" + "".join(
        f"{k},{k % 3 * 43000 + 200 * i},{WORLD // 2 + 256 + (k // 3 - 100) * 650 + 100 * math.sin(i):.1f},{300 - i / 2}\n"
        for k in range(RIVERS) for i in range(200)))
    nodes = f'<read-paths id="rivers" file="{file}" width="12" downhill="true"/><carve id="it" in="ground" paths="rivers"/>'
    first, all_of_them = bench.race(chunks(bench, "first", nodes), chunks(bench, "later", nodes, 1 + later))
    each = (all_of_them - first) / later
    bench.at_most("the first chunk beside 600 rivers, against a later one", first / each, 20, detail=f"{first:.3f} s against {each:.4f} s")


def bench_far_from_a_road(bench: Bench) -> None:
    road = """<path id="road" points="1000 1000 130000 20000" width="8"/><carve id="it" in="ground" paths="road" mode="grade"/>"""
    far, bare = bench.race(chunks(bench, "far", road), chunks(bench, "bare", '<expr id="it" a="ground" formula="a"/>'))
    bench.at_most("a chunk far from a long road, against one with no road", far / bare, 1.2, detail=f"{far:.3f} s against {bare:.3f} s")
