#include "vector/streets.h"

#include "common/course.h"
#include "common/rework.h"
#include "common/vector_file.h"
#include <orograph/kit/decimal.h>
#include <orograph/kit/field.h>

#include <math.h>
#include <strings.h>

enum { MOST_LISTED = 12 };

#define SPACES " \t\n"

/* By OpenStreetMap's `highway`, `railway` and `waterway`, which Geofabrik's files call `fclass`. */
static const line_class usual_classes[] = {
    {"raceway", 12},
    {"motorway", 11},
    {"trunk, canal", 9},
    {"primary", 8},
    {"secondary", 7},
    {"tertiary, busway, motorway_link, trunk_link, primary_link, secondary_link", 6},
    {"residential, unclassified, road, tertiary_link, living_street, pedestrian, construction", 5},
    {"service, rail, light_rail, narrow_gauge, tram", 4},
    {"track, track_grade1, track_grade2, track_grade3, track_grade4, track_grade5", 3},
    {"cycleway, bridleway, footway, path, steps, stream, ditch, drain", 2},
};

static bool is_listed(const char *value, const char *list)
{
    const size_t length = strlen(value);
    for (const char *at = list; at && length; at = strchr(at, ',')) {
        at += strspn(at, "," SPACES);
        if (strncasecmp(at, value, length) != 0)
            continue;
        const char after = at[length + strspn(at + length, SPACES)];
        if (!after || after == ',')
            return true;
    }
    return false;
}

static const oro_field *field_named(const oro_paths *paths, const char *name)
{
    for (int32_t f = 0; name && f < paths->field_count; f++)
        if (strcasecmp(paths->fields[f].name, name) == 0)
            return &paths->fields[f];
    return NULL;
}

/* A line's value, which is that of its first point. A number is spelled out in `room`. */
static const char *value_of(oro_node *node, const oro_paths *paths, const oro_field *field,
                            int64_t path, char room[ORO_NUMBER_SIZE + 1])
{
    if (!field || field->type == ORO_FIELD_TEXT)
        return field ? field_text(field, paths->starts[path]) : "";
    room[oro_format_number(node, room, field_or(field, paths->starts[path], 0), 0)] = 0;
    return room;
}

static const char *with_word(oro_node *node, const char *list, const char *word)
{
    return oro_format(node, "%s%s%.40s", list, *list ? ", " : "", is_printable(word) ? word : "?");
}

ORO_NORETURN static void refuse_attribute(oro_node *node, const char *file, const char *by,
                                          const oro_paths *all)
{
    const char *names = "";
    for (int32_t f = 0; f < all->field_count && f < MOST_LISTED; f++)
        names = with_word(node, names, all->fields[f].name);
    oro_fail(node, "no line of %s has the attribute \"%s\" that \"by\" names; they have %s%s", file,
             by, *names ? names : "none", all->field_count > MOST_LISTED ? ", ..." : "");
}

ORO_NORETURN static void refuse_values(oro_node *node, const char *file, const oro_field *by,
                                       const oro_paths *all)
{
    const char *values = "";
    char room[ORO_NUMBER_SIZE + 1];
    for (int64_t p = 0, count = 0; p < all->count && count < MOST_LISTED; p++) {
        const char *value = value_of(node, all, by, p, room);
        if (*value && !is_listed(value, values)) {
            values = with_word(node, values, value);
            count++;
        }
    }
    oro_fail(
        node,
        "\"only\" and \"except\" leave no line of %s; list values of \"%s\" with commas between "
        "them, such as: %s",
        file, by->name, values);
}

/* A class may have a space in its name. But an item that is no class, while a word of it is one, is
 * a list that lacks its commas. */
static void check_commas(oro_node *node, const char *attribute, const char *list,
                         const oro_field *by, const oro_paths *all)
{
    for (const char *at = list; at && *(at += strspn(at, "," SPACES)); at += strcspn(at, ",")) {
        const char *item = oro_format(node, "%.*s", (int)strcspn(at, ","), at);
        char *words = oro_format(node, "%s", item), room[ORO_NUMBER_SIZE + 1];
        for (char *space = words; (space = strpbrk(space, SPACES));)
            *space = ',';
        bool is_class = !strchr(words, ','), has_class = false;
        for (int64_t p = 0; p < all->count && !is_class; p++) {
            const char *value = value_of(node, all, by, p, room);
            is_class = is_listed(value, item);
            has_class |= is_listed(value, words);
        }
        if (has_class && !is_class)
            oro_fail(node, "\"%s\" has \"%.60s\", which is no class; put commas between classes",
                     attribute, item);
    }
}

