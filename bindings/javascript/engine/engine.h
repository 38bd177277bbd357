/* The engine that a worker runs. It answers the editor's calls, and in the same way those of the
 * package, each of which brings its graph to a lane. */
#ifndef JAVASCRIPT_ENGINE_H
#define JAVASCRIPT_ENGINE_H

#include "editor/server/server.h"

/* graphs.c */
handler inspect_graph, evaluate_text, tell_port, read_samples, read_geometry, write_files;

/* geometry.c */
void append_exact_geometry(reply *answer, uint32_t type, const void *geometry);

#endif
