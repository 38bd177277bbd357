/* What orograph.h keeps opaque: a context. */
#ifndef API_CONTEXT_H
#define API_CONTEXT_H

#include "base/log.h"
#include "compute/evaluation.h"

struct orograph_context {
    runtime shared;
    string_list includes;
    const char *opened_in; /* the current folder then */
    const orograph_type *const *keywords;
    module *first_module; /* from open_context_with */

    /* For calls on the context itself. */
    pthread_mutex_t lock;
    call calling;
    diagnostic_log log;
    arena call_memory;
};

/* As orograph_context_open, with one file of a plugin ahead of all others. */
orograph_status open_context_with(const char *first_plugin, const orograph_options *options,
                                  orograph_context **context);

/* The include folders, as they are seen from the current one. */
string_list includes_of(const orograph_context *context);

/* The table of the graph that a <use> in `folder` would take; or dies. */
const orograph_type *describe_used_graph(const load_request *request, const char *name,
                                         const char *folder);

/* Waits for its turn, and forgets what the last call gave. */
orograph_status call_on_context(orograph_context *context, void (*work)(void *data), void *data);

#endif
