#include <orograph/kit/linework.h>
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>
#include <orograph/kit/stop.h>
#include <orograph/math.h>

/* How many of an outline's corners must lie within another for it to count as a hole. */
enum { CORNERS_TRIED = 16 };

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

/* What a segment adds to the winding number of a place to its east. */
static int32_t winding_from(const linework *work, const line_segment *s, oro_point place)
{
    const int32_t sense = crossing_sense(s, place.y);
    return sense && crossing_x(s, place.y) <= place.x ? sense * work->lines[s->line].inner_side : 0;
}

static bool lies_within(const linework *work, const polyline *inner, const polyline *outer)
{
    const box a = inner->bounds, b = outer->bounds;
    if (!outer->inner_side || a.west <= b.west || a.east >= b.east || a.north <= b.north ||
        a.south >= b.south)
        return false;
    const int64_t stride = (inner->end - inner->first + CORNERS_TRIED - 1) / CORNERS_TRIED;
    for (int64_t corner = inner->first; corner < inner->end; corner += stride) {
        int32_t winding = 0;
        for (int64_t i = outer->first; i < outer->end; i++)
            winding += winding_from(work, &work->segments[i], work->segments[corner].from);
        if (winding == 0)
            return false;
    }
    return true;
}

/* An outline within an odd number of others is a hole in the innermost. */
static void find_holes(oro_node *node, linework *work, bool holes_share_z)
{
    for (int64_t k = 0; k < work->line_count; k++) {
        polyline *line = &work->lines[k];
        if (!line->inner_side)
            continue;
        const oro_point start = work->segments[line->first].from;
        const uint64_t mark = oro_scratch_mark(node);
        const bucket_hits hits = buckets_find(node, &work->outlines, box_around(start, start, 0));
        int32_t depth = 0, innermost = -1;
        for (int64_t i = 0; i < hits.count; i++) {
            const polyline *outer = &work->lines[hits.items[i]];
            if ((holes_share_z && work->segments[outer->first].from.z != start.z) ||
                !lies_within(work, line, outer))
                continue;
            depth++;
            if (innermost < 0 || outer->bounds.west > work->lines[innermost].bounds.west)
                innermost = hits.items[i];
        }
        if (depth % 2) {
            line->owner = innermost;
            line->inner_side = -line->inner_side;
        }
        oro_scratch_rewind(node, mark);
        heed_stop(node);
    }
}

static void index_linework(oro_node *node, linework *work)
{
    box *boxes = oro_alloc(node, work->segment_count, sizeof *boxes);
    for (int64_t i = 0; i < work->segment_count; i++) {
        const line_segment *s = &work->segments[i];
        boxes[i] = box_around(s->from, s->to, oro_max(s->from_radius, s->to_radius));
    }
    work->index = buckets_build(node, boxes, work->segment_count);
    if (!work->has_outlines)
        return;
    boxes = oro_alloc(node, work->line_count, sizeof *boxes);
    for (int64_t k = 0; k < work->line_count; k++)
        boxes[k] = work->lines[k].bounds;
    work->outlines = buckets_build(node, boxes, work->line_count);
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
    index_linework(node, &work);
    if (work.has_outlines)
        find_holes(node, &work, rules & LINEWORK_HOLES_SHARE_Z);
    return work;
}

linework linework_build(oro_node *node, int32_t input, bool holes_share_z)
{
    return linework_near(node, input, holes_share_z ? LINEWORK_HOLES_SHARE_Z : 0, INFINITY);
}

int32_t linework_winding(oro_node *node, const linework *work, int32_t line, oro_point place)
{
    const polyline *own = &work->lines[line];
    if (!own->inner_side || !boxes_meet(own->bounds, box_around(place, place, 0)))
        return 0;
    const uint64_t mark = oro_scratch_mark(node);
    const bucket_hits hits =
        buckets_find(node, &work->index, (box){own->bounds.west, place.y, place.x, place.y});
    int32_t winding = 0;
    for (int64_t i = 0; i < hits.count; i++)
        if (work->segments[hits.items[i]].line == line)
            winding += winding_from(work, &work->segments[hits.items[i]], place);
    oro_scratch_rewind(node, mark);
    return winding;
}

bool linework_encloses(oro_node *node, const linework *work, oro_point place)
{
    if (!work->has_outlines)
        return false;
    const uint64_t mark = oro_scratch_mark(node);
    const bucket_hits around = buckets_find(node, &work->outlines, box_around(place, place, 0));
    int32_t winding = 0;
    for (int64_t k = 0; k < around.count; k++)
        winding += linework_winding(node, work, around.items[k], place);
    oro_scratch_rewind(node, mark);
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
