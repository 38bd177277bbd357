/* The `paths` output: each path's own points, and as few more as its heights need. */
#include "carve.h"

#include "carve/rivers/rivers.h"
#include "carve/roads/roads.h"
#include "common/rework.h"
#include <orograph/trig.h>

/* How far the line may be above or below a station that it leaves out, in meters; and by how much
 * its edges may twist from one point to the next. */
#define HEIGHT_ERROR 0.02
#define MOST_TWIST 0.05

static bool road_changes_at(const earthworks *e, int64_t from, int64_t i)
{
    const road_station *at = e->roads + i;
    for (int side = -1; side <= 1; side += 2)
        if (at->is_bridge != at[side].is_bridge || at->is_tunnel != at[side].is_tunnel)
            return true;
    return fabsf(e->tilts[i] - e->tilts[from]) * e->stations.widths[i] / 2 > MOST_TWIST;
}

/* It keeps the range of slopes that pass all stations so far: Bristol's swinging door (1990). */
int64_t next_needed(const earthworks *e, int64_t from, int64_t way)
{
    const oro_point *at = e->stations.points;
    double least = -INFINITY, most = INFINITY;
    for (int64_t i = from + way;; i += way) {
        const double run = plan_distance(at[from], at[i]), rise = at[i].z - at[from].z;
        if (i != from + way && (rise < least * run || rise > most * run))
            return i - way;
        if (e->is_corner[i] || (e->roads && road_changes_at(e, from, i)))
            return i;
        least = oro_max(least, (rise - HEIGHT_ERROR) / run);
        most = oro_min(most, (rise + HEIGHT_ERROR) / run);
    }
}

enum { BRIDGE, TUNNEL, LAYER, BANKING, LEVEL, FIELDS };
static const char *const field_names[FIELDS] = {BRIDGE_FIELD, TUNNEL_FIELD, LAYER_FIELD,
                                                BANKING_FIELD, "level"};

typedef struct {
    paths_builder lines;
    ARRAY(double) sources, values[FIELDS];
} line_writer;

static void add_point(line_writer *w, const earthworks *e, int64_t path, int64_t i)
{
    oro_node *node = w->lines.node;
    paths_add(&w->lines, e->stations.points[i], e->stations.widths[i]);
    if (!e->roads) {
        const double depth = is_river(&e->stations, path) ? water_depth(e, i) : 0;
        /* As a float, or rounding could tilt still water. */
        ARRAY_PUSH(node, &w->values[LEVEL], (float)(e->stations.points[i].z + depth));
        return;
    }
    ARRAY_PUSH(node, &w->sources, e->roads[i].source);
    ARRAY_PUSH(node, &w->values[BRIDGE], e->roads[i].is_bridge);
    ARRAY_PUSH(node, &w->values[TUNNEL], e->roads[i].is_tunnel);
    ARRAY_PUSH(node, &w->values[LAYER], e->roads[i].layer);
    ARRAY_PUSH(node, &w->values[BANKING], (float)(oro_atan(e->tilts[i]) * (180 / ORO_PI)) + 0.0f);
}

static void add_lines(line_writer *w, const earthworks *e)
{
    const uint32_t dropped = PATH_TURNED_ROUND | (e->roads ? ORO_PATH_DOWNHILL : ORO_PATH_GRADED);
    for (int64_t p = 0; p < e->stations.count; p++) {
        const int64_t shore = end_on_land(e, p) - 1;
        int64_t i = e->stations.starts[p];
        if (shore <= i)
            continue;
        for (; i < shore; i = next_needed(e, i, 1))
            add_point(w, e, p, i);
        add_point(w, e, p, shore);
        paths_end(&w->lines, (e->stations.flags[p] & ~dropped) | (e->roads ? ORO_PATH_GRADED : 0));
    }
}

static void set_field(oro_node *node, oro_paths *paths, const char *name, const double *values)
{
    oro_field *fields = oro_alloc(node, paths->field_count + 1, sizeof *fields);
    int32_t count = 0;
    for (int32_t k = 0; k < paths->field_count; k++)
        if (strcmp(paths->fields[k].name, name) != 0)
            fields[count++] = paths->fields[k];
    fields[count] = (oro_field){name, ORO_FIELD_DOUBLE, 1, values};
    paths->fields = fields;
    paths->field_count = count + 1;
}

const oro_paths *carved_lines(const carve *c, oro_node *node, earthworks_list near)
{
    line_writer w = {.lines = {.node = node}};
    for (int64_t i = 0; i < near.count; i++)
        add_lines(&w, &near.items[i]);
    oro_paths *paths = paths_finish(&w.lines);
    if (c->mode == MODE_GRADE)
        carry_fields(node, node->in[CARVE_PATHS]->geometry, w.sources.items, paths);
    oro_release(node, w.sources.items);
    for (int32_t k = 0; k < FIELDS; k++)
        if ((k == LEVEL) == (c->mode == MODE_CUT))
            set_field(node, paths, field_names[k], ARRAY_RESERVE(node, &w.values[k], 1));
    return paths;
}
