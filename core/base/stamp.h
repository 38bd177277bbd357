/* Tells whether files have been saved since they were looked at. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H

#include "base/digest.h"
#include "base/text.h"

typedef struct {
    const char *path;
    bool exists;
    digest state;     /* changes whenever the file is written, replaced, made or removed */
    bool is_input;    /* it is from stamp_input_file */
    bool is_supplied; /* by the caller; `state` is then that of its contents */
    uint64_t era;     /* of the watch, during which it holds; or 0 */
} file_stamp;

typedef LIST(file_stamp) stamp_list;

/* The path is not copied. Two saves within one tick of the clock look alike, so `is_exact` waits
 * those few milliseconds for a file that has only just been saved. */
file_stamp stamp_file(const char *path, bool is_exact);

bool has_changed(const file_stamp *stamp);

/* The path of the first that has, or NULL. */
const char *first_changed(const stamp_list *stamps);

#endif
