#include "cli/check_plugin/trial.h"

#include "api/context.h"
#include "base/path.h"
#include "cache/geometry.h"
#include "cli/check_plugin/guard.h"
#include "cli/check_plugin/tables.h"
#include "cli/check_plugin/windows.h"
#include "cli/commands.h"
#include "cli/describe.h"
#include "cli/escape.h"
#include "os/program.h"

#include <errno.h>
#include <stdlib.h>

#define TRIAL_VARIABLE "OROGRAPH_TRIAL"

const char *variable_for(const trial *test)
{
    return format(TRIAL_VARIABLE "=%d\n%d\n%d\n%d\n%d\n%s\n%s", test->kind, test->set,
                  test->threads, test->block, test->is_askew, test->subject, test->workspace);
}

bool find_own_trial(trial *test)
{
    const char *variable = getenv(TRIAL_VARIABLE);
    const string_list parts = split(variable ? variable : "", "\n");
    int32_t numbers[5];
    if (parts.count != ORO_COUNT(numbers) + 2)
        return false;
    for (size_t i = 0; i < ORO_COUNT(numbers); i++)
        numbers[i] = (int32_t)strtol(parts.items[i], NULL, 10);
    *test = (trial){(trial_kind)numbers[0], (isa)numbers[1], numbers[2],    numbers[3],
                    numbers[4] != 0,        parts.items[5],  parts.items[6]};
    return true;
}

static void add_geometry(digest *sum, const trial *test, uint32_t type, const void *geometry)
{
    const char *path = path_join(test->workspace, "geometry");
    os_remove(path);
    const os_file opened = os_open(path, OS_CREATE_NEW);
    archive file = archive_to(opened, (digest){0, 0});
    archive_geometry(&file, type, &geometry);
    digest contents;
    if (!archive_finish(&file) || !os_close(opened) || !digest_file(path, &contents))
        die(OROGRAPH_FAILED, "cannot write %s: %s", path, strerror(errno));
    DIGEST_ADD(sum, contents);
}

static void add_port(digest *sum, const trial *test, orograph_graph *example, const char *name)
{
    const orograph_port *found;
    require(orograph_find_port(example, name, &found));
    const orograph_port port = *found;
    if (!(port.type & ORO_RASTER)) {
        const void *geometry;
        require(orograph_read_geometry(example, name, 0, 0, &geometry));
        add_geometry(sum, test, port.type, geometry);
        return;
    }
    const int64_t plane = port.grid.width * port.grid.height;
    const oro_view all = {NEW_ARRAY(float, plane *port.channels), port.grid.width, plane};
    require(orograph_read(example, name, NULL, NULL, &all, port.channels));
    digest_add(sum, all.data, (size_t)(plane * port.channels) * sizeof(float));
}

static void add_files(digest *sum, const trial *test, orograph_graph *example, string_list writers)
{
    const orograph_write_options into = {
        .size = sizeof into, .folder = test->workspace, .measures_files = 1};
    const orograph_run *run;
    require(orograph_set_writers(example, TERMINATED(writers)));
    require(orograph_plan(example, &into, &run));
    require(orograph_compute(example));
    for (const orograph_file *const *file = run->files; *file; file++)
        if ((*file)->is_written)
            digest_add_string(sum, (*file)->hash);
}

/* Of every output and file of the example's nodes that have the tested type. */
static digest hash_results(const trial *test, orograph_context *context, orograph_graph *example,
                           const orograph_type *type)
{
    string_list ports = {0}, writers = {0};
    for (const orograph_node *const *node = outline_of(example)->nodes; *node; node++) {
        if ((*node)->type != type || (*node)->is_off)
            continue;
        for (const orograph_port *const *port = (*node)->ports; *port; port++)
            APPEND(ports, format("%s.%s", (*node)->id, (*port)->name));
        if (!*(*node)->ports)
            APPEND(writers, format("%s", (*node)->id));
    }
    if (!ports.count && !writers.count)
        die(OROGRAPH_FAILED, "its example does not use it");
    digest sum = {0, 0};
    if (test->kind == TRIAL_WINDOWS) {
        try_windows(context, example, type, ports);
        return sum;
    }
    for (size_t i = 0; i < ports.count; i++)
        add_port(&sum, test, example, ports.items[i]);
    if (writers.count)
        add_files(&sum, test, example, writers);
    return sum;
}

