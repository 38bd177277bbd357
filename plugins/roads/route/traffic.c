/* Puts a network together. Its new roads are a tree, so a piece with k places behind it carries the
 * trips between those and all others; or, toward given roads, one for each of them. */
#include "network.h"

#include "common/course.h"
#include "common/profile.h"
#include "common/rework.h"
#include <orograph/kit/field.h>
#include <orograph/kit/paths.h>

#include <stdlib.h>

#define TRAFFIC_FIELD "traffic"
#define WIDTHS_A_TAPER 4

/* Where a branch ends on a road. */
typedef struct {
    stretch at;
    double places; /* behind it */
    int64_t branch;
} inflow;

/* What is known of a point of the result. */
typedef struct {
    double source; /* among the points of its own road */
    double bridge, traffic;
} point_note;

typedef struct {
    paths_builder lines;
    ARRAY(point_note) notes;
    const inflow *next, *end; /* in the order of the roads, and along each */
    double all_places;        /* or 0 where the trips go to given roads */
} assembly;

static int along_roads(const void *a, const void *b)
{
    const inflow *p = a, *q = b;
    if (p->at.road != q->at.road)
        return p->at.road < q->at.road ? -1 : 1;
    if (p->at.source != q->at.source)
        return p->at.source < q->at.source ? -1 : 1;
    return p->branch < q->branch ? -1 : 1;
}

static inflow *list_inflows(oro_node *node, const branch *branches, int64_t count, int64_t given)
{
    inflow *inflows = oro_alloc(node, count, sizeof *inflows);
    for (int64_t b = count - 1; b >= 0; b--) {
        inflows[b] = (inflow){branches[b].junction, inflows[b].places + 1, b};
        if (inflows[b].at.road >= given)
            inflows[inflows[b].at.road - given].places += inflows[b].places;
    }
    qsort(inflows, (size_t)count, sizeof *inflows, along_roads);
    return inflows;
}

static void add_point(assembly *a, oro_point at, double width, point_note note)
{
    paths_add(&a->lines, at, width);
    ARRAY_PUSH(a->lines.node, &a->notes, note);
}

static bool is_due(const assembly *a, int32_t road, double before)
{
    return a->next < a->end && a->next->at.road == road && a->next->at.source < before;
}

static void copy_given(assembly *a, const oro_paths *given, int32_t path)
{
    for (int64_t i = given->starts[path]; i < given->starts[path + 1]; i++) {
        add_point(a, given->points[i], given->widths[i], (point_note){.source = (double)i});
        for (; is_due(a, path, (double)(i + 1)); a->next++) {
            const stretch *s = &a->next->at;
            const double share = s->source - (double)i;
            if (share > 0 && !same_place(s->from, ARRAY_LAST(&a->lines.points)))
                add_point(a, s->from, oro_mix(given->widths[i], given->widths[i + 1], share),
                          (point_note){.source = s->source});
        }
    }
    paths_end(&a->lines, given->flags[path]);
}

static double trips_of(const assembly *a, double behind)
{
    return a->all_places > 0 ? behind * (a->all_places - behind) : behind;
}

static void end_piece(assembly *a)
{
    paths_end(&a->lines, ORO_PATH_GRADED);
    a->notes.count = a->lines.points.count;
}

static void split_branch(assembly *a, const oro_paths *line, int32_t road)
{
    double behind = 1;
    for (int64_t i = 0; i < point_count(line); i++) {
        point_note note = {0, field_number(line->fields, i), trips_of(a, behind)};
        add_point(a, line->points[i], 0, note);
        for (; is_due(a, road, (double)(i + 1)); a->next++) {
            const oro_point meeting = a->next->at.from;
            if (!same_place(meeting, ARRAY_LAST(&a->lines.points)))
                add_point(a, meeting, 0, note);
            end_piece(a);
            behind += a->next->places;
            note.traffic = trips_of(a, behind);
            add_point(a, meeting, 0, note);
        }
    }
    end_piece(a);
}

/* In half meters, by the root of the traffic. */
static void set_widths(assembly *a, int64_t first, double width, double main_width)
{
    double least = INFINITY, most = 0;
    for (int64_t i = first; i < a->notes.count; i++) {
        least = oro_min(least, sqrt(a->notes.items[i].traffic));
        most = oro_max(most, sqrt(a->notes.items[i].traffic));
    }
    for (int64_t i = first; i < a->notes.count; i++) {
        const double share =
            most > least ? (sqrt(a->notes.items[i].traffic) - least) / (most - least) : 0;
        a->lines.widths.items[i] =
            share < 1 ? oro_min(width + oro_round(2 * share * (main_width - width)) / 2, main_width)
                      : main_width;
    }
}

/* End 2p is the first point of path p, and 2p + 1 its last. */
static int64_t point_from_end(const oro_paths *paths, int64_t end, int64_t steps)
{
    return end % 2 ? paths->starts[end / 2 + 1] - 1 - steps : paths->starts[end / 2] + steps;
}

/* Of the ends from `first` on, the one that goes on most nearly straight from this; or itself. */
static int64_t continuation_of(const oro_paths *paths, int64_t end, int64_t first)
{
    const oro_point at = paths->points[point_from_end(paths, end, 0)];
    const oro_point way = plan_heading(paths->points[point_from_end(paths, end, 1)], at);
    int64_t chosen = end;
    double straightest = -1;
    for (int64_t other = first; other < 2 * paths->count; other++) {
        if (!same_place(at, paths->points[point_from_end(paths, other, 0)]))
            continue;
        const oro_point on = plan_heading(at, paths->points[point_from_end(paths, other, 1)]);
        if (way.x * on.x + way.y * on.y > straightest) {
            straightest = way.x * on.x + way.y * on.y;
            chosen = other;
        }
    }
    return chosen;
}

