"""Adaptive meshes against delatin. Both read the same heights; only we also write the mesh."""
import json
import struct
from pathlib import Path

from harness import HERE, Bench, Missing

SAMPLES = 2049
NOISE = '<perlin id="ground" wavelength="4096" amplitude="600" octaves="10"/>'
ERODED = '<perlin id="noise" wavelength="4096" amplitude="600" octaves="10"/><erode id="ground" in="noise"/>'


def triangles(glb: Path) -> int:
    data = glb.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    return int(json.loads(data[20:20 + length])["accessors"][-1]["count"]) // 3


def against_delatin(bench: Bench, name: str, ground: str) -> None:
    node = bench.need("node", "nodejs")
    if not (HERE.parent / "node_modules/delatin").is_dir():
        raise Missing("delatin (npm install --prefix tests)")
    bench.run(bench.orograph(ground + '<write in="ground" file="ground.r32"/><stats in="ground" file="ground.json"/>',
                             samples=SAMPLES, threads=2))
    stats = json.loads((bench.folder / "ground.json").read_text())
    error = 0.005 * (stats["max"] - stats["min"])
    peer = [node, str(HERE / "delatin.mjs"), "ground.r32", str(error)]
    job = bench.orograph(f'<read id="ground" file="ground.r32"/><triangulate id="mesh" in="ground" max-error="{error}"/>'
                         '<write in="mesh" file="mesh.glb"/>', samples=SAMPLES, threads=2)
    ours, theirs = bench.race(job, peer)
    bench.faster(f"adaptive mesh of {name}, against delatin", ours, theirs, target=7)
    our_count, their_count = triangles(bench.folder / "mesh.glb"), int(bench.run(peer))
    bench.at_most("its triangles, against delatin's", our_count / their_count, 1.1,
                  detail=f"{our_count} against {their_count}")


def bench_mesh_of_noise(bench: Bench) -> None:
    against_delatin(bench, "noise", NOISE)


def bench_mesh_of_valleys(bench: Bench) -> None:
    against_delatin(bench, "valleys", ERODED)
