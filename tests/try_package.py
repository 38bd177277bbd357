#!/usr/bin/python3
"""Uses an installed orograph as a newcomer would, and prints what every package must agree on.

    try_package.py GALLERY COMMAND...

It works in the current folder, which must hold feet.tif: heights on a grid of 100 US survey feet.
"""
import hashlib
import json
import signal
import struct
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

SURVEY = """<graph version="2"><read id="land" file="feet.tif" height-unit="m"/>
<stats in="land" file="land.json"/><write in="land" file="land.r32"/><write in="land" file="land.exr"/></graph>"""


def print_hashes(folder: str, pattern: str) -> None:
    (file, *others) = sorted(Path(folder).glob(pattern))
    for file in (file, *others):
        print(hashlib.sha256(file.read_bytes()).hexdigest()[:16], file)


def try_gallery(command: list[str], gallery: str) -> None:
    subprocess.run([*command, "run", f"{gallery}/volcanic-island.xml", "-o", "gallery", "--samples", "129", "-q"], check=True)
    assert Path("gallery/volcanic-island.png").read_bytes().startswith(b"\x89PNG")
    print_hashes("gallery", "*.glb")


def try_geotiff(command: list[str]) -> None:
    Path("survey.xml").write_text(SURVEY)
    subprocess.run([*command, "run", "survey.xml", "-o", "survey"], check=True)
    spacing = json.loads(Path("survey/land.json").read_text())["spacing"]
    assert abs(spacing - 100 * 1200 / 3937) < 1e-4, spacing
    print_hashes("survey", "*.r32")


def netcdf_of(heights: list[float], side: int) -> bytes:
    """A square of floats in feet, in the classic format: dimensions, no global attributes, and one variable."""
    def text(word: str) -> bytes:
        return struct.pack(">i", len(word)) + word.encode() + bytes(-len(word) % 4)

    def numbers(*values: int) -> bytes:
        return struct.pack(f">{len(values)}i", *values)

    dimensions, variables, attributes, characters, floats = 10, 11, 12, 2, 5
    header = (b"CDF\1" + numbers(0, dimensions, 2) + text("y") + numbers(side) + text("x") + numbers(side, 0, 0, variables, 1)
              + text("z") + numbers(2, 0, 1, attributes, 1) + text("units") + numbers(characters) + text("ft")
              + numbers(floats, 4 * len(heights)))
    return header + numbers(len(header) + 4) + struct.pack(f">{len(heights)}f", *heights)


def try_netcdf(command: list[str]) -> None:
    Path("grid.nc").write_bytes(netcdf_of([1000, 1250, 1500] * 3, 3))
    Path("grid.xml").write_text('<graph version="2"><read id="z" file="grid.nc" spacing="10"/><write in="z" file="z.r32"/></graph>')
    subprocess.run([*command, "run", "grid.xml", "-o", "grid"], check=True)
    heights = struct.unpack("<9f", Path("grid/z.r32").read_bytes())
    assert [round(height, 2) for height in heights] == [304.8, 381, 457.2] * 3, heights
    print_hashes("grid", "*.r32")


def try_editor(command: list[str]) -> None:
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen([*command, "edit", "survey.xml", "--port", "0", "--no-browser", "-o", "edited", "-q"], stdout=subprocess.PIPE,
                          text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as editor:
        try:
            assert editor.stdout
            address = editor.stdout.readline().strip()
            assert b"editor.js" in fetch(address, timeout=60).read() and len(fetch(f"{address}editor.js", timeout=60).read()) > 100000
            call = json.dumps({"lane": "build", "setup": {"file": "survey.xml"}})
            answer = json.loads(fetch(f"{address}build", f"{call}\n{SURVEY}".encode(), timeout=300).read())
            assert len(answer.get("files", [])) == 3, answer
        finally:
            editor.send_signal(signal.SIGINT)
    print_hashes("edited", "*.r32")


if __name__ == "__main__":
    try_gallery(sys.argv[2:], sys.argv[1])
    try_geotiff(sys.argv[2:])
    try_netcdf(sys.argv[2:])
    try_editor(sys.argv[2:])
