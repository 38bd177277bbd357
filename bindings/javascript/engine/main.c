/* What src/worker/engine.ts calls. */
#include "engine.h"

#include <emscripten.h>
#include <stdlib.h>

static server self;

EM_JS(void, let_host_follow, (void), { Module["whileComputing"](); })

/* A function of JavaScript's has no address. */
static void while_computing(void)
{
    let_host_follow();
}

static void open_context(const request *asked, reply *answer)
{
    self.settings = json_deep_copy(asked->fields);
    self.folder = self.page_folder = text_field(self.settings, "folder");
    self.while_computing = while_computing;
    const orograph_options options = {
        .size = sizeof options,
        .memory = (uint64_t)number_field(asked->fields, "memory"),
        .memory_cache = (int64_t)number_field(asked->fields, "memoryCache"),
        .plugin_folders = text_list(json_object_get(asked->fields, "pluginFolders")),
        .include_folders = text_list(json_object_get(asked->fields, "includes"))};
    orograph_context_open(&options, &self.context);
    if (!self.context)
        die_for_memory();
    /* A warning is of a plugin that did not load, which the caller has asked for. */
    const orograph_diagnostic *told = *orograph_context_diagnostics(self.context);
    if (told && told->place.file)
        refuse(answer, "%s %s", strrchr(told->place.file, '/') + 1, told->message);
    else if (told)
        refuse(answer, "%s", told->message);
}

static void index_plugins(const request *asked, reply *answer)
{
    (void)asked;
    if (orograph_index_plugins(self.context, PLUGIN_FOLDER) != OROGRAPH_OK ||
        !append_file(answer, PLUGIN_FOLDER "/index"))
        refuse(answer, "the plugins cannot be indexed");
}

/* After a trap, which has left everything as it was. */
static void name_culprit(const request *asked, reply *answer)
{
    (void)asked;
    orograph_activity culprit = {.size = sizeof culprit};
    orograph_thread_activity(&culprit);
    json_object_update_new(answer->fields,
                           json_pack("{ss? ss? ss? ss? si}", "node", culprit.node, "title",
                                     culprit.title, "plugin", culprit.plugin, "file",
                                     culprit.place.file, "line", culprit.place.line));
}

static const struct {
    const char *name;
    handler *answer;
} calls[] = {{"open", open_context},     {"index", index_plugins},    {"culprit", name_culprit},
             {"inspect", inspect_graph}, {"evaluate", evaluate_text}, {"port", tell_port},
             {"samples", read_samples},  {"geometry", read_geometry}, {"write", write_files}};

/* `bytes` are the call's name, a zero and the request. The reply's bytes are the caller's to free.
 * NULL for want of memory, or if that is no call. */
EMSCRIPTEN_KEEPALIVE const reply *exchange(char *bytes, size_t length);
const reply *exchange(char *bytes, size_t length)
{
    handler *chosen = handler_named(bytes);
    for (size_t i = 0; i < ORO_COUNT(calls); i++)
        chosen = same(bytes, calls[i].name) ? calls[i].answer : chosen;
    const size_t start = strlen(bytes) + 1;
    const reply body = {.bytes = bytes + start, .length = length - start};
    reply answer;
    if (!chosen || answer_with(&self, chosen, &body, &answer) != CALL_ANSWERED)
        return NULL;
    /* Only now, since a call may be made from within another. */
    static reply last;
    last = answer;
    return &last;
}
