/* Scatters points over a map, for craters, trees or rocks. */
#include "poisson.h"

#include <orograph/math.h>

enum { PORT_GROUND, PORT_DENSITY };

/* What each of a dart's further hashes decides. */
enum { DRAW_X, DRAW_Y, DRAW_KEEP, DRAW_SIZE, DRAW_DIRECTION };

enum { MOST_POINTS = 100000000, LARGEST_BATCH = 1 << 20 };

typedef struct {
    double spacing, exponent, overhang;
    int32_t count;
    oro_numbers sizes;

    box area;
} scatter;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .preset = "0", .access = ORO_IN_BUILD,
              .doc = "The ground, which gives the points their z and the map its extent."),
    ORO_INPUT("density", ORO_HEIGHTMAP, .preset = "1", .access = ORO_IN_BUILD,
              .doc = "A mask: the chance that a point stays, from 0 to 1."),
    ORO_OUTPUT("points", ORO_POINTS,
               .doc =
                   "The points in random order, each with a \"size\", a \"direction\" in degrees "
                   "and an \"age\" that falls from 1 to 0 along the list."),
    ORO_DOUBLE(scatter, spacing, NULL, .min = "0.001", .max = "1e9", .unit = "m",
               .doc = "The least distance between points, which fill the map evenly. Default: 500, "
                      "unless \"count\" is given."),
    ORO_INT(scatter, count, NULL, .min = "0", .max = "100000000",
            .doc = "How many points. Without \"spacing\" they fall independently, as impacts do."),
    ORO_NUMBERS(scatter, sizes, "1 1", .min_count = 2, .max_count = 2, .min = "1e-6", .max = "1e9",
                .doc = "The smallest and the largest size."),
    ORO_DOUBLE(scatter, exponent, "2", .min = "0", .max = "16",
               .doc = "The power law of the sizes: points twice as large are 2 to this power times "
                      "as rare. 2 suits craters."),
    ORO_DOUBLE(scatter, overhang, NULL, .min = "0", .max = "1e9", .unit = "m",
               .doc =
                   "How far past the map's edges points fall, so that shapes can hang in from "
                   "outside. Default: 0; in an endless world its margin, up to the map's width."),
};

static box area_to_cover(const scatter *s, const oro_grid *grid)
{
    const int64_t rim = grid->margin < grid->width - 1 ? grid->margin : grid->width - 1;
    const double overhang = oro_given(s->overhang) ? s->overhang : (double)rim * grid->spacing;
    const box map = box_of_rect(grid, oro_grid_rect(grid));
    return box_around((oro_point){map.west, map.north, 0}, (oro_point){map.east, map.south, 0},
                      overhang);
}

static void scatter_prepare(void *self, oro_node *node)
{
    scatter *s = self;
    if (s->sizes.values[0] > s->sizes.values[1])
        oro_fail(node, "\"sizes\" gives the smallest first; write \"%g %g\"", s->sizes.values[1],
                 s->sizes.values[0]);
    if (s->count != ORO_ABSENT && node->grid.margin > 0)
        oro_fail(node, "an endless world has no \"count\" of points; give only \"spacing\"");
    if (s->count == ORO_ABSENT && !oro_given(s->spacing))
        s->spacing = 500;

    s->area = area_to_cover(s, &node->grid);
    double expected = s->count;
    if (oro_given(s->spacing))
        expected = POISSON_DENSITY * ((s->area.east - s->area.west) / s->spacing + 1) *
                   ((s->area.south - s->area.north) / s->spacing + 1);
    if (expected > MOST_POINTS)
        oro_fail(
            node,
            "a \"spacing\" of %g m gives about %.2g points, and the limit is %d; make it larger",
            s->spacing, expected, MOST_POINTS);
    node->memory = (uint64_t)expected * (2 * sizeof(dart) + sizeof(oro_point));
    node->memory_advice =
        oro_given(s->spacing) ? "give a larger \"spacing\"" : "give a smaller \"count\"";
}

