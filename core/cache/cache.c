#include "cache/cache.h"

#include "base/path.h"
#include "cache/folder.h"
#include "cache/geometry.h"
#include "cache/keys.h"
#include "compute/store.h"

#include <errno.h>

void cache_close(evaluation *run)
{
    if (run->has_added_to_cache)
        prune_cache(run->runtime->cache_folder, run->runtime->cache_size);
    run->has_added_to_cache = false;
}

static bool has_cache(const runtime *shared)
{
    return shared->cache_folder || shared->remembers;
}

static bool may_save(const step *one)
{
    return has_cache(one->run->runtime) && (!one->depends_on_files || keys_still_hold(one->run));
}

static void save_to_folder(evaluation *run, digest key, entry_walker *walk, void *context)
{
    const char *folder = run->runtime->cache_folder;
    if (!folder || run->is_cache_unwritable)
        return;
    run->is_cache_unwritable =
        !save_entry(folder, key, &run->unfinished->cache_entry, walk, context);
    run->has_added_to_cache |= !run->is_cache_unwritable;
    if (run->is_cache_unwritable)
        warn(NULL, "cannot write to the cache in %s: %s; going on without", folder,
             strerror(errno));
}

static void walk_result(archive *file, void *context)
{
    result *made = context;
    if (!is_raster(&made->port)) {
        archive_geometry(file, made->port.type, &made->port.geometry);
        return;
    }
    ARCHIVE_ARRAY(file, made->stored.samples, (int64_t)raster_bytes(made) / (int64_t)sizeof(float),
                  1);
    file->failed |= !made->stored.samples;
}

static bool can_be_cached(const result *made)
{
    return !is_raster(&made->port) || !made->maker->node.grid.margin;
}

/* Rasters that were only kept are cheap to compute, and would push the costly ones out. */
static bool belongs_in_folder(const result *made)
{
    return !is_raster(&made->port) || made->maker->node.is_whole_map;
}

static const void *value_of(const result *made)
{
    return is_raster(&made->port) ? (const void *)made->stored.samples : made->port.geometry;
}

static void set_value(result *made, const void *value)
{
    if (is_raster(&made->port))
        made->stored.samples = value;
    else
        made->port.geometry = value;
}

/* Lets later evaluations find a result whose entry holds all of it. */
static void remember(result *made)
{
    runtime *shared = made->maker->run->runtime;
    made->entry->value = (void *)value_of(made);
    made->entry->bytes = memory_held(&made->entry->memory);
    if (shared->remembers)
        lru_offer(&shared->cache, made->entry);
}

static bool load_result(result *made)
{
    runtime *shared = made->maker->run->runtime;
    if (shared->remembers && (made->entry = lru_find(&shared->cache, made->key))) {
        set_value(made, made->entry->value);
        return true;
    }
    if (!shared->cache_folder || !belongs_in_folder(made) ||
        !(made->entry = lru_new_entry(&shared->cache, made->key)) ||
        !load_entry(shared->cache_folder, made->key, &made->entry->memory, walk_result, made))
        return false;
    remember(made);
    return true;
}

bool cache_load_results(step *one)
{
    bool has_all = has_cache(one->run->runtime);
    for (int32_t i = 0; i < one->result_count && has_all; i++) {
        result *made = &one->results[i];
        has_all = !made->port.wanted || (can_be_cached(made) && load_result(made));
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        if (!has_all) {
            set_value(made, NULL);
            lru_unpin(&one->run->runtime->cache, made->entry);
            made->entry = NULL;
        } else if (made->port.wanted && is_raster(&made->port)) {
            store_adopt(made, made->stored.samples);
        }
    }
    return has_all;
}

bool detach_geometry(result *made)
{
    lru *cache = &made->maker->run->runtime->cache;
    if (made->entry)
        return true;
    made->entry = lru_new_entry(cache, made->key);
    const void *copy =
        made->entry ? copy_geometry(made->port.type, made->port.geometry, &made->entry->memory)
                    : NULL;
    if (copy) {
        made->port.geometry = copy;
    } else {
        lru_unpin(cache, made->entry);
        made->entry = NULL;
    }
    return copy != NULL;
}

/* Samples that are not an allocation of their own are left to their maker. */
static bool detach_samples(result *made)
{
    step *maker = made->maker;
    if (!memory_is_held(&maker->memory, made->stored.samples) ||
        !(made->entry = lru_new_entry(&maker->run->runtime->cache, made->key)))
        return false;
    memory_hand_over(made->stored.samples, &made->entry->memory);
    return true;
}

