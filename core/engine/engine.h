/* Runs a graph: prepare its nodes, plan, then build them in order while writers pull blocks. */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "base/table.h"
#include "engine/step.h"

typedef struct {
    const char *out_folder;
    int32_t threads;     /* 0 asks make's jobserver, or else the machine */
    int32_t block;       /* samples a side; 0 lets the engine choose */
    uint64_t memory;     /* bytes; 0 for most of what there is */
    const char *cache;   /* a folder, or NULL */
    uint64_t cache_size; /* bytes; 0 for the default */
    string_list only;    /* ids of the writers to run; empty for all */
    bool is_shared_stage;
    int32_t shard, shards;  /* from 1; both 0 for a whole run */
    bool measures_time;     /* of each step */
    bool measures_outputs;  /* the hash and range of each file */
    bool caches_everything; /* every raster of a modest size, so that an edit redoes the least */
} run_options;

/* A file that a node declared it would write. */
typedef struct output_file {
    const char *name; /* within the output folder */
    const char *path;
    step *writer;
    bool is_tile;
    int64_t tile; /* its number among the writer's tiles */
    bool is_ours; /* to write in this run */
    bool was_created;
    digest contents; /* if outputs are measured */
    bool has_grid;
    oro_grid grid;
    double low, high; /* what 0 and full scale stand for; both 0 in a file without a scale */
} output_file;

typedef struct engine {
    const graph *graph;
    run_options options;
    LIST(step *) steps; /* each after those that it reads */
    step **of_node;     /* by a graph node's index; NULL where it is broken */
    table outputs_by_path;
    table resolved_folders;
    table own_types; /* of the steps that the engine adds */
    LIST(output_file *) outputs;
    bool has_added_to_cache, is_cache_unwritable;
} engine;

/* Prepares every sound node and reports every error, without computing. A node of the caller's
 * own (with no module and no outputs) that is added to the graph first counts as a writer. */
engine *engine_prepare(const graph *checked, const run_options *options);

/* For load_request.measure. */
bool engine_measure(graph_node *node, const oro_grid *world, oro_grid *grid);

/* Applies --only, --stage and --shard, which sets each output's is_ours. To list the files, a
 * shard takes the shared stage as done. */
void engine_select(engine *run, bool is_for_listing);

/* Which of so many shards writes a tile, from 1. */
int32_t shard_of(const output_file *tile, int32_t shards);

/* After engine_select: computes the outputs, which then wait for commit_staged_files. */
void engine_run(engine *run);

/* After the commit: tells later shards that the shared stage is done, and trims the cache. */
void engine_finish(engine *run);

/* The files that the graph reads, its own included, each once. */
string_list engine_inputs(const engine *run);

#endif
