/* Tells whether files have been saved since they were looked at. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H

#include "base/digest.h"
#include "base/text.h"

typedef struct {
    const char *path;
    bool exists;
    digest state; /* changes whenever the file is written, replaced, made or removed */
} file_stamp;

typedef LIST(file_stamp) stamp_list;

/* The path is not copied. Two saves within one tick of the clock look alike, so `is_exact` waits
 * those few milliseconds for a file that has only just been saved. */
file_stamp stamp_file(const char *path, bool is_exact);

bool has_changed(const file_stamp *stamp);

/* The path of the first that has, or NULL. */
const char *first_changed(const stamp_list *stamps);

#endif
