/* The tables, from which the page makes its forms, ports and handles. */
#include "server.h"

#include <orograph/kit/palette.h>
#include <pthread.h>
#include <stdio.h>

/* A sub-graph's table lasts only until the next call on the context. */
static pthread_mutex_t describing = PTHREAD_MUTEX_INITIALIZER;

static const char *const roles[] = {"input",  "output", "number", "number",  "integer", "bool",
                                    "choice", "text",   "file",   "numbers", "color",   "children"};
static const char *const handles[] = {NULL, "x", "y", "places", "line", "radius", "direction"};

static void set_text(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(object, key, json_of_text(value));
}

/* Child tables do not nest. */
static json_t *json_of_row(const oro_attr *attr)
{
    const bool is_required =
        attr->role == ORO_ROLE_INPUT ? !(attr->flags & ORO_OPTIONAL) : attr->flags & ORO_REQUIRED;
    json_t *row = json_pack("{sb sb si si si si}", "isRequired", is_required, "isWhole",
                            !!(attr->flags & ORO_WHOLE_NUMBERS), "types", attr->types, "kind",
                            attr->kind, "minCount", attr->min_count, "maxCount", attr->max_count);
    set_text(row, "name", attr->name);
    set_text(row, "role", attr->role < ORO_COUNT(roles) ? roles[attr->role] : "text");
    set_text(row, "handle", attr->handle < ORO_COUNT(handles) ? handles[attr->handle] : NULL);
    set_text(row, "preset", attr->preset);
    set_text(row, "choices", attr->choices);
    set_text(row, "above", attr->above);
    set_text(row, "min", attr->min);
    set_text(row, "max", attr->max);
    set_text(row, "slider", attr->slider);
    set_text(row, "unit", attr->unit);
    set_text(row, "doc", attr->doc);
    return row;
}

static bool is_hosts(const orograph_type *type, const oro_attr *attr)
{
    for (const oro_attr *const *row = type->host_rows; row && *row; row++)
        if (*row == attr)
            return true;
    return false;
}

static json_t *json_of_type(const orograph_type *type)
{
    json_t *rows = json_array();
    for (const oro_attr *const *attr = type->rows; *attr; attr++) {
        json_t *row = json_of_row(*attr), *children = json_array();
        for (size_t i = 0; i < (*attr)->child_count; i++)
            json_array_append_new(children,
                                  json_of_row((const oro_attr *)((const char *)(*attr)->children +
                                                                 i * type->attr_stride)));
        json_object_set_new(row, "children", children);
        json_object_set_new(row, "isHosts", json_boolean(is_hosts(type, *attr)));
        json_array_append_new(rows, row);
    }
    json_t *object = json_pack("{so}", "rows", rows);
    set_text(object, "name", type->name);
    set_text(object, "family", type->family);
    set_text(object, "doc", type->doc);
    set_text(object, "example", type->example);
    return object;
}

static json_t *json_of_palettes(void)
{
    json_t *palettes = json_object();
    const char *names = PALETTE_NAMES;
    for (int32_t palette = 0; *names; palette++) {
        json_t *stops = json_array();
        for (int32_t k = 0; k < PALETTE_STOPS; k++) {
            const oro_color stop = palette_stop(palette, k);
            json_array_append_new(
                stops, json_pack("[fff]", (double)stop.r, (double)stop.g, (double)stop.b));
        }
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(names, " "), names);
        json_object_set_new(palettes, name, stops);
        names += strlen(name) + (names[strlen(name)] == ' ');
    }
    return palettes;
}

json_t *describe_catalog(orograph_context *context)
{
    json_t *types = json_array(), *keywords = json_array();
    for (const char *const *name = orograph_type_names(context); *name; name++) {
        const orograph_type *type = orograph_find_type(context, *name);
        if (type)
            json_array_append_new(types, json_of_type(type));
    }
    for (const orograph_type *const *type = orograph_keywords(context); *type; type++)
        json_array_append_new(keywords, json_of_type(*type));
    char library[OS_PATH_SIZE];
    snprintf(library, sizeof library, "%s/lib",
             orograph_own_folder(context, OROGRAPH_FOLDER_GRAPHS));
    return json_pack("{so so so so}", "types", types, "keywords", keywords, "palettes",
                     json_of_palettes(), "library", json_of_text(library));
}

json_t *describe_sub_graph(const server *self, const char *name, const char *folder)
{
    const orograph_type *type = NULL;
    pthread_mutex_lock(&describing);
    orograph_describe_graph(self->context, name, folder, &type);
    json_t *described = type ? json_of_type(type) : json_null();
    pthread_mutex_unlock(&describing);
    return described;
}

void start_page(const request *asked, reply *answer)
{
    const server *self = asked->to;
    json_t *own = graphs_in(self->folder),
           *shared = graphs_in(text_field(self->catalog, "library"));
    const json_t *includes = json_object_get(self->settings, "includes");
    for (size_t i = 0; i < json_array_size(includes); i++) {
        json_t *names = graphs_in(json_string_value(json_array_get(includes, i)));
        json_array_extend(shared, names);
        json_decref(names);
    }
    json_object_update_new(answer->fields, json_deep_copy(self->catalog));
    json_object_update_new(answer->fields,
                           json_pack("{so so so}", "ownGraphs", own, "sharedGraphs", shared,
                                     "examples", graphs_in(self->page_folder)));
    static const char *const told[] = {"file", "folder", "output", "defines", "seed", "samples"};
    for (size_t i = 0; i < ORO_COUNT(told); i++)
        json_object_set_new(answer->fields, told[i],
                            json_deep_copy(json_object_get(self->settings, told[i])));
}
