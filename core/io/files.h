/* The files that nodes read and write. Each function has the contract of its oro_ namesake. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include "compute/evaluation.h"

void declare_file(oro_node *node, const char *name, uint32_t use);
int32_t should_write(oro_node *node, const char *name);

/* One of a step's declared outputs; any other name fails the step. */
output_file *declared_output(step *writer, const char *name);

void complain_of_rival(const output_file *file, const output_file *earlier);

/* Gives each output its path in the folder. Complains of one that would leave it, that is also an
 * input or another output, or that stands where another needs a folder. */
void place_outputs(evaluation *run);

/* Warns of each writer whose tiles have more after them in the folder. It deletes nothing. */
void warn_of_leftover_tiles(const evaluation *run);

/* Notes how a file is now, which need not exist, unless the evaluation has done so before. */
void stamp_input(evaluation *run, const char *path);

oro_stream *create_stream(oro_node *node, const char *name);
oro_stream *open_stream(oro_node *node, const char *path, int32_t may_be_absent);
int64_t stream_size(oro_node *node, oro_stream *stream);
int64_t stream_read(oro_node *node, oro_stream *stream, int64_t offset, void *into, int64_t count);
int64_t stream_try_read(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                        int64_t count);
void stream_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count);
void close_stream(oro_node *node, oro_stream *stream);

/* Between prepare and build a step's files are shut, since a graph may read thousands. */
void suspend_streams(step *reader);
void resume_streams(step *reader);

/* Closes the files that a step created and left open. */
void close_created_streams(step *writer);

/* Closes all of its files, dropping what they still buffer. It cannot fail. */
void drop_streams(step *user);

const oro_codec *find_reader(oro_node *node, const char *path, uint32_t type);
const oro_codec *find_codec(oro_node *node, const char *name);
const oro_codec *find_writer(oro_node *node, const char *name, uint32_t type);
void write_file(oro_node *node, const char *name, const oro_dataset *data);

#endif
