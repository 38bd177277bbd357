/* Digs a lake at each of some points, and fills it to the lowest place on its shore. */
#include "lakes.h"

#include "common/course.h"
#include "common/places.h"
#include "common/window.h"
#include <orograph/kit/field.h>
#include <orograph/kit/segment.h>

/* In radii. Waves move the shore by at most MOST_WAVE; the ground slopes down from SLOPE_END. */
#define MOST_WAVE 0.6
#define SLOPE_END 1.6f
/* From 0 to 1: how unevenly the waves go around. */
#define SKEW 0.3
enum { MOST_SHORE_PROBES = 4096, LONGEST_CHAIN = 8 /* in diameters, where points come by area */ };

/* The shore's distance, in radii, in a direction. */
ORO_INLINE float shore_at(const basin *b, float east, float south)
{
    /* A Moebius map of the circle onto itself: z to (z + skew)^2 / (z |z + skew|^2). */
    const float x = east + b->skew_east, y = south + b->skew_south, scale = 1 / (x * x + y * y);
    const float real = (x * x - y * y) * scale, imaginary = 2 * x * y * scale;
    float cosine = real * east + imaginary * south, sine = imaginary * east - real * south;
    float shore = 1, last_cosine = cosine, last_sine = sine;
#pragma GCC unroll 4
    for (int wave = 0; wave < SHORE_WAVES; wave++) {
        /* Each wave's angle is the sum of the two before it. */
        const float next_cosine = cosine * last_cosine - sine * last_sine;
        const float next_sine = sine * last_cosine + cosine * last_sine;
        last_cosine = cosine;
        last_sine = sine;
        cosine = next_cosine;
        sine = next_sine;
        shore += b->cosines[wave] * cosine + b->sines[wave] * sine;
    }
    return shore;
}

/* 0 at the center and 1 on the shore. The waves fade inward, or they would crease the floor. */
ORO_INLINE float outwardness(const basin *b, double x, double y)
{
    const float east = (float)((x - b->center.x) * (1 / b->radius));
    const float south = (float)((y - b->center.y) * (1 / b->radius));
    const float distance = sqrtf(east * east + south * south);
    const float scale = 1 / oro_maxf(distance, 1e-18f);
    const float shore = shore_at(b, east * scale, south * scale);
    const float t = oro_minf(distance / shore, 1);
    return distance / (1 + (shore - 1) * (t * (2 - t)));
}

static box basin_box(const lakes *l, const basin *b, double radii)
{
    return box_around(b->center, b->center, b->radius * radii * (1.001 + MOST_WAVE * l->roughness));
}

static double widest_basin(const lakes *l, double size)
{
    return 2 * l->radius * size * SLOPE_END * (1.001 + MOST_WAVE * l->roughness);
}

double reach_of_basins(const lakes *l, double size)
{
    return LONGEST_CHAIN * widest_basin(l, oro_max(size, 1));
}

static basin shape_basin(const lakes *l, uint64_t seed, oro_point center, double size)
{
    basin b = {.center = center,
               .radius = oro_clamp(l->radius * size, 1e-9, 1e12),
               .depth = oro_min(l->depth * size, 1e12)};
    seed = place_hash(seed, center.x, center.y);
    const double skew_turns = oro_unit(oro_hash(seed, SHORE_WAVES));
    b.skew_east = (float)(SKEW * oro_cos_turns(skew_turns));
    b.skew_south = (float)(SKEW * oro_sin_turns(skew_turns));
    static const double shares[SHORE_WAVES] = {0.33, 0.32, 0.24, 0.11};
    for (int wave = 0; wave < SHORE_WAVES; wave++) {
        const double strength = oro_mix(0.7, 1, oro_unit(oro_hash2(seed, wave, 0)));
        const double height = MOST_WAVE * l->roughness * shares[wave] * strength;
        const double phase = oro_unit(oro_hash(seed, wave));
        b.cosines[wave] = (float)(height * oro_cos_turns(phase));
        b.sines[wave] = (float)(height * oro_sin_turns(phase));
    }
    return b;
}

/* The lowest ground on the shore and just beyond it, where the water's last triangles end. */
static double lowest_shore(oro_node *node, const basin *b)
{
    const double spacing = node->finest.spacing;
    const int64_t count = (int64_t)oro_clamp(12 * b->radius / spacing, 16, MOST_SHORE_PROBES);
    const uint64_t mark = oro_scratch_mark(node);
    oro_point *probes = oro_scratch(node, 2 * count, sizeof *probes);
    for (int64_t i = 0; i < count; i++) {
        const double turns = (double)i / (double)count;
        const oro_point way = {oro_cos_turns(turns), oro_sin_turns(turns), 0};
        const double shore = b->radius * shore_at(b, (float)way.x, (float)way.y);
        probes[2 * i] = plan_step(b->center, way, shore);
        probes[2 * i + 1] = plan_step(b->center, way, shore + 2 * spacing);
    }
    oro_drape_level(node, LAKES_GROUND, 0, probes, 2 * count);
    double lowest = INFINITY;
    for (int64_t i = 0; i < 2 * count; i++)
        lowest = oro_min(lowest, probes[i].z);
    oro_scratch_rewind(node, mark);
    return lowest;
}

