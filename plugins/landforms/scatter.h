/* The attributes of scatter, and its thinning of darts. */
#ifndef LANDFORMS_SCATTER_H
#define LANDFORMS_SCATTER_H

#include "poisson.h"

#include <orograph/kit/field.h>
#include <orograph/kit/linework.h>
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>

enum { PORT_GROUND, PORT_DENSITY, PORT_AVOID, PORT_ALONG, PORT_BIOMES };
enum { SIDE_BOTH, SIDE_LEFT, SIDE_RIGHT };

/* What each of a dart's further hashes decides. */
enum { DRAW_X, DRAW_Y, DRAW_KEEP, DRAW_SIZE, DRAW_DIRECTION, DRAW_KIND, DRAW_KEEP_KIND };

typedef struct {
    const char *name, *biomes, *under;
    double share, spacing, clumps, glades, tree_line_blend;
    oro_numbers sizes;
    int32_t density, tree_line;
} kind;

/* What prepare makes of a kind. */
typedef struct {
    int32_t tier;
    bool *biomes; /* by channel of that input: whether it grows there; or NULL */
    bool *hosts;  /* by kind: whether it grows under that one; or NULL */
} habitat;

/* The kinds of one spacing share their darts, and compete for them. */
typedef struct {
    double spacing;
    int32_t rounds;
    double margin; /* meters around the area from which its points bear on the tiers after it */
} tier;

typedef struct {
    int32_t in;
    double clearance;
} obstacle;

/* An obstacle's lines. The ground above a tunnel is free. */
typedef struct {
    linework work;
    const oro_field *tunnels;
} barrier;

typedef struct {
    double spacing, exponent, overhang, clearance, offset, glade_size;
    int32_t count, side;
    oro_numbers sizes;
    oro_children kind, obstacle;

    habitat *habitats;
    tier *tiers; /* from the widest spacing to the closest */
    int32_t tier_count;

    box area;           /* where points fall: all of the map, until build narrows it */
    barrier *obstacles; /* that of `avoid`, then the children's */
} scatter;

static inline double draw(uint64_t hash, int32_t what)
{
    return oro_unit(oro_hash(hash, what));
}

/* The field that marks the points of an input's paths as "bridge" or "tunnel", or NULL. */
static inline const oro_field *marks_of(const oro_port *input, const char *name)
{
    const oro_paths *paths = input->geometry;
    return input->type == ORO_PATHS ? number_field(paths->fields, paths->field_count, name) : NULL;
}

static inline bool is_marked(const oro_field *marks, const line_segment *s)
{
    return field_or(marks, s->point, 0) != 0 && field_or(marks, s->point + 1, 0) != 0;
}

/* Negative on the path. */
static inline double distance_from_edge(const line_segment *s, oro_point place)
{
    return segment_distance(s->from, s->to, place) -
           oro_mix(s->from_radius, s->to_radius, segment_nearest(s->from, s->to, place));
}

/* Fails if about this many points are too many. */
void check_point_count(const scatter *s, oro_node *node, double expected);

/* oro_drape_level, which for a number need not sort the points. */
void drape_points(oro_node *node, int32_t port, int32_t level, oro_point *points, int64_t count);

/* The darts' places, with an input's values on a level as z. From oro_alloc. */
oro_point *drape_darts(oro_node *node, int32_t port, int32_t level, const dart *darts,
                       int64_t count);

/* Darts beside the paths of `along`, within the area, by rising hash. */
dart_list roadside_darts(const scatter *s, oro_node *node);

/* From prepare: checks the kinds, and sets `tiers` and `habitats`. */
void plan_tiers(scatter *s, oro_node *node);

/* The darts of each tier in turn, in an area and their margins, as far as the map goes. */
dart_list throw_tiers(const scatter *s, oro_node *node, box area);

/* Drops those darts of throw_tiers that lack room or a host, or lie outside the area. */
void settle_tiers(const scatter *s, oro_node *node, box area, dart_list *darts);

bool has_tree_line(const scatter *s, const oro_node *node);

/* Gives each dart a kind, or -1 where none grows. */
void choose_kinds(const scatter *s, oro_node *node, dart *darts, int64_t count);

/* From prepare: asks for what thin_out needs, which is the same on every level. */
void prepare_thinning(const scatter *s, oro_node *node);

/* From build, before thin_out. */
void index_obstacles(scatter *s, oro_node *node);

/* Drops those of the darts from `first` on that an obstacle or a density does not keep. */
void thin_out(const scatter *s, oro_node *node, dart_list *darts, int64_t first);

#endif
