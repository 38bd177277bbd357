"""A window of a large survey, against GDAL's own tool."""
import json

from harness import Bench

SIDE, CUT, FIRST = 20000, 2000, 9000
CELL = 0.00001  # degrees, on the equator, where cells are square


def bench_window(bench: Bench) -> None:
    translate = bench.need("gdal_translate", "gdal-bin")
    bench.run(bench.orograph('<perlin id="t" octaves="8"/><write in="t" file="small.tif"/>', samples=2001, threads=2))
    half = SIDE * CELL / 2
    bench.run([translate, "-outsize", str(SIDE), str(SIDE), "-a_srs", "EPSG:4326", "-a_ullr", "0", str(half), str(2 * half), str(-half),
               "-co", "TILED=YES", "-co", "COMPRESS=DEFLATE", "-co", "ZLEVEL=1", "small.tif", "large.tif"])
    near, far = FIRST * CELL, (FIRST + CUT) * CELL
    read = f'<read id="t" file="large.tif" bounds="{near} {half - far} {far} {half - near}"/>'
    bench.run(bench.orograph(read + '<stats in="t" file="cut.json"/>', samples=2, threads=1))
    samples = json.loads((bench.folder / "cut.json").read_text())["samples"]
    job = bench.orograph(read + '<write in="t" file="ours.tif"/>', samples=2, threads=1)
    ours, theirs = bench.race(job, [translate, "-q", "-srcwin", *map(str, (FIRST, FIRST, CUT, CUT)), "large.tif", "theirs.tif"])
    bench.at_most("2,000² of a 20,000² GeoTIFF, to gdal_translate", ours / theirs, 2,
                  detail=f"{ours:.3f} s against {theirs:.3f} s, for {samples[0]} x {samples[1]}")
    bench.note("its peak memory", bench.peak_mib(job), "MiB")


def bench_tiles_by_name(bench: Bench) -> None:
    build_vrt, translate = bench.need("gdalbuildvrt", "gdal-bin"), bench.need("gdal_translate", "gdal-bin")
    bench.run(bench.orograph('<perlin id="t"/><write in="t" file="small.tif"/>', samples=2561, threads=2))
    bench.run([translate, "-q", "-a_srs", "EPSG:32632", "small.tif", "placed.tif"])
    bench.run(bench.orograph('<read id="t" file="placed.tif"/><write in="t" file="t_%x_%y.tif" tile="129"/>', samples=2, threads=2))
    job = bench.orograph('<read id="t" file="t_%x_%y.tif"/><write in="t" file="ours.tif"/>', samples=2, threads=1)
    ours, listing, theirs = bench.race(job, [build_vrt, "-q", "all.vrt", *(f"t_{x}_{y}.tif" for x in range(20) for y in range(20))],
                                       [translate, "-q", "all.vrt", "theirs.tif"])
    bench.faster("joining 400 GeoTIFFs, against gdal_translate", ours, theirs, target=1)
    bench.faster("  with gdalbuildvrt, whose work we do too", ours, theirs + listing, target=2)
