"""snow, coast and dunes against erode of the same map."""
from harness import OROGRAPH, Bench, Command

SAMPLES = 2049


def against_erode(bench: Bench, node: str, size: int, amplitude: int) -> None:
    ground = f'<perlin id="ground" wavelength="3000" amplitude="{amplitude}"/><write in="ground" file="map.r32"/>'
    bench.run(bench.orograph(ground, samples=SAMPLES, size=size, threads=2))
    read = f'<read id="ground" file="map.r32" samples="{SAMPLES}" spacing="{size / (SAMPLES - 1)}"/>'
    graphs: list[Command] = []
    for name in (node, "erode"):
        graph = bench.folder / f"{name}.xml"
        graph.write_text(f'<graph version="2">{read}<{name} id="it" in="ground"/><stats in="it" file="it.json"/></graph>')
        graphs.append([OROGRAPH, "run", graph, "-j", "2"])
    ours, erode = bench.race(*graphs)
    bench.at_most(f"{node}'s time at {size / (SAMPLES - 1):g} m, against erode's", ours / erode, 1,
                  detail=f"{ours:.3f} s against {erode:.3f} s")


def bench_snow(bench: Bench) -> None:
    for size in (4096, 32768):
        against_erode(bench, "snow", size, amplitude=900)


def bench_dunes(bench: Bench) -> None:
    """This map is flat enough for sand everywhere."""
    for size in (4096, 32768):
        against_erode(bench, "dunes", size, amplitude=30)
