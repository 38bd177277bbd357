#include "plugin/registry.h"

#include "base/path.h"
#include "base/table.h"
#include "plugin/home.h"

#include <stdlib.h>

enum { INDEX_LIMIT = 16 << 20 };

/* The columns of an index, which are separated by tabs. A node's line ends with NAME. */
enum { FILE_NAME, NAME, EXTENSIONS, SIGNATURES, READS, WRITES, CODEC_COLUMNS };

static struct {
    table nodes, codec_names; /* to their modules */
    table folders;
    table replaced; /* file names that registry_add_file has taken */
    LIST(module *) modules;
    codec_list codecs;
} known;

void registry_reset(void)
{
    memset(&known, 0, sizeof known);
}

static void claim(table *names, const char *what, const char *name, module *owner)
{
    const module *earlier = table_add(names, name, owner);
    if (earlier)
        die(EXIT_INVALID, "the %s \"%s\" is defined twice, in %s and in %s; remove one", what, name,
            earlier->path, owner->path);
}

static void add_codec(codec_entry entry)
{
    claim(&known.codec_names, "codec", entry.name, entry.module);
    codec_entry *kept = NEW(codec_entry);
    *kept = entry;
    APPEND(known.codecs, kept);
}

static module *add_module(const char *path)
{
    module *added = NEW(module);
    added->path = path;
    APPEND(known.modules, added);
    return added;
}

static void add_by_opening(module *plugin)
{
    module_open(plugin);
    for (size_t i = 0; i < plugin->nodes.count; i++)
        claim(&known.nodes, "node", plugin->nodes.items[i]->declared.name, plugin);
    for (size_t i = 0; i < plugin->codecs.count; i++) {
        const oro_codec *codec = plugin->codecs.items[i];
        add_codec((codec_entry){codec->name, codec->extensions,
                                codec->signatures ? codec->signatures : "", codec->reads,
                                codec->writes, plugin});
    }
}

static bool add_from_index(module *plugin, const string_list *lines)
{
    const char *start = format("%s\t", path_name(plugin->path));
    bool is_listed = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (!starts_with(lines->items[i], start))
            continue;
        const string_list line = split(lines->items[i], "\t");
        const char **column = line.items;
        if (line.count == NAME + 1)
            claim(&known.nodes, "node", column[NAME], plugin);
        else if (line.count == CODEC_COLUMNS)
            add_codec((codec_entry){column[NAME], column[EXTENSIONS], column[SIGNATURES],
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
        if (ends_with(all.items[i], ".so") && !is_variant(all.items[i]))
            APPEND(names, all.items[i]);
    return names;
}

static void add_folder(const char *folder)
{
    if (table_add(&known.folders, path_resolved(folder), &known))
        return;
    text index = {0};
    read_file(path_join(folder, "index"), INDEX_LIMIT, &index);
    const string_list lines = split(text_string(&index), "\n"), names = module_names(folder);
    for (size_t i = 0; i < names.count; i++) {
        if (table_get(&known.replaced, names.items[i]))
            continue;
        module *plugin = add_module(path_join(folder, names.items[i]));
        if (!add_from_index(plugin, &lines))
            add_by_opening(plugin);
    }
}

module *registry_add_file(const char *path)
{
    module *plugin = add_module(path);
    table_add(&known.replaced, path_name(path), plugin);
    add_by_opening(plugin);
    return plugin;
}

void registry_start(const string_list *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        add_folder(folders->items[i]);
    const char *variable = getenv("OROGRAPH_PLUGIN_PATH");
    const string_list listed = split(variable ? variable : "", ":");
    for (size_t i = 0; i < listed.count; i++)
        add_folder(listed.items[i]);
    add_folder(home_folder(HOME_PLUGINS));
}

const node_type *find_node_type(const char *name)
{
    module *owner = table_get(&known.nodes, name);
    if (!owner || !module_open(owner))
        return NULL;
    for (size_t i = 0; i < owner->nodes.count; i++)
        if (same(owner->nodes.items[i]->declared.name, name))
            return owner->nodes.items[i];
    return NULL;
}

string_list node_type_names(void)
{
    string_list names = {0};
    for (size_t i = 0; i < known.nodes.room; i++)
        if (known.nodes.slots[i].key)
            APPEND(names, known.nodes.slots[i].key);
    sort_strings(&names);
    return names;
}

const codec_list *codec_entries(void)
{
    return &known.codecs;
}

const oro_codec *open_codec(const codec_entry *entry)
{
    module_open(entry->module);
    for (size_t i = 0; i < entry->module->codecs.count; i++)
        if (same(entry->module->codecs.items[i]->name, entry->name))
            return entry->module->codecs.items[i];
    return NULL;
}

const char *index_of_folder(const char *folder)
{
    text index = {0};
    const string_list names = module_names(folder);
    for (size_t n = 0; n < names.count; n++) {
        module *plugin = add_module(path_join(folder, names.items[n]));
        add_by_opening(plugin);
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
