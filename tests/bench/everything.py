"""Every node, reader and writer that the program lists, through the command, Python and the npm package.

Figures are milliseconds of processor time on one thread, from one run each. Python and Node are not charged for their start.
"""
import gzip
import json
import resource
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from harness import HERE, OROGRAPH, Bench, Failed

sys.path.insert(0, str(OROGRAPH.parent / "python"))
import orograph  # noqa: E402

PACKAGE = HERE.parents[1] / "build-web/package"
SMALL, MIDDLE, LARGE = 65, 257, 1025  # samples a side
FACTOR = 8  # by which an attribute is made larger or smaller
PATIENCE_SECONDS = 20  # of processor time
MOST_FOREIGN_FEATURES = 5000  # GDAL takes minutes to write many as KML

# As a module's index gives them.
TYPE_BITS = {"heightmap": 1, "layers": 2, "mesh": 4, "paths": 8, "points": 16}
READERS = {"heightmap": '<read id="it" file="{}" range="0 900" size="8192"/>', "paths": '<read-paths id="it" file="{}"/>',
           "points": '<read-points id="it" file="{}"/>'}

# What gdal_translate needs besides an ending. SRTM's tiles have one size.
GDAL_FLAGS = {"hgt": "-ot Int16 -outsize 1201 1201 -a_srs EPSG:4326 -a_ullr -0.000416667 1.000416667 1.000416667 -0.000416667",
              "txt": "-of XYZ", "csv": "-of XYZ -co COLUMN_SEPARATOR=,", "tsv": "-of XYZ", "flt": "-of EHdr",
              "bip": "-of ENVI -co INTERLEAVE=BIP", "bsq": "-of ENVI", "bmp": "-ot Byte -scale",
              "webp": "-ot Byte -scale -b 1 -b 1 -b 1", "ter": "-of Terragen -co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=900",
              "dem": "-of USGSDEM -a_srs EPSG:32632"}
# What an archive holds.
PACKED = {("zip", "heightmap"): "asc", ("gz", "heightmap"): "asc", ("zip", "paths"): "gpkg", ("zip", "points"): "gpkg",
          ("kmz", "paths"): "kml", ("kmz", "points"): "kml"}
IN_DEGREES = ("gpx", "kml", "kmz")


@dataclass(frozen=True)
class Job:
    """`port` is what a library reads, and the command writes. Without one, all run the graph's own writers."""
    nodes: str
    port: str | None = None

    def text(self, samples: int) -> str:
        return f'<graph version="2"><world size="8192" samples="{samples}"/>{self.nodes}</graph>'


@dataclass(frozen=True)
class Row:
    name: str
    small: Job
    large: Job
    middle_ms: float | None = None  # of the command
    remark: str = ""


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def is_raster(graph: orograph.Graph, port: str) -> bool:
    return graph.port(port).type in ("heightmap", "layers")


def with_writer(bench: Bench, job: Job) -> Job:
    if not job.port:
        return job
    kind = orograph.loads(job.text(SMALL), bench.folder).port(job.port).type
    ending = {"heightmap": "r32", "layers": "tif", "mesh": "ply"}.get(kind, "csv")
    return Job(job.nodes + f'<write in="{job.port}" file="result.{ending}"/>')


def command_ms(bench: Bench, job: Job, samples: int, may_refuse: bool = False) -> float:
    (bench.folder / "job.xml").write_text(job.text(samples))
    start = children_seconds()
    done = subprocess.run([OROGRAPH, "run", "job.xml", "-j", "1", "-o", "out"], cwd=bench.folder, capture_output=True, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE_SECONDS, PATIENCE_SECONDS)))
    shutil.rmtree(bench.folder / "out", ignore_errors=True)  # or the next run would compare its files with these
    if done.returncode == -signal.SIGKILL:
        return float("inf")
    if done.returncode not in ((0, 1, 3) if may_refuse else (0,)):
        raise Failed(f"{job.nodes}: exit {done.returncode}\n{done.stderr[-2000:]}")
    return 1e3 * (children_seconds() - start)


def python_ms(bench: Bench, job: Job, samples: int) -> float:
    start = time.process_time()
    graph = orograph.loads(job.text(samples), bench.folder, context=orograph.Context(threads=1))
    if not job.port:
        graph.write(bench.folder / "out")
    elif is_raster(graph, job.port):
        graph.read(job.port)
    else:
        graph.geometry(job.port)
    spent = time.process_time() - start
    shutil.rmtree(bench.folder / "out", ignore_errors=True)
    return 1e3 * spent


