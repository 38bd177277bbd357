"""The README and the pages under docs/."""
import re

from project import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]
LINKS = {(page.parent / target).resolve() for page in PAGES for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}


def test_the_readmes_graph_runs(project):
    (project.folder / "island.xml").write_text(re.search(r"```xml\n(<graph.*?)```", PAGES[0].read_text(), re.DOTALL)[1])
    assert project.call("run", "island.xml", "-o", "out", "-D", "relief=1200", "--samples", 129).stderr == ""
    assert set(project.files()) == {"height.png", "terrain.glb", "picture.png"}


def test_the_readmes_three_lines_draw_a_world(project):
    lines = re.search(r"```xml\n(<world.*?)```", PAGES[0].read_text(), re.DOTALL)[1]
    (project.folder / "earth.xml").write_text(f'<graph version="2">{lines}</graph>')
    assert project.call("run", "earth.xml", "-o", "out", "--samples", 65).stderr == ""
    assert set(project.files()) == {"map.png"}


def test_every_link_leads_to_a_file():
    assert len(LINKS) > 100 and not [path for path in LINKS if not path.exists()]


def test_every_page_and_picture_is_linked_to():
    assert not {*PAGES[1:], *(ROOT / "docs/images").rglob("*.jpg")} - LINKS