static void shape_basins(lakes *l, oro_node *node)
{
    const oro_points *points = node->in[LAKES_AT]->geometry;
    const oro_field *sizes = number_field(points->fields, points->field_count, "size");
    for (int64_t i = 0; i < points->count; i++)
        if (field_or(sizes, i, 1) > 0)
            ARRAY_PUSH(node, &l->basins,
                       shape_basin(l, node->seed, points->points[i], field_or(sizes, i, 1)));
}

static void index_basins(lakes *l, oro_node *node)
{
    box *boxes = oro_alloc(node, l->basins.count, sizeof *boxes);
    for (int64_t i = 0; i < l->basins.count; i++)
        boxes[i] = basin_box(l, &l->basins.items[i], SLOPE_END);
    l->basin_index = buckets_build(node, boxes, l->basins.count);
}

/* Whether one basin could cut into the other's shore, so that they must share a level. */
static bool are_neighbors(const lakes *l, const basin *a, const basin *b)
{
    const double larger = oro_max(a->radius, b->radius), smaller = oro_min(a->radius, b->radius);
    return plan_distance(a->center, b->center) <=
           (1 + MOST_WAVE * l->roughness) * (SLOPE_END * larger + smaller);
}

static bool is_visible(const basin *b, const oro_node *node)
{
    return node->level == 0 || 2 * b->radius >= node->grid.spacing;
}

static void check_chain(const lakes *l, oro_node *node, const basin *b)
{
    const box known = box_grown(node->area, l->reach * (LONGEST_CHAIN - 1) / LONGEST_CHAIN);
    if (!boxes_meet(known, box_around(b->center, b->center, 0)))
        oro_fail(node,
                 "the lakes around %g %g touch in a chain of over %g m, whose level no part of the "
                 "world can know; lower \"radius\", or put the points further apart",
                 b->center.x, b->center.y, l->reach);
}

/* The basins that show in the node's area, and all that share their levels. */
static bool *find_needed_basins(const lakes *l, oro_node *node)
{
    const basin *basins = l->basins.items;
    bool *is_needed = oro_alloc(node, l->basins.count, sizeof *is_needed);
    int32_t *queue = oro_alloc(node, l->basins.count, sizeof *queue), count = 0;
    for (int32_t i = 0; i < l->basins.count; i++)
        if ((is_needed[i] =
                 boxes_meet(l->basin_index.boxes[i], node->area) && is_visible(&basins[i], node)))
            queue[count++] = i;
    for (int32_t done = 0; done < count && count < l->basins.count; done++) {
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near =
            buckets_find(node, &l->basin_index, l->basin_index.boxes[queue[done]]);
        for (const int32_t *i = near.items; i < near.items + near.count; i++)
            if (!is_needed[*i] && are_neighbors(l, &basins[queue[done]], &basins[*i])) {
                check_chain(l, node, &basins[*i]);
                is_needed[*i] = true;
                queue[count++] = *i;
            }
        oro_scratch_rewind(node, mark);
    }
    oro_release(node, queue);
    return is_needed;
}

/* Keeps those that are needed and hold water. */
static void fill_basins(lakes *l, oro_node *node)
{
    const oro_points *points = node->in[LAKES_AT]->geometry;
    const bool *is_needed = find_needed_basins(l, node);
    long long at_sea = 0;
    int32_t kept = 0;
    for (int64_t i = 0; i < l->basins.count; i++) {
        if (!is_needed[i])
            continue;
        basin b = l->basins.items[i];
        b.center.z = (float)lowest_shore(node, &b);
        b.lake = kept;
        if (b.center.z > l->sea_level)
            l->basins.items[kept++] = b;
        else
            at_sea++;
    }
    l->basins.count = kept;
    oro_release(node, is_needed);
    if (at_sea)
        oro_warn(node,
                 "%lld of %lld lakes are left out, because their shores reach down to the "
                 "sea level of %g m",
                 at_sea, (long long)points->count, l->sea_level);
}

static int32_t first_of_lake(basin *basins, int32_t i)
{
    while (basins[i].lake != i)
        i = basins[i].lake = basins[basins[i].lake].lake;
    return i;
}

