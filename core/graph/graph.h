/* A graph file, checked and with its sub-graphs expanded. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "base/stamp.h"
#include "base/xml.h"
#include "graph/grid.h"
#include "plugin/registry.h"

/* An attribute that names another node's output, or gives a number in its place. */
typedef struct {
    const oro_attr *attr;
    const char *typed;       /* as written; NULL if it is unconnected */
    struct scope *scope;     /* in which that name has its meaning */
    struct graph_node *from; /* NULL for a number, and for like="world" */
    int32_t port;
    bool is_number;
    double number;
    const struct binding *off; /* it ends at an element that is switched off; or NULL */
    const oro_grid *draft;     /* the world of a draft, if it is read there; or NULL */
} edge;

typedef struct graph_node {
    const char
        *id; /* with its <use>s in front, as "isle/hills"; "write:12" for one that has none */
    subject about;
    const node_type *type; /* NULL if it is unknown */
    void *self;            /* the type's own struct, filled in; a step works on a copy */
    uint64_t seed;
    digest attributes; /* of the values and children, without file names */
    string_list files; /* that attributes name for reading */
    bool has_pattern;  /* in place of such a name */
    LIST(edge) inputs; /* by port */
    edge mask, like;
    edge home; /* the `like` of a <use> around it, which stands in for the world */
    grid_request own_grid;
    LIST(edge *) severed; /* of a pinned node: those that it would have if it were free */
    const char *pin;      /* the file, or NULL. Its type then reads that, and has its outputs. */
    bool is_dormant;      /* only pinned nodes would read it, so its faults are not the graph's */
    bool is_broken;       /* an error about it, or about what it reads, has been reported */
    size_t index;         /* in graph.nodes */
} graph_node;

/* A node's edges: its inputs, then the host's. */
static inline size_t edge_count(const graph_node *node)
{
    return node->inputs.count + 3;
}

static inline edge *edge_at(const graph_node *node, size_t i)
{
    const edge *const others[] = {&node->mask, &node->like, &node->home};
    return (edge *)(i < node->inputs.count ? &node->inputs.items[i]
                                           : others[i - node->inputs.count]);
}

/* A <param> of the outermost file. */
typedef struct {
    oro_attr declared;
    const char *value; /* NULL after an error */
} graph_param;

typedef struct {
    oro_grid world;
    const oro_georef *frame;       /* where <world like> puts it on Earth, or NULL */
    const graph_node *world_giver; /* the node that <world like> names, or NULL */
    uint64_t seed;
    double sea_level;                /* NaN if <world> states none */
    const element *root;             /* of the outermost file, or NULL if that is unreadable */
    const struct scope *top;         /* its names, or NULL if its nodes could not be made out */
    LIST(graph_node *) nodes;        /* each after those that it reads */
    LIST(graph_node *) switched_off; /* with only an id, a subject and, but for a <use>, a type */
    LIST(graph_param) params;
    string_list files; /* the graph files, the outermost first */
    stamp_list sought; /* each place where a sub-graph was looked for */
} graph;

typedef struct {
    const char *name, *value;
    const char *folder; /* from which a file name in it is seen */
} param_setting;

typedef LIST(param_setting) setting_list;

/* What the caller gives an <input>. Its samples have no gaps. */
typedef struct {
    const char *name;
    orograph_array array;
    int32_t channels;
    digest contents;
} given_array;

/* What the caller gives in place of a sub-graph's file. */
typedef struct {
    const char *path; /* resolved */
    text contents;
} given_text;

typedef struct {
    const registry *plugins;
    const char *file;
    text contents;
    setting_list params;
    LIST(const given_array *) arrays;
    LIST(given_text) sub_graphs;
    string_list off;            /* the ids of nodes that must not run */
    string_list includes;       /* folders */
    const char *seed, *samples; /* or NULL */
    const char *unpinned;       /* the id of a node whose pin is passed over, or NULL */
    bool stamps_exactly;        /* as in stamp_file */
} load_request;

/* Loading has two halves, since <world like> needs a node's grid, which only preparing tells. */
typedef struct {
    struct loader *loader;
    graph_node *world_giver; /* or NULL; the caller marks it as broken if it cannot be prepared */
    oro_grid world;          /* in which to prepare it; the caller replaces that with its grid */
    const oro_georef *frame; /* the caller sets it to that node's */
} half_loaded;

/* They report every error. Nodes that one touches are marked as broken; the rest can be used. */
half_loaded begin_loading(const load_request *request);
graph *finish_loading(const half_loaded *begun);

/* The node and port that a caller's name stands for, as orograph.h describes it; or dies. */
edge find_port(const graph *loaded, const char *name);

/* A node that reads every output of the node or <use> with that id, and saves them; or dies. */
graph_node *bind_pin_writer(const graph *loaded, const char *id, const char *file);

/* Has it save one of its inputs once more, as the draft of a world has it. */
void add_draft_to_pin(graph_node *writer, size_t port, const oro_grid *world);

/* As orograph_evaluate describes it; or dies. */
const char *evaluate_within(const graph *loaded, const char *use, const char *written);

/* As orograph_find_names describes it. It needs no frame. */
orograph_status find_names(const char *written,
                           void (*each)(void *user, int64_t offset, int64_t length), void *user);

/* Looks in `folder`, then in the include folders, then in the installed library. NULL if in none.
 * `user`, the file that asks, is found only if no other has the name. Each place tried is stamped.
 * `user` and `tried` may be NULL. */
const char *find_graph_file(const load_request *request, const char *name, const char *folder,
                            const char *user, stamp_list *tried);

/* The text that the request has for that file, or else the file's. False after a complaint. */
bool read_graph_text(const load_request *request, const char *path, const subject *wanted_by,
                     text *contents);

/* The root of a graph's text, or NULL after a complaint. */
const element *parse_graph(const char *path, const text *contents);

/* What a <use> of that graph takes and gives. */
const orograph_type *describe_graph(const element *root, const char *name);

/* Complains that an edge brings `given` (type bits), which its input does not take. */
void complain_of_type(const graph_node *node, const edge *input, uint32_t given);

/* Complains that an edge brings a mask to an input that needs ground. */
void complain_of_mask(const graph_node *node, const edge *input);

#endif
