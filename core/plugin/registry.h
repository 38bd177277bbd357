/* Finds nodes and codecs by name, opening only the modules that are needed.
 *
 * A folder's file "index" says what its modules hold. A module outside the index is opened. */
#ifndef PLUGIN_REGISTRY_H
#define PLUGIN_REGISTRY_H

#include "plugin/module.h"

/* Adds the given folders, those of OROGRAPH_PLUGIN_PATH, and orograph's own. */
void registry_start(const string_list *folders);

/* Opens one file as a module, in place of any other of its file name. Call it before the start. */
module *registry_add_file(const char *path);

/* Forgets everything, before the arena is reset. */
void registry_reset(void);

/* The type of this name, or NULL. */
const node_type *find_node_type(const char *name);

/* Sorted. */
string_list node_type_names(void);

/* What is known of a codec before its module is opened. */
typedef struct {
    const char *name, *extensions, *signatures;
    uint32_t reads, writes;
    module *module;
} codec_entry;

typedef LIST(const codec_entry *) codec_list;
const codec_list *codec_entries(void);

/* Opens its module. NULL if that fails. */
const oro_codec *open_codec(const codec_entry *entry);

/* The contents of an index of a folder. */
const char *index_of_folder(const char *folder);

#endif
