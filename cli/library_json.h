/* The library's tables and diagnostics as JSON, for the command and the editor alike. */
#ifndef CLI_LIBRARY_JSON_H
#define CLI_LIBRARY_JSON_H

#include "cli/json.h"

json_t *json_of_type(const orograph_type *type);

/* Every type of node whose module loads. */
json_t *json_of_node_types(orograph_context *context);

/* Those that orograph_diagnostics gives now. */
json_t *json_of_diagnostics(orograph_graph *graph);

#endif
