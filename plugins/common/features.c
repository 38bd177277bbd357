#include "features.h"

#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <orograph/kit/text.h>
#include <strings.h>

enum { MOST_PROPERTIES = 4096 };

/* What a property comes to. */
typedef struct {
    const char *key; /* as the file first spells it */
    bool is_built_in, has_text, has_number;
    const char **texts;
    double *numbers;
} column;

typedef struct {
    column *items;
    int32_t count;
    json_t *by_spelling; /* each one's number */
} column_list;

void reject(const feature_list *list, const char *why)
{
    if (list->number > 0)
        oro_fail(list->node, "%s: feature %" PRId64 ": %s", list->source->path, list->number, why);
    oro_fail(list->node, "%s: %s", list->source->path, why);
}

json_t *text_value(oro_node *node, const char *bytes)
{
    const uint64_t mark = oro_scratch_mark(node);
    char *text = oro_scratch(node, (int64_t)text_room(strlen(bytes)), 1);
    json_t *value = text_of_file(bytes, strlen(bytes), text) < 0 ? NULL : json_string(text);
    oro_scratch_rewind(node, mark);
    return value;
}

json_t *member(json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    for (void *at = json_object_iter(object); at && !value; at = json_object_iter_next(object, at))
        if (strcasecmp(json_object_iter_key(at), name) == 0)
            value = json_object_iter_value(at);
    return value;
}

/* A property's value at one of a feature's points. An array gives one for each; or else it is a
 * list of tags, from streets that were joined, of which the first counts. */
static const json_t *value_at(const feature *f, const json_t *value, int64_t point)
{
    if (json_is_array(value) && (int64_t)json_array_size(value) == f->end - f->first)
        value = json_array_get(value, (size_t)(point - f->first));
    else if (json_is_string(json_array_get(value, 0)))
        value = json_array_get(value, 0);
    return json_is_array(value) || json_is_object(value) || json_is_null(value) ? NULL : value;
}

static double number_of(const json_t *value)
{
    return json_is_true(value) ? 1 : json_number_value(value);
}

/* The end of the quoted text that starts at `text`, or NULL. */
static const char *closing_quote(const char *text)
{
    for (const char *at = text + (*text == '"'); *text == '"' && *at; at++) {
        if (*at == '"')
            return at;
        at += *at == '\\' && at[1];
    }
    return NULL;
}

/* Exports of OpenStreetMap may keep most tags in an object `tags`, or in one text `other_tags` of
 * the form "bridge"=>"yes","layer"=>"1". Those that say how a line lies are brought out. */
static void unpack_tags(oro_node *node, json_t *properties)
{
    const char *const *wanted =
        WORDS("bridge", "tunnel", "layer", "width", "surface", "lanes", "railway");
    json_object_update_missing(properties, json_object_get(properties, "tags"));
    const char *key = json_string_value(json_object_get(properties, "other_tags"));
    for (const char *key_end, *end;
         key && (key_end = closing_quote(key)) && strncmp(key_end, "\"=>", 3) == 0 &&
         (end = closing_quote(key_end + 3));
         key = end + 1 + strspn(end + 1, ", ")) {
        char *name = oro_format(node, "%.*s", (int)(key_end - key - 1), key + 1);
        if (is_one_of(name, wanted) && !json_is_string(member(properties, name)))
            json_object_set_new(properties, name,
                                json_stringn(key_end + 4, (size_t)(end - key_end - 4)));
        oro_release(node, name);
    }
}

/* A format without arrays gets ours as text: (2:6,4.5) from GDAL, or [6,4.5]. */
static void unpack_lists(const feature_list *list, json_t *properties)
{
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at)) {
        const char *text = json_string_value(json_object_iter_value(at));
        const char *colon = text && *text == '(' ? text + 1 + strspn(text + 1, "0123456789") : "";
        if (!text || (*text != '[' && *colon != ':'))
            continue;
        const char *inside = *text == '[' ? text + 1 : colon + 1;
        char *spelled = oro_format(list->node, "[%.*s]", (int)strcspn(inside, ")]"), inside);
        json_t *array = json_loads(spelled, JSON_DECODE_INT_AS_REAL, NULL);
        oro_release(list->node, spelled);
        if (json_array_size(array) > 1 && strlen(inside) == strcspn(inside, ")]") + 1)
            json_object_iter_set(properties, at, array);
        json_decref(array);
    }
}

