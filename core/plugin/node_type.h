/* What the host knows of a type of node. */
#ifndef PLUGIN_NODE_TYPE_H
#define PLUGIN_NODE_TYPE_H

#include "base/text.h"

typedef LIST(const oro_attr *) attr_list;

/* A node type in this host's layout, whatever the age of its plugin. */
typedef struct {
    oro_node_type declared; /* the names in its tables have hyphens */
    struct module *module;  /* NULL for the engine's own steps */
    attr_list inputs, outputs;
    attr_list host_attrs; /* those that the host adds, `id` first */
} node_type;

/* Copies a declaration into this host's layout. */
const node_type *adopt_node_type(const oro_node_type *declared, struct module *owner);

/* The row of a table with this name, other than an output; or NULL. */
const oro_attr *find_attr(const oro_attr *attrs, uint32_t count, const char *name);

/* Copies a struct that starts with its size, with zeros for what an older one lacks. */
void copy_sized(void *into, size_t size, const void *from);

/* "heightmap", or "heightmap or layers" for several bits. */
const char *type_names(uint32_t types);
string_list type_name_list(uint32_t types);

/* The type bit of such a name, or 0. */
uint32_t type_named(const char *name);

#endif
