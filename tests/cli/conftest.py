import os
import subprocess

import pytest

from project import OROGRAPH, ROOT, UNDER_WINE, Project, compile_plugin

# The tests are not part of the make that started them, and must not share its jobserver.
for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
    os.environ.pop(name, None)


def pytest_configure(config):
    config.addinivalue_line("markers", "plain: limits memory, runs other builds or repeats much, so a sanitizer's pass leaves it out")
    config.addinivalue_line("markers", "posix(reason): cannot apply under Wine")


collect_ignore = [] if UNDER_WINE else ["test_windows.py"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A sanitizer's library, or that for Windows, cannot be loaded into this Python."""
    for item in items:
        if "oro" in item.fixturenames:
            item.add_marker("plain")


def pytest_runtest_setup(item):
    mark = item.get_closest_marker("posix")
    if UNDER_WINE and mark:
        pytest.skip(f"not under Wine: {mark.args[0]}")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def oro(monkeypatch):
    monkeypatch.syspath_prepend(OROGRAPH.parent / "python")
    import orograph
    return orograph


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix of an installation that does not stand where it was configured to."""
    if UNDER_WINE:
        pytest.skip("not under Wine: it installs, and uses that with this system's own tools")
    top = tmp_path_factory.mktemp("installed")
    subprocess.run(["make", "-s", "-C", OROGRAPH.parent, "install", f"DESTDIR={top}"], check=True, capture_output=True)
    (program,) = top.rglob("bin/orograph")
    return program.parents[1]


@pytest.fixture(scope="session")
def faulty(tmp_path_factory):
    """A folder with the plugins whose nodes each break a rule."""
    folder = tmp_path_factory.mktemp("faulty")
    compile_plugin(ROOT / "tests/faulty/faulty.c", folder / "faulty.so")
    compile_plugin(ROOT / "tests/faulty/geometry.c", folder / "geometry.so")
    if os.uname().machine == "x86_64":
        compile_plugin(ROOT / "tests/faulty/faulty.c", folder / "faulty.avx2.so", "-mavx2")
    return folder