static double flag_of(const feature_list *list, const char *name)
{
    const json_t *value = member(list->open.properties, name);
    if (json_is_string(value) && strcmp(name, "downhill") == 0)
        reject(list, "\"downhill\" is text; write it without quotes");
    return json_is_number(value) || json_is_boolean(value) ? number_of(value) : NAN;
}

void begin_feature(feature_list *list, json_t *properties)
{
    list->number++;
    list->open = (feature){properties, list->lines.points.count, 0};
    unpack_tags(list->node, properties);
    if (list->source->type != ORO_PATHS)
        return;
    unpack_lists(list, properties);
    list->flags = flags_of_kind(
        (line_kind){flag_of(list, "downhill"), flag_of(list, "outline"), flag_of(list, "graded"),
                    json_is_number(json_array_get(member(properties, "bridge"), 0))});
}

void end_line(feature_list *list, bool is_ring)
{
    paths_builder *lines = &list->lines;
    const int64_t count = lines->points.count - lines->open;
    if (count == 1)
        reject(list, "a line has one position; give it two or more");
    if (is_ring && count > 0) {
        const oro_point first = lines->points.items[lines->open], last = ARRAY_LAST(&lines->points);
        if (first.x != last.x || first.y != last.y)
            paths_add(lines, first, NAN);
    }
    paths_end(lines, list->flags | (is_ring && list->flags & PATH_UNSTATED ? ORO_PATH_OUTLINE : 0));
}

/* Editing a line, or a format's limit on text, can part these from their points. */
static void check_spans(const feature_list *list, const feature *f)
{
    for (const char *const *name = WORDS("bridge", "tunnel"); *name; name++) {
        const json_t *value = member(f->properties, *name);
        const char *text = json_string_value(value);
        if (text ? *text == '('
                 : json_is_number(json_array_get(value, 0)) &&
                       (int64_t)json_array_size(value) != f->end - f->first)
            reject(list, oro_format(list->node,
                                    "\"%s\" is a list, but has no number for each point; give one "
                                    "for each, or one for all",
                                    *name));
    }
}

void end_feature(feature_list *list)
{
    feature f = list->open;
    f.end = list->lines.points.count;
    if (f.end > f.first && list->source->type == ORO_PATHS)
        check_spans(list, &f);
    if (f.end > f.first)
        ARRAY_PUSH(list->node, &list->features, f);
    if (list->source->type != ORO_PATHS)
        return;
    const json_t *widths = member(f.properties, "widths"), *width = member(f.properties, "width");
    bool is_odd = false;
    for (int64_t i = f.first; i < f.end; i++) {
        const json_t *value =
            value_at(&f, json_is_number(value_at(&f, widths, i)) ? widths : width, i);
        const char *text = json_string_value(value);
        list->lines.widths.items[i] = text ? meters_in_text(text) : value ? number_of(value) : NAN;
        is_odd |= text && *text && isnan(list->lines.widths.items[i]);
    }
    list->odd_widths += is_odd;
}

void check_features(feature_list *list)
{
    list->number = 0;
    const bool wants_paths = list->source->type == ORO_PATHS;
    if (list->skipped > 0 && list->lines.points.count == 0)
        reject(list, wants_paths ? "it holds only points; use read-points"
                                 : "it holds only lines or polygons; use read-paths");
    if (list->skipped > 0)
        oro_note(list->node, "%s: skipped %" PRId64 " %s", list->source->path, list->skipped,
                 wants_paths ? "points" : "lines or polygons");
    if (list->odd_widths > 0)
        oro_warn(list->node,
                 "%s: %" PRId64 " lines have a width that is no length such as \"4.5 m\", and are "
                 "as wide as those that have none",
                 list->source->path, list->odd_widths);
}

/* Whether a property would clash with what paths or points have anyway. */
static bool is_built_in(const feature_list *list, const char *key)
{
    return is_one_of(key, WORDS("", "x", "y", "z")) ||
           (list->source->type == ORO_PATHS &&
            is_one_of(key, WORDS("path", "width", "widths", "downhill", "outline", "graded")));
}

