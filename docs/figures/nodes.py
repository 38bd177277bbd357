"""Draws docs/images/nodes: for each node, the picture that its own example writes."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PICTURES = HERE.parent / "images/nodes"
OROGRAPH = os.environ.get("OROGRAPH", str(HERE.parents[1] / "build/orograph"))


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    for old in PICTURES.iterdir():
        old.unlink()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([OROGRAPH, "run", HERE / "inputs/make.xml"], cwd=folder, check=True)
        for node in json.loads(subprocess.check_output([OROGRAPH, "nodes", "--json"])):
            Path(folder, "example.xml").write_text(node["example"])
            subprocess.run([OROGRAPH, "run", "example.xml", "-o", node["name"]], cwd=folder, check=True)
            subprocess.run(["convert", f'{node["name"]}/example.png', "-resize", "384x384", "-strip", "-quality", "80",
                            PICTURES / f'{node["name"]}.jpg'], cwd=folder, check=True)


if __name__ == "__main__":
    main()
