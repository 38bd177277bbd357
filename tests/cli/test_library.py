"""The sub-graphs of graphs/lib do what their help says."""
from xml.etree import ElementTree

import numpy as np
import pytest
from project import ROOT

LIBRARY = sorted((ROOT / "graphs/lib").glob("*.xml"))
HILLS = '<perlin id="hills" wavelength="2500" amplitude="400" offset="500"/>'
Y, X = np.mgrid[:129, :129] * 64.0


def used(project, graph, attributes="", port="it", before="", **world):
    return project.raster(f'{before}<use id="it" graph="{graph}.xml" {attributes}/>', port, size=8192, **world)


@pytest.mark.parametrize("path", LIBRARY, ids=lambda path: path.stem)
def test_everything_has_help(path):
    graph = ElementTree.parse(path).getroot()
    assert all(element.get("doc") for element in [graph, *graph] if element.tag in ("graph", "param", "input", "output"))


@pytest.mark.parametrize("path", LIBRARY, ids=lambda path: path.stem)
@pytest.mark.parametrize("end", ["min", "max"])
def test_parameters_are_valid_to_the_ends_of_their_ranges(project, path, end):
    bounds = [(param.get("name"), param.get(end)) for param in ElementTree.parse(path).iter("param")]
    needed = {port.get("name"): "cover" if port.get("type") == "layers" else "hills"
              for port in ElementTree.parse(path).findall("input") if not port.get("default") and not port.get("optional")}
    edges = " ".join(f'{name}="{source}"' for name, source in {"in": "hills", **needed}.items())
    uses = [f'<use id="u{k}" graph="{path.name}" {edges} seed="{k}" {name}="{bound}"/>'
            for k, (name, bound) in enumerate(bounds) if bound and "{" not in bound]
    project.call("check", project.save(HILLS + '<biomes id="cover" temperature="9" rain="1"/>' + "".join(uses) + '<write in="hills" file="a.r32"/>', size=8192))


@pytest.mark.parametrize("seed", range(4))
def test_an_island_stays_within_its_radius(project, seed):
    attributes = f'x="3000" radius="2500" raggedness="1" depth="70" in="300" seed="{seed}"'
    mask, heights = (used(project, "island-mask", attributes, port) for port in ("it", "it.height"))
    distance = np.hypot(X - 3000, Y - 4096)
    assert not mask[distance >= 2500].any() and 0.25 < (heights > 0)[distance < 2500].mean() < 0.75
    assert np.allclose(heights, 370 * mask - 70, atol=1e-3)


def test_a_range_runs_along_its_angle_and_leaves_the_plain_alone(project):
    heights = used(project, "mountain-range", 'in="50" angle="90" length="7000" width="3000" height="800" winding="0"')
    assert (heights[:, :36] == 50).all() and (heights[:, -36:] == 50).all()
    assert heights[32:97, 64].min() > 300 and 650 < heights.max() - 50 < 1100


def test_craters_keep_to_their_sizes_and_to_the_density_mask(project):
    heights = used(project, "crater-field", 'largest="400" smallest="40" count="300" density="west" in="20"',
                   before='<expr id="west" formula="lt(x, 3000)"/><write in="it.craters" file="craters.csv"/>')
    sizes = [float(row["size"]) for row in project.rows("craters.csv")]
    assert len(sizes) == 300 and 40 <= min(sizes) and max(sizes) <= 160
    assert (heights[:, 70:] == 20).all() and heights.min() < 0 and heights.max() > 25


def test_rivers_run_downhill_to_the_sea(project):
    before = (HILLS + '<use id="isle" graph="island-mask.xml" in="hills"/><write in="isle.height" file="before.r32"/>'
              '<write in="it.paths" file="rivers.csv"/><write in="it.water" file="water.obj"/><write in="it.wet" file="wet.r32"/>'
              '<write in="it.falls" file="falls.csv"/>')
    heights = used(project, "river-system", 'in="isle.height" count="10" width="80"', before=before)
    rivers, cut = project.lines("rivers.csv"), project.floats("before.r32", 129) - heights
    assert len(rivers) == 10 and all((np.diff(river[:, 2]) <= 0).all() for river in rivers)
    assert min(river[-1, 2] for river in rivers) <= 0 and cut.min() == 0 and cut.max() > 3
    assert len(project.mesh("water.obj")[1]) and 0 < project.floats("wet.r32", 129).mean() < 0.2


def splat(project, formula, attributes=""):
    project.run(f'<expr id="ground" formula="{formula}"/><use id="it" graph="standard-splat.xml" in="ground" {attributes}/>'
                '<write in="it" file="%n.r32"/>', size=8192)
    return {name: project.floats(f"{name}.r32", 129) for name in "grass forest tundra sand scree rock snow".split()}


def test_cover_follows_height_and_slope(project):
    cover = splat(project, "x / 4 - 100", 'snow_line="1500" tree_line="700"')
    assert np.allclose(sum(cover.values()), 1, atol=1e-5)
    assert cover["sand"][:, :6].min() == 1 and cover["snow"][:, -3:].min() == 1 and cover["tundra"][:, 75].mean() > 0.9
    assert (cover["grass"] + cover["forest"])[:, 10:25].min() > 0.99
    assert splat(project, "2 * x")["rock"].min() == 1


@pytest.mark.parametrize("share", [0, 0.25, 0.5, 0.75, 1])
def test_forest_is_about_the_share_asked_for(project, share):
    assert splat(project, "50 + x / 10000", f'forest="{share}"')["forest"].mean() == pytest.approx(share, abs=0.1)


@pytest.mark.parametrize("graph, attributes", [("island-mask", 'x="8192"'), ("mountain-range", 'x="8192"'), ("standard-splat", 'in="hills"')])
def test_chunks_of_an_endless_world_meet(project, graph, attributes):
    before, port = HILLS + ('<channel id="c" in="it" name="forest"/>' if "splat" in graph else ""), "c" if "splat" in graph else "it"
    west, east = (used(project, graph, attributes, port, before, margin="auto", origin=f"{x} 0") for x in (0, 8192))
    assert west[:, -1].std() > 0 and (west[:, -1] == east[:, 0]).all()