/* A road narrows to its continuation before it gets there, or its edge would have a notch. */
static void taper_ends(oro_node *node, const oro_paths *paths, int64_t first_path, double *widths)
{
    double *own = oro_scratch(node, paths->count + 1, sizeof *own);
    for (int64_t p = 0; p < paths->count; p++)
        own[p] = widths[paths->starts[p]];
    for (int64_t end = 2 * first_path; end < 2 * paths->count; end++) {
        const double wide = own[end / 2],
                     narrow = own[continuation_of(paths, end, 2 * first_path) / 2];
        const int64_t count = paths->starts[end / 2 + 1] - paths->starts[end / 2];
        double along = 0;
        for (int64_t k = 0; k < count && narrow < wide && along < WIDTHS_A_TAPER * wide; k++) {
            const int64_t i = point_from_end(paths, end, k);
            along += plan_distance(paths->points[i],
                                   paths->points[point_from_end(paths, end, k - (k > 0))]);
            widths[i] = oro_min(
                widths[i], oro_mix(narrow, wide, oro_smoothstep(0, WIDTHS_A_TAPER * wide, along)));
        }
    }
}

/* A field that the given roads, which end at point `first_new`, may have too. On new roads it is
 * empty, unless their notes have it. */
static oro_field whole_field(const assembly *a, const char *name, const oro_field *given,
                             int64_t first_new)
{
    const int64_t count = a->notes.count;
    if (given && given->type == ORO_FIELD_TEXT) {
        const char **texts = oro_alloc(a->lines.node, count, sizeof *texts);
        for (int64_t i = 0; i < count; i++)
            texts[i] = i < first_new ? field_text(given, i) : "";
        return (oro_field){name, ORO_FIELD_TEXT, 1, texts};
    }
    const int32_t each = given ? given->components : 1;
    const bool is_bridge = !strcmp(name, BRIDGE_FIELD), is_traffic = !strcmp(name, TRAFFIC_FIELD);
    double *numbers = oro_alloc(a->lines.node, count * each, sizeof *numbers);
    for (int64_t i = 0; given && i < first_new * each; i++)
        numbers[i] = field_number(given, i);
    for (int64_t i = first_new; i < count && (is_bridge || is_traffic); i++)
        numbers[i * each] = is_bridge ? a->notes.items[i].bridge : a->notes.items[i].traffic;
    return (oro_field){name, ORO_FIELD_DOUBLE, each, numbers};
}

static void set_fields(const assembly *a, const oro_paths *given, oro_paths *made)
{
    oro_node *node = a->lines.node;
    oro_paths old = {.count = given ? given->count : 0, .starts = made->starts};
    const int64_t first_new = point_count(&old);
    double *sources = oro_alloc(node, first_new, sizeof *sources);
    for (int64_t i = 0; i < first_new; i++)
        sources[i] = a->notes.items[i].source;
    if (given)
        carry_fields(node, given, sources, &old);
    oro_release(node, sources);

    oro_field *fields = oro_alloc(node, old.field_count + 2, sizeof *fields);
    const char *const own[] = {BRIDGE_FIELD, TRAFFIC_FIELD};
    for (size_t k = 0; k < ORO_COUNT(own); k++)
        fields[made->field_count++] =
            whole_field(a, own[k], number_field(old.fields, old.field_count, own[k]), first_new);
    for (int32_t f = 0; f < old.field_count; f++)
        if (strcmp(old.fields[f].name, own[0]) != 0 && strcmp(old.fields[f].name, own[1]) != 0)
            fields[made->field_count++] =
                whole_field(a, old.fields[f].name, &old.fields[f], first_new);
    made->fields = fields;
}

const oro_paths *join_branches(oro_node *node, const oro_paths *given, const branch *branches,
                               int64_t count, double width, double main_width)
{
    const int32_t given_count = given ? (int32_t)given->count : 0;
    const inflow *inflows = list_inflows(node, branches, count, given_count);
    const bool has_hub = count > 0 && branches[0].junction.road < 0;
    assembly a = {.lines.node = node,
                  .next = inflows + has_hub,
                  .end = inflows + count,
                  .all_places = has_hub ? (double)(count + 1) : 0};
    ARRAY_RESERVE(node, &a.notes, count);
    for (int32_t p = 0; p < given_count; p++)
        copy_given(&a, given, p);
    const int64_t first_new = a.notes.count;
    for (int32_t b = 0; b < count; b++)
        if (branches[b].line)
            split_branch(&a, branches[b].line, given_count + b);
    set_widths(&a, first_new, width, main_width);
    oro_paths *made = paths_finish(&a.lines);
    taper_ends(node, made, given_count, a.lines.widths.items);
    set_fields(&a, given, made);
    oro_release(node, a.notes.items);
    oro_release(node, inflows);

    /* They were found from their places inward, but each is to start where it branches off. */
    path_fate *fates = oro_scratch(node, made->count + 1, sizeof *fates);
    for (int64_t p = 0; p < made->count; p++)
        fates[p] = p < given_count ? PATH_AS_IT_IS : PATH_TURNED;
    return rearrange_paths(node, made, fates);
}
