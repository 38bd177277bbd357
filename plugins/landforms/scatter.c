/* Scatters points over a map, for craters, trees or rocks. */
#include "scatter.h"

#include "common/places.h"

enum { MOST_POINTS = 100000000, LARGEST_BATCH = 1 << 20 };

static const oro_attr kind_attrs[] = {
    ORO_TEXT(kind, name, NULL, .flags = ORO_REQUIRED, .doc = "The \"kind\" of its points."),
    ORO_DOUBLE(kind, share, "1", .above = "0", .max = "1e9", .slider = "0.1 10",
               .doc = "How common it is, against the other kinds that can grow at a place."),
    ORO_NUMBERS(kind, sizes, NULL, .min_count = 2, .max_count = 2, .min = "1e-6", .max = "1e9",
                .doc = "Its smallest and largest size. By default the scatter's."),
    ORO_CHILD_INPUT(kind, density, ORO_HEIGHTMAP, .preset = "1", .kind = ORO_KIND_MASK,
                    .access = ORO_IN_BUILD,
                    .doc = "A mask of where it grows, which scales its share. A point stays with "
                           "the chance that the densest kind has there."),
    ORO_TEXT(kind, biomes, NULL,
             .doc = "The layers of the scatter's \"biomes\" in which it grows, separated by spaces "
                    "or commas. "
                    "Their weight scales its density."),
    ORO_DOUBLE(kind, spacing, NULL, .min = "0.001", .max = "1e9", .unit = "m", .slider = "1 50",
               .doc = "Its own least distance, which kinds with the same one share. It keeps half "
                      "of that from kinds with a wider one."),
    ORO_TEXT(
        kind, under, NULL,
        .doc =
            "Kinds of a wider spacing, separated by spaces or commas, under whose crowns alone it "
            "grows."),
    ORO_DOUBLE(kind, clumps, NULL, .min = "0.001", .max = "1e9", .unit = "m", .slider = "20 500",
               .doc = "Gathers it in stands of about this size."),
    ORO_DOUBLE(kind, glades, "0", .min = "0", .max = "1", .slider = "0 0.6",
               .doc = "About what share of the ground it leaves open. All kinds leave the same "
                      "places, so one with less lines the glades of one with more."),
    ORO_CHILD_INPUT(kind, tree_line, ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
                    .unit = "m", .slider = "0 4000",
                    .doc = "The height at which it ends. Toward that it thins out, and shrinks to "
                           "0.4 of its size."),
    ORO_DOUBLE(kind, tree_line_blend, "200", .min = "0.001", .unit = "m", .slider = "20 600",
               .doc = "How far below the tree line that starts."),
};

