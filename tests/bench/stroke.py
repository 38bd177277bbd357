"""A stroke in the editor, from its end until the painted ground is in a page in Chromium. The land is not drawn."""
import json
import statistics

from harness import HERE, OROGRAPH, Bench, Missing

WEB = HERE.parents[1] / "editor/web"

LAND = '<use id="land" graph="landscape-alps.xml"/> <write in="land" file="h.png"/>'


def bench_stroke(bench: Bench) -> None:
    if not (WEB / "node_modules").exists() or not (OROGRAPH.parent / "orograph-editor").exists():
        raise Missing("the editor, with ./quickstart")
    run = bench.orograph(LAND, samples=2049, threads=2, size=16384)
    early = bench.seconds(run)
    found = bench.run([WEB / "test/run.sh", "stroke-bench.ts", run[2], str(bench.repeats + 2)],
                      OROGRAPH=str(OROGRAPH), CHROMIUM=bench.need("chromium", "chromium"))
    stroke, cold = statistics.median(json.loads(found)), statistics.mean([early, bench.seconds(run)])
    bench.at_most("a stroke after erosion, over a cold run", stroke / cold, 0.05, "x", f"{stroke:.3f} s and {cold:.3f} s")
