"""What a run does to the files that were in its folder before."""
import os
import shutil

import pytest

pytestmark = pytest.mark.posix("Wine keeps neither modes nor second streams")
TILES = '<perlin id="n" octaves="1"/><write id="w" in="n" file="%s" tile="33"/>'
NODES = TILES % "h_%x_%y.r32"


def tiles(count, stem="h"):
    return {f"{stem}_{x}_{y}.r32" for x in range(count) for y in range(count)}


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o775])
def test_a_replaced_file_keeps_its_mode_and_its_link(project, mode):
    nodes = '<perlin id="n" seed="%d"/><write in="n" file="link.r32"/>'
    project.out.mkdir()
    (project.out / "real").write_text("old")
    (project.out / "real").chmod(mode)
    (project.out / "link.r32").symlink_to("real")
    project.run(nodes % 1)
    assert (project.out / "link.r32").is_symlink() and (project.out / "real").stat()[0::6] == (0o100000 | mode, 4 * 129 * 129)


@pytest.mark.parametrize("pattern", ["h_%x_%y.r32", "%x/%y.r32", "a/%y/b%x.png"])
@pytest.mark.parametrize("earlier, now", [(129, 65), ("65 129", 65), (65, 33), (65, 129)])
def test_the_folder_ends_as_a_fresh_one_would(project, pattern, earlier, now):
    project.run(TILES % pattern, samples=earlier)
    assert project.run(TILES % pattern, samples=now).stderr == ""
    project.call("run", "graph.xml", "-o", "fresh")
    assert project.files() == project.files("fresh")


def test_only_unchanged_tiles_of_ours_go(project):
    project.run(NODES, samples=97)
    changed, times = project.out / "h_2_0.r32", (project.out / "h_2_0.r32").stat()
    with changed.open("r+b") as file:
        file.write(b"mine")
    os.utime(changed, ns=(times.st_atime_ns, times.st_mtime_ns))
    shutil.copy2(project.out / "h_2_1.r32", project.out / "h_5_5.r32")
    (project.out / "h_7_7.r32").write_text("mine")
    (project.out / "h_0_2.r32").rename(project.folder / "moved")
    (project.out / "h_0_2.r32").symlink_to(project.folder / "moved")
    said = project.run(NODES + '<read id="r" file="out/h_2_2.r32"/>', samples=65).stderr
    assert set(project.files()) == tiles(2) | {"h_2_0.r32", "h_5_5.r32", "h_7_7.r32", "h_0_2.r32", "h_2_2.r32"}
    assert '"h_2_0.r32" is no longer made' in said and "named like a tile" in said


def test_other_seeds_chunks_and_graphs_share_the_folder(project):
    for stem, origin, samples in ("c1", 1024, 97), ("c0", 0, 97), ("c10", 10240, 65), ("c1", 1024, 65):
        assert project.run(TILES % f"{stem}_%x_%y.r32", samples=samples, margin="auto", origin=f"{origin} 0").stderr == ""
    assert set(project.files()) == tiles(3, "c0") | tiles(2, "c1") | tiles(2, "c10")


def test_a_failed_run_or_another_writer_removes_nothing(project):
    project.run(NODES, samples=97)
    project.error(NODES + '<expr id="bad" a="n" formula="sqrt(-1 - abs(a))"/><write in="bad" file="bad.r32"/>', expect=1, samples=65)
    project.run(NODES + '<write id="whole" in="n" file="whole.r32"/>', "--only", "whole", samples=65)
    assert set(project.files()) == tiles(3) | {"whole.r32"}


def test_shards_leave_each_others_tiles(project):
    project.run(NODES, samples=129)
    for shard in ("2/2", "1/2"):
        project.run(NODES, "--shard", shard, samples=97)
        assert set(project.files()) == tiles(3)


def test_tiles_go_after_cached_runs_and_in_a_moved_folder(project):
    for count in (2, 3, 3, 2, 3):
        project.run(NODES, "--cache", "cache", samples=32 * count + 1, size=256 * count)
        assert set(project.files()) == tiles(count)
    project.out.rename(project.folder / "moved")
    project.call("run", project.save(NODES, samples=65), "-o", "moved")
    assert set(project.files("moved")) == tiles(2)
