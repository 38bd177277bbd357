"""Draws each landscape from above and from eye level."""
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OROGRAPH = os.environ.get("OROGRAPH", str(ROOT / "build/orograph"))

# Where to stand and where to look, as attributes of the preview.
VIEWS = {
    "alps": 'eye="1500 3900" heading="20" sun="250" eye-height="25"',
    "desert": 'eye="600 3000" heading="60" sun="190" eye-height="160"',
    "highlands": 'eye="3700 1400" heading="250" sun="170" eye-height="40"',
    "hills": 'eye="700 1300" heading="110" sun="215" eye-height="80"',
    "piedmont": 'eye="1800 3300" heading="0" sun="260" eye-height="40"',
    "ranges": 'eye="1200 3800" heading="25" sun="150" eye-height="160"',
}

GRAPH = """<graph version="2">
  <world size="4096" samples="2049" seed="1"/>
  <use id="land" graph="landscape-{name}.xml"/>
  <preview in="land" colors="land.color" sun-height="40" width="1024" file="landscape-{name}.png"/>
  <preview in="land" colors="land.color" view="eye" {view} width="1280" file="landscape-{name}-eye.png"/>
</graph>"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, view in VIEWS.items():
            Path(folder, "graph.xml").write_text(GRAPH.format(name=name, view=view))
            subprocess.run([OROGRAPH, "run", "graph.xml", "-I", ROOT / "graphs/lib", "-q"], cwd=folder, check=True)
        for picture in Path(folder).glob("*.png"):
            subprocess.run(["convert", picture, "-strip", "-quality", "78", ROOT / f"docs/images/{picture.stem}.jpg"], check=True)


if __name__ == "__main__":
    main()
