/* Tiles that an earlier run left in the folder, and that are no longer made.
 *
 * Each tile that we write gets a tag, which says what series it belongs to, what its name was and
 * what it held. A series is one writer's tiles, and is known by the least of their names. So only a
 * run that writes over a series can remove the rest of it, while other seeds, chunks and graphs
 * share the folder. */
#include "base/path.h"
#include "io/files.h"

#include <errno.h>

typedef struct {
    uint64_t series, name;
    digest contents;
} tile_tag;

typedef struct {
    const evaluation *run;
    LIST(const step *) writers;
    LIST(uint64_t) series; /* of each */
    table shapes;          /* of the tiles' names, and of their folders' with a slash */
    table in_use;          /* by path_key */
    stamp_list leftovers;
    const char *changed, *untagged; /* the first of each that stays */
    const step *changed_writer;
} search;

static uint64_t hash_of(const char *name)
{
    digest sum = {0, 0};
    digest_add_string(&sum, name);
    return sum.low;
}

static uint64_t series_of(const step *writer)
{
    const char *least = NULL;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const output_file *file = writer->files_written.items[i];
        if (file->is_tile && (!least || strcmp(file->name, least) < 0))
            least = file->name;
    }
    return least ? hash_of(least) : 0;
}

/* With 0 for each number. */
static char *shape_of(const char *name)
{
    char *shape = copy_bytes(name, strlen(name)), *end = shape;
    while (*name) {
        const size_t digits = strspn(name, "0123456789");
        *end++ = digits ? '0' : *name;
        name += digits ? digits : 1;
    }
    *end = '\0';
    return shape;
}

static void add_writer(search *all, const step *writer)
{
    APPEND(all->writers, writer);
    APPEND(all->series, series_of(writer));
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const output_file *file = writer->files_written.items[i];
        const char *shape = file->is_tile ? shape_of(file->name) : NULL;
        if (!shape || table_add(&all->shapes, shape, all))
            continue;
        for (const char *slash = strchr(shape, '/'); slash; slash = strchr(slash + 1, '/'))
            table_add(&all->shapes, copy_bytes(shape, (size_t)(slash + 1 - shape)), all);
    }
}

/* It may be an input, or an output under another name. */
static bool is_in_use(search *all, const char *path)
{
    const evaluation *run = all->run;
    if (!all->in_use.count) {
        for (size_t i = 0; i < run->outputs.count; i++)
            table_add(&all->in_use, path_key(run->outputs.items[i]->path), all);
        for (size_t i = 0; i < run->inputs.count; i++)
            if (run->inputs.items[i].exists)
                table_add(&all->in_use, path_key(path_resolved(run->inputs.items[i].path)), all);
    }
    return table_get(&all->in_use, path_key(path_resolved(path)));
}

static void judge_file(search *all, const char *name)
{
    const char *path = path_join(all->run->options.folder, name);
    tile_tag tag;
    if (!os_read_tag(path, &tag, sizeof tag)) {
        if (!all->untagged && table_get(&all->shapes, shape_of(name)) && is_file(path) &&
            !is_in_use(all, path))
            all->untagged = name;
        return;
    }
    size_t writer = 0;
    while (writer < all->series.count && all->series.items[writer] != tag.series)
        writer++;
    char target[OS_PATH_SIZE];
    if (writer == all->series.count || tag.name != hash_of(name) || os_read_link(path, target) ||
        is_in_use(all, path))
        return;
    const file_stamp stamp = stamp_file(path_resolved(path), false);
    digest contents;
    if (!digest_file(path, &contents))
        return;
    if (digests_match(contents, tag.contents)) {
        APPEND(all->leftovers, stamp);
    } else if (!all->changed) {
        all->changed = name;
        all->changed_writer = all->writers.items[writer];
    }
}

/* `folder` is within the output folder: empty, or with a slash at its end. */
static void search_folder(search *all, const char *folder)
{
    const string_list names = list_folder(*folder ? path_join(all->run->options.folder, folder)
                                                  : all->run->options.folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = format("%s%s", folder, names.items[i]);
        if (table_get(&all->run->outputs_by_name, name))
            continue;
        const char *as_folder = format("%s/", name);
        if (table_get(&all->shapes, shape_of(as_folder)))
            search_folder(all, as_folder);
        else
            judge_file(all, name);
    }
}

stamp_list find_leftover_tiles(const evaluation *run)
{
    search all = {.run = run};
    for (size_t n = 0; n < run->steps.count && !run->options.is_shared_stage; n++) {
        const step *one = run->steps.items[n];
        /* One without outputs is only prepared if it counts, and may be up to date. */
        if (one->tile_count && (one->duty != NOT_ASKED || !one->result_count))
            add_writer(&all, one);
    }
    if (all.writers.count)
        search_folder(&all, "");
    const bool speaks = run->options.shard <= 1;
    if (speaks && all.changed)
        warn(&all.changed_writer->origin->about,
             "\"%s\" is no longer made, but stays since it was changed; move or remove it, or an "
             "importer may take it for part of this map",
             all.changed);
    if (speaks && all.untagged)
        note("\"%s\" is named like a tile but is no part of this map; it stays, since it is not "
             "known to be an earlier run's",
             all.untagged);
    return all.leftovers;
}

static void tag_tiles(const step *writer)
{
    const uint64_t series = series_of(writer);
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const output_file *file = writer->files_written.items[i];
        if (!file->is_tile || !file->is_ours || !(file->was_created || file->is_current))
            continue;
        tile_tag tag = {series, hash_of(file->name), file->contents}, old;
        const bool has_old = os_read_tag(file->path, &old, sizeof old);
        /* One that was current has not been made again. */
        const bool is_unhashed = digests_match(tag.contents, (digest){0, 0});
        if (has_old && is_unhashed)
            tag.contents = old.contents;
        if (has_old ? memcmp(&old, &tag, sizeof tag) != 0 : !is_unhashed)
            os_write_tag(file->path, &tag, sizeof tag);
    }
}

void replace_leftover_tiles(const evaluation *run, const stamp_list *leftovers)
{
    for (size_t n = 0; n < run->steps.count; n++)
        tag_tiles(run->steps.items[n]);
    for (size_t i = 0; i < leftovers->count; i++) {
        const file_stamp *tile = &leftovers->items[i];
        if (has_changed(tile))
            continue;
        if (os_remove(tile->path))
            detail("removed %s", tile->path);
        else if (errno != ENOENT)
            warn(IN_FILE(tile->path, 0), "it is no longer made, but cannot be removed: %s",
                 strerror(errno));
    }
}
