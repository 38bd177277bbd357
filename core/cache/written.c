#include "cache/written.h"

#include "base/path.h"
#include "cache/facts.h"
#include "cache/warnings.h"
#include "compute/region_key.h"

/* Not where the files must be written anyway, so that they can be named and measured. */
static bool may_skip(const step *writer)
{
    const orograph_write_options *options = &writer->run->options;
    return options->skips_up_to_date && !options->measures_files && !options->shards &&
           !options->is_shared_stage;
}

static fact files_fact(const step *writer)
{
    digest key = writer->key;
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const file_stamp file = stamp_file(writer->files_written.items[i]->path, true);
        digest_add_string(&key, file.path);
        DIGEST_ADD(&key, file.state);
    }
    return (fact){.key = key, .places = IN_MEMORY};
}

bool cache_has_files_of(step *writer)
{
    return may_skip(writer) && load_fact(writer->run, files_fact(writer));
}

/* What is known of the file at a path. The next one there replaces it, so they do not pile up. */
typedef struct {
    digest made_from, state;
    oro_grid grid; /* zeroed if it has none */
    double low, high;
} file_record;

static fact record_of(const output_file *file, file_record *record)
{
    fact about = {{0, 0}, IN_MEMORY | IN_FOLDER, record, sizeof *record};
    digest_add_string(&about.key, "file");
    digest_add_string(&about.key, file->path);
    return about;
}

bool cache_has_file(output_file *file, uint64_t inputs, oro_box area)
{
    evaluation *run = file->writer->run;
    if (!file->is_ours || !has_cache(run->runtime))
        return false;
    file->key = key_of_inputs_within(file->writer, inputs, area);
    digest_add_string(&file->key, file->name);
    file_record record;
    const bool is_current =
        load_fact(run, record_of(file, &record)) && digests_match(record.made_from, file->key) &&
        !has_changed(&(file_stamp){.path = file->path, .state = record.state}) &&
        (!run->options.measures_files || digest_file(file->path, &file->contents));
    file->has_key = true;
    if (is_current) {
        file->is_current = true;
        file->has_grid = record.grid.width > 0;
        file->grid = record.grid;
        file->low = record.low;
        file->high = record.high;
    }
    return is_current;
}

bool cache_may_have_tiles(const evaluation *run)
{
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        const result *from = file->writer->links.count ? file->writer->links.items[0]->from : NULL;
        if (file->is_tile && file->tile == 0 && file->is_ours && from &&
            from->maker->has_region_keys && is_file(file->path))
            return true;
    }
    return false;
}

static void save_record(const output_file *file)
{
    const file_stamp written = stamp_file(file->path, true);
    file_record record = {file->key, written.state, file->has_grid ? file->grid : (oro_grid){0},
                          file->low, file->high};
    if (is_file(file->path))
        save_fact(file->writer->run, record_of(file, &record), (oro_bytes){NULL, 0});
}

void cache_save_files_of(step *writer)
{
    if (writer->run->changed_input)
        return;
    if (may_skip(writer))
        save_fact(writer->run, files_fact(writer), warnings_up_to(writer));
    /* A warning may be about any of its files, which must then be written again to give it. */
    for (size_t i = 0; i < writer->files_written.count && !has_warned(writer); i++)
        if (writer->files_written.items[i]->has_key && writer->files_written.items[i]->was_created)
            save_record(writer->files_written.items[i]);
}

static fact shared_stage_fact(const evaluation *run)
{
    digest key = {0, 0};
    digest_add_string(&key, path_resolved(run->options.folder));
    for (size_t n = 0; n < run->steps.count; n++)
        if (is_writer(run->steps.items[n]))
            DIGEST_ADD(&key, run->steps.items[n]->key);
    return (fact){.key = key, .places = IN_FOLDER};
}

bool cache_has_shared_stage(evaluation *run)
{
    bool has_files = true;
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output_file *file = run->outputs.items[i];
        has_files &= file->is_tile || file->writer->duty == NOT_ASKED || is_file(file->path);
    }
    return has_files && load_fact(run, shared_stage_fact(run));
}

void cache_save_shared_stage(evaluation *run)
{
    if (!run->changed_input)
        save_fact(run, shared_stage_fact(run), (oro_bytes){NULL, 0});
}
