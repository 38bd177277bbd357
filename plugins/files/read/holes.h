/* Voids as holes: which samples belong together, and which lie outside the survey. */
#ifndef FILES_HOLES_H
#define FILES_HOLES_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* Voids side by side in a row. */
typedef struct {
    int32_t y, first, end;
} void_run;

/* 1 for each NaN; or NULL if there is none. */
uint8_t *find_voids(oro_node *node, const float *samples, int64_t count);

void_run *find_runs(oro_node *node, const uint8_t *is_void, int64_t width, int64_t height,
                    int64_t *count);

/* The hole of each run, as the index of one of its runs. */
int64_t *label_holes(oro_node *node, const void_run *runs, int64_t count);

/* The runs of those holes that touch the map's edge. */
typedef struct {
    void_run *runs;
    int64_t *holes; /* of each run, below hole_count */
    int64_t count, hole_count;
} outside;

outside find_outside(oro_node *node, const uint8_t *is_void, int64_t width, int64_t height);
void release_outside(oro_node *node, const outside *found);

/* Sets the NaNs of each such hole to the sea level, if its rim comes down to that. Returns whether
 * any did. */
bool flood_sea(oro_node *node, float *samples, const uint8_t *is_void, int64_t width,
               int64_t height, double sea_level);

#endif