def npm_ms(bench: Bench, rows: list[Row]) -> Iterator[float | None]:
    """Of each row's small job and its large one. None stands for a format that the package lacks, or for no package."""
    jobs = [{"text": job.text(samples), "port": job.port} for row in rows for job, samples in ((row.small, SMALL), (row.large, LARGE))]
    if not PACKAGE.exists() or not shutil.which("node"):
        print("The npm package is left out: install nodejs, and run tools/package npm.")
        return iter([None] * len(jobs))
    (bench.folder / "jobs.json").write_text(json.dumps(jobs))
    return iter(json.loads(bench.run(["node", HERE / "everything.mjs", PACKAGE, "jobs.json"])))


def print_table(bench: Bench, title: str, rows: list[Row]) -> None:
    in_node = npm_ms(bench, rows)
    print(f"{title:<24}{f'{SMALL}²: command':>14}{'Python':>8}{'npm':>8}{f'{LARGE}²: command':>16}{'Python':>8}{'npm':>8}")
    for row in rows:
        line, command = f"{row.name:<24}", 0.0
        for job, samples, width in ((row.small, SMALL, 14), (row.large, LARGE, 16)):
            command, npm = command_ms(bench, with_writer(bench, job), samples), next(in_node)
            line += f"{command:{width}.0f}{python_ms(bench, job, samples):8.0f}{'-' if npm is None else round(npm):>8}"
        if row.middle_ms:
            line += f"{command / row.middle_ms:6.1f} x that at {MIDDLE}²"
        print(line + row.remark, flush=True)


def example_of(node: dict[str, Any], changes: dict[str, str]) -> Job:
    """Its example, as far as the last node of its type."""
    elements = [each for each in ElementTree.fromstring(node["example"]) if each.tag != "world"]
    last = max(k for k, each in enumerate(elements) if each.tag == node["name"])
    elements[last].attrib.update(changes)
    has_output = any(attribute["role"] == "output" for attribute in node["attributes"])
    return Job("".join(ElementTree.tostring(each, encoding="unicode") for each in elements[:last + 1]),
               elements[last].get("id") if has_output else None)


