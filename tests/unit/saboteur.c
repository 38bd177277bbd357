#include "saboteur.h"

#include "api/context.h"
#include "compute/activity.h"
#include "plan/host.h"

static _Atomic int64_t calls;
static int64_t doomed;
static orograph_graph *stopped;

void sabotage_call(int64_t number, orograph_graph *to_stop)
{
    calls = 0;
    doomed = number;
    stopped = to_stop;
}

int64_t calls_so_far(void)
{
    return calls;
}

static bool is_to_fail(void)
{
    if (++calls != doomed)
        return false;
    if (stopped)
        orograph_stop(stopped);
    return !stopped;
}

static void count(oro_node *node)
{
    if (is_to_fail())
        host_services.fail(node, SABOTAGE);
}

#define WRAP(type, name, parameters, ...)                                                          \
    static type name##_or_fail parameters                                                          \
    {                                                                                              \
        count(node);                                                                               \
        return host_services.name(__VA_ARGS__);                                                    \
    }
#define WRAP_VOID(name, parameters, ...)                                                           \
    static void name##_or_fail parameters                                                          \
    {                                                                                              \
        count(node);                                                                               \
        host_services.name(__VA_ARGS__);                                                           \
    }

WRAP(void *, alloc, (oro_node * node, int64_t items, uint64_t size), node, items, size)
WRAP(void *, resize, (oro_node * node, void *memory, int64_t items, uint64_t size), node, memory,
     items, size)
WRAP(void *, scratch, (oro_node * node, int64_t items, uint64_t size), node, items, size)
WRAP(oro_stream *, create, (oro_node * node, const char *name), node, name)
WRAP(oro_stream *, open, (oro_node * node, const char *path, int32_t may_be_absent), node, path,
     may_be_absent)
WRAP(int64_t, read_bytes,
     (oro_node * node, oro_stream *stream, int64_t offset, void *into, int64_t bytes), node, stream,
     offset, into, bytes)
WRAP_VOID(progress, (oro_node * node, double fraction), node, fraction)
WRAP_VOID(parallel, (oro_node * node, int64_t items, oro_task *task, void *context), node, items,
          task, context)
WRAP_VOID(take_turn, (oro_node * node), node)
WRAP_VOID(read, (oro_node * node, int32_t port, const oro_rect *rect, oro_view *view), node, port,
          rect, view)
WRAP_VOID(drape, (oro_node * node, int32_t port, oro_point *points, int64_t items), node, port,
          points, items)
WRAP_VOID(declare_file, (oro_node * node, const char *name, uint32_t use), node, name, use)
WRAP_VOID(append, (oro_node * node, oro_stream *stream, const void *bytes, int64_t size), node,
          stream, bytes, size)
WRAP_VOID(close, (oro_node * node, oro_stream *stream), node, stream)
WRAP_VOID(write_file, (oro_node * node, const char *name, const oro_dataset *data), node, name,
          data)

static void mark_failed(oro_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mark_step_failed(step_of(node), OROGRAPH_NO_SETTING, format, arguments);
    va_end(arguments);
}

static int64_t try_read_or_fail(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                                int64_t bytes)
{
    if (!is_to_fail())
        return host_services.try_read_bytes(node, stream, offset, into, bytes);
    mark_failed(node, SABOTAGE);
    return -1;
}

void install_saboteur(orograph_context *context)
{
    static oro_host host;
    host = host_services;
    host.alloc = alloc_or_fail;
    host.resize = resize_or_fail;
    host.scratch = scratch_or_fail;
    host.create = create_or_fail;
    host.open = open_or_fail;
    host.read_bytes = read_bytes_or_fail;
    host.try_read_bytes = try_read_or_fail;
    host.progress = progress_or_fail;
    host.parallel = parallel_or_fail;
    host.take_turn = take_turn_or_fail;
    host.read = read_or_fail;
    host.drape = drape_or_fail;
    host.declare_file = declare_file_or_fail;
    host.append = append_or_fail;
    host.close = close_or_fail;
    host.write_file = write_file_or_fail;
    context->shared.host = &host;
}
