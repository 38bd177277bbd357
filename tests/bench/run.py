"""Runs the benchmarks of this folder: all, or those named by module (noise) or by function (perlin).

The exit status is 1 if a target was missed or a command failed.
"""
import argparse
import importlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import HERE, Bench, Failed, Missing

Benchmark = Callable[[Bench], None]


def discover() -> Iterator[tuple[str, str, Benchmark]]:
    """Each benchmark, with its module's name and its own."""
    for path in sorted(HERE.glob("*.py")):
        if path.stem not in ("run", "harness"):
            for name, function in vars(importlib.import_module(path.stem)).items():
                if name.startswith("bench_"):
                    yield path.stem, name.removeprefix("bench_"), function


def passes(name: str, benchmark: Benchmark, repeats: int) -> bool:
    with tempfile.TemporaryDirectory(prefix="orograph-bench-") as folder:
        bench = Bench(Path(folder), repeats)
        try:
            benchmark(bench)
        except Missing as package:
            print(f"{name}: skipped; install {package}", flush=True)
        except Failed as failure:
            print(f"{name}: FAILED: {failure}", flush=True)
            return False
        return all(bench.verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--repeats", type=int, default=5, help="turns behind each median (default: 5)")
    options = parser.parse_args()
    benchmarks = list(discover())
    known = {word for module, name, _ in benchmarks for word in (module, name)}
    wanted = set(options.names) or known
    if wanted - known:
        parser.error(f"no benchmark {', '.join(sorted(wanted - known))}; there are {', '.join(sorted(known))}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    results = [passes(name, benchmark, options.repeats)
               for module, name, benchmark in benchmarks if wanted & {module, name}]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
