"""Georeferenced files, made and read back by GDAL's own tools."""
import json
import subprocess

import numpy as np

from project import need

RAMP = 100.0 + np.arange(33) + 2 * np.arange(33)[:, None]
UTM = "EPSG:32632"


def tool(project, program, *arguments, given=None):
    return subprocess.run([need(program), *map(str, arguments)], cwd=project.folder, input=given, capture_output=True, text=True,
                          check=True).stdout


def survey(project, name, heights=RAMP, options="", system=UTM, corner=(500000, 5000000), cell=10):
    """Has GDAL write one band or several, and returns the node that reads them."""
    bands = np.array(heights, "<f4").reshape(-1, *np.shape(heights)[-2:])
    count, rows, columns = bands.shape
    bands.tofile(project.folder / "source.bin")
    (project.folder / "source.hdr").write_text(
        f"ENVI\nsamples = {columns}\nlines = {rows}\nbands = {count}\ndata type = 4\ninterleave = bsq\nbyte order = 0\n")
    place = ["-a_ullr", *corner, corner[0] + columns * cell, corner[1] - rows * cell] if corner else []
    tool(project, "gdal_translate", *place, *(["-a_srs", system] if system else []), *options.split(), "source.bin", name)
    return f'<read id="it" file="{name}"/>'


def with_attributes(node, attributes):
    return node.replace("/>", f" {attributes}/>", 1)


def info(project, name):
    return json.loads(tool(project, "gdalinfo", "-json", "-proj4", name))


def transformed(project, points, source, target):
    text = tool(project, "gdaltransform", "-s_srs", source, "-t_srs", target, "-output_xy", given="".join(f"{x} {y}\n" for x, y in points))
    return np.array(text.split(), float).reshape(-1, 2)


def run_over(project, nodes, *flags, expect=0, world=""):
    """Runs a graph whose world is like the node "it", and returns its messages."""
    (project.folder / "over.xml").write_text(f'<graph version="2"><world like="it" {world}/>{nodes}</graph>')
    return project.call("run", "over.xml", "-o", "out", *flags, expect=expect).stderr


def read(project, node, port="it"):
    """The samples, the spacing and the warnings."""
    told = project.run(f'{node}<write in="{port}" file="it.r32"/><stats in="{port}" file="it.json"/>').stderr
    return project.floats("it.r32", project.json("it.json")["samples"][0]), project.json("it.json")["spacing"], told


def refusal(project, node, **options):
    """The message of a read that must fail, whether its header or its samples show why."""
    done = project.call("run", project.save(node + '<write in="it" file="never.r32"/>'), "-o", "out", expect=None, **options)
    assert done.returncode in (1, 3) and not (project.out / "never.r32").exists(), done.stderr
    return done.stderr
