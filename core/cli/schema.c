/* orograph schema: an XSD, so that an editor completes nodes and shows their help. */
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/escape.h"

static const char frame[] =
#include "core/cli/schema.xsd.inc"
    ;

#define TEXT(its_name, ...)                                                                        \
    {                                                                                              \
        .name = (its_name), .role = ORO_ROLE_TEXT, __VA_ARGS__                                     \
    }
#define CHOICE(its_name, words, ...)                                                               \
    {                                                                                              \
        .name = (its_name), .role = ORO_ROLE_CHOICE, .choices = (words), __VA_ARGS__               \
    }
#define EDGE_TYPES "heightmap layers mesh paths points cells"
#define ELEMENT(its_name, table, help)                                                             \
    {                                                                                              \
        .name = (its_name), .children = (table), .child_count = ORO_COUNT(table), .doc = (help)    \
    }

static const oro_attr world_attrs[] = {
    {.name = "size", .role = ORO_ROLE_DOUBLE, .preset = "8192", .unit = "m", .doc = "The width."},
    TEXT("samples", .preset = "1025", .doc = "Samples across, or across and down."),
    TEXT("origin", .preset = "0 0", .doc = "The north-west corner, in meters."),
    {.name = "seed",
     .role = ORO_ROLE_INT,
     .preset = "0",
     .doc = "Chooses everything that is random."},
    TEXT("margin",
         .doc = "\"auto\" or meters: makes the world endless, so that chunks share their edges."),
    TEXT("like", .doc = "Takes the grid of a node that reads a file."),
};

static const oro_attr param_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED, .doc = "As expressions, -D and <use> know it."),
    CHOICE("type", "float int bool string path choice", .preset = "float", .doc = "What it holds."),
    TEXT("default", .doc = "Its value unless one is given; may use other parameters."),
    {.name = "min", .role = ORO_ROLE_DOUBLE, .doc = "The least allowed."},
    {.name = "max", .role = ORO_ROLE_DOUBLE, .doc = "The most allowed."},
    TEXT("choices", .doc = "The words of a choice, separated by spaces."),
    TEXT("unit", .doc = "Such as m or degrees."),
    TEXT("doc", .doc = "Help."),
};

static const oro_attr input_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED,
         .doc = "An id within this graph, and an attribute of <use>."),
    CHOICE("type", EDGE_TYPES, .doc = "What it takes."),
    TEXT("default", .doc = "A number, or a node of this graph, for when nothing is connected."),
    {.name = "optional", .role = ORO_ROLE_BOOL, .doc = "Lets it stay unconnected."},
    TEXT("doc", .doc = "Help."),
};

static const oro_attr output_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED, .doc = "The port's name."),
    TEXT("from", .flags = ORO_REQUIRED, .doc = "ID or ID.PORT."),
    CHOICE("type", EDGE_TYPES, .doc = "What it gives."),
    TEXT("doc", .doc = "Help."),
};

static const oro_attr use_attrs[] = {
    TEXT("id", .doc = "The name by which other nodes refer to this one."),
    TEXT("graph", .flags = ORO_REQUIRED, .doc = "The graph file."),
    {.name = "seed",
     .role = ORO_ROLE_INT,
     .preset = "0",
     .doc = "Chooses other random results inside."},
    TEXT("mask", .doc = "Blends its first output with its first input."),
    TEXT("like", .doc = "A node whose grid stands in for the world inside."),
};

static const oro_attr keywords[] = {
    ELEMENT("world", world_attrs, "The grid that generators fill, and the seed."),
    ELEMENT("param", param_attrs, "A value that -D or <use> can set."),
    ELEMENT("input", input_attrs, "An edge that <use> connects."),
    ELEMENT("output", output_attrs, "A port of this graph when it is used as a node."),
    ELEMENT("use", use_attrs,
            "Another graph file as a node. Further attributes set its parameters and inputs."),
};

static void add_help(text *out, int indent, const char *help)
{
    text_add(out, "%*s<xs:annotation><xs:documentation>%s</xs:documentation></xs:annotation>\n",
             indent, "", for_markup(help ? help : ""));
}

static void add_attribute(text *out, int indent, const oro_attr *attr)
{
    const bool is_number =
        attr->role == ORO_ROLE_FLOAT || attr->role == ORO_ROLE_DOUBLE || attr->role == ORO_ROLE_INT;
    const char *type = is_number ? "number" : attr->role == ORO_ROLE_BOOL ? "bool" : "xs:string";
    text_add(out, "%*s<xs:attribute name=\"%s\"%s%s>\n", indent, "", for_markup(attr->name),
             attr->choices ? "" : format(" type=\"%s\"", type),
             !attr->preset && *default_of(attr) ? " use=\"required\"" : "");
    add_help(out, indent + 2,
             format("%s (%s%s%s)", doc_of(attr), values_of(attr), attr->preset ? "; default " : "",
                    attr->preset ? attr->preset : ""));
    if (attr->choices) {
        const string_list words = split(attr->choices, " ");
        text_add(out,
                 "%*s<xs:simpleType><xs:union "
                 "memberTypes=\"expression\"><xs:simpleType><xs:restriction base=\"xs:token\">\n",
                 indent + 2, "");
        for (size_t i = 0; i < words.count; i++)
            text_add(out, "%*s<xs:enumeration value=\"%s\"/>\n", indent + 4, "",
                     for_markup(words.items[i]));
        text_add(out, "%*s</xs:restriction></xs:simpleType></xs:union></xs:simpleType>\n",
                 indent + 2, "");
    }
    text_add(out, "%*s</xs:attribute>\n", indent, "");
}

static void add_element(text *out, int indent, const char *name, const char *help, attr_list rows)
{
    text_add(out, "%*s<xs:element name=\"%s\">\n", indent, "", for_markup(name));
    add_help(out, indent + 2, help);
    text_add(out, "%*s<xs:complexType><xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">\n",
             indent + 2, "");
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i]->role == ORO_ROLE_CHILDREN)
            add_element(out, indent + 4, rows.items[i]->name, rows.items[i]->doc,
                        child_rows_of(rows.items[i]));
    text_add(out, "%*s<xs:any namespace=\"##other\" processContents=\"skip\"/></xs:choice>\n",
             indent + 4, "");
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i]->role != ORO_ROLE_CHILDREN && rows.items[i]->role != ORO_ROLE_OUTPUT)
            add_attribute(out, indent + 4, rows.items[i]);
    text_add(out, "%*s<xs:anyAttribute namespace=\"%s\" processContents=\"skip\"/>\n", indent + 4,
             "", same(name, "use") ? "##any" : "##other");
    text_add(out, "%*s</xs:complexType>\n%*s</xs:element>\n", indent + 2, "", indent, "");
}

exit_status schema_command(options *given)
{
    enum { INDENT = 8 };
    registry_start(&given->plugin_folders);
    const type_list types = all_node_types();
    text elements = {0};
    for (size_t i = 0; i < ORO_COUNT(keywords); i++)
        add_element(&elements, INDENT, keywords[i].name, keywords[i].doc,
                    child_rows_of(&keywords[i]));
    for (size_t i = 0; i < types.count; i++)
        add_element(&elements, INDENT, types.items[i]->declared.name, types.items[i]->declared.doc,
                    rows_of(types.items[i]));
    print_text(replaced(frame, "@ELEMENTS@", elements.bytes));
    return EXIT_DONE;
}
