/* liborograph: loads graphs, reads any part of what they make, and writes their files.
 * It compiles as C99 and as C++. Link with `pkg-config --cflags --libs liborograph`.
 *
 * The library never ends the process, prints, or handles a signal, and it leaves the caller's
 * locale and floating-point modes as they were. A call that fails or is stopped has freed what it
 * took and changed no output file, and its graph can be used again.
 *
 * Any thread may make any call. Calls on different graphs run at once, and so do reads of one
 * graph's windows, once what they share is built. Other calls take turns, and a change waits for
 * the reads under way. Text is UTF-8.
 *
 * A struct that starts with `size` only ever gains members at its end. In one that you pass, set
 * `size` to its sizeof, and zero what you leave to the default; the library copies what it keeps.
 * Lists are arrays of pointers that end with NULL. */
#ifndef OROGRAPH_OROGRAPH_H
#define OROGRAPH_OROGRAPH_H

#include <orograph/plugin.h>

#if defined _WIN32 && defined OROGRAPH_BUILDING_LIBRARY
#define OROGRAPH_API __declspec(dllexport)
#elif defined __GNUC__ && !defined _WIN32
#define OROGRAPH_API __attribute__((visibility("default")))
#else
#define OROGRAPH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Owns the threads, the memory budget, the plugins and the cache. */
typedef struct orograph_context orograph_context;

/* Owns one graph's text, parameters and diagnostics. */
typedef struct orograph_graph orograph_graph;

/* How a call ended. All but OROGRAPH_OK come with at least one error among the diagnostics. */
typedef int32_t orograph_status;
enum {
    OROGRAPH_OK,
    OROGRAPH_FAILED,  /* while computing: a NaN, a broken rule, no memory, a full disk */
    OROGRAPH_MISUSE,  /* an argument is wrong, or a call is out of order */
    OROGRAPH_INVALID, /* the graph, or the set of plugins, has errors */
    OROGRAPH_STOPPED  /* by orograph_stop, or by the observer */
};

/* Such as "2.0.0". */
OROGRAPH_API const char *orograph_version(void);

/* ---- Following a call ---- */

/* A point in a file. */
typedef struct orograph_place {
    const char *file;     /* NULL if there is none */
    int32_t line, column; /* from 1, the column in characters; 0 where unknown */
} orograph_place;

enum {
    OROGRAPH_ERROR,
    OROGRAPH_WARNING,
    OROGRAPH_NOTE,  /* a result that a node tells, such as the settings for an engine */
    OROGRAPH_DETAIL /* what is loaded, built, kept and cached; only the observer gets these */
};

/* The caller's settings, so that a program can tell its users its own name for each. */
enum {
    OROGRAPH_NO_SETTING,
    OROGRAPH_SETTING_MEMORY,
    OROGRAPH_SETTING_ISA,
    OROGRAPH_SETTING_PLUGIN_FOLDERS,
    OROGRAPH_SETTING_INCLUDE_FOLDERS,
    OROGRAPH_SETTING_PARAM,
    OROGRAPH_SETTING_SEED,
    OROGRAPH_SETTING_SAMPLES,
    OROGRAPH_SETTING_WRITERS,
    OROGRAPH_SETTING_FOLDER,
    OROGRAPH_SETTING_SHARED_STAGE,
    OROGRAPH_SETTING_INPUT,
    OROGRAPH_SETTING_OFF
};

typedef struct orograph_diagnostic {
    uint32_t size;
    int32_t severity;           /* OROGRAPH_ERROR, ... */
    const char *message;        /* one sentence or a few, without the place or the title */
    orograph_place place;       /* of the attribute if there is one, or else of the element */
    const char *title;          /* the element in words, such as `perlin "hills"`; or NULL */
    const char *node;           /* its id as in orograph_node, or a parameter's name; or NULL */
    const char *attribute;      /* or NULL */
    const orograph_place *uses; /* the <use>s that led to its file, the innermost first */
    int32_t use_count;          /* length of uses */
    int32_t setting; /* the OROGRAPH_SETTING_... that is wrong or, with a file, that would help */
} orograph_diagnostic;

