"""What earlier releases' users have: graphs as those stored them, and plugins as those built them."""
import re

import pytest

from project import ROOT, compile_plugin

STORED = ROOT / "tests/stored"
RETIRED = {"placing": 3, "method": 5, "bounded": 6, "channel": 8, "poses": 10}

# It says that it has the sizes of release 1.1.0, and holds rubbish past them.
PLUGIN = """#include <orograph/plugin.h>
#define AT(type, member, offset) _Static_assert(offsetof(type, member) == offset, #type " has moved its members");
AT(oro_attr, vacant, 120) AT(oro_node_type, example, 80) AT(oro_plugin, version, 40) AT(oro_port, resampling, 200)
AT(oro_node, frame, 120) AT(oro_block, out, 48) AT(oro_row, out, 40) AT(oro_host, find_codec, 272)

typedef struct { float by; } lift;
static oro_attr attrs[] = {ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "."), ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "."),
                           ORO_FLOAT(lift, by, "2", .doc = ".")};
static void lift_row(const void *self, const oro_row *row)
{
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = row->in[0][i] + ((const lift *)self)->by;
}
static oro_node_type node = ORO_NODE(lift, attrs, .name = "acme.lift", .row = lift_row, .doc = ".");
static const oro_node_type *const nodes[] = {&node, NULL};

const oro_plugin *orograph_plugin(void)
{
    static const oro_plugin plugin = {48, 2, nodes, NULL, NULL, "acme", "1.0"};
    node.size = 88;
    memset((char *)&node + node.size, 0xff, sizeof node - node.size);
    attrs[2].vacant = SECOND_DEFAULT;
    return &plugin;
}
"""


@pytest.mark.parametrize("graph", sorted(STORED.glob("*/*.xml")), ids=lambda graph: f"{graph.parent.name}-{graph.stem}")
def test_a_stored_graph_runs(project, graph):
    project.call("run", graph, "-o", "out", "--samples", 129, "-I", graph.parent / "lib")
    assert project.files()


def test_a_note_says_which_attributes_to_remove(project):
    told = project.call("run", STORED / "1.1.0/retired.xml", "-o", "out")
    notes = re.findall(r'retired.xml:(\d+):.*"(\w+)" is retired.*; (?:remove it|write origin="0 0")', told.stdout + told.stderr)
    assert {name: int(line) for line, name in notes} == RETIRED and "warning" not in told.stderr


def test_both_versions_and_retired_attributes_give_todays_ground(project):
    nodes = '<perlin id="n" wavelength="500"/><erode id="e" in="n" {}/><gullies id="g" in="e" {}/><write in="g" file="g.r32"/>'
    project.run(nodes.format("", ""))
    (project.folder / "sub.xml").write_text('<graph version="1"><input name="in"/><gullies id="g" in="in" bounded="{1 > 2}"/></graph>')
    assert project.call("check", project.save('<use graph="sub.xml" in="0"/>' * 2)).stderr.count("is retired") == 1
    old = project.folder / project.save(nodes.format('method="classic"', 'bounded="false"'))
    old.write_text(old.read_text().replace('version="2"', 'version="1"'))
    project.call("run", old, "-o", "old")
    assert project.files("old") == project.files()


def build_plugin(project, second_default):
    (project.folder / "acme.c").write_text(PLUGIN)
    compile_plugin(project.folder / "acme.c", project.folder / "acme.so", f"-DSECOND_DEFAULT={second_default}")


def test_a_plugin_of_the_last_release_loads_and_runs(project):
    build_plugin(project, "NULL")
    assert (project.raster('<acme.lift id="it" in="5"/>', "it", "--plugin-path", ".") == 7).all()


def test_a_plugin_with_two_defaults_is_refused_by_name(project):
    build_plugin(project, '"3"')
    told = project.error('<acme.lift id="it" in="5"/>', "--plugin-path", ".")
    assert all(words in told for words in ('"acme"', '"by" of acme.lift', "move its preset_2 into preset"))
