#include "rework.h"

#include "course.h"
#include "places.h"
#include <orograph/kit/field.h>
#include <orograph/kit/paths.h>

#include <orograph/math.h>

static bool changes_in_steps(const oro_field *field)
{
    return !strcmp(field->name, "bridge") || !strcmp(field->name, "tunnel") ||
           !strcmp(field->name, "layer");
}

static oro_field carry_field(oro_node *node, const oro_field *field, const double *sources,
                             int64_t count)
{
    if (field->type == ORO_FIELD_TEXT) {
        const char **texts = oro_alloc(node, count, sizeof *texts);
        for (int64_t i = 0; i < count; i++)
            texts[i] = field_text(field, (int64_t)(sources[i] + 0.5));
        return (oro_field){field->name, ORO_FIELD_TEXT, 1, texts};
    }
    const int32_t each = field->components;
    const bool is_stepped = changes_in_steps(field);
    double *numbers = oro_alloc(node, count * each, sizeof *numbers);
    for (int64_t i = 0; i < count; i++) {
        const int64_t from = (int64_t)sources[i];
        const double share = sources[i] - (double)from;
        for (int32_t c = 0; c < each; c++) {
            const double a = field_number(field, from * each + c);
            const double b = field_number(field, (from + (share > 0)) * each + c);
            numbers[i * each + c] = !is_stepped ? oro_mix(a, b, share) : fabs(b) > fabs(a) ? b : a;
        }
    }
    return (oro_field){field->name, ORO_FIELD_DOUBLE, each, numbers};
}

void carry_fields(oro_node *node, const oro_paths *given, const double *sources, oro_paths *made)
{
    oro_field *fields = oro_alloc(node, given->field_count, sizeof *fields);
    for (int32_t f = 0; f < given->field_count; f++)
        fields[f] = carry_field(node, &given->fields[f], sources, point_count(made));
    made->field_count = given->field_count;
    made->fields = fields;
}

oro_paths *rearrange_paths(oro_node *node, const oro_paths *given, const path_fate *fates)
{
    paths_builder lines = {.node = node};
    double *sources = oro_alloc(node, point_count(given), sizeof *sources);
    for (int64_t p = 0; p < given->count; p++) {
        const int64_t first = given->starts[p], last = given->starts[p + 1] - 1;
        for (int64_t k = 0; fates[p] != PATH_LEFT_OUT && k <= last - first; k++) {
            const int64_t i = fates[p] == PATH_TURNED ? last - k : first + k;
            sources[lines.points.count] = (double)i;
            paths_add(&lines, given->points[i], given->widths[i]);
        }
        paths_end(&lines, given->flags[p]);
    }
    oro_paths *made = paths_finish(&lines);
    carry_fields(node, given, sources, made);
    oro_release(node, sources);
    return made;
}

/* The rivers that end or start at one place. */
typedef struct {
    int32_t ending, starting;
    int64_t next; /* one that starts there */
} river_joint;

static bool is_plain_joint(const river_joint *joint)
{
    return joint->ending == 1 && joint->starting == 1;
}

static oro_point end_of(const oro_paths *paths, int64_t path, int32_t which)
{
    return paths->points[paths->starts[path + which] - which];
}

oro_paths *turn_uphill_rivers(oro_node *node, const oro_paths *given)
{
    const confluences joins = find_confluences(node, given);
    place_table places = place_table_create(node, 2 * given->count);
    river_joint *joints = oro_alloc(node, 2 * given->count, sizeof *joints);
    river_joint *(*ends)[2] = oro_alloc(node, given->count, sizeof *ends);
    path_fate *fates = oro_alloc(node, given->count, sizeof *fates);
    for (int64_t p = 0; p < given->count; p++) {
        fates[p] = PATH_AS_IT_IS;
        if (!is_river(given, p))
            continue;
        for (int32_t which = 0; which < 2; which++)
            ends[p][which] = &joints[place_number(node, &places, end_of(given, p, which).x,
                                                  end_of(given, p, which).y)];
        ends[p][0]->starting++;
        ends[p][0]->next = p;
        ends[p][1]->ending++;
    }
    for (int64_t p = 0; p < given->count; p++) {
        if (!is_river(given, p) || is_plain_joint(ends[p][0]))
            continue;
        int64_t last = p;
        while (is_plain_joint(ends[last][1]))
            last = ends[last][1]->next;
        const junction mouth = joins.ends[last];
        const bool is_tributary = mouth.path >= 0 && is_river(given, mouth.path) &&
                                  mouth.point > given->starts[mouth.path];
        if (is_tributary || end_of(given, last, 1).z <= end_of(given, p, 0).z)
            continue;
        for (int64_t piece = p; piece != last; piece = ends[piece][1]->next)
            fates[piece] = PATH_TURNED;
        fates[last] = PATH_TURNED;
    }
    oro_paths *made = rearrange_paths(node, given, fates);
    place_table_release(node, &places);
    oro_release(node, joints);
    oro_release(node, ends);
    oro_release(node, fates);
    return made;
}
