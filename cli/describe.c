#include "cli/describe.h"

#include "base/port_type.h"

type_list all_node_types(orograph_context *context)
{
    type_list types = {0};
    for (const char *const *name = orograph_type_names(context); *name; name++) {
        const orograph_type *type = orograph_find_type(context, *name);
        if (type)
            APPEND(types, type);
    }
    return types;
}

const char *summary_of(const char *doc)
{
    const char *end = doc ? strstr(doc, ". ") : NULL;
    return end ? copy_bytes(doc, (size_t)(end - doc) + 1) : doc ? doc : "";
}

row_list rows_of(const orograph_type *type)
{
    row_list rows = {0};
    for (const oro_attr *const *row = type->rows; *row; row++)
        APPEND(rows, *row);
    return rows;
}

row_list own_rows_of(const orograph_type *type)
{
    row_list rows = {0};
    const oro_attr *const *hosts = type->host_rows;
    for (const oro_attr *const *row = type->rows; *row; row++) {
        if (*row == *hosts)
            hosts++;
        else
            APPEND(rows, *row);
    }
    return rows;
}

row_list child_rows_of(const oro_attr *element)
{
    row_list rows = {0};
    for (uint32_t i = 0; i < element->child_count; i++)
        APPEND(rows, &element->children[i]);
    return rows;
}

const char *role_name(const oro_attr *attr)
{
    static const char *const names[] = {
        [ORO_ROLE_INPUT] = "input",   [ORO_ROLE_OUTPUT] = "output",
        [ORO_ROLE_FLOAT] = "number",  [ORO_ROLE_DOUBLE] = "number",
        [ORO_ROLE_INT] = "integer",   [ORO_ROLE_BOOL] = "bool",
        [ORO_ROLE_CHOICE] = "choice", [ORO_ROLE_TEXT] = "text",
        [ORO_ROLE_FILE] = "file",     [ORO_ROLE_NUMBERS] = "numbers",
        [ORO_ROLE_COLOR] = "color",   [ORO_ROLE_CHILDREN] = "elements",
    };
    return names[attr->role];
}

const char *values_of(const oro_attr *attr)
{
    if (attr->role == ORO_ROLE_INPUT || attr->role == ORO_ROLE_OUTPUT)
        return format("%s: %s", role_name(attr), type_names(attr->types));
    if (attr->role == ORO_ROLE_CHOICE) {
        const string_list words = split(attr->choices, " ");
        return joined(&words, "or");
    }
    if (attr->role == ORO_ROLE_BOOL)
        return "true or false";
    text values = {0};
    if (attr->max_count && attr->min_count == attr->max_count)
        text_add(&values, "%d ", attr->min_count);
    text_add(&values, "%s", role_name(attr));
    if (attr->unit)
        text_add(&values, " in %s", attr->unit);
    if (attr->min && attr->max)
        text_add(&values, ", %s to %s", attr->min, attr->max);
    else if (attr->min || attr->above)
        text_add(&values, attr->min ? ", at least %s" : ", above %s",
                 attr->min ? attr->min : attr->above);
    if (attr->max && !attr->min)
        text_add(&values, ", at most %s", attr->max);
    return values.bytes;
}

const char *default_of(const oro_attr *attr)
{
    if (attr->preset)
        return attr->preset;
    const bool is_required =
        attr->role == ORO_ROLE_INPUT ? !(attr->flags & ORO_OPTIONAL) : attr->flags & ORO_REQUIRED;
    return is_required ? "required" : "";
}

const char *defaults_in_words(const oro_attr *attr)
{
    return *default_of(attr) ? format(attr->preset ? "; default %s" : "; %s", default_of(attr))
                             : "";
}

const char *doc_of(const oro_attr *attr)
{
    return attr->doc ? attr->doc : "";
}

const char *example_of(const orograph_type *type)
{
    if (!type->example)
        return NULL;
    const string_list lines = split(type->example, "\n");
    text file = {0};
    text_add(&file, "<graph version=\"2\">\n");
    for (size_t i = 0; i < lines.count; i++)
        text_add(&file, "  %s\n", lines.items[i]);
    text_add(&file, "</graph>\n");
    return file.bytes;
}
