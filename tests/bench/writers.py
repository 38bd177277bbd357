"""Tiles after a local edit."""
import shutil
import statistics

from harness import Bench

CRATER = """<param name="x" type="float" default="0"/> <perlin id="n" wavelength="3000" octaves="8"/> <gullies id="g" in="n"/>
    <crater id="c" in="g" x="{x}" y="250" radius="50"/> <write in="c" file="%x_%y.png" tile="257" range="-2000 2000"/>"""


def bench_tiles_after_an_edit(bench: Bench) -> None:
    ratios = []
    for _ in range(bench.repeats):
        cold, warm = (bench.seconds(bench.orograph(CRATER, "--cache", "cache", "-D", f"x={x}", samples=4097, threads=2))
                      for x in (250, 750))
        ratios.append(warm / cold)
        shutil.rmtree(bench.folder / "cache")
    bench.at_most("256 tiles after a crater has moved, warm over cold", statistics.median(ratios), 0.1, "x",
                  f"{warm:.3f} s and {cold:.3f} s")


def bench_asc(bench: Bench) -> None:
    """GDAL is asked for as many digits as bring a float back."""
    bench.run(bench.orograph('<perlin id="n"/><write in="n" file="n.tif"/>', samples=2049, threads=1))
    peer = [bench.need("gdal_translate", "gdal-bin"), "-q", "-co", "SIGNIFICANT_DIGITS=9", "n.tif", "theirs.asc"]
    ours, theirs = bench.race(bench.orograph('<read id="n" file="n.tif"/><write in="n" file="ours.asc"/>', samples=2049, threads=1), peer)
    bench.faster("a GeoTIFF into .asc, against gdal_translate", ours, theirs, target=4)
