"""The README and the pages under docs/."""
import json
import re
from xml.etree import ElementTree

from project import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]
LINKS = {(page.parent / target).resolve() for page in PAGES for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}


def test_the_readmes_graph_runs(project):
    (project.folder / "island.xml").write_text(re.search(r"```xml\n(<graph.*?)```", PAGES[0].read_text(), re.DOTALL)[1])
    assert project.call("run", "island.xml", "-o", "out", "-D", "ridge=900", "--samples", 129).stderr == ""
    assert set(project.files()) == {"height.png", "terrain.glb", "picture.png"}


def test_the_readmes_three_lines_draw_a_world(project):
    lines = re.search(r"```xml\n(<world.*?)```", PAGES[0].read_text(), re.DOTALL)[1]
    (project.folder / "earth.xml").write_text(f'<graph version="2">{lines}</graph>')
    assert project.call("run", "earth.xml", "-o", "out", "--samples", 65).stderr == ""
    assert set(project.files()) == {"map.png"}


def test_every_link_leads_to_a_file():
    assert len(LINKS) > 100 and not [path for path in LINKS if not path.exists()]


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)}


def test_every_link_into_a_page_leads_to_a_heading():
    anchors = {page.resolve(): anchors_of(page) for page in PAGES}
    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text())]
    broken = [(page.name, file, anchor) for page, file, anchor in links if anchor not in anchors[(page.parent / (file or page.name)).resolve()]]
    assert len(links) > 100 and not broken


def test_the_readme_lists_every_page():
    contents = PAGES[0].read_text().split("## Manual")[1]
    assert not [page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in contents]


def test_every_picture_is_linked_to():
    assert not {*(ROOT / "docs/images").rglob("*.jpg")} - LINKS


def unknown_names(element, attributes):
    rows = {row["name"]: row for row in attributes}
    yield from (f"{element.tag} {name}" for name in element.attrib if name not in rows)
    for child in element:
        yield from unknown_names(child, rows[child.tag]["attributes"]) if child.tag in rows else [f"{element.tag} <{child.tag}>"]


def test_every_example_names_nodes_and_attributes_that_exist(project):
    tables = {node["name"]: node["attributes"] for node in json.loads(project.call("nodes", "--json").stdout)}
    examples = [text for page in PAGES for text in re.findall(r"```xml\n(.*?)```", page.read_text(), re.DOTALL)]
    elements = [element for text in examples for element in ElementTree.fromstring(text if text.startswith("<graph") else f"<graph>{text}</graph>")]
    nodes = [element for element in elements if element.tag not in ("world", "param", "input", "output", "use")]
    assert len(nodes) > 300 and not [name for node in nodes for name in unknown_names(node, tables[node.tag])]
