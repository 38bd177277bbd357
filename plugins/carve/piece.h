/* A straight stretch of a line, and the cross-section that it gives the ground. */
#ifndef CARVE_PIECE_H
#define CARVE_PIECE_H

#include "common/window.h"
#include <orograph/kit/segment.h>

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
    double plain;                 /* the broadest along it */
    float depth, deepening;       /* of a bed, as for the width */
    float lowest;                 /* of its stations */
    float fill;                   /* the share of that which is water */
    float start_grade, end_grade; /* of a road */
    int32_t path;
    int32_t first, parts; /* its stations: first to first + parts, evenly spaced */
} piece;

/* How a place lies to a piece. */
typedef struct {
    float distance; /* from the line; huge if the place is not this piece's */
    float half_width, bed, depth;
    int32_t station; /* the one before the place */
    float onward;    /* the share of the way to the next */
} bearing;

/* oro_mixf has a branch, which keeps a loop that gathers from being vectorized. */
ORO_INLINE float between_stations(const float *values, int32_t station, float onward)
{
    return values[station] + (values[station + 1] - values[station]) * onward;
}

ORO_INLINE double along_piece(const piece *p, double x, double y)
{
    return (x - p->x) * p->east + (y - p->y) * p->south;
}

/* Positive if a place is not this piece's. */
ORO_INLINE double past_piece(const piece *p, double x, double y)
{
    /* The next piece's own `along`, to the bit, so that no place falls between the two. */
    const double ahead = (x - p->end_x) * p->next_east + (y - p->end_y) * p->next_south;
    const double along = along_piece(p, x, y);
    return oro_max(p->behind - along, oro_min(along - p->length, ahead));
}

ORO_INLINE bearing bearing_of(const piece *p, const float *beds, double x, double y)
{
    const double along = along_piece(p, x, y), past = past_piece(p, x, y);
    const double across = (y - p->y) * p->east - (x - p->x) * p->south;
    const double nearest = oro_clamp(along, 0, p->length), share = nearest * (1 / p->length);
    const double squared = across * across + (along - nearest) * (along - nearest);

    const double station = share * p->parts;
    const int32_t before = (int32_t)oro_min(station, p->parts - 1);
    return (bearing){sqrtf((float)(past > 0 ? 1e36 : squared)),
                     (float)(p->half_width + p->widening * share),
                     between_stations(beds, p->first + before, (float)(station - before)),
                     p->depth + p->deepening * (float)share,
                     p->first + before,
                     (float)(station - before)};
}

ORO_INLINE float water_level(const piece *p, bearing b)
{
    return b.bed + b.depth * p->fill;
}

/* The cross-section, in the floats that inner loops want. */
typedef struct {
    float fill, per_bank;
    const float *banks; /* of banks at an angle; else NULL */
    float slope, slack;
} section;

/* A bank that starts steeply from `foot` and rounds off into the ground. A worn one is as high as
 * it would be `shift` nearer to the water, but ends where it did. */
ORO_INLINE float bank_height(section s, bearing b, float foot, float ground, float shift)
{
    const float unworn = oro_clampf((b.distance - b.half_width) * s.per_bank, 0, 1);
    const float u = oro_minf(unworn - shift * s.per_bank * oro_minf(3 * (1 - unworn), 1), 1);
    return pick(u < 1, foot + (ground - foot) * (u * (2 - u)), ground);
}

/* What a bank at an angle takes of ground that stands `height` above its foot, where it has itself
 * risen by `rise`. The brow is rounded. */
ORO_INLINE float excess_over_slope(float rise, float height)
{
    const float brow_share = 0.2f;
    const float brow = brow_share * oro_minf(rise, oro_maxf(height, 0)), excess = height - rise;
    const float within = oro_maxf(brow - fabsf(excess), 0);
    return oro_maxf(excess, 0) + within * within / oro_maxf(4 * brow, 1e-18f);
}

ORO_INLINE float smooth_fall(float share)
{
    const float u = unit_clamp(share);
    return 1 - u * u * (3 - 2 * u);
}

/* Of a bank's room, before it fades. */
#define STRAIGHT_SHARE 0.45f

/* Falls from 1 to 0 toward the end of a bank, so that ground too steep to be met is left alone. */
ORO_INLINE float bank_fade(float out, float bank)
{
    return smooth_fall((out / oro_maxf(bank, 1e-18f) - STRAIGHT_SHARE) *
                       (1 / (1 - STRAIGHT_SHARE)));
}

ORO_INLINE float fade_at(section s, bearing b)
{
    return bank_fade(oro_maxf(b.distance - b.half_width, 0),
                     between_stations(s.banks, b.station, b.onward) - s.slack);
}

ORO_INLINE float angled_bank_height(section s, bearing b, float foot, float ground, float shift,
                                    float fade)
{
    const float rise = (oro_maxf(b.distance - b.half_width, 0) - shift) * s.slope;
    return pick(b.distance <= b.half_width, foot,
                ground - excess_over_slope(rise, ground - foot) * fade);
}

/* A trough that rises to the water's level at its edge. */
ORO_INLINE float trough_height(section s, bearing b)
{
    const float q = oro_minf(b.distance / oro_maxf(b.half_width, 1e-18f), 1);
    return b.bed + b.depth * s.fill * (q * q * (q * q));
}

/* Unworn, and for single places; inner loops choose the kind of bank beforehand. */
static inline float any_bank_height(section s, bearing b, float foot, float ground)
{
    return s.banks ? angled_bank_height(s, b, foot, ground, 0, fade_at(s, b))
                   : bank_height(s, b, foot, ground, 0);
}

/* From here on a bank at an angle cuts nothing: so many times the run in which it gains the height
 * of the ground. The rest is for its brow. */
#define BROW_RUN 1.21

/* Whether a piece's water may come within `distance` of a box. */
static inline bool comes_within(const piece *p, box area, double distance)
{
    const double x = (area.west + area.east) / 2 - p->x, y = (area.north + area.south) / 2 - p->y;
    const double wide = (area.east - area.west) / 2, tall = (area.south - area.north) / 2;
    const double reach = distance + p->half_width + oro_max(p->widening, 0);
    const double east = fabs(p->east), south = fabs(p->south);
    const double across = fabs(y * p->east - x * p->south) - tall * east - wide * south;
    const double past = fabs(x * p->east + y * p->south - p->length / 2) - p->length / 2 -
                        wide * east - tall * south;
    return across <= reach && past <= reach;
}

/* How far from the line a piece changes any output. */
static inline double piece_reach(const piece *p, double spacing)
{
    const double beside = oro_max(oro_max(p->bank, p->plain), spacing);
    return (p->half_width + oro_max(p->widening, 0) + beside) * (1 + 1e-6);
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

static inline box piece_box(const piece *p, double spacing)
{
    const double reach = piece_reach(p, spacing);
    oro_point corners[4];
    piece_corners(p, reach, corners);
    const box around =
        box_union(box_around(corners[0], corners[2], 0), box_around(corners[1], corners[3], 0));
    const oro_point start = {p->x, p->y, 0}, end = {p->end_x, p->end_y, 0};
    return box_grown(box_overlap(around, box_around(start, end, reach)), spacing / 16);
}

#endif
