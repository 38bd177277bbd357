#include <orograph/kit/linework.h>
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>
#include <orograph/math.h>

#include <stdlib.h>

/* How many of an outline's corners must lie within another for it to count as a hole. */
enum { CORNERS_TRIED = 16 };

/* Of the outlines whose bounds hold its start, only so many of the innermost are tried. */
enum { OUTLINES_TRIED = 1024 };

/* A run of no more segments is not halved. */
enum { SHORT_RUN = 8 };

static void add_line(linework *work, const oro_point *points, const double *widths, int64_t first,
                     int64_t count, bool may_enclose)
{
    const int32_t number = (int32_t)work->line_count++;
    polyline line = {.first = work->segment_count,
                     .bounds = box_around(points[0], points[0], 0),
                     .owner = number};
    double along = 0, area = 0;
    for (int64_t i = 1; i < count; i++) {
        const double length = plan_distance(points[i - 1], points[i]);
        if (length == 0)
            continue;
        work->segments[work->segment_count++] =
            (line_segment){points[i - 1], points[i], widths[i - 1] / 2,       widths[i] / 2,
                           along,         number,    (int32_t)(first + i - 1)};
        line.bounds = box_union(line.bounds, box_around(points[i], points[i], 0));
        along += length;
        area += side_of(points[0], points[i - 1], points[i]);
    }
    if (work->segment_count == line.first) {
        const double radius = widths ? widths[0] / 2 : 0;
        work->segments[work->segment_count++] =
            (line_segment){points[0], points[0], radius, radius, 0, number, (int32_t)first};
    }
    line.end = work->segment_count;
    if (may_enclose && line.end - line.first >= 3 && same_place(points[0], points[count - 1]))
        line.inner_side = area < 0 ? -1 : 1;
    work->has_outlines |= line.inner_side != 0;
    work->lines[number] = line;
}

/* 1 if a segment runs north across a row, -1 if south, or 0. */
static int32_t crossing_sense(const line_segment *s, double y)
{
    return (s->to.y <= y) - (s->from.y <= y);
}

static double crossing_x(const line_segment *s, double y)
{
    return s->from.x + (s->to.x - s->from.x) * ((y - s->from.y) / (s->to.y - s->from.y));
}

static box bound_runs(linework *work, int64_t first, int64_t end)
{
    const line_segment *s = work->segments;
    const int64_t middle = (first + end) / 2;
    if (end - first > SHORT_RUN)
        return work->runs[middle] =
                   box_union(bound_runs(work, first, middle), bound_runs(work, middle, end));
    box bounds = box_around(s[first].from, s[first].to, 0);
    for (int64_t i = first + 1; i < end; i++)
        bounds = box_union(bounds, box_around(s[i].to, s[i].to, 0));
    return bounds;
}

/* The sum of the senses in which a run crosses a place's row to its west. */
static int32_t crossings_west_of(const linework *work, int64_t first, int64_t end, oro_point place)
{
    const line_segment *s = work->segments;
    if (end - first <= SHORT_RUN) {
        int32_t sum = 0;
        for (int64_t i = first; i < end; i++) {
            const int32_t sense = crossing_sense(&s[i], place.y);
            sum += sense && crossing_x(&s[i], place.y) <= place.x ? sense : 0;
        }
        return sum;
    }
    const int64_t middle = (first + end) / 2;
    if (boxes_meet(work->runs[middle], box_around(place, place, 0)))
        return crossings_west_of(work, first, middle, place) +
               crossings_west_of(work, middle, end, place);
    const line_segment whole = {.from = s[first].from, .to = s[end - 1].to};
    return work->runs[middle].east < place.x ? crossing_sense(&whole, place.y) : 0;
}

int32_t linework_winding(const linework *work, int32_t line, oro_point place)
{
    const polyline *own = &work->lines[line];
    return own->inner_side ? own->inner_side * crossings_west_of(work, own->first, own->end, place)
                           : 0;
}