static bool copy_samples(result *made)
{
    lru *cache = &made->maker->run->runtime->cache;
    const uint64_t bytes = (uint64_t)raster_bytes(made);
    made->entry = bytes <= cache->capacity ? lru_new_entry(cache, made->key) : NULL;
    void *copy = made->entry ? memory_take_raw(&made->entry->memory, bytes) : NULL;
    if (copy)
        made->stored.samples = memcpy(copy, made->stored.samples, bytes);
    return copy != NULL;
}

void cache_save_results(step *one)
{
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        if (!made->port.wanted || !value_of(made) || !can_be_cached(made) || !may_save(one))
            continue;
        if (belongs_in_folder(made))
            save_to_folder(one->run, made->key, walk_result, made);
        if (one->run->runtime->remembers &&
            (is_raster(&made->port) ? detach_samples(made) || copy_samples(made)
                                    : detach_geometry(made)))
            remember(made);
    }
}

/* A few bytes under a key. */
typedef struct {
    void *bytes;
    size_t count;
} fact;

static void walk_fact(archive *file, void *context)
{
    const fact *known = context;
    if (known->count)
        archive_value(file, known->bytes, known->count);
}

static void give_back_all(void *memory)
{
    memory_give_back_all(memory);
}

static bool load_fact_from_folder(runtime *shared, digest key, fact into)
{
    owner memory = {&shared->memory, NULL};
    oro_cleanup freeing = {give_back_all, &memory, NULL};
    defer(&freeing);
    const bool is_found =
        shared->cache_folder && load_entry(shared->cache_folder, key, &memory, walk_fact, &into);
    undo(&freeing);
    return is_found;
}

static bool recall_fact(runtime *shared, digest key, fact into)
{
    return shared->remembers && lru_get_bytes(&shared->cache, key, into.bytes, into.count);
}

static void remember_fact(runtime *shared, digest key, fact known)
{
    if (shared->remembers)
        lru_put_bytes(&shared->cache, key, known.bytes, known.count);
}

static digest range_key(const result *raster)
{
    digest key = raster->key;
    digest_add_string(&key, "range");
    return key;
}

bool cache_load_range(result *raster)
{
    runtime *shared = raster->maker->run->runtime;
    const fact range = {raster->range, sizeof raster->range};
    return raster->has_range = recall_fact(shared, range_key(raster), range) ||
                               load_fact_from_folder(shared, range_key(raster), range);
}

void cache_save_range(result *raster)
{
    fact range = {raster->range, sizeof raster->range};
    if (!may_save(raster->maker))
        return;
    remember_fact(raster->maker->run->runtime, range_key(raster), range);
    save_to_folder(raster->maker->run, range_key(raster), walk_fact, &range);
}

/* Not where the files must be written anyway, so that they can be named and measured. */
static bool may_skip(const step *writer)
{
    const orograph_write_options *options = &writer->run->options;
    return options->skips_up_to_date && !options->measures_files && !options->shards &&
           !options->is_shared_stage;
}

static digest files_key(const step *writer)
{
    digest key = writer->key;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const file_stamp file = stamp_file(writer->files_written.items[i]->path, true);
        digest_add_string(&key, file.path);
        DIGEST_ADD(&key, file.state);
    }
    return key;
}

bool cache_has_files_of(step *writer)
{
    return may_skip(writer) && recall_fact(writer->run->runtime, files_key(writer), (fact){0});
}

void cache_save_files_of(step *writer)
{
    if (may_skip(writer) && !writer->run->changed_input)
        remember_fact(writer->run->runtime, files_key(writer), (fact){0});
}

static digest shared_stage_key(const evaluation *run)
{
    digest key = {0, 0};
    digest_add_string(&key, path_resolved(run->options.folder));
    for (size_t n = 0; n < run->steps.count; n++)
        if (is_writer(run->steps.items[n]))
            DIGEST_ADD(&key, run->steps.items[n]->key);
    return key;
}

bool cache_has_shared_stage(evaluation *run)
{
    bool has_files = true;
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        has_files &= file->is_tile || !file->writer->is_named || is_file(file->path);
    }
    return has_files && load_fact_from_folder(run->runtime, shared_stage_key(run), (fact){0});
}

void cache_save_shared_stage(evaluation *run)
{
    if (!run->changed_input)
        save_to_folder(run, shared_stage_key(run), walk_fact, &(fact){0});
}
