/* A module of expr, and of a node with every sort of attribute. The loader reads only tables, so
 * that node stands in for the families, which would take minutes to build. */
#include <orograph/plugin.h>

typedef struct {
    int32_t in;
    oro_color color;
} layer;

typedef struct {
    float gain;
    double radius;
    int32_t octaves, wrap, mode;
    const char *label, *file;
    oro_numbers points;
    oro_children layer;
} every;

static const oro_attr layer_attrs[] = {
    ORO_CHILD_INPUT(layer, in, ORO_HEIGHTMAP, .preset = "1"),
    ORO_COLOR(layer, color, NULL, .flags = ORO_REQUIRED),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL),
    ORO_INPUT("along", ORO_PATHS | ORO_POINTS, .flags = ORO_OPTIONAL),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "A raster."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "Geometry."),
    ORO_FLOAT(every, gain, "0.5", .min = "0", .max = "1"),
    ORO_DOUBLE(every, radius, NULL, .above = "0", .unit = "m"),
    ORO_INT(every, octaves, "8"),
    ORO_BOOL(every, wrap, "false"),
    ORO_CHOICE(every, mode, "fbm", "fbm ridged billow"),
    ORO_TEXT(every, label, NULL),
    ORO_FILE(every, file, NULL),
    ORO_NUMBERS(every, points, NULL, .min_count = 2),
    ORO_CHILDREN(every, layer, layer, layer_attrs, .doc = "Children."),
};

static const oro_node_type every_node =
    ORO_NODE(every, attrs, .name = "every", .flags = ORO_SEEDED);
extern const oro_node_type expr_node;

ORO_PLUGIN(&every_node, &expr_node)