static bool lies_within(const linework *work, const polyline *inner, int32_t outer)
{
    const box a = inner->bounds, b = work->lines[outer].bounds;
    if (a.west <= b.west || a.east >= b.east || a.north <= b.north || a.south >= b.south)
        return false;
    const int64_t stride = (inner->end - inner->first + CORNERS_TRIED - 1) / CORNERS_TRIED;
    for (int64_t corner = inner->first; corner < inner->end; corner += stride)
        if (!linework_winding(work, outer, work->segments[corner].from))
            return false;
    return true;
}

/* The innermost outline around the one of that number, or -1. */
static int32_t find_holder(const linework *work, int32_t number, bool shares_z)
{
    const polyline *line = &work->lines[work->outline_lines[number]];
    const oro_point start = work->segments[line->first].from;
    bucket_walk around = buckets_walk(&work->outlines, box_around(start, start, 0), number);
    for (int32_t k, tried = 0; tried < OUTLINES_TRIED && (k = buckets_next(&around)) >= 0;
         tried++) {
        const int32_t outer = work->outline_lines[k];
        if ((!shares_z || work->segments[work->lines[outer].first].from.z == start.z) &&
            lies_within(work, line, outer))
            return outer;
    }
    return -1;
}

/* An outline is a hole in the innermost around it, unless that is a hole itself. */
static void find_holes(oro_node *node, linework *work, int32_t outline_count, bool holes_share_z)
{
    for (int32_t k = 0; k < outline_count; k++) {
        polyline *line = &work->lines[work->outline_lines[k]];
        const int32_t holder = find_holder(work, k, holes_share_z);
        if (holder >= 0 && work->lines[holder].owner == holder) {
            line->owner = holder;
            line->inner_side = -line->inner_side;
        }
        heed_stop(node);
    }
}

/* By their bounds, so that the order in which they came counts for little. */
static int compare_lines(const void *first, const void *second)
{
    const polyline *a = first, *b = second;
    const double gaps[] = {a->bounds.west - b->bounds.west, a->bounds.north - b->bounds.north,
                           a->owner - b->owner};
    for (size_t k = 0; k < ORO_COUNT(gaps); k++)
        if (gaps[k] != 0)
            return gaps[k] < 0 ? -1 : 1;
    return 0;
}

/* Returns how many there are. Each line is still its own owner. */
static int32_t index_outlines(oro_node *node, linework *work)
{
    polyline *sorted = oro_alloc(node, work->line_count, sizeof *sorted);
    int32_t count = 0;
    for (int64_t k = 0; k < work->line_count; k++)
        if (work->lines[k].inner_side)
            sorted[count++] = work->lines[k];
    qsort(sorted, (size_t)count, sizeof *sorted, compare_lines);
    box *boxes = oro_alloc(node, count, sizeof *boxes);
    work->outline_lines = oro_alloc(node, count, sizeof *work->outline_lines);
    work->runs = oro_alloc(node, work->segment_count, sizeof *work->runs);
    for (int32_t k = 0; k < count; k++) {
        work->outline_lines[k] = sorted[k].owner;
        boxes[k] = bound_runs(work, sorted[k].first, sorted[k].end);
    }
    oro_release(node, sorted);
    work->outlines = buckets_build(node, boxes, count);
    return count;
}

static void index_segments(oro_node *node, linework *work)
{
    box *boxes = oro_alloc(node, work->segment_count, sizeof *boxes);
    for (int64_t i = 0; i < work->segment_count; i++) {
        const line_segment *s = &work->segments[i];
        boxes[i] = box_around(s->from, s->to, oro_max(s->from_radius, s->to_radius));
    }
    work->index = buckets_build(node, boxes, work->segment_count);
}

void linework_set_reach(oro_port *input, double reach)
{
    const bool is_vast =
        input->source.margin > 0 || (input->finest.margin == 0 && grid_is_vast(&input->finest));
    if (input->type != ORO_PATHS)
        set_reach(input, reach);
    else
        set_reach(input, is_vast ? reach + input->largest / 2 : INFINITY);
}

