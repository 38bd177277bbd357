/* The `rivers` output. Stations are collected tile by tile, and then strung into lines. */
#include "erosion/erode/ladder.h"

#include "common/discharge.h"
#include <orograph/kit/buckets.h>
#include <orograph/kit/paths.h>
#include <stdlib.h>

enum { MARGIN = 3 /* cells around a piece, for its stations' neighbors and theirs */ };

#define FINEST_CELL (1.0 / 128) /* of the feature size; below it `meander` makes the bends */
#define SMOOTHING 0.5           /* as in `straightened` */

/* The stretch from a station to the next, or to the water. */
typedef struct {
    int64_t column, row;
    int32_t direction;
    bool goes_on; /* as the same river, and not as a tributary */
    bool is_fed;  /* by a stretch that goes on */
    oro_point from, to;
    float water;
} stretch;

typedef ARRAY(stretch) stretch_list;

typedef struct {
    const setting *setting;
    lattice on;
    oro_rect cells, tiles;
    double catchment;
    stretch_list found;
} tracing;

static oro_point point_at(const layer *near, spot at, float z)
{
    return (oro_point){at.x * near->frame.cell, at.y * near->frame.cell, z};
}

/* False where a station lies in a lake, or has nowhere to go. */
static bool find_stretch(const setting *s, const layer *near, const station **donors,
                         const station *one, stretch *found)
{
    const network *net = &near->rivers;
    const int32_t onward = cell_after(net, one);
    if (onward < 0 || water_level(s, near, cell_of(net, one)) > ABSENT)
        return false;
    const station *next = station_at(net, onward);
    const float shore = water_level(s, near, onward);
    *found = (stretch){
        .column = net->frame.rect.x + one->column,
        .row = net->frame.rect.y + one->row,
        .direction = one->direction,
        .goes_on = next && shore == ABSENT && donors[next - net->stations] == one &&
                   next->z <= one->z && next->water >= one->water,
        .from =
            point_at(near, straightened(net, one, donors[one - net->stations], SMOOTHING), one->z),
        .to = point_at(near,
                       next ? straightened(net, next, donors[next - net->stations], SMOOTHING)
                            : spot_after(net, one),
                       oro_minf(one->z, shore > ABSENT ? shore
                                        : next         ? next->z
                                                       : one->z)),
        .water = one->water,
    };
    return true;
}

static void collect_tile(oro_node *node, void *context, int64_t index)
{
    tracing *job = context;
    const oro_rect core = overlap_of(job->cells, core_of(job->setting, &job->on,
                                                         job->tiles.x + index % job->tiles.width,
                                                         job->tiles.y + index / job->tiles.width));
    const layer near =
        gather_layer(node, job->setting, &job->on, oro_rect_grown(core, MARGIN, MARGIN));
    const station **donors = find_main_donors(node, &near.rivers);
    stretch *found = oro_scratch(node, near.rivers.count, sizeof *found);
    int64_t count = 0;
    for (const station *one = near.rivers.stations; one < near.rivers.stations + near.rivers.count;
         one++)
        if (one->water >= job->catchment && !one->is_new && one->column >= MARGIN &&
            one->row >= MARGIN && one->column < MARGIN + core.width &&
            one->row < MARGIN + core.height)
            count += find_stretch(job->setting, &near, donors, one, &found[count]);
    oro_take_turn(node);
    for (int64_t i = 0; i < count; i++)
        ARRAY_PUSH(node, &job->found, found[i]);
}

