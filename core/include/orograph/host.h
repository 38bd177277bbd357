/* What the host does for a node. Include <orograph/plugin.h>, and call the oro_ functions below.
 *
 * No service reports an error: one that cannot do its job (no memory, a full disk) says why and
 * leaves the callback for good, as oro_fail does. The host then frees memory and removes
 * unfinished files, so a node has no clean-up to do, except of another library's handles: see
 * oro_defer. Any callback or task may call a service, unless its comment names a callback. A thread
 * that the plugin started itself may not, since a failure could not leave it. */
#ifndef OROGRAPH_HOST_H
#define OROGRAPH_HOST_H

#include <orograph/codec.h>

/* The host formats as ISO C does, also where "printf" means Microsoft's. */
#if defined __MINGW32__ && !defined __clang__
#define ORO_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined __GNUC__
#define ORO_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define ORO_PRINTF(text, first)
#endif
#ifdef __GNUC__
#define ORO_NORETURN __attribute__((noreturn))
#else
#define ORO_NORETURN
#endif

/* One of the items of oro_parallel. */
typedef void oro_task(oro_node *node, void *context, int64_t index);

/* What a node does with a file that it declares. */
enum {
    ORO_READS,      /* reads it; the path is used as it is */
    ORO_WRITES,     /* writes it; the name is relative to the output folder */
    ORO_WRITES_TILE /* likewise, as one of many that shards may share out */
};

enum { ORO_NUMBER_SIZE = 32 /* bytes that oro_format_number may fill */ };

/* Something to undo, such as closing another library's handle. */
typedef struct oro_cleanup {
    void (*undo)(void *data); /* must not fail, and so calls no service but oro_release */
    void *data;
    struct oro_cleanup *next; /* the host's */
} oro_cleanup;

/* What a part of a node's results depends on. See oro_node_type.describe. */
typedef struct oro_key oro_key;

/* A run of bytes, which is not its own. */
typedef struct oro_bytes {
    const void *data;
    uint64_t size;
} oro_bytes;

/* Tells one of a node's own tiles from its others. The node gives the members their meaning. */
typedef struct oro_tile_id {
    int32_t purpose, level;
    int64_t x, y;
} oro_tile_id;

/* Works out a tile, in scratch memory. It may ask for other tiles, but not in a circle. */
typedef oro_bytes oro_tile_maker(oro_node *node, const void *context, oro_tile_id id);

/* The table only grows. Each member has the contract of the oro_ function of its name. */
typedef struct oro_host {
    uint32_t size;
    const void *(*vacant)(void); /* gives NULL */
    void (*fail)(oro_node *node, const char *format, ...) ORO_PRINTF(2, 3) ORO_NORETURN;
    void (*warn)(oro_node *node, const char *format, ...) ORO_PRINTF(2, 3);
    void (*note)(oro_node *node, const char *format, ...) ORO_PRINTF(2, 3);
    void (*progress)(oro_node *node, double fraction);
    void *(*alloc)(oro_node *node, int64_t count, uint64_t size);
    void *(*resize)(oro_node *node, void *memory, int64_t count, uint64_t size);
    void (*release)(oro_node *node, const void *memory);
    void *(*scratch)(oro_node *node, int64_t count, uint64_t size);
    uint64_t (*scratch_mark)(oro_node *node);
    void (*scratch_rewind)(oro_node *node, uint64_t mark);
    char *(*format)(oro_node *node, const char *format, ...)ORO_PRINTF(2, 3);
    int32_t (*format_number)(char *into, double value, int32_t as_float);
    void (*parallel)(oro_node *node, int64_t count, oro_task *task, void *context);
    void (*take_turn)(oro_node *node);
    void (*read)(oro_node *node, int32_t input, const oro_rect *rect, oro_view *view);
    void (*drape)(oro_node *node, int32_t input, oro_point *points, int64_t count);
    void (*declare_file)(oro_node *node, const char *name, uint32_t use);
    int32_t (*should_write)(oro_node *node, const char *name);
    oro_stream *(*create)(oro_node *node, const char *name);
    oro_stream *(*open)(oro_node *node, const char *path, int32_t may_be_absent);
    int64_t (*stream_size)(oro_node *node, oro_stream *stream);
    int64_t (*read_bytes)(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                          int64_t count);
    void (*append)(oro_node *node, oro_stream *stream, const void *bytes, int64_t count);
    void (*print)(oro_node *node, oro_stream *stream, const char *format, ...) ORO_PRINTF(3, 4);
    void (*close)(oro_node *node, oro_stream *stream);
    const oro_codec *(*find_reader)(oro_node *node, const char *path, uint32_t type);
    const oro_codec *(*find_writer)(oro_node *node, const char *name, uint32_t type);
    void (*write_file)(oro_node *node, const char *name, const oro_dataset *data);
    void (*defer)(oro_node *node, oro_cleanup *cleanup);
    void (*undo)(oro_node *node, oro_cleanup *cleanup);
    void (*defer_to_end)(oro_node *node, oro_cleanup *cleanup);
    int64_t (*try_read_bytes)(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                              int64_t count);
    const oro_codec *(*find_codec)(oro_node *node, const char *name);
    void (*read_level)(oro_node *node, int32_t input, int32_t level, const oro_rect *rect,
                       oro_view *view);
    void (*drape_level)(oro_node *node, int32_t input, int32_t level, oro_point *points,
                        int64_t count);
    oro_bytes (*tile)(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context);
    void (*key_add)(oro_node *node, oro_key *key, const void *bytes, uint64_t size);
    void (*key_add_attributes)(oro_node *node, oro_key *key);
    void (*key_add_input)(oro_node *node, oro_key *key, int32_t input, int32_t level,
                          const oro_rect *rect);
    int32_t (*is_current)(oro_node *node, const char *name, uint64_t inputs, const oro_box *area);
    oro_bytes (*try_tile)(oro_node *node, oro_tile_id id, oro_tile_maker *make,
                          const void *context);
} oro_host;

