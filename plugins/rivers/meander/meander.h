/* What the parts of the meander node share. */
#ifndef RIVERS_MEANDER_H
#define RIVERS_MEANDER_H

#include "common/endless.h"
#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

enum { MEANDER_PATHS, MEANDER_GROUND };
enum { BEND_STEPS = 24 /* segments in a bend */ };

/* Leopold and Wolman, "River Meanders" (1960). */
#define WIDTHS_A_WAVELENGTH 11
/* Tighter bends would be lost in their own water. */
#define FEWEST_WIDTHS_A_WAVELENGTH 4

typedef struct {
    double sinuosity, wavelength, irregularity, max_cut;

    /* Endless rivers bound these, so that the reach is finite. For others they are infinite. */
    double longest_bend, farthest; /* from the given line */
    double side;                   /* of the lattice on which they are anchored */
    int32_t lines_level, ground_level;
} meander;

/* The given lines. */
typedef struct {
    const oro_paths *paths;
    const bool *is_start; /* by point: of a path */
    buckets segments;     /* by the point that each ends on, with half of a neck around it */
    double least_bend;    /* that the map can show */
    bool is_natural;      /* they have a discharge */
} valleys;

/* Where the river turns from bending one way to the other. A bend runs from each to the next. */
typedef struct {
    oro_point home; /* on the given line */
    double width;
    int64_t next_point; /* the first point of the given line that comes after it */
    double along;       /* the given line, in meters */
    double source;      /* as a course_point's */
    double angle;       /* between the river and that line, in radians; its sign alternates */
    oro_point at;       /* beside `home`, since the whole belt of bends wanders */
    bool is_plain;      /* no bend has room after it, and the river keeps to the given line */
} inflection;

/* A point of the bent river. */
typedef struct {
    oro_point at;
    double width;
    double source; /* the given point before it, from `first`, plus its share of the way on */
    double along;  /* the bent river */
    int64_t bend;  /* the inflection before the segment that ends here; -1 at the start */
} course_point;

/* A river from one point that must stay to the next. It is bent with no regard to how others are,
 * since it keeps nearer to its own given line than to any other. */
typedef struct {
    const meander *options;
    oro_node *node;
    const valleys *given;
    int64_t path, first, last; /* of the given lines */
    ARRAY(inflection) inflections;
    ARRAY(course_point) course;
} stretch;

static inline double bend_length(const meander *m, double width)
{
    const double natural = oro_min(WIDTHS_A_WAVELENGTH * width / 2, m->longest_bend);
    return oro_given(m->wavelength) ? oro_max(m->wavelength, FEWEST_WIDTHS_A_WAVELENGTH * width) / 2
                                    : natural;
}

/* Nearly the length of a bend from (0, 0) to (1, 0), which it leaves and reaches at these angles.
 */
double length_of_bend(double leaving, double reaching);

/* Makes `course` anew from the inflections. */
void draw_course(stretch *s);

/* Sets `inflections` and `course`. */
void bend_stretch(stretch *s);

buckets index_segments(oro_node *node, const meander *m, const oro_paths *paths);

/* By inflection, the share of its size that each bend may keep. In scratch memory. */
const double *find_room(const stretch *s);

#endif
