/* A graph file, checked and with its sub-graphs expanded. */
#ifndef GRAPH_GRAPH_H
#define GRAPH_GRAPH_H

#include "base/digest.h"
#include "graph/grid.h"
#include "graph/xml.h"
#include "plugin/node_type.h"

/* An attribute that names another node's output, or gives a number in its place. */
typedef struct {
    const oro_attr *attr;
    const char *typed;       /* as written; NULL if it is unconnected */
    struct scope *scope;     /* in which that name has its meaning */
    struct graph_node *from; /* NULL for a number, and for like="world" */
    int32_t port;
    bool is_number;
    double number;
} edge;

typedef struct graph_node {
    const char
        *id; /* with its <use>s in front, as "isle/hills"; "write:12" for one that has none */
    subject about;
    const node_type *type; /* NULL if it is unknown */
    void *self;            /* the type's own struct, filled in */
    uint64_t seed;
    digest attributes; /* of the values and children, without file names */
    string_list files; /* that attributes name for reading */
    LIST(edge) inputs; /* by port */
    edge mask, like;
    edge home; /* the `like` of a <use> around it, which stands in for the world */
    grid_request own_grid;
    bool is_broken; /* an error about it, or about what it reads, has been reported */
    size_t index;   /* in graph.nodes */
} graph_node;

/* An <output> of the outermost file. */
typedef struct {
    const char *name;
    edge source;
} graph_output;

typedef struct {
    oro_grid world;
    uint64_t seed;
    const element *root;      /* of the outermost file, or NULL if that is unreadable */
    LIST(graph_node *) nodes; /* each after those that it reads */
    LIST(graph_output) outputs;
    LIST(attribute) params;   /* of the outermost file, with their values */
    string_list files;        /* the graph files */
    string_list sought_files; /* where a missing sub-graph was expected first */
} graph;

typedef struct {
    const char *file;
    const char *contents;       /* in place of the file's, or NULL */
    string_list defines;        /* NAME=VALUE */
    string_list includes;       /* folders */
    const char *seed, *samples; /* or NULL */
    /* Gives the grid of a node without inputs, for <world like>. */
    bool (*measure)(graph_node *node, const oro_grid *world, oro_grid *grid);
} load_request;

/* Reports every error. Nodes that an error touches are marked as broken; the rest can be used. */
graph *load_graph(const load_request *request);

/* Looks in `folder`, then in the -I folders, then in the installed library. NULL if in none. */
const char *find_graph_file(const char *name, const char *folder, const string_list *includes);

/* Only parses a graph file. NULL after a complaint. */
const element *read_graph_file(const char *path, const subject *wanted_by);

/* Complains that an edge brings `given` (type bits), which its input does not take. */
void complain_of_type(const graph_node *node, const edge *input, uint32_t given);

#endif
