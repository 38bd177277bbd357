/* Unsaved text waits beside its file as a draft, .NAME.TAB-VERSION.unsaved: one for each tab of a
 * browser, with the version of the file that it was made from. Any other .NAME.unsaved is a draft
 * of no known tab or version. */
#include "server.h"

#include "base/path.h"
#include "base/staging.h"

#include <errno.h>

#define ENDING ".unsaved"

typedef struct {
    const char *path, *tab;
    const char *version; /* NULL if it is not known */
} draft;

typedef LIST(draft) draft_list;

static bool is_hexadecimal(const char *word)
{
    return strlen(word) <= VERSION_DIGITS && !word[strspn(word, "0123456789abcdef")];
}

static draft_list drafts_of(const char *real)
{
    const string_list names = list_folder(path_folder(real));
    const char *start = format(".%s.", path_name(real));
    draft_list found = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!starts_with(name, start) || !ends_with(name, ENDING))
            continue;
        const char *path = path_join(path_folder(real), name), *rest = name + strlen(start);
        char *tab = copy_bytes(rest, strcspn(rest, ".")), *dash = strchr(tab, '-');
        if (same(rest - 1, ENDING)) {
            APPEND(found, (draft){path, "", NULL});
        } else if (dash && same(rest + strlen(tab), ENDING)) {
            *dash = '\0';
            if (is_hexadecimal(tab) && is_hexadecimal(dash + 1))
                APPEND(found, (draft){path, tab, dash + 1});
        }
    }
    return found;
}

json_t *append_drafts(reply *answer, const char *real)
{
    const draft_list drafts = drafts_of(real);
    json_t *described = json_array();
    for (size_t i = 0; i < drafts.count; i++) {
        const draft *one = &drafts.items[i];
        const size_t start = answer->length;
        /* A link could lead out of the folder. */
        if (!same(path_resolved(one->path), one->path) || !append_file(answer, one->path))
            continue;
        json_t *facts = describe_text(answer, start);
        const int64_t later = os_status_of(one->path).written_at - os_status_of(real).written_at;
        json_object_update_new(facts, json_pack("{ss ss? sf}", "tab", one->tab, "version",
                                                one->version, "secondsLater", (double)later / 1e9));
        json_append(described, facts);
    }
    return described;
}

void remove_drafts(const request *asked, const char *real, const char *spared)
{
    const draft_list drafts = drafts_of(real);
    const char *own = json_string_value(json_object_get(asked->fields, "tab")),
               *former = json_string_value(json_object_get(asked->fields, "formerTab"));
    for (size_t i = 0; i < drafts.count; i++) {
        const draft *one = &drafts.items[i];
        const bool is_named = (own && same(one->tab, own)) || (former && same(one->tab, former));
        if (is_named && !same(one->path, spared))
            os_remove(one->path);
    }
}

void save_draft(const request *asked, reply *answer)
{
    (void)answer;
    const char *real = path_for_saving(asked), *path = "";
    const char *tab = text_field(asked->fields, "tab"),
               *version = text_field(asked->fields, "version");
    if (!is_hexadecimal(tab) || !is_hexadecimal(version))
        die(OROGRAPH_MISUSE, "a draft needs a tab and a version");
    if (!json_is_true(json_object_get(asked->fields, "discards"))) {
        path =
            path_join(path_folder(real), format(".%s.%s-%s" ENDING, path_name(real), tab, version));
        if (!replace_file(path, asked->bytes, asked->length, is_file(real) ? real : NULL))
            die(OROGRAPH_FAILED, "cannot write %s: %s", path, strerror(errno));
    }
    remove_drafts(asked, real, path);
}
