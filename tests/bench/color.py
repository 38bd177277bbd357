"""colorize on the ground, against snow."""
from harness import Bench

SAMPLES = 2049
COVER = """<weights id="cover" in="ground">
    <layer name="grass"/> <layer name="forest" height="-2000 0" height-blend="400"/> <layer name="tundra" height="300" height-blend="200"/>
    <layer name="scree" slope="30"/> <layer name="rock" slope="40"/> <layer name="snow" height="500"/></weights>"""
NODES = ['<snow id="it" in="ground"/>', COVER + '<channel id="it" in="cover"/>',
         COVER + '<colorize id="color" in="cover" ground="ground"/><channel id="it" in="color"/>']


def bench_colorize(bench: Bench) -> None:
    """The time of its six weights is taken off, and so is that of reading the map."""
    for spacing in (2, 16, 1024):
        size = spacing * (SAMPLES - 1)
        ground = f'<perlin id="n" wavelength="{size / 2}" amplitude="900"/><write in="n" file="map.r32"/>'
        bench.run(bench.orograph(ground, samples=SAMPLES, size=size, threads=2))
        read = f'<read id="ground" file="map.r32" samples="{SAMPLES}" spacing="{spacing}"/>'
        graphs = [read + nodes for nodes in NODES] + [read.replace('"ground"', '"it"')]
        snow, weights, both, reading = bench.race(*(bench.orograph(f'{nodes}<stats in="it" file="it.json"/>', samples=SAMPLES, size=size,
                                                                   threads=1) for nodes in graphs))
        bench.at_most(f"colorize at {spacing} m, against snow", (both - weights) / (snow - reading), 1,
                      detail=f"{both - weights:.3f} s against {snow - reading:.3f} s")
