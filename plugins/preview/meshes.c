/* The triangles of a mesh, and what they cover when seen from above. */
#include "preview.h"
#include <orograph/kit/segment.h>

enum { SUBROWS = 4 };

int32_t part_count(const oro_mesh *mesh)
{
    return mesh->part_count ? mesh->part_count : 1;
}

oro_part part_at(const oro_mesh *mesh, int32_t index)
{
    return mesh->part_count ? mesh->parts[index]
                            : (oro_part){.count = mesh->triangle_count, .material = -1};
}

bool is_water_part(const oro_mesh *mesh, oro_part part, overlay item)
{
    return item.in == IN_WATER || (part.material < 0 ? !oro_given(item.color.r)
                                                     : mesh->materials[part.material].color.a < 1);
}

void corners_of(const scene *s, const oro_mesh *mesh, int64_t triangle, oro_point corners[3])
{
    for (int k = 0; k < 3; k++) {
        const float *p = mesh->positions + 3 * (int64_t)mesh->indices[3 * triangle + k];
        corners[k] = in_cells(
            s, (oro_point){mesh->origin.x + p[0], mesh->origin.y + p[2], mesh->origin.z + p[1]});
    }
}

/* Adds the part of one subrow between two crossings, with its exact cover of each sample. */
static void add_run(const scene *s, sheet *onto, int32_t y, oro_point left, oro_point right)
{
    const int32_t first = (int32_t)oro_clamp(left.x + 0.5, 0, s->width);
    const int32_t end = (int32_t)oro_clamp(right.x + 1.5, 0, s->width);
    const double per_cell = 1 / oro_max(right.x - left.x, 1e-9);
    float *cover = row_of(s, onto->cover, y), *level = row_of(s, onto->level, y);
    for (int32_t x = first; x < end; x++) {
        const double part = oro_max(oro_min(right.x, x + 0.5) - oro_max(left.x, x - 0.5), 0);
        const double z = oro_mix(left.z, right.z, oro_clamp((x - left.x) * per_cell, 0, 1));
        cover[x] += (float)(part / SUBROWS);
        level[x] += (float)(part / SUBROWS * z);
    }
}

void add_triangle(const scene *s, sheet *onto, const oro_point corners[3])
{
    const double top = oro_min(oro_min(corners[0].y, corners[1].y), corners[2].y);
    const double bottom = oro_max(oro_max(corners[0].y, corners[1].y), corners[2].y);
    const int32_t end = (int32_t)oro_clamp((bottom + 0.5) * SUBROWS + 1, 0, s->height * SUBROWS);
    for (int32_t subrow = (int32_t)oro_clamp((top + 0.5) * SUBROWS, 0, end); subrow < end;
         subrow++) {
        const double y = (subrow + 0.5) / SUBROWS - 0.5;
        oro_point crossings[3];
        int found = 0;
        for (int k = 0; k < 3; k++) {
            const oro_point a = corners[k], b = corners[(k + 1) % 3];
            if ((a.y <= y) != (b.y <= y))
                crossings[found++] = segment_point(a, b, (y - a.y) / (b.y - a.y));
        }
        if (found == 2) {
            const int swap = crossings[0].x > crossings[1].x;
            add_run(s, onto, subrow / SUBROWS, crossings[swap], crossings[!swap]);
        }
    }
}
