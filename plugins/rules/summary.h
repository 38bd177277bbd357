/* The extremes and sum of many values, and where the extremes lie. */
#ifndef RULES_SUMMARY_H
#define RULES_SUMMARY_H

#include <math.h>
#include <orograph/plugin.h>

/* Each extreme has its value as z. Of equal ones it is the first. */
typedef struct {
    oro_point lowest, highest;
    double sum;
    int64_t count;
} summary;

static inline summary empty_summary(void)
{
    return (summary){.lowest.z = INFINITY, .highest.z = -INFINITY};
}

static inline void summary_add(summary *all, oro_point value)
{
    all->lowest = value.z < all->lowest.z ? value : all->lowest;
    all->highest = value.z > all->highest.z ? value : all->highest;
    all->sum += value.z;
    all->count++;
}

/* The samples of one input of a node, where another is at least a half. That one may be
 * unconnected. They are read a piece at a time. */
typedef struct {
    int32_t values, where;
} map_ports;

summary summarize_map(oro_node *node, map_ports ports);

/* The value that a share of the `count` samples lie below, between ranks as NumPy's percentile. */
double map_quantile(oro_node *node, map_ports ports, int64_t count, double share);

#endif