/* Neighbors share the lowest of their levels. */
static void level_neighbors(const lakes *l, oro_node *node)
{
    basin *basins = l->basins.items;
    for (int32_t i = 0; i < l->basins.count; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits near = buckets_find(node, &l->basin_index, l->basin_index.boxes[i]);
        for (int64_t k = 0; k < near.count; k++) {
            if (!are_neighbors(l, &basins[i], &basins[near.items[k]]))
                continue;
            const int32_t a = first_of_lake(basins, i), b = first_of_lake(basins, near.items[k]);
            const double level = oro_min(basins[a].center.z, basins[b].center.z);
            basins[a].lake = basins[b].lake = a < b ? a : b;
            basins[a].center.z = basins[b].center.z = level;
        }
        oro_scratch_rewind(node, mark);
        oro_progress(node, (double)i / (double)l->basins.count);
    }
    for (int32_t i = 0; i < l->basins.count; i++) {
        basins[i].lake = first_of_lake(basins, i);
        basins[i].center.z = basins[basins[i].lake].center.z;
    }
}

static void list_wet_samples(const lakes *l, oro_node *node, const basin *b, lake_runs *wet)
{
    const oro_grid *grid = &node->grid;
    const oro_rect w = samples_wanted(node, basin_box(l, b, 1));
    for (int64_t row = w.y; row < w.y + w.height; row++) {
        oro_progress(node, (double)(b - l->basins.items) / (double)l->basins.count);
        bool was_wet = false;
        for (int64_t x = w.x; x < w.x + w.width; x++) {
            const bool is_wet = outwardness(b, oro_grid_x(grid, x), oro_grid_y(grid, row)) < 1;
            if (is_wet && !was_wet)
                ARRAY_PUSH(node, wet, (lake_run){b->lake, row, x, x, (float)b->center.z});
            if (is_wet)
                ARRAY_LAST(wet).right = x;
            was_wet = is_wet;
        }
    }
}

void plan_basins(lakes *l, oro_node *node, lake_runs *wet)
{
    shape_basins(l, node);
    index_basins(l, node);
    fill_basins(l, node);
    buckets_release(node, &l->basin_index);
    oro_release(node, l->basin_index.boxes);
    index_basins(l, node);
    level_neighbors(l, node);
    for (int64_t i = 0; wet && i < l->basins.count; i++)
        if (is_visible(&l->basins.items[i], node))
            list_wet_samples(l, node, &l->basins.items[i], wet);
}

/* A bowl below the water, and above it a slope that rounds off into the ground. */
static void dig_row(const basin *shape, const double *restrict x, double y, int32_t count,
                    const float *restrict ground, float *restrict bed, float *restrict surface)
{
    const basin b = *shape;
    const float level = (float)b.center.z, depth = (float)b.depth;
    for (int32_t i = 0; i < count; i++) {
        const float t = outwardness(&b, x[i], y), inner = oro_minf(t, 1);
        const float u = oro_clampf((t - 1) * (1 / (SLOPE_END - 1)), 0, 1);
        const float bowl = level - depth * (1 - inner * inner);
        const float dug = bowl + (ground[i] - level) * (u * u * (3 - 2 * u));
        bed[i] = oro_minf(bed[i], pick(u < 1, dug, INFINITY));
        surface[i] = pick(t < 1, level, surface[i]);
    }
}

void dig_basins(const lakes *l, const oro_block *block, oro_view bed, oro_view surface)
{
    const oro_grid *grid = &block->node->grid;
    const double *columns = column_positions(block->node, block->rect);
    const bucket_hits near =
        buckets_find(block->node, &l->basin_index, box_of_rect(grid, block->rect));
    for (const int32_t *i = near.items; i < near.items + near.count; i++) {
        if (!is_visible(&l->basins.items[*i], block->node))
            continue;
        const basin *b = &l->basins.items[*i];
        const window rows = window_of(grid, block->rect, l->basin_index.boxes[*i]);
        const double reach = l->basin_index.boxes[*i].east - b->center.x;
        for (int32_t y = rows.top; y < rows.bottom; y++) {
            const double row = oro_grid_y(grid, block->rect.y + y), south = row - b->center.y;
            const double half_chord = sqrt(oro_max(reach * reach - south * south, 0));
            const window w = window_of(
                grid, block->rect,
                (box){b->center.x - half_chord, -INFINITY, b->center.x + half_chord, INFINITY});
            dig_row(b, columns + w.left, row, w.right - w.left,
                    oro_view_row(&block->in[LAKES_GROUND], 0, y) + w.left,
                    oro_view_row(&bed, 0, y) + w.left, oro_view_row(&surface, 0, y) + w.left);
        }
    }
}
