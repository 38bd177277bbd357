#include "cli/library_json.h"

#include "base/port_type.h"
#include "cli/describe.h"

static void set_text(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(object, key, json_of_text(value));
}

static void set_flag(json_t *object, const char *key, bool is_set)
{
    if (is_set)
        json_object_set_new(object, key, json_true());
}

static const char *handle_name(const oro_attr *attr)
{
    static const char *const names[] = {
        [ORO_HANDLE_X] = "x",           [ORO_HANDLE_Y] = "y",
        [ORO_HANDLE_PLACES] = "places", [ORO_HANDLE_LINE] = "line",
        [ORO_HANDLE_RADIUS] = "radius", [ORO_HANDLE_DIRECTION] = "direction"};
    return attr->handle < ORO_COUNT(names) ? names[attr->handle] : NULL;
}

static bool is_common(const orograph_type *type, const oro_attr *attr)
{
    for (const oro_attr *const *row = type->host_rows; row && *row; row++)
        if (*row == attr)
            return true;
    return false;
}

static json_t *json_of_rows(const orograph_type *type, row_list rows)
{
    json_t *array = json_array();
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        json_t *row = json_pack("{so ss sb}", "name", json_of_text(attr->name), "role",
                                role_name(attr), "required", is_required(attr));
        json_append(array, row);
        set_text(row, "default", attr->preset);
        set_text(row, "kind", kind_name(type, attr));
        set_text(row, "handle", handle_name(attr));
        set_text(row, "slider", attr->slider);
        set_text(row, "unit", attr->unit);
        set_text(row, "above", attr->above);
        set_text(row, "min", attr->min);
        set_text(row, "max", attr->max);
        set_text(row, "doc", attr->doc);
        set_flag(row, "common", is_common(type, attr));
        set_flag(row, "sea_level", attr->flags & ORO_SEA_LEVEL);
        if (attr->role == ORO_ROLE_NUMBERS || attr->role == ORO_ROLE_CHILDREN)
            json_object_update_new(row, json_pack("{si si}", "min_count", attr->min_count,
                                                  "max_count", attr->max_count));
        if (attr->choices)
            json_object_set_new(row, "choices", json_of_texts(split(attr->choices, " ")));
        if (attr->types)
            json_object_set_new(row, "types", json_of_texts(type_name_list(attr->types)));
        if (attr->children)
            json_object_set_new(row, "attributes", json_of_rows(type, child_rows_of(attr)));
    }
    return array;
}

json_t *json_of_type(const orograph_type *type)
{
    json_t *object = json_object();
    set_text(object, "name", type->name);
    set_text(object, "family", type->family);
    set_text(object, "doc", type->doc);
    set_text(object, "example", example_of(type));
    json_object_set_new(object, "attributes", json_of_rows(type, rows_of(type)));
    return object;
}

json_t *json_of_node_types(orograph_context *context)
{
    const type_list types = all_node_types(context);
    json_t *array = json_array();
    for (size_t i = 0; i < types.count; i++)
        json_append(array, json_of_type(types.items[i]));
    return array;
}

static json_t *json_of_place(orograph_place at)
{
    return json_pack("{so so so}", "file", json_of_text(at.file), "line",
                     at.line ? json_integer(at.line) : json_null(), "column",
                     at.column ? json_integer(at.column) : json_null());
}

static json_t *json_of_diagnostic(const orograph_diagnostic *told)
{
    json_t *uses = json_array(), *record = json_of_place(told->place);
    for (int32_t i = 0; i < told->use_count; i++)
        json_append(uses, json_of_place(told->uses[i]));
    json_object_update_new(record, json_pack("{ss so so so so so}", "severity", severity_name(told),
                                             "node", json_of_text(told->node), "attribute",
                                             json_of_text(told->attribute), "title",
                                             json_of_text(told->title), "message",
                                             json_of_text(told->message), "uses", uses));
    return record;
}

json_t *json_of_diagnostics(orograph_graph *graph)
{
    json_t *records = json_array();
    for (const orograph_diagnostic *const *told = orograph_diagnostics(graph); *told; told++)
        json_append(records, json_of_diagnostic(*told));
    return records;
}
