/* Finds good places to settle: scores a lattice that is fixed in meters, and takes the best of it
 * that keep their distance. */
#include "survey.h"

#include "common/course.h"
#include "common/places.h"
#include <orograph/kit/array.h>
#include <orograph/kit/grid.h>
#include <orograph/kit/heap.h>
#include <orograph/kit/segment.h>

enum { MOST_ACROSS = 512 /* candidates */, RING_PROBES = 8 };

/* Ground with this slope is half as good as a plain. */
#define FAIR_SLOPE 0.07
/* Meters above the sea, below which a site would be awash. */
#define FREEBOARD 1
/* The share of the map along each edge, toward which a site loses up to half of its worth. */
#define RIM 0.08
/* How much chance weighs, which is just enough to spread sites over a plain. */
#define CHANCE 0.02
/* The first spacing to try, as a share of each site's part of the good land's breadth; and the
 * next. */
#define SPREAD 0.6
#define CLOSER 0.75

typedef struct {
    int32_t count;
    double spacing, radius, max_slope, shore, sea_level;

    oro_grid lattice; /* of the candidates */
} sites;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground."),
    ORO_INPUT("prefer", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_IN_BUILD,
              .doc = "Multiplies how good a place is. Where it is 0 or less there is no site."),
    ORO_INPUT("water", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .access = ORO_IN_BUILD,
              .doc =
                  "A mask of water, such as `wet` of `carve` or `lakes`, to be near but not in."),
    ORO_OUTPUT("points", ORO_POINTS, .doc = "The sites on the ground, best first, with a `score`."),
    ORO_INT(sites, count, "5", .min = "1", .max = "10000", .slider = "1 30",
            .doc = "How many to find. It is an error if fewer fit."),
    ORO_DOUBLE(sites, spacing, NULL, .min = "0", .unit = "m", .slider = "100 5000",
               .doc = "The least distance between two. By default it spreads them over the land "
                      "that will do."),
    ORO_DOUBLE(sites, radius, "40", .min = "0", .unit = "m", .slider = "10 200",
               .doc = "How far around a site the ground must be level and dry."),
    ORO_DOUBLE(sites, max_slope, "20", .min = "0", .max = "89", .unit = "degrees", .slider = "2 40",
               .doc = "The steepest that this ground may be, as a root mean square."),
    ORO_DOUBLE(sites, shore, "250", .min = "0", .unit = "m", .slider = "0 1000",
               .doc = "The distance over which water loses half of its pull. 0 gives it none."),
    ORO_DOUBLE(sites, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Ground below this is water too. By default there is no sea."),
};

typedef struct {
    const sites *options;
    survey land;
    float *to_water; /* by plot, in meters */
    oro_grid lattice;
    float *scores; /* by candidate; 0 where there can be no site */
} prospect;

/* Its pitch is a power of two meters, so that it falls on the samples of most maps. */
static oro_grid lattice_over(box map, double radius)
{
    const double across = longer_side(map);
    double pitch = 1.0 / 1024;
    while (pitch < across / MOST_ACROSS || pitch < oro_min(radius / 4, across / 64))
        pitch *= 2;
    return (oro_grid){.width = (int64_t)((map.east - map.west) / pitch) + 2,
                      .height = (int64_t)((map.south - map.north) / pitch) + 2,
                      .spacing = pitch,
                      .origin_x = oro_floor(map.west / pitch) * pitch,
                      .origin_y = oro_floor(map.north / pitch) * pitch};
}

static void sites_prepare(void *self, oro_node *node)
{
    sites *s = self;
    s->lattice = lattice_over(map_bounds(node), s->radius);
    ask_for_drafts(node, s->lattice.spacing);
    node->is_whole_map = 1;
    stay_with(node, SURVEY_GROUND);
}

