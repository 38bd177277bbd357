/* Cuts the solids with a column's plane, and finds which of them each sample sees. */
#include "solids.h"

/* Nothing is seen that is nearer than this w. */
#define NEAREST_W 1e-4

/* The scene's ground is smoother than what a road was laid on, so a floor still shows from this
 * far under it: so many cells, or meters if that is more. */
#define BURIED_CELLS 0.5
#define BURIED_METERS 0.3

static double ahead_of(const lens *l, oro_point at)
{
    return (at.x - l->origin.x) * l->ahead_x + (at.y - l->origin.y) * l->ahead_y;
}

static double right_of(const lens *l, oro_point at)
{
    return (at.y - l->origin.y) * l->ahead_x - (at.x - l->origin.x) * l->ahead_y;
}

static double w_of(const lens *l, double ahead)
{
    return l->near_w + l->w_ahead * ahead;
}

static double up_of(const lens *l, plane_point at)
{
    return l->sin_tilt * at.ahead + l->cos_tilt * (at.z - l->origin.z);
}

static double depth_of(const lens *l, plane_point at)
{
    return l->cos_tilt * at.ahead - l->sin_tilt * at.z;
}

double row_through(const lens *l, plane_point at)
{
    return l->horizon + l->scale * up_of(l, at) / oro_max(w_of(l, at.ahead), NEAREST_W);
}

/* West and east stand for columns. What is out of sight gets the column -1. */
static box columns_of(const lens *l, const solid_face *shown, int32_t columns)
{
    double left = columns + 1, right = -1;
    int32_t behind = 0;
    for (int32_t k = 0; k < 3; k++) {
        const double w = w_of(l, ahead_of(l, shown->corners[k]));
        const double column =
            l->middle + l->scale * right_of(l, shown->corners[k]) / oro_max(w, NEAREST_W);
        behind += w < NEAREST_W;
        left = oro_min(left, column);
        right = oro_max(right, column);
    }
    if (behind == 3 || (!behind && (right < 0 || left > columns)))
        return (box){-1, 0, -1, 0};
    return behind ? (box){0, 0, columns, 0}
                  : (box){oro_max(left, 0), 0, oro_min(right, columns), 0};
}

solid_view view_solids(const scene *s, lens through, int32_t columns)
{
    box *boxes = oro_alloc(s->node, s->face_count, sizeof *boxes);
    for (int64_t i = 0; i < s->face_count; i++)
        boxes[i] = columns_of(&through, &s->faces[i], columns);
    return (solid_view){s, through, buckets_build(s->node, boxes, s->face_count)};
}

static void keep_within(section *cut, double start, double step, double last)
{
    const double safe_step = fabs(step) < 1e-12 ? 1e-12 : step;
    const double a = (-0.5 - start) / safe_step, b = (last + 0.5 - start) / safe_step;
    cut->enter = oro_max(cut->enter, oro_min(a, b));
    cut->leave = oro_min(cut->leave, oro_max(a, b));
}

static plane_point between(const cut_face *line, double t)
{
    return (plane_point){oro_mix(line->ends[0].ahead, line->ends[1].ahead, t),
                         oro_mix(line->ends[0].z, line->ends[1].z, t)};
}

static rgb light_between(const cut_face *line, double t)
{
    return mix_rgb(line->light[0], line->light[1], (float)t);
}

/* With its nearer end first, and only as far as it lies over the map. */
static void add_cut(section *cut, cut_face line)
{
    const int32_t near = line.ends[1].ahead < line.ends[0].ahead;
    const double first = line.ends[near].ahead, last = line.ends[!near].ahead;
    if (last < cut->enter || first > cut->leave)
        return;
    double from = first < cut->enter ? (cut->enter - first) / (last - first) : 0;
    double to = last > cut->leave ? (cut->leave - first) / (last - first) : 1;
    from = near ? 1 - from : from;
    to = near ? 1 - to : to;
    cut->faces[cut->count++] = (cut_face){{between(&line, from), between(&line, to)},
                                          {light_between(&line, from), light_between(&line, to)},
                                          line.is_floor};
}

static void cut_one(section *cut, const lens *l, double slant, const solid_face *whole)
{
    double ahead[3], side[3];
    for (int32_t k = 0; k < 3; k++) {
        ahead[k] = ahead_of(l, whole->corners[k]);
        side[k] = right_of(l, whole->corners[k]) - slant * w_of(l, ahead[k]);
    }
    cut_face line = {.is_floor = whole->is_floor};
    int32_t found = 0;
    for (int32_t a = 0, b = 2; a < 3 && found < 2; b = a++) {
        if ((side[a] < 0) == (side[b] < 0))
            continue;
        const double t = side[a] / (side[a] - side[b]);
        line.ends[found] = (plane_point){oro_mix(ahead[a], ahead[b], t),
                                         oro_mix(whole->corners[a].z, whole->corners[b].z, t)};
        line.light[found++] = mix_rgb(whole->light[a], whole->light[b], (float)t);
    }
    if (found == 2)
        add_cut(cut, line);
}