typedef struct orograph_progress {
    uint32_t size;
    void *user;            /* the observer's */
    const char *node;      /* the id of the node that is at work */
    const char *title;     /* that node in words */
    int64_t number, total; /* its place, from 1, among the nodes that take time */
    double fraction;       /* of that node's work, in 0..1 */
} orograph_progress;

/* Callbacks, each of which may be NULL. They must not call the library, except orograph_stop.
 * What they get lasts for the callback. */
typedef struct orograph_observer {
    uint32_t size;
    int32_t wants_details; /* 1 to get OROGRAPH_DETAIL too */
    void *user;
    /* Each diagnostic as it arises. On any thread, but for one graph on one at a time. */
    void (*diagnostic)(void *user, const orograph_diagnostic *diagnostic);
    /* On each calling thread, about every 10 ms of work. Anything but 0 stops the call. */
    int32_t (*progress)(const orograph_progress *progress);
} orograph_observer;

/* What a thread is doing for the library. Each member may be NULL or zero. */
typedef struct orograph_activity {
    uint32_t size;
    int32_t is_loading;   /* 1 while `plugin` is being loaded */
    const char *plugin;   /* the file whose code is running */
    const char *node;     /* the id of the node that it runs for */
    const char *title;    /* that node in words */
    orograph_place place; /* where that node is written */
} orograph_activity;

/* Fills in `activity`, whose size you set, for the calling thread. Safe in a signal handler, where
 * it tells which node crashed. */
OROGRAPH_API void orograph_thread_activity(orograph_activity *activity);

/* ---- Contexts ---- */

/* None of these changes a result's bits. */
typedef struct orograph_options {
    uint32_t size;
    int32_t threads; /* the calling one included; 0 for one a processor */
    uint64_t memory; /* the budget in bytes; 0 for 80% of what there is */
    /* The part of it that may hold results for later calls, so that an edit recomputes only what
     * it touched. 0 for half, up to 2 GiB; -1 for none. */
    int64_t memory_cache;
    const char *cache_folder;           /* keeps costly results for other processes; or NULL */
    uint64_t cache_size;                /* the most bytes in that folder; 0 for 4 GiB */
    const char *const *plugin_folders;  /* before OROGRAPH_PLUGIN_PATH and our own; or NULL */
    const char *const *include_folders; /* in which <use> looks for graphs; or NULL */
    const oro_plugin *const *plugins;   /* linked into the program, and outliving the context */
    const char *isa;                    /* "baseline", "avx2" or "avx512"; NULL for the best */
    int32_t block;                      /* samples along a block's side, to 8192; 0 chooses */
    const orograph_observer *observer;  /* of the context, and at first of each graph; or NULL */
    /* Asked before each further thread starts; 0 refuses for now. Gets the observer's `user`. */
    int32_t (*may_start_thread)(void *user);
    void (*thread_started)(void *user); /* called first on each new thread */
} orograph_options;

/* Finds the plugins; `options` may be NULL. After a failure *context only gives its diagnostics,
 * or is NULL for want of memory. Close it either way. */
OROGRAPH_API orograph_status orograph_context_open(const orograph_options *options,
                                                   orograph_context **context);

/* Close its graphs first. Plugins stay loaded until the process ends. NULL is ignored. */
OROGRAPH_API void orograph_context_close(orograph_context *context);

/* Those of the last call that took the context itself, until the next such call. Never NULL. */
OROGRAPH_API const orograph_diagnostic *const *
orograph_context_diagnostics(orograph_context *context);

/* The absolute name of one of orograph's own folders, for as long as the context lives. */
enum {
    OROGRAPH_FOLDER_PLUGINS,
    OROGRAPH_FOLDER_GRAPHS, /* holds lib/, the installed sub-graphs */
    OROGRAPH_FOLDER_HEADERS /* holds orograph/ */
};
OROGRAPH_API const char *orograph_own_folder(orograph_context *context, int32_t which);

/* Removes a cache folder's least recently used entries until the rest fit in `limit` bytes, and
 * tells what is left. UINT64_MAX only counts; 0 stands for 4 GiB. */
