/* One shared object with its variants for other instruction sets. */
#ifndef PLUGIN_MODULE_H
#define PLUGIN_MODULE_H

#include "base/digest.h"
#include "plugin/cpu.h"
#include "plugin/node_type.h"

typedef struct module {
    const char *path;   /* of the baseline file, FAMILY.so */
    const char *loaded; /* the file that was opened, or NULL */
    bool was_tried;
    LIST(const node_type *) nodes;
    LIST(const oro_codec *) codecs;
    bool has_digest;
    digest binaries;
} module;

/* Limits the variants that are opened from now on. */
void use_isa(isa most);
isa chosen_isa(void);

/* Whether a file is named like FAMILY.avx2.so. */
bool is_variant(const char *file);

/* Opens the best variant, once. A file that is no plugin, or is too new, gets a warning. */
bool module_open(module *plugin);

/* The file being opened at this moment, or NULL, for the message after a crash. */
const char *module_being_opened(void);

/* All of its variants that exist. */
string_list module_files(const module *plugin);

/* A hash of those files. */
digest module_digest(module *plugin);

#endif
