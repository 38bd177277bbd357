/* What orograph.h keeps opaque: a graph. */
#ifndef API_GRAPH_H
#define API_GRAPH_H

#include "api/context.h"
#include "base/inputs.h"
#include "compute/scratch.h"

enum { MOST_IDLE_READINGS = 16 };

/* One of many under their names. All is from malloc, and `value` is NULL once it is taken back. */
typedef struct named_setting {
    struct named_setting *next;
    char *name, *value;
    size_t length;
    char *folder; /* of a parameter: the current one when it was set */
} named_setting;

/* What the caller has set. Each string is from malloc, or NULL. */
typedef struct {
    char *text;
    size_t length;
    file_stamp read_from; /* has no path if the caller gave the text */
    char *seed, *samples;
    named_setting *params, *sub_graphs;
    named_setting *arrays; /* each value is a given_array, with all that it points to */
    char *writers, *off;   /* each id ends with a NUL, and an empty one ends the list */
} graph_settings;

typedef struct {
    int32_t work;
    double seconds;
} node_work;

/* The graph as it was loaded, until a setting or a file changes. */
typedef struct {
    arena memory;
    bool is_complete;
    digest identity;
    const char *working_folder; /* from which its file names are seen */
    const load_request *request;
    graph *loaded;
    const string_list *writers; /* or NULL for all */
    evaluation *checked;        /* has every sound node prepared */
    bool has_run_checked;       /* an evaluation runs only once */
    bool is_valid, has_keys;
    size_t diagnostic_count;
    node_work *work; /* by a node's index */
    orograph_outline *outline;
    orograph_node *nodes;            /* of that, by index */
    digest idle[MOST_IDLE_READINGS]; /* keys of evaluations that wait in the cache */
    size_t idle_count;
} revision;

struct orograph_graph {
    orograph_context *context;
    const char *file, *opened_in; /* as it was given, and the current folder then */
    graph_settings settings;
    input_files inputs;
    revision now;

    pthread_mutex_t lock;
    call calling;
    diagnostic_log log;
    arena call_memory;
    scratch_stack scratch;

    lru_entry *reading;    /* pins the evaluation of the last read */
    step *geometry;        /* the part of its reader that holds what a read of geometry gave */
    evaluation *measuring; /* of the node that gives the world, while loading */
    evaluation *writing;
    enum { RUN_PLANNED, RUN_COMPUTED, RUN_COMMITTED } stage;
    orograph_run *run;
    stamp_list leftovers; /* tiles to remove at its commit */
    unfinished_files unfinished;
};

/* Waits for its turn, forgets what the last call gave, and clears up after a failure. */
orograph_status call_on_graph(orograph_graph *handle, void (*work)(void *data), void *data);

/* Loads the graph if it has changed, except within a run. It need not be valid. */
revision *current_revision(orograph_graph *handle);

/* The same, but fails the call unless it is valid. */
revision *valid_revision(orograph_graph *handle);

/* The port that a caller names; fails the call unless its node is sound. */
edge sound_port(const revision *now, const char *name);

/* These need no frame. */
void drop_revision(orograph_graph *handle);
void end_run(orograph_graph *handle);
void free_settings(graph_settings *settings);

/* The setting of that name in a list, to which it is added if need be. */
named_setting *setting_named(named_setting **list, const char *name);

/* Has settings.text, unless that fails with a complaint. */
bool read_own_text(orograph_graph *handle, const char *file);

/* Notes what an evaluation has done with each node. */
void record_work(revision *now, evaluation *run);

#endif
