"""Draws each landscape from above and from eye level."""
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OROGRAPH = os.environ.get("OROGRAPH", str(ROOT / "build/orograph"))

# Where to stand and where to look, as attributes of the preview.
VIEWS = {
    "alps": 'eye="2080 3296" heading="331" sun="235"',
    "desert": 'eye="2512 3696" heading="328" sun="225"',
    "highlands": 'eye="3104 752" heading="264" sun="170"',
    "hills": 'eye="2688 3696" heading="295" sun="195"',
    "piedmont": 'eye="544 2528" heading="16" sun="270"',
    "ranges": 'eye="3104 752" heading="264" sun="150"',
}

GRAPH = """<graph version="2">
  <world size="4096" samples="2049" seed="1"/>
  <use id="land" graph="landscape-{name}.xml"/>
  <preview in="land" colors="land.color" sun-height="40" width="1024" file="landscape-{name}.png"/>
  <preview in="land" colors="land.color" view="eye" {view} eye-height="6" width="1280" file="landscape-{name}-eye.png"/>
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
