/* The surfaces of lakes, as a mesh. */
#ifndef COMMON_SHEET_H
#define COMMON_SHEET_H

#include <orograph/kit/array.h>
#include <orograph/kit/buckets.h>

/* Columns `left` to `right` of one row, both included, that a lake covers. */
typedef struct {
    int64_t lake, row, left, right;
    float level;
} lake_run;

typedef ARRAY(lake_run) lake_runs;

/* The samples of the node's area that lie within a box. A side is 0 if there are none. */
oro_rect samples_wanted(const oro_node *node, box within);

/* A flat sheet over each lake. Uses up the runs. */
const oro_mesh *lake_sheets(oro_node *node, lake_runs *wet);

#endif
