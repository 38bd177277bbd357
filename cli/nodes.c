/* orograph nodes: the reference on the terminal, or as JSON. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/library_json.h"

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

static void add_rows(text *out, const orograph_type *type, row_list rows, int indent)
{
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        const char *name =
            attr->role == ORO_ROLE_CHILDREN ? format("<%s>", attr->name) : attr->name;
        text_add(out, "%*s%-16s %s%s\n", indent, "", name, values_of(type, attr),
                 defaults_in_words(attr));
        add_paragraph(out, doc_of(attr), indent + 4);
        add_rows(out, type, child_rows_of(attr), indent + 4);
    }
}

static void add_description(text *out, const orograph_type *type)
{
    text_add(out, "%s\n", type->name);
    add_paragraph(out, type->doc ? type->doc : "", 2);
    text_add(out, "\n");
    add_rows(out, type, rows_of(type), 2);
    if (example_of(type))
        text_add(out, "\n%s", example_of(type));
}

static const orograph_type *named_type(orograph_context *context, const char *name)
{
    const orograph_type *type = orograph_find_type(context, name);
    for (const orograph_type *const *keyword = orograph_keywords(context); *keyword; keyword++)
        type = same((*keyword)->name, name) ? *keyword : type;
    const char *as_file = format("%s.xml", name);
    if (!type && orograph_find_graph(context, as_file, "."))
        name = as_file;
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

void nodes_command(options *given)
{
    orograph_context *context = open_plain_context(given);
    text out = {0};
    if (!given->words.count && given->is_json)
        text_add(&out, "%s\n", json_lines(json_of_node_types(context)));
    else if (!given->words.count)
        add_list(&out, all_node_types(context));
    else if (given->is_json)
        text_add(&out, "%s\n", json_line(json_of_type(named_type(context, given->words.items[0]))));
    else
        add_description(&out, named_type(context, given->words.items[0]));
    print_text(text_string(&out));
}
