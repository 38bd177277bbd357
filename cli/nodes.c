/* orograph nodes: the reference on the terminal, or as JSON. */
#include "base/path.h"
#include "base/port_type.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/json.h"

enum { LINE_WIDTH = 96 };

static void add_paragraph(text *out, const char *paragraph, int indent)
{
    const string_list words = split(paragraph, " \n");
    size_t column = 0;
    for (size_t i = 0; i < words.count; i++) {
        if (column && column + 1 + strlen(words.items[i]) > LINE_WIDTH) {
            text_add(out, "\n");
            column = 0;
        }
        const size_t before = out->length;
        text_add(out, "%*s%s", column ? 1 : indent, "", words.items[i]);
        column += out->length - before;
    }
    if (column)
        text_add(out, "\n");
}

static void add_rows(text *out, row_list rows, int indent)
{
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        const char *name =
            attr->role == ORO_ROLE_CHILDREN ? format("<%s>", attr->name) : attr->name;
        text_add(out, "%*s%-16s %s%s\n", indent, "", name, values_of(attr),
                 defaults_in_words(attr));
        add_paragraph(out, doc_of(attr), indent + 4);
        add_rows(out, child_rows_of(attr), indent + 4);
    }
}

static void add_description(text *out, const orograph_type *type)
{
    text_add(out, "%s\n", type->name);
    add_paragraph(out, type->doc ? type->doc : "", 2);
    text_add(out, "\n");
    add_rows(out, rows_of(type), 2);
    if (example_of(type))
        text_add(out, "\n%s", example_of(type));
}

static void set_text(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(object, key, json_of_text(value));
}

static void set_words(json_t *object, const char *key, string_list words)
{
    json_t *array = json_array();
    for (size_t i = 0; i < words.count; i++)
        json_append(array, json_of_text(words.items[i]));
    json_object_set_new(object, key, array);
}

static json_t *json_of_rows(row_list rows)
{
    json_t *array = json_array();
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        json_t *row = json_pack("{so ss sb}", "name", json_of_text(attr->name), "role",
                                role_name(attr), "required", !attr->preset && *default_of(attr));
        json_append(array, row);
        set_text(row, "default", attr->preset);
        set_text(row, "slider", attr->slider);
        set_text(row, "unit", attr->unit);
        set_text(row, "above", attr->above);
        set_text(row, "min", attr->min);
        set_text(row, "max", attr->max);
        set_text(row, "doc", attr->doc);
        if (attr->role == ORO_ROLE_NUMBERS)
            json_object_update_new(row, json_pack("{si si}", "min_count", attr->min_count,
                                                  "max_count", attr->max_count));
        if (attr->choices)
            set_words(row, "choices", split(attr->choices, " "));
        if (attr->types)
            set_words(row, "types", type_name_list(attr->types));
        if (attr->children)
            json_object_set_new(row, "attributes", json_of_rows(child_rows_of(attr)));
    }
    return array;
}

static json_t *json_of_type(const orograph_type *type)
{
    json_t *object = json_object();
    set_text(object, "name", type->name);
    set_text(object, "family", type->family);
    set_text(object, "doc", type->doc);
    set_text(object, "example", example_of(type));
    json_object_set_new(object, "attributes", json_of_rows(rows_of(type)));
    return object;
}

static const orograph_type *named_type(orograph_context *context, const char *name)
{
    const orograph_type *type = orograph_find_type(context, name);
    if (!type && (ends_with(name, ".xml") || ends_with(name, ".XML") || is_file(name)))
        require(orograph_describe_graph(context, name, ".", &type));
    if (type)
        return type;
    suggestion search = {name, NULL};
    for (const char *const *known = orograph_type_names(context); *known; known++)
        suggest(&search, *known);
    die(OROGRAPH_MISUSE, "there is no node type \"%s\"%s", name,
        did_you_mean(&search, "; \"orograph nodes\" lists them"));
}

static void add_list(text *out, type_list types)
{
    for (size_t i = 0; i < types.count; i++)
        text_add(out, "%-15s %s\n", types.items[i]->name, summary_of(types.items[i]->doc));
}

static void add_json_list(text *out, type_list types)
{
    json_t *array = json_array();
    for (size_t i = 0; i < types.count; i++)
        json_append(array, json_of_type(types.items[i]));
    text_add(out, "%s\n", json_lines(array));
}

void nodes_command(options *given)
{
    orograph_context *context = open_plain_context(given);
    text out = {0};
    if (!given->words.count)
        (given->is_json ? add_json_list : add_list)(&out, all_node_types(context));
    else if (given->is_json)
        text_add(&out, "%s\n", json_line(json_of_type(named_type(context, given->words.items[0]))));
    else
        add_description(&out, named_type(context, given->words.items[0]));
    print_text(text_string(&out));
}
