"""scatter's kinds as plants."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

from project import ROOT

WOOD = """<scatter id="s" in="g" {}>
    <kind name="oak" spacing="20" glades="0.3"/><kind name="fern" spacing="6" under="birch oak"/>
    <kind name="birch" spacing="13" clumps="90"/><kind name="rock" spacing="6" density="0.2" tree-line="180"/></scatter>"""
HILLS = '<perlin id="g" wavelength="500" amplitude="60" octaves="3"/>'


def plant(project, nodes, port="s", **world):
    """Each kind's x, y, z and size."""
    project.run(nodes + f'<write in="{port}" file="p.csv"/>', "-I", ROOT / "graphs/lib", **world)
    found = {}
    for row in project.rows("p.csv"):
        found.setdefault(row["kind"], []).append([float(row[key]) for key in ("x", "y", "z", "size")])
    return {kind: np.array(points) for kind, points in found.items()}


def nearest(points, others, rank=1):
    return cKDTree(others[:, :2]).query(points[:, :2], [rank])[0]


def counts(points, cells=32):
    return np.histogram2d(*points[:, :2].T, cells, [[0, 1024]] * 2)[0]


@pytest.mark.parametrize("seed", [1, 2])
def test_each_kind_keeps_its_spacing_and_small_ones_stand_under_large(project, seed):
    found = plant(project, HILLS + WOOD.format(f'seed="{seed}"'))
    for kind, spacing in {"oak": 20, "birch": 13, "fern": 6}.items():
        assert spacing <= nearest(found[kind], found[kind], 2).min() < 1.02 * spacing
    assert nearest(found["birch"], found["oak"]).min() >= 6.5 and nearest(found["rock"], found["fern"]).min() >= 6
    reach = np.minimum(nearest(found["fern"], found["oak"]) / 20, nearest(found["fern"], found["birch"]) / 13)
    assert reach.max() <= 0.6 and nearest(found["fern"], found["oak"]).min() >= 3 and len(found["fern"]) > 2 * len(found["oak"])


def test_clumps_gather_a_kind_and_glades_are_shared(project):
    found = plant(project, """<scatter id="s" glade-size="100"><kind name="even" spacing="4" density="0.1"/>
        <kind name="clumped" spacing="4.1" density="0.1" clumps="100"/></scatter>""")
    even, clumped = counts(found["even"]), counts(found["clumped"])
    assert clumped.var() > 5 * even.var() and (clumped == 0).mean() > 0.08 and 0.7 < clumped.sum() / even.sum() < 1.3
    full, some, fewer = (plant(project, f'<scatter id="s" glade-size="60"><kind name="a" spacing="5" glades="{share}"/></scatter>')["a"]
                         for share in (0, 0.2, 0.5))
    assert len(some) / len(full) == pytest.approx(0.8, abs=0.06) and len(fewer) / len(full) == pytest.approx(0.5, abs=0.06)
    assert nearest(fewer, some).max() == 0 and nearest(full, some).max() > 15


def test_trees_thin_out_and_shrink_toward_the_tree_line(project):
    _, _, z, size = plant(project, """<expr id="g" formula="x"/><expr id="line" formula="800"/>
        <scatter id="s" in="g"><kind name="pine" spacing="5" tree-line="line" tree-line-blend="400"/></scatter>""")["pine"].T
    bands = np.histogram(z, 10, (0, 1000))[0]
    assert bands[:8] / bands[:4].mean() == pytest.approx([1, 1, 1, 1, 0.77, 0.4, 0.15, 0.02], abs=0.06) and z.max() < 800
    assert size == pytest.approx(0.4 + 0.6 * np.clip((800 - z) / 400, 0, 1), abs=1e-4)


def test_kinds_grow_in_their_biomes(project):
    found = plant(project, """<expr id="east" formula="x / 1024" as="mask"/><expr id="west" formula="1 - x / 1024" as="mask"/>
        <pack id="b"><layer name="wet" in="west"/><layer name="none" in="0"/><layer name="dry" in="east"/></pack>
        <scatter id="s" biomes="b"><kind name="fir" biomes="wet none" spacing="8"/><kind name="bush" biomes="dry" spacing="8"/>
        <kind name="never" biomes="none"/></scatter>""")
    assert set(found) == {"fir", "bush"} and found["fir"][:, 0].mean() == pytest.approx(1024 - found["bush"][:, 0].mean(), abs=20)
    assert found["fir"][:, 0].mean() == pytest.approx(1024 * 0.31, abs=20)


def test_chunks_hold_the_points_of_the_whole(project):
    (project.folder / "road.csv").write_text("path,x,y,width\n0,-300,130,10\n0,-3,120,10\n0,3,900,10\n")
    nodes = HILLS + '<read-paths id="road" file="road.csv"/>' + WOOD.format('avoid="road"')
    whole, west, east = (plant(project, nodes, margin="auto", size=size, samples=size // 4 + 1, origin=f"{x} 0")
                         for x, size in ((-256, 512), (-256, 256), (0, 256)))
    for kind, points in whole.items():
        assert set(map(tuple, points[points[:, 1] < 256, :2])) == set(map(tuple, np.vstack([west[kind], east[kind]])[:, :2]))
    project.assert_same_bits(nodes + '<write in="s" file="p.csv"/>', size=300)


FLORA = {"rainforest": "kapok palm fern bush", "savanna": "acacia bush grass", "desert": "cactus bush boulder",
         "shrubland": "bush oak boulder", "grassland": "grass bush oak boulder", "forest": "oak pine birch fern bush",
         "taiga": "spruce pine birch fern bush boulder", "tundra": "grass bush boulder", "rock": ""}


@pytest.mark.parametrize("biome, kinds", FLORA.items())
def test_each_biome_has_its_flora(project, biome, kinds):
    weights = "".join(f'<layer name="{name}" in="{int(name == biome)}"/>' for name in FLORA)
    nodes = f'<pack id="b">{weights}</pack><use id="f" graph="flora.xml" in="0" biomes="b"/>'
    assert set(plant(project, nodes, "f")) == set(kinds.split())


@pytest.mark.parametrize("scatter, kind, words", [
    ("", 'biomes="grass"', 'has no "biomes"'), ('biomes="w"', 'biomes="grass wood"', 'no layer "wood"'),
    ('biomes="w"', "", "no <kind> names"), ("", 'under="oak"', 'wider "spacing"'),
    ('count="5"', 'spacing="3"', "does not go with"), ("", 'spacing="0.01"', "limit")])
def test_mistakes_are_named(project, scatter, kind, words):
    nodes = f'<weights id="w" in="g"/><scatter id="s" {scatter}><kind name="oak" {kind}/></scatter><write in="s" file="p.csv"/>'
    assert words in project.error(HILLS + nodes, expect=None)
