/* What the formats for paths, points and cells share. */
#ifndef VECTOR_VECTOR_H
#define VECTOR_VECTOR_H

#include "common/vector_file.h"

enum { VECTOR_TYPES = ORO_PATHS | ORO_POINTS | ORO_CELLS };

extern const oro_node_type read_points_node, read_paths_node;
extern const oro_codec svg_codec;

/* A whole file as UTF-8, from that, UTF-16 or Windows-1252, with lines that end in \n. */
char *load_text(oro_node *node, const oro_source *source);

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

/* A table has a column for each component of a field. */
static inline const char *component_name(oro_node *node, const oro_field *field, int32_t component)
{
    return field->components == 1 ? field->name : oro_format(node, "%s_%d", field->name, component);
}

static inline int32_t cell_sides(const oro_cells *cells, int32_t site)
{
    return cells->starts[site + 1] - cells->starts[site];
}

/* The corner at which a cell's side meets the next. */
static inline oro_point cell_corner(const oro_cells *cells, int32_t site, int32_t side)
{
    const int32_t *sides = cells->cell_edges + cells->starts[site], count = cell_sides(cells, site);
    const int32_t *ends = cells->edges[sides[side % count]].corners;
    const int32_t *next = cells->edges[sides[(side + 1) % count]].corners;
    return cells->corners[ends[0] == next[0] || ends[0] == next[1] ? ends[0] : ends[1]];
}

#endif