/* Reports an error and does not return; C++ destructors do not run. The host adds the file, line,
 * type and id. In prepare it makes the graph invalid (exit 3); later it fails the run (exit 1). */
#define oro_fail(node, ...) ((node)->host->fail((node), __VA_ARGS__))

/* Reports a warning, in the same form, and goes on. */
#define oro_warn(node, ...) ((node)->host->warn((node), __VA_ARGS__))

/* Tells the user a line of results on standard error, unless the run is quiet. */
#define oro_note(node, ...) ((node)->host->note((node), __VA_ARGS__))

/* Formats a string, as printf does, into memory like oro_alloc's. */
#define oro_format(node, ...) ((node)->host->format((node), __VA_ARGS__))

/* Appends formatted text to a file. Numbers never depend on the locale. */
#define oro_print(node, stream, ...) ((node)->host->print((node), (stream), __VA_ARGS__))

/* Says how much of build is done, in 0..1. It does not return if the run has been cancelled, so a
 * long build calls it, oro_parallel or oro_read several times a second. */
static inline void oro_progress(oro_node *node, double fraction)
{
    node->host->progress(node, fraction);
}

/* Zeroed memory for `count` items, aligned to 64 bytes and charged to the budget. Never NULL, even
 * for no items. It lasts until oro_release, or until the node's outputs are no longer needed. */
static inline void *oro_alloc(oro_node *node, int64_t count, uint64_t size)
{
    return node->host->alloc(node, count, size);
}

/* Changes the length of memory from oro_alloc (or NULL), which may move. New bytes are zero. */
static inline void *oro_resize(oro_node *node, void *memory, int64_t count, uint64_t size)
{
    return node->host->resize(node, memory, count, size);
}

/* Gives back memory from oro_alloc early. NULL is ignored. */
static inline void oro_release(oro_node *node, const void *memory)
{
    node->host->release(node, memory);
}

/* Has a cleanup carried out if a failure or a stop leaves this callback or task. The cleanup and
 * its data may lie on the stack. Pair it with oro_undo, the latest first, before returning. */
static inline void oro_defer(oro_node *node, oro_cleanup *cleanup)
{
    node->host->defer(node, cleanup);
}

/* Carries out this thread's latest deferred cleanup now. */
static inline void oro_undo(oro_node *node, oro_cleanup *cleanup)
{
    node->host->undo(node, cleanup);
}

/* Has a cleanup carried out when the node is done with, however the run ends: for a handle that
 * later callbacks use. The cleanup lies in `self` or in memory from oro_alloc, which is still there
 * then. It cannot fail, so call it right after getting the handle. */
