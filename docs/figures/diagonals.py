#!/usr/bin/env python3
"""Draws docs/images/diagonals.jpg: one crater's rim, meshed by two rules and shaded flat."""
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[2]
GRAPH = """<graph version="2">
  <world size="1000" samples="49"/>
  <crater id="crater" x="500" y="500" radius="330" depth="70" rim="80" roughness="0"/>
  <triangulate id="mesh" in="crater" diagonal="{rule}"/>
  <write in="mesh" file="mesh.obj"/>
</graph>"""
WIDTH, HEIGHT, OVERSAMPLING = 520, 400, 3
TILT = np.radians(38)
SUN = np.array([-0.55, 0.7, 0.45])


def triangles(rule: str) -> NDArray[np.float64]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "graph.xml").write_text(GRAPH.format(rule=rule))
        program = Path(os.environ.get("OROGRAPH", ROOT / "build/orograph")).resolve()
        subprocess.run([program, "run", "graph.xml"], cwd=folder, check=True)
        rows = [line.split() for line in Path(folder, "mesh.obj").read_text().splitlines()]
    vertices = np.array([row[1:4] for row in rows if row[0] == "v"], np.float64)
    faces = [[int(corner.split("/")[0]) - 1 for corner in row[1:]] for row in rows if row[0] == "f"]
    return np.asarray(vertices[faces], np.float64)


def panel(rule: str) -> Image.Image:
    corners = triangles(rule) - np.array([500, 40, 500])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = 0.22 + 0.8 * (normals @ SUN / np.linalg.norm(normals, axis=1)).clip(0)
    screen = np.stack([corners[..., 0], corners[..., 2] * np.sin(TILT) - corners[..., 1] * np.cos(TILT)], -1)
    screen = (screen * WIDTH / 800 + [WIDTH / 2, HEIGHT * 0.44]) * OVERSAMPLING

    picture = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), "white")
    pen = ImageDraw.Draw(picture)
    for face in np.argsort(corners[..., 2].mean(1)):
        pen.polygon(screen[face].ravel().tolist(), tuple(int(part * light[face]) for part in (240, 224, 200)))
    pen.text((12 * OVERSAMPLING, 8 * OVERSAMPLING), rule, "black", ImageFont.truetype("DejaVuSansMono.ttf", 18 * OVERSAMPLING))
    return picture.reduce(OVERSAMPLING)


def main() -> None:
    figure = Image.new("RGB", (2 * WIDTH + 8, HEIGHT), "white")
    figure.paste(panel("fixed"), (0, 0))
    figure.paste(panel("highest-sum"), (WIDTH + 8, 0))
    figure.save(ROOT / "docs/images/diagonals.jpg", quality=85)


if __name__ == "__main__":
    main()
