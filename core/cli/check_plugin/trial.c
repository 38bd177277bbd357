#include "cli/check_plugin/trial.h"

#include "base/path.h"
#include "cli/check_plugin/guard.h"
#include "cli/describe.h"
#include "cli/probe.h"
#include "cli/workspace.h"
#include "engine/geometry.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LONGEST_TRIAL_SECONDS = 120 };

static void add_geometry(digest *sum, oro_node *node)
{
    const char *path = path_join(step_of(node)->engine->options.out_folder, "geometry");
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    archive file = archive_to(descriptor, (digest){0, 0});
    archive_geometry(&file, node->in[0]->type, &node->in[0]->geometry);
    digest contents;
    if (!archive_finish(&file) || close(descriptor) != 0 || !digest_file(path, &contents))
        oro_fail(node, "cannot write %s: %s", path, strerror(errno));
    DIGEST_ADD(sum, contents);
}

static void hash_port(void *self, oro_node *node)
{
    const oro_port *in = node->in[0];
    if (!is_raster(in)) {
        add_geometry(self, node);
        return;
    }
    const oro_view all = oro_read(node, 0, oro_grid_rect(&in->grid));
    for (int32_t c = 0; c < in->channels; c++)
        for (int64_t y = 0; y < in->grid.height; y++)
            digest_add(self, oro_view_row(&all, c, y), (size_t)in->grid.width * sizeof(float));
}

static const oro_node_type hashing_probe =
    ORO_NODE(digest, probe_attrs, .name = "(hash)", .build = hash_port);

const module *open_tested(const options *given)
{
    const module *tested = registry_add_file(given->words.items[0]);
    if (!tested->loaded)
        quit(EXIT_FAILED);
    registry_start(&given->plugin_folders);
    return tested;
}

static graph *load_example(const trial *test, const node_type *type)
{
    /* Cancelling is tried at full size, where a build takes long enough to be caught. */
    const load_request request = {.file = "example",
                                  .contents = example_of(type),
                                  .samples = test->kind == TRIAL_CANCELLED ? NULL : "65",
                                  .measure = engine_measure};
    return load_graph(&request);
}

/* Probes every output of the tested nodes, and selects those that write. */
static void aim_at(graph *example, const node_type *type, digest *sum, run_options *run)
{
    for (size_t n = 0, count = example->nodes.count; n < count; n++) {
        graph_node *node = example->nodes.items[n];
        if (node->type != type)
            continue;
        for (size_t i = 0; i < type->outputs.count; i++)
            add_probe(example, node, (int32_t)i, &hashing_probe, sum);
        APPEND(run->only, type->outputs.count ? "(probe)" : node->id);
    }
    if (!run->only.count && !error_count())
        die(EXIT_FAILED, "its example does not use it");
}

void run_trial(void *context, int answers)
{
    const trial *test = context;
    dup2(answers, STDERR_FILENO);
    alarm(LONGEST_TRIAL_SECONDS);
    set_verbosity(QUIET);
    set_memory_budget(0);
    use_isa(test->set);
    open_tested(test->given);
    node_type *type = (node_type *)find_node_type(test->node);
    if (!type)
        die(EXIT_FAILED, "the %s variant does not have it", isa_name(test->set));
    if (test->kind == TRIAL_CANCELLED && !type->declared.build)
        return;
    if (test->kind != TRIAL_PLAIN)
        (test->kind == TRIAL_GUARDED ? guard_blocks : cancel_in_build)(type);

    digest sum = {0, 0};
    run_options chosen = {.out_folder = test->workspace,
                          .threads = test->threads,
                          .block = test->block,
                          .measures_outputs = true};
    graph *example = load_example(test, type);
    aim_at(example, type, &sum, &chosen);
    engine *run = engine_prepare(example, &chosen);
    if (error_count())
        quit(EXIT_INVALID);
    engine_select(run, false);
    engine_run(run);
    for (size_t i = 0; i < run->outputs.count; i++)
        DIGEST_ADD(&sum, run->outputs.items[i]->contents);
    send_answer(answers, digest_text(sum));
}
