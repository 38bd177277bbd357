/* Paths as Bézier spans, while they are being untangled. */
#ifndef PATHS_CURVES_H
#define PATHS_CURVES_H

#include <orograph/kit/array.h>
#include <stdbool.h>

/* In meters. A longer segment of an endless line stays straight, since its far end is unknown. */
#define LONGEST_ENDLESS_SPAN 256.0

enum { MOST_HALVINGS = 12 /* of a span's handles, before it is made straight */ };

/* The curve from one original point to the next. Handles are relative to their ends, and both
 * point forward. */
typedef struct {
    int64_t path, from; /* it ends at point from + 1 */
    oro_point out, in;
    double bulge; /* how far it strays from its chord */
    int32_t halvings;
    bool is_unchecked, offends;
    int64_t first, count; /* its points in `samples`, both ends included */
} span;

typedef struct {
    oro_point at;
    double t;
} sample;

typedef struct {
    oro_node *node;
    const oro_paths *paths;
    double step;
    bool is_endless;
    const int64_t *beyond; /* by end: the point that the line goes on from, or -1 */
    const span *crowded;   /* one that was made straight for the other paths around it, or NULL */
    ARRAY(span) spans;
    ARRAY(sample) samples;
} curves;

/* For `beyond`. In scratch memory. */
const int64_t *link_ends(const curves *c);

/* The point before `i` (way -1) or after it (way 1) that lies elsewhere. At an end it is that end.
 */
oro_point neighbor(const curves *c, int64_t path, int64_t i, int64_t way);

/* A k-d tree of the spans' ends. */
typedef struct {
    struct span_end *ends;
    struct branch *branches;
} end_tree;

/* It lies in scratch memory. There must be a span. */
end_tree index_ends(const curves *c);

/* Sets `offends` on both spans of each pair that clashes, if either is unchecked. */
void find_offenders(curves *c, const end_tree *tree);

#endif
