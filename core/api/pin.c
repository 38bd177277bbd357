/* Pinning a node: a run of one writer, and then a splice in the graph's text. */
#include "api/graph.h"
#include "base/path.h"
#include "base/splice.h"
#include "io/files.h"
#include "plan/plan.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    orograph_graph *handle;
    const char *id;
    const char **file;
} request;

static size_t place_in_file(const graph *loaded, const graph_node *node)
{
    size_t child = 0;
    while (child < loaded->root->children.count &&
           loaded->root->children.items[child] != node->about.written)
        child++;
    return child;
}

/* It needs no escape in any encoding, shell or build file. */
static const char *plain_stem(const char *graph_file, const char *id)
{
    const char *name = path_name(graph_file);
    const size_t length = strlen(name) - (ends_with(name, ".xml") ? strlen(".xml") : 0);
    text plain = {0};
    for (const char *at = format("%.*s.%s", (int)length, name, id); *at; at++)
        if (strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.", *at))
            text_add_bytes(&plain, at, 1);
        else
            text_add(&plain, "+%02x", (unsigned char)*at);
    return plain.bytes;
}

static bool is_in_use(const graph *loaded, const char *path)
{
    const char *key = path_key(path_resolved(path));
    bool is_used = false;
    for (size_t n = 0; n < loaded->nodes.count; n++) {
        const char *pin = loaded->nodes.items[n]->pin;
        is_used |= pin && same(path_key(path_resolved(pin)), key);
    }
    return is_used;
}

/* A node that has moved into a sub-graph may still have the first choice. */
static const char *name_of_pin(const revision *now, const char *id)
{
    const char *stem = plain_stem(now->request->file, id), *name = format("%s.pin", stem);
    for (int32_t n = 2; is_in_use(now->loaded, path_join(path_folder(now->request->file), name));
         n++)
        name = format("%s.%d.pin", stem, n);
    return name;
}

static text text_with_pin(const revision *now, const graph_node *node, const char *name)
{
    const char *written = attribute_of(node->about.written, "pinned");
    const bool is_chosen_by_expression = written && strstr(written, format("'%s'", name));
    return is_chosen_by_expression
               ? now->request->contents
               : with_attribute(now->request->file, &now->request->contents,
                                place_in_file(now->loaded, node), "pinned", name);
}

static const graph *with_node(const graph *loaded, graph_node *added)
{
    graph *longer = NEW(graph);
    *longer = *loaded;
    memset(&longer->nodes, 0, sizeof longer->nodes);
    for (size_t n = 0; n < loaded->nodes.count; n++)
        APPEND(longer->nodes, loaded->nodes.items[n]);
    added->index = longer->nodes.count;
    APPEND(longer->nodes, added);
    return longer;
}

/* An output that cannot be made in this graph is left out. */
static void check_source(const revision *now, edge *link)
{
    const step *checked = now->checked->of_node[link->from->index];
    if (!checked && !link->from->is_dormant)
        give_up(OROGRAPH_INVALID);
    if (checked && is_writer(checked) && same(link->from->id, link->typed))
        die(OROGRAPH_MISUSE, "\"%s\" writes files, so it cannot be pinned; pin what it reads",
            link->typed);
    if (checked && checked->results[link->port].port.refusal)
        link->from = NULL;
}

/* What decides from a draft of the node must decide the same once that is pinned. */
static void add_drafts(const evaluation *checked, graph_node *writer, size_t port)
{
    const size_t node = writer->inputs.items[port].from->index;
    for (size_t i = 0; i < checked->drafts.count; i++) {
        const draft *one = checked->drafts.items[i];
        if (one->of_node[node] && one->of_node[node] != checked->of_node[node])
            add_draft_to_pin(writer, port, &one->world);
    }
}

/* Leaves the file staged. */
static void save_outputs(orograph_graph *handle, graph_node *writer)
{
    const revision *now = handle->now;
    for (size_t i = 0; i < writer->inputs.count; i++)
        if (writer->inputs.items[i].from)
            check_source(now, &writer->inputs.items[i]);
    for (size_t i = 0, count = writer->inputs.count; i < count; i++)
        if (writer->inputs.items[i].from)
            add_drafts(now->checked, writer, i);
    evaluation *run = handle->writing = new_evaluation(
        &handle->context->shared, with_node(now->loaded, writer), &handle->unfinished);
    arena *usual = use_arena(&run->memory);
    const int64_t errors = error_count();
    current_frame()->hides_warnings = true;
    prepare_upstream(run, writer);
    current_frame()->hides_warnings = false;
    run->options.folder = path_folder(now->request->file);
    step *saver = run->of_node[writer->index];
    if (saver)
        place_outputs(run);
    if (!saver || error_count() != errors)
        give_up(OROGRAPH_INVALID);
    saver->duty = WRITING;
    saver->files_written.items[0]->is_ours = true;
    run_steps(run);
    if (run->changed_input)
        die(OROGRAPH_FAILED, "%s has changed meanwhile; nothing was pinned", run->changed_input);
    use_arena(usual);
}

static void commit_pin(orograph_graph *handle, const text *changed)
{
    graph_settings *settings = &handle->settings;
    const file_stamp *own = &settings->read_from;
    const bool is_on_disk = own->path && !own->is_supplied;
    const bool is_same = changed->length == settings->length &&
                         memcmp(changed->bytes, settings->text, changed->length) == 0;
    checkpoint();
    if (is_on_disk && has_changed(own))
        die(OROGRAPH_FAILED, "%s has changed since it was read; nothing was pinned", own->path);
    char *kept = is_on_disk ? NULL : copy_of(changed->bytes, changed->length);
    oro_cleanup freeing = {free, kept, NULL};
    defer(&freeing);
    commit_staged_files(&handle->unfinished.outputs);
    if (is_on_disk && !is_same &&
        !replace_file(path_resolved(own->path), changed->bytes, changed->length, NULL))
        die(OROGRAPH_FAILED, "cannot write %s: %s", own->path, strerror(errno));
    freeing.data = settings->text;
    undo(&freeing);
    settings->text = kept;
    settings->length = kept ? changed->length : 0;
    settings->read_from = (file_stamp){0};
}

/* The revision in which the node is free must serve no other call. */
static void forget_unpinned(void *data)
{
    orograph_graph *handle = data;
    handle->settings.unpinned = NULL;
    if (handle->now)
        handle->now->is_complete = false;
}

static void pin(void *data)
{
    const request *asked = data;
    orograph_graph *handle = asked->handle;
    if (!asked->id)
        die(OROGRAPH_MISUSE, "a node to pin needs an id");
    drop_revision(handle);
    handle->settings.unpinned = asked->id;
    oro_cleanup forgetting = {forget_unpinned, handle, NULL};
    defer(&forgetting);
    const revision *now = current_revision(handle);
    const char *name = name_of_pin(now, asked->id);
    graph_node *writer = bind_pin_writer(now->loaded, asked->id, name);
    const text changed = text_with_pin(now, writer, name);
    save_outputs(handle, writer);
    commit_pin(handle, &changed);
    undo(&forgetting);
    end_run(handle);
    if (asked->file)
        *asked->file = name;
}

orograph_status orograph_pin(orograph_graph *handle, const char *id, const char **file)
{
    return call_on_graph(handle, pin, &(request){handle, id, file});
}
