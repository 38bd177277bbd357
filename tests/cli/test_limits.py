"""Past a limit the answer is a quick refusal; below it, the cost follows the job. Every run here is capped."""
import resource
import subprocess

import pytest

from project import OROGRAPH, need

pytestmark = pytest.mark.plain


def capped(project, nodes, *flags, expect=3, **world):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    return project.call("run", project.save(nodes, **world), "-o", "out", "-j", 2, *flags, expect=expect, preexec_fn=cap).stderr


def chain(link, length):
    return '<perlin id="n0"/>' + "".join(link.format(i + 1, i) for i in range(length)) + f'<stats in="n{length}" file="s.json"/>'


def doubling(times):
    return '<param name="p0" type="string" default="xx"/>' + "".join(f'<param name="p{i + 1}" type="string" default="{{p{i}}}{{p{i}}}"/>' for i in range(times))


@pytest.mark.parametrize("nodes, world, words", [
    ("", {"samples": 2**24 + 1}, "16777216"), ("", {"samples": 1}, "2 to"), ("", {"samples": 2**23}, "2^44"), ("", {"origin": "2e12 0"}, "1e12"),
    ('<perlin id="n"/><flow in="n"/>', {"samples": 65536}, "2^32"), ('<perlin octaves="33"/>', {}, "32"),
    ('<perlin amplitude="{' + "(" * 257 + "1" + ")" * 257 + '}"/>', {}, "256"),
    ('<write in="0" file="%x_%y.r32" tile="2"/>', {"samples": 2000}, "1000000"),
    (chain('<blur id="n{}" in="n{}"/>', 10000), {}, "10000"),
    (doubling(60), {}, "64 MiB"),
    ('<perlin id="n"/><crater in="n" size="1e12"/>', {"margin": "auto"}, "1024"),
    ('<perlin id="n"/><crater mask="n" size="1e12"/>', {"margin": "auto"}, "2^44"),
], ids=lambda value: str(value)[:20])
def test_limits_are_named(project, nodes, world, words):
    assert words in capped(project, nodes, **world).replace(",", "")


def test_a_huge_graph_file(project):
    with open(project.folder / "huge.xml", "wb") as file:
        file.truncate(65 << 20)
    assert "64 MiB" in capped(project, '<use graph="huge.xml"/>')


@pytest.mark.parametrize("uses, depth, words", [(1, 70, "64"), (2, 40, "100000")])
def test_sub_graphs_are_counted_while_they_expand(project, uses, depth, words):
    for level in range(depth + 1):
        (project.folder / f"{level}.xml").write_text('<graph version="2">' + f'<use graph="{level + 1}.xml"/>' * uses * (level < depth) + "</graph>")
    assert words in capped(project, '<use graph="0.xml"/>')


def used_often(project, body):
    """Saves 4 KB of graphs, and returns the nodes that use `body` 91,125 times."""
    for name, inside in (("1", '<use graph="2.xml"/>' * 45), ("2", '<use graph="3.xml"/>' * 45), ("3", body)):
        (project.folder / f"{name}.xml").write_text(f'<graph version="2">{inside}</graph>')
    return '<use graph="1.xml"/>' * 45


@pytest.mark.parametrize("body", [
    '<param name="p" default="{' + "1+" * 600 + '1}"/>', '<param name="p" type="choice" default="z" choices="' + "a " * 600 + 'z"/>',
    "".join(f'<param name="p{i}" default="1"/>' for i in range(45)), "".join(f'<output name="p{i}" from="1"/>' for i in range(45)),
], ids=["formula", "choices", "parameters", "outputs"])
def test_sub_graphs_without_nodes_are_counted_too(project, body):
    assert "16 MiB of repeated sub-graphs" in capped(project, used_often(project, body))


def test_one_use_of_a_large_file_is_within_the_limit(project):
    parameters = "".join(f'<param name="p{i}" type="string" default="{"a" * 2**20}"/>' for i in range(17))
    (project.folder / "large.xml").write_text(f'<graph version="2">{parameters}<output name="height" from="7"/></graph>')
    assert (project.raster('<use id="it" graph="large.xml"/>') == 7).all()


def test_a_faulty_sub_graph_is_not_reported_without_end(project):
    assert capped(project, used_often(project, '<param name="p"/>' + "<oops/>" * 9)).count("error:") == 1000


