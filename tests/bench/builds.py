"""The engine at scale: memory, time per sample, threads, the cache and start-up."""
import shutil
import statistics

from harness import OROGRAPH, Bench, Command

LOCAL = """<perlin id="n" wavelength="3000" octaves="8"/> <gullies id="g" in="n"/> <volcano id="v" in="g" radius="{world.size / 4}"/>
    <terrace id="t" in="v"/> <stats in="t" file="s.json"/>"""

WORLD = """<graph version="2"><world size="65536" samples="32769" margin="auto" sea-level="0"/> <use id="land" graph="world.xml"/>
    <write in="land" file="world/h_%x_%y.png" tile="4097" range="-6000 6000"/></graph>"""

EDITED = """<param name="depth" default="50"/> <perlin id="n" wavelength="5000" amplitude="700"/> <erode id="e" in="n"/>
    <crater id="c" in="e" depth="{depth}"/> <write in="c" file="h.png"/>"""


def bench_large_world(bench: Bench) -> None:
    (bench.folder / "large.xml").write_text(WORLD)
    command: Command = [OROGRAPH, "run", "large.xml", "-j", "2", "--memory", "320M"]
    seconds = bench.seconds([bench.need("time", "time"), "-f", "%M", "-o", "peak", *command])
    bench.at_most("32769² of world.xml as tiles", int((bench.folder / "peak").read_text()) / 1024, 512, "MiB", f"{seconds:.0f} s")
    bench.note("  its rate", 32769**2 / seconds / 1e6, "M/s")
    shutil.rmtree(bench.folder / "world")


def bench_scaling(bench: Bench) -> None:
    """The spacing is the same at both sizes, so that each sample is the same work."""
    small, alone = (bench.orograph(LOCAL, samples=4097, threads=threads) for threads in (2, 1))
    before = bench.race(small, alone)
    large = bench.seconds(bench.orograph(LOCAL, samples=32769, threads=2, size=65536))
    two, one = (statistics.mean(pair) for pair in zip(before, bench.race(small, alone)))
    bench.at_most("time per sample, 32769² over 4097²", large / 32769**2 / (two / 4097**2), 1.2, "x", f"{large:.1f} s and {two:.3f} s")
    bench.faster("two threads against one", two, one, target=1.8)


def bench_cache(bench: Bench) -> None:
    ratios = []
    for _ in range(bench.repeats):
        cold, warm = (bench.seconds(bench.orograph(EDITED, "--cache", "cache", "-D", f"depth={depth}", samples=2049, threads=2, size=16384))
                      for depth in (50, 60))
        ratios.append(warm / cold)
        shutil.rmtree(bench.folder / "cache")
    bench.at_most("a change after erode, warm over cold", statistics.median(ratios), 0.1, "x", f"{warm:.3f} s and {cold:.3f} s")


def bench_start_up(bench: Bench) -> None:
    ours = bench.orograph('<perlin id="n"/> <write in="n" file="n.png"/>', samples=65, threads=2)
    parse = [bench.need("xmllint", "libxml2-utils"), "--noout", ours[2]]
    run, parsed = bench.race(ours, parse)
    bench.at_most("65² noise graph over xmllint's parse", run / parsed, 3, "x", f"{1000 * run:.1f} ms and {1000 * parsed:.1f} ms")
