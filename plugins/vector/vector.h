/* What the formats for paths, points and cells share. */
#ifndef VECTOR_VECTOR_H
#define VECTOR_VECTOR_H

#include <orograph/plugin.h>

enum { VECTOR_TYPES = ORO_PATHS | ORO_POINTS | ORO_CELLS };

extern const oro_codec csv_codec;

/* The points of paths, the sites of cells, or the points themselves. */
static inline oro_points points_of(const oro_dataset *data)
{
    if (data->type == ORO_PATHS) {
        const oro_paths *paths = data->geometry;
        return (oro_points){.count = paths->count ? paths->starts[paths->count] : 0,
                            .points = paths->points,
                            .field_count = paths->field_count,
                            .fields = paths->fields};
    }
    if (data->type == ORO_CELLS) {
        const oro_cells *cells = data->geometry;
        return (oro_points){.count = cells->site_count, .points = cells->sites};
    }
    return *(const oro_points *)data->geometry;
}

#endif
