/* What the parts of the carve node share. */
#ifndef CARVE_H
#define CARVE_H

#include "common/course.h"
#include "common/endless.h"
#include "common/mesh_builder.h"
#include "piece.h"
#include <orograph/kit/paths.h>

enum { CARVE_GROUND, CARVE_PATHS, CARVE_LAKES, CARVE_CROSSED, CARVE_RAIN };
enum { CARVE_HEIGHT, CARVE_WATER, CARVE_WET, CARVE_LINES, CARVE_BRIDGES, CARVE_ROADWAY };
enum { MODE_CUT, MODE_GRADE };
enum { ENDS_FREE, ENDS_GROUND };

/* The ground is probed on the line and at both edges of the water or the road. */
enum { ON_LINE, ON_LEFT, ON_RIGHT, PROBES };

/* A bank must meet ground that itself climbs away from it, so it gets this many times the room that
 * it would need on a plain. */
enum { ROOM_TO_MEET_GROUND = 3 };

/* A sample that a river passes through. */
typedef struct {
    int64_t column, row;
    float height;
} chain_link;

/* Links `first` up to `end`, which follow one another. */
typedef struct {
    int64_t first, end;
} chain_run;

typedef struct {
    double source; /* the input's point before it, plus how far it lies toward the next */
    int8_t layer;
    bool is_bridge, is_tunnel;
    bool is_own;     /* its path brought its heights along */
    bool is_through; /* far from the ends of its stroke, so that side roads yield to it */
    bool is_tied;    /* it lies on another road */
    bool is_oblique; /* and meets it askew, where the surface is uneven */
    bool is_hub;     /* at a junction where all strokes end */
} road_station;

/* A station as a stroke passes it. */
typedef struct {
    double along;
    int32_t station;
    int32_t way; /* 1, or -1 against its path */
} stop;

/* Paths that go on from one another as one road: stops `first` up to `end`. */
typedef struct {
    int64_t first, end;
    bool is_closed;
} stroke;

typedef struct carve carve;

/* The plan for some lines, from which blocks and geometry are made. groups.c lists its arrays. */
typedef struct {
    const carve *carve;
    int32_t level;      /* of the ground that it has seen */
    double step;        /* that level's spacing */
    oro_paths stations; /* the paths with a point for each step; z is the bed or the road */
    bool *is_corner;    /* by station: a point of the path itself */
    float *beds;        /* the same z, packed */
    float *banks;       /* by station: how far banks at an angle may reach; else NULL */
    ARRAY(piece) pieces;
    buckets piece_index;

    /* Rivers */
    int64_t *shores;     /* by path: its last station that is not past the shore; or NULL */
    double *lake_levels; /* by station: of a lake that it touches, else NaN; or NULL */
    bool *is_in_lake;    /* by station: across all its width; or NULL */
    float *floors;       /* by station: the bed, raised as a lake raises the water; or NULL */
    float *levees;       /* by station: the least height of its banks; NULL on level 0 */
    ARRAY(chain_link) chain;
    ARRAY(chain_run) runs;
    buckets run_index;

    /* Roads */
    road_station *roads;
    float *tilts; /* by station: the fall toward the right, over the run */
    ARRAY(stop) stops;
    ARRAY(stroke) strokes;
} earthworks;

typedef struct {
    const earthworks *items;
    int64_t count;
} earthworks_list;

/* Lines that touch, directly or through others, are one group, and are planned together. */
typedef struct {
    buckets index;   /* of stretches of the lines */
    int32_t *paths;  /* by stretch */
    int32_t *firsts; /* by path: the first of its group */
    int32_t *nexts;  /* by path: the next of its group, or -1 */
} line_groups;

struct carve {
    int32_t mode, ends;
    double width, depth, bank, angle, fill, max_grade, sea_level, smooth, headroom, banking;
    double roughness, floodplain;

    double spacing;     /* of level 0 */
    double slope;       /* of `angle`, as rise over run */
    double slack;       /* how far a piece may stray from its path; banks are narrower by that */
    double shoulder;    /* level ground beside a road, which holds the samples around its edges */
    double widest_bank; /* that a line can have */
    double spare;       /* how far beyond its banks a piece can bear on a sample */
    double side;        /* of the lattice on which endless rivers are anchored; else 0 */
    bool is_by_area;    /* the map is so large that lines are planned only where they are wanted */
    int32_t coarse_level;    /* on which long lines are then planned */
    line_groups groups;      /* of finite lines in such a map */
    const earthworks *whole; /* the one plan, in any other case */
};

static inline bool has_angle(const carve *c)
{
    return oro_given(c->angle);
}

static inline double slope_of(double degrees)
{
    return oro_sin_turns(degrees / 360) / oro_cos_turns(degrees / 360);
}

static inline double width_at(const carve *c, const oro_paths *paths, int64_t i)
{
    return oro_given(c->width) ? c->width : oro_clamp(paths->widths[i], 0, 1e12);
}

