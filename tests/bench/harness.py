"""Times whole processes side by side, and holds their ratios against targets.

A benchmark is a function named bench_... that takes a Bench, in any module of this folder:

    def bench_flow(bench: Bench) -> None:
        peer = [bench.need("peer", "its-package"), "map.tif"]
        ours, theirs = bench.race(bench.orograph(NODES, samples=2049, threads=2), peer)
        bench.faster("flow against peer", ours, theirs, target=3)
"""
import os
import shlex
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

HERE = Path(__file__).resolve().parent
OROGRAPH = Path(os.environ.get("OROGRAPH", HERE.parents[1] / "build/orograph")).resolve()

TURN_SECONDS = 1

Command = Sequence[str | Path]


class Missing(Exception):
    """A peer is not installed. The argument is the package that has it."""


class Failed(Exception):
    """A command failed. The argument says which, and how."""


class Bench:
    """A scratch folder in which commands run, and the verdicts so far."""

    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder = folder
        self.repeats = repeats
        self.verdicts: list[bool] = []
        self.graphs = 0

    def need(self, program: str, package: str) -> str:
        """The path of an outside program."""
        found = shutil.which(program)
        if not found:
            raise Missing(package)
        return found

    def compile(self, source: str, package: str, *flags: str) -> Path:
        """Builds a C file of this folder that uses `package`, tuned for this CPU."""
        program = self.folder / Path(source).stem
        compiler = self.need("cc", "gcc")
        if subprocess.run([compiler, "-E", HERE / source], capture_output=True).returncode:
            raise Missing(package)
        self.run([compiler, "-O3", "-march=native", HERE / source, "-o", program, *flags])
        return program

    def orograph(self, nodes: str, *flags: str, samples: int | str, threads: int, size: float = 8192) -> Command:
        """Saves a graph, and returns the command that runs it into the scratch folder."""
        self.graphs += 1
        graph = self.folder / f"graph{self.graphs}.xml"
        graph.write_text(f'<graph version="2"><world size="{size}" samples="{samples}"/>\n{nodes}\n</graph>\n')
        return [OROGRAPH, "run", graph, "-j", str(threads), *flags]

    def run(self, command: Command, **environment: str) -> str:
        """Runs a command once, and returns what it printed."""
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, **environment}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise Failed(f"{shlex.join(map(str, command))}: exit {done.returncode}\n{done.stderr[-2000:]}")
        return done.stdout

    def seconds(self, command: Command, **environment: str) -> float:
        """The wall time of one run, start-up included."""
        start = time.perf_counter()
        self.run(command, **environment)
        return time.perf_counter() - start

    def turn(self, command: Command, **environment: str) -> float:
        """The mean of runs that fill a turn. One short run could fall wholly into a busy spell."""
        times: list[float] = []
        while sum(times) < TURN_SECONDS:
            times.append(self.seconds(command, **environment))
        return statistics.mean(times)

    def race(self, *commands: Command, **environment: str) -> list[float]:
        """The median seconds of each command. They take turns, so that a busy spell slows them alike."""
        rounds = [[self.turn(command, **environment) for command in commands] for _ in range(self.repeats)]
        return [statistics.median(times) for times in zip(*rounds)]

    def peak_mib(self, command: Command) -> float:
        """The most resident memory of one run. A direct child would inherit Python's figure."""
        self.run([self.need("time", "time"), "-f", "%M", "-o", "peak", *command])
        return int((self.folder / "peak").read_text()) / 1024

    def faster(self, name: str, ours: float, theirs: float, target: float) -> None:
        """Reports that we must be at least `target` times as fast, given both times in seconds."""
        self.at_least(name, theirs / ours, target, "x", f"{ours:.3f} s against {theirs:.3f} s")

    def at_least(self, name: str, value: float, target: float, unit: str = "x", detail: str = "") -> None:
        self._report(name, value, unit, f"at least {target:g} {unit}", value >= target, detail)

    def at_most(self, name: str, value: float, target: float, unit: str = "x", detail: str = "") -> None:
        self._report(name, value, unit, f"at most {target:g} {unit}", value <= target, detail)

    def note(self, name: str, value: float, unit: str, detail: str = "") -> None:
        """Reports a figure that has no target."""
        self._report(name, value, unit, "", None, detail)

    def _report(self, name: str, value: float, unit: str, target: str, met: bool | None, detail: str) -> None:
        if met is not None:
            self.verdicts.append(met)
        verdict = {True: "met", False: "MISSED", None: ""}[met]
        print(f"{name:<48}{value:9.2f} {unit:<7}{target:<20}{verdict:<8}{detail}".rstrip(), flush=True)