oro_paths *choose_lines(oro_node *node, const char *file, const line_choice *choice,
                        const oro_paths *all)
{
    const oro_field *by = field_named(all, choice->by);
    if (choice->by && !by && all->count)
        refuse_attribute(node, file, choice->by, all);
    check_commas(node, "only", choice->only, by, all);
    check_commas(node, "except", choice->except, by, all);
    for (int64_t k = 0; k < choice->class.count; k++)
        check_commas(node, "name", ((const line_class *)choice->class.items)[k].name, by, all);
    path_fate *fates = oro_scratch(node, all->count + 1, sizeof *fates);
    for (int64_t p = 0; p < all->count; p++) {
        char room[ORO_NUMBER_SIZE + 1];
        const char *value = value_of(node, all, by, p, room);
        const bool is_chosen = !by || (*value && !is_listed(value, choice->except) &&
                                       (!choice->only || is_listed(value, choice->only)));
        fates[p] = is_chosen ? PATH_AS_IT_IS : PATH_LEFT_OUT;
    }
    oro_paths *chosen = rearrange_paths(node, all, fates);
    if (by && all->count && !chosen->count)
        refuse_values(node, file, by, all);
    return chosen;
}

static double class_width(const line_class *classes, int64_t count, const char *value)
{
    for (int64_t k = 0; k < count; k++)
        if (is_listed(value, classes[k].name))
            return classes[k].width;
    return NAN;
}

void fill_widths(oro_node *node, const line_choice *choice, double width, oro_paths *paths)
{
    const oro_field *by = field_named(paths, choice->by);
    const oro_field *kinds[] = {field_named(paths, "highway"), field_named(paths, "railway"),
                                field_named(paths, "waterway"), field_named(paths, "fclass")};
    double *widths = (double *)paths->widths;
    uint32_t *flags = (uint32_t *)paths->flags;
    for (int64_t p = 0; p < paths->count; p++) {
        char room[ORO_NUMBER_SIZE + 1];
        double own = class_width(choice->class.items, choice->class.count,
                                 value_of(node, paths, by, p, room));
        own = oro_given(own) ? own : width;
        for (size_t k = 0; k < ORO_COUNT(kinds) && !oro_given(own); k++)
            own = class_width(usual_classes, ORO_COUNT(usual_classes),
                              value_of(node, paths, kinds[k], p, room));
        if (flags[p] & PATH_UNSTATED && (oro_given(own) || oro_given(widths[paths->starts[p]])))
            flags[p] &= ~(uint32_t)ORO_PATH_OUTLINE;
        for (int64_t i = paths->starts[p]; i < paths->starts[p + 1]; i++)
            if (!oro_given(widths[i]))
                widths[i] = oro_given(own) ? own : USUAL_WIDTH;
    }
}

/* Any other value is a sort of bridge or tunnel. A passage through a building, or under a roof
 * against avalanches, is tagged as a tunnel but lies on the ground. */
static double tag_number(const char *text)
{
    return !is_one_of(text, WORDS("", "no", "n", "false", "f", "0", "0.0", "nan", "na", "none",
                                  "null", "building_passage", "avalanche_protector"));
}

/* The first of several, as in "1;2". NaN for a name, which GIS programs put under this heading. */
static double layer_number(const char *text)
{
    double value;
    const size_t length = decimal_scan(text, strlen(text), '.', &value);
    return length && strchr(";,", text[length]) && isfinite(value) ? value : NAN;
}

void read_tags(oro_node *node, oro_paths *paths)
{
    const int64_t count = point_count(paths);
    oro_field *fields = (oro_field *)paths->fields;
    for (oro_field *f = fields; f < fields + paths->field_count; f++) {
        if (f->type != ORO_FIELD_TEXT || !is_one_of(f->name, WORDS("bridge", "tunnel", "layer")))
            continue;
        double (*const number_in)(const char *) =
            strcmp(f->name, "layer") == 0 ? layer_number : tag_number;
        double *numbers = oro_alloc(node, count, sizeof *numbers);
        bool has_number = false;
        for (int64_t i = 0; i < count; i++) {
            const double value = number_in(field_text(f, i));
            has_number |= oro_given(value);
            numbers[i] = oro_given(value) ? value : 0;
        }
        if (has_number)
            *f = (oro_field){f->name, ORO_FIELD_DOUBLE, 1, numbers};
    }
}
