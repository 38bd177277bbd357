/* What the parts of the carve node share. */
#ifndef RIVERS_CARVE_H
#define RIVERS_CARVE_H

#include "rivers/window.h"
#include <orograph/kit/array.h>
#include <orograph/kit/buckets.h>
#include <orograph/kit/segment.h>

enum { CARVE_GROUND, CARVE_PATHS, CARVE_LAKES };
enum { CARVE_HEIGHT, CARVE_WATER, CARVE_WET };
enum { MODE_CUT, MODE_GRADE };

/* A straight stretch of a path. It shapes the ground that is square to it, and the wedge that
 * opens outside the bend at its end. So it is not cut back by a lower stretch further on, and a
 * sample is visited about once however short the segments are. */
typedef struct {
    double x, y, east, south, length; /* its start and its direction */
    double end_x, end_y;
    double next_east, next_south; /* the direction after its end; zero gives a round end */
    double behind;                /* 0, or minus infinity for a round start */
    double half_width, widening;  /* at its start, and the gain by its end */
    int32_t first, parts;         /* its stations: first to first + parts, evenly spaced */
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
    int32_t mode;
    double width, depth, bank, fill, max_grade;

    double slack; /* how far a piece may stray from its path; the banks are narrower by that */
    const oro_paths *stations; /* the paths with a point for each sample; z is the bed */
    float *beds;               /* the same z, packed */
    double *lake_levels;       /* by station: of a lake that it touches, else NaN; or NULL */
    bool *is_in_lake;          /* by station: across all its width; or NULL */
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
                     low + (high - low) * (float)(station - before)};
}

/* The cross-section, in the floats that inner loops want. */
typedef struct {
    float water_depth, per_bank;
} section;

static inline section section_of(const carve *c)
{
    return (section){(float)(c->depth * c->fill), (float)(1 / oro_max(c->bank - c->slack, 1e-18))};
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

/* A trough that rises to the water's level at its edge, and then the bank. */
ORO_INLINE float cut_height(section s, bearing b, float ground)
{
    const float q = oro_minf(b.distance / oro_maxf(b.half_width, 1e-18f), 1);
    return bank_height(s, b, b.bed + s.water_depth * (q * q * (q * q)), ground);
}

/* How far from the line a piece changes any output. */
static inline double piece_reach(const carve *c, const piece *p, double spacing)
{
    return (p->half_width + oro_max(p->widening, 0) + oro_max(c->bank, spacing)) * (1 + 1e-6);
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

/* How far the water goes from the line: on under the bank, which has only samples to meet it. */
static inline double water_reach(const carve *c, int64_t station, double spacing)
{
    return c->stations->widths[station] / 2 + oro_min(c->bank, spacing);
}

/* Makes the stations, the pieces and their index, and sets the height of the bed. */
void lay_bed(carve *c, oro_node *node, const oro_paths *paths);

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
