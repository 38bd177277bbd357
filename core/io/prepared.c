/* Preparing a mosaic opens each of its files, and an edit prepares the whole graph again. So what a
 * node that only reads files has said is kept. While those files stay the same it is repeated, and
 * prepare itself is put off until the node is built, which a cached one never is. */
#include "base/log.h"
#include "compute/activity.h"
#include "io/files.h"
#include "io/georef.h"

#include <stdlib.h>

/* What prepare may change. */
typedef struct put_off {
    oro_node node;
    oro_port *ports;
} put_off;

typedef struct {
    arena memory;
    put_off after;
    stamp_list sought;
    string_list files_read;
    LIST(const codec_entry *) codecs;
    LIST(orograph_diagnostic) remarks;
} preparation;

/* A port that lies in the world's frame keeps pointing at that. */
static oro_port copy_port(oro_port port, const oro_georef *old_frame, const oro_georef *new_frame)
{
    port.georef = port.georef && port.georef == old_frame ? new_frame : copy_georef(port.georef);
    const int64_t channels = port.type == ORO_LAYERS ? oro_clampi(port.channels, 0, INT32_MAX) : 0;
    const char **names = arena_copy(port.names, channels, sizeof *names);
    for (int64_t c = 0; names && c < channels; c++)
        names[c] = copy_string(names[c]);
    port.names = names;
    port.refusal = copy_string(port.refusal);
    port.colors = arena_copy(port.colors, channels, sizeof *port.colors);
    return port;
}

static put_off state_of(const step *one)
{
    put_off state = {one->node, NEW_ARRAY(oro_port, one->result_count)};
    for (int32_t i = 0; i < one->result_count; i++)
        state.ports[i] = *one->node.out[i];
    return state;
}

static void restore(step *one, const put_off *state)
{
    one->node = state->node;
    for (int32_t i = 0; i < one->result_count; i++)
        *one->node.out[i] = state->ports[i];
}

static void ask_node(step *one)
{
    const string_list *named = &one->origin->files;
    for (size_t i = 0; i < named->count; i++)
        close_stream(&one->node, open_stream(&one->node, named->items[i], 0));
    if (one->type->declared.prepare)
        one->type->declared.prepare(one->self, &one->node);
    for (int32_t i = 0; i < one->result_count; i++)
        one->node.out[i]->georef = adopt_georef(one->node.out[i]->georef);
}

/* Of all that prepare is given. What it says while warnings are hidden is kept apart. */
static digest key_of(const step *one)
{
    const oro_node *node = &one->node;
    digest key = one->origin->attributes;
    const uintptr_t type = (uintptr_t)one->type;
    const oro_grid grids[] = {node->grid, node->finest, *node->world};
    DIGEST_ADD(&key, type);
    DIGEST_ADD(&key, grids);
    DIGEST_ADD(&key, node->seed);
    DIGEST_ADD(&key, current_frame()->hides_warnings);
    digest_add_georef(&key, node->frame);
    digest_add_georef(&key, node->out[0]->georef);
    for (size_t i = 0; i < one->origin->files.count; i++)
        digest_add_string(&key, one->origin->files.items[i]);
    return key;
}

static void dispose_of_preparation(void *kept)
{
    if (kept)
        arena_empty(&((preparation *)kept)->memory);
    free(kept);
}

typedef struct {
    lru *cache;
    lru_entry *entry;
} holding;

static void unpin(void *data)
{
    const holding *held = data;
    lru_unpin(held->cache, held->entry);
}

static void record(preparation *kept, const step *one, size_t remarks_before)
{
    const diagnostic_log *log = current_frame()->call->log;
    const string_list sought = files_sought_by(one);
    arena *usual = use_arena(&kept->memory);
    for (size_t i = 0; i < sought.count; i++) {
        APPEND(kept->sought, *stamp_input(one->run, sought.items[i]));
        kept->sought.items[i].path = copy_string(sought.items[i]);
    }
    kept->after = state_of(one);
    kept->after.node.memory_advice = copy_string(one->node.memory_advice);
    for (int32_t i = 0; i < one->result_count; i++)
        kept->after.ports[i] = copy_port(kept->after.ports[i], one->node.frame, one->node.frame);
    for (size_t i = 0; i < one->files_read.count; i++)
        APPEND(kept->files_read, copy_string(one->files_read.items[i]));
    for (size_t i = 0; i < one->codecs.count; i++)
        APPEND(kept->codecs, one->codecs.items[i]);
    for (size_t i = remarks_before; i < log->count; i++)
        APPEND(kept->remarks,
               (orograph_diagnostic){.severity = log->items[i]->severity,
                                     .message = copy_string(log->items[i]->message)});
    use_arena(usual);
}