static const oro_attr obstacle_attrs[] = {
    ORO_CHILD_INPUT(obstacle, in, ORO_PATHS | ORO_POINTS, .doc = "Paths, outlines or points."),
    ORO_DOUBLE(obstacle, clearance, NULL, .min = "0", .unit = "m", .slider = "0 100",
               .doc = "The room to leave around them. By default the scatter's."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground, which gives the points their z and the map its extent."),
    ORO_INPUT("density", ORO_HEIGHTMAP, .preset = "1", .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD, .doc = "A mask: the chance that a point stays, from 0 to 1."),
    ORO_INPUT("avoid", ORO_PATHS | ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "No point falls on these paths, inside these outlines or near these points. A "
                     "closed path with a width is a road, whose infield stays free."),
    ORO_INPUT("along", ORO_PATHS, .flags = ORO_OPTIONAL,
              .doc = "Lines these paths with points that face them, in place of filling the map. "
                     "Junctions and other paths stay clear."),
    ORO_INPUT("biomes", ORO_LAYERS, .flags = ORO_OPTIONAL, .access = ORO_IN_BUILD,
              .doc = "Weights, whose layers the kinds name in their own \"biomes\"."),
    ORO_OUTPUT("points", ORO_POINTS,
               .doc =
                   "The points in random order, each with a \"size\", a \"direction\" in degrees "
                   "and an \"age\" that falls from 1 to 0 along the list, a \"kind\" if kinds are "
                   "given, and an \"id\" that follows from its place."),
    ORO_DOUBLE(scatter, spacing, NULL, .min = "0.001", .max = "1e9", .unit = "m",
               .slider = "2 2000",
               .doc = "The least distance between points, which fill the map evenly. Default: 500, "
                      "unless \"count\" is given; with \"along\", 20."),
    ORO_INT(scatter, count, NULL, .min = "0", .max = "100000000", .slider = "0 5000",
            .doc = "How many points. Without \"spacing\" they fall independently, as impacts do."),
    ORO_NUMBERS(scatter, sizes, "1 1", .min_count = 2, .max_count = 2, .min = "1e-6", .max = "1e9",
                .doc = "The smallest and the largest size."),
    ORO_DOUBLE(scatter, exponent, "2", .min = "0", .max = "16", .slider = "0 4",
               .doc = "The power law of the sizes: points twice as large are 2 to this power times "
                      "as rare. 2 suits craters."),
    ORO_DOUBLE(scatter, overhang, "0", .min = "0", .max = "1e9", .unit = "m", .slider = "0 5000",
               .doc = "How far past a finite map's edges points fall, so that shapes can hang in "
                      "from outside."),
    ORO_DOUBLE(scatter, offset, "0", .min = "0", .max = "1e9", .unit = "m", .slider = "0 100",
               .doc = "With \"along\": from a path's middle to its points. At 0 they stand on it, "
                      "and point along it."),
    ORO_CHOICE(scatter, side, "both", "both left right",
               .doc = "Which sides an \"offset\" lines, as seen from the path's start."),
    ORO_DOUBLE(scatter, clearance, "0", .min = "0", .unit = "m", .slider = "0 100",
               .doc = "The room to leave around what is avoided, from a path's edge."),
    ORO_DOUBLE(scatter, glade_size, "150", .min = "0.001", .max = "1e9", .unit = "m",
               .slider = "30 600", .doc = "About the width of the largest of the kinds' glades."),
    ORO_CHILDREN(scatter, kind, kind, kind_attrs,
                 .doc = "A kind of thing to place, such as pine or rock. Each point gets one."),
    ORO_CHILDREN(scatter, obstacle, obstacle, obstacle_attrs, .doc = "Something more to avoid."),
};

static void check_sizes(oro_node *node, oro_numbers sizes)
{
    if (sizes.count && sizes.values[0] > sizes.values[1])
        oro_fail(node, "\"sizes\" gives the smallest first; write \"%g %g\"", sizes.values[1],
                 sizes.values[0]);
}

static oro_numbers sizes_of(const scatter *s, int64_t kind_number)
{
    const kind *kinds = s->kind.items;
    return s->kind.count && kinds[kind_number].sizes.count ? kinds[kind_number].sizes : s->sizes;
}

static double largest_size(const scatter *s)
{
    double largest = sizes_of(s, 0).values[1];
    for (int64_t k = 1; k < s->kind.count; k++)
        largest = oro_max(largest, sizes_of(s, k).values[1]);
    return largest;
}

static void check_attributes(const scatter *s, oro_node *node)
{
    const kind *kinds = s->kind.items;
    check_sizes(node, s->sizes);
    for (int64_t k = 0; k < s->kind.count; k++)
        check_sizes(node, kinds[k].sizes);
    if (s->clearance > 0 && !node->in[PORT_AVOID]->type && !s->obstacle.count)
        oro_fail(node, "\"clearance\" needs something to \"avoid\"");
    if (s->offset > 0 && !node->in[PORT_ALONG]->type)
        oro_fail(node, "\"offset\" needs paths to go \"along\"");
    if (s->side != SIDE_BOTH && s->offset == 0)
        oro_fail(node, "\"side\" needs an \"offset\"");
    if (s->count != ORO_ABSENT && node->grid.margin > 0)
        oro_fail(node, "an endless world has no \"count\" of points; give only \"spacing\"");
}

static void scatter_prepare(void *self, oro_node *node)
{
    scatter *s = self;
    const oro_grid *map = &node->finest;
    check_attributes(s, node);
    if (!oro_given(s->spacing) && (node->in[PORT_ALONG]->type || s->count == ORO_ABSENT))
        s->spacing = node->in[PORT_ALONG]->type ? 20 : 500;
    s->area = box_grown(box_of_rect(map, oro_grid_rect(map)),
                        map->margin ? (double)map->margin * map->spacing : s->overhang);
    node->in[PORT_ALONG]->reach = INFINITY;
    plan_tiers(s, node);
    prepare_thinning(s, node);
    node->out[0]->extent = s->count == ORO_ABSENT ? ORO_EXTENT_AREA : ORO_EXTENT_FIXED;
    node->out[0]->largest = largest_size(s);
    if (!oro_given(s->spacing))
        node->memory = (uint64_t)s->count * (2 * sizeof(dart) + sizeof(oro_point));
    node->memory_advice =
        oro_given(s->spacing) ? "give a larger \"spacing\"" : "give a smaller \"count\"";
}

void check_point_count(const scatter *s, oro_node *node, double expected)
{
    if (expected > MOST_POINTS)
        oro_fail(node,
                 "a \"spacing\" of %g m gives about %.2g points at once, and the limit is %d; make "
                 "it larger, or ask for less of the world",
                 s->tiers[s->tier_count - 1].spacing, expected, MOST_POINTS);
}

/* By rising hash. */
static dart_list spaced_darts(scatter *s, oro_node *node)
{
    const box area = s->count == ORO_ABSENT ? box_overlap(s->area, node->area) : s->area;
    if (area.east <= area.west || area.south <= area.north)
        return sort_by_hash(node, (dart_list){0});
    if (node->in[PORT_ALONG]->type) {
        s->area = area;
        dart_list darts = roadside_darts(s, node);
        thin_out(s, node, &darts, 0);
        return darts;
    }
    dart_list darts = throw_tiers(s, node, area);
    thin_out(s, node, &darts, 0);
    settle_tiers(s, node, area, &darts);
    return sort_by_hash(node, darts);
}

/* Throws darts until enough have stayed. The batches grow, since each reads the whole density. */
static dart_list independent_darts(const scatter *s, oro_node *node)
{
    const int64_t patience = 32 * (int64_t)s->count + LARGEST_BATCH;
    dart_list darts = {0};
    for (int64_t thrown = 0, batch = s->count; darts.count < s->count && thrown < patience;
         batch *= 8) {
        oro_progress(node, (double)darts.count / s->count);
        batch = batch < LARGEST_BATCH ? batch : LARGEST_BATCH;
        const int64_t first = darts.count;
        ARRAY_RESERVE(node, &darts, first + batch);
        for (; darts.count < first + batch; thrown++) {
            const uint64_t hash = oro_hash(node->seed, thrown);
            darts.items[darts.count++] =
                (dart){oro_mix(s->area.west, s->area.east, draw(hash, DRAW_X)),
                       oro_mix(s->area.north, s->area.south, draw(hash, DRAW_Y)), .hash = hash};
        }
        thin_out(s, node, &darts, first);
    }
    return darts;
}

static oro_field kind_names(const scatter *s, oro_node *node, const dart_list *darts)
{
    const kind *kinds = s->kind.items;
    const char **names = oro_alloc(node, darts->count, sizeof *names);
    for (int64_t i = 0; i < darts->count; i++)
        names[i] = kinds[darts->items[i].kind].name;
    return (oro_field){"kind", ORO_FIELD_TEXT, 1, names};
}

/* The size that a share `u` of the points stays below. */
static double power_law(const scatter *s, oro_numbers sizes, double u)
{
    const double least = sizes.values[0], most = sizes.values[1];
    const double growth =
        s->exponent < 1e-6
            ? oro_pow(most / least, u)
            : oro_pow(1 - u * (1 - oro_pow(least / most, s->exponent)), -1 / s->exponent);
    return oro_clamp(least * growth, least, most);
}

static const oro_points *make_points(const scatter *s, oro_node *node, const dart_list *darts)
{
    const int64_t count = darts->count;
    double *sizes = oro_alloc(node, count, sizeof *sizes);
    float *directions = oro_alloc(node, count, sizeof *directions);
    float *ages = oro_alloc(node, count, sizeof *ages);
    double *ids = oro_alloc(node, count, sizeof *ids);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t hash = darts->items[i].hash;
        ids[i] = place_id(node->seed, darts->items[i].x, darts->items[i].y);
        sizes[i] = power_law(s, sizes_of(s, darts->items[i].kind), draw(hash, DRAW_SIZE)) *
                   (1 - darts->items[i].stunting);
        directions[i] = node->in[PORT_ALONG]->type
                            ? darts->items[i].direction
                            : 360 * oro_unitf((uint32_t)oro_hash(hash, DRAW_DIRECTION));
        /* Spaced points are in the order of their hashes, which every chunk of a world
         * agrees on. */
        ages[i] =
            (float)(1 - (s->count == ORO_ABSENT ? oro_unit(hash) : (double)i / (double)count));
    }

    oro_field *fields = oro_alloc(node, 5, sizeof *fields);
    const int32_t field_count = s->kind.count ? 5 : 4;
    fields[0] = (oro_field){"size", ORO_FIELD_DOUBLE, 1, sizes};
    fields[1] = (oro_field){"direction", ORO_FIELD_FLOAT, 1, directions};
    fields[2] = (oro_field){"age", ORO_FIELD_FLOAT, 1, ages};
    if (s->kind.count)
        fields[3] = kind_names(s, node, darts);
    fields[field_count - 1] = (oro_field){"id", ORO_FIELD_DOUBLE, 1, ids};
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points =
        (oro_points){.size = sizeof *points,
                     .field_count = field_count,
                     .count = count,
                     .points = drape_darts(node, PORT_GROUND, node->level, darts->items, count),
                     .fields = fields};
    return points;
}

