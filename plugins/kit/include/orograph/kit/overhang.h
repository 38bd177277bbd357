/* In an endless world each chunk has only the points near it, so what they place must stay near. */
#ifndef OROGRAPH_KIT_OVERHANG_H
#define OROGRAPH_KIT_OVERHANG_H

#include <orograph/plugin.h>

/* The points on an input, if they are one chunk's share of endlessly many; otherwise NULL. */
static inline const oro_points *endless_points(const oro_node *node, int32_t input)
{
    const oro_points *points = (const oro_points *)node->in[input]->geometry;
    return node->in[input]->type == ORO_POINTS && points->largest_size > 0 ? points : NULL;
}

/* From build: warns if points that this chunk lacks could change it. Each has an effect as far as
 * `reach` meters, plus `reach_by_size` times its size. */
static inline void warn_past_overhang(oro_node *node, int32_t input, double reach,
                                      double reach_by_size)
{
    const oro_points *points = endless_points(node, input);
    const double farthest = points ? reach + reach_by_size * points->largest_size : 0;
    if (points && farthest > points->overhang)
        oro_warn(node,
                 "each point has an effect up to %g m away, but points fall only %g m past this "
                 "chunk, so chunks will not meet; give the scatter an \"overhang\" of %g or more",
                 farthest, points->overhang, farthest);
}

#endif