static column *find_column(const feature_list *list, column_list *columns, const char *key)
{
    const json_t *known = json_object_get(columns->by_spelling, key);
    if (known)
        return &columns->items[json_integer_value(known)];
    int32_t c = 0;
    while (c < columns->count && strcasecmp(columns->items[c].key, key) != 0)
        c++;
    if (!is_printable(key))
        reject(list, "the name of a property holds a control character; remove it");
    if (c == MOST_PROPERTIES)
        reject(list,
               oro_format(list->node, "its properties are over the limit of %d", MOST_PROPERTIES));
    if (c == columns->count)
        columns->items[columns->count++] =
            (column){.key = key, .is_built_in = is_built_in(list, key)};
    add_member(list->node, columns->by_spelling, key, json_integer(c));
    return &columns->items[c];
}

typedef void property_visitor(oro_node *node, const feature *f, const json_t *property, column *c);

/* Of a property that a feature spells in two ways, one counts. */
static void visit_properties(const feature_list *list, column_list *columns,
                             property_visitor *visit)
{
    for (int64_t n = 0; n < list->features.count; n++) {
        const feature *f = &list->features.items[n];
        json_t *all = f->properties;
        for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
            const char *key = json_object_iter_key(at);
            column *c = find_column(list, columns, key);
            if (!c->is_built_in)
                visit(list->node, f,
                      strcmp(key, c->key) == 0 ? json_object_iter_value(at) : member(all, c->key),
                      c);
        }
    }
}

static void note_types(oro_node *node, const feature *f, const json_t *property, column *c)
{
    (void)node;
    for (int64_t i = f->first; i < f->end; i++) {
        const json_t *value = value_at(f, property, i);
        c->has_text |= json_is_string(value);
        c->has_number |= value && !json_is_string(value);
    }
}

static const char *text_of(oro_node *node, const json_t *value)
{
    char number[ORO_NUMBER_SIZE];
    if (!json_is_number(value) && !json_is_string(value))
        return json_is_true(value) ? "true" : "false";
    if (json_is_string(value))
        return oro_format(node, "%s", json_string_value(value));
    const int32_t length = oro_format_number(node, number, json_number_value(value), 0);
    return oro_format(node, "%.*s", length, number);
}

static void take_values(oro_node *node, const feature *f, const json_t *property, column *c)
{
    for (int64_t i = f->first; i < f->end; i++) {
        const json_t *value = value_at(f, property, i);
        if (value && c->texts)
            c->texts[i] =
                i > f->first && value == property ? c->texts[i - 1] : text_of(node, value);
        else if (value && c->numbers)
            c->numbers[i] = number_of(value);
    }
}

/* With what a feature that lacks the property has. */
static oro_field blank_field(const feature_list *list, column *c)
{
    const int64_t count = list->lines.points.count;
    const char *name = field_name(list->node, c->key);
    const bool is_size = strcmp(name, "size") == 0;
    if (is_size && c->has_text)
        reject(list, "\"size\" is text; write it as a number, without quotes");
    if (c->has_text) {
        c->texts = oro_alloc(list->node, count, sizeof *c->texts);
        for (int64_t i = 0; i < count; i++)
            c->texts[i] = "";
        return (oro_field){name, ORO_FIELD_TEXT, 1, c->texts};
    }
    c->numbers = oro_alloc(list->node, count, sizeof *c->numbers);
    for (int64_t i = 0; is_size && i < count; i++)
        c->numbers[i] = 1;
    return (oro_field){name, ORO_FIELD_DOUBLE, 1, c->numbers};
}

static const oro_field *read_fields(const feature_list *list, int32_t *count)
{
    column_list columns = {oro_scratch(list->node, MOST_PROPERTIES, sizeof(column)), 0,
                           json_object()};
    oro_cleanup spellings = json_cleanup(columns.by_spelling);
    oro_defer(list->node, &spellings);
    visit_properties(list, &columns, note_types);
    oro_field *fields = oro_alloc(list->node, columns.count, sizeof *fields);
    for (column *c = columns.items; c < columns.items + columns.count; c++)
        if (c->has_text || c->has_number)
            fields[(*count)++] = blank_field(list, c);
    visit_properties(list, &columns, take_values);
    oro_undo(list->node, &spellings);
    return fields;
}

void finish_features(feature_list *list)
{
    int32_t field_count = 0;
    const oro_field *fields = read_fields(list, &field_count);
    oro_paths *paths = paths_finish(&list->lines);
    paths->field_count = field_count;
    paths->fields = fields;
    oro_points *points = oro_alloc(list->node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points,
                           .field_count = field_count,
                           .count = list->lines.points.count,
                           .points = paths->points,
                           .fields = fields};
    list->source->geometry = list->source->type == ORO_PATHS ? (const void *)paths : points;
}
