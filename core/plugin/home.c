#include "plugin/home.h"

#include "base/path.h"

#include <sys/auxv.h>

static const struct {
    const char *in_build_tree, *installed;
} folders[] = {
    [HOME_PLUGINS] = {"plugins/.libs", PLUGIN_FOLDER},
    [HOME_GRAPHS] = {"source/graphs", GRAPH_FOLDER},
    [HOME_HEADERS] = {"source/core/include", HEADER_FOLDER},
};

const char *executable_path(void)
{
    if (is_file("/proc/self/exe"))
        return path_resolved("/proc/self/exe");
    /* A chroot may have no /proc. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return path_resolved((const char *)getauxval(AT_EXECFN));
}

/* The way from one configured folder to another, such as "../lib/orograph". */
static const char *way_between(const char *from, const char *to)
{
    const string_list start = split(from, "/"), end = split(to, "/");
    size_t shared = 0;
    while (shared < start.count && shared < end.count &&
           same(start.items[shared], end.items[shared]))
        shared++;
    text way = {0};
    for (size_t i = shared; i < start.count; i++)
        text_add(&way, "../");
    for (size_t i = shared; i < end.count; i++)
        text_add(&way, "%s/", end.items[i]);
    return text_string(&way);
}

const char *home_folder(home_part part)
{
    const char *beside = path_folder(executable_path());
    if (is_folder(path_join(beside, folders[HOME_PLUGINS].in_build_tree)))
        return path_resolved(path_join(beside, folders[part].in_build_tree));
    return path_resolved(path_join(beside, way_between(PROGRAM_FOLDER, folders[part].installed)));
}
