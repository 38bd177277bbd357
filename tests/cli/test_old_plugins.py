"""A plugin whose structs are shorter than a codec takes them to be."""
from project import compile_plugin

SOURCE = """#include <orograph/plugin.h>
static void prepare(void *self, oro_node *node) { oro_find_writer(node, "a.r32", ORO_HEIGHTMAP); }
static const oro_attr attrs[] = {ORO_INPUT("in", ORO_HEIGHTMAP)};
static const oro_node_type type = ORO_NODE(char, attrs, .name = "old.writer", .prepare = prepare);
static const oro_node_type *const nodes[] = {&type, NULL};
static const oro_plugin plugin = {.size = sizeof plugin, .abi = 1, .nodes = nodes};
const oro_plugin *orograph_plugin(void) { return &plugin; }
"""


def test_a_node_of_abi_1_is_refused_a_codec_by_name(project):
    (project.folder / "old.c").write_text(SOURCE)
    (project.folder / "plugins").mkdir()
    compile_plugin(project.folder / "old.c", project.folder / "plugins/old.so")
    said = project.error('<perlin id="n"/><old.writer in="n"/>', "--plugin-path", "plugins")
    assert 'the plugin "old"' in said and "build it again" in said
