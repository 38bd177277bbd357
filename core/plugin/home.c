#include "plugin/home.h"

#include "base/path.h"
#include "os/os.h"

#include <errno.h>

/* In the build tree the program lies at the top, the library below that, and the tests lower. */
enum { DEEPEST_IN_BUILD_TREE = 2 };

static const struct {
    const char *in_build_tree, *installed;
} layout[HOME_FOLDER_COUNT] = {
    [OROGRAPH_FOLDER_PLUGINS] = {"plugins/.libs", PLUGIN_FOLDER},
    [OROGRAPH_FOLDER_GRAPHS] = {"source/graphs", GRAPH_FOLDER},
    [OROGRAPH_FOLDER_HEADERS] = {"include", HEADER_FOLDER},
};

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

static const char *build_tree_around(const char *folder)
{
    for (int32_t depth = 0; depth <= DEEPEST_IN_BUILD_TREE; depth++, folder = path_folder(folder))
        if (is_folder(path_join(folder, layout[OROGRAPH_FOLDER_PLUGINS].in_build_tree)))
            return folder;
    return NULL;
}

void find_home_folders(const char *folders[HOME_FOLDER_COUNT])
{
    char own[OS_PATH_SIZE];
    if (!os_own_path(own))
        die(OROGRAPH_FAILED, "cannot tell where orograph is installed: %s", strerror(errno));
    const char *beside = path_folder(own), *tree = build_tree_around(beside);
    const bool is_program =
        is_folder(path_join(beside, way_between(PROGRAM_FOLDER, PLUGIN_FOLDER)));
    for (size_t i = 0; i < HOME_FOLDER_COUNT; i++)
        folders[i] = path_resolved(
            tree ? path_join(tree, layout[i].in_build_tree)
                 : path_join(beside, way_between(is_program ? PROGRAM_FOLDER : LIBRARY_FOLDER,
                                                 layout[i].installed)));
}