@pytest.mark.parametrize("nodes, words", [
    ('<perlin seed="{p21}"/>' * 200, "more text than the limit of 64 MiB"), ('<perlin seed="{p21 + 1}"/>' * 200, "more text than the limit of 64 MiB"),
    ('<use id="{p21}" graph="1.xml"/>', "64 MiB of ids")], ids=["copied", "quoted", "in ids"])
def test_a_long_text_is_counted_wherever_it_goes(project, nodes, words):
    used_often(project, "")
    assert words in capped(project, doubling(21) + nodes)


@pytest.mark.parametrize("link, length", [
    ('<combine id="n{0}" a="n{1}" b="n{1}" op="max"/>', 9990), ('<blur id="n{}" in="n{}" radius="40"/>', 2000),
    ('<transform id="n{}" in="n{}" angle="1"/>', 3000),
    ('<transform id="a{0}" in="n{1}" angle="1"/><transform id="b{0}" in="n{1}" angle="2"/><combine id="n{0}" a="a{0}" b="b{0}" op="max"/>', 200)],
    ids=["diamonds", "halos", "nested reads", "diamonds of reads"])
def test_long_chains_and_diamonds_stay_cheap(project, link, length):
    capped(project, chain(link, length), expect=0, samples=33)
    assert project.json("s.json")["samples"] == [33, 33]


def test_many_nodes_and_many_typos_stay_cheap(project):
    assert capped(project, "".join(f'<blur id="a{i}" in="b{i}"/>' for i in range(50000))).count("error") == 50000


def test_a_whole_map_that_cannot_fit_is_refused_before_it_starts(project):
    message = capped(project, '<perlin id="n"/><flow id="e" in="n"/><stats in="e" file="s.json"/>', "--memory", "1G", expect=1, samples=30000)
    assert 'flow "e"' in message and "GiB" in message and "--memory" in message


def test_a_glb_ends_at_4_gib(project, faulty):
    message = capped(project, '<faulty.geometry id="m" fault="vast"/><write in="m" file="m.glb"/>', "--plugin-path", faulty, expect=1)
    assert f"needs {1100 * 16 / 4096:.1f} GiB" in message and "max-error" in message and "tile" in message and not project.files()


def test_thousands_of_tiles_and_folders_need_few_descriptors(project):
    capped(project, '<perlin id="n"/><write in="n" file="%x/%y.r16" tile="3"/>', expect=0, samples="801 11")
    assert len(project.files()) == 400 * 5


def test_memory_follows_the_block(project):
    graph = project.save('<perlin id="n"/><blur id="b" in="n" radius="1"/><crater id="c" in="b"/><stats in="c" file="s.json"/>', samples=6000)
    peak = subprocess.run([need("time"), "-f", "%M", OROGRAPH, "run", graph, "-j", "2"], cwd=project.folder, capture_output=True, check=True)
    assert int(peak.stderr.split()[-1]) < 32 << 10, "the map itself would be 137 MiB"


@pytest.mark.parametrize("nodes, advice", [
    ('<scatter id="it" count="900000"/><write in="it" file="p.csv"/>', '"count"'),
    ('<scatter id="it" spacing="1"/><write in="it" file="p.csv"/>', '"spacing"'),
    ('<read-points id="it" file="long.csv"/><write in="it" file="p.csv"/>', "smaller file"),
    ('<voronoi id="it" in="0" cell="1"/><stats in="it" file="s.json"/>', '"cell"'),
    ('<path id="p" points="0 0 900 900"/><bezier-smooth id="it" in="p" step="0.002"/><write in="it" file="p.csv"/>', '"step"'),
    ('<perlin id="n"/><preview in="n" view="oblique" width="4000" file="p.png"/>', '"width"'),
    ('<perlin id="n"/><preview in="n" view="oblique" width="200" zoom="50" file="p.png"/>', '"zoom"')])
def test_a_refusal_for_memory_names_what_costs_it(project, nodes, advice):
    (project.folder / "long.csv").write_text("x,y\n" + "1,2\n" * 1000000)
    message = project.error(nodes, "--memory", "8M", expect=1, samples=1025)
    assert advice in message and "coarser" not in message