static inline void oro_defer_to_end(oro_node *node, oro_cleanup *cleanup)
{
    node->host->defer_to_end(node, cleanup);
}

/* Uninitialized memory, aligned to 64 bytes, that costs next to nothing. It lasts until the
 * callback or oro_parallel task that asked for it returns. */
static inline void *oro_scratch(oro_node *node, int64_t count, uint64_t size)
{
    return node->host->scratch(node, count, size);
}

/* Scratch memory for the samples of a rectangle, with no gaps between its rows. */
static inline oro_view oro_scratch_view(oro_node *node, int32_t channels, oro_rect rect)
{
    const int64_t plane = (int64_t)rect.width * rect.height;
    const oro_view view = {(float *)oro_scratch(node, plane * channels, sizeof(float)), rect.width,
                           plane};
    return view;
}

/* The present extent of this thread's scratch memory, for oro_scratch_rewind. */
static inline uint64_t oro_scratch_mark(oro_node *node)
{
    return node->host->scratch_mark(node);
}

/* Gives back the scratch memory and the views from oro_read that came after a mark. */
static inline void oro_scratch_rewind(oro_node *node, uint64_t mark)
{
    node->host->scratch_rewind(node, mark);
}

/* Writes the shortest text that reads back as the same finite double (or float), into
 * ORO_NUMBER_SIZE bytes. Returns its length. */
static inline int32_t oro_format_number(oro_node *node, char *into, double value, int32_t as_float)
{
    return node->host->format_number(into, value, as_float);
}

/* Runs task for each index below `count`, on all threads, and returns when all are done. Take
 * `count` from the data, so that results cannot follow the number of threads. Tasks start in
 * order. Inside a block or another task they run one by one on the calling thread. */
static inline void oro_parallel(oro_node *node, int64_t count, oro_task *task, void *context)
{
    node->host->parallel(node, count, task, context);
}

/* From a task: waits until every earlier task has returned. The rest of the task thus runs alone
 * and in order, which is how to append to a file or add to a sum. */
static inline void oro_take_turn(oro_node *node)
{
    node->host->take_turn(node);
}

/* From build or a block: any rectangle of a raster input, on the port's grid. Past the grid's
 * edge the nearest sample repeats. The view is read-only, and lasts as scratch memory does. */
static inline oro_view oro_read(oro_node *node, int32_t input, oro_rect rect)
{
    oro_view view = {NULL, 0, 0};
    node->host->read(node, input, &rect, &view);
    return view;
}

/* The same, into the caller's memory. */
static inline void oro_read_into(oro_node *node, int32_t input, oro_rect rect, oro_view into)
{
    node->host->read(node, input, &rect, &into);
}

/* From build or a block: sets each point's z to a heightmap input there, bilinearly. */
static inline void oro_drape(oro_node *node, int32_t input, oro_point *points, int64_t count)
{
    node->host->drape(node, input, points, count);
}

/* In place of a level: the port's `grid`, or its `draft`. */
enum { ORO_OWN_GRID = -1, ORO_DRAFT = -2 };

/* oro_read on one of the port's `other_levels`, whose grid is oro_grid_on_shared_level of its
 * `finest`. The node's own level, if it is not among those, is ORO_OWN_GRID. */
static inline oro_view oro_read_level(oro_node *node, int32_t input, int32_t level, oro_rect rect)
{
    oro_view view = {NULL, 0, 0};
    node->host->read_level(node, input, level, &rect, &view);
    return view;
}

/* oro_drape on such a level. */
static inline void oro_drape_level(oro_node *node, int32_t input, int32_t level, oro_point *points,
                                   int64_t count)
{
    node->host->drape_level(node, input, level, points, count);
}

/* From build or a block: an intermediate result, which `make` works out unless the host still has
 * it. All threads, levels and areas of the node share these, within the budget, so its bytes must
 * depend only on `id`, the attributes and the inputs. They last as scratch memory does. */
static inline oro_bytes oro_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make,
                                 const void *context)
{
    return node->host->tile(node, id, make, context);
}

/* The same, but where it would wait for another thread that is working the tile out, it gives NULL
 * data. Threads that want the same tiles share the work by trying each before they wait for any. */
static inline oro_bytes oro_try_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make,
                                     const void *context)
{
    return node->host->try_tile(node, id, make, context);
}