/* The example in a world that is taller than wide, and reaches past its own on every side. One that
 * takes its world from a file, or is endless, stays as it is. */
static const char *askew(const char *example, const oro_grid *world)
{
    const char *start = strstr(example, "<world"), *end = start ? strstr(start, "/>") : NULL;
    const char *own = end ? copy_bytes(start, (size_t)(end + 2 - start)) : "";
    if ((start && !end) || strstr(own, "like") || world->margin)
        return example;
    const double side =
        oro_grid_length(world, world->width > world->height ? world->width : world->height);
    return replaced(*own ? replaced(example, own, "") : example, "</graph>",
                    format("<world size='%s' samples='51 77' origin='%s %s'/></graph>",
                           number_text(1.25 * side), number_text(world->origin_x - 0.21 * side),
                           number_text(world->origin_y - 0.37 * side)));
}

static const char *run_example(const trial *test, orograph_context *context)
{
    node_type *type = (node_type *)find_node_type(&context->shared.plugins, test->subject);
    if (!type)
        die(OROGRAPH_FAILED, "the %s variant does not have it", isa_name(test->set));
    if (test->kind == TRIAL_CANCELLED && !type->declared.build)
        return "";
    if (test->kind == TRIAL_CANCELLED)
        cancel_in_build(type);

    /* Cancelling is tried at full size, where a build takes long enough to be caught. */
    options named = {.samples = test->kind == TRIAL_CANCELLED ? NULL
                                : test->kind == TRIAL_WINDOWS ? "257" /* more than one part */
                                                              : "65"};
    APPEND(named.words, "example");
    orograph_graph *example = open_graph(context, &named);
    const char *written = example_of(&type->described);
    require(orograph_set_text(example, written, -1));
    if (test->is_askew) {
        require(orograph_set_text(example, askew(written, &outline_of(example)->world), -1));
        require(orograph_set_samples(example, "51"));
    }
    return digest_text(hash_results(test, context, example, &type->described));
}

/* Its files are made, but never take their names. */
static const char *run_authors_graph(const trial *test, orograph_context *context)
{
    options named = {.write = {.size = sizeof named.write, .folder = test->workspace}};
    APPEND(named.words, test->subject);
    orograph_graph *rules = open_graph(context, &named);
    plan_run(&named, rules);
    require(orograph_compute(rules));
    return "";
}

void run_trial(const options *given, const trial *test)
{
    const bool runs_graph = test->kind != TRIAL_TABLES;
    const os_file answers = os_take_output(runs_graph);
    os_limit_time(LONGEST_TRIAL_SECONDS, 0);
    if (runs_graph)
        set_verbosity(QUIET);
    orograph_options chosen = context_options(given);
    chosen.isa = isa_name(test->set);
    chosen.threads = test->threads;
    chosen.block = test->block;
    chosen.may_start_thread = NULL;
    chosen.memory_cache = test->kind == TRIAL_WINDOWS ? 0 : -1;
    orograph_context *context;
    const orograph_status status = open_context_with(given->words.items[0], &chosen, &context);
    adopt_context(context, status);
    if (!context->first_module->loaded)
        give_up(OROGRAPH_FAILED);

    if (test->kind == TRIAL_GUARDED || test->kind == TRIAL_AUTHORS_GRAPH)
        guard_nodes(&context->shared, context->first_module);
    const char *answer = !runs_graph                         ? check_tables(context->first_module)
                         : test->kind == TRIAL_AUTHORS_GRAPH ? run_authors_graph(test, context)
                                                             : run_example(test, context);
    os_write(answers, answer, strlen(answer));
    if (error_count())
        give_up(OROGRAPH_FAILED);
}
