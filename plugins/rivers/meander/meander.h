/* What the parts of the meander node share. */
#ifndef RIVERS_MEANDER_H
#define RIVERS_MEANDER_H

#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

#include <orograph/math.h>

enum { MEANDER_PATHS, MEANDER_GROUND };
enum { BEND_STEPS = 24 /* segments in a bend */ };

typedef struct {
    double sinuosity, wavelength, irregularity, max_cut;
} meander;

/* Where the river turns from bending one way to the other. A bend runs from each to the next. */
typedef struct {
    oro_point home; /* on the given line */
    double width;
    int64_t path;
    int64_t next_point; /* the first point of the given line that comes after it */
    double along;       /* the given line, in meters */
    double angle;       /* between the river and that line, in radians; its sign alternates */
    oro_point at;       /* beside `home`, since the whole belt of bends wanders */
    double source; /* the point of the given line before `home`, plus its share of the way on */
    bool is_fixed; /* an end or a junction */
    bool is_last;  /* of its path, so that no bend follows */
    bool is_plain; /* no bend has room after it, and the river keeps to the given line */
} inflection;

/* A point of the bent rivers. */
typedef struct {
    oro_point at;
    double width;
    int64_t bend;  /* the inflection before the segment that ends here; -1 at a path's start */
    double along;  /* the bent river */
    double source; /* as an inflection's */
} course_point;

typedef struct {
    const meander *options;
    oro_node *node;
    const oro_paths *given;
    ARRAY(inflection) inflections;
    ARRAY(course_point) course;
} meandering;

/* The points of a bend from (0, 0) to (1, 0), which it leaves and reaches at these angles. Returns
 * its length. */
double shape_bend(double leaving, double reaching, oro_point points[BEND_STEPS + 1]);

/* Makes `course` anew from the inflections. */
void draw_course(meandering *m);

/* Each sets, by inflection, the bends that must be made smaller. */
void find_bends_outside_valley(const meandering *m, bool *is_cramped);
void find_colliding_bends(const meandering *m, bool *is_cramped);

#endif
