/* orograph manual: the manual page, the node reference and bash completion, from the tables. */
#include "base/literal.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/escape.h"

static const char completion_frame[] =
#include "cli/completion.bash.inc"
    ;

static const char *for_roff(const char *string)
{
    return format(
        "\\&%s",
        replaced(replaced(replaced(string ? string : "", "\\", "\\e"), "-", "\\-"), "\n", " "));
}

static void add_roff_rows(text *out, const orograph_type *type, row_list rows, const char *prefix)
{
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        text_add(out, ".TP\n\\fB%s\\fR (%s)\n%s\n", for_roff(format("%s%s", prefix, attr->name)),
                 for_roff(format("%s%s", values_of(type, attr), defaults_in_words(attr))),
                 for_roff(attr->doc));
        add_roff_rows(out, type, child_rows_of(attr), format("<%s> ", attr->name));
    }
}

static const char *host_attr_names(const orograph_type *type, const char *quote)
{
    string_list names = {0};
    for (const oro_attr *const *row = type->host_rows; *row; row++)
        APPEND(names, format("%s%s%s", quote, (*row)->name, quote));
    return joined(&names, "and");
}

static void add_man_page(text *out, type_list types)
{
    text_add(out, ".TH OROGRAPH 1 \"\" \"orograph " PACKAGE_VERSION
                  "\"\n.SH NAME\norograph \\- compile terrain from a graph of nodes\n"
                  ".SH SYNOPSIS\n\\fBorograph\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR] "
                  "[\\fIFLAGS\\fR]\n.SH COMMANDS\n");
    for (const command *each = commands; each->name; each++) {
        string_list names = {0};
        for (const flag *its = flags; its->name; its++)
            if (its->group & each->groups)
                APPEND(names, its->name);
        text_add(out, ".TP\n\\fB%s\\fR %s\n%s\n", each->name, for_roff(each->arguments),
                 for_roff(each->doc));
        if (names.count)
            text_add(out, "Takes %s.\n", for_roff(joined(&names, "and")));
    }
    text_add(out, ".SH FLAGS\n");
    for (const flag *each = flags; each->name; each++)
        text_add(out, ".TP\n\\fB%s\\fR %s\n%s\n", for_roff(each->name), for_roff(each->argument),
                 for_roff(each->doc));
    text_add(out, ".SH ENVIRONMENT\n.TP\n.B OROGRAPH_PLUGIN_PATH\nFolders of plugins, separated by "
                  "colons.\n.TP\n.B MAKEFLAGS\nNames the jobserver that grants threads.\n"
                  ".SH EXIT STATUS\n0 done, 1 failed while running, 2 bad usage, 3 invalid "
                  "graph.\n.SH NODES\n");
    for (size_t i = 0; i < types.count; i++) {
        const orograph_type *type = types.items[i];
        text_add(out, ".SS %s\n%s\nAlso takes %s.\n", for_roff(type->name), for_roff(type->doc),
                 host_attr_names(type, ""));
        add_roff_rows(out, type, own_rows_of(type), "");
    }
}

static const char *for_markdown(const char *string)
{
    return replaced(replaced(replaced(string ? string : "", "<", "&lt;"), "|", "\\|"), "*", "\\*");
}

static void add_markdown_rows_of(text *out, const orograph_type *type, row_list rows,
                                 const char *prefix)
{
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *attr = rows.items[i];
        const char *name = attr->children ? format("<%s>", attr->name) : attr->name;
        text_add(out, "| `%s%s` | %s | %s | %s |\n", prefix, name, values_of(type, attr),
                 for_markdown(default_of(attr)), for_markdown(attr->doc));
        add_markdown_rows_of(out, type, child_rows_of(attr), format("%s ", name));
    }
}

static void add_reference(text *out, type_list types)
{
    text_add(out, "# Node reference\n\nMade from the plugins' own tables by `make reference`. "
                  "`orograph nodes NAME` prints the same.\n"
                  "[Graph files](graphs.md) explains `id`, `if`, `seed`, `mask`, `like`, `size`, "
                  "`samples` and `origin`, and [Pins](pins.md) `pinned`.\n\n| Node | Family | Does "
                  "|\n|---|---|---|\n");
    for (size_t i = 0; i < types.count; i++) {
        const char *name = types.items[i]->name;
        text_add(out, "| [`%s`](#%s) | %s | %s |\n", name, replaced(name, ".", ""),
                 types.items[i]->family, for_markdown(summary_of(types.items[i]->doc)));
    }
    for (size_t i = 0; i < types.count; i++) {
        const orograph_type *type = types.items[i];
        const char *name = type->name;
        text_add(out,
                 "\n## %s\n\n![What the example of %s gives](images/nodes/%s.jpg)\n\n%s\n\n| Name "
                 "| Takes | Default | Meaning |\n|---|---|---|---|\n",
                 name, name, name, for_markdown(type->doc));
        add_markdown_rows_of(out, type, own_rows_of(type), "");
        text_add(out, "\nAlso takes %s.\n", host_attr_names(type, "`"));
        if (example_of(type))
            text_add(out, "\n```xml\n%s```\n", example_of(type));
    }
}

static void add_completion(text *out)
{
    text cases = {0}, first_words = {0}, second_words[2] = {{0}, {0}};
    for (const flag *each = flags; each->name; each++)
        if (each->argument && each->argument[0] >= 'a')
            text_add(&cases, "    *:%s:*) words='%s' ;;\n", each->name,
                     replaced(each->argument, "|", " "));
    for (const command *each = commands; each->name; each++) {
        const string_list words = split(each->name, " ");
        if (each == commands || !starts_with(each[-1].name, format("%s ", words.items[0])))
            text_add(&first_words, "%s ", words.items[0]);
        if (words.count > 1)
            text_add(&second_words[same(words.items[0], "cache")], "%s ", words.items[1]);
        text_add(&cases, "    '%s':*:-*) words='", each->name);
        for (const flag *its = flags; its->name; its++)
            if (its->group & (each->groups | FOR_ALL))
                text_add(&cases, "%s ", its->name);
        text_add(&cases, "' ;;\n");
    }
    text_add(&cases, "    :*) words='%s--help --version' ;;\n", text_string(&first_words));
    text_add(&cases, "    plugin:*) words='%s' ;;\n    cache:*) words='%s' ;;\n",
             text_string(&second_words[0]), text_string(&second_words[1]));
    text_add(out, "%s", replaced(completion_frame, "    # @CASES@\n", cases.bytes));
}

void manual_command(options *given)
{
    enum { MAN, MARKDOWN, BASH };
    int32_t kind;
    const char *fault = parse_choice(given->words.items[0], "man markdown bash", &kind);
    if (fault)
        die(OROGRAPH_MISUSE, "%s", fault);
    text out = {0};
    if (kind == BASH)
        add_completion(&out);
    else
        (kind == MAN ? add_man_page : add_reference)(&out,
                                                     all_node_types(open_plain_context(given)));
    print_text(out.bytes);
}
