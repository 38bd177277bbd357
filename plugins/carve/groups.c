/* Plans the lines: all at once in a small map, and in a large one each group when it is first
 * wanted, as a tile that the host keeps. */
#include "carve.h"

#include "carve/rivers/rivers.h"
#include "carve/roads/roads.h"
#include <orograph/kit/stop.h>
#include <stdlib.h>

enum {
    STRETCH_SAMPLES = 128,    /* along a line, in each box of the index */
    MOST_STRETCHES = 1 << 16, /* of one segment */
    LONG_GROUP = 4096, /* samples along all its lines, from which a group is planned coarsely */
    ALIGNMENT = 16
};

static earthworks plan_lines(const carve *c, oro_node *node, const oro_paths *paths,
                             const int32_t *numbers, int32_t level)
{
    earthworks e = {.carve = c, .level = level, .step = ldexp(c->spacing, level)};
    check_point_limit(node, paths, e.step, "shorten them, or carve a coarser grid");
    if (c->mode == MODE_GRADE) {
        lay_roads(&e, node, paths, numbers);
        return e;
    }
    lay_beds(&e, node, paths);
    if (!level && (c->is_by_area || (!node->level && node->out[CARVE_HEIGHT]->wanted)))
        lay_chain(&e, node);
    return e;
}

const earthworks *plan_all_lines(const carve *c, oro_node *node, const oro_paths *paths)
{
    earthworks *e = oro_alloc(node, 1, sizeof *e);
    *e = plan_lines(c, node, paths, NULL, 0);
    return e;
}

typedef struct {
    ARRAY(box) boxes;
    ARRAY(int32_t) paths;
} stretches;

/* A box takes in what the line's water, shoulders or probes may touch. */
static void add_stretches(const carve *c, oro_node *node, const oro_paths *paths, int32_t path,
                          stretches *all)
{
    const double longest = STRETCH_SAMPLES * c->spacing;
    const double spare = 4 * c->spacing + ldexp(c->spacing, c->coarse_level);
    double taken = INFINITY;
    for (int64_t i = paths->starts[path] + 1; i < paths->starts[path + 1]; i++) {
        const oro_point a = paths->points[i - 1], b = paths->points[i];
        const double length = plan_distance(a, b);
        const double reach = oro_max(width_at(c, paths, i - 1), width_at(c, paths, i)) + spare;
        const double parts = oro_clamp(ceil(length / longest), 1, MOST_STRETCHES);
        for (int32_t k = 0; k < parts; k++) {
            const box around = box_around(segment_point(a, b, k / parts),
                                          segment_point(a, b, (k + 1) / parts), reach);
            taken += length / parts;
            if (all->boxes.count && taken <= longest) {
                ARRAY_LAST(&all->boxes) = box_union(ARRAY_LAST(&all->boxes), around);
                continue;
            }
            ARRAY_PUSH(node, &all->boxes, around);
            ARRAY_PUSH(node, &all->paths, path);
            taken = length / parts;
        }
    }
}

static int32_t first_of(int32_t *firsts, int32_t path)
{
    while (firsts[path] != path)
        path = firsts[path] = firsts[firsts[path]];
    return path;
}

line_groups group_lines(const carve *c, oro_node *node, const oro_paths *paths)
{
    stretches all = {0};
    int32_t *firsts = oro_alloc(node, paths->count, sizeof *firsts);
    int32_t *nexts = oro_alloc(node, paths->count, sizeof *nexts);
    for (int32_t p = 0; p < paths->count; p++) {
        add_stretches(c, node, paths, p, &all);
        firsts[p] = p;
        nexts[p] = -1;
    }
    const buckets index = buckets_build(node, all.boxes.items, all.boxes.count);
    for (int64_t i = 0; paths->count > 1 && i < all.boxes.count; i++) {
        bucket_walk earlier = buckets_walk(&index, all.boxes.items[i], i);
        for (int32_t k; (k = buckets_next(&earlier)) >= 0;) {
            const int32_t a = first_of(firsts, all.paths.items[i]);
            const int32_t b = first_of(firsts, all.paths.items[k]);
            firsts[a > b ? a : b] = a > b ? b : a;
            /* That one is joined already to all that this one meets. */
            if (box_holds(all.boxes.items[k], all.boxes.items[i]))
                break;
        }
        heed_stop_at(node, i);
    }
    for (int32_t p = (int32_t)paths->count - 1; p >= 0; p--) {
        const int32_t first = firsts[p] = first_of(firsts, p);
        if (first != p) {
            nexts[p] = nexts[first];
            nexts[first] = p;
        }
    }
    return (line_groups){index, all.paths.items, firsts, nexts};
}

