/* Finds nodes and codecs by name, opening only the modules that are needed.
 *
 * A folder's file "index" says what its modules hold. A module outside the index is opened. */
#ifndef PLUGIN_REGISTRY_H
#define PLUGIN_REGISTRY_H

#include "base/table.h"
#include "plugin/home.h"
#include "plugin/module.h"

/* What is known of a codec before its module is opened. */
typedef struct {
    const char *name, *extensions, *signatures;
    uint32_t reads, writes;
    module *module;
} codec_entry;

typedef LIST(const codec_entry *) codec_list;

/* Once it is filled, any thread may use it. */
typedef struct {
    module_host host;
    const char *home[HOME_FOLDER_COUNT];
    table nodes, codec_names; /* to their modules */
    table folders;
    table replaced; /* file names that registry_add_file has taken */
    LIST(module *) modules;
    codec_list codecs;
    string_list node_names; /* sorted */
} registry;

void registry_start(registry *known, isa set);
void registry_end(registry *known);

/* The functions that fill it need the host's arena to be the thread's. */

/* Opens one file as a module, in place of any later one of its file name. */
module *registry_add_file(registry *known, const char *path);

void registry_add_linked(registry *known, const oro_plugin *offered);

/* Adds the given folders, those of OROGRAPH_PLUGIN_PATH, and orograph's own. Call it last. */
void registry_add_folders(registry *known, const string_list *folders);

/* Opens every module of a folder, and gives the contents of its index. */
const char *index_of_folder(registry *known, const char *folder);

/* The type of this name, or NULL. */
const node_type *find_node_type(const registry *known, const char *name);

/* The module that states this name, or else has it as its file's; or NULL. */
const module *find_plugin(const registry *known, const char *name);

/* Opens its module. NULL if that fails. */
const oro_codec *open_codec(const codec_entry *entry);

#endif
