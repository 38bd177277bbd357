#include "plugin/module.h"

#include "base/path.h"

#include <dlfcn.h>
#include <errno.h>

static isa most_isa = ISA_COUNT;
static const char *being_opened;

void use_isa(isa most)
{
    most_isa = most;
}

isa chosen_isa(void)
{
    return most_isa == ISA_COUNT ? best_isa() : most_isa;
}

bool is_variant(const char *file)
{
    for (isa set = ISA_BASELINE + 1; set < ISA_COUNT; set++)
        if (ends_with(file, format(".%s.so", isa_name(set))))
            return true;
    return false;
}

static const char *variant_path(const module *plugin, isa set)
{
    if (set == ISA_BASELINE)
        return plugin->path;
    return format("%.*s.%s.so", (int)(strlen(plugin->path) - strlen(".so")), plugin->path,
                  isa_name(set));
}

string_list module_files(const module *plugin)
{
    string_list files = {0};
    for (isa set = ISA_BASELINE; set < ISA_COUNT; set++)
        if (is_file(variant_path(plugin, set)))
            APPEND(files, variant_path(plugin, set));
    return files;
}

digest module_digest(module *plugin)
{
    const string_list files = plugin->has_digest ? (string_list){0} : module_files(plugin);
    for (size_t i = 0; i < files.count; i++) {
        digest contents;
        if (!digest_file(files.items[i], &contents))
            die(EXIT_FAILED, "cannot read %s: %s", files.items[i], strerror(errno));
        DIGEST_ADD(&plugin->binaries, contents);
    }
    plugin->has_digest = true;
    return plugin->binaries;
}

const char *module_being_opened(void)
{
    return being_opened;
}

static const oro_plugin *load(const char *path)
{
    const subject file = {{path, 0, NULL}, NULL};
    void *handle = dlopen(strchr(path, '/') ? path : format("./%s", path), RTLD_NOW | RTLD_LOCAL);
    reset_thread_modes();
    if (!handle) {
        warn(&file, "cannot be loaded: %s", dlerror());
        return NULL;
    }
    const oro_plugin *(*describe)(void);
    *(void **)&describe = dlsym(handle, "orograph_plugin");
    const oro_plugin *offered = describe ? describe() : NULL;
    if (!offered)
        warn(&file, "is no plugin: it does not export orograph_plugin");
    else if (offered->abi > ORO_ABI)
        warn(&file,
             "needs plugin ABI %u, but orograph " PACKAGE_VERSION " has ABI %d; upgrade orograph",
             offered->abi, ORO_ABI);
    else
        return offered;
    return NULL;
}

static void adopt(module *plugin, const oro_plugin *offered)
{
    const subject file = {{plugin->loaded, 0, NULL}, NULL};
    for (const oro_node_type *const *node = offered->nodes; node && *node; node++) {
        if ((*node)->name && !has_control_character((*node)->name))
            APPEND(plugin->nodes, adopt_node_type(*node, plugin));
        else
            warn(&file, "a node without a proper name is left out");
    }
    for (const oro_codec *const *codec = offered->codecs; codec && *codec; codec++) {
        oro_codec *copy = NEW(oro_codec);
        copy_sized(copy, sizeof *copy, *codec);
        if (copy->name && copy->extensions)
            APPEND(plugin->codecs, copy);
        else
            warn(&file, "a codec without a name or extensions is left out");
    }
}

bool module_open(module *plugin)
{
    if (plugin->was_tried)
        return plugin->loaded != NULL;
    plugin->was_tried = true;
    isa set = chosen_isa();
    while (set > ISA_BASELINE && !is_file(variant_path(plugin, set)))
        set--;
    being_opened = variant_path(plugin, set);
    const oro_plugin *offered = load(being_opened);
    if (offered) {
        plugin->loaded = being_opened;
        tell(VERBOSE, "loaded %s", plugin->loaded);
        adopt(plugin, offered);
    }
    being_opened = NULL;
    return offered != NULL;
}
