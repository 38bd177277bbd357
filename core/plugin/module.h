/* One shared object with its variants for other instruction sets, or a plugin within the program.
 */
#ifndef PLUGIN_MODULE_H
#define PLUGIN_MODULE_H

#include "base/stamp.h"
#include "plugin/cpu.h"
#include "plugin/node_type.h"

/* What a context's modules share. The lock guards them all, and the arena holds them. */
typedef struct {
    pthread_mutex_t lock;
    arena memory;
    isa set; /* the widest whose variants are opened */
} module_host;

typedef struct module {
    module_host *host;
    const char *path;   /* of the baseline file, FAMILY.so */
    const char *family; /* FAMILY */

    /* Set by module_open. */
    bool was_tried;
    const char *loaded; /* the file that was opened, or NULL */
    const char *name, *version;
    uint32_t abi;
    LIST(const node_type *) nodes;
    LIST(const oro_codec *) codecs;
    stamp_list files; /* all of its variants, as they were then */

    bool has_digest;
    digest binaries;
} module;

/* Whether a file is named like FAMILY.avx2.so. */
bool is_variant(const char *file);

/* In the host's arena, which must be the thread's. */
module *new_module(module_host *host, const char *path);
module *new_linked_module(module_host *host, const oro_plugin *offered);

/* Opens the best variant, once. A file that is no plugin, or is too new, gets a warning. */
bool module_open(module *plugin);

/* The file that this thread is opening, or NULL, for the message after a crash. */
const char *module_being_opened(void);

/* A hash of an open module's files; or, if they are no longer what was loaded, a unique one. */
digest module_digest(module *plugin);

#endif