/* A tile is an earthworks and then its arrays. */
typedef struct {
    enum { MEASURE, PACK, UNPACK } job;
    oro_node *node;
    char *bytes;
    size_t used;
} mover;

/* Returns where the array lies from now on. */
static void *moved(mover *m, const void *array, int64_t count, size_t item_size)
{
    if (!array)
        return NULL;
    m->used = (m->used + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    void *place = m->job == MEASURE ? (void *)array : m->bytes + m->used;
    if (m->job == PACK) {
        memcpy(place, array, (size_t)count * item_size);
        oro_release(m->node, array);
    }
    m->used += (size_t)count * item_size;
    return place;
}

#define MOVE(m, array, count) ((array) = moved(m, array, count, sizeof *(array)))

static void move_index(mover *m, buckets *index, int64_t count)
{
    if (!index->starts)
        return;
    MOVE(m, index->boxes, count);
    MOVE(m, index->grids, index->grid_count);
    MOVE(m, index->starts, index->square_count + 1);
    MOVE(m, index->members, index->starts[index->square_count]);
}

static void move_arrays(mover *m, earthworks *e)
{
    m->used = sizeof *e;
    MOVE(m, e->stations.starts, e->stations.count + 1);
    MOVE(m, e->stations.flags, e->stations.count);
    MOVE(m, e->shores, e->stations.count);
    const int64_t count = point_count(&e->stations);
    MOVE(m, e->stations.points, count);
    MOVE(m, e->stations.widths, count);
    MOVE(m, e->is_corner, count);
    MOVE(m, e->beds, count);
    MOVE(m, e->banks, count);
    MOVE(m, e->lake_levels, count);
    MOVE(m, e->is_in_lake, count);
    MOVE(m, e->floors, count);
    MOVE(m, e->levees, count);
    MOVE(m, e->roads, count);
    MOVE(m, e->tilts, count);
    MOVE(m, e->pieces.items, e->pieces.count);
    MOVE(m, e->chain.items, e->chain.count);
    MOVE(m, e->runs.items, e->runs.count);
    MOVE(m, e->stops.items, e->stops.count);
    MOVE(m, e->strokes.items, e->strokes.count);
    move_index(m, &e->piece_index, e->pieces.count);
    move_index(m, &e->run_index, e->runs.count);
}

static oro_bytes plan_group(oro_node *node, const void *context, oro_tile_id id)
{
    const carve *c = context;
    const oro_paths *all = node->in[CARVE_PATHS]->geometry;
    paths_builder members = {.node = node};
    ARRAY(int32_t) numbers = {0};
    double length = 0;
    for (int32_t p = (int32_t)id.x; p >= 0; p = c->groups.nexts[p]) {
        for (int64_t i = all->starts[p]; i < all->starts[p + 1]; i++) {
            paths_add(&members, all->points[i], all->widths[i]);
            length += plan_distance(all->points[i - (i > all->starts[p])], all->points[i]);
        }
        paths_end(&members, all->flags[p]);
        ARRAY_PUSH(node, &numbers, p);
    }
    const oro_paths paths = finished_paths(&members);
    const int32_t level = length > LONG_GROUP * c->spacing ? c->coarse_level : 0;
    earthworks e = plan_lines(c, node, &paths, numbers.items, level);
    release_paths(node, &paths);
    oro_release(node, numbers.items);

    mover m = {.job = MEASURE, .node = node};
    move_arrays(&m, &e);
    m = (mover){.job = PACK, .node = node, .bytes = oro_scratch(node, (int64_t)m.used, 1)};
    move_arrays(&m, &e);
    return (oro_bytes){memcpy(m.bytes, &e, sizeof e), m.used};
}

static int compare_numbers(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

earthworks_list earthworks_near(const carve *c, oro_node *node, box area)
{
    if (c->whole)
        return (earthworks_list){c->whole, 1};
    const bucket_hits hits = buckets_find(node, &c->groups.index, area);
    for (int64_t i = 0; i < hits.count; i++)
        hits.items[i] = c->groups.firsts[c->groups.paths[hits.items[i]]];
    qsort(hits.items, (size_t)hits.count, sizeof *hits.items, compare_numbers);
    int64_t count = 0;
    for (int64_t i = 0; i < hits.count; i++)
        if (!count || hits.items[i] != hits.items[count - 1])
            hits.items[count++] = hits.items[i];

    earthworks *near = oro_scratch(node, count + 1, sizeof *near);
    for (int64_t i = 0; i < count; i++) {
        const oro_bytes tile = oro_tile(node, (oro_tile_id){.x = hits.items[i]}, plan_group, c);
        memcpy(&near[i], tile.data, sizeof *near);
        near[i].carve = c;
        move_arrays(&(mover){.job = UNPACK, .bytes = (char *)tile.data}, &near[i]);
    }
    return (earthworks_list){near, count};
}
