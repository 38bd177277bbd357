"""The editor's server: whom it lets in, and what it saves. editor/web/test has the page's tests."""
import http.client
import json
import os
import resource
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
import pytest

from project import OROGRAPH, PROGRAM, missing

NODES = '<perlin id="hills" wavelength="300"/>'


class Server:
    def __init__(self, address, folder):
        self.url, self.folder = urlsplit(address), folder

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()

    def call(self, name, text=b"", /, **fields):
        line, _, payload = self.request(self.url.path + name, json.dumps(fields).encode() + b"\n" + text)[1].partition(b"\n")
        return {**json.loads(line), "bytes": payload}

    def load(self, name="graph.xml"):
        return self.call("load", name=name, folder=str(self.folder))

    def read(self, text, port):
        return self.call("read", text, lane="fine", setup={"file": str(self.folder / "graph.xml")}, port=port, side=1025)


@contextmanager
def editing(project, *flags, program=OROGRAPH, browser=("--no-browser",), **options):
    if not PROGRAM.with_stem("orograph-editor").exists():
        missing("the editor")
    with subprocess.Popen([program, "edit", project.save(NODES), "--port", "0", *browser, "-q", *flags], cwd=project.folder,
                          stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield Server(process.stdout.readline().strip(), project.folder.resolve())
        finally:
            process.terminate()


def test_only_its_own_address_is_let_in(project):
    with editing(project) as server:
        home = server.url.path
        assert server.url.hostname == "127.0.0.1" and len(home) == 34
        assert server.request(home, Origin=f"http://{server.url.netloc}")[0] == 200
        refused = [server.request("/"), server.request("/editor.js"), server.request(f"/{'0' * 32}/"), server.request("/start", b"{}\n"),
                   server.request(home, Host="other.example"), server.request(home + "start", b"{}\n", Origin="http://other.example")]
        assert [status for status, _ in refused] == [403] * 6
        assert server.request(home + "../page.stamp")[0] == server.request(home + "%2e%2e/page.stamp")[0] == 404
        assert server.request(home + "save", b"", **{"Content-Length": str(17 << 20)})[0] == 413
        assert server.request(home + "save", b"no JSON\n")[0] == 400
        for name in ("load", "save", "draft", "check", "read", "build", "stop", "progress"):
            assert "error" in server.call(name, lane=7, path=[])


@pytest.mark.posix("Wine shows a link as a plain file")
def test_it_saves_only_graphs_in_its_folder_and_only_over_what_was_loaded(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "other.xml").write_text("kept")
    (project.folder / "link.xml").symlink_to(outside / "other.xml")
    with editing(project) as server:
        for name in (outside / "new.xml", f"../{outside.name}/new.xml", "link.xml", "run.sh"):
            assert "only graph files within" in server.call("save", b"x", path=str(server.folder / name), version="")["error"]
        loaded = server.load()
        assert server.call("save", b"x", path=loaded["path"], version="")["isConflict"]
        assert "error" not in server.call("save", b"\xff\r\nnew", path=loaded["path"], version=loaded["version"])
        assert server.call("save", b"late", path=loaded["path"], version=loaded["version"])["isConflict"]
    assert (project.folder / "graph.xml").read_bytes() == b"\xff\r\nnew"
    assert sorted(os.listdir(project.folder)) == ["graph.xml", "link.xml"] and os.listdir(outside) == ["other.xml"]


@pytest.mark.posix("Wine has neither links nor modes")
def test_a_draft_is_one_tabs_and_as_private_as_its_file(project, tmp_path_factory):
    def drafts():
        return [(draft["tab"], draft["version"]) for draft in server.load()["drafts"]]
    outside = tmp_path_factory.mktemp("outside") / "other"
    outside.write_text("kept")
    with editing(project) as server:
        (project.folder / "graph.xml").chmod(0o600)
        (project.folder / ".graph.xml.unsaved").write_text("of no tab")
        (project.folder / ".graph.xml.cc-1.unsaved").symlink_to(outside)
        path, version = server.load()["path"], server.load()["version"]
        for tab, made_from in (("aa", "1"), ("aa", version), ("bb", "2")):
            assert "error" not in server.call("draft", b"x", path=path, tab=tab, version=made_from)
        assert drafts() == [("aa", version), ("bb", "2"), ("", None)] and server.load()["bytes"].endswith(b"xxof no tab")
        assert "error" in server.call("draft", b"x", path=path, tab="../a", version="")
        server.call("save", b"new", path=path, version=version, tab="bb", formerTab="")
        server.call("draft", b"x", path=path, tab="cc", version="1")
        assert drafts() == [("aa", version), ("cc", "1")] and outside.read_text() == "kept"
    assert {file.stat().st_mode & 0o777 for file in project.folder.iterdir()} == {0o600}


@pytest.mark.parametrize("codec, named", [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16LE"), ("cp1252", None)])
def test_the_library_names_a_files_encoding(project, codec, named):
    (project.folder / "other.xml").write_text('<graph doc="é"/>', codec)
    with editing(project) as server:
        assert server.load("other.xml")["encoding"] == named


def test_a_check_gives_what_the_command_does_with_values_and_keys(project):
    def check(text, **setup):
        levels = [{"within": "", "texts": ["{a * 2} é", "{nosuch}"]}, {"within": "u", "texts": ["{b}"]}]
        return server.call("check", text, lane="check", setup={"file": str(server.folder / "g.xml"), **setup}, ports=["n", "u"],
                           levels=levels, texts=["é{a * max(b, 'a')}"])
    inner = '<param name="b" default="1"/><perlin id="p" amplitude="{b}"/><output name="o" from="p"/>'
    project.save(inner, "inner.xml")
    project.save('<param name="a" default="3"/><perlin id="n"/><use id="u" graph="inner.xml" b="{a + 1}"/><blur id="x" no="1"/>', "g.xml")
    text = (project.folder / "g.xml").read_bytes()
    with editing(project) as server:
        assert server.call("start")["types"] == json.loads(project.call("nodes", "--json").stdout)
        first = check(text)
        assert first["diagnostics"] == json.loads(project.call("check", server.folder / "g.xml", "--json", expect=3).stdout)["diagnostics"]
        assert first["values"] == [{"{a * 2} é": "6 é"}, {"{b}": "4"}] and [*first["pieces"].values()][0][1::2] == ["a", "b"]
        unsaved = check(text, subGraphs={str(server.folder / "inner.xml"): f'<graph version="2">{inner.replace("{b}", "9")}</graph>'})
        assert [unsaved["ports"][name]["key"] == first["ports"][name]["key"] for name in "nu"] == [True, False]
        assert list(check(text, off=["u/p"])["ports"]) == ["n"]


def test_a_strict_build_changes_no_file(project):
    text = b"""<graph version="2"><world samples="65"/><perlin id="n"/><river id="r" in="n" route="flow" count="5000"/>
        <write in="r" file="r.csv"/></graph>"""
    with editing(project, "--strict") as server:
        failed = server.call("build", text, lane="build", setup={"file": str(server.folder / "graph.xml")})
        assert "error" in failed and failed["diagnostics"][0]["severity"] == "warning" and not project.files()


@pytest.mark.posix("the stand-in for a browser is a shell script")
def test_the_browser_gets_an_address_that_works_once(project):
    for name in ("xdg-open", "open"):
        (project.folder / name).write_text('#!/bin/sh\necho "$1" >opening && mv opening opened\n')
        (project.folder / name).chmod(0o755)
    with editing(project, browser=(), env={"PATH": f"{project.folder}:{os.environ['PATH']}", "DISPLAY": ":none"}) as server:
        while not (project.folder / "opened").exists():
            time.sleep(0.05)
        ticket = urlsplit((project.folder / "opened").read_text().strip()).path
        assert ticket != server.url.path and server.url.path.encode() in server.request(ticket)[1] and server.request(ticket)[0] == 403


@pytest.mark.posix("Windows has no limit on a file's size")
def test_a_full_disk_leaves_the_file_as_it_was(project):
    with editing(project, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))) as server:
        loaded = server.load()
        assert "cannot write" in server.call("save", bytes(2000), path=loaded["path"], version=loaded["version"])["error"]
        assert server.load() == loaded and os.listdir(project.folder) == ["graph.xml"]


@pytest.mark.plain
def test_it_comes_back_from_a_crash_and_names_the_node(project, faulty):
    with editing(project, "--plugin-path", faulty, stderr=subprocess.DEVNULL) as server:
        text = server.load()["bytes"].replace(b"</graph>", b'<faulty.crashing id="bomb" in="hills"/></graph>')
        with pytest.raises(ConnectionError):
            server.read(text, "bomb")
        for _ in range(600):
            try:
                crash = server.call("stamp")["crash"]
                break
            except ConnectionError:
                time.sleep(0.1)
        assert crash["node"] == "bomb" and "faulty." in crash["message"]
        heights = np.frombuffer(server.read(text, "hills")["bytes"], np.float32)
    assert np.array_equal(heights.reshape(129, 129), project.raster(NODES, "hills"))


@pytest.mark.plain
def test_it_runs_from_a_moved_installation(project, installed):
    with editing(project, program=installed / "bin/orograph", env={"PATH": ""}) as server:
        start = server.call("start")
        assert "canyon.xml" in start["examples"] and "island-mask.xml" in start["sharedGraphs"]
        assert b"==== three " in server.request(server.url.path + "licenses.txt")[1]


def test_bad_usage_is_told(project):
    with editing(project) as server:
        assert "cannot listen on port" in project.call("edit", "--no-browser", "--port", server.url.port, expect=1).stderr
    assert "--port needs" in project.call("edit", "--port", "http", expect=2).stderr
    assert "there is no folder" in project.call("edit", "nowhere/graph.xml", expect=2).stderr


def test_a_dropped_file_comes_in_pieces_and_replaces_nothing(project, tmp_path_factory):
    def store(piece, offset=0, name="dem.r16", **fields):
        return server.call("store", piece, name=name, offset=offset, size=6, **fields)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    with editing(project) as server:
        stored = server.folder / "dem.r16"
        assert "error" not in store(b"abc") and not stored.exists()
        assert "is missing" in store(b"ef", 4)["error"]
        assert "error" not in store(b"def", 3) and "error" not in store(b"abcdef")
        assert store(b"abcxyz")["isConflict"] and stored.read_bytes() == b"abcdef"
        assert "error" not in store(b"abcxyz", within="more") and (server.folder / "more/dem.r16").read_bytes() == b"abcxyz"
        assert "within its file" in store(b"abcdefg", name="long.r16")["error"]
        for name in "../dem.r16", ".hidden", "", str(elsewhere / "dem.r16"):
            assert "cannot be called" in store(b"abcdef", name=name)["error"]
        if os.name == "posix":
            (server.folder / "link").symlink_to(elsewhere)
            assert store(b"abcdef", within="link")["isConflict"]
    assert not list(elsewhere.iterdir()) and not list(project.folder.glob(".*.part"))


def test_a_pin_leaves_the_splice_to_the_page(project):
    with editing(project) as server:
        graph = server.folder / "graph.xml"
        text, asked = graph.read_bytes(), {"lane": "build", "setup": {"file": str(graph)}}
        pin = server.folder / server.call("pin", text, id="hills", **asked)["file"]
        assert pin.exists() and graph.read_bytes() == text
        assert str(pin) not in server.call("check", text, **asked)["inputs"]


@pytest.mark.posix("it needs leave to listen on port 80")
def test_a_browser_may_leave_out_port_80(project):
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", 80))
        except OSError:
            missing("a free port 80")
    with editing(project, "--port", "80") as server:
        assert server.request(server.url.path, Host="127.0.0.1", Origin="http://127.0.0.1")[0] == 200