/* The root mean square of the slope at a place and on two rings around it. */
static double slope_around(const prospect *p, oro_point at)
{
    static const double half = 0.70710678118654752;
    static const oro_point ways[RING_PROBES] = {
        {1, 0, 0},  {half, half, 0},   {0, 1, 0},  {-half, half, 0},
        {-1, 0, 0}, {-half, -half, 0}, {0, -1, 0}, {half, -half, 0}};
    double sum = 0;
    for (int32_t k = 0; k <= 2 * RING_PROBES; k++) {
        const int32_t ring = (k + RING_PROBES - 1) / RING_PROBES;
        const oro_point probe = plan_step(at, ways[k % RING_PROBES], ring * p->options->radius / 2);
        const double slope = plot_at(&p->land, probe).slope;
        sum += slope * slope;
    }
    return sqrt(sum / (2 * RING_PROBES + 1));
}

static double score_at(const prospect *p, const oro_node *node, oro_point at)
{
    const sites *o = p->options;
    const plot here = plot_at(&p->land, at);
    const double to_water = grid_value(&p->land.grid, p->to_water, at);
    if (to_water < o->radius + p->land.grid.spacing || here.ground < o->sea_level + FREEBOARD)
        return 0;
    const double slope = slope_around(p, at);
    if (slope > oro_tan(o->max_slope * ORO_PI / 180))
        return 0;
    const double level = 1 / (1 + (slope / FAIR_SLOPE) * (slope / FAIR_SLOPE));
    const double far = o->shore > 0 ? (to_water - o->radius) / o->shore : 1e30;
    const double liking = node->in[SURVEY_VALUE]->type ? oro_clamp(here.value, 0, 1e30) : 1;
    const double chance = oro_unit(place_hash(node->seed, at.x, at.y));
    return level * liking * (1 + 2 / (1 + far * far)) / 3 * (1 - CHANCE * chance);
}

static void score_row(oro_node *node, void *context, int64_t row)
{
    const prospect *p = context;
    const box map = map_bounds(node);
    const double rim = RIM * oro_min(map.east - map.west, map.south - map.north);
    for (int64_t i = row * p->lattice.width; i < (row + 1) * p->lattice.width; i++) {
        const oro_point at = grid_point(&p->lattice, i);
        const double inland = oro_min(oro_min(at.x - map.west, map.east - at.x),
                                      oro_min(at.y - map.north, map.south - at.y)) -
                              p->options->radius;
        p->scores[i] =
            inland < 0 ? 0
                       : (float)(score_at(p, node, at) * (1 + oro_smoothstep(0, rim, inland)) / 2);
    }
}

static void strike_out_around(const prospect *p, oro_point site, double spacing, bool *is_struck)
{
    const oro_rect near =
        grid_rect_within(&p->lattice, oro_grid_rect(&p->lattice), box_around(site, site, spacing));
    for (int64_t y = near.y; y < near.y + near.height; y++)
        for (int64_t i = y * p->lattice.width + near.x, end = i + near.width; i < end; i++)
            is_struck[i] |= plan_distance(grid_point(&p->lattice, i), site) < spacing;
}

/* Looks at the map's own samples, since a draft may hide a stream, or a gap in `prefer`. */
static bool truly_suits(oro_node *node, const prospect *p, oro_point site)
{
    if (is_own_draft(node))
        return true;
    const oro_grid *map = &node->in[SURVEY_GROUND]->grid;
    const bool seeks_water = !is_coarser_than_draft(node) &&
                             (node->in[SURVEY_WATER]->type || oro_given(p->options->sea_level));
    const double radius = oro_max(seeks_water ? p->options->radius : 0, 2 * map->spacing);
    const box near = box_overlap(box_around(site, site, radius), map_bounds(node));
    const survey land = take_survey(node, ORO_OWN_GRID, near, map->spacing, p->options->sea_level);
    const plot here = plot_at(&land, site);
    bool suits = !is_wet(here) && (!node->in[SURVEY_VALUE]->type || here.value > 0);
    for (int64_t i = 0; suits && seeks_water && i < land.grid.width * land.grid.height; i++)
        suits = !is_wet(land.plots[i]) || plan_distance(grid_point(&land.grid, i), site) > radius;
    oro_release(node, land.plots);
    return suits;
}

typedef struct {
    heap waiting;
    ARRAY(int64_t) ranked; /* those that have come off the heap, the best first */
} candidates;

