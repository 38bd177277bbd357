/* The names of the files that a run reads and writes, and the rules that they must keep. */
#include "base/path.h"
#include "engine/activity.h"
#include "engine/files.h"
#include "graph/literal.h"

#include <sys/stat.h>

enum { MOST_FILES = 1000000 };

/* Without "." and doubled slashes. */
static const char *plain_name(step *writer, const char *name)
{
    const char *fault = check_file_name(name);
    if (fault)
        fail_step(writer, "%s", fault);
    if (name[0] != '.' && !strchr(name, '/'))
        return format("%s", name);
    const string_list parts = split(name, "/");
    text plain = {0};
    for (size_t i = 0; i < parts.count; i++) {
        if (name[0] == '/' || same(parts.items[i], ".."))
            fail_step(writer,
                      "\"%s\" could leave the output folder; give a relative name without \"..\", "
                      "and choose the folder with -o",
                      name);
        if (!same(parts.items[i], "."))
            text_add(&plain, "%s%s", plain.length ? "/" : "", parts.items[i]);
    }
    if (!plain.length || ends_with(name, "/"))
        fail_step(writer, "\"%s\" names a folder, not a file", name);
    return plain.bytes;
}

static const char *resolved_folder(engine *run, const char *folder)
{
    const char *resolved = table_get(&run->resolved_folders, folder);
    if (!resolved)
        table_add(&run->resolved_folders, folder, (void *)(resolved = path_resolved(folder)));
    return resolved;
}

/* Where a file really goes, through any links. */
static const char *resolved_target(step *writer, const char *name)
{
    engine *run = writer->engine;
    const char *top = resolved_folder(run, run->options.out_folder);
    const char *path =
        path_join(resolved_folder(run, path_folder(path_join(top, name))), path_name(name));
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        path = path_resolved(path);
    if (!starts_with(path, top) || (path[strlen(top)] != '/' && !same(top, "/")))
        fail_step(writer, "\"%s\" leaves the output folder through a link, for %s", name, path);
    return path;
}

static void declare_output(step *writer, const char *typed, bool is_tile)
{
    engine *run = writer->engine;
    if (run->outputs.count == MOST_FILES)
        fail_step(writer, "the run is past the limit of 1000000 files; use larger tiles");
    output_file *file = NEW(output_file);
    *file = (output_file){.name = plain_name(writer, typed), .writer = writer, .is_tile = is_tile};
    file->path = resolved_target(writer, file->name);
    const output_file *earlier = table_add(&run->outputs_by_path, file->path, file);
    if (earlier && earlier->writer == writer)
        fail_step(writer, "it would write \"%s\" twice", typed);
    if (earlier) {
        const subject *other = &earlier->writer->origin->about;
        fail_step(writer, "\"%s\" is also written by %s at %s:%d; give each its own file", typed,
                  other->title, other->at.file, other->at.line);
    }
    file->tile = writer->tile_count;
    writer->tile_count += is_tile;
    APPEND(writer->files_written, file);
    APPEND(run->outputs, file);
    table_add(&writer->files_by_name, same(typed, file->name) ? file->name : format("%s", typed),
              file);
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
    for (size_t i = 0; i < user->files_read.count; i++)
        if (same(user->files_read.items[i], name))
            return;
    APPEND(user->files_read, format("%s", name));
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

static void check_not_written(const engine *run, const char *path, const char *reader)
{
    const output_file *file = table_get(&run->outputs_by_path, path_resolved(path));
    if (file)
        complain(&file->writer->origin->about,
                 "\"%s\" is also %s; write under another name, or into another folder with -o",
                 file->name, reader);
}

void check_outputs(engine *run)
{
    for (size_t i = 0; i < run->graph->files.count; i++)
        check_not_written(run, run->graph->files.items[i], "a graph file of this run");
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *reader = run->steps.items[n];
        const subject *about = &reader->origin->about;
        for (size_t i = 0; i < reader->files_read.count; i++)
            check_not_written(
                run, reader->files_read.items[i],
                format("read by %s at %s:%d", about->title, about->at.file, about->at.line));
    }
    for (size_t i = 0; i < run->resolved_folders.room; i++)
        for (const char *folder = run->resolved_folders.slots[i].value;
             folder && strlen(folder) > 1; folder = path_folder(folder))
            check_not_written(run, folder, "the folder of another output");
}

string_list engine_inputs(const engine *run)
{
    string_list inputs = {0};
    table seen = {0};
    for (size_t n = 0; n <= run->steps.count; n++) {
        const string_list *files = n ? &run->steps.items[n - 1]->files_read : &run->graph->files;
        for (size_t i = 0; i < files->count; i++)
            if (!table_add(&seen, files->items[i], &seen))
                APPEND(inputs, files->items[i]);
    }
    return inputs;
}
