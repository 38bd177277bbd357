#include "plugin/registry.h"

#include "base/path.h"
#include "os/os.h"

#include <stdlib.h>

enum { INDEX_LIMIT = 16 << 20 };

/* The columns of an index, which are separated by tabs. A node's line ends with NAME. */
enum { FILE_NAME, NAME, EXTENSIONS, SIGNATURES, READS, WRITES, CODEC_COLUMNS };

void registry_start(registry *known, isa set)
{
    *known = (registry){.host = {PTHREAD_MUTEX_INITIALIZER, EMPTY_ARENA, set}};
}

void registry_end(registry *known)
{
    arena_empty(&known->host.memory);
}

static void claim(table *names, const char *what, const char *name, module *owner)
{
    const module *earlier = table_add(names, name, owner);
    if (earlier)
        die(OROGRAPH_INVALID, "the %s \"%s\" is defined twice, in %s and in %s; remove one", what,
            name, earlier->path, owner->path);
}

static void add_codec(registry *known, codec_entry entry)
{
    claim(&known->codec_names, "codec", entry.name, entry.module);
    codec_entry *kept = NEW(codec_entry);
    *kept = entry;
    APPEND(known->codecs, kept);
}

static module *add_module(registry *known, const char *path)
{
    module *added = new_module(&known->host, path);
    APPEND(known->modules, added);
    return added;
}

static void add_by_opening(registry *known, module *plugin)
{
    module_open(plugin);
    for (size_t i = 0; i < plugin->nodes.count; i++)
        claim(&known->nodes, "node", plugin->nodes.items[i]->declared.name, plugin);
    for (size_t i = 0; i < plugin->codecs.count; i++) {
        const oro_codec *codec = plugin->codecs.items[i];
        add_codec(known, (codec_entry){codec->name, codec->extensions,
                                       codec->signatures ? codec->signatures : "", codec->reads,
                                       codec->writes, plugin});
    }
}

static bool add_from_index(registry *known, module *plugin, const string_list *lines)
{
    const char *start = format("%s\t", path_name(plugin->path));
    bool is_listed = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (!starts_with(lines->items[i], start))
            continue;
        const string_list line = split(lines->items[i], "\t");
        const char **column = line.items;
        if (line.count == NAME + 1)
            claim(&known->nodes, "node", column[NAME], plugin);
        else if (line.count == CODEC_COLUMNS)
            add_codec(known, (codec_entry){column[NAME], column[EXTENSIONS], column[SIGNATURES],
                                           (uint32_t)strtoul(column[READS], NULL, 10),
                                           (uint32_t)strtoul(column[WRITES], NULL, 10), plugin});
        is_listed = true;
    }
    return is_listed;
}

static string_list module_names(const char *folder)
{
    const string_list all = list_folder(folder);
    string_list names = {0};
    for (size_t i = 0; i < all.count; i++)
        if (ends_with(all.items[i], OS_MODULE_ENDING) && !is_variant(all.items[i]))
            APPEND(names, all.items[i]);
    return names;
}

static void add_folder(registry *known, const char *folder)
{
    if (table_add(&known->folders, path_resolved(folder), known))
        return;
    text index = {0};
    read_file(path_join(folder, "index"), INDEX_LIMIT, &index);
    const string_list lines = split(text_string(&index), "\n"), names = module_names(folder);
    for (size_t i = 0; i < names.count; i++) {
        if (table_get(&known->replaced, names.items[i]))
            continue;
        module *plugin = add_module(known, path_join(folder, names.items[i]));
        if (!add_from_index(known, plugin, &lines))
            add_by_opening(known, plugin);
    }
}

module *registry_add_file(registry *known, const char *path)
{
    module *plugin = add_module(known, path);
    table_add(&known->replaced, path_name(path), plugin);
    add_by_opening(known, plugin);
    return plugin;
}

void registry_add_linked(registry *known, const oro_plugin *offered)
{
    module *plugin = new_linked_module(&known->host, offered);
    APPEND(known->modules, plugin);
    add_by_opening(known, plugin);
}

void registry_add_folders(registry *known, const string_list *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        add_folder(known, folders->items[i]);
    const char *variable = getenv("OROGRAPH_PLUGIN_PATH");
    const string_list listed = split(variable ? variable : "", OS_PATH_LIST_SEPARATOR);
    for (size_t i = 0; i < listed.count; i++)
        add_folder(known, listed.items[i]);
    find_home_folders(known->home);
    add_folder(known, known->home[OROGRAPH_FOLDER_PLUGINS]);

    /* A name in parentheses is for the host's own use, since no element can have it. */
    for (size_t i = 0; i < known->nodes.room; i++)
        if (known->nodes.slots[i].key && *known->nodes.slots[i].key != '(')
            APPEND(known->node_names, known->nodes.slots[i].key);
    sort_strings(&known->node_names);
    RESERVE(known->node_names);
}

const node_type *find_node_type(const registry *known, const char *name)
{
    module *owner = table_get(&known->nodes, name);
    if (!owner || !module_open(owner))
        return NULL;
    for (size_t i = 0; i < owner->nodes.count; i++)
        if (same(owner->nodes.items[i]->declared.name, name))
            return owner->nodes.items[i];
    return NULL;
}

static const module *if_named(module *plugin, const char *name)
{
    return module_open(plugin) && same(plugin->name, name) ? plugin : NULL;
}

/* Of orograph's own folder it opens only the likely ones. */
const module *find_plugin(const registry *known, const char *name)
{
    const module *found = NULL;
    for (size_t i = 0; i < known->modules.count && !found; i++) {
        module *plugin = known->modules.items[i];
        if (same(plugin->family, name) ||
            !same(path_folder(plugin->path), known->home[OROGRAPH_FOLDER_PLUGINS]))
            found = if_named(plugin, name);
    }
    for (size_t i = 0; i < known->node_names.count && !found; i++)
        if (strchr(known->node_names.items[i], '.'))
            found = if_named(table_get(&known->nodes, known->node_names.items[i]), name);
    return found;
}

const oro_codec *open_codec(const codec_entry *entry)
{
    module_open(entry->module);
    for (size_t i = 0; i < entry->module->codecs.count; i++)
        if (same(entry->module->codecs.items[i]->name, entry->name))
            return entry->module->codecs.items[i];
    return NULL;
}

const char *index_of_folder(registry *known, const char *folder)
{
    text index = {0};
    const string_list names = module_names(folder);
    for (size_t n = 0; n < names.count; n++) {
        module *plugin = add_module(known, path_join(folder, names.items[n]));
        add_by_opening(known, plugin);
        for (size_t i = 0; i < plugin->nodes.count; i++)
            text_add(&index, "%s\t%s\n", names.items[n], plugin->nodes.items[i]->declared.name);
        /* The space keeps an empty column from vanishing. */
        for (size_t i = 0; i < plugin->codecs.count; i++) {
            const oro_codec *codec = plugin->codecs.items[i];
            text_add(&index, "%s\t%s\t%s\t %s\t%u\t%u\n", names.items[n], codec->name,
                     codec->extensions, codec->signatures ? codec->signatures : "", codec->reads,
                     codec->writes);
        }
    }
    return text_string(&index);
}