/* Returns how many of `count` it found. */
static int32_t take_apart(oro_node *node, const prospect *p, candidates *all, double spacing,
                          oro_point *places, double *scores)
{
    bool *is_struck = oro_alloc(node, p->lattice.width * p->lattice.height, sizeof *is_struck);
    int32_t found = 0;
    for (int64_t k = 0; found < p->options->count && (k < all->ranked.count || all->waiting.count);
         k++) {
        if (k == all->ranked.count)
            ARRAY_PUSH(node, &all->ranked, heap_pop(&all->waiting).item);
        const int64_t i = all->ranked.items[k];
        if (is_struck[i] || !truly_suits(node, p, grid_point(&p->lattice, i)))
            continue;
        scores[found] = p->scores[i];
        places[found] = grid_point(&p->lattice, i);
        strike_out_around(p, places[found++], spacing, is_struck);
    }
    oro_release(node, is_struck);
    return found;
}

static oro_points *take_the_best(oro_node *node, const prospect *p)
{
    const sites *o = p->options;
    candidates all = {0};
    box good = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int64_t i = 0; i < p->lattice.width * p->lattice.height; i++)
        if (p->scores[i] > 0) {
            heap_push(node, &all.waiting, -p->scores[i], i);
            good = box_union(good,
                             box_around(grid_point(&p->lattice, i), grid_point(&p->lattice, i), 0));
        }
    /* `count` disks of this radius cover less than the good land, so that many always fit. */
    const double least = oro_given(o->spacing)
                             ? o->spacing
                             : p->lattice.spacing * sqrt((double)all.waiting.count / o->count) / 2;
    double spacing =
        oro_given(o->spacing) ? least : oro_max(SPREAD * longer_side(good) / sqrt(o->count), least);
    oro_point *places = oro_alloc(node, o->count, sizeof *places);
    double *scores = oro_alloc(node, o->count, sizeof *scores);
    int32_t found;
    while ((found = take_apart(node, p, &all, spacing, places, scores)) < o->count &&
           spacing > least)
        spacing = oro_max(spacing * CLOSER, least);
    heap_release(node, &all.waiting);
    oro_release(node, all.ranked.items);
    if (found == 0)
        oro_fail(node,
                 "no ground is dry%s and within a \"max-slope\" of %g degrees for a \"radius\" of "
                 "%g m; ease one of them",
                 node->in[SURVEY_VALUE]->type ? ", above 0 in \"prefer\"" : "", o->max_slope,
                 o->radius);
    if (found < o->count)
        oro_fail(
            node,
            "only %d of %d sites fit %g m apart; lower \"count\", \"spacing\" or \"radius\", or "
            "raise \"max-slope\"",
            found, o->count, spacing);
    oro_drape(node, SURVEY_GROUND, places, found);
    oro_field *field = oro_alloc(node, 1, sizeof *field);
    *field = (oro_field){"score", ORO_FIELD_DOUBLE, 1, scores};
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){sizeof *points, 1, found, places, .fields = field};
    return points;
}

static void sites_build(void *self, oro_node *node)
{
    prospect p = {self, .lattice = ((const sites *)self)->lattice};
    p.land =
        take_survey(node, ORO_DRAFT, map_bounds(node), p.lattice.spacing, p.options->sea_level);
    p.to_water = distances_to(node, &p.land, true);
    p.scores = oro_alloc(node, p.lattice.width * p.lattice.height, sizeof *p.scores);
    oro_parallel(node, p.lattice.height, score_row, &p);
    node->out[0]->geometry = take_the_best(node, &p);
    oro_release(node, p.scores);
    oro_release(node, p.to_water);
    oro_release(node, p.land.plots);
}

const oro_node_type sites_node = ORO_NODE(
    sites, attrs, .name = "sites", .flags = ORO_SEEDED, .prepare = sites_prepare,
    .build = sites_build,
    .doc = "Finds places for villages or camps: level, dry, near water and well apart. `route` can "
           "then join them.",
    .example =
        "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"200\" offset=\"300\" "
        "octaves=\"4\"/>\n"
        "<sites id=\"villages\" in=\"hills\" count=\"8\" spacing=\"1800\" radius=\"150\"/>\n"
        "<route id=\"roads\" in=\"hills\" places=\"villages\" width=\"30\" min-radius=\"80\"/>\n"
        "<preview in=\"hills\" paths=\"roads\" points=\"villages\" file=\"example.png\"/>");
