/* orograph schema: an XSD, so that an editor completes nodes and shows their help. */
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/escape.h"

static const char outline[] =
#include "cli/schema.xsd.inc"
    ;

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
             is_required(attr) ? " use=\"required\"" : "");
    add_help(out, indent + 2,
             format("%s (%s%s)", doc_of(attr), values_of(NULL, attr), defaults_in_words(attr)));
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

static void add_element(text *out, int indent, const char *name, const char *help, row_list rows)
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

void schema_command(options *given)
{
    enum { INDENT = 8 };
    orograph_context *context = open_plain_context(given);
    const type_list types = all_node_types(context);
    text elements = {0};
    for (const orograph_type *const *keyword = orograph_keywords(context); *keyword; keyword++)
        add_element(&elements, INDENT, (*keyword)->name, (*keyword)->doc, rows_of(*keyword));
    for (size_t i = 0; i < types.count; i++)
        add_element(&elements, INDENT, types.items[i]->name, types.items[i]->doc,
                    rows_of(types.items[i]));
    print_text(replaced(outline, "@ELEMENTS@", elements.bytes));
}
