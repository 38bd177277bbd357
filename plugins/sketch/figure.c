#include "figure.h"
#include "within.h"
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>

#include <float.h>
#include <stdlib.h>

/* The ground under a figure is measured at no more places than this each way, or along a line. */
enum { MOST_PROBES_ACROSS = 512, MOST_PROBES_ALONG = 4096, PROBES_A_BATCH = 1 << 18 };

/* A cliff's mean rise over run, which is 63 degrees. Its middle is steeper. */
#define CLIFF_SLOPE 2.0

static int compare_figures(const void *first, const void *second)
{
    const line_segment *a = ((const figure *)first)->start, *b = ((const figure *)second)->start;
    const double gaps[] = {a->from.x - b->from.x, a->from.y - b->from.y, a->to.x - b->to.x,
                           a->to.y - b->to.y,     a->from.z - b->from.z, (double)(a - b)};
    for (size_t k = 0; k < ORO_COUNT(gaps); k++)
        if (gaps[k] != 0)
            return gaps[k] < 0 ? -1 : 1;
    return 0;
}

figure_list group_figures(oro_node *node, linework work)
{
    figure_list figures = {work, oro_alloc(node, work.line_count, sizeof(int32_t)),
                           oro_alloc(node, work.line_count, sizeof(figure)), 0};
    for (int32_t k = 0; k < work.line_count; k++)
        figures.next_line[k] = -1;
    for (int32_t k = 0; k < work.line_count; k++) {
        const int32_t owner = work.lines[k].owner;
        if (owner == k) {
            figures.items[figures.count++] =
                (figure){.line = k, .start = &work.segments[work.lines[k].first]};
        } else {
            figures.next_line[k] = figures.next_line[owner];
            figures.next_line[owner] = k;
        }
    }
    qsort(figures.items, (size_t)figures.count, sizeof *figures.items, compare_figures);
    return figures;
}

figure_list join_figures(oro_node *node, linework work)
{
    figure_list figures = {work, oro_alloc(node, work.line_count, sizeof(int32_t)),
                           oro_alloc(node, 1, sizeof(figure)), work.line_count > 0};
    for (int32_t k = 0; k < work.line_count; k++) {
        figures.next_line[k] = k + 1 < work.line_count ? k + 1 : -1;
        work.lines[k].inner_side = 0;
    }
    return figures;
}

/* For each sample of `rect`, a number that is not 0 inside the figure. In scratch memory. */
static int32_t *winding_numbers(oro_node *node, const figure_list *figures, const figure *f,
                                const oro_grid *grid, oro_rect rect)
{
    const int64_t area = (int64_t)rect.width * rect.height;
    int32_t *winding = oro_scratch(node, area, sizeof *winding);
    memset(winding, 0, (size_t)area * sizeof *winding);
    for (int32_t k = f->line; k >= 0; k = figures->next_line[k])
        for (int64_t i = figures->work.lines[k].first; i < figures->work.lines[k].end; i++)
            linework_cross_rows(&figures->work, i, grid, rect, winding);
    for (int32_t *row = winding; row < winding + area; row += rect.width)
        for (int32_t x = 1; x < rect.width; x++)
            row[x] += row[x - 1];
    return winding;
}

typedef ARRAY(oro_point) probe_list;

/* The ground's samples in an outline: all of them, or every so many in a large one. */
static void probe_area(oro_node *node, const figure_list *figures, const figure *f,
                       const oro_grid *ground, probe_list *probes)
{
    const box known = box_grown(box_of_rect(ground, oro_grid_rect(ground)),
                                (double)ground->margin * ground->spacing);
    const box area = box_overlap(figures->work.lines[f->line].bounds, known);
    if (area.west > area.east || area.north > area.south)
        return;
    const double side = oro_max(area.east - area.west, area.south - area.north);
    const double step =
        ground->spacing * (oro_floor(side / ground->spacing / MOST_PROBES_ACROSS) + 1);
    const oro_point corner = {
        oro_grid_x(ground, (int64_t)ceil((area.west - ground->origin_x) / ground->spacing)),
        oro_grid_y(ground, (int64_t)ceil((area.north - ground->origin_y) / ground->spacing)), 0};
    const oro_rect rect = {0, 0, (int32_t)((area.east - corner.x) / step + 1),
                           (int32_t)((area.south - corner.y) / step + 1)};

    /* The lattice is shrunk by a hair, so that samples on the eastern and southern sides count. */
    const double hair = 1e-6 * step;
    const oro_grid shrunk = {.spacing = step - hair / MOST_PROBES_ACROSS,
                             .origin_x = corner.x + hair / MOST_PROBES_ACROSS / 2,
                             .origin_y = corner.y + hair / MOST_PROBES_ACROSS / 2};
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t *winding = winding_numbers(node, figures, f, &shrunk, rect);
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++)
            if (winding[y * rect.width + x])
                ARRAY_PUSH(node, probes, (oro_point){corner.x + x * step, corner.y + y * step, 0});
    oro_scratch_rewind(node, mark);
}

