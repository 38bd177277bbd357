/* What `smooth` and `flatten` pull the ground towards. It depends on the strokes before, and those
 * on others further off, so no halo would do. But it is smooth: one pass over the strokes works it
 * out on a level that follows each one's size, at a cost that does not follow the grid's. */
#include "brush/pages.h"
#include "brush/spline.h"

#include <orograph/kit/array.h>
#include <orograph/kit/stop.h>
#include <stdlib.h>

#define LEAST_DEVIATION 1.25 /* cells of a stroke's level; the most is twice that */
#define KERNEL_DEVIATIONS 2.8
enum { WIDEST_KERNEL = 7 /* cells on each side */ };

typedef ARRAY(oro_rect) rect_list;

int32_t choose_level(const oro_node *node, const action *act)
{
    const double widest_cell = smoothing_deviation(act) / LEAST_DEVIATION;
    int32_t level = node->level;
    while (level < ORO_COARSEST_LEVEL && node->finest.spacing * (2 << level) <= widest_cell)
        level++;
    return level;
}

static int by_page(const void *left, const void *right)
{
    const oro_rect *a = left, *b = right;
    const int64_t rows = page_of(a->y) - page_of(b->y), columns = page_of(a->x) - page_of(b->x);
    return rows ? (rows > 0) - (rows < 0) : (columns > 0) - (columns < 0);
}

