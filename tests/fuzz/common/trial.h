/* Runs one real node on files in memory, and comes back if it fails. */
#ifndef FUZZ_TRIAL_H
#define FUZZ_TRIAL_H

#include "fuzz.h"
#include "graph/graph.h"

typedef struct {
    slice contents;
    int64_t size; /* if it is greater than that of the contents, they repeat; else 0 */
} fake_file;

/* A way to use a node. Keep it in a static, so that its element is parsed only once. */
typedef struct {
    const char *element; /* as a graph would have it */
    const char *codec;   /* the name of the one that reads its file */
    const oro_georef *ground;
    bool is_only_prepared;
    const graph_node *bound;
} usage;

typedef struct {
    fake_file file;
    const char *attribute, *text; /* a text or file attribute to replace, and its value; or NULL */
    const char *child;   /* the name of the elements whose last has that attribute; or NULL */
    const char *sidecar; /* how the name of a file ends that has the same contents; or NULL */
} trial;

/* Prepares and builds the node, then takes its geometry or the corners of its rasters. */
void try_node(usage *how, const trial *with);

#endif
