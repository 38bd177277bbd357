/* What the host knows of a type of node. */
#ifndef PLUGIN_NODE_TYPE_H
#define PLUGIN_NODE_TYPE_H

#include "base/text.h"

typedef LIST(const oro_attr *) attr_list;

/* A node type in this host's layout, whatever the age of its plugin. */
typedef struct {
    oro_node_type declared; /* the names in its tables have hyphens */
    struct module *module;  /* NULL for the host's own steps */
    attr_list inputs, outputs;
    attr_list host_attrs; /* those that the host adds, `id` first */
    orograph_type described;
} node_type;

/* Copies a declaration into this host's layout. The host's own types have no owner or family. */
const node_type *adopt_node_type(const oro_node_type *declared, struct module *owner,
                                 const char *family);

/* The row of a table with this name, other than an output; or NULL. */
const oro_attr *find_attr(const oro_attr *attrs, uint32_t count, const char *name);

/* A table that belongs to no plugin, as the library's users see it. */
const orograph_type *describe_table(const char *name, const char *doc, const oro_attr *rows,
                                    uint32_t count);

#endif
