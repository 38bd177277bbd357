#include "plugin/module.h"

#include "base/path.h"
#include "base/sized.h"
#include "os/os.h"

static _Thread_local const char *being_opened;

bool is_variant(const char *file)
{
    for (isa set = ISA_BASELINE + 1; set < ISA_COUNT; set++)
        if (ends_with(file, format(".%s" OS_MODULE_ENDING, isa_name(set))))
            return true;
    return false;
}

static const char *without_ending(const char *path)
{
    return copy_bytes(path, strlen(path) - strlen(OS_MODULE_ENDING));
}

module *new_module(module_host *host, const char *path)
{
    module *made = NEW(module);
    *made = (module){.host = host, .path = path, .family = without_ending(path_name(path))};
    return made;
}

static const char *variant_path(const module *plugin, isa set)
{
    return set == ISA_BASELINE
               ? plugin->path
               : format("%s.%s" OS_MODULE_ENDING, without_ending(plugin->path), isa_name(set));
}

digest module_digest(module *plugin)
{
    oro_cleanup held;
    hold_lock(&plugin->host->lock, &held);
    if (!plugin->has_digest) {
        digest all = {0, 0};
        bool is_known = plugin->files.count > 0;
        for (size_t i = 0; i < plugin->files.count; i++) {
            digest contents = {0, 0};
            is_known &= digest_file(plugin->files.items[i].path, &contents);
            DIGEST_ADD(&all, contents);
        }
        plugin->binaries = is_known && !first_changed(&plugin->files) ? all : unique_digest();
        plugin->has_digest = true;
    }
    undo(&held);
    return plugin->binaries;
}

const char *module_being_opened(void)
{
    return being_opened;
}

static const oro_plugin *load(const char *path)
{
    const char *why = "";
    being_opened = path;
    void *handle = os_load_module(path, &why);
    /* A library linked with -ffast-math turns denormals off as it loads. */
    use_plain_modes();
    const oro_plugin *(*describe)(void) = NULL;
    if (handle)
        *(void **)&describe = os_find_symbol(handle, "orograph_plugin");
    const oro_plugin *offered = describe ? describe() : NULL;
    being_opened = NULL;
    if (!handle)
        warn(IN_FILE(path, 0), "cannot be loaded: %s", why);
    else if (!offered)
        warn(IN_FILE(path, 0), "is no plugin: it does not export orograph_plugin");
    return offered;
}

static void adopt_tables(module *plugin, const oro_plugin *offered, const subject *file)
{
    plugin->nodes.count = plugin->codecs.count = 0;
    for (const oro_node_type *const *node = offered->nodes; node && *node; node++) {
        if ((*node)->name && !has_control_character((*node)->name))
            APPEND(plugin->nodes, adopt_node_type(*node, plugin, plugin->family));
        else
            warn(file, "a node without a proper name is left out");
    }
    for (const oro_codec *const *codec = offered->codecs; codec && *codec; codec++) {
        oro_codec *copy = NEW(oro_codec);
        copy_sized(copy, sizeof *copy, *codec);
        if (copy->name && copy->extensions)
            APPEND(plugin->codecs, copy);
        else
            warn(file, "a codec without a name or extensions is left out");
    }
}

/* The vacant member was once a second default, preset_2. */
static const oro_attr *row_with_two_defaults(const oro_attr *rows, uint32_t count)
{
    const oro_attr *found = NULL;
    for (uint32_t i = 0; i < count && !found; i++)
        found = rows[i].vacant ? &rows[i]
                               : row_with_two_defaults(rows[i].children, rows[i].child_count);
    return found;
}

/* Loaded, such a plugin would give its nodes the default that its author had left behind. */
static bool refuses_two_defaults(module *plugin, const subject *file)
{
    for (size_t i = 0; i < plugin->nodes.count; i++) {
        const oro_node_type *node = &plugin->nodes.items[i]->declared;
        const oro_attr *row = row_with_two_defaults(node->attrs, node->attr_count);
        if (row) {
            warn(file,
                 "the plugin \"%s\" cannot be loaded, since \"%s\" of %s has two defaults; move "
                 "its preset_2 into preset, and build it again",
                 plugin->name, row->name, node->name);
            plugin->nodes.count = plugin->codecs.count = 0;
            return true;
        }
    }
    return false;
}

static void end_opening(void *nothing)
{
    (void)nothing;
    being_opened = NULL;
}

static void adopt(module *plugin, const oro_plugin *offered, const char *path)
{
    if (offered->abi > ORO_ABI) {
        warn(IN_FILE(path, 0),
             "needs plugin ABI %u, but orograph " PACKAGE_VERSION " has ABI %d; upgrade orograph",
             offered->abi, ORO_ABI);
        return;
    }
    oro_cleanup ending = {end_opening, NULL, NULL};
    defer(&ending);
    being_opened = path;
    oro_plugin current;
    copy_sized(&current, sizeof current, offered);
    plugin->name = current.name ? current.name : plugin->family;
    plugin->version = current.version;
    plugin->abi = current.abi;
    adopt_tables(plugin, offered, IN_FILE(path, 0));
    undo(&ending);
    if (!refuses_two_defaults(plugin, IN_FILE(path, 0)))
        plugin->loaded = path;
}

module *new_linked_module(module_host *host, const oro_plugin *offered)
{
    module *made = NEW(module);
    *made = (module){.host = host, .path = "the program", .family = "linked", .was_tried = true};
    adopt(made, offered, made->path);
    return made;
}

static void open_best_variant(module *plugin)
{
    const char *best = plugin->path;
    plugin->files.count = 0;
    for (isa set = ISA_BASELINE; set < ISA_COUNT; set++) {
        const file_stamp variant = stamp_file(variant_path(plugin, set), true);
        if (variant.exists)
            APPEND(plugin->files, variant);
        if (variant.exists && set <= plugin->host->set)
            best = variant.path;
    }
    const oro_plugin *offered = load(best);
    if (offered)
        adopt(plugin, offered, best);
    if (plugin->loaded)
        detail("loaded %s", best);
    plugin->was_tried = true;
}

bool module_open(module *plugin)
{
    oro_cleanup held;
    hold_lock(&plugin->host->lock, &held);
    arena *usual = use_arena(&plugin->host->memory);
    if (!plugin->was_tried)
        open_best_variant(plugin);
    use_arena(usual);
    undo(&held);
    return plugin->loaded != NULL;
}