/* Cuts off what lies past a finite map's edge. False if nothing is left. */
static bool cut_to_map(stretch *one, oro_box map)
{
    const oro_point a = one->from, b = one->to;
    const double starts[] = {a.x - map.west, map.east - a.x, a.y - map.north, map.south - a.y};
    const double ends[] = {b.x - map.west, map.east - b.x, b.y - map.north, map.south - b.y};
    double enters = 0, leaves = 1;
    for (int32_t side = 0; side < 4; side++) {
        if (starts[side] < 0 && ends[side] < 0)
            return false;
        if (starts[side] < 0)
            enters = oro_max(enters, starts[side] / (starts[side] - ends[side]));
        if (ends[side] < 0)
            leaves = oro_min(leaves, starts[side] / (starts[side] - ends[side]));
    }
    oro_point *const points[] = {&one->from, &one->to};
    for (int32_t i = 0; i < 2; i++) {
        const double t = i ? leaves : enters;
        *points[i] = (oro_point){oro_clamp(oro_mix(a.x, b.x, t), map.west, map.east),
                                 oro_clamp(oro_mix(a.y, b.y, t), map.north, map.south),
                                 oro_mix(a.z, b.z, t)};
    }
    one->goes_on &= leaves == 1;
    return enters < leaves;
}

static int compare_cells(const void *first, const void *second)
{
    const stretch *a = first, *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row)
                            : (a->column > b->column) - (a->column < b->column);
}

static stretch *stretch_after(const stretch_list *all, const stretch *one)
{
    const stretch key = {.column = one->column + steps_east[one->direction],
                         .row = one->row + steps_south[one->direction]};
    return one->goes_on ? bsearch(&key, all->items, (size_t)all->count, sizeof key, compare_cells)
                        : NULL;
}

static const oro_paths *string_together(oro_node *node, const stretch_list *all)
{
    for (int64_t i = 0; i < all->count; i++) {
        stretch *next = stretch_after(all, &all->items[i]);
        if (next)
            next->is_fed = true;
    }
    paths_builder lines = {.node = node};
    ARRAY(double) discharges = {0};
    for (int64_t i = 0; i < all->count; i++) {
        for (const stretch *one = &all->items[i], *next; one && !all->items[i].is_fed; one = next) {
            const double discharge = discharge_of(one->water),
                         width = oro_min(width_of(discharge), WIDEST_RIVER);
            next = stretch_after(all, one);
            for (int32_t end = 0; end <= !next; end++) {
                paths_add(&lines, end ? one->to : one->from, width);
                ARRAY_PUSH(node, &discharges, discharge);
            }
        }
        paths_end(&lines, ORO_PATH_DOWNHILL);
    }
    oro_paths *paths = paths_finish(&lines);
    set_discharges(node, paths, ARRAY_RESERVE(node, &discharges, 1));
    return paths;
}

static oro_rect cells_of_area(oro_node *node, const setting *s, const lattice *on)
{
    const oro_box area = s->is_endless ? node->area : box_overlap(node->area, s->map);
    const double cell = on->frame.cell, west = oro_floor(area.west / cell),
                 north = oro_floor(area.north / cell);
    const double width = oro_floor(area.east / cell) + 2 - west,
                 height = oro_floor(area.south / cell) + 2 - north;
    if (!(width < 1 << 24 && height < 1 << 24))
        oro_fail(node, "its rivers are asked for in too large an area at once");
    const oro_rect cells = {(int64_t)west, (int64_t)north, (int32_t)oro_max(width, 1),
                            (int32_t)oro_max(height, 1)};
    return oro_rect_grown(cells, MARGIN, MARGIN);
}

const oro_paths *trace_rivers(oro_node *node, const setting *s, double catchment)
{
    tracing job = {.setting = s,
                   .catchment = catchment,
                   .on = rung_above(s, oro_max(node->grid.spacing, FINEST_CELL * s->feature_size))};
    job.cells = cells_of_area(node, s, &job.on);
    job.tiles = tiles_under(s, &job.on, job.cells);
    const lattice own = lattice_of_node(s, node);
    if (!shows_nothing(s, &own))
        oro_parallel(node, (int64_t)job.tiles.width * job.tiles.height, collect_tile, &job);
    int64_t kept = 0;
    for (int64_t i = 0; i < job.found.count; i++)
        if (s->is_endless || cut_to_map(&job.found.items[i], s->map))
            job.found.items[kept++] = job.found.items[i];
    job.found.count = kept;
    qsort(ARRAY_RESERVE(node, &job.found, 1), (size_t)kept, sizeof(stretch), compare_cells);
    const oro_paths *paths = string_together(node, &job.found);
    oro_release(node, job.found.items);
    return paths;
}
