#include "cache/cache.h"

#include "cache/facts.h"
#include "cache/geometry.h"
#include "cache/keys.h"
#include "cache/warnings.h"
#include "compute/store.h"

/* Beyond this, shards would wait too long for one machine. */
enum { MOST_CACHED_SAMPLES = 8193 * 8193 };

/* What an entry in memory points at. */
typedef struct {
    const void *value;
    uint64_t warning_bytes;
    char warnings[];
} remembered;

typedef struct {
    result *made;
    oro_bytes warnings;
} saved_result;

void cache_close(evaluation *run)
{
    if (run->has_added_to_cache)
        prune_cache(run->runtime->cache_folder, run->runtime->cache_size);
    run->has_added_to_cache = false;
}

static bool may_save(const step *one)
{
    return has_cache(one->run->runtime) && (!one->depends_on_files || keys_still_hold(one->run));
}

static void walk_result(archive *file, void *context)
{
    saved_result *saved = context;
    result *made = saved->made;
    archive_bytes(file, &saved->warnings);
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

bool is_worth_caching(const step *one)
{
    const oro_grid *grid = &one->node.grid;
    return one->type->declared.flags & ORO_COSTLY && one->run->runtime->cache_folder &&
           !grid->margin && !one->node.level && grid->width * grid->height <= MOST_CACHED_SAMPLES;
}

/* Other rasters that were only kept are cheap to compute, and would push the costly ones out. */
static bool belongs_in_folder(const result *made)
{
    return !is_raster(&made->port) || made->maker->node.is_whole_map ||
           is_worth_caching(made->maker);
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
static void remember(result *made, oro_bytes warnings)
{
    runtime *shared = made->maker->run->runtime;
    remembered *kept =
        shared->remembers ? memory_take(&made->entry->memory, sizeof *kept + warnings.size) : NULL;
    if (!kept)
        return;
    *kept = (remembered){value_of(made), warnings.size};
    if (warnings.size)
        memcpy(kept->warnings, warnings.data, warnings.size);
    made->entry->value = kept;
    made->entry->bytes = memory_held(&made->entry->memory);
    lru_offer(&shared->cache, made->entry);
}

static bool load_result(result *made, oro_bytes *warnings)
{
    runtime *shared = made->maker->run->runtime;
    if (shared->remembers && (made->entry = lru_find(&shared->cache, made->key))) {
        const remembered *kept = made->entry->value;
        set_value(made, kept->value);
        *warnings = (oro_bytes){kept->warnings, kept->warning_bytes};
        return true;
    }
    saved_result saved = {made, {NULL, 0}};
    if (!shared->cache_folder || !belongs_in_folder(made) ||
        !(made->entry = lru_new_entry(&shared->cache, made->key)) ||
        !load_entry(shared->cache_folder, made->key, &made->entry->memory, walk_result, &saved))
        return false;
    remember(made, *warnings = saved.warnings);
    return true;
}

bool cache_load_results(step *one)
{
    bool has_all = has_cache(one->run->runtime);
    oro_bytes warnings = {NULL, 0};
    for (int32_t i = 0; i < one->result_count && has_all; i++) {
        result *made = &one->results[i];
        has_all = !made->port.wanted || (can_be_cached(made) && load_result(made, &warnings));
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
    if (has_all)
        retell_warnings(one->run, warnings);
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
        const oro_bytes warnings = warnings_up_to(one);
        if (belongs_in_folder(made))
            save_to_folder(one->run, made->key, walk_result, &(saved_result){made, warnings});
        if (one->run->runtime->remembers &&
            (is_raster(&made->port) ? detach_samples(made) || copy_samples(made)
                                    : detach_geometry(made)))
            remember(made, warnings);
    }
}

static fact range_of(result *raster)
{
    fact range = {raster->key, IN_MEMORY | IN_FOLDER, raster->range, sizeof raster->range};
    digest_add_string(&range.key, "range");
    return range;
}

bool cache_load_range(result *raster)
{
    return raster->has_range = load_fact(raster->maker->run, range_of(raster));
}

void cache_save_range(result *raster)
{
    if (may_save(raster->maker))
        save_fact(raster->maker->run, range_of(raster), warnings_up_to(raster->maker));
}