static void scatter_build(void *self, oro_node *node)
{
    scatter *s = self;
    index_obstacles(s, node);
    const bool spaced = oro_given(s->spacing);
    dart_list darts = spaced ? spaced_darts(s, node) : independent_darts(s, node);

    if (s->count != ORO_ABSENT && darts.count >= s->count)
        darts.count = s->count;
    else if (s->count != ORO_ABSENT)
        oro_warn(node, "placed only %lld of %d points, because %s", (long long)darts.count,
                 s->count,
                 spaced ? "no more fit at this \"spacing\" and \"density\""
                        : "nearly all of the map is avoided, or \"density\" is 0 there");
    node->out[0]->geometry = make_points(s, node, &darts);
    oro_release(node, darts.items);
}

const oro_node_type scatter_node =
    ORO_NODE(scatter, attrs, .name = "scatter", .flags = ORO_SEEDED | ORO_LOCAL,
             .prepare = scatter_prepare, .build = scatter_build,
             .doc = "Scatters points for trees, rocks or houses: evenly spaced, by count or along "
                    "paths, with sizes from a power law, and with kinds that grow by biome, in "
                    "clumps and under one another.",
             .example = "<scatter id=\"impacts\" count=\"400\" sizes=\"0.5 10\"/>\n"
                        "<crater id=\"field\" at=\"impacts\" mode=\"replace\" wear=\"0.7\"/>\n"
                        "<preview in=\"field\" palette=\"moon\" file=\"example.png\"/>");
