"""orograph report."""
import base64
import io
import os
import re

import numpy as np
from PIL import Image

NODES = """<param name="p" type="string" default="&lt;/script>&lt;blink>"/>
<perlin id="hills&lt;b>" wavelength="500"/><volcano id="peak" in="hills&lt;b>" radius="400" height="300"/><weights id="w" in="peak"/>
<triangulate id="m" in="peak"/><voronoi id="v" cell="200"/><scatter id="dots" count="7"/>
<write in="peak" file="h.png"/><preview in="peak" weights="w" file="p.png"/><write in="peak" file="%x_%y.r16" tile="3"/>"""


def report(project, *flags):
    project.call("report", project.save(NODES), "-o", "out/r.html", *flags)
    assert os.listdir(project.out) == ["r.html"]
    return (project.out / "r.html").read_text()


def pictures(page):
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(data)))) for data in re.findall(r'data:image/png;base64,([^"]*)', page)]


def test_every_node_has_a_picture_a_range_and_a_time(project):
    page = report(project)
    heights = project.raster(NODES, "peak")
    assert len(pictures(page)) - 8 == page.count('class="node"') == 9 and all(picture.std() > 1 for picture in pictures(page))
    assert f"{heights.min():.5g} to {heights.max():.5g}" in page and "32768 triangles" in page and "7 points" in page
    assert page.count(" ms<") == 8 and page.count("not run") == 1
    assert "<blink>" not in page and "<b>" not in page and not re.search(r'(src|href)="(?!data:|#)', page)


def test_seeds_give_a_contact_sheet(project):
    sheet = pictures(report(project, "--seeds", "3..6").split("<h2>Seeds")[1])
    assert len({picture.tobytes() for picture in sheet}) == 4


def test_the_result_has_the_sea_and_the_colors_of_the_preview_from_all_sides(project):
    nodes = """<param name="tide" default="20"/><expr id="ramp" formula="x / 10"/>
        <colorize id="red" in="ramp"><stop at="0" color="#f00"/></colorize>
        <preview in="ramp" colors="red" sea-level="{2 * tide}" view="oblique" height="40" width="60" file="p.png"/>"""
    project.call("report", project.save(nodes), "-o", "r.html")
    views = pictures((project.folder / "r.html").read_text())[:8]
    for view, sides in ((views[0], [2, 0]), (views[4], [0, 2])):
        assert [view[260, 300, :3].argmax(), view[260, 700, :3].argmax()] == sides


def test_nodes_within_a_sub_graph_have_pictures_too(project):
    project.save('<perlin id="deep"/><weights id="w" in="deep"/><output name="cover" from="w"/>', "inner.xml")
    project.call("report", project.save('<use id="u" graph="inner.xml"/>'), "-o", "{o}/r.html")
    page = (project.folder / "{o}/r.html").read_text()
    assert "u/deep" in page and [picture.std() > 1 for picture in pictures(page)] == [True, True]
