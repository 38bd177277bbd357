/* orograph run */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/records.h"
#include "engine/signals.h"
#include "engine/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files that flags name must be distinct from one another, and from the graph's. */
static void check_flag_files(const options *given, const engine *run)
{
    const char *const names[] = {"--depfile", "--stamp", "--manifest", "--profile"};
    const char *const paths[] = {given->depfile, given->stamp, given->manifest, given->profile};
    table taken = {0};
    for (size_t i = 0; i < ORO_COUNT(paths); i++) {
        if (!paths[i])
            continue;
        check_not_an_input(run, names[i], paths[i]);
        const char *path = path_resolved(paths[i]);
        const char *other = table_get(&run->outputs_by_path, path)
                                ? "an output"
                                : table_add(&taken, path, format("the file of %s", names[i]));
        if (other)
            die(EXIT_USAGE, "%s: %s is also %s; give it another name", names[i], paths[i], other);
        if (is_folder(path))
            die(EXIT_FAILED, "%s: cannot write %s: it is a folder", names[i], paths[i]);
    }
}

static const char *first_output(const engine *run)
{
    size_t first = 0;
    while (first < run->outputs.count && !run->outputs.items[first]->is_ours)
        first++;
    /* Under --watch a run may have nothing left to write. */
    first = first < run->outputs.count ? first : 0;
    return run->outputs.count ? path_join(run->options.out_folder, run->outputs.items[first]->name)
                              : NULL;
}

static void stage_records(const options *given, const engine *run)
{
    text record = {0};
    if (given->depfile) {
        record = depfile_of(run, given->stamp ? given->stamp : first_output(run));
        stage_text(given->depfile, &record);
    }
    if (given->manifest) {
        record = manifest_of(run);
        stage_text(given->manifest, &record);
    }
    if (given->profile) {
        record = profile_of(run);
        stage_text(given->profile, &record);
    }
}

static void touch(const char *stamp)
{
    const int descriptor =
        make_folders(path_folder(stamp)) ? open(stamp, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (descriptor < 0 || futimens(descriptor, NULL) != 0 || close(descriptor) != 0)
        die(EXIT_FAILED, "--stamp: cannot touch %s: %s", stamp, strerror(errno));
}

void run_engine(const options *given, engine *run)
{
    check_flag_files(given, run);
    engine_select(run, false);
    if (!run->outputs.count)
        warn(&(subject){{given->load.file, 0, NULL}, NULL},
             "the graph writes nothing; add a node such as <write> or <preview>");
    if (given->depfile && !given->stamp && !first_output(run))
        die(EXIT_USAGE, "--depfile needs a target, and this run writes no file; give --stamp");
    catch_interruptions();
    engine_run(run);
    stage_records(given, run);
    commit_staged_files();
    engine_finish(run);
    if (given->stamp)
        touch(given->stamp);
}

exit_status run_command(options *given)
{
    if (given->run.is_shared_stage && !given->run.cache)
        die(EXIT_USAGE, "--stage shared needs --cache, where the shards find its results");
    given->run.measures_time = given->profile != NULL;
    given->run.measures_outputs = given->manifest != NULL;
    if (given->watches)
        watch_and_run(given);
    run_engine(given, open_engine(given));
    return EXIT_DONE;
}
