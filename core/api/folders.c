/* Orograph's own folders, and the upkeep of caches and folders of plugins. */
#include "api/context.h"
#include "base/path.h"
#include "cache/folder.h"

const char *orograph_own_folder(orograph_context *context, int32_t which)
{
    return which >= 0 && which < HOME_FOLDER_COUNT ? context->shared.plugins.home[which] : NULL;
}

static void require_folder(const char *folder)
{
    if (!is_folder(folder))
        die(OROGRAPH_MISUSE, "%s is no folder", folder);
}

typedef struct {
    const char *folder;
    uint64_t limit;
    cache_usage left;
} pruning;

static void prune(void *data)
{
    pruning *asked = data;
    require_folder(asked->folder);
    asked->left = prune_cache(asked->folder, asked->limit);
}

orograph_status orograph_prune_cache(orograph_context *context, const char *folder, uint64_t limit,
                                     uint64_t *entries, uint64_t *bytes)
{
    pruning asked = {folder, limit, {0, 0}};
    const orograph_status status = call_on_context(context, prune, &asked);
    *entries = asked.left.entries;
    *bytes = asked.left.bytes;
    return status;
}

/* With a registry of its own, since the folder may be one that the context has. */
typedef struct {
    const char *folder;
    registry found;
    staging index;
} indexing;

static void write_index(void *data)
{
    indexing *asked = data;
    require_folder(asked->folder);
    use_arena(&asked->found.host.memory);
    stage_text(&asked->index, path_join(asked->folder, "index"),
               index_of_folder(&asked->found, asked->folder));
    commit_staged_files(&asked->index);
}

orograph_status orograph_index_plugins(orograph_context *context, const char *folder)
{
    indexing asked = {.folder = folder, .index = NOTHING_STAGED};
    registry_start(&asked.found, context->shared.plugins.host.set);
    const orograph_status status = call_on_context(context, write_index, &asked);
    discard_staged_files(&asked.index);
    registry_end(&asked.found);
    return status;
}
