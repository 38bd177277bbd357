/* One computation of a graph, and what those of a context share. */
#ifndef COMPUTE_EVALUATION_H
#define COMPUTE_EVALUATION_H

#include "base/staging.h"
#include "compute/pool.h"
#include "compute/step.h"

typedef struct runtime {
    registry plugins;
    budget memory;
    lru cache;      /* results, tiles and idle evaluations */
    bool remembers; /* whether that holds them for later evaluations */
    pool threads;
    const oro_host *host;
    int32_t block;            /* samples a side; 0 to choose */
    const char *cache_folder; /* or NULL */
    uint64_t cache_size;      /* of that folder; 0 for the default */
} runtime;

static inline bool has_cache(const runtime *shared)
{
    return shared->cache_folder || shared->remembers;
}

/* Files that must not outlive the process, even if it ends within a call. */
typedef struct {
    staging outputs;
    _Atomic(const char *) cache_entry;
} unfinished_files;

/* A file that a node declared it would write. */
typedef struct output_file {
    const char *name; /* within the output folder */
    const char *path; /* from place_outputs on */
    step *writer;
    bool is_tile;
    int64_t tile; /* its number among the writer's tiles */
    bool is_ours; /* to write in this run */
    bool was_created;
    bool has_key, is_current; /* its writer asked whether it is current, and the answer */
    digest key;               /* of what it is then made from */
    digest contents;          /* if files are measured */
    bool has_grid;
    oro_grid grid;
    double low, high; /* what 0 and full scale stand for; both 0 in a file without a scale */
} output_file;

typedef struct {
    step *about;
    const char *message;
} step_warning;

/* The graph in a world with other samples. */
typedef struct {
    oro_grid world;
    step **of_node; /* NULL where it has not been asked for */
} draft;

typedef struct evaluation {
    digest identity;
    runtime *runtime;
    const graph *graph;
    unfinished_files *unfinished;
    arena memory;
    oro_grid world; /* the graph's, or another chunk of it */

    step_list steps;             /* each after those that it reads */
    step_list all_steps;         /* also the broken ones */
    step **of_node;              /* by a graph node's index; NULL where it is broken or left out */
    table own_types;             /* of the steps that the host adds */
    pthread_mutex_t lock;        /* of the steps' streams, cleanups and warnings */
    LIST(step_warning) warnings; /* given from build on */

    LIST(draft *) drafts;
    draft *draft; /* whose steps are being prepared, or NULL */

    stamp_list inputs; /* each file that a node reads or looked for */
    table inputs_by_path;
    const char *changed_input; /* one of those that was saved meanwhile, or NULL */

    orograph_write_options options;
    LIST(output_file *) outputs;
    table outputs_by_name;

    step *reader;       /* that stands for the caller of a read, or NULL */
    bool reads_in_part; /* a window, a shard's tiles, or those that an edit touched */
    bool is_reused;     /* by a later read, for which its built steps count as cached */
    bool keeps_for_edits;
    atomic_bool has_spare_entries;
    _Atomic uint64_t tiles_made[1024]; /* lately, of nodes' own: a part of each key */
    bool has_added_to_cache, is_cache_unwritable;

    pthread_mutex_t compiling;
    uint64_t program_epoch; /* tells one compilation's marks from earlier ones */
} evaluation;

#endif
