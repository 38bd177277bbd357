/* A folder, and graphs in it, for the tests of the library. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include <orograph/orograph.h>
#include <stdbool.h>

/* Makes a new temporary folder the working one, until leave_folder removes it. */
void enter_new_folder(void);
void leave_folder(void);

void save_file(const char *name, const void *bytes, size_t count);

/* Hidden ones too, at any depth; 0 if there is no such folder. */
int64_t count_files(const char *folder);

/* Of the names and contents of its files. */
uint64_t hash_files(const char *folder);

int64_t count_open_files(void);

orograph_context *context_with(orograph_options options);

/* `nodes` go inside <graph version="2">. */
orograph_graph *graph_of(orograph_context *context, const char *nodes);

/* Of the latest error, or "". */
const char *last_error(orograph_graph *graph);

/* Reads one channel without gaps between the rows. */
orograph_status read_window(orograph_graph *graph, const char *port, oro_rect window, float *into);

/* OROGRAPH_NOT_NEEDED, ... */
int32_t work_of(orograph_graph *graph, const char *id);

#endif
