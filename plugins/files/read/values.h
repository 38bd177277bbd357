/* Looks a file's samples over, for voids that nothing declares and for likely misreadings. */
#ifndef FILES_VALUES_H
#define FILES_VALUES_H

#include "files/read/part.h"

enum { DECLARED_MARKS = 2, USUAL_MARKS = 9 };

/* Stored values that are voids: the graph's and a sidecar's, or NaN, and then any that were found.
 */
typedef struct {
    float values[DECLARED_MARKS + USUAL_MARKS];
    int32_t count;
} void_marks;

typedef struct {
    int64_t voids;
    int64_t beyond;    /* well outside 0 to 1 */
    int64_t fractions; /* not 0 if some differ between 0 and 1 */
    int64_t marks[USUAL_MARKS];
    float lowest, highest; /* of the other values, where those are past any on Earth; else 0 */
} tally;

void_marks declared_marks(const read_options *o, const oro_source *source);
tally tally_values(const float *values, int32_t count, const void_marks *marks);
void add_tally(tally *sum, const tally *more);

/* Adds the marks that were found, and fails if the rest cannot be what they would be taken for.
 * Returns whether there are voids. `is_mask` is as for load_part. */
bool judge_values(oro_node *node, const read_options *o, bool is_mask, const part *p,
                  const tally *t, void_marks *marks);

/* Makes the voids NaN. */
void mark_voids(float *values, int32_t count, const void_marks *marks);

#endif