OROGRAPH_API orograph_status orograph_prune_cache(orograph_context *context, const char *folder,
                                                  uint64_t limit, uint64_t *entries,
                                                  uint64_t *bytes);

/* Writes the file "index" in a folder of plugins, so that contexts open only those they need. */
OROGRAPH_API orograph_status orograph_index_plugins(orograph_context *context, const char *folder);

/* ---- Types of node ---- */

/* What an element takes and gives. The names in its tables have hyphens. */
typedef struct orograph_type {
    uint32_t size;
    uint32_t attr_stride; /* the size of a row in oro_attr.children */
    const char *name;
    const char *family;  /* its plugin's file name without the ending; or NULL */
    const char *doc;     /* or NULL */
    const char *example; /* what goes inside <graph>, or NULL */
    /* Inputs, then values and children, then the host's attributes, and outputs last. */
    const oro_attr *const *rows;
    const oro_attr *const *host_rows; /* those among them that the host adds, such as `id` */
} orograph_type;

/* What these give lasts as long as the context. */

/* The name of every type of node, in order, without loading a plugin. Never NULL. */
OROGRAPH_API const char *const *orograph_type_names(orograph_context *context);

/* Loads the type's plugin. NULL if there is no such type, or that fails. */
OROGRAPH_API const orograph_type *orograph_find_type(orograph_context *context, const char *name);

/* The language's own elements, such as <world>, <param> and <use>. Never NULL. */
OROGRAPH_API const orograph_type *const *orograph_keywords(orograph_context *context);

/* The file that a <use> in `folder` would take, there, in the include folders or in the installed
 * library; or NULL. It lasts until the next call on the context. */
OROGRAPH_API const char *orograph_find_graph(orograph_context *context, const char *name,
                                             const char *folder);

/* That file as <use> sees it: its parameters, inputs and outputs. *type lasts as long. */
OROGRAPH_API orograph_status orograph_describe_graph(orograph_context *context, const char *name,
                                                     const char *folder,
                                                     const orograph_type **type);

/* Calls `each` with the bytes that each variable takes in the {...} of an attribute's value, from
 * left to right. OROGRAPH_INVALID if it had to pass over an expression that is not well formed. */
OROGRAPH_API orograph_status orograph_find_names(
    const char *text, void (*each)(void *user, int64_t offset, int64_t length), void *user);

/* ---- Graphs ---- */

/* A graph of that file, which is not read yet. The name also gives the folder in which the graph's
 * own file names are sought, and need not exist if you set the text. A relative name keeps its
 * meaning when the current folder changes between calls. NULL for want of memory. */
OROGRAPH_API orograph_graph *orograph_graph_open(orograph_context *context, const char *file);

/* NULL is ignored. */
OROGRAPH_API void orograph_graph_close(orograph_graph *graph);

/* Replaces the graph's observer. NULL removes it. */
OROGRAPH_API void orograph_observe(orograph_graph *graph, const orograph_observer *observer);

/* Changes. The next call that needs the graph judges them, so they fail only for want of memory or
 * as they say. NULL takes a change back. Results that a change does not touch are kept. */

/* In place of the file's, which is read once, and again after NULL is given here. A length of -1
 * stands for strlen. */
OROGRAPH_API orograph_status orograph_set_text(orograph_graph *graph, const char *text,
                                               int64_t length);

/* In place of the file at `path`, wherever a <use> finds that: an editor's unsaved text. */
OROGRAPH_API orograph_status orograph_set_sub_graph(orograph_graph *graph, const char *path,
                                                    const char *text, int64_t length);

/* Gives files that are not on the disk, as from a game's archive: the graph's own, sub-graphs, and
 * what nodes read. */
typedef struct orograph_supplier {
    uint32_t size;
    void *user;
    /* Sets *contents and gives 1; or 0 if it has no such file, or -1 to fail the call. The bytes
     * are copied, and need last only until it is next asked. `path` is the graph's folder, as you
     * named it, joined to the name in the graph, with "/" and without "..". It is called on any
     * thread, for one graph on one at a time, and must not call the library. */
    int32_t (*find)(void *user, const char *path, oro_bytes *contents);
} orograph_supplier;