/* How many patches lie on the pages before one. */
static int64_t patches_before(const stroke *of, int64_t column, int64_t row)
{
    const oro_rect corner = {column * PAGE, row * PAGE, 0, 0};
    int64_t low = 0, high = of->patch_count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (by_page(&of->patches[middle].rect, &corner) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int64_t page_at(double sample)
{
    return page_of((int64_t)oro_floor(sample));
}

int64_t next_patch(const stroke *of, const oro_grid *lattice, box area, int64_t from)
{
    const int64_t left = page_at(grid_column(lattice, area.west)),
                  top = page_at(grid_row(lattice, area.north)),
                  right = page_at(grid_column(lattice, area.east)),
                  bottom = page_at(grid_row(lattice, area.south));
    while (from < of->patch_count && page_of(of->patches[from].rect.y) <= bottom) {
        const oro_rect rect = of->patches[from].rect;
        const int64_t x = page_of(rect.x), y = page_of(rect.y);
        if (y < top || x < left || x > right)
            from = patches_before(of, left, y < top ? top : y + (x > right));
        else if (boxes_meet(box_of_rect(lattice, rect), area))
            return from;
        else
            from++;
    }
    return of->patch_count;
}

/* Widens a rectangle to hold another on its page, or else says no. */
static bool absorb(oro_rect *into, oro_rect other)
{
    if (by_page(into, &other))
        return false;
    const int64_t x = oro_clampi(into->x, INT64_MIN, other.x),
                  y = oro_clampi(into->y, INT64_MIN, other.y);
    const int64_t east = oro_clampi(into->x + into->width, other.x + other.width, INT64_MAX),
                  south = oro_clampi(into->y + into->height, other.y + other.height, INT64_MAX);
    *into = (oro_rect){x, y, (int32_t)(east - x), (int32_t)(south - y)};
    return true;
}

static void add_box(oro_node *node, rect_list *parts, const oro_grid *lattice, box area)
{
    const oro_rect corner = {(int64_t)oro_floor(grid_column(lattice, area.west)),
                             (int64_t)oro_floor(grid_row(lattice, area.north)), INT32_MAX,
                             INT32_MAX};
    const oro_rect rect = grid_rect_within(lattice, corner, area);
    for (int64_t y = page_of(rect.y); y <= page_of(rect.y + rect.height - 1); y++)
        for (int64_t x = page_of(rect.x); x <= page_of(rect.x + rect.width - 1); x++)
            ARRAY_PUSH(node, parts, part_on_page(rect, x, y));
}

/* Adds the knots that a segment's samples in the world need. */
static void add_segment(oro_node *node, rect_list *parts, const action *act, const oro_point *ends)
{
    const oro_grid lattice = lattice_of(node, act->level), *finest = &node->finest;
    const double rim = SPLINE_REACH * lattice.spacing;
    const box world = box_grown(box_of_rect(finest, oro_grid_rect(finest)),
                                (double)finest->margin * finest->spacing + node->grid.spacing);
    const int64_t steps = (int64_t)(plan_distance(ends[0], ends[1]) / (act->radius + rim)) + 1;
    for (int64_t k = 0; k < steps; k++) {
        const box around = box_around(
            segment_point(ends[0], ends[1], (double)k / (double)steps),
            segment_point(ends[0], ends[1], (double)(k + 1) / (double)steps), act->radius);
        if (boxes_meet(around, world))
            add_box(node, parts, &lattice, box_grown(box_overlap(around, world), rim));
        heed_stop_at(node, k);
    }
}

/* A stroke's knots, as a rectangle for each page, in order. */
static void find_parts(oro_node *node, const painting *all, const stroke *one, rect_list *parts)
{
    const run *runs = &all->runs[one->first_run];
    parts->count = 0;
    for (int32_t i = 0; i < one->run_count; i++)
        for (int32_t k = 0; k < runs[i].segment_count; k++)
            add_segment(node, parts, &one->action, &runs[i].points[k]);
    if (!parts->count)
        return;
    qsort(parts->items, (size_t)parts->count, sizeof *parts->items, by_page);
    int64_t last = 0;
    for (int64_t i = 1; i < parts->count; i++)
        if (!absorb(&parts->items[last], parts->items[i]))
            parts->items[++last] = parts->items[i];
    parts->count = last + 1;
}

typedef struct {
    int32_t reach;
    float weights[WIDEST_KERNEL + 1]; /* by distance from the center */
} kernel;

/* A Gaussian, less the blur that the spline will add. */
static kernel kernel_of(double deviation)
{
    const double variance = oro_max(deviation * deviation - SPLINE_VARIANCE, 0);
    kernel k = {(int32_t)oro_min(KERNEL_DEVIATIONS * sqrt(variance) + 0.5, WIDEST_KERNEL), {1}};
    float sum = 1;
    for (int32_t i = 1; i <= k.reach; i++) {
        k.weights[i] = oro_expf((float)(-i * i / (2 * variance)));
        sum += 2 * k.weights[i];
    }
    for (int32_t i = 0; i <= k.reach; i++)
        k.weights[i] /= sum;
    return k;
}

/* By differences, so that level ground stays just as it is. */
static void blur_row(const kernel *k, const float *from, int64_t step, float *restrict into,
                     int32_t width)
{
    memset(into, 0, (size_t)width * sizeof *into);
    for (int32_t i = 1; i <= k->reach; i++)
        for (int32_t x = 0; x < width; x++)
            into[x] +=
                k->weights[i] * ((from[x - i * step] - from[x]) + (from[x + i * step] - from[x]));
    for (int32_t x = 0; x < width; x++)
        into[x] += from[x];
}

static void blur_patch(oro_node *node, const kernel *k, oro_view ground, patch *part)
{
    const oro_rect rect = part->rect, tall = oro_rect_grown(rect, 0, k->reach);
    const oro_view rows = oro_scratch_view(node, 1, tall);
    for (int32_t y = 0; y < tall.height; y++)
        blur_row(k, oro_view_row(&ground, 0, y) + k->reach, 1, oro_view_row(&rows, 0, y),
                 rect.width);
    for (int64_t y = 0; y < rect.height; y++)
        blur_row(k, oro_view_row(&rows, 0, y + k->reach), rows.stride, part->knots + y * rect.width,
                 rect.width);
    part->hash = oro_hash(oro_hash((uint64_t)rect.width, rect.x), rect.y);
    for (int32_t i = 0; i < rect.width * rect.height; i++)
        part->hash = oro_hash(part->hash, oro_bitsf(part->knots[i]));
}

static void find_smoothed(oro_node *node, pages *book, stroke *one, const rect_list *parts)
{
    const kernel k =
        kernel_of(smoothing_deviation(&one->action) / lattice_of(node, one->action.level).spacing);
    int64_t count = 0;
    for (int64_t i = 0; i < parts->count; i++)
        count += (int64_t)parts->items[i].width * parts->items[i].height;
    float *knots = oro_alloc(node, count, sizeof *knots);
    one->patches = oro_alloc(node, parts->count, sizeof *one->patches);
    one->patch_count = parts->count;
    for (int64_t i = 0; i < parts->count; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect rect = parts->items[i], wide = oro_rect_grown(rect, k.reach, k.reach);
        one->patches[i] = (patch){.rect = rect, .knots = knots};
        blur_patch(node, &k, ground_before(node, book, one, wide), &one->patches[i]);
        knots += (int64_t)rect.width * rect.height;
        oro_scratch_rewind(node, mark);
    }
}

/* The height at which the stroke cuts as much as it fills. */
static double mean_ground(oro_node *node, pages *book, const stroke *one, const rect_list *parts)
{
    const oro_grid lattice = lattice_of(node, one->action.level);
    const buckets own =
        buckets_build(node, book->all->index.boxes + one->first_run, one->run_count);
    /* All knots count a little, for a stroke that is so thin as to miss them. */
    const double least_weight = 1e-12;
    double sum = 0, total = 0;
    for (int64_t i = 0; i < parts->count; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_rect rect = parts->items[i];
        const footprint print = {one, book->all->runs + one->first_run,
                                 buckets_find(node, &own, box_of_rect(&lattice, rect)), rect};
        heed_stop(node);
        const oro_view weights = footprint_weights(node, &print, &lattice);
        const oro_view ground = ground_before(node, book, one, print.rect);
        for (int64_t k = 0; k < ground.plane; k++) {
            sum += (weights.data[k] + least_weight) * ground.data[k];
            total += weights.data[k] + least_weight;
        }
        oro_scratch_rewind(node, mark);
    }
    buckets_release(node, &own);
    return total > 0 ? (float)(sum / total) : 0;
}

void find_targets(oro_node *node, painting *all)
{
    pages book = {.all = all};
    rect_list parts = {0};
    for (int64_t i = 0; i < all->stroke_count; i++) {
        stroke *one = &all->strokes[i];
        if (!reads_ground(&one->action))
            continue;
        const uint64_t mark = oro_scratch_mark(node);
        find_parts(node, all, one, &parts);
        if (one->action.mode == SMOOTH)
            find_smoothed(node, &book, one, &parts);
        else
            one->action.amount = mean_ground(node, &book, one, &parts);
        oro_scratch_rewind(node, mark);
        oro_progress(node, (double)i / (double)all->stroke_count);
    }
    oro_release(node, parts.items);
    release_pages(node, &book);
}
