/* Finding a layer by its name. */
#ifndef COMMON_LAYER_NAMES_H
#define COMMON_LAYER_NAMES_H

#include <orograph/plugin.h>

static inline const char *layer_names(oro_node *node, const oro_port *in)
{
    const char *list = in->names[0];
    for (int32_t k = 1; k < in->channels; k++)
        list = oro_format(node, "%s, %s", list, in->names[k]);
    return list;
}

/* Fails if the input `port` has none of that name. */
static inline int32_t find_layer(oro_node *node, const char *port, const oro_port *in,
                                 const char *name)
{
    for (int32_t k = 0; k < in->channels; k++)
        if (strcmp(in->names[k], name) == 0)
            return k;
    if (in->kind == ORO_KIND_NORMAL && strcmp(name, "y") == 0) /* whichever way it points */
        return 1;
    oro_fail(node, "\"%s\" has no layer \"%s\"; choose one of %s", port, name,
             layer_names(node, in));
}

#endif
