"""carve in worlds too large to be seen whole."""
import shutil

import numpy as np
import pytest

from rivers import nearest_chain, plan_areas

LAND = """<perlin id="n" wavelength="40" amplitude="6" octaves="3"/><expr id="g" a="n" formula="a + 500 - x / 25"/>
    <path id="p" in="g" points="-5000 -900 20 30 200 100 6000 1500" width="{width}" downhill="true"/>
    <carve id="it" in="g" paths="p" mode="{mode}" depth="1"/>
    <write in="it.water" file="cut.obj"/><write in="it.roadway" file="grade.obj"/><write in="it.paths" file="line.csv"/>"""


def chunk(project, nodes, x=0, side=128):
    return project.raster(nodes, size=side, samples=side + 1, margin="auto", origin=f"{x} 0")


@pytest.mark.parametrize("mode", ["cut", "grade"])
def test_chunks_of_a_long_line_meet_and_make_up_the_whole(project, mode):
    nodes, lands, areas = LAND.format(width=6, mode=mode), [], []
    for x, side in ((0, 125), (125, 125), (0, 250)):
        lands.append(chunk(project, nodes, x, side))
        areas.append(plan_areas(*project.mesh(f"{mode}.obj")).sum())
    assert np.array_equal(lands[0], lands[2][:126, :126]) and np.array_equal(lands[1], lands[2][:126, 125:])
    assert areas[0] > 600 and areas[0] + areas[1] == pytest.approx(areas[2], rel=1e-4)


@pytest.mark.parametrize("width", [0.5, 6])
def test_a_long_river_never_rises_and_keeps_within_its_banks(project, width):
    land = chunk(project, LAND.format(width=width, mode="cut"), side=256)
    (line,), levels = project.lines("line.csv"), [float(row["level"]) for row in project.rows("line.csv")]
    assert (np.diff(land[nearest_chain(line, 1)]) <= 0).all() and (np.diff(levels) <= 0).all()
    x = np.arange(30, 190)
    for side in (-1, 1):
        y = np.rint(np.interp(x, line[:, 0], line[:, 1]) + side * (width / 2 + 2)).astype(int)
        assert (land[y, x] > np.interp(x + 4, line[:, 0], levels) - 0.05).all()


def test_a_river_that_was_drawn_uphill_is_turned_round(project):
    nodes = """<expr id="g" formula="x / 20"/><path id="p" points="100 512 900 512" z="5" width="20" downhill="true"/>
        <carve id="it" in="g" paths="p" depth="2"/><write in="it.paths" file="bed.csv"/>"""
    assert (np.arange(129) * 8 / 20 - project.raster(nodes)).max() < 3.5 and project.lines("bed.csv")[0][0, 0] == 900


@pytest.mark.parametrize("how, error", [('roughness="0"', 0.1), ("", 0.7), ('mode="grade"', 0.1)])
@pytest.mark.parametrize("world", [{"size": 512, "samples": 513}, {"size": 2 ** 17, "samples": 2 ** 17 + 1}])
def test_a_coarser_level_has_the_same_earthworks(project, oro, how, error, world):
    nodes = f"""<expr id="g" formula="x / 5 + y / 10"/><path id="p" in="g" points="{world["size"]} 300 0 200" width="24" downhill="true"/>
        <carve id="it" in="g" paths="p" {how}/>"""
    graph = oro.load(project.folder / project.save(nodes, **world))
    fine, coarse = graph.read("it", (0, 0, 513, 513)), graph.read("it", (0, 0, 129, 129), level=2)
    assert abs(fine[::4, ::4] - coarse).max() < error and abs(coarse - graph.read("g", (0, 0, 129, 129), level=2)).max() > 0.5


@pytest.mark.parametrize("mode", ["cut", "grade"])
def test_moving_one_line_rewrites_only_the_tiles_near_it(project, mode):
    nodes = """<perlin id="g" amplitude="5"/><path id="a" in="g" points="20 {} 400 100" downhill="true"/>
        <path id="b" in="g" points="20 900 1000 800" downhill="true"/><merge id="p" a="a" b="b"/>
        <carve id="it" in="g" paths="p" mode="{}"/><write in="it" file="t_%x_%y.r32" tile="257"/>"""
    times = []
    for y in (60, 90):
        project.run(nodes.format(y, mode), "--cache", "cache", samples=1025)
        times.append({file.name: file.stat().st_mtime_ns for file in project.out.glob("*.r32")})
    edited = project.files()
    assert {name for name in times[0] if times[0][name] != times[1][name]} <= {"t_0_0.r32", "t_1_0.r32"}
    shutil.rmtree(project.out)
    project.run(nodes.format(90, mode), samples=1025)
    assert all(edited[name] == project.files()[name] for name in times[0])
