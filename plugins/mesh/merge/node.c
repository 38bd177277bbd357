/* Joins meshes, paths or points into one. */
#include "mesh/merge/merge.h"

#include <orograph/kit/reach.h>

enum { LETTERED_INPUTS = 4, MERGEABLE = ORO_MESH | ORO_PATHS | ORO_POINTS };

typedef struct {
    int32_t from;
} further_input;

static const oro_attr with_attrs[] = {
    ORO_CHILD_INPUT(further_input, from, MERGEABLE, .doc = "More of the same type."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("a", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "A mesh, paths or points."),
    ORO_INPUT("b", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_INPUT("c", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_INPUT("d", MERGEABLE, .flags = ORO_OPTIONAL, .doc = "More of the same type."),
    ORO_OUTPUT("merged", MERGEABLE,
               .doc = "All of them, in order. An attribute that an input lacks is 0 or empty, but "
                      "a \"size\" or an \"age\" is 1, and a point's \"id\" comes from its place."),
    ORO_CHILDREN(merge, with, further_input, with_attrs, .doc = "A further input."),
};

static const char *input_name(oro_node *node, int32_t port)
{
    return port < LETTERED_INPUTS ? oro_format(node, "\"%s\"", attrs[port].name)
                                  : oro_format(node, "<with> %d", port - LETTERED_INPUTS + 1);
}

static const char *type_name(uint32_t type)
{
    return type == ORO_MESH ? "a mesh" : type == ORO_PATHS ? "paths" : "points";
}

static bool same_count(int32_t a, int32_t b)
{
    return a == b || (a <= 1 && b <= 1);
}

/* The result comes by area if any input does. Other points and paths then go along whole, since
 * their sizes are not known, while of other meshes the host gives what lies in the area. */
static void choose_extent(oro_node *node)
{
    oro_port *out = node->out[0];
    bool is_by_area = false, is_fixed = true;
    for (int32_t i = 0; i < node->in_count; i++) {
        is_by_area |= comes_by_area(node->in[i]);
        is_fixed &= !node->in[i]->type || node->in[i]->extent == ORO_EXTENT_FIXED;
        out->largest = oro_max(out->largest, node->in[i]->largest);
        pass_on(node->in[i]);
    }
    for (int32_t i = 0; is_by_area && out->type == ORO_MESH && i < node->in_count; i++)
        node->in[i]->reach = 0;
    out->extent = is_by_area ? ORO_EXTENT_AREA : is_fixed ? ORO_EXTENT_FIXED : ORO_EXTENT_GRID;
}

static void prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory_advice = "merge less";
    int32_t first = 0;
    while (first < node->in_count && !node->in[first]->type)
        first++;
    if (first == node->in_count)
        oro_fail(node, "it has nothing to merge; give it \"a\" and \"b\", or <with from=\"ID\"/>");
    const oro_port *a = node->in[first];
    oro_port *out = node->out[0];
    out->type = a->type;
    for (int32_t i = first + 1; i < node->in_count; i++) {
        const oro_port *in = node->in[i];
        if (!in->type)
            continue;
        if (in->type != a->type)
            oro_fail(node, "%s gives %s, but %s gives %s; merge things of one type",
                     input_name(node, first), type_name(a->type), input_name(node, i),
                     type_name(in->type));
        if (!same_count(in->tile_columns, a->tile_columns) ||
            !same_count(in->tile_rows, a->tile_rows) || !same_count(in->levels, a->levels))
            oro_fail(node,
                     "%s and %s differ in their tiles or levels of detail; write each to "
                     "files of its own",
                     input_name(node, first), input_name(node, i));
        if (!out->georef)
            out->georef = in->georef;
    }
    out->tile_columns = a->tile_columns;
    out->tile_rows = a->tile_rows;
    out->levels = a->levels;
    choose_extent(node);
}

static const oro_points *merge_points(const merge *m, oro_node *node)
{
    oro_point *places = oro_alloc(node, m->total, sizeof *places);
    for (int32_t i = 0; i < m->count; i++) {
        const oro_points *in = m->inputs[i];
        copy_into(places, m->shares[i].first, in->points, in->count, sizeof *places);
    }
    oro_points *out = oro_alloc(node, 1, sizeof *out);
    *out = (oro_points){.size = sizeof *out, .count = m->total, .points = places};
    out->fields = merge_fields(m, node, &out->field_count);
    return out;
}

static const oro_paths *merge_paths(const merge *m, oro_node *node)
{
    int64_t count = 0;
    for (int32_t i = 0; i < m->count; i++)
        count += ((const oro_paths *)m->inputs[i])->count;
    int64_t *starts = oro_alloc(node, count + 1, sizeof *starts);
    uint32_t *flags = oro_alloc(node, count, sizeof *flags);
    oro_point *places = oro_alloc(node, m->total, sizeof *places);
    double *widths = oro_alloc(node, m->total, sizeof *widths);

    oro_paths *out = oro_alloc(node, 1, sizeof *out);
    *out = (oro_paths){
        .size = sizeof *out, .starts = starts, .points = places, .widths = widths, .flags = flags};
    for (int32_t i = 0; i < m->count; i++) {
        const oro_paths *in = m->inputs[i];
        const share *s = &m->shares[i];
        copy_into(places, s->first, in->points, s->count, sizeof *places);
        copy_into(widths, s->first, in->widths, s->count, sizeof *widths);
        copy_into(flags, out->count, in->flags, in->count, sizeof *flags);
        for (int64_t p = 0; p < in->count; p++)
            starts[++out->count] = s->first + in->starts[p + 1];
    }
    out->fields = merge_fields(m, node, &out->field_count);
    return out;
}

static share share_of(const oro_port *port, int64_t first)
{
    if (port->type == ORO_MESH) {
        const oro_mesh *mesh = port->geometry;
        return (share){mesh->fields, mesh->field_count, first, mesh->vertex_count, NULL};
    }
    if (port->type == ORO_PATHS) {
        const oro_paths *paths = port->geometry;
        return (share){paths->fields, paths->field_count, first,
                       paths->count ? paths->starts[paths->count] : 0, NULL};
    }
    const oro_points *points = port->geometry;
    return (share){points->fields, points->field_count, first, points->count, points->points};
}

static void build(void *self, oro_node *node)
{
    merge *m = self;
    m->inputs = oro_scratch(node, node->in_count, sizeof *m->inputs);
    m->shares = oro_scratch(node, node->in_count, sizeof *m->shares);
    for (int32_t i = 0; i < node->in_count; i++) {
        if (!node->in[i]->type)
            continue;
        m->inputs[m->count] = node->in[i]->geometry;
        m->shares[m->count] = share_of(node->in[i], m->total);
        m->total += m->shares[m->count++].count;
    }
    oro_port *out = node->out[0];
    if (out->type == ORO_MESH)
        out->geometry = merge_meshes(m, node);
    else if (out->type == ORO_PATHS)
        out->geometry = merge_paths(m, node);
    else
        out->geometry = merge_points(m, node);
}

const oro_node_type merge_node = ORO_NODE(
    merge, attrs, .name = "merge", .flags = ORO_LOCAL, .prepare = prepare, .build = build,
    .doc = "Joins meshes, paths or points into one. Meshes keep their materials, so that ground "
           "and water can share a file.",
    .example = "<perlin id=\"hills\"/>\n"
               "<lakes id=\"lakes\" in=\"hills\"/>\n"
               "<triangulate id=\"ground\" in=\"lakes\" max-error=\"4\"/>\n"
               "<merge id=\"scene\" a=\"ground\" b=\"lakes.water\"/>\n"
               "<write in=\"scene\" file=\"example.glb\"/>\n"
               "<preview in=\"lakes\" water=\"lakes.water\" file=\"example.png\"/>");
