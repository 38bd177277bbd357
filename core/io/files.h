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

/* Before the commit: the tiles that an earlier run of the same writers left, that nobody has
 * changed and that this run does not make. It tells of others that look like them. */
stamp_list find_leftover_tiles(const evaluation *run);

/* After the commit: tags the new tiles, so that a later run knows them, and removes those. */
void replace_leftover_tiles(const evaluation *run, const stamp_list *leftovers);

/* Opens the files that a step's attributes name, and calls its prepare. For a node that only reads
 * files it may instead repeat what that said before, and gives what finish_preparing needs. */
struct put_off *prepare_or_put_off(step *one);

/* Before such a step is built. NULL is ignored. */
void finish_preparing(step *one, const struct put_off *before);

/* Notes how a file is now, which need not exist, unless the evaluation has done so before. */
const file_stamp *stamp_input(evaluation *run, const char *path);

oro_stream *create_stream(oro_node *node, const char *name);
oro_stream *open_stream(oro_node *node, const char *path, int32_t may_be_absent);
int64_t stream_size(oro_node *node, oro_stream *stream);
int64_t stream_read(oro_node *node, oro_stream *stream, int64_t offset, void *into, int64_t count);
int64_t stream_try_read(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                        int64_t count);
void stream_append(oro_node *node, oro_stream *stream, const void *bytes, int64_t count);
void close_stream(oro_node *node, oro_stream *stream);

/* The files that it opened or looked for while it was prepared, perhaps with repeats. */
string_list files_sought_by(const step *reader);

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
