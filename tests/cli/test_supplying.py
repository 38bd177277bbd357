"""What a program gives a graph, and asks of it: arrays, files from an archive, texts, values and keys; and files that change."""
import ctypes
import io
import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from project import HEADERS, OROGRAPH, ROOT, need

pytestmark = pytest.mark.plain
DOUBLED = '<input name="in" type="heightmap" default="0"/><expr id="t" a="in" formula="a * 2"/>'
LIFT = """<graph version="2"><param name="by" default="%d"/><input name="in"/><expr id="e" a="in" formula="a + {by}"/>
    <output name="o" from="e"/></graph>"""
GROUND = np.random.default_rng(1).normal(500, 9, (33, 33)).astype("f4")


def text_of(nodes, world='size="320" samples="33"'):
    return f'<graph version="2"><world {world}/>{nodes}</graph>'


def test_an_array_is_copied_and_keyed_by_its_contents(oro):
    graph, ground = oro.loads(text_of(DOUBLED + '<erode id="worn" in="in"/>'), context=oro.Context()), GROUND.copy()
    graph.set_input("in", ground)
    ground += 1
    assert np.array_equal(graph.read("t"), 2 * GROUND)
    assert np.array_equal(graph.read("in", (-2, 31, 3, 4))[:, 0], GROUND[[31, 32, 32, 32], 0])
    worn, key = graph.read("worn"), graph.key("worn")
    graph.set_input("in", ground.T[::-1])
    assert np.array_equal(graph.read("t"), 2 * ground.T[::-1]) and not np.array_equal(graph.read("worn"), worn) and graph.key("worn") != key
    graph.set_input("in", GROUND.astype(">f8"))
    assert np.array_equal(graph.read("worn"), worn) and graph.nodes["worn"].work == "cached" and graph.key("worn") == key
    graph.set_input("in", None)
    assert not graph.read("t").any()


def test_an_array_spans_the_world_or_has_a_grid(oro):
    graph = oro.loads(text_of('<input name="in"/>', 'size="640" samples="65" origin="10 20"'), inputs={"in": GROUND[:9, :17]})
    assert graph.port("in").grid == oro.Grid(17, 9, 40, (10, 20))
    graph.set_input("in", [GROUND, -GROUND], channels=["up", "down"], grid=oro.Grid(33, 33, 2, (5, 6)))
    assert graph.port("in").channels == ("up", "down") and graph.port("in").grid == oro.Grid(33, 33, 2, (5, 6))
    assert np.array_equal(graph.read("in", (3, 4, 5, 6))[1], -GROUND[4:10, 3:8])


@pytest.mark.parametrize("name, array, options, words", [
    ("in", np.where(np.arange(33) == 7, np.nan, GROUND), {}, "column 7 of row 0"), ("in", GROUND[:1], {}, "samples"),
    ("in", GROUND[0], {}, "shape"),
    ("in", GROUND, {"kind": "mask"}, "0 to 1"), ("in", [GROUND], {"channels": ["a"]}, "type"),
    ("inn", GROUND, {}, 'did you mean "in"'),
    ("t", GROUND, {}, "no input"), ("in", np.ma.masked_less(GROUND, 500), {}, "masked"), ("in", GROUND * 1j, {}, "real")])
def test_a_wrong_array_is_refused(oro, name, array, options, words):
    graph = oro.loads(text_of(DOUBLED))
    with pytest.raises((oro.Error, ValueError, TypeError), match=words):
        graph.set_input(name, array, **options)
        graph.read("t")
    graph.set_input(name, None)
    assert not graph.read("t").any()


def archive_of(lift):
    packed = zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED)
    nodes = '<read id="r" file="../data/h.r32"/><use id="u" graph="./lift.xml" in="r"/><erode id="e" in="u"/>'
    packed.writestr("worlds/isle.xml", text_of(nodes))
    packed.writestr("worlds/lift.xml", LIFT % lift)
    packed.writestr("data/h.r32", (GROUND * lift).tobytes())
    return packed


@pytest.mark.parametrize("cache", [None, "cache"])
def test_a_world_comes_from_an_archive(project, oro, monkeypatch, cache):
    monkeypatch.chdir(project.folder)
    graph = oro.load("worlds/isle.xml", files=archive_of(1).read, context=oro.Context(cache=cache))
    assert np.array_equal(graph.read("u"), GROUND + 1) and graph.read("e").max() < 600
    monkeypatch.chdir("/")
    graph.set_files(archive_of(2).read)
    assert np.array_equal(graph.read("u"), 2 * GROUND + 2) and graph.read("e").min() > 600
    assert os.listdir(project.folder) == [cache] * bool(cache)
    (project.folder / "worlds").mkdir()
    (project.folder / "worlds/lift.xml").write_text(LIFT % 7)
    assert np.array_equal(graph.read("u"), 2 * GROUND + 7)


