/* What orograph.h keeps opaque: a graph. */
#ifndef API_GRAPH_H
#define API_GRAPH_H

#include "api/context.h"
#include "base/inputs.h"
#include "compute/scratch.h"

enum { MOST_IDLE_READINGS = 16, MOST_IDLE_SCRATCH = 64 };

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
    const char *unpinned;  /* the id that orograph_pin is at work on; not from malloc */
} graph_settings;

typedef struct {
    int32_t work;
    double seconds;
} node_work;

/* The graph as it was loaded, until a setting or a file changes. */
typedef struct {
    int32_t holders; /* the graph while it is current, and each caller that saw it last */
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
    orograph_diagnostic **diagnostics; /* of the check */
    size_t diagnostic_count;
    node_work *work; /* by a node's index */
    orograph_outline *outline;
    orograph_node *nodes;            /* of that, by index */
    digest idle[MOST_IDLE_READINGS]; /* keys of evaluations that wait in the cache */
    size_t idle_count;
} revision;

/* One thread's calls on a graph. What it holds lasts until that thread's next. */
typedef struct caller {
    call calling; /* first, since frames point to it */
    struct caller *next;
    const void *thread;
    diagnostic_log log;
    arena memory;
    revision *seen;
    lru_entry *reading;  /* pins the evaluation that it reads */
    step *geometry;      /* the part of that one's reader which holds what it was given */
    evaluation *written; /* holds the run that it committed */
} caller;

struct orograph_graph {
    orograph_context *context;
    const char *file, *opened_in; /* as it was given, and the current folder then */
    graph_settings settings;
    input_files inputs;
    revision *now; /* or NULL */
    orograph_observer observer;
    pthread_mutex_t observers_turn;

    /* A call holds `turn` but while it computes a window. A change waits for those to be done. */
    pthread_mutex_t turn, windows_lock;
    pthread_cond_t windows_done;
    int32_t windows;
    _Atomic(caller *) callers; /* only grows, so that a signal handler can go through it */
    caller first_caller, *last_caller;
    scratch_stack idle_scratch[MOST_IDLE_SCRATCH];
    int32_t idle_scratch_count;

    evaluation *measuring; /* of the node that gives the world, while loading */
    evaluation *writing;
    enum { RUN_PLANNED, RUN_COMPUTED, RUN_COMMITTED } stage;
    orograph_run *run;
    stamp_list leftovers; /* tiles to remove at its commit */
    unfinished_files unfinished;
};

/* Waits for its turn, forgets what this thread's last call gave, and clears up after a failure. */
orograph_status call_on_graph(orograph_graph *handle, void (*work)(void *data), void *data);

static inline caller *this_caller(void)
{
    return (caller *)current_frame()->call;
}

/* Lets other calls go on until undo(back) or a failure. The revision may be dropped after that. */
void give_way(orograph_graph *handle, oro_cleanup *back);

/* Until no call that gave way is still computing. */
void wait_for_windows(orograph_graph *handle);

/* Unpins what a caller reads. One that is spoiled is not read again. */
void let_reading_go(orograph_graph *handle, caller *own, bool is_spoiled);

/* Makes a caller hold a revision, or none, with the diagnostics of its check. */
void see_revision(caller *own, revision *next);

/* After a change. */
void drop_revision(orograph_graph *handle);

/* Loads the graph if it has changed, except within a run. It need not be valid. */
revision *current_revision(orograph_graph *handle);

/* The same, but fails the call unless it is valid. */
revision *valid_revision(orograph_graph *handle);

/* The port that a caller names; fails the call unless its node is sound. */
edge sound_port(const revision *now, const char *name);

/* These need no frame. */
void retire_revision(orograph_graph *handle);
void free_settings(graph_settings *settings);
void end_run(orograph_graph *handle);

/* As end_run, but leaves it to the caller to free the evaluation; NULL if the revision will. */
evaluation *hand_over_run(orograph_graph *handle);

/* From malloc, with a terminator; or dies. */
char *copy_of(const char *bytes, size_t length);

/* The setting of that name in a list, to which it is added if need be. */
named_setting *setting_named(named_setting **list, const char *name);

/* Has settings.text, unless that fails with a complaint. */
bool read_own_text(orograph_graph *handle, const char *file);

/* Notes what an evaluation has done with each node. */
void record_work(revision *now, evaluation *run);

#endif