def variations(node: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Each count made larger, and each length both larger and smaller, one at a time."""
    given = ElementTree.fromstring(node["example"]).findall(node["name"])[-1].attrib
    for attribute in node["attributes"]:
        is_count = attribute["role"] == "integer"
        usual = given.get(attribute["name"], attribute.get("default", ""))
        if usual.replace(".", "", 1).isdigit() and float(usual) > 0 and (is_count or attribute.get("unit") == "m"):
            for factor in (FACTOR,) if is_count else (FACTOR, 1 / FACTOR):
                yield {attribute["name"]: f"{min(float(usual) * factor, float(attribute.get('max', 'inf'))):.10g}"}


def node_row(bench: Bench, node: dict[str, Any]) -> Row:
    job = example_of(node, {})
    written = with_writer(bench, job)
    writer = written.nodes.removeprefix(job.nodes)
    usual = command_ms(bench, written, MIDDLE)
    remark = ""
    times = [(command_ms(bench, Job(example_of(node, change).nodes + writer), MIDDLE, may_refuse=True), list(change.items())[0])
             for change in variations(node)]
    if times:
        slowest, (name, value) = max(times)
        remark = f'; {slowest / usual:4.1f} x with {name}="{value}"'
        bench.verdicts.append(slowest < float("inf"))
    return Row(node["name"], job, job, usual, remark)


def bench_nodes(bench: Bench) -> None:
    """Each node's example, with what feeds it. An attribute that takes past all patience is a miss."""
    inputs = HERE.parents[1] / "docs/figures/inputs"
    shutil.copytree(inputs, bench.folder, dirs_exist_ok=True)
    bench.run([OROGRAPH, "run", "make.xml"])
    nodes = json.loads(bench.run([OROGRAPH, "nodes", "--json"]))
    print_table(bench, "Node", [node_row(bench, node) for node in nodes])


def source(kind: str, samples: int) -> str:
    """Nodes whose `it` has a value for each sample, or a point for each tenth."""
    ground = '<perlin id="{}" wavelength="1700" offset="450" amplitude="250"/>'
    if kind == "heightmap":
        return ground.format("it")
    return ground.format("g") + {"layers": '<normals id="it" in="g"/>', "mesh": '<triangulate id="it" in="g"/>',
                                 "paths": '<contours id="it" in="g" interval="70"/>',
                                 "points": f'<scatter id="it" in="g" count="{samples ** 2 // 10}"/>'}[kind]


def formats() -> Iterator[tuple[str, str, bool, bool]]:
    """Each ending with each type, and whether it is read and written, from the index of the modules."""
    found: dict[tuple[str, str], tuple[bool, bool]] = {}
    for line in (OROGRAPH.parent / "plugins/.libs/index").read_text().splitlines():
        if len(fields := line.split("\t")) == 6:
            for ending in fields[2].split():
                for kind, bit in TYPE_BITS.items():
                    is_read, is_written = found.get((ending, kind), (False, False))
                    found[ending, kind] = is_read or bool(int(fields[4]) & bit), is_written or bool(int(fields[5]) & bit)
    return ((ending, kind, *ways) for (ending, kind), ways in found.items())


def writing(kind: str, samples: int, name: str) -> Job:
    return Job(source(kind, samples) + f'<write in="it" file="{name}"/>')


def bench_writers_of_files(bench: Bench) -> None:
    rows = [Row(f"{kind} as .{ending}", writing(kind, SMALL, f"it.{ending}"), writing(kind, LARGE, f"it.{ending}"))
            for ending, kind, _, is_written in formats() if is_written]
    print_table(bench, "Writer", rows)


def pack(bench: Bench, ending: str, kind: str, samples: int, name: str) -> None:
    inner = bench.folder / f"{kind}-{samples}-{PACKED[ending, kind]}.{PACKED[ending, kind]}"
    if not inner.exists():
        convert(bench, PACKED[ending, kind], kind, samples, inner.name)
    if ending == "gz":
        (bench.folder / name).write_bytes(gzip.compress(inner.read_bytes(), 1))
    else:
        with zipfile.ZipFile(bench.folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(inner, inner.name)


def convert(bench: Bench, ending: str, kind: str, samples: int, name: str) -> None:
    """Makes a file of a format that we do not write, from one that we do."""
    is_tabbed = kind != "heightmap" and ending in ("tsv", "txt")
    own = f"{kind}-{samples}.{'tif' if kind == 'heightmap' else 'csv' if is_tabbed else 'geojson'}"
    if not (bench.folder / own).exists():
        bench.run(bench.orograph(writing(kind, samples, own).nodes, samples=samples, threads=1))
    if is_tabbed:
        (bench.folder / name).write_text((bench.folder / own).read_text().replace(",", "\t"))
    elif kind == "heightmap":
        bench.run([bench.need("gdal_translate", "gdal-bin"), "-q", *GDAL_FLAGS.get(ending, "").split(), own, name])
    else:
        flags = ["-s_srs", "EPSG:3857", "-t_srs", "EPSG:4326", "-select", ""] if ending in IN_DEGREES else []
        bench.run([bench.need("ogr2ogr", "gdal-bin"), "-q", "-limit", str(MOST_FOREIGN_FEATURES), *flags, name, own])


def reading(bench: Bench, ending: str, kind: str, is_written: bool, samples: int) -> Job | None:
    """None if GDAL knows no such ending, or makes something else under it."""
    name = "N00E000.hgt" if ending == "hgt" else f"{kind}-{samples}-{ending}.{'asc.gz' if ending == 'gz' else ending}"
    job = Job(READERS[kind].format(name).replace("/>", ' center="4096 4096"/>' if ending in IN_DEGREES else "/>"), "it")
    if is_written:
        bench.run(bench.orograph(writing(kind, samples, name).nodes, samples=samples, threads=1))
        return job
    try:
        (pack if (ending, kind) in PACKED else convert)(bench, ending, kind, samples, name)
        python_ms(bench, job, SMALL)
    except (Failed, orograph.Error):
        return None
    return job


def bench_readers_of_files(bench: Bench) -> None:
    rows, untried = [], []
    for ending, kind, is_read, is_written in formats():
        small = reading(bench, ending, kind, is_written, SMALL) if is_read and kind in READERS else None
        large = reading(bench, ending, kind, is_written, LARGE) if small else None
        if small and large:
            rows.append(Row(f"{kind} from .{ending}", small, large))
        elif is_read:
            untried.append(f"{kind} from .{ending}")
    print_table(bench, "Reader", rows)
    if untried:
        print("No file could be made for", ", ".join(untried))
