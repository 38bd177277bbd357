"""orograph report, as a browser shows it."""
import base64
import io
import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from project import need

NODES = """<param name="p" type="string" default="&lt;/script>&lt;blink>"/>
<perlin id="hills&lt;b>" wavelength="500"/><volcano id="peak" in="hills&lt;b>" radius="400" height="300"/><weights id="w" in="peak"/>
<triangulate id="m" in="peak"/><voronoi id="v" cell="200"/><scatter id="dots" count="7"/>
<write in="peak" file="h.png"/><preview in="peak" weights="w" file="p.png"/><write in="peak" file="%x_%y.r16" tile="3"/>"""

# Drags across the canvas, and puts how much of it was ground, how much then changed, and how much was sea into the title.
DRAG = """<script>
const view = document.getElementById("orbit"), context = view.getContext("webgl2");
function pixels() {
  const all = new Uint8Array(4 * view.width * view.height);
  context.readPixels(0, 0, view.width, view.height, context.RGBA, context.UNSIGNED_BYTE, all);
  return Array.from(new Uint32Array(all.buffer));
}
addEventListener("load", () => {
const before = pixels(), sea = before.filter((pixel) => (pixel >> 16 & 255) > 2 * (pixel & 255));
view.dispatchEvent(new PointerEvent("pointerdown", {clientX: 0}));
dispatchEvent(new PointerEvent("pointermove", {clientX: 150}));
document.title = [before.filter(Boolean).length, pixels().filter((pixel, i) => pixel != before[i]).length, sea.length]
  .map((n) => n / before.length).join(" ");
});
</script>"""


def report(project, *flags):
    project.call("report", project.save(NODES), "-o", "out/r.html", *flags)
    assert os.listdir(project.out) == ["r.html"]
    return (project.out / "r.html").read_text()


def pictures(page):
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(data)))) for data in re.findall(r'data:image/png;base64,([^"]*)', page)]


def test_every_node_has_a_picture_a_range_and_a_time(project):
    page = report(project)
    heights = project.raster(NODES, "peak")
    assert len(pictures(page)) - 1 == page.count('class="node"') == 9 and all(picture.std() > 1 for picture in pictures(page))
    assert f"{heights.min():.5g} to {heights.max():.5g}" in page and "32768 triangles" in page and "7 points" in page
    assert page.count(" ms<") == 8 and page.count("not run") == 1
    assert "<blink>" not in page and "<b>" not in page and not re.search(r'(src|href)="(?!data:)', page)


def test_seeds_give_a_contact_sheet(project):
    sheet = pictures(report(project, "--seeds", "3..6").split("<h2>Seeds")[1])
    assert len({picture.tobytes() for picture in sheet}) == 4


def test_the_3d_view_has_the_sea_and_the_colors_of_the_preview(project):
    nodes = """<param name="tide" default="20"/><expr id="ramp" formula="x / 10"/>
        <colorize id="red" in="ramp"><stop at="0" color="#f00"/></colorize>
        <preview in="ramp" colors="red" sea-level="{2 * tide}" view="oblique" height="40" width="60" file="p.png"/>"""
    project.call("report", project.save(nodes), "-o", "r.html")
    page = (project.folder / "r.html").read_text()
    draped = pictures(page)[0][..., :3]
    assert draped[500, 100].argmax() == 2 and draped[500, 900].argmax() == 0
    row = np.frombuffer(base64.b64decode(re.search(r'data-heights="([^"]*)', page)[1]), "<u2")[:385]
    assert abs((row == 0).mean() - 40 / 102.4) < 0.01 and row[-1] == 65535


@pytest.mark.plain
def test_the_3d_view_draws_and_orbits(project):
    (project.folder / "dragged.html").write_text(report(project) + DRAG)
    flags = """--headless --use-angle=swiftshader --enable-unsafe-swiftshader --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --window-size=1000,800 --dump-dom""".split() + ["--no-sandbox"] * (os.geteuid() == 0)
    shown = subprocess.run([need("chromium"), *flags, f"--user-data-dir={project.folder}/profile", project.folder / "dragged.html"],
                           capture_output=True, text=True, timeout=200).stdout
    ground, changed, sea = map(float, re.search(r"<title>(.*?)</title>", shown)[1].split())
    assert 0.1 < ground < 0.9 and changed > ground / 2 and ground / 20 < sea < 0.8 * ground