bool linework_is_partial(const oro_port *input)
{
    return input->type == ORO_PATHS && comes_by_area(input) && !isinf(input->reach);
}

static void add_path(linework *work, const oro_port *input, int64_t path, uint32_t rules, box near)
{
    const oro_paths *paths = input->geometry;
    const oro_point *points = paths->points + paths->starts[path];
    const double *widths = paths->widths + paths->starts[path];
    const int64_t count = paths->starts[path + 1] - paths->starts[path];
    box bounds = box_around(points[0], points[0], 0);
    double widest = 0;
    for (int64_t i = 0; i < count; i++) {
        bounds = box_union(bounds, box_around(points[i], points[i], 0));
        widest = oro_max(widest, widths[i]);
    }
    const bool may_enclose = paths->flags[path] & ORO_PATH_OUTLINE
                                 ? !linework_is_partial(input)
                                 : !(rules & LINEWORK_SPARES_INFIELDS && widest > 0);
    if (boxes_meet(box_grown(bounds, widest / 2), near))
        add_line(work, points, widths, paths->starts[path], count, may_enclose);
}

linework linework_near(oro_node *node, int32_t input, uint32_t rules, double reach)
{
    const bool is_paths = node->in[input]->type == ORO_PATHS;
    const oro_paths *paths = node->in[input]->geometry;
    const oro_points *points = node->in[input]->geometry;
    const int64_t lines = is_paths ? paths->count : points->count;
    const int64_t segments = is_paths && lines ? paths->starts[lines] : lines;
    const box near = box_grown(node->area, reach);
    linework work = {.segments = oro_alloc(node, segments, sizeof(line_segment)),
                     .lines = oro_alloc(node, lines, sizeof(polyline))};
    for (int64_t k = 0; k < lines; k++) {
        if (is_paths)
            add_path(&work, node->in[input], k, rules, near);
        else if (boxes_meet(box_around(points->points[k], points->points[k], 0), near))
            add_line(&work, points->points + k, NULL, k, 1, false);
    }
    index_segments(node, &work);
    if (work.has_outlines)
        find_holes(node, &work, index_outlines(node, &work), rules & LINEWORK_HOLES_SHARE_Z);
    return work;
}

linework linework_build(oro_node *node, int32_t input, bool holes_share_z)
{
    return linework_near(node, input, holes_share_z ? LINEWORK_HOLES_SHARE_Z : 0, INFINITY);
}

bool linework_encloses(const linework *work, oro_point place)
{
    if (!work->has_outlines)
        return false;
    bucket_walk around = buckets_walk(&work->outlines, box_around(place, place, 0), INT64_MAX);
    int32_t winding = 0;
    for (int32_t k; (k = buckets_next(&around)) >= 0;)
        winding += linework_winding(work, work->outline_lines[k], place);
    return winding != 0;
}

void linework_cross_rows(const linework *work, int64_t segment, const oro_grid *grid, oro_rect rect,
                         int32_t *steps)
{
    const line_segment *s = &work->segments[segment];
    const int32_t side = work->lines[s->line].inner_side;
    const double top = (oro_min(s->from.y, s->to.y) - grid->origin_y) / grid->spacing;
    const double bottom = (oro_max(s->from.y, s->to.y) - grid->origin_y) / grid->spacing;
    const int64_t end = (int64_t)oro_clamp(bottom + 2 - (double)rect.y, 0, rect.height);
    for (int64_t row = (int64_t)oro_clamp(top - 1 - (double)rect.y, 0, rect.height);
         side && row < end; row++) {
        const double y = oro_grid_y(grid, rect.y + row);
        const int32_t sense = crossing_sense(s, y);
        if (!sense)
            continue;
        const double column = ceil((crossing_x(s, y) - grid->origin_x) / grid->spacing);
        if (column - (double)rect.x < rect.width)
            steps[row * rect.width + (int64_t)oro_max(column - (double)rect.x, 0)] += sense * side;
    }
}
