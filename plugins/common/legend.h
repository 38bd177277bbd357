/* For nodes whose child elements each name a layer, and say where it lies. */
#ifndef COMMON_LEGEND_H
#define COMMON_LEGEND_H

#include <orograph/kit/palette.h>
#include <orograph/math.h>
#include <stdbool.h>

enum { MOST_LAYERS = 256 };

/* The names and colors of a node's first output, while prepare collects them. */
typedef struct {
    oro_node *node;
    const char **names;
    oro_color *colors;
} legend;

static inline legend legend_begin(oro_node *node, int64_t count)
{
    if (count > MOST_LAYERS)
        oro_fail(node, "has %lld layers, but the limit is %d", (long long)count, MOST_LAYERS);
    const legend list = {node, oro_alloc(node, count, sizeof(char *)),
                         oro_alloc(node, count, sizeof(oro_color))};
    node->out[0]->channels = 0;
    node->out[0]->names = list.names;
    node->out[0]->colors = list.colors;
    return list;
}

/* A layer's name may become part of a file's. */
static inline bool has_slash_or_control(const char *name)
{
    for (; *name; name++)
        if (*name == '/' || *name == '\\' || (unsigned char)*name < ' ' || *name == 0x7f)
            return true;
    return false;
}

/* Adds a layer. Its color may be absent. */
static inline void legend_add(const legend *list, const char *name, oro_color color)
{
    const int32_t position = list->node->out[0]->channels++;
    if (!*name)
        oro_fail(list->node, "layer %d needs a \"name\" that is not empty", position + 1);
    if (has_slash_or_control(name))
        oro_fail(list->node, "the name of layer %d may hold no slash or control character",
                 position + 1);
    for (int32_t k = 0; k < position; k++)
        if (strcmp(list->names[k], name) == 0)
            oro_fail(list->node, "two layers are named \"%s\"; rename one", name);
    list->names[position] = name;
    list->colors[position] = oro_given(color.r) ? color : swatch_for(name, position);
}

/* Refuses a list of two numbers that are the wrong way round. */
static inline void require_rising(oro_node *node, const char *name, oro_numbers pair)
{
    if (pair.count == 2 && pair.values[0] > pair.values[1])
        oro_fail(node, "\"%s\" must give the low end first: write \"%g %g\"", name, pair.values[1],
                 pair.values[0]);
}

#endif
