#include "plan/host.h"

#include "cache/warnings.h"
#include "cache/written.h"
#include "compute/activity.h"
#include "compute/own_tiles.h"
#include "compute/progress.h"
#include "compute/pull.h"
#include "compute/region_key.h"
#include "io/files.h"

#include <stdio.h>

static const void *nothing(void)
{
    return NULL;
}

static ORO_NORETURN void fail(oro_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mark_step_failed(step_of(node), OROGRAPH_NO_SETTING, format, arguments);
    va_end(arguments);
    unwind();
}

/* Into scratch memory. */
static char *formatted(const char *format, va_list arguments, size_t *length)
{
    enum { USUAL_LENGTH = 256 };
    va_list again;
    va_copy(again, arguments);
    char *bytes = SCRATCH(char, USUAL_LENGTH);
    const int needed = vsnprintf(bytes, USUAL_LENGTH, format, arguments);
    *length = needed > 0 ? (size_t)needed : 0;
    if (*length >= USUAL_LENGTH)
        vsnprintf(bytes = SCRATCH(char, *length + 1), *length + 1, format, again);
    va_end(again);
    return bytes;
}

/* Another level, a draft or a part would only say the same again, or speak of a piece as of the
 * whole. */
static void warn_of(oro_node *node, const char *format, ...)
{
    step *one = step_of(node);
    if (one->original || node->level || node->is_draft)
        return;
    const uint64_t mark = scratch_mark();
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    const char *message = formatted(format, arguments, &length);
    va_end(arguments);
    if (one->phase == PREPARING)
        warn(&one->origin->about, "%s", message);
    else
        warn_once(one, message);
    scratch_rewind(mark);
}

static void note_of(oro_node *node, const char *format, ...)
{
    if (node->is_draft)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(OROGRAPH_NOTE, &step_of(node)->origin->about, format, arguments);
    va_end(arguments);
}

static void tell_progress(oro_node *node, double fraction)
{
    (void)node;
    progress_report(fraction);
}

static void defer_for(oro_node *node, oro_cleanup *cleanup)
{
    (void)node;
    defer(cleanup);
}

static void undo_for(oro_node *node, oro_cleanup *cleanup)
{
    step *user = step_of(node);
    if (current_frame()->cleanups != cleanup)
        fail_step(user, "the plugin undid a cleanup that was not its latest");
    undo(cleanup);
}

static void defer_to_end(oro_node *node, oro_cleanup *cleanup)
{
    step *user = step_of(node);
    pthread_mutex_lock(&user->run->lock);
    cleanup->next = user->cleanups;
    user->cleanups = cleanup;
    pthread_mutex_unlock(&user->run->lock);
}

static uint64_t bytes_of(int64_t count, uint64_t size)
{
    if (count < 0 || (double)count * (double)size > 0x1p60)
        fail_for_memory((double)(uint64_t)count * (double)size);
    return (uint64_t)count * size;
}

static void *alloc(oro_node *node, int64_t count, uint64_t size)
{
    step *user = step_of(node);
    void *memory = memory_take(user->phase == PREPARING ? &user->prepared_memory : &user->memory,
                               bytes_of(count, size));
    if (!memory)
        fail_for_memory((double)count * (double)size);
    return memory;
}

static void release(oro_node *node, const void *memory)
{
    (void)node;
    if (memory)
        memory_give_back(memory);
}

static void *resize(oro_node *node, void *memory, int64_t count, uint64_t size)
{
    (void)node;
    void *moved = memory ? memory_extend(memory, bytes_of(count, size)) : NULL;
    if (moved)
        return moved;
    moved = alloc(node, count, size);
    if (memory)
        memcpy(moved, memory,
               memory_size(memory) < memory_size(moved) ? memory_size(memory) : memory_size(moved));
    release(node, memory);
    return moved;
}

static void *scratch(oro_node *node, int64_t count, uint64_t size)
{
    (void)node;
    return scratch_take(bytes_of(count, size));
}

