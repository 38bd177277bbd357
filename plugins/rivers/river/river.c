/* Finds rivers from high ground to the sea, and gives them their heights and widths. */
#include "river.h"

#include "common/course.h"
#include "common/discharge.h"
#include <orograph/kit/drainage.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

#define USUAL_MOUTH 40.0 /* meters wide */
#define NATURAL_PITCH 8  /* meters between the samples that show a small river its bed */
/* A source drains this share of the map, but at most 1 km². */
#define USUAL_CATCHMENT 5e-4
enum { USUAL_COUNT = 8, MOST_RIVERS = 1000000, PREVIEW_CELLS = 256 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .access = ORO_IN_BUILD,
              .doc = "The ground."),
    ORO_INPUT(
        "cells", ORO_CELLS, .flags = ORO_OPTIONAL,
        .doc =
            "The diagram to route over, from `voronoi` or `hexridge`. The flow route needs none."),
    ORO_INPUT("lakes", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_IN_BUILD,
              .doc = "A mask of lakes in which rivers end, such as `wet` of `lakes`."),
    ORO_INPUT("rain", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MEASURE,
              .access = ORO_IN_BUILD,
              .doc = "Rainfall for the flow route, as a multiple of 1,000 mm a year. Without it "
                     "all is 1."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc = "The rivers, each from its source. z is the lowest ground so far. Those of "
                      "the flow route have a `discharge`, in m³/s."),
    ORO_OUTPUT(
        "tiles", ORO_POINTS,
        .doc = "The site of each of `cells`, in order. Bit k of `rivers` is set if a river runs "
               "along side k (or, between centers, through it), and bit k of `coast` if land and "
               "sea meet there. The flow route has none."),
    ORO_CHOICE(river, route, "auto", "centers edges flow auto",
               .doc = "`centers` steps from site to site, across the plateaus; `edges` follows the "
                      "sides of the cells; `flow` traces the true drainage, with tributaries. "
                      "`auto` is `centers` with `cells`, and `flow` without."),
    ORO_CHOICE(river, choose, "lowest", "lowest random",
               .doc = "Which neighbor a river steps to: the lowest, or any that is not higher. "
                      "The flow route has no choice."),
    ORO_INT(river, count, NULL, .min = "0", .max = "1000000", .slider = "1 50",
            .doc =
                "How many rivers to find. By default 8, or with `catchment` all that there are."),
    ORO_DOUBLE(river, catchment, NULL, .min = "0", .unit = "km²", .slider = "0.01 10",
               .doc = "The flow route's rivers start where they drain this much land at the usual "
                      "rain. By default a 2,000th of the map, but at most 1."),
    ORO_DOUBLE(river, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-100 100",
               .doc = "Ground at or below this is sea."),
    ORO_DOUBLE(river, clearance, "200", .min = "0", .unit = "m", .slider = "0 1000",
               .doc = "The least distance between rivers, which is never less than their width. "
                      "Under the flow route, the least distance between sources."),
    ORO_DOUBLE(river, width, NULL, .min = "0", .unit = "m", .slider = "1 200",
               .doc = "Width at the mouth, 40 by default. Under the flow route it is that of the "
                      "largest river, and by default what its discharge fills."),
    ORO_DOUBLE(river, source_width, NULL, .min = "0", .unit = "m", .slider = "0 100",
               .doc = "Width at the source. By default a quarter of `width`. Under the flow route "
                      "it is the least width, and by default 0."),
    ORO_DOUBLE(river, min_length, NULL, .min = "0", .unit = "m", .slider = "0 5000",
               .doc = "Shorter rivers are passed over. By default two steps of the route, or "
                      "eight cells of the flow route's lattice."),
};