/* Its answers are kept until it is set again, so do that after a file of its has changed. */
OROGRAPH_API orograph_status orograph_set_supplier(orograph_graph *graph,
                                                   const orograph_supplier *supplier);

/* A heightmap or layers in your memory. */
typedef struct orograph_array {
    uint32_t size;
    uint32_t kind; /* ORO_KIND_...; 0 is ground, in meters */
    /* With a spacing of 0 it starts at the world's origin, and spans the world's width. Its margin
     * is ignored. */
    oro_grid grid;
    oro_view samples;
    const char *const *names; /* a list of the channels of layers; NULL for a heightmap */
} orograph_array;

/* Connects an <input> of the outermost file to a copy of an array. Results are keyed by its
 * contents. OROGRAPH_MISUSE if it is past a grid's limits, or a sample is not finite. */
OROGRAPH_API orograph_status orograph_set_input(orograph_graph *graph, const char *name,
                                                const orograph_array *array);

/* Values are text, as a graph would write them. */
OROGRAPH_API orograph_status orograph_set_param(orograph_graph *graph, const char *name,
                                                const char *value);
OROGRAPH_API orograph_status orograph_set_seed(orograph_graph *graph, const char *seed);

/* The world's samples across, which keeps its shape, or across and down. */
OROGRAPH_API orograph_status orograph_set_samples(orograph_graph *graph, const char *samples);

/* The ids of the writers, or of the <use>s around them, that count. Other writers are not run, nor
 * checked against their grids. An empty list names none. */
OROGRAPH_API orograph_status orograph_set_writers(orograph_graph *graph, const char *const *ids);

/* The ids of nodes that must not run at all, as after one has crashed. Each gets an error with
 * OROGRAPH_SETTING_OFF, so that it and its readers are not sound; the rest can be read. */
OROGRAPH_API orograph_status orograph_set_nodes_off(orograph_graph *graph, const char *const *ids);

/* Loads the graph and finds every error, without computing. Each call below does this first if the
 * graph, a sub-graph or a file that it reads has changed. */
OROGRAPH_API orograph_status orograph_check(orograph_graph *graph);

/* Those of the last check, then those of this thread's last call. Never NULL. Like all that a graph
 * gives, they last until the same thread's next call that returns a status for that graph. A thread
 * that has made none gets those of the thread that made the last. */
OROGRAPH_API const orograph_diagnostic *const *orograph_diagnostics(orograph_graph *graph);

/* Makes the calls that are under way end soon with OROGRAPH_STOPPED; without any it does nothing.
 * It does not wait, and is safe in a signal handler. */
OROGRAPH_API void orograph_stop(orograph_graph *graph);

/* For a process that is about to end, perhaps within a call: removes the graph's unfinished files.
 * The graph must not be used or closed afterwards. */
OROGRAPH_API void orograph_abandon(orograph_graph *graph);

/* ---- What is in a graph ---- */

/* An output of a node. In a node that is not sound, only the name and the node are set. */
typedef struct orograph_port {
    uint32_t size;
    uint32_t type;                    /* one type bit, such as ORO_HEIGHTMAP */
    const char *name;                 /* within its node */
    const struct orograph_node *node; /* that makes it */
    oro_grid grid;                    /* for geometry, that of its node */
    uint32_t kind;                    /* rasters: ORO_KIND_... */
    int32_t channels;                 /* rasters: 1 for a heightmap */
    const char *const *names;         /* layers: `channels` names, with no NULL after them */
    const oro_color *colors;          /* layers: a color for each channel, or NULL */
    const oro_georef *georef;         /* or NULL */
} orograph_port;

/* An attribute that names a port, seen through any <use>, <input> and <output>. */
typedef struct orograph_edge {
    uint32_t size;
    const char *attribute;
    const orograph_port *from;
} orograph_edge;

/* What the last call that computed had to do with a node. */
enum { OROGRAPH_NOT_NEEDED, OROGRAPH_COMPUTED, OROGRAPH_CACHED };

