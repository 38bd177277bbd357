/* A mesh that is too large for a GLB file but small in memory: its fields share their values. */
#include <orograph/plugin.h>

enum { VERTICES = 1 << 18, FIELDS = 1100 };

static const oro_attr attrs[] = {ORO_OUTPUT("mesh", ORO_MESH, .doc = "One triangle.")};

static void build(void *self, oro_node *node)
{
    (void)self;
    static const uint32_t triangle[] = {0, 1, 2};
    const float *zeros = oro_alloc(node, VERTICES, 4 * sizeof(float));
    oro_field *fields = oro_alloc(node, FIELDS, sizeof *fields);
    for (int32_t i = 0; i < FIELDS; i++)
        fields[i] = (oro_field){oro_format(node, "f%d", i), ORO_FIELD_FLOAT, 4, zeros};
    oro_mesh *mesh = oro_alloc(node, 1, sizeof *mesh);
    *mesh = (oro_mesh){.size = sizeof *mesh,
                       .vertex_count = VERTICES,
                       .triangle_count = 1,
                       .positions = zeros,
                       .indices = triangle,
                       .field_count = FIELDS,
                       .fields = fields};
    node->out[0]->geometry = mesh;
}

static const oro_node_type vast_node =
    ORO_NODE(char, attrs, .name = "faulty.vast", .build = build, .doc = "For a test.",
             .example = "<faulty.vast id='m'/>");

ORO_PLUGIN(&vast_node)
