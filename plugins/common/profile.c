#include "profile.h"

#include <orograph/math.h>

double spread_bounds(profile_point *road, int64_t count, double grade)
{
    for (int64_t step = 1, i = 0; step >= -1; step -= 2)
        for (; i + step >= 0 && i + step < count; i += step) {
            const double rise = grade * fabs(road[i + step].along - road[i].along);
            road[i + step].low = oro_max(road[i + step].low, road[i].low - rise);
            road[i + step].high = oro_min(road[i + step].high, road[i].high + rise);
        }
    double shortfall = 0;
    for (int64_t i = 0; i < count; i++)
        shortfall = oro_max(shortfall, road[i].low - road[i].high);
    return shortfall;
}

int64_t clear_water(profile_point *road, int64_t count, double grade, double headroom)
{
    int64_t drowned = -1;
    for (int64_t first = 1, end; first + 1 < count; first = end + 1) {
        for (end = first; end + 1 < count && road[end].is_wet;)
            end++;
        /* The water stands no higher than the lower of its shores. */
        const double level = oro_min(road[first - 1].ground, road[end].ground);
        for (int64_t i = first; i < end; i++) {
            road[i].low = oro_max(road[i].low, oro_min(level + headroom, road[i].high));
            if (road[i].high < level - HEIGHT_TOLERANCE)
                drowned = i;
        }
    }
    spread_bounds(road, count, grade);
    return drowned;
}

/* Adds half of the nearest profile within the grade that stays below (side 1) or above (side -1)
 * the ground. */
static void add_envelope(profile_point *road, int64_t count, double grade, double side)
{
    double limit = INFINITY;
    for (int64_t i = 0; i < count; i++) {
        limit += i ? grade * (road[i].along - road[i - 1].along) : 0;
        limit = road[i].is_wet ? limit : oro_min(limit, side * road[i].ground);
        road[i].envelope = limit;
    }
    for (int64_t i = count - 1; i >= 0; i--) {
        limit += i + 1 < count ? grade * (road[i + 1].along - road[i].along) : 0;
        limit = oro_min(limit, road[i].envelope);
        road[i].z += side * limit / 2;
    }
}

void balance_profile(profile_point *road, int64_t count, double grade)
{
    for (int64_t i = 0; i < count; i++)
        road[i].z = 0;
    add_envelope(road, count, grade, 1);
    add_envelope(road, count, grade, -1);
    for (int64_t i = 0; i < count; i++)
        road[i].z = oro_clamp(road[i].z, road[i].low, road[i].high);
}

/* The area under a profile, from its start. */
typedef struct {
    const profile_point *road;
    int64_t count;
    const double *areas; /* by point */
} profile_integral;

/* Past an end the profile is turned about that end, so that a mean around the end is the end.
 * `cursor` is a point near `along`, and moves to it. */
static double area_up_to(const profile_integral *in, double along, int64_t *cursor)
{
    const profile_point *first = in->road, *last = in->road + in->count - 1;
    const double past = along - oro_clamp(along, first->along, last->along);
    const double inside = along - 2 * past;
    while (*cursor + 2 < in->count && in->road[*cursor + 1].along < inside)
        ++*cursor;
    while (*cursor > 0 && in->road[*cursor].along > inside)
        --*cursor;
    const profile_point *a = in->road + *cursor, *b = a + 1;
    const double run = inside - a->along, share = run / oro_max(b->along - a->along, 1e-300);
    return in->areas[*cursor] + run * oro_mix(a->z, b->z, share / 2) +
           2 * past * (past < 0 ? first : last)->z;
}

static void average_over(oro_node *node, profile_point *road, int64_t count, double reach)
{
    double *areas = oro_alloc(node, 2 * count, sizeof *areas), *means = areas + count;
    for (int64_t i = 1; i < count; i++)
        areas[i] =
            areas[i - 1] + (road[i].along - road[i - 1].along) * (road[i].z + road[i - 1].z) / 2;
    const profile_integral integral = {road, count, areas};
    for (int64_t i = 1, behind = 0, ahead = 0; i + 1 < count; i++)
        means[i] = (area_up_to(&integral, road[i].along + reach, &ahead) -
                    area_up_to(&integral, road[i].along - reach, &behind)) /
                   (2 * reach);
    for (int64_t i = 1; i + 1 < count; i++)
        road[i].z = oro_clamp(means[i], road[i].low, road[i].high);
    oro_release(node, areas);
}

void round_profile(oro_node *node, profile_point *road, int64_t count, double length)
{
    const double reach = oro_min(length, road[count - 1].along - road[0].along) / 2;
    /* A second, shorter mean removes the ripples that one leaves. */
    for (int pass = 1; pass <= 2 && reach > HEIGHT_TOLERANCE; pass++)
        average_over(node, road, count, reach / pass);
}