typedef struct orograph_node {
    uint32_t size;
    int32_t is_sound; /* 0 after an error in it or upstream, and for a writer that does not count */
    const char *id;   /* with its <use>s in front, as "isle/hills"; "write:12" if it has none */
    const orograph_type *type; /* NULL if it is unknown, and for a <use> that is off */
    orograph_place place;
    const orograph_edge *const *edges; /* its inputs in order, then its mask */
    const orograph_port *const *ports;
    const char *const *files; /* that it writes, within the output folder */
    int64_t tile_count;       /* how many of those are tiles */
    int32_t work;             /* OROGRAPH_NOT_NEEDED, ... */
    double seconds;           /* on all threads, when it was last computed since a change */
    int32_t is_off;           /* by its `if`. It is then not sound, and has no edges or ports. */
} orograph_node;

typedef struct orograph_param {
    uint32_t size;
    const oro_attr *declared; /* its name, role, default, bounds and help, as written */
    const char *value;        /* worked out; NULL after an error */
} orograph_param;

/* A plugin that a graph uses. */
typedef struct orograph_module {
    uint32_t size;
    const char *name;         /* as it states, or else its file's without the ending */
    const char *version;      /* or NULL */
    const char *const *files; /* its variants; none if it is linked into the program */
} orograph_module;

typedef struct orograph_outline {
    uint32_t size;
    const char *doc; /* or NULL */
    oro_grid world;
    uint64_t seed;
    const orograph_param *const *params; /* of the outermost file */
    const orograph_node *const *nodes;   /* each after those that it reads; then any that are off */
    const char *const *inputs;           /* the graph files, then the files that nodes read */
    const orograph_module *const *plugins;
    const char *const *absent; /* files that were looked for in vain */
    double sea_level;          /* in meters; NaN if the world states none */
} orograph_outline;

/* Sets *outline even with OROGRAPH_INVALID, to as much as could be made out. */
OROGRAPH_API orograph_status orograph_inspect(orograph_graph *graph,
                                              const orograph_outline **outline);

/* These work in a graph with errors too. */

/* What a node would get for an attribute's value, such as "{2 * size} {height}". `within` is NULL
 * or empty for the outermost file, or else a <use>'s id: "isle", "isle/peak", or "isle/2" for a
 * turn other than the first. */
OROGRAPH_API orograph_status orograph_evaluate(orograph_graph *graph, const char *within,
                                               const char *text, const char **value);

/* As orograph_describe_graph, but it sees the texts that were set and the files that are supplied,
 * and passes over the graph's own file as a <use> in that does. */
OROGRAPH_API orograph_status orograph_describe_sub_graph(orograph_graph *graph, const char *name,
                                                         const char *folder,
                                                         const orograph_type **type);

/* ---- Reading ----
 *
 * A port is named as an edge would name it, "land" or "land.flow"; or "isle/hills" within a <use>;
 * or by the name of an <output>. A sound node can be read even if others have errors. */

OROGRAPH_API orograph_status orograph_find_port(orograph_graph *graph, const char *name,
                                                const orograph_port **port);

/* Hexadecimal digits that change whenever a port's contents may, and under which the cache keeps
 * them. Computes nothing. In a context without any cache they change with every edit. */
OROGRAPH_API orograph_status orograph_port_key(orograph_graph *graph, const char *name,
                                               const char **key);

/* Fills `into` with a window of a raster port, and computes only what that needs. `channels` is
 * the count that `into` has room for, which must be the port's. `window` is in samples, and NULL is
 * the whole grid. Past the grid's edge the nearest sample repeats, but an endless world goes on:
 * there a window has what runs would give whose `origin` is moved by whole sizes of the world.
 *
 * `grid` is NULL for the port's own. On another, samples are averaged or interpolated as they are
 * between nodes; its margin is ignored. */
OROGRAPH_API orograph_status orograph_read(orograph_graph *graph, const char *port,
                                           const oro_grid *grid, const oro_rect *window,
                                           const oro_view *into, int32_t channels);

/* The same on a level of the port's grid, from 0 to ORO_COARSEST_LEVEL; see oro_grid_on_level.
 * `window` is in that level's samples. It costs about the same on any level. */
OROGRAPH_API orograph_status orograph_read_level(orograph_graph *graph, const char *port,
                                                 int32_t level, const oro_rect *window,
                                                 const oro_view *into, int32_t channels);

