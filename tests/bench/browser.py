"""The engine in WebAssembly: its time in Node, and what the site fetches."""
import gzip
import json

from harness import HERE, Bench, Missing

TOP = HERE.parents[1]
PACKAGE = TOP / "build-web/package"
SITE = TOP / "dist/site"

WORK = (("landscape-alps.xml", '<use id="land" graph="landscape-alps.xml"/>', 1025, 8192),
        ("perlin and erode", '<perlin id="n" wavelength="5000" amplitude="700"/> <erode id="land" in="n"/>', 2049, 16384))


def bench_webassembly(bench: Bench) -> None:
    """Whole processes, so Node's start and the compiling of the engine count."""
    if not PACKAGE.exists():
        raise Missing("the package, with tools/package npm")
    in_node = [bench.need("node", "nodejs"), str(TOP / "bindings/javascript/test/command.mjs"), str(PACKAGE)]
    for name, nodes, samples, size in WORK:
        native = bench.orograph(nodes + '<write in="land" file="h.r32"/>', samples=samples, threads=1, size=size)
        ours, theirs = bench.race([*in_node, "run", native[2]], native)
        bench.at_most(f"{name} in Node, over native", ours / theirs, 2, "x", f"{ours:.3f} s and {theirs:.3f} s")


def bench_first_picture(bench: Bench) -> None:
    """For a link to each graph of the gallery, as a host that sends gzip would deliver it."""
    if not SITE.exists():
        raise Missing("the site, with tools/package site")
    graphs = sorted(SITE.glob("*.xml"))
    found = json.loads(bench.run([TOP / "editor/web/test/run.sh", "first-picture.ts", *graphs],
                                 CHROMIUM=bench.need("chromium", "chromium")))
    sizes = sorted((sum(len(gzip.compress((SITE / name).read_bytes(), 6)) for name in each["files"]) / 1e6, graph.name)
                   for each, graph in zip(found, graphs))
    bench.at_most("fetched before the first picture, at most", sizes[-1][0], 1.5, "MB", sizes[-1][1])
    bench.note("  at least", sizes[0][0], "MB", sizes[0][1])
    bench.note("  the longest wait for it, on loopback", max(each["seconds"] for each in found), "s")