/* Evenly spaced places along a line, or the one place of a point. */
static void probe_line(oro_node *node, const linework *work, const polyline *line, double spacing,
                       probe_list *probes)
{
    const line_segment *s = &work->segments[line->first], *last = &work->segments[line->end - 1];
    const double length = last->along + plan_distance(last->from, last->to);
    const int32_t count = (int32_t)oro_clamp(length / spacing, 1, MOST_PROBES_ALONG);
    for (int32_t k = 0; k < count; k++) {
        const double along = length * (k + 0.5) / count;
        while (s < last && s[1].along <= along)
            s++;
        ARRAY_PUSH(node, probes,
                   plan_step(s->from, plan_heading(s->from, s->to), along - s->along));
    }
}

static void set_level(const figure_list *figures, const figure *f, const oro_point *probes,
                      int64_t count)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += probes[i].z;
    for (int32_t k = f->line; k >= 0 && count > 0; k = figures->next_line[k])
        for (int64_t i = figures->work.lines[k].first; i < figures->work.lines[k].end; i++)
            figures->work.segments[i].from.z = figures->work.segments[i].to.z =
                (float)(sum / (double)count);
}

static void check_margin(oro_node *node, const oro_grid *ground, box bounds)
{
    const box map = box_of_rect(ground, oro_grid_rect(ground));
    const double beyond = oro_max(oro_max(map.west - bounds.west, bounds.east - map.east),
                                  oro_max(map.north - bounds.north, bounds.south - map.south));
    if (ground->margin > 0 && beyond > (double)ground->margin * ground->spacing)
        oro_fail(node,
                 "a figure to flatten goes %g m past this chunk, where the ground has ended, so "
                 "chunks would give it different levels; give the world a larger \"margin\"",
                 beyond);
}

void level_figures(oro_node *node, int32_t ground, const figure_list *figures, double reach)
{
    const oro_grid *grid = &node->in[ground]->finest;
    const box area = box_grown(box_of_rect(grid, oro_grid_rect(grid)), reach);
    int64_t *starts = oro_alloc(node, figures->count + 1, sizeof *starts);
    probe_list probes = {0};
    for (int64_t k = 0, unmeasured = 0; k < figures->count; k++) {
        const polyline *line = &figures->work.lines[figures->items[k].line];
        starts[k] = probes.count;
        if (boxes_meet(line->bounds, area))
            check_margin(node, grid, line->bounds);
        if (line->inner_side)
            probe_area(node, figures, &figures->items[k], grid, &probes);
        if (probes.count == starts[k])
            probe_line(node, &figures->work, line, grid->spacing, &probes);
        starts[k + 1] = probes.count;
        if (probes.count < PROBES_A_BATCH && k + 1 < figures->count)
            continue;
        oro_drape_level(node, ground, 0, probes.items, probes.count);
        for (; unmeasured <= k; unmeasured++)
            set_level(figures, &figures->items[unmeasured], probes.items + starts[unmeasured],
                      starts[unmeasured + 1] - starts[unmeasured]);
        probes.count = 0;
    }
    oro_release(node, probes.items);
    oro_release(node, starts);
}

/* Fills those of a square's samples that are inside, and not on the outline. */
static void fill_square(const figure *f, const int32_t *winding, window square,
                        const pull_map *onto)
{
    double x[SPAN_BATCH], y[SPAN_BATCH], heights[SPAN_BATCH];
    int64_t filled[SPAN_BATCH] = {0};
    int32_t count = 0;
    for (int64_t row = square.top; row < square.bottom; row++)
        for (int32_t column = square.left; column < square.right; column++) {
            const int64_t at = filled[count] = row * onto->rect.width + column;
            x[count] = onto->x[column];
            y[count] = oro_grid_y(onto->grid, onto->rect.y + row);
            count += winding[at] && onto->pull[at] < FULL_PULL / 2;
        }
    if (count > 0)
        span_heights(&f->surface, x, y, count, heights);
    for (int32_t i = 0; i < count; i++) {
        onto->pull[filled[i]] = FULL_PULL;
        onto->moment[filled[i]] = FULL_PULL * heights[i];
    }
}

