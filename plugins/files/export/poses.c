#include "files/export/poses.h"

#include "common/places.h"
#include <orograph/kit/field.h>
#include <orograph/math.h>

enum { YAW, SCALE, NORMAL_X, NORMAL_Y, NORMAL_Z, POSE_FIELDS };
enum { WEST, EAST, NORTH, SOUTH, PROBES };

/* A path whose ends are nearer than this is a loop. */
static const double CLOSING_METERS = 1e-3;

/* The ground a cell to each side of each point, or at the map's edge if that is nearer. */
static const oro_point *probe_ground(oro_node *node, const oro_grid *grid, const oro_points *at)
{
    const double step = grid->spacing;
    const double west = oro_grid_x(grid, -grid->margin), north = oro_grid_y(grid, -grid->margin);
    const double east = oro_grid_x(grid, grid->width - 1 + grid->margin);
    const double south = oro_grid_y(grid, grid->height - 1 + grid->margin);
    oro_point *probes = oro_scratch(node, PROBES * at->count, sizeof *probes);
    for (int64_t i = 0; i < at->count; i++) {
        const double x = oro_clamp(at->points[i].x, west, east);
        const double y = oro_clamp(at->points[i].y, north, south);
        probes[PROBES * i + WEST] = (oro_point){oro_max(x - step, west), y, 0};
        probes[PROBES * i + EAST] = (oro_point){oro_min(x + step, east), y, 0};
        probes[PROBES * i + NORTH] = (oro_point){x, oro_max(y - step, north), 0};
        probes[PROBES * i + SOUTH] = (oro_point){x, oro_min(y + step, south), 0};
    }
    oro_drape(node, 0, probes, PROBES * at->count);
    return probes;
}

static oro_point normal_in_engine(const engine *e, const terrain *t, const oro_point *probes)
{
    const double tiny = 1e-30;
    const double east =
        (probes[EAST].z - probes[WEST].z) / (probes[EAST].x - probes[WEST].x + tiny);
    const double south =
        (probes[SOUTH].z - probes[NORTH].z) / (probes[SOUTH].y - probes[NORTH].y + tiny);
    const oro_point foot = e->place(t, (oro_point){0, 0, 0});
    const oro_point tip = e->place(t, (oro_point){-east, -south, 1});
    const oro_point up = {tip.x - foot.x, tip.y - foot.y, tip.z - foot.z};
    const double length = sqrt(up.x * up.x + up.y * up.y + up.z * up.z) + tiny;
    return (oro_point){up.x / length, up.y / length, up.z / length};
}

static void add_field(oro_node *node, const oro_field **fields, int32_t *count, oro_field field)
{
    if (number_field(*fields, *count, field.name) || text_field(*fields, *count, field.name))
        return;
    oro_field *more = oro_scratch(node, *count + 1, sizeof *more);
    for (int32_t k = 0; k < *count; k++)
        more[k] = (*fields)[k];
    more[(*count)++] = field;
    *fields = more;
}

void add_poses(oro_node *node, const engine *e, const terrain *t, const oro_points *world,
               oro_points *placed)
{
    static const char *const names[] = {"yaw", "scale", "normal_x", "normal_y", "normal_z"};
    const int64_t count = world->count;
    const oro_field *sizes = number_field(world->fields, world->field_count, "size");
    const oro_field *directions = number_field(world->fields, world->field_count, "direction");
    const oro_point *probes = probe_ground(node, &t->grid, world);
    float *values = oro_scratch(node, POSE_FIELDS * count, sizeof *values);
    double *ids = oro_scratch(node, count, sizeof *ids);
    for (int64_t i = 0; i < count; i++) {
        ids[i] = place_id(0, world->points[i].x, world->points[i].y);
        const double yaw = e->yaw_of_north + e->yaw_sense * field_or(directions, i, 0);
        const oro_point normal = normal_in_engine(e, t, probes + PROBES * i);
        values[YAW * count + i] = (float)(yaw - 360 * oro_floor(yaw / 360));
        values[SCALE * count + i] = (float)oro_clamp(field_or(sizes, i, 1), -1e30, 1e30);
        values[NORMAL_X * count + i] = (float)normal.x;
        values[NORMAL_Y * count + i] = (float)normal.y;
        values[NORMAL_Z * count + i] = (float)normal.z;
    }
    add_field(node, &placed->fields, &placed->field_count,
              (oro_field){"id", ORO_FIELD_DOUBLE, 1, ids});
    for (int32_t k = 0; k < POSE_FIELDS; k++)
        add_field(node, &placed->fields, &placed->field_count,
                  (oro_field){names[k], ORO_FIELD_FLOAT, 1, values + k * count});
}

void add_spline_fields(oro_node *node, const engine *e, oro_paths *paths)
{
    const int64_t count = paths->count > 0 ? paths->starts[paths->count] : 0;
    float *closed = oro_scratch(node, count, sizeof *closed);
    for (int64_t p = 0; p < paths->count; p++) {
        const int64_t *start = paths->starts + p;
        const oro_point first = paths->points[start[0]], last = paths->points[start[1] - 1];
        const double gap = fabs(first.x - last.x) + fabs(first.y - last.y) + fabs(first.z - last.z);
        for (int64_t i = start[0]; i < start[1]; i++)
            closed[i] = (float)(gap < CLOSING_METERS * e->units_per_meter);
    }
    add_field(node, &paths->fields, &paths->field_count,
              (oro_field){"closed", ORO_FIELD_FLOAT, 1, closed});

    const oro_field *banking = number_field(paths->fields, paths->field_count, "banking");
    if (!banking)
        return;
    float *roll = oro_scratch(node, count, sizeof *roll);
    for (int64_t i = 0; i < count; i++)
        roll[i] = (float)(oro_clamp(field_or(banking, i, 0), -360, 360) * e->roll_per_degree);
    add_field(node, &paths->fields, &paths->field_count,
              (oro_field){e->roll_name, ORO_FIELD_FLOAT, 1, roll});
}
