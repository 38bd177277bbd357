/* Changes to a graph. */
#include "api/graph.h"
#include "base/path.h"

#include <stdlib.h>

char *copy_of(const char *bytes, size_t length)
{
    char *copy = malloc(length + 1);
    if (!copy)
        die_for_memory();
    copy[length] = '\0';
    return memcpy(copy, bytes, length);
}

static void free_list(named_setting *list)
{
    for (named_setting *next; list; list = next) {
        next = list->next;
        free(list->name);
        free(list->value);
        free(list->folder);
        free(list);
    }
}

void free_settings(graph_settings *settings)
{
    free_list(settings->params);
    free_list(settings->sub_graphs);
    free_list(settings->arrays);
    free(settings->text);
    free(settings->seed);
    free(settings->samples);
    free(settings->writers);
    free(settings->off);
}

named_setting *setting_named(named_setting **list, const char *name)
{
    if (!name)
        die(OROGRAPH_MISUSE, "a setting needs a name");
    while (*list && !same((*list)->name, name))
        list = &(*list)->next;
    if (*list)
        return *list;
    char *copy = copy_of(name, strlen(name));
    if (!(*list = calloc(1, sizeof **list))) {
        free(copy);
        die_for_memory();
    }
    (*list)->name = copy;
    return *list;
}

bool read_own_text(orograph_graph *handle, const char *file)
{
    graph_settings *settings = &handle->settings;
    if (settings->read_from.path)
        settings->read_from.path = file;
    if (settings->text)
        return true;
    settings->read_from = stamp_input_file(file, handle->context->shared.remembers);
    text contents = {0};
    if (!read_graph_text(&(load_request){0}, file, NULL, &contents))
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
    const orograph_supplier *supplier;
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

static size_t length_of(const change *asked)
{
    return !asked->value ? 0 : asked->length < 0 ? strlen(asked->value) : (size_t)asked->length;
}

static void set_text(void *data)
{
    const change *asked = data;
    graph_settings *settings = &asked->handle->settings;
    const size_t length = length_of(asked);
    replace(asked->handle, &settings->text, asked->value, length);
    settings->length = length;
    settings->read_from = (file_stamp){0};
}

orograph_status orograph_set_text(orograph_graph *handle, const char *contents, int64_t length)
{
    return call_on_graph(handle, set_text,
                         &(change){.handle = handle, .value = contents, .length = length});
}

static void set_sub_graph(void *data)
{
    const change *asked = data;
    named_setting *setting = setting_named(&asked->handle->settings.sub_graphs,
                                           asked->name ? path_resolved(asked->name) : NULL);
    const size_t length = length_of(asked);
    if (setting->value && asked->value
            ? setting->length != length || memcmp(setting->value, asked->value, length) != 0
            : setting->value != asked->value)
        replace(asked->handle, &setting->value, asked->value, length);
    setting->length = length;
}

orograph_status orograph_set_sub_graph(orograph_graph *handle, const char *path,
                                       const char *contents, int64_t length)
{
    return call_on_graph(
        handle, set_sub_graph,
        &(change){.handle = handle, .name = path, .value = contents, .length = length});
}

static void set_supplier(void *data)
{
    const change *asked = data;
    graph_settings *settings = &asked->handle->settings;
    drop_revision(asked->handle);
    if (settings->read_from.is_supplied)
        replace(asked->handle, &settings->text, NULL, 0);
    change_supplier(&asked->handle->inputs, asked->supplier);
}

orograph_status orograph_set_supplier(orograph_graph *handle, const orograph_supplier *supplier)
{
    return call_on_graph(handle, set_supplier, &(change){.handle = handle, .supplier = supplier});
}

static void set_param(void *data)
{
    const change *asked = data;
    named_setting *param = setting_named(&asked->handle->settings.params, asked->name);
    if (asked->value)
        set_string(&(change){asked->handle, &param->folder, .value = path_resolved(".")});
    set_string(&(change){asked->handle, &param->value, .value = asked->value});
}

orograph_status orograph_set_param(orograph_graph *handle, const char *name, const char *value)
{
    return call_on_graph(handle, set_param,
                         &(change){.handle = handle, .name = name, .value = value});
}

static void set_ids(void *data)
{
    const change *asked = data;
    text all = {0};
    for (const char *const *id = asked->ids; id && *id; id++)
        text_add_bytes(&all, **id ? *id : " ", (**id ? strlen(*id) : 1) + 1);
    if (asked->ids || *asked->setting)
        replace(asked->handle, asked->setting, asked->ids ? text_string(&all) : NULL, all.length);
}

orograph_status orograph_set_writers(orograph_graph *handle, const char *const *ids)
{
    return call_on_graph(handle, set_ids, &(change){handle, &handle->settings.writers, .ids = ids});
}

orograph_status orograph_set_nodes_off(orograph_graph *handle, const char *const *ids)
{
    return call_on_graph(handle, set_ids, &(change){handle, &handle->settings.off, .ids = ids});
}
