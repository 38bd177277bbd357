"""Draws the pictures of docs/level.md from the level itself: its steps, views from its road and river, and its edits."""
import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OROGRAPH = os.environ.get("OROGRAPH", str(ROOT / "build/orograph"))
LEVEL = re.sub(r"<(export|write|preview) .*|</graph>", "", (ROOT / "graphs/valley-level.xml").read_text())
STEPS = ('in="ridge"', 'in="eroded"', 'in="river" water="water"', 'in="ground" water="water" paths="ground.paths"')
# Where the page's edits are, and how large. A pixel of their picture is 6.3 m.
EDITS = ((480, 2330, 400), (1510, 530, 400), (3110, 3020, 400), (1950, 2000, 180))
LINES = '<write in="ground.paths" file="road.csv"/><write in="river.paths" file="river.csv"/>'


def draw(folder: Path, nodes: str, samples: int) -> None:
    (folder / "level.xml").write_text(f"{LEVEL}{nodes}</graph>")
    subprocess.run([OROGRAPH, "run", "level.xml", "--samples", str(samples), "-q"], cwd=folder, check=True)


def view_along(folder: Path, line: str, share: float, ahead: int) -> str:
    """From the point that is `share` of the way along a line, to one further on."""
    rows = list(csv.DictReader((folder / f"{line}.csv").read_text().splitlines()))
    eye, focus = (rows[int(share * len(rows)) + k] for k in (0, ahead))
    return f"""<preview in="ground" weights="cover" points="props" water="water" sea-level="0" view="eye" width="800"
        eye="{eye['x']} {eye['y']}" focus="{focus['x']} {focus['y']}" eye-height="2.5" file="level-{line}.png"/>"""


def draw_edits(folder: Path) -> None:
    """The whole level, before and after the page's edits."""
    sys.path.insert(0, str(ROOT / "tests/cli"))
    from test_level import with_the_pages_edits
    view = '<preview in="ground" weights="cover" water="water" paths="ground.paths" sea-level="0" width="640" file="map.png"/>'
    graph, before, after = folder / "level.xml", folder / "before.png", folder / "map.png"
    draw(folder, view, 1009)
    after.rename(before)
    subprocess.run([OROGRAPH, "pin", graph, "way", "--samples", "1009"], check=True)
    graph.write_text(with_the_pages_edits(graph.read_text()))
    subprocess.run([OROGRAPH, "run", graph, "--samples", "1009", "-q"], cwd=folder, check=True)
    rings = " ".join(f"ellipse {x / 6.3},{y / 6.3} {radius / 6.3},{radius / 6.3} 0,360" for x, y, radius in EDITS)
    subprocess.run(["convert", before, after, "-fill", "none", "-stroke", "white", "-draw", rings, "+append",
                    folder / "level-edits.png"], check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        draw(folder, LINES + "".join(f'<preview {step} sea-level="0" width="640" file="level-{number}.png"/>'
                                     for number, step in enumerate(STEPS, 1)), 2017)
        draw(folder, view_along(folder, "road", 0.47, 20) + view_along(folder, "river", 0.5, 8), 2017)
        draw_edits(folder)
        for picture in folder.glob("level-*.png"):
            subprocess.run(["convert", picture, "-strip", "-quality", "82", ROOT / f"docs/images/{picture.stem}.jpg"], check=True)


if __name__ == "__main__":
    main()
