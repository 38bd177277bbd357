#include "cli/depfile.h"

static string_list prerequisites_of(const orograph_outline *outline)
{
    string_list files = copy_strings(outline->inputs);
    for (const orograph_module *const *plugin = outline->plugins; *plugin; plugin++)
        for (const char *const *file = (*plugin)->files; *file; file++)
            APPEND(files, *file);
    return files;
}

static void add_make_word(text *rule, const char *name, bool is_target)
{
    if (has_control_character(name))
        die(OROGRAPH_FAILED, "a depfile cannot name \"%s\", which has a control character", name);
    for (; *name; name++) {
        if (strchr(" #:", *name) || (is_target && *name == '%'))
            text_add(rule, "\\");
        text_add(rule, *name == '$' ? "$%c" : "%c", *name);
    }
}

const char *depfile_of(const orograph_outline *outline, const char *target, bool is_stale)
{
    string_list files = prerequisites_of(outline);
    if (is_stale)
        APPEND(files, "an-input-was-saved-during-the-run");
    text rule = {0};
    add_make_word(&rule, target, true);
    text_add(&rule, ":");
    for (size_t i = 0; i < files.count; i++) {
        text_add(&rule, " \\\n  ");
        add_make_word(&rule, files.items[i], false);
    }
    text_add(&rule, "\n");
    /* With a rule of its own, a file that is gone makes Make run again instead of stopping. */
    for (size_t i = 0; i < files.count; i++) {
        add_make_word(&rule, files.items[i], true);
        text_add(&rule, ":\n");
    }
    return rule.bytes;
}