static void prepare_flow(river *r, oro_node *node)
{
    static const int32_t rasters[] = {RIVER_GROUND, RIVER_LAKES, RIVER_RAIN};
    const oro_grid *grid = &node->in[RIVER_GROUND]->grid;
    const double map = oro_grid_length(grid, grid->width) * oro_grid_length(grid, grid->height);
    if (!oro_given(r->catchment))
        r->catchment = oro_min(USUAL_CATCHMENT * map / SQUARE_METERS_A_KM2, 1);
    const double pitch = deciding_pitch(grid, oro_max(r->width, USUAL_MOUTH));
    const double bed_pitch = deciding_pitch(grid, r->is_natural ? NATURAL_PITCH : r->width);
    const oro_grid draft = deciding_lattice(
        node, oro_min(oro_max(bed_pitch, pitch_of_cells(grid, PREVIEW_CELLS)), pitch),
        PREVIEW_CELLS);
    r->lattice = thinned_lattice(draft, pitch);
    r->bed_level = level_within(grid, bed_pitch);
    ask_for_level(node->in[RIVER_GROUND], r->bed_level);
    for (size_t k = 0; k < ORO_COUNT(rasters); k++)
        node->in[rasters[k]]->draft = draft;
    node->memory =
        (uint64_t)(r->lattice.width * r->lattice.height) * (DRAINAGE_BYTES + sizeof(float));
}

static void check_cell_route(const river *r, oro_node *node)
{
    if (!node->in[RIVER_CELLS]->type)
        oro_fail(node, "this route needs \"cells\": connect those of a voronoi node, as in "
                       "cells=\"plateaus.cells\", or use route=\"flow\"");
    if (node->in[RIVER_RAIN]->type || oro_given(r->catchment))
        oro_fail(node, "\"%s\" is for the true drainage; use route=\"flow\"",
                 oro_given(r->catchment) ? "catchment" : "rain");
    node->memory_advice = "give it larger cells";
}

static void river_prepare(void *self, oro_node *node)
{
    river *r = self;
    if (r->route == ROUTE_AUTO)
        r->route = node->in[RIVER_CELLS]->type ? ROUTE_CENTERS : ROUTE_FLOW;
    const bool by_flow = r->route == ROUTE_FLOW;
    r->wants_all = r->count == ORO_ABSENT && oro_given(r->catchment);
    r->count = r->wants_all ? MOST_RIVERS : r->count == ORO_ABSENT ? USUAL_COUNT : r->count;
    r->is_natural = by_flow && !oro_given(r->width);
    r->width = oro_given(r->width) ? r->width : USUAL_MOUTH;
    r->source_width = oro_given(r->source_width) ? r->source_width : by_flow ? 0 : r->width / 4;
    if (r->source_width > r->width && !r->is_natural)
        oro_fail(node,
                 "\"source-width\" is %g m, but rivers widen downstream to a \"width\" of %g m",
                 r->source_width, r->width);
    node->is_whole_map = 1;
    take_all_of(node, RIVER_CELLS);
    stay_with(node, RIVER_GROUND);
    node->out[RIVER_TILES]->extent = node->out[RIVER_PATHS]->extent;
    if (by_flow)
        prepare_flow(r, node);
    else
        check_cell_route(r, node);
}

/* A river that was drawn aside to join another takes its water along. */
static void widen_by_discharge(const river *r, oro_node *node, const oro_paths *paths,
                               double *discharges, double *widths)
{
    const confluences joins = find_confluences(node, paths);
    double most = 0;
    for (const int64_t *p = joins.order; p < joins.order + paths->count; p++) {
        const int64_t last = paths->starts[*p + 1] - 1, into = joins.ends[*p].point;
        for (int64_t i = paths->starts[*p]; i < last; i++)
            discharges[i + 1] = oro_max(discharges[i + 1], discharges[i]);
        if (into >= 0)
            discharges[into] = oro_max(discharges[into], discharges[last]);
        most = oro_max(most, discharges[last]);
    }
    for (int64_t i = 0; i < point_count(paths); i++)
        widths[i] = r->is_natural ? oro_max(width_of(discharges[i]), r->source_width)
                                  : oro_mix(r->source_width, r->width, sqrt(discharges[i] / most));
}

/* Width goes with the square root of the length upstream, tributaries included, as a real river's
 * does with its discharge. */
