/* What the parts of the carve node share. */
#ifndef CARVE_H
#define CARVE_H

#include "common/window.h"
#include <orograph/kit/array.h>
#include <orograph/kit/buckets.h>
#include <orograph/kit/segment.h>

enum { CARVE_GROUND, CARVE_PATHS, CARVE_LAKES, CARVE_CROSSED };
enum { CARVE_HEIGHT, CARVE_WATER, CARVE_WET, CARVE_LINES, CARVE_BRIDGES };
enum { MODE_CUT, MODE_GRADE };
enum { ENDS_FREE, ENDS_GROUND };
enum { CHANNEL_ALL, CHANNEL_RIVERS };

/* A straight stretch of a path. It shapes the ground that is square to it, and the wedge that
 * opens outside the bend at its end. So it is not cut back by a lower stretch further on, and a
 * sample is visited about once however short the segments are. */
typedef struct {
    double x, y, east, south, length; /* its start and its direction */
    double end_x, end_y;
    double next_east, next_south; /* the direction after its end; zero gives a round end */
    double behind;                /* 0, or minus infinity for a round start */
    double half_width, widening;  /* at its start, and the gain by its end */
    double bank;                  /* the widest along it */
    float water_depth;
    int32_t first, parts; /* its stations: first to first + parts, evenly spaced */
} piece;

/* A sample that the line passes through. */
typedef struct {
    int64_t column, row;
    float height;
} chain_link;

/* Links `first` up to `end`, which follow one another. */
typedef struct {
    int64_t first, end;
} chain_run;

typedef struct {
    int32_t mode, ends, channel;
    double width, depth, bank, angle, fill, max_grade, sea_level, smooth, headroom;

    double road_reach; /* of the widest bank at an angle of any road; else 0 */
    double slope;      /* of `angle`, as rise over run */
    double slack;      /* how far a piece may stray from its path; the banks are narrower by that */
    const oro_paths *stations; /* the paths with a point for each sample; z is the bed */
    float *beds;               /* the same z, packed */
    float *banks;              /* by station: how far banks at an angle may reach; else NULL */
    ARRAY(bool) is_corner;     /* by station: a point of the path itself */
    int64_t *sources;    /* by path: its number in the input, where some may have had no length */
    int64_t *shores;     /* by path: its last station that is not past the shore; or NULL */
    double *lake_levels; /* by station: of a lake that it touches, else NaN; or NULL */
    bool *is_in_lake;    /* by station: across all its width; or NULL */
    ARRAY(piece) pieces;
    buckets piece_index;
    ARRAY(chain_link) chain;
    ARRAY(chain_run) runs;
    buckets run_index;
} carve;

/* How a place lies to a piece. */
typedef struct {
    float distance; /* from the line; huge if the place is not this piece's */
    float half_width, bed;
    int32_t station; /* the one before the place */
    float onward;    /* the share of the way to the next */
} bearing;

ORO_INLINE bearing bearing_of(const piece *p, const float *beds, double x, double y)
{
    const double along = (x - p->x) * p->east + (y - p->y) * p->south;
    const double across = (y - p->y) * p->east - (x - p->x) * p->south;
    /* The next piece's own `along`, to the bit, so that no place falls between the two. */
    const double ahead = (x - p->end_x) * p->next_east + (y - p->end_y) * p->next_south;
    const double nearest = oro_clamp(along, 0, p->length), share = nearest * (1 / p->length);
    const double squared = across * across + (along - nearest) * (along - nearest);
    const double past = oro_max(p->behind - along, oro_min(along - p->length, ahead));

    const double station = share * p->parts;
    const int32_t before = (int32_t)oro_min(station, p->parts - 1);
    const float low = beds[p->first + before], high = beds[p->first + before + 1];
    return (bearing){sqrtf((float)(past > 0 ? 1e36 : squared)),
                     (float)(p->half_width + p->widening * share),
                     low + (high - low) * (float)(station - before), p->first + before,
                     (float)(station - before)};
}

static inline bool has_angle(const carve *c)
{
    return oro_given(c->angle);
}

static inline bool has_channel(const carve *c, const oro_paths *paths, int64_t path)
{
    return c->channel == CHANNEL_ALL || paths->flags[path] & ORO_PATH_DOWNHILL;
}

/* The cross-section, in the floats that inner loops want. */
typedef struct {
    float water_depth, per_bank;
    const float *banks; /* of banks at an angle; else NULL */
    float slope, slack;
} section;

static inline section section_of(const carve *c, const piece *p)
{
    return (section){p->water_depth, (float)(1 / oro_max(c->bank - c->slack, 1e-18)), c->banks,
                     (float)c->slope, (float)c->slack};
}

/* 0 at the water's edge, 1 at the top of the bank. */
ORO_INLINE float up_the_bank(section s, bearing b)
{
    return oro_clampf((b.distance - b.half_width) * s.per_bank, 0, 1);
}

/* A bank that starts steeply from `foot` and rounds off into the ground. */
ORO_INLINE float bank_height(section s, bearing b, float foot, float ground)
{
    const float u = up_the_bank(s, b);
    return pick(u < 1, foot + (ground - foot) * (u * (2 - u)), ground);
}

