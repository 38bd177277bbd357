"""Surveys in a program that lives on: files that it supplies, archives that change, and forks."""
import gzip
import os
import signal
import threading
import zipfile

import numpy as np
import pytest

from surveys import RAMP, survey

pytestmark = [pytest.mark.plain, pytest.mark.posix("it loads the library into this system's Python")]


def graph_of(node):
    return f'<graph version="2"><world like="it"/>{node}</graph>'


@pytest.mark.parametrize("name, options", [("a.tif", "-co PROFILE=BASELINE -co TFW=YES"), ("a.flt", "-of EHdr"), ("a.xyz", "")])
def test_a_program_supplies_a_survey_with_its_sidecars(project, oro, name, options):
    node = survey(project, name, options=options)
    files = {path.name: path.read_bytes() for path in project.folder.glob("a.*")}
    for each in files:
        (project.folder / each).unlink()
    graph = oro.loads(graph_of(node + '<expr id="x" formula="x"/>'), files=files)
    assert np.array_equal(graph.read("it"), RAMP) and graph.read("x").max() == 320


@pytest.mark.parametrize("name", ["a.tif.gz", "a.zip"])
def test_an_archive_is_read_anew_when_it_changes(project, oro, name):
    for heights in (RAMP, np.round(1000 * np.sin(RAMP)), RAMP[::-1]):
        survey(project, "a.tif", heights)
        (project.folder / "a.tif.gz").write_bytes(gzip.compress((project.folder / "a.tif").read_bytes()))
        with zipfile.ZipFile(project.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(project.folder / "a.tif", "a.tif")
        assert np.array_equal(oro.loads(graph_of(f'<read id="it" file="{name}"/>'), project.folder).read("it"), heights)


def test_a_fork_waits_for_threads_that_are_in_gdal(project, oro):
    text = graph_of(survey(project, "a.tif"))

    def reads_rightly():
        return np.array_equal(oro.loads(text, project.folder, context=oro.Context(threads=1)).read("it"), RAMP)

    def keep_reading():
        while not done.is_set():
            once = threading.Thread(target=reads_rightly)  # PROJ takes its lock in each new thread
            once.start()
            once.join()

    assert reads_rightly()
    done, other = threading.Event(), threading.Thread(target=keep_reading)
    other.start()
    try:
        for _ in range(20):
            if (child := os.fork()) == 0:
                os._exit(not reads_rightly())
            watchdog = threading.Timer(60, os.kill, (child, signal.SIGKILL))
            watchdog.start()
            status = os.waitpid(child, 0)[1]
            watchdog.cancel()
            assert status == 0
    finally:
        done.set()
        other.join()