static void widen_downstream(const river *r, oro_node *node, const oro_paths *paths, double *widths)
{
    const confluences joins = find_confluences(node, paths);
    double *upstream = widths;
    for (int64_t k = 0; k < paths->count; k++) {
        const int64_t p = joins.order[k], last = paths->starts[p + 1] - 1;
        for (int64_t i = paths->starts[p]; i < last; i++)
            upstream[i + 1] += upstream[i] + plan_distance(paths->points[i], paths->points[i + 1]);
        if (joins.ends[p].path >= 0)
            upstream[joins.ends[p].point] += upstream[last];
    }

    double *at_mouth = oro_scratch(node, paths->count + 1, sizeof *at_mouth);
    for (int64_t k = paths->count - 1; k >= 0; k--) {
        const int64_t p = joins.order[k], into = joins.ends[p].path;
        at_mouth[p] = into >= 0 ? at_mouth[into] : upstream[paths->starts[p + 1] - 1];
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++)
            widths[i] = oro_mix(r->source_width, r->width,
                                at_mouth[p] > 0 ? sqrt(upstream[i] / at_mouth[p]) : 0);
    }
}

static void explain_shortfall(const river *r, oro_node *node, const routing *result)
{
    const long long found = result->lines.flags.count;
    if (!result->has_land) {
        oro_warn(node, "there are no rivers, because no land rises above the sea level of %g m",
                 r->sea_level);
        return;
    }
    if (!result->has_sea && !node->in[RIVER_LAKES]->type && found)
        oro_note(node,
                 "there is no sea, as all ground is above the sea level of %g m; rivers end "
                 "at the map's edge",
                 r->sea_level);
    if (!found && r->count && result->is_too_dry) {
        oro_warn(node, "there are no rivers, because no place drains a \"catchment\" of %g km²",
                 r->catchment);
        return;
    }
    if (found == r->count || (found && r->wants_all))
        return;
    const bool by_width = r->route != ROUTE_FLOW && r->width > r->clearance;
    oro_warn(node,
             "only %lld of %d rivers fit: any other would be shorter than %g m or %s within "
             "%g m of another; lower \"count\", \"min-length\" or \"%s\"%s",
             found, r->count, result->min_length, r->route == ROUTE_FLOW ? "start" : "come",
             by_width ? r->width : r->clearance, by_width ? "width" : "clearance",
             r->route == ROUTE_FLOW ? "" : ", or use smaller cells");
}

static void river_build(void *self, oro_node *node)
{
    const river *r = self;
    routing result = {.lines = {.node = node}};
    if (r->route == ROUTE_FLOW)
        route_by_flow(r, node, &result);
    else
        route_over_cells(r, node, &result);
    explain_shortfall(r, node, &result);
    if (!r->is_natural)
        warn_if_wider_than_map(node, &node->in[RIVER_GROUND]->grid, r->width);

    oro_paths *paths = paths_finish(&result.lines);
    if (r->route == ROUTE_FLOW) {
        drape_paths(node, RIVER_GROUND, paths, result.lines.points.items);
        set_discharges(node, paths, ARRAY_RESERVE(node, &result.discharges, 1));
        widen_by_discharge(r, node, paths, result.discharges.items, result.lines.widths.items);
    } else {
        widen_downstream(r, node, paths, result.lines.widths.items);
    }
    node->out[RIVER_PATHS]->geometry = paths;
    if (node->out[RIVER_TILES]->wanted)
        node->out[RIVER_TILES]->geometry = list_sides(r, node, paths);
}

const oro_node_type river_node = ORO_NODE(
    river, attrs, .name = "river", .flags = ORO_SEEDED, .prepare = river_prepare,
    .build = river_build,
    .doc = "Finds rivers from high sources to the sea, a lake or the map's edge. They never rise, "
           "never cross and never stop on dry land.",
    .example = "<shape id=\"dome\" type=\"island\" base=\"-150\" height=\"500\"/>\n"
               "<voronoi id=\"land\" in=\"dome\" cell=\"450\"/>\n"
               "<river id=\"rivers\" in=\"land\" cells=\"land.cells\" count=\"8\" width=\"110\"/>\n"
               "<preview in=\"land\" paths=\"rivers\" file=\"example.png\"/>");
