/* Changes to a graph. */
#include "api/graph.h"

#include <stdlib.h>

static char *copy_of(const char *bytes, size_t length)
{
    char *copy = malloc(length + 1);
    if (!copy)
        die_for_memory();
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

void free_settings(graph_settings *settings)
{
    for (struct given_param *next; settings->params; settings->params = next) {
        next = settings->params->next;
        free(settings->params->name);
        free(settings->params->value);
        free(settings->params);
    }
    free(settings->text);
    free(settings->seed);
    free(settings->samples);
    free(settings->writers);
}

bool read_own_text(orograph_graph *handle)
{
    graph_settings *settings = &handle->settings;
    if (settings->text)
        return true;
    settings->read_from = stamp_file(handle->file, handle->context->shared.remembers);
    text contents = {0};
    if (!read_graph_text(handle->file, NULL, &contents))
        return false;
    settings->text = copy_of(text_string(&contents), contents.length);
    settings->length = contents.length;
    return true;
}

typedef struct {
    orograph_graph *handle;
    char **setting;
    const char *value;
    int64_t length;
    const char *name;
    const char *const *ids;
} change;

static void replace(orograph_graph *handle, char **setting, const char *bytes, size_t length)
{
    char *copy = bytes ? copy_of(bytes, length) : NULL;
    drop_revision(handle);
    free(*setting);
    *setting = copy;
}

static void set_string(void *data)
{
    const change *asked = data;
    const char *old = *asked->setting;
    if (old && asked->value ? !same(old, asked->value) : old != asked->value)
        replace(asked->handle, asked->setting, asked->value,
                asked->value ? strlen(asked->value) : 0);
}

orograph_status orograph_set_seed(orograph_graph *handle, const char *seed)
{
    return call_on_graph(
        handle, set_string,
        &(change){.handle = handle, .setting = &handle->settings.seed, .value = seed});
}

orograph_status orograph_set_samples(orograph_graph *handle, const char *samples)
{
    return call_on_graph(
        handle, set_string,
        &(change){.handle = handle, .setting = &handle->settings.samples, .value = samples});
}

static void set_text(void *data)
{
    const change *asked = data;
    graph_settings *settings = &asked->handle->settings;
    const size_t length = !asked->value       ? 0
                          : asked->length < 0 ? strlen(asked->value)
                                              : (size_t)asked->length;
    replace(asked->handle, &settings->text, asked->value, length);
    settings->length = length;
    settings->read_from = (file_stamp){0};
}

orograph_status orograph_set_text(orograph_graph *handle, const char *contents, int64_t length)
{
    return call_on_graph(handle, set_text,
                         &(change){.handle = handle, .value = contents, .length = length});
}

static void set_param(void *data)
{
    change *asked = data;
    if (!asked->name)
        die(OROGRAPH_MISUSE, "a parameter needs a name");
    struct given_param **link = &asked->handle->settings.params;
    while (*link && !same((*link)->name, asked->name))
        link = &(*link)->next;
    if (!*link) {
        char *name = copy_of(asked->name, strlen(asked->name));
        if (!(*link = calloc(1, sizeof **link))) {
            free(name);
            die_for_memory();
        }
        (*link)->name = name;
    }
    asked->setting = &(*link)->value;
    set_string(asked);
}

orograph_status orograph_set_param(orograph_graph *handle, const char *name, const char *value)
{
    return call_on_graph(handle, set_param,
                         &(change){.handle = handle, .name = name, .value = value});
}

static void set_writers(void *data)
{
    const change *asked = data;
    text all = {0};
    for (const char *const *id = asked->ids; id && *id; id++)
        text_add_bytes(&all, **id ? *id : " ", (**id ? strlen(*id) : 1) + 1);
    replace(asked->handle, &asked->handle->settings.writers, asked->ids ? text_string(&all) : NULL,
            all.length);
}

orograph_status orograph_set_writers(orograph_graph *handle, const char *const *ids)
{
    return call_on_graph(handle, set_writers, &(change){.handle = handle, .ids = ids});
}
