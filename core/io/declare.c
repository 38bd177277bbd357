/* The names of the files that a run reads and writes, and the rules that they must keep. */
#include "base/inputs.h"
#include "base/literal.h"
#include "base/path.h"
#include "compute/activity.h"
#include "io/files.h"

enum { MOST_FILES = 1000000 };

/* Without "." and doubled slashes. */
static const char *plain_name(step *writer, const char *name)
{
    const char *fault = check_file_name(name);
    if (fault)
        fail_step(writer, "%s", fault);
    if (name[0] != '.' && !strchr(name, '/') && !os_check_name(name))
        return format("%s", name);
    const string_list parts = split(name, "/");
    text plain = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (os_is_absolute(name) || same(parts.items[i], ".."))
            fail_step_for(
                writer, OROGRAPH_SETTING_FOLDER,
                "\"%s\" could leave the output folder; give a relative name without \"..\", "
                "and choose another folder",
                name);
        if (same(parts.items[i], "."))
            continue;
        if ((fault = os_check_name(parts.items[i])))
            fail_step(writer, "\"%s\" cannot be written: %s", name, fault);
        text_add(&plain, "%s%s", plain.length ? "/" : "", parts.items[i]);
    }
    if (!plain.length || ends_with(name, "/"))
        fail_step(writer, "\"%s\" names a folder, not a file", name);
    return plain.bytes;
}

void complain_of_rival(const output_file *file, const output_file *earlier)
{
    const subject *other = &earlier->writer->origin->about;
    if (earlier->writer == file->writer)
        complain(&file->writer->origin->about, "it would write \"%s\" twice", file->name);
    else
        complain(&file->writer->origin->about,
                 "\"%s\" is also written by %s at %s:%d; give each its own file", file->name,
                 other->title, other->at.file, other->at.line);
}

/* NAME.hdr goes to the same shard as NAME, since one call makes both. */
static bool is_beside_last_tile(const step *writer, const char *name)
{
    const output_file *last = writer->files_written.count
                                  ? writer->files_written.items[writer->files_written.count - 1]
                                  : NULL;
    return last && last->is_tile && starts_with(name, last->name) &&
           name[strlen(last->name)] == '.';
}

static void declare_output(step *writer, const char *typed, bool is_tile)
{
    evaluation *run = writer->run;
    if (run->outputs.count == MOST_FILES)
        fail_step(writer, "the run is past the limit of 1000000 files; use larger tiles");
    output_file *file = NEW(output_file);
    *file = (output_file){.name = plain_name(writer, typed), .writer = writer, .is_tile = is_tile};
    const output_file *earlier = table_add(&run->outputs_by_name, file->name, file);
    if (earlier) {
        complain_of_rival(file, earlier);
        give_up(OROGRAPH_INVALID);
    }
    const bool is_sidecar = is_tile && is_beside_last_tile(writer, file->name);
    file->tile = writer->tile_count - is_sidecar;
    writer->tile_count += is_tile && !is_sidecar;
    APPEND(writer->files_written, file);
    APPEND(run->outputs, file);
    table_add(&writer->files_by_name, same(typed, file->name) ? file->name : format("%s", typed),
              file);
}

const file_stamp *stamp_input(evaluation *run, const char *path)
{
    file_stamp *file = table_get(&run->inputs_by_path, path);
    if (file)
        return file;
    file = NEW(file_stamp);
    *file = stamp_input_file(copy_bytes(path, strlen(path)),
                             run->runtime->remembers || run->runtime->cache_folder);
    table_add(&run->inputs_by_path, file->path, file);
    APPEND(run->inputs, *file);
    return file;
}

void declare_file(oro_node *node, const char *name, uint32_t use)
{
    step *user = step_of(node);
    if (user->phase != PREPARING)
        fail_step(user, "the plugin declared \"%s\" outside prepare", name);
    if (use != ORO_READS) {
        declare_output(user, name, use == ORO_WRITES_TILE);
        return;
    }
    const file_stamp *file = stamp_input(user->run, name);
    if (!table_add(&user->reads_by_path, file->path, user))
        APPEND(user->files_read, file->path);
}

output_file *declared_output(step *writer, const char *name)
{
    output_file *file = table_get(&writer->files_by_name, name);
    if (!file)
        fail_step(writer, "the plugin did not declare \"%s\" in prepare", name);
    return file;
}

int32_t should_write(oro_node *node, const char *name)
{
    return declared_output(step_of(node), name)->is_ours;
}
