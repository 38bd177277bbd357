/* A step is a prepared node: one of the graph's, or one that the host puts between them to
 * resample, to mask, or to stand for a number. */
#ifndef COMPUTE_STEP_H
#define COMPUTE_STEP_H

#include "base/lru.h"
#include "graph/graph.h"
#include "os/os.h"

#include <stdatomic.h>

/* Samples that exist whole, in memory or in a file. */
typedef struct {
    bool exists;
    oro_rect rect;
    const float *samples; /* NULL if they were spilled */
    bool is_spilled;
    os_file spill;
} store;

/* One output of a step. */
typedef struct result {
    oro_port port;
    struct step *maker;
    int32_t index;                   /* among the maker's outputs */
    LIST(struct result *) resampled; /* the same on other grids */
    struct result *replacement;      /* what other nodes get in its place, or NULL */
    digest key;
    store stored;
    lru_entry *entry; /* that holds its samples or geometry in place of its maker; or NULL */
    bool is_needed_whole;
    bool is_made_by_area;  /* by parts of its maker, for the links that are read so */
    bool depends_on_chunk; /* on where an endless world's grid lies */
    bool needs_range, has_range;
    float range[2];
    struct {
        uint64_t epoch;
        int32_t number;
    } in_program;
} result;

typedef struct {
    int32_t number;
    bool is_shared; /* among the chunks of an endless world, as in oro_grid_on_shared_level */
} detail_level;

static inline oro_grid grid_on(oro_grid finest, detail_level level)
{
    return (level.is_shared ? oro_grid_on_shared_level : oro_grid_on_level)(finest, level.number);
}

typedef struct {
    oro_port port;
    result *source; /* as the graph names it; NULL if unconnected or a number */
    result *from;   /* the same on the port's grid and level; NULL if unconnected */
    int32_t number;
    detail_level level;
    bool is_draft;   /* `source` is then of the draft's world */
    bool is_by_area; /* geometry that is made for the reader's area */
    atomic_bool was_read_in_build;
} input;

typedef struct step {
    oro_node node; /* first, since services get a pointer to it */
    struct evaluation *run;
    const graph_node *origin; /* the node that it is, or works for */
    const node_type *type;
    void *self;
    const void *prepared_self; /* a copy for its parts, if it can have any */
    input *inputs;
    LIST(input *) links; /* those that are connected, then their other levels and drafts */
    result *results;
    int32_t result_count;
    size_t order;

    bool is_on_shared_level;
    struct step *finest;   /* the same on level 0 */
    struct step **levels;  /* of that one: the same by level, where it has been asked for */
    struct step *original; /* of a part; otherwise NULL */
    struct step *parts, *next_part; /* that made its geometry inputs for it */

    digest key;            /* of the two below, and of all its inputs */
    digest setting_key;    /* its type, code, grid and seed */
    digest attributes_key; /* with its files and numbers */
    bool has_region_keys;
    bool depends_on_files;  /* itself or upstream */
    int32_t buffers_needed; /* about, to compute a block of it: its Sethi-Ullman number */
    enum { PREPARING, PREPARED, BUILDING, BUILT } phase;

    struct put_off *put_off; /* from prepare_or_put_off */
    string_list files_read;
    table reads_by_path;
    LIST(struct output_file *) files_written;
    table files_by_name;
    int64_t tile_count; /* among the files written */
    LIST(const codec_entry *) codecs;
    LIST(oro_stream *) streams;
    oro_cleanup *cleanups; /* from oro_defer_to_end */
    owner memory;          /* what it allocated from build on, and its stored rasters */
    owner prepared_memory; /* stays, since other steps' ports may point into it */

    /* The plan. */
    enum {
        NOT_ASKED,      /* no writer, or one that is left out or up to date */
        LEFT_TO_OTHERS, /* all its files are other shards' */
        PROVIDED_FOR,   /* the same, but this run caches what it will need */
        WRITING
    } duty;
    enum { NOT_NEEDED, TO_COMPUTE, FROM_CACHE } work;
    bool is_split;    /* its blocks are those of parts, each built for a square of the grid */
    bool is_kept;     /* its rasters are stored whole */
    bool is_tiled;    /* what is not stored of them is read through tiles */
    int32_t kept_rim; /* samples past an endless grid that are stored too */
    size_t last_use;  /* the place in the order after which nothing reads it */

    _Atomic(struct program *) program;
    uint64_t program_epoch;
    _Atomic int64_t nanoseconds;
    atomic_bool has_made_block;
} step;

typedef LIST(step *) step_list;

static inline step *step_of(oro_node *node)
{
    return (step *)node;
}

/* An output as other nodes get it: masked, or off a pin's grid and on the world's. */
static inline result *shown_result(const step *one, int32_t port)
{
    return one->results[port].replacement ? one->results[port].replacement : &one->results[port];
}

/* Whether it is one of the graph's nodes, and not the host's. */
static inline bool is_graph_step(const step *one)
{
    return one->type == one->origin->type;
}

static inline bool makes_blocks(const step *one)
{
    return one->type->declared.block || one->type->declared.row;
}

static inline step *original_of(step *one)
{
    return one->original ? one->original : one;
}

static inline bool is_local(const step *one)
{
    return one->type->declared.flags & ORO_LOCAL && !one->node.is_whole_map;
}

static inline bool is_raster(const oro_port *port)
{
    return port->type & ORO_RASTER;
}

static inline bool is_writer(const step *one)
{
    return one->files_written.count || !one->result_count;
}

static inline bool is_of_areas(const oro_port *port)
{
    return port->type & ORO_GEOMETRY && port->extent == ORO_EXTENT_AREA;
}

static inline bool makes_by_area(const step *one)
{
    bool has_any = false;
    for (int32_t i = 0; i < one->result_count; i++)
        has_any |= is_of_areas(&one->results[i].port);
    return has_any;
}

/* Whether the plan has parts of it built, at any time until its last use. */
static inline bool has_parts(const step *one)
{
    bool has_any = one->is_split;
    for (int32_t i = 0; i < one->result_count; i++)
        has_any |= one->results[i].is_made_by_area;
    return has_any;
}

/* Whether the plan has a step's callbacks called. */
static inline bool is_computed(const step *one)
{
    return one->work == TO_COMPUTE && one->duty != PROVIDED_FOR;
}

static inline double raster_bytes(const result *raster)
{
    const oro_grid *grid = &raster->maker->node.grid;
    return (double)grid->width * (double)grid->height * raster->port.channels * sizeof(float);
}

/* The host's own steps. */
extern const oro_node_type resample_step, mask_step, number_step;

#endif
