/* <require>: the plugins that a graph needs. */
#include "graph/scope.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_version(const char *typed)
{
    return isdigit((unsigned char)*typed) && !typed[strspn(typed, "0123456789.")] &&
           !strstr(typed, "..") && !ends_with(typed, ".");
}

/* Number by number, so that 1.10 comes after 1.9. */
static bool is_at_least(const char *version, const char *least)
{
    const string_list has = split(version, "."), needs = split(least, ".");
    for (size_t i = 0; i < needs.count; i++) {
        const unsigned long long own = i < has.count ? strtoull(has.items[i], NULL, 10) : 0,
                                 needed = strtoull(needs.items[i], NULL, 10);
        if (own != needed)
            return own > needed;
    }
    return true;
}

static void check_plugin(const scope *in, const subject *about, const char *name, const char *least)
{
    const char *wanted = least ? format("the plugin \"%s\" %s or later", name, least)
                               : format("the plugin \"%s\"", name);
    const subject where = helped_by(about, OROGRAPH_SETTING_PLUGIN_FOLDERS);
    if (same(name, "orograph")) {
        if (least && !is_at_least(PACKAGE_VERSION, least))
            complain(about,
                     "this graph needs orograph %s, and this is " PACKAGE_VERSION "; upgrade it",
                     least);
        return;
    }
    const module *found = find_plugin(in->loader->request->plugins, name);
    if (!found)
        complain(&where, "this graph needs %s, which is not installed; give its folder", wanted);
    else if (least && !(found->version && is_at_least(found->version, least)))
        complain(about, "this graph needs %s, but %s %s; upgrade it", wanted, found->path,
                 found->version ? format("is %s", found->version) : "states no version");
}

void add_requirement(scope *in, const element *from)
{
    binding own = {.declared = from, .about = subject_of(in, from)};
    check_element(in, from, "plugin version if");
    value name, least;
    if (!is_switched_on(in, &own) || !expand_named(in, from, "plugin", &name) ||
        !expand_named(in, from, "version", &least))
        return;
    if (!name.text || !*name.text)
        complain(&own.about, "\"plugin\" is missing");
    else if (least.text && !is_version(least.text))
        accept_value(&own.about, "version",
                     "it needs whole numbers with dots between them, such as 1.2");
    else
        check_plugin(in, &own.about, name.text, least.text);
}
