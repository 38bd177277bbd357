"""With a cache, a run after a local edit writes only the files that the edit touched."""
import numpy as np
import pytest

from project import files_under

GROUND = '<perlin id="n" wavelength="300" amplitude="40"/><crater id="g" in="n" x="%d" y="120" radius="20"/>'


def stamps(project):
    return {str(path.relative_to(project.out)): path.stat().st_mtime_ns for path in files_under(project.out)}


def rewritten(project, nodes):
    """The names of the files that a cached run writes, once it is known to leave what a cold one does."""
    before = stamps(project)
    project.run(nodes, "--cache", "cache")
    project.call("run", "graph.xml", "-o", "cold")
    assert project.files() == project.files("cold")
    return {name for name, stamp in stamps(project).items() if before.get(name) != stamp}


@pytest.mark.parametrize("writer, touched", [
    ('<write in="g" file="%x_%y.r32" tile="33"/>', {"0_0.r32", "2_0.r32"}),
    ('<write in="g" file="%x_%y.r16" tile="33" range="-99 99" headers="true"/>',
     {"0_0.r16", "0_0.r16.hdr", "2_0.r16", "2_0.r16.hdr"}),
    ('<normals id="u" in="g"/><write in="u" file="%x_%y.png" tile="33"/>', {"0_0.png", "2_0.png"}),
    ('<triangulate id="m" in="g" tile="33"/><write in="m" file="%x_%y.glb"/>', {"0_0.glb", "2_0.glb"}),
    ('<scatter id="s" in="g" spacing="90"/><export in="g" points="s" engine="unity" dir="" tile="33" range="-99 99"/>',
     {"height_0_3.raw", "height_0_3.raw.txt", "height_2_3.raw", "height_2_3.raw.txt", "points.csv"})])
def test_a_moved_crater_rewrites_the_tiles_that_it_left_and_entered(project, writer, touched):
    assert len(rewritten(project, GROUND % 120 + writer)) >= 16
    assert rewritten(project, GROUND % 640 + writer) == touched


@pytest.mark.posix("Wine's folders keep no such time")
def test_other_tiles_are_not_even_computed(project):
    """A tile that came out the same would not replace its file, but would have been staged in its folder."""
    times = []
    for x in (120, 640):
        project.run(GROUND % x + '<write in="g" file="%x_%y/h.r16" tile="33" range="-99 99"/>', "--cache", "cache")
        times.append({folder.name: folder.stat().st_mtime_ns for folder in project.out.glob("?_?")})
    assert len(times[0]) == 16 and {name for name in times[0] if times[0][name] != times[1][name]} == {"0_0", "2_0"}


def test_tiles_follow_a_range_that_the_edit_changed(project):
    nodes = '<expr id="n" formula="x / 100"/><crater id="g" in="n" x="120" y="120" radius="20" depth="%d"/>'
    nodes += '<write in="g" file="%%x_%%y.png" tile="33"/>'
    rewritten(project, nodes % 30)
    assert len(rewritten(project, nodes % 60)) == 16


@pytest.mark.parametrize("name", ["1_1.r16", "1_1.r16.hdr"])
def test_a_file_that_has_gone_comes_back(project, name):
    nodes = GROUND % 120 + '<write in="g" file="%x_%y.r16" tile="33" range="-99 99" headers="true"/>'
    rewritten(project, nodes)
    (project.out / name).unlink()
    assert name in rewritten(project, nodes)


def test_each_chunk_gets_its_own_part_of_a_line(project):
    for west in (0, 1024):
        project.run('<path id="p" points="500 9 1500 9"/><write in="p" file="p.csv"/>', "--cache", "cache", margin="auto",
                    origin=f"{west} 0")
        assert project.lines("p.csv")[0][[0, -1], 0].tolist() == [max(west, 500), min(west + 1024, 1500)]


def test_clipping_is_told_again(project):
    nodes = GROUND % 120 + '<write in="g" file="%x_%y.png" tile="33" range="0 1"/>'
    first, second = (project.run(nodes, "--cache", "cache").stderr for _ in range(2))
    assert "clipped" in first and second == first


def test_tiles_follow_a_survey_whose_name_gives_it_another_place(project):
    np.full((1201, 1201), 5, ">i2").tofile(project.folder / "N40E010.hgt")
    nodes = '<read id="r" file="{}"/><crop id="c" in="r" width="2000" height="2000"/><write in="c" file="%x_%y.tif" tile="17"/>'
    first = rewritten(project, nodes.format("N40E010.hgt"))
    (project.folder / "N40E010.hgt").rename(project.folder / "N40E020.hgt")
    assert rewritten(project, nodes.format("N40E020.hgt")) == first


def test_tiles_follow_an_input_that_moved_within_its_pattern(project):
    for height, name in enumerate(["0_0", "1_0", "1_1"]):
        np.full((5, 5), height, "<f4").tofile(project.folder / f"{name}.r32")
    nodes = '<read id="r" file="%x_%y.r32" tiles="0 0 1 1" spacing="8" edges="abutting" void-height="9"/>'
    nodes += '<write in="r" file="%x_%y.r32" tile="5"/>'
    rewritten(project, nodes)
    (project.folder / "1_0.r32").rename(project.folder / "0_1.r32")
    assert rewritten(project, nodes)
