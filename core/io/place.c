/* Where the outputs really go, through any links. */
#include "base/path.h"
#include "io/files.h"

typedef struct {
    const char *top;
    table folders; /* as they are named, to where they are */
    table outputs; /* by path_key */
} placement;

static const char *resolved_folder(placement *all, const char *folder)
{
    const char *resolved = table_get(&all->folders, folder);
    if (!resolved)
        table_add(&all->folders, folder, (void *)(resolved = path_resolved(folder)));
    return resolved;
}

static void place_output(placement *all, output_file *file)
{
    const char *top = all->top, *folder = path_folder(path_join(top, file->name));
    char target[OS_PATH_SIZE];
    file->path = path_join(resolved_folder(all, folder), path_name(file->name));
    if (os_read_link(file->path, target))
        file->path = path_resolved(file->path);
    const output_file *earlier = table_add(&all->outputs, path_key(file->path), file);
    if (!starts_with(file->path, top) || (file->path[strlen(top)] != '/' && !ends_with(top, "/")))
        complain(&file->writer->origin->about,
                 "\"%s\" leaves the output folder through a link, for %s", file->name, file->path);
    else if (earlier)
        complain_of_rival(file, earlier);
}

static void check_not_written(const placement *all, const char *path, const char *reader)
{
    const output_file *file = table_get(&all->outputs, path_key(path_resolved(path)));
    if (!file)
        return;
    const subject about = helped_by(&file->writer->origin->about, OROGRAPH_SETTING_FOLDER);
    complain(&about, "\"%s\" is also %s; write under another name, or into another folder",
             file->name, reader);
}

void place_outputs(evaluation *run)
{
    placement all = {0};
    all.top = resolved_folder(&all, run->options.folder);
    /* One error a writer is enough, though it may have a million tiles. */
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *writer = run->steps.items[n];
        const int64_t errors = error_count();
        for (size_t i = 0; i < writer->files_written.count && error_count() == errors; i++)
            place_output(&all, writer->files_written.items[i]);
    }
    for (size_t i = 0; i < run->graph->files.count; i++)
        check_not_written(&all, run->graph->files.items[i], "a graph file of this run");
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *reader = run->steps.items[n];
        const subject *about = &reader->origin->about;
        for (size_t i = 0; i < reader->files_read.count; i++)
            check_not_written(
                &all, reader->files_read.items[i],
                format("read by %s at %s:%d", about->title, about->at.file, about->at.line));
    }
    for (size_t i = 0; i < all.folders.room; i++)
        for (const char *folder = all.folders.slots[i].value;
             folder && !same(folder, path_folder(folder)); folder = path_folder(folder))
            check_not_written(&all, folder, "the folder of another output");
}
