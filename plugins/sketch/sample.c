/* Copies a map's values onto points or paths. */
#include <orograph/kit/reach.h>

enum { IN_GEOMETRY, IN_MAP };

typedef struct {
    const char *name;
    double max;
} sample;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_POINTS | ORO_PATHS, .doc = "Where to read the map."),
    ORO_INPUT("from", ORO_HEIGHTMAP, .access = ORO_IN_BUILD,
              .doc = "The map. It is read bilinearly, and labels at the nearest sample."),
    ORO_OUTPUT("sampled", ORO_POINTS | ORO_PATHS, .doc = "The same, with a value at each point."),
    ORO_TEXT(sample, name, "z",
             .doc = "The value's name, which replaces one that the points have. \"z\" puts them on "
                    "the map, and \"size\", \"direction\" and a path's \"width\" set those."),
    ORO_DOUBLE(sample, max, NULL,
               .doc = "Greater values are lowered to this. Sizes and widths need it in an endless "
                      "world, unless the map is a mask."),
};

static void sample_prepare(void *self, oro_node *node)
{
    sample *s = self;
    const char *name = s->name;
    oro_port *in = node->in[IN_GEOMETRY], *map = node->in[IN_MAP], *out = node->out[0];
    if (!*name || strcmp(name, "x") == 0 || strcmp(name, "y") == 0)
        oro_fail(node, "\"name\" cannot be empty, x or y; choose another");
    if (node->in[IN_GEOMETRY]->type == ORO_PATHS && strcmp(name, "path") == 0)
        oro_fail(node, "files number the paths under the name \"path\"; choose another \"name\"");
    if (!map->is_number && node->level == 0)
        map->grid = map->source;
    map->other_levels = FINEST_LEVEL;
    s->max = oro_given(s->max) ? s->max : INFINITY;

    pass_on(in);
    out->extent = in->extent;
    out->largest = in->largest;
    const double most = map->is_number               ? (float)map->number
                        : map->kind == ORO_KIND_MASK ? 1
                                                     : INFINITY;
    if (strcmp(name, in->type == ORO_PATHS ? "width" : "size") == 0)
        out->largest = oro_max(oro_min(most, s->max), 0);
}

static double nearest_sample(double position, double origin, double spacing)
{
    return origin + oro_round((position - origin) / spacing) * spacing;
}

/* The points, with the map's values as z. They stand on the ground of the node's level, and have
 * their other values on every level alike. */
static oro_point *read_map(const sample *s, oro_node *node, const oro_point *points, int64_t count)
{
    const int32_t level = strcmp(s->name, "z") == 0 ? node->level : 0;
    const oro_grid *grid = level ? &node->in[IN_MAP]->grid : &node->in[IN_MAP]->finest;
    const bool is_label = node->in[IN_MAP]->kind == ORO_KIND_LABEL;
    oro_point *read = oro_alloc(node, count, sizeof *read);
    for (int64_t i = 0; i < count; i++)
        read[i] = is_label
                      ? (oro_point){nearest_sample(points[i].x, grid->origin_x, grid->spacing),
                                    nearest_sample(points[i].y, grid->origin_y, grid->spacing), 0}
                      : points[i];
    oro_drape_level(node, IN_MAP, level, read, count);
    for (int64_t i = 0; i < count && is_label; i++)
        read[i] = (oro_point){points[i].x, points[i].y, oro_round(read[i].z)};
    for (int64_t i = 0; i < count; i++)
        read[i].z = oro_min(read[i].z, s->max);
    return read;
}

/* The fields, and one more, which takes the place of any that has its name. */
static const oro_field *with_field(oro_node *node, const oro_field *fields, int32_t *field_count,
                                   const char *name, const oro_point *read, int64_t count)
{
    float *values = oro_alloc(node, count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)read[i].z;
    oro_field *all = oro_alloc(node, *field_count + 1, sizeof *all);
    int32_t place = *field_count;
    for (int32_t k = 0; k < *field_count; k++) {
        all[k] = fields[k];
        place = strcmp(fields[k].name, name) == 0 ? k : place;
    }
    all[place] = (oro_field){oro_format(node, "%s", name), ORO_FIELD_FLOAT, 1, values};
    *field_count += place == *field_count;
    return all;
}

static const oro_points *sample_points(const sample *s, oro_node *node)
{
    const char *name = s->name;
    oro_points *out = oro_alloc(node, 1, sizeof *out);
    *out = *(const oro_points *)node->in[IN_GEOMETRY]->geometry;
    const oro_point *read = read_map(s, node, out->points, out->count);
    if (strcmp(name, "z") == 0)
        out->points = read;
    else
        out->fields = with_field(node, out->fields, &out->field_count, name, read, out->count);
    return out;
}

/* A river that now climbs is a river no more. */
static const uint32_t *flags_for(oro_node *node, const oro_paths *paths)
{
    uint32_t *flags = oro_alloc(node, paths->count, sizeof *flags);
    for (int64_t p = 0; p < paths->count; p++) {
        flags[p] = paths->flags[p];
        for (int64_t i = paths->starts[p] + 1; i < paths->starts[p + 1]; i++)
            if (paths->points[i].z > paths->points[i - 1].z)
                flags[p] &= ~(uint32_t)ORO_PATH_DOWNHILL;
    }
    return flags;
}

static const oro_paths *sample_paths(const sample *s, oro_node *node)
{
    const char *name = s->name;
    oro_paths *out = oro_alloc(node, 1, sizeof *out);
    *out = *(const oro_paths *)node->in[IN_GEOMETRY]->geometry;
    const int64_t count = out->count ? out->starts[out->count] : 0;
    const oro_point *read = read_map(s, node, out->points, count);
    if (strcmp(name, "z") == 0) {
        out->points = read;
        out->flags = flags_for(node, out);
    } else if (strcmp(name, "width") == 0) {
        double *widths = oro_alloc(node, count, sizeof *widths);
        for (int64_t i = 0; i < count; i++)
            widths[i] = oro_max(read[i].z, 0);
        out->widths = widths;
    } else {
        out->fields = with_field(node, out->fields, &out->field_count, name, read, count);
    }
    return out;
}

static void sample_build(void *self, oro_node *node)
{
    if (node->in[IN_GEOMETRY]->type == ORO_POINTS)
        node->out[0]->geometry = sample_points(self, node);
    else
        node->out[0]->geometry = sample_paths(self, node);
}

const oro_node_type sample_node =
    ORO_NODE(sample, attrs, .name = "sample", .flags = ORO_LOCAL, .prepare = sample_prepare,
             .build = sample_build,
             .doc = "Copies a map onto points or paths, as their height or as a named value.",
             .example = "<expr id=\"eastward\" formula=\"0.5 + x / 3000\"/>\n"
                        "<scatter id=\"places\" spacing=\"800\"/>\n"
                        "<sample id=\"sized\" in=\"places\" from=\"eastward\" name=\"size\"/>\n"
                        "<crater id=\"field\" at=\"sized\"/>\n"
                        "<preview in=\"field\" palette=\"moon\" file=\"example.png\"/>");