static void prepare_and_record(step *one, digest key, holding *held)
{
    const size_t remarks_before = current_frame()->call->log->count;
    ask_node(one);
    for (int32_t i = 0; i < one->result_count; i++)
        if (!is_raster(one->node.out[i]))
            return;
    if (one->files_written.count || !(held->entry = lru_new_entry(held->cache, key)))
        return;
    held->entry->dispose = dispose_of_preparation;
    preparation *kept = held->entry->value = malloc(sizeof *kept);
    if (!kept)
        return;
    *kept = (preparation){.memory = EMPTY_ARENA};
    record(kept, one, remarks_before);
    held->entry->bytes = kept->memory.bytes;
    lru_drop(held->cache, key);
    lru_offer(held->cache, held->entry);
}

/* False if a file is no longer as it was. */
static bool repeat(step *one, const preparation *kept)
{
    if (first_changed(&kept->sought))
        return false;
    for (size_t i = 0; i < kept->sought.count; i++)
        if (!digests_match(stamp_input(one->run, kept->sought.items[i].path)->state,
                           kept->sought.items[i].state))
            return false;
    oro_node *node = &one->node;
    const oro_node *said = &kept->after.node;
    node->grid = said->grid;
    node->memory = said->memory;
    node->is_whole_map = said->is_whole_map;
    node->memory_advice = copy_string(said->memory_advice);
    for (int32_t i = 0; i < one->result_count; i++)
        *node->out[i] = copy_port(kept->after.ports[i], said->frame, node->frame);
    for (size_t i = 0; i < kept->files_read.count; i++)
        declare_file(node, kept->files_read.items[i], ORO_READS);
    for (size_t i = 0; i < kept->codecs.count; i++)
        APPEND(one->codecs, kept->codecs.items[i]);
    for (size_t i = 0; i < kept->remarks.count; i++)
        (kept->remarks.items[i].severity == OROGRAPH_WARNING ? node->host->warn : node->host->note)(
            node, "%s", kept->remarks.items[i].message);
    return true;
}

static bool only_reads_files(const step *one)
{
    const oro_node_type *declared = &one->type->declared;
    return one->origin->files.count && !one->node.in_count && one->result_count &&
           declared->build && !declared->describe && !(declared->flags & ORO_LOCAL);
}

put_off *prepare_or_put_off(step *one)
{
    if (!one->run->runtime->remembers || !only_reads_files(one)) {
        ask_node(one);
        return NULL;
    }
    const digest key = key_of(one);
    put_off *before = NEW(put_off);
    *before = state_of(one);
    holding held = {&one->run->runtime->cache, lru_find(&one->run->runtime->cache, key)};
    oro_cleanup letting_go = {unpin, &held, NULL};
    defer(&letting_go);
    if (!held.entry || !repeat(one, held.entry->value)) {
        unpin(&held);
        held.entry = NULL;
        before = NULL;
        prepare_and_record(one, key, &held);
    }
    undo(&letting_go);
    return before;
}

void finish_preparing(step *one, const put_off *before)
{
    if (!before)
        return;
    const put_off planned = state_of(one);
    const bool hid_warnings = current_frame()->hides_warnings;
    restore(one, before);
    one->phase = PREPARING;
    current_frame()->hides_warnings = true;
    ask_node(one);
    current_frame()->hides_warnings = hid_warnings;
    one->phase = PREPARED;
    suspend_streams(one);
    bool is_as_planned = one->node.grid.width == planned.node.grid.width &&
                         one->node.grid.height == planned.node.grid.height;
    for (int32_t i = 0; i < one->result_count; i++)
        is_as_planned &= one->node.out[i]->channels <= planned.ports[i].channels;
    restore(one, &planned);
    if (!is_as_planned)
        fail_step(one, "a file that it reads was saved while it was being used; run again");
}
