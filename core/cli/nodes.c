/* orograph nodes: the reference on the terminal, or as JSON. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/describe.h"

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

static void add_rows(text *out, attr_list rows, int indent)
{
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        const char *name =
            attr->role == ORO_ROLE_CHILDREN ? format("<%s>", attr->name) : attr->name;
        text_add(out, "%*s%-16s %s", indent, "", name, values_of(attr));
        if (*default_of(attr))
            text_add(out, attr->preset ? "; default %s" : "; %s", default_of(attr));
        text_add(out, "\n");
        add_paragraph(out, doc_of(attr), indent + 4);
        add_rows(out, child_rows_of(attr), indent + 4);
    }
}

static void add_description(text *out, const node_type *type)
{
    text_add(out, "%s\n", type->declared.name);
    add_paragraph(out, type->declared.doc ? type->declared.doc : "", 2);
    text_add(out, "\n");
    add_rows(out, rows_of(type), 2);
    if (example_of(type))
        text_add(out, "\n%s", example_of(type));
}

static void add_member(text *out, const char *key, const char *value)
{
    if (!value)
        return;
    text_add(out, ", \"%s\": ", key);
    text_add_json(out, value);
}

static void add_words(text *out, const char *key, string_list words)
{
    text_add(out, ", \"%s\": [", key);
    for (size_t i = 0; i < words.count; i++) {
        text_add(out, "%s", i ? ", " : "");
        text_add_json(out, words.items[i]);
    }
    text_add(out, "]");
}

static void add_json_rows(text *out, attr_list rows)
{
    text_add(out, ", \"attributes\": [");
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        text_add(out, "%s\n    {\"name\": ", i ? "," : "");
        text_add_json(out, attr->name);
        add_member(out, "role", role_name(attr));
        text_add(out, ", \"required\": %s", !attr->preset && *default_of(attr) ? "true" : "false");
        add_member(out, "default", attr->preset);
        add_member(out, "unit", attr->unit);
        add_member(out, "above", attr->above);
        add_member(out, "min", attr->min);
        add_member(out, "max", attr->max);
        add_member(out, "doc", attr->doc);
        if (attr->role == ORO_ROLE_NUMBERS)
            text_add(out, ", \"min_count\": %d, \"max_count\": %d", attr->min_count,
                     attr->max_count);
        if (attr->choices)
            add_words(out, "choices", split(attr->choices, " "));
        if (attr->types)
            add_words(out, "types", type_name_list(attr->types));
        if (attr->children)
            add_json_rows(out, child_rows_of(attr));
        text_add(out, "}");
    }
    text_add(out, "]");
}

static void add_json(text *out, const node_type *type)
{
    text_add(out, "{\"name\": ");
    text_add_json(out, type->declared.name);
    add_member(out, "family", type->module ? family_of(type) : NULL);
    add_member(out, "doc", type->declared.doc);
    add_member(out, "example", example_of(type));
    add_json_rows(out, rows_of(type));
    text_add(out, "}");
}

static uint32_t role_of_param(const char *type)
{
    static const struct {
        const char *type;
        uint32_t role;
    } roles[] = {{"int", ORO_ROLE_INT},
                 {"bool", ORO_ROLE_BOOL},
                 {"string", ORO_ROLE_TEXT},
                 {"path", ORO_ROLE_FILE},
                 {"choice", ORO_ROLE_CHOICE}};
    for (size_t i = 0; type && i < ORO_COUNT(roles); i++)
        if (same(type, roles[i].type))
            return roles[i].role;
    return ORO_ROLE_DOUBLE;
}

static oro_attr row_of_element(const element *from)
{
    const char *type = attribute_of(from, "type"), *optional = attribute_of(from, "optional");
    oro_attr row = {.name = attribute_of(from, "name"),
                    .preset = attribute_of(from, "default"),
                    .min = attribute_of(from, "min"),
                    .max = attribute_of(from, "max"),
                    .unit = attribute_of(from, "unit"),
                    .doc = attribute_of(from, "doc")};
    if (same(from->name, "param")) {
        row.role = role_of_param(type);
        row.flags = ORO_REQUIRED;
        if (row.role == ORO_ROLE_CHOICE)
            row.choices = attribute_of(from, "choices") ? attribute_of(from, "choices") : "";
    } else {
        row.role = same(from->name, "input") ? ORO_ROLE_INPUT : ORO_ROLE_OUTPUT;
        row.types = type ? type_named(type) : ORO_RASTER | ORO_GEOMETRY;
        row.flags = optional && strchr("tT1", *optional) ? ORO_OPTIONAL : 0;
    }
    return row;
}

/* A graph file is a node too, so it is described as one. */
static const node_type *type_of_graph(const options *given, const char *name)
{
    const char *path = find_graph_file(name, ".", &given->load.includes);
    const element *root = read_graph_file(path ? path : name, NULL);
    if (!root)
        quit(EXIT_INVALID);
    LIST(oro_attr) rows = {0};
    for (size_t i = 0; i < root->children.count; i++) {
        const element *child = root->children.items[i];
        if (attribute_of(child, "name") &&
            (same(child->name, "param") || same(child->name, "input") ||
             same(child->name, "output")))
            APPEND(rows, row_of_element(child));
    }
    node_type *type = NEW(node_type);
    type->declared = (oro_node_type){.name = name,
                                     .doc = attribute_of(root, "doc"),
                                     .attrs = rows.items,
                                     .attr_count = (uint32_t)rows.count};
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.items[i].role == ORO_ROLE_INPUT)
            APPEND(type->inputs, &rows.items[i]);
        if (rows.items[i].role == ORO_ROLE_OUTPUT)
            APPEND(type->outputs, &rows.items[i]);
    }
    return type;
}

static const node_type *named_type(const options *given, const char *name)
{
    if (find_node_type(name))
        return find_node_type(name);
    if (ends_with(name, ".xml") || ends_with(name, ".XML") || is_file(name))
        return type_of_graph(given, name);
    const string_list names = node_type_names();
    suggestion search = {name, NULL};
    for (size_t i = 0; i < names.count; i++)
        suggest(&search, names.items[i]);
    die(EXIT_USAGE, "there is no node type \"%s\"%s", name,
        did_you_mean(&search, "; \"orograph nodes\" lists them"));
}

static void add_list(text *out, bool is_json)
{
    const type_list types = all_node_types();
    text_add(out, "%s", is_json ? "[" : "");
    for (size_t i = 0; i < types.count; i++) {
        if (is_json) {
            text_add(out, "%s\n  ", i ? "," : "");
            add_json(out, types.items[i]);
        } else {
            text_add(out, "%-15s %s\n", types.items[i]->declared.name,
                     summary_of(types.items[i]->declared.doc));
        }
    }
    text_add(out, "%s", is_json ? "\n]\n" : "");
}

exit_status nodes_command(options *given)
{
    registry_start(&given->plugin_folders);
    text out = {0};
    if (!given->words.count) {
        add_list(&out, given->is_json);
    } else if (given->is_json) {
        add_json(&out, named_type(given, given->words.items[0]));
        text_add(&out, "\n");
    } else {
        add_description(&out, named_type(given, given->words.items[0]));
    }
    print_text(text_string(&out));
    return EXIT_DONE;
}