void fill_outline(oro_node *node, const figure_list *figures, const figure *f, const pull_map *onto)
{
    enum { SIDE = 8 };
    _Static_assert(SIDE * SIDE <= SPAN_BATCH, "a square is one batch");
    const oro_rect rect = onto->rect;
    const int32_t *winding = winding_numbers(node, figures, f, onto->grid, rect);
    if (f->is_level) {
        for (int64_t i = 0; i < (int64_t)rect.width * rect.height; i++)
            onto->pull[i] = winding[i] && onto->pull[i] < FULL_PULL / 2 ? FULL_PULL : onto->pull[i];
        return;
    }
    for (int32_t y = 0; y < rect.height; y += SIDE) {
        heed_stop(node);
        for (int32_t x = 0; x < rect.width; x += SIDE)
            fill_square(f, winding,
                        (window){x, y, (int32_t)oro_clampi(x + SIDE, 0, rect.width),
                                 (int32_t)oro_clampi(y + SIDE, 0, rect.height)},
                        onto);
    }
}

void cut_cliff(oro_node *node, const zone *first, const zone *end, double side, oro_view ground,
               const pull_map *onto)
{
    const int64_t width = onto->rect.width, area = width * onto->rect.height;
    double *nearest = oro_scratch(node, 2 * area, sizeof *nearest), *behind = nearest + area;
    for (int64_t i = 0; i < area; i++) {
        nearest[i] = INFINITY;
        behind[i] = 0;
    }
    for (const zone *z = first; z < end; z++)
        measure_behind(z, side, onto, nearest, behind);
    for (int64_t y = 0; y < onto->rect.height; y++) {
        const float *under = oro_view_row(&ground, 0, y);
        double *restrict pulls = onto->pull + y * width, *restrict moments =
                                                             onto->moment + y * width;
        for (int64_t x = 0; x < width; x++) {
            const double pull = oro_max(pulls[x], 0);
            const double run = fabs(moments[x] - pull * under[x]) / (1 + pull) / CLIFF_SLOPE;
            const double t = oro_clamp(behind[y * width + x] / (run + DBL_MIN), 0, 1);
            const double lost = t * t * (3 - 2 * t), kept = (1 - lost) / (1 + pull * lost);
            pulls[x] *= kept;
            moments[x] *= kept;
        }
    }
}

/* Adds the sides of an outline that meet an area, and returns whether there are any. */
static bool describe_sides(oro_node *node, const figure_list *figures, const figure *f, box area,
                           oro_key *key)
{
    bool has_any = false;
    for (int32_t k = f->line; k >= 0; k = figures->next_line[k]) {
        const polyline *line = &figures->work.lines[k];
        for (int64_t i = line->first; i < line->end; i++) {
            const line_segment *s = &figures->work.segments[i];
            const oro_point side[] = {s->from, s->to, {line->inner_side, 0, 0}};
            if (boxes_meet(box_around(s->from, s->to, 0), area)) {
                oro_key_add(node, key, side, sizeof side);
                has_any = true;
            }
        }
    }
    return has_any;
}

/* The sides that meet a rectangle, and whether one corner is inside, settle which samples are. The
 * surface that spans an uneven outline follows all of its sides. */
bool describe_outline(oro_node *node, const figure_list *figures, const figure *f, oro_rect rect,
                      oro_key *key)
{
    const box area = box_grown(box_of_rect(&node->grid, rect), node->grid.spacing);
    const oro_rect corner = {rect.x, rect.y, 1, 1};
    const int32_t *winding = winding_numbers(node, figures, f, &node->grid, corner);
    if (!describe_sides(node, figures, f, area, key) && !*winding)
        return false;
    oro_key_add(node, key, winding, sizeof *winding);
    if (!f->is_level)
        describe_sides(node, figures, f, figures->work.lines[f->line].bounds, key);
    return true;
}
