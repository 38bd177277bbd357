"""What earlier releases' users have: graphs as those stored them, and plugins as those built them."""
import re
import shutil

import numpy as np
import pytest

from project import ROOT, compile_plugin
from surveys import info, read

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


# Its georeferencing and its dataset end where those of release 1.1.0 did, with rubbish past them.
SHORTER = """#include <orograph/plugin.h>
static const oro_georef *place(oro_node *node)
{
    oro_georef *made = oro_alloc(node, 1, sizeof *made);
    *made = (oro_georef){offsetof(oro_georef, turn), 32633, 500000, 5000000, 1, 1, .turn = 45};
    return made;
}
static void probe(oro_node *node, oro_source *source)
{
    source->width = source->height = 9;
    source->spacing_x = source->spacing_y = 10;
    source->georef = place(node);
}
static void region(oro_node *node, const oro_source *source, oro_rect rect, const oro_view *into) { oro_view_fill(*into, rect, 5); }
static const oro_codec codec = ORO_CODEC(.name = "old", .extensions = "old", .reads = ORO_HEIGHTMAP, .probe = probe, .region = region);

static void prepare(void *self, oro_node *node) { node->out[0]->georef = place(node); }
static void block(const void *self, const oro_block *block) { oro_view_fill(*block->out, block->rect, 5); }
static const oro_attr gives[] = {ORO_OUTPUT("height", ORO_HEIGHTMAP)};
static const oro_node_type ground = ORO_NODE(char, gives, .name = "old.ground", .prepare = prepare, .block = block);

static oro_view read(const oro_dataset *data, oro_node *node, oro_rect rect) { return oro_read(node, 0, rect); }
static void declare(void *self, oro_node *node)
{
    oro_find_writer(node, "a.tif", ORO_HEIGHTMAP);
    oro_declare_file(node, "a.tif", ORO_WRITES);
}
static void build(void *self, oro_node *node)
{
    oro_write_file(node, "a.tif", &(oro_dataset){offsetof(oro_dataset, header), ORO_HEIGHTMAP, .channels = 1, .grid = node->grid,
                                                 .georef = place(node), .read = read, .header = "rubbish"});
}
static const oro_attr takes[] = {ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD)};
static const oro_node_type writer = ORO_NODE(char, takes, .name = "old.writer", .prepare = declare, .build = build);

static const oro_node_type *const nodes[] = {&ground, &writer, NULL};
static const oro_codec *const codecs[] = {&codec, NULL};
static const oro_plugin plugin = {sizeof plugin, ABI, nodes, codecs};
const oro_plugin *orograph_plugin(void) { return &plugin; }
"""


def build_shorter(project, abi):
    (project.folder / "old.c").write_text(SHORTER)
    (project.folder / "a.old").write_text("?")
    compile_plugin(project.folder / "old.c", project.folder / "old.so", f"-DABI={abi}")


@pytest.mark.parametrize("nodes", ['<old.ground id="g"/><write in="g" file="a.tif"/>', '<old.writer in="5"/>',
                                   '<read id="g" file="a.old"/><write in="g" file="a.tif"/>'], ids=["port", "dataset", "codec"])
def test_what_an_earlier_plugins_georeferencing_lacks_is_zero(project, nodes):
    build_shorter(project, abi=2)
    project.run(nodes, "--plugin-path", ".")
    east, _, turned_east, _, turned_north, _ = info(project, "out/a.tif")["geoTransform"]
    assert turned_east == turned_north == 0 and abs(east - 500000) <= 5


def test_a_node_of_abi_1_is_refused_a_codec_by_name(project):
    build_shorter(project, abi=1)
    said = project.error('<old.writer in="5"/>', "--plugin-path", ".")
    assert 'the plugin "old"' in said and "build it again" in said


def read_raw(project, header):
    shutil.copy(STORED / "2.0.0/ramp.r16", project.folder)
    (project.folder / "ramp.r16.hdr").write_bytes(header)
    return '<read id="it" file="ramp.r16"/>'


@pytest.mark.parametrize("line_end, encoding", [("\n", "ascii"), ("\r\n", "utf-16")], ids=["as written", "by Notepad"])
def test_a_stored_raw_file_has_its_meters_and_its_spacing(project, line_end, encoding):
    header = (STORED / "2.0.0/ramp.r16.hdr").read_text().replace("\n", line_end).encode(encoding)
    heights, spacing, _ = read(project, read_raw(project, header))
    assert np.allclose(heights, [[-20, 80, 0], [20, 40, 60]]) and spacing == 2.5


def test_the_header_of_a_later_release_is_refused(project):
    header = (STORED / "2.0.0/ramp.r16.hdr").read_bytes().replace(b"version = {1}", b"version = {2}")
    assert "upgrade" in project.error(read_raw(project, header) + '<write in="it" file="a.r32"/>')
