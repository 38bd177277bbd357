"""Noise against stb_perlin, GEGL and libvips. A sample is a meter, so that wavelengths are in samples."""
from harness import Bench, Command

PERLIN = '<perlin id="noise" wavelength="1024" octaves="8"/>'
STATS = '<stats in="noise" file="noise.json"/>'
PNG = '<write in="noise" file="noise.png"/>'


def job(bench: Bench, nodes: str, threads: int, samples: int = 4096) -> Command:
    return bench.orograph(nodes, samples=samples, size=samples - 1, threads=threads)


def bench_perlin(bench: Bench) -> None:
    peer = bench.compile("stb_perlin.c", "libstb-dev", "-lm")
    ours, theirs = bench.race(job(bench, PERLIN + STATS, threads=1), [peer])
    bench.faster("perlin into stats, against stb_perlin", ours, theirs, target=50)


def bench_turned_perlin(bench: Bench) -> None:
    """A warp or a direction takes the noise off the grid. The warp's own octave is charged to us alone."""
    peer = bench.compile("stb_perlin.c", "libstb-dev", "-lm")
    warp = '<perlin id="bend" wavelength="512" amplitude="100" octaves="1" seed="1"/>'
    turned, warped, theirs = bench.race(job(bench, PERLIN.replace("/>", ' direction="20"/>') + STATS, threads=1),
                                        job(bench, warp + PERLIN.replace("/>", ' warp-x="bend"/>') + STATS, threads=1), [peer])
    bench.faster("turned perlin, against stb_perlin", turned, theirs, target=13)
    bench.faster("warped perlin, against stb_perlin", warped, theirs, target=12)


def bench_png(bench: Bench) -> None:
    # Its wavelength is fixed at 50 samples. gegl:noise-solid can match ours, but it is slower.
    peer = [bench.need("gegl", "gegl"), "-o", "gegl.png", "--", "gegl:perlin-noise", "alpha=2", "scale=2", "n=8",
            "gegl:crop", "width=4096", "height=4096"]
    ours, theirs = bench.race(job(bench, PERLIN + PNG, threads=2), peer, GEGL_THREADS="2")
    bench.faster("perlin into a 16-bit PNG, against GEGL", ours, theirs, target=10)


def bench_png_size(bench: Bench) -> None:
    peer = bench.compile("libpng_size.c", "libpng-dev", "-lpng")
    bench.run(job(bench, PERLIN + PNG, threads=2))
    ours, theirs = (bench.folder / "noise.png").stat().st_size, int(bench.run([peer, "noise.png"]))
    bench.at_most("that PNG's size, against libpng's default", ours / theirs, 1.02,
                  detail=f"{ours / 1e6:.2f} MB against {theirs / 1e6:.2f} MB")


def bench_png_memory(bench: Bench) -> None:
    peak = bench.peak_mib(job(bench, PERLIN + PNG, threads=2, samples=8193))
    bench.at_most("memory for 8193 x 8193 into a PNG", peak, 64, "MiB")


def bench_worley(bench: Bench) -> None:
    # vips needs an output. Its own format is a plain copy, the cheapest there is.
    peer = [bench.need("vips", "libvips-tools"), "worley", "worley.v", "4096", "4096", "--cell-size", "128"]
    worley = '<worley id="noise" wavelength="128" octaves="1"/>'
    ours, theirs = bench.race(job(bench, worley + STATS, threads=1), peer, VIPS_CONCURRENCY="1")
    bench.faster("worley into stats, against vips worley", ours, theirs, target=35)
