/* The files that nodes read and write. Each function has the contract of its oro_ namesake. */
#ifndef ENGINE_FILES_H
#define ENGINE_FILES_H

#include "engine/engine.h"

void declare_file(oro_node *node, const char *name, uint32_t use);
int32_t should_write(oro_node *node, const char *name);

/* One of a step's declared outputs; any other name fails the step. */
output_file *declared_output(step *writer, const char *name);

/* Complains of each output that is also an input, or stands where another needs a folder. */
void check_outputs(engine *run);

oro_stream *create_stream(oro_node *node, const char *name);
oro_stream *open_stream(oro_node *node, const char *path, int32_t may_be_absent);
int64_t stream_size(oro_node *node, oro_stream *stream);
int64_t stream_read(oro_node *node, oro_stream *stream, int64_t offset, void *into, int64_t count);
void stream_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count);
void close_stream(oro_node *node, oro_stream *stream);

/* Between prepare and build a step's files are shut, since a graph may read thousands. */
void suspend_streams(step *reader);
void resume_streams(step *reader);

/* Closes what a step left open: all, or only what it created. */
void close_streams(step *user, bool only_created);

const oro_codec *find_reader(oro_node *node, const char *path, uint32_t type);
const oro_codec *find_writer(oro_node *node, const char *name, uint32_t type);
void write_file(oro_node *node, const char *name, const oro_dataset *data);

#endif
