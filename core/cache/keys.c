#include "cache/keys.h"

#include "base/path.h"
#include "compute/region_key.h"
#include "core/build_id.h"
#include "io/georef.h"

#include <errno.h>

/* Hashing a survey takes as long as reading it, so the result is remembered by the file's state. */
static digest contents_of(runtime *shared, const file_stamp *file)
{
    digest contents;
    if (lru_get_bytes(&shared->cache, file->state, &contents, sizeof contents))
        return contents;
    if (!digest_file(file->path, &contents))
        die(OROGRAPH_FAILED, "cannot read %s: %s", file->path, strerror(errno));
    if (!has_changed(file))
        lru_put_bytes(&shared->cache, file->state, &contents, sizeof contents);
    return contents;
}

/* Within one process a file's state tells it from others as well as its contents do. */
static void add_file(digest *key, evaluation *run, const char *path)
{
    const file_stamp *file = table_get(&run->inputs_by_path, path);
    const digest identity = run->runtime->cache_folder && !file->is_supplied
                                ? contents_of(run->runtime, file)
                                : file->state;
    DIGEST_ADD(key, identity);
}

static void add_module(digest *key, const runtime *shared, module *plugin)
{
    const digest binaries = shared->cache_folder ? module_digest(plugin) : (digest){0, 0};
    DIGEST_ADD(key, binaries);
}

static digest setting_key_of(step *one)
{
    const runtime *shared = one->run->runtime;
    digest key = {0, 0};
    digest_add_string(&key, PACKAGE_VERSION " " BUILD_ID);
    digest_add_string(&key, one->type->declared.name);
    DIGEST_ADD(&key, one->node.grid);
    if (is_graph_step(one)) {
        DIGEST_ADD(&key, one->node.finest);
        DIGEST_ADD(&key, one->node.seed);
        DIGEST_ADD(&key, one->node.is_draft);
        DIGEST_ADD(&key, *one->node.world);
        digest_add_georef(&key, one->node.frame);
    }
    for (int32_t i = 0; i < one->result_count; i++) {
        const oro_port *out = one->node.out[i];
        const uint32_t facts[] = {out->type, out->kind, (uint32_t)out->channels, out->resampling};
        DIGEST_ADD(&key, facts);
    }
    if (one->type->module)
        add_module(&key, shared, one->type->module);
    for (size_t i = 0; i < one->codecs.count; i++) {
        digest_add_string(&key, one->codecs.items[i]->name);
        add_module(&key, shared, one->codecs.items[i]->module);
        const oro_codec *codec = open_codec(one->codecs.items[i]);
        if (codec->library_version)
            digest_add_string(&key, codec->library_version());
    }
    return key;
}

static digest attributes_key_of(step *one)
{
    digest key = {0, 0};
    if (is_graph_step(one))
        DIGEST_ADD(&key, one->origin->attributes);
    else if (one->self)
        digest_add(&key, one->self, one->type->declared.self_size);
    /* The attributes' files come first and with repeats, so that each keeps its role. */
    const string_list *const lists[] = {&one->origin->files, &one->files_read};
    for (size_t n = 0; n < ORO_COUNT(lists) && is_graph_step(one); n++)
        for (size_t i = 0; i < lists[n]->count; i++)
            add_file(&key, one->run, lists[n]->items[i]);
    /* A name places an SRTM tile, and all of a path places a tile of a pattern. */
    for (size_t i = 0; i < one->files_read.count; i++) {
        const char *path = one->files_read.items[i];
        digest_add_string(&key, one->origin->has_pattern ? path : path_name(path));
    }
    for (int32_t i = 0; i < one->node.in_count; i++) {
        const oro_port *in = one->node.in[i];
        const double facts[] = {in->type, in->is_number, in->number};
        DIGEST_ADD(&key, facts);
    }
    return key;
}

/* Everything that a step's results depend on; never an id or the way they are computed. */
static digest key_of(step *one)
{
    digest key = one->setting_key = setting_key_of(one);
    one->attributes_key = attributes_key_of(one);
    DIGEST_ADD(&key, one->attributes_key);
    for (size_t i = 0; i < one->links.count; i++)
        DIGEST_ADD(&key, one->links.items[i]->from->key);
    return key;
}

void make_keys(evaluation *run)
{
    const bool is_keyed = has_cache(run->runtime);
    digest unique = run->identity;
    for (size_t n = 0; n < run->steps.count; n++, unique.low++) {
        step *one = run->steps.items[n];
        one->key = is_keyed ? key_of(one) : unique;
        one->has_region_keys = is_keyed && has_region_keys(one);
        for (int32_t i = 0; i < one->result_count; i++) {
            one->results[i].key = one->key;
            DIGEST_ADD(&one->results[i].key, i);
        }
    }
}

bool keys_still_hold(evaluation *run)
{
    if (!run->changed_input && (run->changed_input = first_changed(&run->inputs))) {
        /* Tiles are kept as they are made, so some may be of the new contents. */
        lru_drop_all(&run->runtime->cache);
        warn(IN_FILE(run->changed_input, 0),
             "it was saved while it was being used, so the result may be out of date; run again");
    }
    return !run->changed_input;
}