static uint64_t mark_scratch(oro_node *node)
{
    (void)node;
    return scratch_mark();
}

static void rewind_scratch(oro_node *node, uint64_t mark)
{
    (void)node;
    scratch_rewind(mark);
}

static char *make_text(oro_node *node, const char *format, ...)
{
    const uint64_t mark = mark_scratch(node);
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    const char *bytes = formatted(format, arguments, &length);
    va_end(arguments);
    char *kept = memcpy(alloc(node, (int64_t)length + 1, 1), bytes, length);
    scratch_rewind(mark);
    return kept;
}

static void print(oro_node *node, oro_stream *stream, const char *format, ...)
{
    const uint64_t mark = mark_scratch(node);
    size_t length;
    va_list arguments;
    va_start(arguments, format);
    const char *bytes = formatted(format, arguments, &length);
    va_end(arguments);
    stream_append(node, stream, bytes, (int64_t)length);
    scratch_rewind(mark);
}

static result *raster_input(oro_node *node, int32_t port, int32_t level)
{
    step *reader = step_of(node);
    if (reader->phase == PREPARING)
        fail_step(reader, "the plugin read samples in prepare");
    input *in = raster_on_level(reader, port, level);
    if (reader->phase == BUILT && in->port.access == ORO_IN_BUILD)
        fail_step(reader, "the plugin read input %d from a block, but declared ORO_IN_BUILD", port);
    if (reader->phase == BUILDING)
        in->was_read_in_build = true;
    progress_poll();
    return in->from;
}

static void read_level(oro_node *node, int32_t port, int32_t level, const oro_rect *rect,
                       oro_view *view)
{
    if (rect->width < 1 || rect->height < 1)
        fail_step(step_of(node), "the plugin read an empty rectangle");
    pull(raster_input(node, port, level), *rect, view);
}

static void read_rect(oro_node *node, int32_t port, const oro_rect *rect, oro_view *view)
{
    read_level(node, port, ORO_OWN_GRID, rect, view);
}

static void drape_level(oro_node *node, int32_t port, int32_t level, oro_point *points,
                        int64_t count)
{
    result *heights = raster_input(node, port, level);
    if (heights->port.channels != 1)
        fail_step(step_of(node), "the plugin draped points over layers");
    drape(heights, node, points, count);
}

static void drape_points(oro_node *node, int32_t port, oro_point *points, int64_t count)
{
    drape_level(node, port, ORO_OWN_GRID, points, count);
}

static int32_t is_current(oro_node *node, const char *name, uint64_t inputs, const oro_box *area)
{
    return cache_has_file(declared_output(step_of(node), name), inputs, *area);
}

const oro_host host_services = {
    .size = sizeof(oro_host),
    .vacant = nothing,
    .fail = fail,
    .warn = warn_of,
    .note = note_of,
    .progress = tell_progress,
    .alloc = alloc,
    .resize = resize,
    .release = release,
    .scratch = scratch,
    .scratch_mark = mark_scratch,
    .scratch_rewind = rewind_scratch,
    .format = make_text,
    .format_number = format_number,
    .parallel = pool_run,
    .take_turn = pool_take_turn,
    .read = read_rect,
    .drape = drape_points,
    .declare_file = declare_file,
    .should_write = should_write,
    .create = create_stream,
    .open = open_stream,
    .stream_size = stream_size,
    .read_bytes = stream_read,
    .append = stream_append,
    .print = print,
    .close = close_stream,
    .find_reader = find_reader,
    .find_writer = find_writer,
    .write_file = write_file,
    .defer = defer_for,
    .undo = undo_for,
    .defer_to_end = defer_to_end,
    .try_read_bytes = stream_try_read,
    .find_codec = find_codec,
    .read_level = read_level,
    .drape_level = drape_level,
    .tile = own_tile,
    .key_add = key_add,
    .key_add_attributes = key_add_attributes,
    .key_add_input = key_add_input,
    .is_current = is_current,
    .try_tile = try_own_tile,
};