static double draw(uint64_t hash, int32_t what)
{
    return oro_unit(oro_hash(hash, what));
}

static oro_point *drape_darts(oro_node *node, int32_t port, const dart *darts, int64_t count)
{
    oro_point *points = oro_alloc(node, count, sizeof *points);
    for (int64_t i = 0; i < count; i++)
        points[i] = (oro_point){darts[i].x, darts[i].y, 0};
    oro_drape(node, port, points, count);
    return points;
}

/* Drops those of the darts from `first` on that the density does not keep. */
static void thin_out(oro_node *node, dart_list *darts, int64_t first)
{
    const dart *thrown = darts->items + first;
    const int64_t count = darts->count - first;
    const oro_point *density = drape_darts(node, PORT_DENSITY, thrown, count);
    darts->count = first;
    for (int64_t i = 0; i < count; i++)
        if (draw(thrown[i].hash, DRAW_KEEP) < density[i].z)
            darts->items[darts->count++] = thrown[i];
    oro_release(node, density);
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
                       oro_mix(s->area.north, s->area.south, draw(hash, DRAW_Y)), hash};
        }
        thin_out(node, &darts, first);
    }
    return darts;
}

/* The size that a share `u` of the points stays below. */
static double power_law(const scatter *s, double u)
{
    const double least = s->sizes.values[0], most = s->sizes.values[1];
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
    for (int64_t i = 0; i < count; i++) {
        const uint64_t hash = darts->items[i].hash;
        sizes[i] = power_law(s, draw(hash, DRAW_SIZE));
        directions[i] = 360 * oro_unitf((uint32_t)oro_hash(hash, DRAW_DIRECTION));
        /* Spaced points are in the order of their hashes, which every chunk of a world
         * agrees on. */
        ages[i] =
            (float)(1 - (s->count == ORO_ABSENT ? oro_unit(hash) : (double)i / (double)count));
    }

    oro_field *fields = oro_alloc(node, 3, sizeof *fields);
    fields[0] = (oro_field){"size", ORO_FIELD_DOUBLE, 1, sizes};
    fields[1] = (oro_field){"direction", ORO_FIELD_FLOAT, 1, directions};
    fields[2] = (oro_field){"age", ORO_FIELD_FLOAT, 1, ages};
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points,
                           .field_count = 3,
                           .count = count,
                           .points = drape_darts(node, PORT_GROUND, darts->items, count),
                           .fields = fields};
    return points;
}

static void scatter_build(void *self, oro_node *node)
{
    const scatter *s = self;
    const bool spaced = oro_given(s->spacing);
    dart_list darts =
        spaced ? poisson_darts(node, s->area, s->spacing) : independent_darts(s, node);
    if (spaced)
        thin_out(node, &darts, 0);

    if (s->count != ORO_ABSENT && darts.count >= s->count)
        darts.count = s->count;
    else if (s->count != ORO_ABSENT)
        oro_warn(node, "placed only %lld of %d points, because %s", (long long)darts.count,
                 s->count,
                 spaced ? "no more fit at this \"spacing\" and \"density\""
                        : "\"density\" is 0 on nearly all of the map");
    node->out[0]->geometry = make_points(s, node, &darts);
    oro_release(node, darts.items);
}

const oro_node_type scatter_node =
    ORO_NODE(scatter, attrs, .name = "scatter", .flags = ORO_SEEDED, .prepare = scatter_prepare,
             .build = scatter_build,
             .doc = "Scatters points, evenly spaced or by count, with sizes from a power law.",
             .example = "<scatter id=\"impacts\" count=\"400\" sizes=\"0.5 10\"/>\n"
                        "<crater id=\"field\" at=\"impacts\" mode=\"replace\" wear=\"0.7\"/>\n"
                        "<preview in=\"field\" palette=\"moon\" file=\"example.png\"/>");
