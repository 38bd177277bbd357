/* One rule that GNU Make and Ninja must both read, though they agree on few escapes. */
#include "cli/depfile.h"

#include "os/os.h"

/* No such file exists, so a rule that needs it runs every time. */
static const char unnamable[] = "an-input-has-a-name-that-make-cannot-read";

static string_list prerequisites_of(const orograph_outline *outline)
{
    string_list files = copy_strings(outline->inputs);
    for (const orograph_module *const *plugin = outline->plugins; *plugin; plugin++)
        for (const char *const *file = (*plugin)->files; *file; file++)
            APPEND(files, *file);
    return files;
}

/* To Make these are a recipe, an order-only list, a home folder, an archive's member, a group of
 * targets, or a pattern that the name itself does not match. The two tools count backslashes
 * differently before a character that needs one. */
static bool defeats_make(const char *name, bool is_target)
{
    for (const char *at = name; (at = strchr(at, '\\')); at++)
        if (strchr(" #:$%=\\", at[1]) || strpbrk(name, "*?["))
            return true;
    const char *bracket = strchr(name, '[');
    if (!is_target && bracket && strchr(bracket, ']'))
        return true;
    while (starts_with(name, "./"))
        name += 2;
    return strpbrk(name, ";|") || *name == '~' || strchr(" :)&", name[strlen(name) - 1]);
}

/* A step that runs too often gives the right files, and one that runs too seldom does not. */
static void check_name(const char *name, bool is_target)
{
    if (has_control_character(name))
        die(OROGRAPH_FAILED, "a depfile cannot name \"%s\", which has a control character", name);
    const bool is_lost = defeats_make(name, is_target);
    if (is_target && (is_lost || strchr(name, '=')))
        die(OROGRAPH_FAILED,
            "a depfile cannot have \"%s\" as its target, since Make would not see what that "
            "depends on; give --stamp a plainer name",
            name);
    /* Ninja ends a name at each of these, and keeps the backslash that Make needs before a %. */
    if (is_lost || strpbrk(name, "\"&'*<>?^`") || (is_target && strchr(name, '%')))
        warn(IN_FILE(name, 0),
             "a depfile cannot hold this name, so %s run this step every time; "
             "rename it",
             is_lost ? "Make and Ninja will" : "Ninja may");
}

static const char *escaped(const char *name, const char *special)
{
    text word = {0};
    /* The tools know the colon of a drive. */
    if (os_root_length(name) > 1 && name[1] == ':') {
        text_add_bytes(&word, name, 2);
        name += 2;
    }
    for (; *name; name++)
        text_add(&word, *name == '$' ? "$%c" : strchr(special, *name) ? "\\%c" : "%c", *name);
    return word.bytes;
}

/* Make takes a list whose first word has a = for an assignment, and one with a % for a pattern,
 * so a plain word leads. */
static string_list words_for(const string_list *files)
{
    string_list words = {0}, later = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *name = files->items[i];
        check_name(name, false);
        const char *word = defeats_make(name, false) ? unnamable : escaped(name, " #:");
        string_list *list = strpbrk(word, "=%") ? &later : &words;
        APPEND(*list, word);
    }
    if (words.count == 0 && later.count > 0) {
        warn(IN_FILE(files->items[0], 0),
             "a depfile needs one name without = or %%, so this step will run every time");
        APPEND(words, unnamable);
    }
    for (size_t i = 0; i < later.count; i++)
        APPEND(words, later.items[i]);
    return words;
}

const char *depfile_of(const orograph_outline *outline, const char *target, bool is_stale)
{
    string_list files = prerequisites_of(outline);
    if (is_stale)
        APPEND(files, "an-input-was-saved-during-the-run");
    check_name(target, true);
    const string_list words = words_for(&files);
    text rule = {0};
    text_add(&rule, "%s:", escaped(target, " #:%"));
    for (size_t i = 0; i < words.count; i++)
        text_add(&rule, " \\\n  %s", words.items[i]);
    text_add(&rule, "\n");
    /* With a rule of its own, a file that is gone makes Make run again instead of stopping. A
     * target with a % has no spelling that both tools read. */
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (!strchr(word, '%'))
            text_add(&rule, "%s:\n",
                     strchr(word, '=') ? format("%s %s", words.items[0], word) : word);
    }
    return rule.bytes;
}
