/* orograph run */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/depfile.h"
#include "cli/records.h"

#include <errno.h>

/* The files that flags name must be distinct from one another, and from the graph's. */
static void check_flag_files(const options *given, orograph_graph *graph, const orograph_run *run)
{
    const char *const names[] = {"--depfile", "--stamp", "--manifest", "--profile"};
    const char *const paths[] = {given->depfile, given->stamp, given->manifest, given->profile};
    table taken = {0};
    for (size_t i = 0; i < ORO_COUNT(paths); i++) {
        if (!paths[i])
            continue;
        check_not_an_input(outline_of(graph), names[i], paths[i]);
        const char *path = path_resolved(paths[i]);
        const char *other = table_add(&taken, path, format("the file of %s", names[i]));
        for (const orograph_file *const *file = run->files; *file; file++)
            other = same((*file)->path, path) ? "an output" : other;
        if (other)
            die(OROGRAPH_MISUSE, "%s: %s is also %s; give it another name", names[i], paths[i],
                other);
        if (is_folder(path))
            die(OROGRAPH_FAILED, "%s: cannot write %s: it is a folder", names[i], paths[i]);
    }
}

static const char *first_output(const options *given, const orograph_run *run)
{
    for (const orograph_file *const *file = run->files; *file; file++)
        if ((*file)->is_written)
            return output_path(given, *file);
    /* Under --watch a run may have nothing left to write. */
    return *run->files ? output_path(given, *run->files) : NULL;
}

static void stage_records(const options *given, orograph_graph *graph, const orograph_run *run)
{
    if (given->depfile)
        stage_text(own_files(), given->depfile,
                   depfile_of(outline_of(graph),
                              given->stamp ? given->stamp : first_output(given, run),
                              run->changed_input != NULL));
    if (given->manifest)
        stage_text(own_files(), given->manifest, manifest_of(outline_of(graph), run));
    if (given->profile)
        stage_text(own_files(), given->profile, profile_of(outline_of(graph)));
}

static void touch(const char *stamp)
{
    os_file file = make_folders(path_folder(stamp)) ? os_open(stamp, OS_CREATE_NEW) : OS_NO_FILE;
    if (file == OS_NO_FILE && errno == EEXIST)
        file = os_open(stamp, OS_UPDATE);
    if (file == OS_NO_FILE || !os_touch(file) || !os_close(file))
        die(OROGRAPH_FAILED, "--stamp: cannot touch %s: %s", stamp, strerror(errno));
}

static bool has_writers(const orograph_outline *outline)
{
    for (const orograph_node *const *node = outline->nodes; *node; node++)
        if (!*(*node)->ports)
            return true;
    return false;
}

void run_graph(const options *given, orograph_graph *graph)
{
    const orograph_run *run = plan_run(given, graph);
    check_flag_files(given, graph, run);
    if (!*run->files && !has_writers(outline_of(graph)))
        warn(IN_FILE(given->words.items[0], 0),
             "the graph writes nothing; add a node such as <write> or <preview>");
    if (given->depfile && !given->stamp && !*run->files)
        die(OROGRAPH_MISUSE, "--depfile needs a target, and this run writes no file; give --stamp");
    require(orograph_compute(graph));
    stage_records(given, graph, run);
    heed_warnings(given, OROGRAPH_FAILED);
    const bool is_fresh = !run->changed_input;
    require(orograph_commit(graph));
    commit_staged_files(own_files());
    if (given->stamp && is_fresh)
        touch(given->stamp);
}

void run_command(options *given)
{
    if (given->write.is_shared_stage && !given->cache)
        die(OROGRAPH_MISUSE, "--stage shared needs --cache, where the shards find its results");
    given->write.measures_files = given->manifest != NULL;
    given->write.skips_up_to_date = given->watches;
    if (given->watches) {
        watch_and_run(given);
        return;
    }
    catch_interruptions();
    run_graph(given, open_session(given));
}
