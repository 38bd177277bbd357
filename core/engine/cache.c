#include "engine/cache.h"

#include "base/path.h"
#include "engine/cache_folder.h"
#include "engine/geometry.h"
#include "engine/store.h"
#include "plugin/home.h"

#include <errno.h>

static digest contents_of(table *known, const char *path)
{
    digest *contents = table_get(known, path);
    if (!contents) {
        table_add(known, path, contents = NEW(digest));
        if (!digest_file(path, contents))
            die(EXIT_FAILED, "cannot read %s: %s", path, strerror(errno));
    }
    return *contents;
}

static void add_module(digest *key, module *plugin)
{
    const digest binaries = module_digest(plugin);
    DIGEST_ADD(key, binaries);
}

/* Everything that a step's results depend on; never an id, a path or the way they are computed. */
static digest key_of(step *one, digest core, table *files)
{
    digest key = core;
    digest_add_string(&key, one->type->declared.name);
    DIGEST_ADD(&key, one->node.grid);
    if (is_graph_step(one)) {
        DIGEST_ADD(&key, one->origin->attributes);
        DIGEST_ADD(&key, one->node.seed);
        DIGEST_ADD(&key, *one->node.world);
    } else if (one->self) {
        digest_add(&key, one->self, one->type->declared.self_size);
    }
    if (one->type->module)
        add_module(&key, one->type->module);
    for (size_t i = 0; i < one->codecs.count; i++) {
        digest_add_string(&key, one->codecs.items[i]->name);
        add_module(&key, one->codecs.items[i]->module);
    }
    /* The attributes' files come first and with repeats, so that each keeps its role. */
    const string_list *const lists[] = {&one->origin->files, &one->files_read};
    for (size_t n = 0; n < ORO_COUNT(lists) && is_graph_step(one); n++)
        for (size_t i = 0; i < lists[n]->count; i++) {
            const digest contents = contents_of(files, lists[n]->items[i]);
            DIGEST_ADD(&key, contents);
        }
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const input *in = &one->inputs[i];
        const digest from = in->from ? in->from->key : (digest){0, 0};
        DIGEST_ADD(&key, from);
        DIGEST_ADD(&key, in->port.number);
    }
    return key;
}

void cache_open(engine *run)
{
    if (!run->options.cache)
        return;
    table files = {0};
    const digest core = contents_of(&files, executable_path());
    for (size_t n = 0; n < run->steps.count; n++) {
        step *one = run->steps.items[n];
        one->key = key_of(one, core, &files);
        for (int32_t i = 0; i < one->result_count; i++) {
            one->results[i].key = one->key;
            DIGEST_ADD(&one->results[i].key, i);
        }
    }
}

void cache_close(engine *run)
{
    if (run->has_added_to_cache)
        prune_cache(run->options.cache,
                    run->options.cache_size ? run->options.cache_size : DEFAULT_CACHE_SIZE);
}

static void save(engine *run, digest key, entry_walker *walk, void *context)
{
    if (!run->options.cache || run->is_cache_unwritable)
        return;
    run->is_cache_unwritable = !save_entry(run->options.cache, key, walk, context);
    run->has_added_to_cache |= !run->is_cache_unwritable;
    if (run->is_cache_unwritable)
        warn(NULL, "cannot write to the cache in %s: %s; going on without", run->options.cache,
             strerror(errno));
}

static bool load(step *one, digest key, entry_walker *walk, void *context)
{
    const char *folder = one->engine->options.cache;
    return folder && load_entry(folder, key, &one->memory, walk, context);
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

/* Rasters that were only kept are cheap to compute, and would push the costly ones out. */
static bool is_worth_caching(const step *one, const result *made)
{
    if (!is_raster(&made->port))
        return true;
    return !one->node.grid.margin &&
           (one->node.is_whole_map || one->engine->options.caches_everything);
}

bool cache_load_results(step *one)
{
    bool has_all = true;
    for (int32_t i = 0; i < one->result_count && has_all; i++) {
        result *made = &one->results[i];
        has_all = !made->port.wanted ||
                  (is_worth_caching(one, made) && load(one, made->key, walk_result, made));
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        if (!has_all) {
            made->stored.samples = NULL;
            made->port.geometry = NULL;
        } else if (made->port.wanted && is_raster(&made->port)) {
            store_adopt(made, made->stored.samples);
        }
    }
    if (!has_all)
        memory_give_back_all(&one->memory);
    return has_all;
}

void cache_save_results(step *one)
{
    for (int32_t i = 0; i < one->result_count; i++) {
        result *made = &one->results[i];
        const bool is_at_hand = is_raster(&made->port) ? made->stored.exists && made->stored.samples
                                                       : made->port.wanted;
        if (is_at_hand && is_worth_caching(one, made))
            save(one->engine, made->key, walk_result, made);
    }
}

static void walk_range(archive *file, void *context)
{
    result *raster = context;
    ARCHIVE_VALUE(file, raster->low);
    ARCHIVE_VALUE(file, raster->high);
}

static digest range_key(const result *raster)
{
    digest key = raster->key;
    digest_add_string(&key, "range");
    return key;
}

bool cache_load_range(result *raster)
{
    return raster->has_range = load(raster->maker, range_key(raster), walk_range, raster);
}

void cache_save_range(result *raster)
{
    save(raster->maker->engine, range_key(raster), walk_range, raster);
}

static void walk_nothing(archive *file, void *context)
{
    (void)file, (void)context;
}

/* Zero where the files must be written anyway, so that they can be named and measured. */
static digest files_key(const step *writer)
{
    const run_options *options = &writer->engine->options;
    if (!options->cache || !options->caches_everything || options->measures_outputs ||
        options->shards || options->is_shared_stage)
        return (digest){0, 0};
    digest key = writer->key;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        digest_add_string(&key, writer->files_written.items[i]->path);
        digest_add_file_state(&key, writer->files_written.items[i]->path);
    }
    return key;
}

bool cache_has_files_of(step *writer)
{
    const digest key = files_key(writer);
    return !digests_match(key, (digest){0, 0}) && load(writer, key, walk_nothing, NULL);
}

void cache_save_files_of(step *writer)
{
    const digest key = files_key(writer);
    if (!digests_match(key, (digest){0, 0}))
        save(writer->engine, key, walk_nothing, NULL);
}

static digest shared_stage_key(const engine *run)
{
    digest key = {0, 0};
    digest_add_string(&key, path_resolved(run->options.out_folder));
    for (size_t n = 0; n < run->steps.count; n++)
        if (is_writer(run->steps.items[n]))
            DIGEST_ADD(&key, run->steps.items[n]->key);
    return key;
}

bool cache_has_shared_stage(engine *run)
{
    owner memory = {NULL};
    const bool is_marked =
        run->options.cache &&
        load_entry(run->options.cache, shared_stage_key(run), &memory, walk_nothing, NULL);
    memory_give_back_all(&memory);
    bool has_files = true;
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        has_files &= file->is_tile || !file->writer->is_selected || is_file(file->path);
    }
    return is_marked && has_files;
}

void cache_save_shared_stage(engine *run)
{
    save(run, shared_stage_key(run), walk_nothing, NULL);
}
