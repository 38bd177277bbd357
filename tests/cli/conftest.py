import os
import subprocess

import pytest

from project import OROGRAPH, ROOT, Project, compile_plugin

# The tests are not part of the make that started them, and must not share its jobserver.
for name in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL"):
    os.environ.pop(name, None)


def pytest_configure(config):
    config.addinivalue_line("markers", "plain: limits memory, runs other builds or repeats much, so a sanitizer's pass leaves it out")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix of an installation that does not stand where it was configured to."""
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