/* How much of ground that stands `height` above the foot of a bank at an angle must go. The
 * brow is rounded, and ground too steep to be met is left alone by the end of the bank. */
ORO_INLINE float excess_over_bank(section s, bearing b, float height)
{
    const float brow_share = 0.2f, straight_share = 0.45f;
    const float out = oro_maxf(b.distance - b.half_width, 0), rise = out * s.slope;
    const float bank = oro_mixf(s.banks[b.station], s.banks[b.station + 1], b.onward) - s.slack;
    const float brow = brow_share * oro_minf(rise, oro_maxf(height, 0)), excess = height - rise;
    const float within = oro_maxf(brow - fabsf(excess), 0);
    const float rounded = oro_maxf(excess, 0) + within * within / oro_maxf(4 * brow, 1e-18f);
    const float fade =
        unit_clamp((out / oro_maxf(bank, 1e-18f) - straight_share) / (1 - straight_share));
    return rounded * (1 - fade * fade * (3 - 2 * fade));
}

ORO_INLINE float angled_bank_height(section s, bearing b, float foot, float ground)
{
    return pick(b.distance <= b.half_width, foot, ground - excess_over_bank(s, b, ground - foot));
}

/* A trough that rises to the water's level at its edge. */
ORO_INLINE float trough_height(section s, bearing b)
{
    const float q = oro_minf(b.distance / oro_maxf(b.half_width, 1e-18f), 1);
    return b.bed + s.water_depth * (q * q * (q * q));
}

/* For single places; inner loops choose the kind of bank beforehand. */
static inline float any_bank_height(section s, bearing b, float foot, float ground)
{
    return s.banks ? angled_bank_height(s, b, foot, ground) : bank_height(s, b, foot, ground);
}

/* How far from the line a piece changes any output. */
static inline double piece_reach(const piece *p, double spacing)
{
    return (p->half_width + oro_max(p->widening, 0) + oro_max(p->bank, spacing)) * (1 + 1e-6);
}

/* A rectangle, corner after corner, around all the ground within `reach` that a piece shapes. */
static inline void piece_corners(const piece *p, double reach, oro_point corners[4])
{
    const oro_point way = {p->east, p->south, 0};
    const bool turns_gently = p->east * p->next_east + p->south * p->next_south > 0;
    const double wedge = turns_gently ? fabs(p->east * p->next_south - p->south * p->next_east) : 1;
    const oro_point back = plan_step((oro_point){p->x, p->y, 0}, way, oro_max(p->behind, -reach));
    const oro_point front = plan_step((oro_point){p->end_x, p->end_y, 0}, way, reach * wedge);
    for (int k = 0; k < 4; k++)
        corners[k] = plan_step(k < 2 ? back : front, plan_right(way), k % 3 ? reach : -reach);
}

/* A piece that shapes all the ground around it. */
static inline piece with_round_ends(piece p)
{
    p.behind = -INFINITY;
    p.next_east = p.next_south = 0;
    return p;
}

/* How far the water goes from the line: on under the bank, which has only samples to meet it. */
static inline double water_reach(const carve *c, int64_t station, double spacing)
{
    return c->stations->widths[station] / 2 + oro_min(c->bank, spacing);
}

/* Makes the stations and the pieces, anew if need be. Returns the stations, to set their z. */
oro_point *lay_stations(carve *c, oro_node *node, const oro_paths *paths);

/* Copies the stations' z to `beds`. */
void pack_beds(carve *c);

/* Turns `banks` from the depth of the earthwork at each station into the reach of its banks. */
void size_banks(carve *c, oro_node *node);

/* Once the banks have their size. */
void index_pieces(carve *c, oro_node *node);

/* Each of these lays stations, sets their heights, indexes the pieces and makes `paths`. */
void lay_beds(carve *c, oro_node *node, const oro_paths *paths);
void lay_roads(carve *c, oro_node *node, const oro_paths *paths);

/* The paths, with each river cut off a little past its last land. */
const oro_paths *end_in_the_sea(const carve *c, oro_node *node, const oro_paths *paths);

/* The stations without those that lie in line. `is_bridge` is by station, or NULL for beds. */
const oro_paths *carved_lines(const carve *c, oro_node *node, const bool *is_bridge);

/* `is_bridge` is as above. */
const oro_mesh *bridge_decks(const carve *c, oro_node *node, const bool *is_bridge);

/* One past the last station of a path that is not out at sea. */
static inline int64_t end_on_land(const carve *c, int64_t path)
{
    return c->shores ? c->shores[path] + 1 : c->stations->starts[path + 1];
}

/* Sets z to the ground, or to the top of a lake on it: a river that ran along a lake's floor would
 * drain it. Unless `is_in_lake` is NULL, it marks the probes that met a lake. */
void probe_ground(oro_node *node, oro_point *probes, int64_t count, bool *is_in_lake);

/* Lowers z to the top of the water or of the bank, as the pieces nearby will leave it. */
void cut_probes(const carve *c, oro_node *node, oro_point *probes, int64_t count);

/* Makes the chain and its index. */
void lay_chain(carve *c, oro_node *node);

const oro_mesh *water_strips(const carve *c, oro_node *node);

void carve_block(const void *self, const oro_block *block);

#endif