def test_a_survey_and_the_files_beside_it_are_supplied(project, oro):
    project.run('<perlin id="n"/><write in="n" file="a.tif"/><write in="n" file="a.r16"/><write in="n" file="a.png"/>', samples=17)
    for name in ("a.tif", "a.r16", "a.png"):
        text = text_of(f'<read id="r" file="{name}"/>')
        on_disk, supplied = oro.loads(text, project.out), oro.loads(text, "pak", files={f"pak/{k}": v for k, v in project.files().items()})
        assert np.array_equal(supplied.read("r"), on_disk.read("r")) and supplied.port("r") == on_disk.port("r")


def test_a_supplier_may_fail_or_lack_a_file(oro):
    with pytest.raises(ZeroDivisionError):
        oro.loads(text_of('<read id="r" file="h.r32"/>'), files=lambda name: 1 / 0)
    with pytest.raises(oro.Error, match="h.r32: No such file"):
        oro.loads(text_of('<read id="r" file="h.r32"/>'), files={})


def test_unsaved_text_values_and_keys(project, oro):
    (project.folder / "lift.xml").write_text(LIFT % 1)
    graph = oro.loads(text_of('<param name="k" default="3"/><perlin id="n"/><use id="u" graph="lift.xml" in="n"/>'
                              '<use id="v" graph="lift.xml" in="n" repeat="3" by="{k + repeat.index}"/>',
                              'samples="9" sea-level="12"'), project.folder)
    keys = graph.key("n"), graph.key("u")
    assert graph.evaluate("{2 * k} of {world.samples}") == "6 of 9" and graph.sea_level == 12 and oro.loads(text_of("")).sea_level is None
    assert [graph.evaluate("{by}", use) for use in ("u", "v", "v/2")] == ["1", "3", "5"] and graph.evaluate("{repeat.index}", "v/1") == "1"
    for text, within in ("{kk}", ""), ("{k", ""), ("{k}", "u"), ("1", "n"), ("1", "v/3"):
        with pytest.raises(oro.Error):
            graph.evaluate(text, within)
    graph.set_sub_graph(project.folder / "x/../lift.xml", LIFT % 40)
    assert graph.evaluate("{by}", "u") == "40" and not graph.diagnostics and graph.key("n") == keys[0] and graph.key("u") != keys[1]
    graph.set_sub_graph(project.folder / "lift.xml", None)
    assert graph.key("u") == keys[1] and {node.work for node in graph.nodes.values()} == {None}


def test_the_names_in_a_value(oro):
    text, found = b"{{a}} {min(size, 2 * pi) + world.size} b {'c}' == d} {1 +} {e", []
    each = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64)(lambda _, at, length: found.append(text[at:at + length]))
    assert oro._native.library.orograph_find_names(text, each, None) == oro._native.INVALID and found == [b"size", b"world.size", b"d"]


def test_a_node_that_is_off_takes_only_its_readers_along(oro):
    graph, library = oro.loads(text_of('<perlin id="n"/><blur id="b" in="n"/><blur id="c" in="b"/>')), oro._native.library
    handle, port = ctypes.c_void_p(graph._handle.address), ctypes.POINTER(oro._native.Port)()
    library.orograph_set_nodes_off(handle, oro._native.string_list("b"))
    assert [library.orograph_find_port(handle, name, port) == 0 for name in (b"n", b"b", b"c")] == [True, False, False]
    assert graph.diagnostics[0].node == "b"
    library.orograph_set_nodes_off(handle, None)
    assert graph.read("c").any()


def test_a_graph_keeps_its_folders(project, oro, monkeypatch):
    for name, height in ("first", 1), ("second", 2):
        (project.folder / name / "lib").mkdir(parents=True)
        (project.folder / name / "lib/lift.xml").write_text(LIFT % (10 * height))
        np.full((3, 3), height, "f4").tofile(project.folder / name / "h.r32")
    monkeypatch.chdir(project.folder / "first")
    nodes = '<param name="f" type="path"/><read id="r" file="h.r32"/><read id="p" file="{f}"/><use id="u" graph="lift.xml" in="r"/>'
    graph = oro.loads(text_of(nodes), params={"f": "h.r32"}, context=oro.Context(include_folders=["lib"]))
    monkeypatch.chdir(project.folder / "second")
    assert (graph.read("u") == 11).all() and (graph.read("p") == 1).all()
    graph.set("f", "h.r32")
    assert (graph.read("u") == 11).all() and (graph.read("p") == 2).all()


