/* What the nodes that make or follow paths share: junctions, and heights that never rise. */
#ifndef COMMON_COURSE_H
#define COMMON_COURSE_H

#include <orograph/plugin.h>
#include <stdbool.h>

#define MOST_POINTS 1e8
#define USUAL_WIDTH 20.0 /* of a line that is given none */

/* Where a path ends on another. */
typedef struct {
    int64_t path;  /* the other one, or -1 */
    int64_t point; /* the point that they share, counted over all paths */
} junction;

typedef struct {
    junction *ends; /* by path */
    int64_t *order; /* all paths, tributaries before the rivers that they join */
} confluences;

static inline bool is_river(const oro_paths *paths, int64_t path)
{
    return (paths->flags[path] & ORO_PATH_DOWNHILL) != 0;
}

static inline int64_t point_count(const oro_paths *paths)
{
    return paths->count ? paths->starts[paths->count] : 0;
}

/* Path p has the ends 2p and 2p + 1. */
static inline int64_t point_at_end(const oro_paths *paths, int64_t end)
{
    return paths->starts[(end + 1) / 2] - end % 2;
}

/* In scratch memory. A path joins another if its last point is a point of that one, but not the
 * last. */
confluences find_confluences(oro_node *node, const oro_paths *paths);

/* Makes the z of each river its running minimum, carried through junctions. `points` are those of
 * `paths`. */
void run_downhill(oro_node *node, const oro_paths *paths, oro_point *points);

/* From prepare, for a node that needs all of a geometry input. */
void take_all_of(oro_node *node, int32_t input);

/* From prepare: the first output is the same for every chunk, if this input is. */
void stay_with(oro_node *node, int32_t input);

/* From prepare, for the two below: lets them read level 0, and coarser ones of a vast ground. */
void prepare_draping(oro_node *node, int32_t input);

/* The level on which to drape so many probes, which lie along so many meters. */
int32_t draping_level(const oro_node *node, int32_t input, double probes, double length);

/* Sets z from a heightmap input. A river gets the running minimum of the ground along its line,
 * which takes in the ground between its points. */
void drape_paths(oro_node *node, int32_t input, const oro_paths *paths, oro_point *points);

double total_length(const oro_paths *paths);

/* Into how many equal parts a length must be cut, for none to be longer than `step`. */
int64_t parts_of(double length, double step);

/* Fails if cutting the paths into parts of `step` would give too many points. */
void check_point_limit(oro_node *node, const oro_paths *paths, double step, const char *remedy);

void warn_if_wider_than_map(oro_node *node, const oro_grid *map, double width);

/* The paths on an input, with a warning that names the consequence if there are none. */
const oro_paths *input_paths(oro_node *node, int32_t input, const char *consequence);

#endif