/* The least and greatest sample on a raster port's grid, over all channels. */
OROGRAPH_API orograph_status orograph_read_range(orograph_graph *graph, const char *port,
                                                 float *low, float *high);

/* Points *geometry at an oro_mesh, oro_paths, oro_points or oro_cells, by the port's type. In an
 * endless world it is that of the chunk so many sizes of the world to the east and south; in any
 * other, give 0 and 0. */
OROGRAPH_API orograph_status orograph_read_geometry(orograph_graph *graph, const char *port,
                                                    int64_t east, int64_t south,
                                                    const void **geometry);

/* The same for a window of a level of the port's grid, or with NULL for the whole grid. It has the
 * points from its first samples up to but not on its last, so windows that share an edge share no
 * point. Paths are cut at its edges, and meshes meet there. One that reaches a finite map's edge
 * has all beyond it too. */
OROGRAPH_API orograph_status orograph_read_geometry_in(orograph_graph *graph, const char *port,
                                                       int32_t level, const oro_rect *window,
                                                       const void **geometry);

/* ---- Writing ---- */

typedef struct orograph_write_options {
    uint32_t size;
    const char *folder; /* it is created; NULL for the current one */
    /* 1 caches what all shards need in the cache folder, and writes only the untiled files. */
    int32_t is_shared_stage;
    int32_t shard, shards;    /* part `shard`, from 1, of so many parts of the tiles; or 0 and 0 */
    int32_t measures_files;   /* 1 to get each file's hash and range */
    int32_t skips_up_to_date; /* 1 leaves out a writer whose files are as it last wrote them */
} orograph_write_options;

/* A file that the graph writes. */
typedef struct orograph_file {
    uint32_t size;
    int32_t is_written; /* 0 if it is another shard's, or its writer is left out */
    const char *name;   /* within the folder */
    const char *path;   /* absolute, and without links */
    const char *writer; /* that node's id */
    int64_t tile;       /* its number among its writer's tiles, or -1 if it is no tile */
    int64_t tile_count; /* of its writer; shard tile * shards / tile_count + 1 writes it */
    /* The rest is set by orograph_compute, with measures_files. */
    const char *hash;     /* XXH3-128 in hexadecimal */
    const oro_grid *grid; /* of its samples or of its writer's first input; or NULL */
    int32_t has_range;    /* 1 if low and high are set */
    double low, high;     /* what 0 and full scale stand for, or else that input's extremes */
} orograph_file;

typedef struct orograph_run {
    uint32_t size;
    /* Set by orograph_compute: an input that was saved meanwhile, or NULL. The files may then be of
     * its old contents, and nothing was cached. */
    const char *changed_input;
    const orograph_file *const *files;
} orograph_run;

/* Runs the writers. The files take their names only when all have succeeded, and one whose bytes
 * are the same is left untouched. Tiles of an earlier run that are no longer made are removed,
 * unless they were changed. `options` and `run` may be NULL. */
OROGRAPH_API orograph_status orograph_write(orograph_graph *graph,
                                            const orograph_write_options *options,
                                            const orograph_run **run);

/* The same in three steps. A failure, a change or another plan ends the run, and removes what it
 * had made. Until then *run lasts. */

/* Checks the files' names against the folder, and lists them. Computes nothing. */
OROGRAPH_API orograph_status orograph_plan(orograph_graph *graph,
                                           const orograph_write_options *options,
                                           const orograph_run **run);

/* Makes the files, under temporary names. */
OROGRAPH_API orograph_status orograph_compute(orograph_graph *graph);

/* Gives them their names. */
OROGRAPH_API orograph_status orograph_commit(orograph_graph *graph);

/* Computes all outputs of a node of the outermost file, whether or not it is pinned already, and
 * saves them beside the graph. Then it sets the node's `pinned` to *file, in the graph's file; or,
 * if the text was set or supplied, only in its own copy of that. `file` may be NULL. Errors in
 * other parts of the graph are among the diagnostics, but do not stop it. */
OROGRAPH_API orograph_status orograph_pin(orograph_graph *graph, const char *id, const char **file);

#ifdef __cplusplus
}
#endif

#endif
