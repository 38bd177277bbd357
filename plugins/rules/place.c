/* Points given by hand. */
#include <orograph/plugin.h>

typedef struct {
    oro_numbers points, z, size, direction;
} place;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground that gives z, unless `z` does."),
    ORO_OUTPUT("points", ORO_POINTS, .doc = "The points, in the order given."),
    ORO_NUMBERS(place, points, NULL, .flags = ORO_REQUIRED, .min_count = 2, .unit = "m",
                .handle = ORO_HANDLE_PLACES, .doc = "x and y of each point in turn."),
    ORO_NUMBERS(place, z, NULL, .unit = "m",
                .doc = "The height of each point, or one height for all. By default the ground's."),
    ORO_NUMBERS(place, size, NULL, .above = "0", .max = "1e6",
                .doc = "Scales what is put there: one number for all points, or one for each."),
    ORO_NUMBERS(place, direction, NULL, .min = "-360", .max = "360", .unit = "degrees",
                .doc =
                    "Turns what is put there, as the `direction` of `scatter`'s points does: one "
                    "number for all points, or one for each."),
};

static void check_count(oro_node *node, const char *name, oro_numbers given, int64_t points)
{
    if (given.count > 1 && given.count != points)
        oro_fail(node, "\"%s\" has %lld numbers for %lld points; give one, or one for each", name,
                 (long long)given.count, (long long)points);
}

static void place_prepare(void *self, oro_node *node)
{
    const place *given = self;
    if (given->points.count % 2)
        oro_fail(node, "\"points\" has %lld numbers, but each point needs an x and a y",
                 (long long)given->points.count);
    check_count(node, "z", given->z, given->points.count / 2);
    check_count(node, "size", given->size, given->points.count / 2);
    check_count(node, "direction", given->direction, given->points.count / 2);
    node->out[0]->extent = ORO_EXTENT_FIXED;
}

static oro_field field_of(oro_node *node, const char *name, oro_numbers given, int64_t count)
{
    double *values = oro_alloc(node, count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = given.values[given.count > 1 ? i : 0];
    return (oro_field){name, ORO_FIELD_DOUBLE, 1, values};
}

static void place_build(void *self, oro_node *node)
{
    const place *given = self;
    const int64_t count = given->points.count / 2;
    oro_point *points = oro_alloc(node, count, sizeof *points);
    for (int64_t i = 0; i < count; i++)
        points[i] = (oro_point){given->points.values[2 * i], given->points.values[2 * i + 1], 0};
    oro_drape(node, 0, points, count);
    for (int64_t i = 0; given->z.count && i < count; i++)
        points[i].z = given->z.values[given->z.count > 1 ? i : 0];

    oro_field *fields = oro_alloc(node, 2, sizeof *fields);
    oro_points *made = oro_alloc(node, 1, sizeof *made);
    *made = (oro_points){.size = sizeof *made, .count = count, .points = points, .fields = fields};
    if (given->size.count)
        fields[made->field_count++] = field_of(node, "size", given->size, count);
    if (given->direction.count)
        fields[made->field_count++] = field_of(node, "direction", given->direction, count);
    node->out[0]->geometry = made;
}

const oro_node_type place_node = ORO_NODE(
    place, attrs, .name = "place", .prepare = place_prepare, .build = place_build,
    .doc = "Gives points by hand, such as spawns, villages or summits.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"150\" offset=\"200\"/>\n"
               "<place id=\"vents\" points=\"2200 2600 5800 3400 4000 6200\" size=\"1 0.7 0.5\"/>\n"
               "<volcano id=\"cones\" in=\"hills\" at=\"vents\" radius=\"1800\" height=\"700\"/>\n"
               "<preview in=\"cones\" file=\"example.png\"/>");