def save(path, height):
    np.full((3, 3), height, "f4").tofile(path)


def in_place(top):
    save(top / "up/data/7.r32", 100)


def renamed_over(top):
    save(top / "new", 100)
    os.replace(top / "new", top / "up/data/7.r32")


def by_another_name(top):
    save(top / "other/hard", 100)


def behind_a_link(top):
    save(top / "new", 101)
    os.replace(top / "new", top / "other/soft")


def with_another_folder_above(top):
    shutil.copytree(top / "up", top / "copy", symlinks=True)
    save(top / "copy/data/7.r32", 100)
    os.rename(top / "up", top / "old")
    os.rename(top / "copy", top / "up")


@pytest.mark.parametrize("change", [in_place, renamed_over, by_another_name, behind_a_link, with_another_folder_above])
def test_one_of_many_files_is_seen_as_soon_as_it_is_saved(project, oro, change):
    top, count = project.folder, 80
    (top / "up/data").mkdir(parents=True), (top / "other").mkdir()
    for i in range(count):
        save(top / f"up/data/{i}.r32", i)
    os.link(top / "up/data/7.r32", top / "other/hard")
    os.rename(top / "up/data/8.r32", top / "other/soft"), os.symlink(top / "other/soft", top / "up/data/8.r32")
    reads = "".join(f'<read id="r{i}" file="up/data/{i}.r32"/>' for i in range(count))
    graph = oro.loads(text_of(reads + '<param name="k" default="0"/><expr id="t" a="r7" b="r8" formula="a + b + {k}"/>'), top)
    for k in range(3):
        graph.set("k", k)
        assert (graph.read("t") == 15 + k).all()
    change(top)
    assert (graph.read("t") == 110).all()


def test_an_edit_looks_at_no_file_again(project, oro):
    (project.folder / "a.asc").write_text("ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n")
    script = f"""if 1:
        import orograph, os
        reads = "".join(f'<read id="r{{i}}" file="{{i}}.asc"/>' for i in range(40))
        graph = orograph.loads({text_of('<param name="k" default="0"/>%s<expr id="t" a="r1" formula="a + {k}"/>')!r} % reads)
        for k in range(6):
            os.access(f"edit-{{k}}", os.F_OK)
            graph.set("k", k)
            assert graph.read("t").max() == 4 + k"""
    for i in range(40):
        shutil.copy(project.folder / "a.asc", project.folder / f"{i}.asc")
    calls = subprocess.run([need("strace"), "-e", "%file", sys.executable, "-c", script], cwd=project.folder, text=True, check=True,
                           capture_output=True, env={**os.environ, "PYTHONPATH": str(OROGRAPH.parent / "python")}).stderr
    before, after = calls.split("edit-3")
    assert "39.asc" in before and ".asc" not in after


def test_rings_of_chunks_follow_the_player(project, oro):
    examples, libraries = ROOT / "examples/embedding", OROGRAPH.parent / ".libs"
    subprocess.run(["cc", "-std=c99", "-pedantic-errors", f"-I{HEADERS}", examples / "rings.c", "-o", project.folder / "rings",
                    f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lorograph"], check=True)
    walk = [(-5000, 30), (-4990, 20), (-4500, 10)]
    said = subprocess.check_output([project.folder / "rings", examples / "endless.xml"],
                                   input="".join(f"{x} {y}\n" for x, y in walk), text=True)
    moves = [[]]
    for line in said.splitlines():
        moves[-1].append(line.split()) if line else moves.append([])
    assert [len(move) for move in moves[:2]] == [36 + 3 * 27, 0] and 0 < len(moves[2]) < len(moves[0]) * 2
    shown = {}
    for (x, y), move in zip(walk, moves):
        for sign, level, east, south, *facts in move:
            place = int(level), int(east), int(south)
            assert (place in shown) == (sign == "-")
            shown.pop(place) if sign == "-" else shown.update({place: facts[1::2]})
        cells = [((east << level) + i, (south << level) + j) for level, east, south in shown
                 for i in range(1 << level) for j in range(1 << level)]
        assert len(set(cells)) == len(cells) == 48 * 48 and (0, x // 256, y // 256) in shown
    graph = oro.load(examples / "endless.xml")
    for (level, east, south), (height, triangles, trees) in sorted(shown.items())[::13]:
        window = (64 * east, 64 * south, 65, 65)
        assert np.float32(height) == graph.read("land", window, level=level)[32, 32] and (int(trees) > 0) == (level < 2)
        assert int(triangles) == len(graph.geometry("ground", window=window, level=level).triangles) > 1
