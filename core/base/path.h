/* File names and whole files. Results lie in the arena, and failures leave their cause in errno. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/text.h"
#include "os/os.h"

/* `name` as seen from `folder`; an absolute name stays as it is. */
const char *path_join(const char *folder, const char *name);

/* All but the last part, or ".". */
const char *path_folder(const char *path);
const char *path_name(const char *path);

/* A name that was typed in the system's way, as a graph would have it. */
const char *with_slashes(const char *path);

/* The same for all spellings of a path that differ only in a case that the system ignores. */
const char *path_key(const char *path);

/* The absolute name without links, also of a file that does not exist yet. */
const char *path_resolved(const char *path);

/* The current folder's absolute name, or "." if it has none. It needs no frame. */
const char *working_folder(char into[OS_PATH_SIZE]);

/* A name that was given in the working folder `then`, as it must be spelled in the one `now`. */
const char *path_given_in(const char *then, const char *now, const char *name);

bool is_file(const char *path);
bool is_folder(const char *path);

/* Makes a folder and its parents. */
bool make_folders(const char *path);

/* The names in a folder, sorted; none if it cannot be read. */
string_list list_folder(const char *path);

/* Reads a file of at most `limit` bytes, or fails with EFBIG. */
bool read_file(const char *path, size_t limit, text *into);

#endif
