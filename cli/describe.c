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

const char *kind_name(const orograph_type *type, const oro_attr *attr)
{
    static const char *const names[] = {
        [ORO_KIND_HEIGHT] = "ground", [ORO_KIND_MASK] = "mask",      [ORO_KIND_WEIGHTS] = "weights",
        [ORO_KIND_COLOR] = "color",   [ORO_KIND_NORMAL] = "normal",  [ORO_KIND_LABEL] = "label",
        [ORO_KIND_SAME] = "same",     [ORO_KIND_MEASURE] = "measure"};
    if (!(attr->types & ORO_RASTER) || attr->kind >= ORO_COUNT(names))
        return NULL;
    /* Ground is also the kind of a row that names none, as the rows of a sub-graph do. */
    const bool is_ground = attr->role == ORO_ROLE_OUTPUT
                               ? attr->types == ORO_HEIGHTMAP && type->family
                               : attr->flags & ORO_IN_METERS;
    return attr->kind != ORO_KIND_HEIGHT || is_ground ? names[attr->kind] : NULL;
}

const char *values_of(const orograph_type *type, const oro_attr *attr)
{
    if (attr->role == ORO_ROLE_INPUT || attr->role == ORO_ROLE_OUTPUT) {
        const char *kind = attr->kind == ORO_KIND_SAME ? "like its input" : kind_name(type, attr);
        return format("%s: %s%s", role_name(attr), type_names(attr->types),
                      kind ? format(" (%s)", kind) : "");
    }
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

bool is_required(const oro_attr *attr)
{
    return !attr->preset && (attr->role == ORO_ROLE_INPUT ? !(attr->flags & ORO_OPTIONAL)
                                                          : attr->flags & ORO_REQUIRED);
}

const char *default_of(const oro_attr *attr)
{
    if (attr->flags & ORO_SEA_LEVEL)
        return format("the world's sea-level%s",
                      attr->preset ? format(", or %s", attr->preset) : "");
    return attr->preset ? attr->preset : is_required(attr) ? "required" : "";
}

const char *defaults_in_words(const oro_attr *attr)
{
    const char *value = default_of(attr);
    return *value ? format(is_required(attr) ? "; %s" : "; default %s", value) : "";
}

const char *doc_of(const oro_attr *attr)
{
    return attr->doc ? attr->doc : "";
}

const char *severity_name(const orograph_diagnostic *told)
{
    return told->severity == OROGRAPH_ERROR     ? "error"
           : told->severity == OROGRAPH_WARNING ? "warning"
                                                : "note";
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
