/* A node that makes geometry of every type, with one fault of the test's choice. */
#include <orograph/plugin.h>

#include <math.h>
#include <string.h>

enum { MESH, PATHS, POINTS, CELLS };

/* All that the outputs point to. */
typedef struct {
    const char *fault;
    oro_mesh mesh;
    oro_paths paths;
    oro_points points;
    oro_cells cells;
    float positions[9], floats[6];
    double doubles[3], widths[3];
    const char *texts[3];
    uint32_t triangle[3];
    int64_t starts[2];
    int32_t cell_starts[2], cell_edges[1];
    oro_point places[3];
    oro_color colors[3];
    oro_field fields[3];
    oro_material material;
    oro_part part;
    oro_edge edge;
} shapes;

static const oro_attr attrs[] = {
    ORO_OUTPUT("mesh", ORO_MESH, .doc = "A triangle."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "A path."),
    ORO_OUTPUT("points", ORO_POINTS, .doc = "Three points."),
    ORO_OUTPUT("cells", ORO_CELLS, .doc = "A cell."),
    ORO_TEXT(shapes, fault, "none", .doc = "What to spoil."),
};

static void make_sound(shapes *s)
{
    s->texts[0] = s->texts[1] = s->texts[2] = s->material.name = "text";
    s->fields[0] = (oro_field){"floats", ORO_FIELD_FLOAT, 2, s->floats};
    s->fields[1] = (oro_field){"doubles", ORO_FIELD_DOUBLE, 1, s->doubles};
    s->fields[2] = (oro_field){"texts", ORO_FIELD_TEXT, 1, s->texts};
    s->part.count = 1;
    s->starts[1] = 3;
    s->cell_starts[1] = 1;
    s->edge = (oro_edge){{0, -1}, {0, 1}};
    s->mesh = (oro_mesh){.size = sizeof s->mesh,
                         .vertex_count = 3,
                         .positions = s->positions,
                         .colors = s->colors,
                         .triangle_count = 1,
                         .indices = s->triangle,
                         .material_count = 1,
                         .materials = &s->material,
                         .part_count = 1,
                         .parts = &s->part};
    s->paths = (oro_paths){.size = sizeof s->paths,
                           .count = 1,
                           .starts = s->starts,
                           .points = s->places,
                           .widths = s->widths};
    s->points = (oro_points){.size = sizeof s->points, .count = 3, .points = s->places};
    s->cells = (oro_cells){.size = sizeof s->cells,
                           .site_count = 1,
                           .sites = s->places,
                           .corner_count = 3,
                           .corners = s->places,
                           .edge_count = 1,
                           .edges = &s->edge,
                           .starts = s->cell_starts,
                           .cell_edges = s->cell_edges};
    s->mesh.fields = s->paths.fields = s->points.fields = s->fields;
    s->mesh.field_count = s->paths.field_count = s->points.field_count = 3;
}

/* Too large for a GLB file but small in memory, since its fields share their values. */
static void make_vast(oro_node *node, oro_mesh *mesh)
{
    mesh->vertex_count = 1 << 18;
    mesh->field_count = 1100;
    mesh->positions = oro_alloc(node, mesh->vertex_count, 4 * sizeof(float));
    mesh->colors = NULL;
    oro_field *fields = oro_alloc(node, mesh->field_count, sizeof *fields);
    for (int32_t i = 0; i < mesh->field_count; i++)
        fields[i] = (oro_field){oro_format(node, "f%d", i), ORO_FIELD_FLOAT, 4, mesh->positions};
    mesh->fields = fields;
}

#define SPOIL(name, action) (void)(strcmp(s->fault, name) == 0 && ((action), 1))

static void build(void *self, oro_node *node)
{
    shapes *s = oro_alloc(node, 1, sizeof *s);
    s->fault = ((const shapes *)self)->fault;
    make_sound(s);
    SPOIL("position", s->positions[8] = NAN);
    SPOIL("color", s->colors[2].a = NAN);
    SPOIL("roughness", s->material.roughness = INFINITY);
    SPOIL("place", s->places[2].z = NAN);
    SPOIL("width", s->widths[2] = INFINITY);
    SPOIL("float", s->floats[5] = NAN);
    SPOIL("double", s->doubles[2] = -HUGE_VAL);
    SPOIL("text", s->texts[2] = NULL);
    SPOIL("components", s->fields[0].components = 0);
    SPOIL("vertex", s->triangle[2] = 3);
    SPOIL("part", s->part.material = 1);
    SPOIL("indices", s->mesh.indices = NULL);
    SPOIL("starts", s->paths.starts = NULL);
    SPOIL("path", s->starts[1] = 1);
    SPOIL("corner", s->edge.corners[1] = 3);
    SPOIL("vast", make_vast(node, &s->mesh));
    node->out[MESH]->geometry = &s->mesh;
    node->out[PATHS]->geometry = &s->paths;
    node->out[POINTS]->geometry = &s->points;
    node->out[CELLS]->geometry = &s->cells;
}

static const oro_node_type geometry_node =
    ORO_NODE(shapes, attrs, .name = "faulty.geometry", .build = build, .doc = "For a test.",
             .example = "<faulty.geometry id='g'/>");

ORO_PLUGIN(&geometry_node)