section cut_solids(const solid_view *v, double column)
{
    const lens *l = &v->lens;
    const double slant = (column - l->middle) / l->scale;
    const bucket_hits near = buckets_find(v->s->node, &v->by_column, (box){column, 0, column, 0});
    section cut = {.x = l->origin.x - l->ahead_y * slant * l->near_w,
                   .y = l->origin.y + l->ahead_x * slant * l->near_w,
                   .dx = l->ahead_x - l->ahead_y * slant * l->w_ahead,
                   .dy = l->ahead_y + l->ahead_x * slant * l->w_ahead,
                   .enter = (NEAREST_W - l->near_w) / oro_max(l->w_ahead, 1e-30),
                   .leave = INFINITY,
                   .faces = oro_scratch(v->s->node, near.count, sizeof(cut_face))};
    keep_within(&cut, cut.x, cut.dx, v->s->width - 1);
    keep_within(&cut, cut.y, cut.dy, v->s->height - 1);
    for (int64_t i = 0; i < near.count && cut.enter < cut.leave; i++)
        cut_one(&cut, l, slant, &v->s->faces[near.items[i]]);
    return cut;
}

static void offer(solid_hit *best, solid_hit hit)
{
    if (!best->is_hit || hit.depth < best->depth)
        *best = hit;
}

static int32_t first_sample_from(sample_column samples, double row)
{
    return (int32_t)oro_clamp(ceil((row - samples.first_row) * samples.per_row), 0, samples.count);
}

static void hit_in_the_open(const lens *l, const cut_face *line, sample_column samples,
                            solid_hit *hits)
{
    const double a = row_through(l, line->ends[0]), b = row_through(l, line->ends[1]);
    const int32_t end = first_sample_from(samples, oro_max(a, b));
    for (int32_t k = first_sample_from(samples, oro_min(a, b)); k < end; k++) {
        const double row = samples.first_row + k / samples.per_row;
        const double before = fabs(row - a) * w_of(l, line->ends[0].ahead);
        const double after = fabs(b - row) * w_of(l, line->ends[1].ahead);
        const double t = before / oro_max(before + after, 1e-100);
        const plane_point at = between(line, t);
        if (depth_of(l, at) < depth_of(l, samples.land[k]))
            offer(&hits[k], (solid_hit){true, depth_of(l, at), at.ahead, light_between(line, t)});
    }
}

static void hit_under_the_land(const solid_view *v, const cut_face *line, sample_column samples,
                               solid_hit *hits)
{
    const double cell = oro_max(v->s->grid.spacing, v->s->node->grid.spacing);
    const double deepest = oro_max(BURIED_CELLS * cell, BURIED_METERS) * v->s->cells_a_meter;
    const double first = line->ends[0].ahead, last = line->ends[1].ahead;
    int32_t k = 0;
    for (int32_t end = samples.count; k < end;) {
        const int32_t middle = (k + end) / 2;
        if (samples.land[middle].ahead < first)
            k = middle + 1;
        else
            end = middle;
    }
    for (; k < samples.count && samples.land[k].ahead < last; k++) {
        const double t = (samples.land[k].ahead - first) / (last - first);
        const double cover = samples.land[k].z - between(line, t).z;
        if (cover >= 0 && cover < deepest)
            offer(&hits[k], (solid_hit){true, depth_of(&v->lens, samples.land[k]) + cover,
                                        samples.land[k].ahead, light_between(line, t)});
    }
}

const solid_hit *hit_solids(const solid_view *v, const section *cut, sample_column samples)
{
    solid_hit *hits = oro_scratch(v->s->node, samples.count, sizeof *hits);
    memset(hits, 0, (size_t)samples.count * sizeof *hits);
    for (int64_t i = 0; i < cut->count; i++) {
        hit_in_the_open(&v->lens, &cut->faces[i], samples, hits);
        if (cut->faces[i].is_floor)
            hit_under_the_land(v, &cut->faces[i], samples, hits);
    }
    return hits;
}

void drop_floors(section *cut)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < cut->count; i++)
        if (!cut->faces[i].is_floor)
            cut->faces[kept++] = cut->faces[i];
    cut->count = kept;
}

solid_hit cast_on_solids(const section *cut, plane_point from, double rise)
{
    solid_hit nearest = {0};
    for (int64_t i = 0; i < cut->count; i++) {
        const cut_face *line = &cut->faces[i];
        const double a = line->ends[0].z - from.z - rise * (line->ends[0].ahead - from.ahead);
        const double b = line->ends[1].z - from.z - rise * (line->ends[1].ahead - from.ahead);
        if ((a < 0) == (b < 0))
            continue;
        const double t = a / (a - b), ahead = between(line, t).ahead;
        if (ahead > from.ahead)
            offer(&nearest, (solid_hit){true, ahead, ahead, light_between(line, t)});
    }
    return nearest;
}