/* Without a `depth`, a river of 4 m lies 2 m deep and one of 100 m lies 6. */
static inline double depth_of(const carve *c, double width)
{
    return oro_given(c->depth) ? c->depth : 1 + sqrt(width) / 2;
}

/* Beds that size themselves are narrowed here and there: on each side by up to so many meters,
 * times the roughness. */
#define WIDEST_BAR 12

static inline bool has_bars(const carve *c)
{
    return !oro_given(c->depth) && !oro_given(c->width);
}

static inline piece without_bars(const earthworks *e, piece p)
{
    const double *widths = e->stations.widths + p.first;
    p.half_width = widths[0] / 2;
    p.widening = (widths[p.parts] - widths[0]) / 2;
    return p;
}

/* Were the station a river's. */
static inline double water_depth(const earthworks *e, int64_t station)
{
    return depth_of(e->carve, e->stations.widths[station]) * e->carve->fill;
}

/* In meters. A brook's plain is as broad as that of a river this much wider. */
#define LEAST_PLAIN 2
#define WIDEST_PLAIN 320

/* How far a river's floodplain reaches from its water. */
static inline double plain_of(const carve *c, double width)
{
    return oro_min(c->floodplain * (width + LEAST_PLAIN), WIDEST_PLAIN);
}

static inline bool is_anchored(const earthworks *e, int64_t station)
{
    return e->carve->side > 0 && is_anchor(e->stations.points[station], e->carve->side);
}

/* One past the last station of a path that is not out at sea. */
static inline int64_t end_on_land(const earthworks *e, int64_t path)
{
    return e->shores ? e->shores[path] + 1 : e->stations.starts[path + 1];
}

static inline bool leaves_ground(const road_station *at)
{
    return at->is_bridge || at->is_tunnel;
}

/* Paths that can be given back, for the steps of a plan. */
oro_paths finished_paths(paths_builder *lines);
void release_paths(oro_node *node, const oro_paths *paths);

/* Returns the stations, to set their z. `sources` is by point, and NULL for rivers. */
oro_point *lay_stations(earthworks *e, oro_node *node, const oro_paths *paths,
                        const double *sources);

/* Makes the pieces anew. */
void lay_pieces(earthworks *e, oro_node *node, bool only_on_ground);

/* Copies the stations' z to `beds`, and to the pieces. */
void pack_beds(earthworks *e, oro_node *node);

/* Turns `banks` from the depth of the earthwork at each station into the reach of its banks. That
 * changes by at most `taper` along the line, or their ends would be ragged. */
void size_banks(earthworks *e, double taper);

/* Once the banks have their size. */
void index_pieces(earthworks *e, oro_node *node);

const earthworks *plan_all_lines(const carve *c, oro_node *node, const oro_paths *paths);
line_groups group_lines(const carve *c, oro_node *node, const oro_paths *paths);

/* At least those whose lines, at their full width, meet `area`. In scratch memory. */
earthworks_list earthworks_near(const carve *c, oro_node *node, box area);

/* The next station after `from`, by `way`, that a straight line needs to keep to a path. */
int64_t next_needed(const earthworks *e, int64_t from, int64_t way);

/* The stations without those that lie in line. */
const oro_paths *carved_lines(const carve *c, oro_node *node, earthworks_list near);

/* A block, and what comes near it. */
typedef struct {
    oro_node *node;
    oro_rect rect;
    const double *columns;
    earthworks_list near;
    const bucket_hits *pieces; /* of each of those */
} canvas;

/* The samples of one row of a block that a piece may reach. */
typedef struct {
    const double *x;
    double y;
    int32_t count, left, row;
    float hidden; /* the share of the piece's work that is too fine for this level */
} sample_run;

typedef void painter(const void *context, const earthworks *e, const piece *p, sample_run s);

/* A piece visits only the samples of its own strip of ground, up to `bank` beside it. */
void paint_piece(const canvas *c, const earthworks *e, const piece *p, double bank, painter *paint,
                 const void *context);

/* The samples that the pieces may reach. */
window window_of_pieces(const canvas *c);

/* All pieces, each over its bank but at most `widest_bank`. */
void paint_pieces(const canvas *c, double widest_bank, painter *paint, const void *context);

static inline float *samples_of(const oro_view *view, sample_run s)
{
    return oro_view_row(view, 0, s.row) + s.left;
}

static inline oro_view filled_view(const canvas *on, float value)
{
    const oro_view view = oro_scratch_view(on->node, 1, on->rect);
    oro_view_fill(view, on->rect, value);
    return view;
}

/* Read-only: all its rows are one. */
static inline oro_view even_view(const canvas *on, float value)
{
    canvas row = *on;
    row.rect.height = 1;
    return (oro_view){filled_view(&row, value).data, 0, 0};
}

/* Moves `run` on to the next groups of a row that may hold a value other than 0, if there are
 * any. */
bool next_run(const float *values, int32_t width, window *run);

void carve_block(const void *self, const oro_block *block);
void carve_describe(const void *self, oro_node *node, const oro_rect *rect, oro_key *key);

#endif