/* From describe: adds bytes, among which there must be no padding and no pointer. */
static inline void oro_key_add(oro_node *node, oro_key *key, const void *bytes, uint64_t size)
{
    node->host->key_add(node, key, bytes, size);
}

/* From describe: adds all of the node's attributes, children and files, and the inputs' numbers. */
static inline void oro_key_add_attributes(oro_node *node, oro_key *key)
{
    node->host->key_add_attributes(node, key);
}

/* From describe: adds a rectangle of a raster input on a level, or with NULL all of any input. */
static inline void oro_key_add_input(oro_node *node, oro_key *key, int32_t input, int32_t level,
                                     const oro_rect *rect)
{
    node->host->key_add_input(node, key, input, level, rect);
}

/* From prepare: declares a file, with ORO_READS, ORO_WRITES or ORO_WRITES_TILE. The host copies
 * the name. A node that writes a file is a writer: the graph runs what its writers need. */
static inline void oro_declare_file(oro_node *node, const char *name, uint32_t use)
{
    node->host->declare_file(node, name, use);
}

/* Whether a declared output is this run's to write, and not another shard's. */
static inline int32_t oro_should_write(oro_node *node, const char *name)
{
    return node->host->should_write(node, name);
}

/* From build, for a declared output whose bytes depend only on the node's attributes and on some of
 * its inputs within `area`: whether an earlier run left it so. If it did, leave the file alone.
 * `inputs` has a bit for each, and the last stands for all further ones. */
static inline int32_t oro_is_current(oro_node *node, const char *name, uint64_t inputs,
                                     oro_box area)
{
    return node->host->is_current(node, name, inputs, &area);
}

/* From build: starts a declared output. It takes its name only when the whole run has succeeded. */
static inline oro_stream *oro_create(oro_node *node, const char *name)
{
    return node->host->create(node, name);
}

/* Opens a file to read. Called from prepare, it also declares the file. */
static inline oro_stream *oro_open(oro_node *node, const char *path)
{
    return node->host->open(node, path, 0);
}

/* The same, but gives NULL if there is no such file. */
static inline oro_stream *oro_open_if_present(oro_node *node, const char *path)
{
    return node->host->open(node, path, 1);
}

/* The bytes in a file so far. */
static inline int64_t oro_stream_size(oro_node *node, oro_stream *stream)
{
    return node->host->stream_size(node, stream);
}

/* Reads an opened file at an offset, and returns the count of bytes. Threads may share it. */
static inline int64_t oro_read_bytes(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                                     int64_t count)
{
    return node->host->read_bytes(node, stream, offset, into, count);
}

/* The same for a callback of another library, which must not be left by a jump. After a fault it
 * returns -1; the run has then failed with the cause, and ends at the next oro_fail or
 * oro_progress, or when the callback or task returns. */
static inline int64_t oro_try_read_bytes(oro_node *node, oro_stream *stream, int64_t offset,
                                         void *into, int64_t count)
{
    return node->host->try_read_bytes(node, stream, offset, into, count);
}

/* Writes bytes at the end of a created file, through a buffer. One thread at a time may do so. */
static inline void oro_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count)
{
    node->host->append(node, stream, bytes, count);
}

/* Ends the use of a file. The host closes those that a node leaves open. */
static inline void oro_close(oro_node *node, oro_stream *stream)
{
    node->host->close(node, stream);
}

/* From prepare: the codec that reads a file as `type`, by its signature or else its extension. */
static inline const oro_codec *oro_find_reader(oro_node *node, const char *path, uint32_t type)
{
    return node->host->find_reader(node, path, type);
}

/* From prepare: the codec that writes `type` to a file of this name, by its extension. */
static inline const oro_codec *oro_find_writer(oro_node *node, const char *name, uint32_t type)
{
    return node->host->find_writer(node, name, type);
}

/* The codec of this name, or NULL if none is installed. Ask in prepare first, so that cache keys
 * and depfiles know of it. */
static inline const oro_codec *oro_find_codec(oro_node *node, const char *name)
{
    return node->host->find_codec(node, name);
}

/* From build: writes a declared output through the codec that oro_find_writer gave in prepare.
 * Does nothing if the file is another shard's. */
static inline void oro_write_file(oro_node *node, const char *name, const oro_dataset *data)
{
    node->host->write_file(node, name, data);
}

#endif
