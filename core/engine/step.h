/* A step is a prepared node: one of the graph's, or one that the engine puts between them to
 * resample, to mask, or to stand for a number. */
#ifndef ENGINE_STEP_H
#define ENGINE_STEP_H

#include "base/table.h"
#include "engine/memory.h"
#include "graph/graph.h"
#include "plugin/registry.h"

#include <stdatomic.h>

/* Samples that exist whole, in memory or in a file. */
typedef struct {
    bool exists;
    oro_rect rect;
    const float *samples; /* NULL if they were spilled */
    int spill;
} store;

/* One output of a step. */
typedef struct result {
    oro_port port;
    struct step *maker;
    int32_t index;                   /* among the maker's outputs */
    LIST(struct result *) resampled; /* the same on other grids */
    digest key;
    store stored;
    bool is_needed_whole;
    bool needs_range, has_range;
    float low, high;
    struct {
        uint64_t epoch;
        int32_t number;
    } in_program;
} result;

typedef struct {
    oro_port port;
    result *source; /* as the graph names it; NULL if unconnected or a number */
    result *from;   /* the same on the port's grid; NULL if unconnected */
} input;

typedef struct step {
    oro_node node; /* first, since services get a pointer to it */
    struct engine *engine;
    const graph_node *origin; /* the node that it is, or works for */
    const node_type *type;
    void *self;
    input *inputs;
    result *results;
    int32_t result_count;
    result *first_output; /* what other nodes get as that: results[0], or its masked version */
    size_t order;
    digest key;
    enum { PREPARING, PREPARED, BUILDING, BUILT } phase;

    string_list files_read;
    LIST(struct output_file *) files_written;
    table files_by_name;
    int64_t tile_count; /* among the files written */
    LIST(const codec_entry *) codecs;
    LIST(oro_stream *) streams;
    owner memory;          /* what it allocated from build on, and its stored rasters */
    owner prepared_memory; /* stays, since other steps' ports may point into it */

    /* The plan. */
    bool is_selected; /* a writer whose inputs this run provides for */
    bool is_writing;  /* and that has something to write */
    bool is_needed, is_cached, is_kept;
    int32_t reach;   /* the widest sum of halos around it */
    size_t last_use; /* the place in the order after which nothing reads it */

    _Atomic(struct program *) program;
    uint64_t program_epoch;
    _Atomic int64_t nanoseconds;
} step;

static inline step *step_of(oro_node *node)
{
    return (step *)node;
}

/* Whether it is one of the graph's nodes, and not the engine's. */
static inline bool is_graph_step(const step *one)
{
    return one->type == one->origin->type;
}

static inline bool makes_blocks(const step *one)
{
    return one->type->declared.block || one->type->declared.row;
}

static inline bool is_raster(const oro_port *port)
{
    return port->type & ORO_RASTER;
}

static inline bool is_writer(const step *one)
{
    return one->files_written.count || (!one->type->module && !one->result_count);
}

static inline double raster_bytes(const result *raster)
{
    const oro_grid *grid = &raster->maker->node.grid;
    return (double)grid->width * (double)grid->height * raster->port.channels * sizeof(float);
}

/* The engine's own steps. */
extern const oro_node_type resample_step, mask_step, number_step;

#endif
