/* What an editor asks of a graph besides its outline. None of it computes. */
#include "api/graph.h"
#include "cache/keys.h"
#include "plan/plan.h"

typedef struct {
    orograph_graph *handle;
    const char *name, *within, *written;
    const char **answer;
    const orograph_type **type;
} question;

static void evaluate(void *data)
{
    const question *asked = data;
    if (!asked->written)
        die(OROGRAPH_MISUSE, "there is no text to work out");
    *asked->answer = evaluate_within(current_revision(asked->handle)->loaded,
                                     asked->within ? asked->within : "", asked->written);
}

orograph_status orograph_evaluate(orograph_graph *handle, const char *within, const char *written,
                                  const char **value)
{
    *value = NULL;
    return call_on_graph(
        handle, evaluate,
        &(question){.handle = handle, .within = within, .written = written, .answer = value});
}

orograph_status orograph_find_names(const char *written,
                                    void (*each)(void *user, int64_t offset, int64_t length),
                                    void *user)
{
    return find_names(written, each, user);
}

static void find_key(void *data)
{
    const question *asked = data;
    revision *now = current_revision(asked->handle);
    const edge port = sound_port(now, asked->name);
    if (!now->has_keys) {
        arena *usual = use_arena(&now->checked->memory);
        make_keys(now->checked);
        use_arena(usual);
        now->has_keys = true;
    }
    *asked->answer = digest_text(result_of(now->checked, &port)->key);
}

orograph_status orograph_port_key(orograph_graph *handle, const char *name, const char **key)
{
    *key = NULL;
    return call_on_graph(handle, find_key,
                         &(question){.handle = handle, .name = name, .answer = key});
}

static void describe(void *data)
{
    const question *asked = data;
    *asked->type =
        describe_used_graph(current_revision(asked->handle)->request, asked->name, asked->within);
}

orograph_status orograph_describe_sub_graph(orograph_graph *handle, const char *name,
                                            const char *folder, const orograph_type **type)
{
    *type = NULL;
    return call_on_graph(
        handle, describe,
        &(question){.handle = handle, .name = name, .within = folder, .type = type});
}
