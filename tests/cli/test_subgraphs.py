"""Graph files as nodes."""
import json

import numpy as np

LIFT = """<graph version="2" doc="Lifts ground.">
<world size="1" samples="2"/>
<param name="by" default="10" unit="m" doc="How far."/> <input name="in" type="heightmap" doc="Ground."/>
<combine id="up" a="in" b="{by}"/> <perlin id="noise"/>
<output name="height" from="up"/> <output name="noise" from="noise"/> <output name="same" from="in"/>
</graph>"""


def store(project, name, text=LIFT):
    (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (project.folder / name).write_text(text)


def test_parameters_inputs_and_ports(project):
    store(project, "lift.xml")
    chain = '<use id="a" graph="lift.xml" in="1" by="{2 * 3}"/><use id="it" graph="lift.xml" in="a" seed="1"/>'
    assert project.raster(chain).shape == (129, 129) and (project.raster(chain) == 17).all()
    assert (project.raster(chain, "it.same") == 7).all()
    assert not np.array_equal(project.raster(chain, "a.noise"), project.raster(chain, "it.noise"))


def test_mask_and_like(project):
    store(project, "lift.xml")
    mask = np.random.default_rng(1).integers(0, 2, (129, 129))
    assert np.array_equal(project.raster(project.given(mask) + '<use id="it" graph="lift.xml" in="1" mask="given"/>'), 1 + 10 * mask)
    assert project.raster('<perlin id="c" samples="9"/><use id="it" graph="lift.xml" in="1" like="c"/>', "it.noise").shape == (9, 9)


def test_a_masked_use_has_levels_and_keeps_its_kind(project, oro):
    store(project, "soft.xml", """<graph version="2"><input name="in"/><blur id="soft" in="in" radius="20"/>
        <output name="height" from="soft"/></graph>""")
    head = '<graph version="2"><world size="512" samples="65" margin="auto"/><perlin id="n" wavelength="1e6"/>'
    masks = '<select id="m" in="n" height="0"/><select id="other" in="n" height="20"/>'
    used = oro.loads(f'{head}{masks}<use id="it" graph="soft.xml" in="n" mask="m"/></graph>', project.folder)
    plain = oro.loads(f'{head}{masks}<blur id="it" in="n" radius="20" mask="m"/></graph>')
    for level in (0, 3, 14):
        assert np.array_equal(*(graph.read("it", (-9, 4, 30, 20), level=level) for graph in (used, plain)))
    assert "is a mask" in project.error(f'<perlin id="n"/>{masks}<use id="it" graph="soft.xml" in="other" mask="m"/><erode in="it"/>')


def test_a_graph_is_looked_for_beside_its_user_then_in_includes(project):
    use = '<use id="it" graph="lift.xml" in="0"/>'
    assert "-I" in project.error(use)
    store(project, "lib/lift.xml")
    assert project.raster(use, "it", "-I", "lib")[0, 0] == 10
    store(project, "lift.xml", LIFT.replace('"10"', '"20"'))
    assert project.raster(use, "it", "-I", "lib")[0, 0] == 20


def test_a_graph_may_have_the_name_of_one_that_it_uses(project):
    store(project, "lib/graph.xml")
    assert project.raster('<use id="it" graph="graph.xml" in="0"/>', "it", "-I", "lib")[0, 0] == 10


def test_a_file_is_relative_to_where_its_name_was_written(project):
    store(project, "a/b/reader.xml", """<graph version="2"><param name="file" type="path" default="h.r32"/>
        <read id="r" file="{file}" spacing="1"/><output name="height" from="r"/></graph>""")
    for value, folder in enumerate([".", "a", "a/b"]):
        np.full(4, value, "<f4").tofile(project.folder / folder / "h.r32")

    def first_sample(attribute, *flags):
        project.save(f'<param name="f" type="path" default="h.r32"/><use id="it" graph="b/reader.xml" {attribute}/><write in="it" file="o.r32"/>', name="a/g.xml")
        project.call("run", "a/g.xml", "-o", "out", *flags)
        return project.floats("o.r32", 2)[0, 0]

    assert [first_sample('file="{f}"', "-D", "f=h.r32"), first_sample('file="{f}"'), first_sample("")] == [0, 1, 2]


def test_errors_show_the_chain_of_uses(project):
    store(project, "inner.xml", '<graph version="2">\n\n<perlin octaves="0"/></graph>')
    store(project, "outer.xml", '<graph version="2">\n\n\n<use graph="inner.xml"/></graph>')
    lines = project.error('<use graph="outer.xml"/>').splitlines()
    assert [line.split(" ")[0] for line in lines] == ["inner.xml:3:9:", "outer.xml:4:", "graph.xml:2:"]


def test_faults_of_a_use(project):
    store(project, "lift.xml")
    for nodes, words in [('<use graph="lift.xml" in="0" bye="1"/>', 'did you mean "by"'), ('<use graph="lift.xml"/>', "not connected"),
                         ('<triangulate id="m" in="0"/><use graph="lift.xml" in="m"/>', "gives a mesh"), ('<use graph="graph.xml"/>', "uses itself"),
                         ('<use id="u" graph="lift.xml" in="u.same"/>', "cycle"), ('<use id="u" graph="lift.xml" in="0"/><blur in="u.x"/>', "height")]:
        assert words in project.error(nodes)


def test_its_writers_run_and_can_be_chosen(project):
    store(project, "w.xml", '<graph version="2"><param name="n" type="string"/><stats id="s" in="1" file="{n}.json"/></graph>')
    project.run('<use id="a" graph="w.xml" n="a"/><use id="b" graph="w.xml" n="b"/>', "--only", "b/s")
    assert list(project.files()) == ["b.json"]


def test_nodes_documents_a_graph(project):
    store(project, "lift.xml")
    assert all(words in project.call("nodes", "lift.xml").stdout for words in ("Lifts ground.", "How far.", "default 10", "input: heightmap"))
    assert "Lifts ground." in project.call("nodes", "lift").stdout and "repeat" in project.call("nodes", "use").stdout
    assert [row["name"] for row in json.loads(project.call("nodes", "lift.xml", "--json").stdout)["attributes"]] == ["in", "by", "height", "noise", "same"]
