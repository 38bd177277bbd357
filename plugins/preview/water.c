/* Finds where the water lies and how high: the sea, water meshes, wet masks and rivers. */
#include "preview.h"
#include <orograph/kit/segment.h>

enum { SUBROWS = 4 };

/* Unless the graph says, a sea at 0 is shown only where it is plausible: it must reach the map's
 * edge and leave some land, so that a crater in a plain stays dry. */
static float sea_level(const scene *s)
{
    const preview *look = s->look;
    const int is_given = oro_given(look->sea_level);
    const double above_lowest = (is_given ? look->sea_level : 0) - s->lowest;
    const float level = (float)oro_clamp(above_lowest * s->cells_a_meter, -1, 2e6);
    if (look->sea == 0 || level <= 0)
        return -1;
    if (look->sea == 1 || is_given)
        return level;
    const int is_dry_world = look->palette == PALETTE_DESERT || look->palette == PALETTE_MOON ||
                             look->palette == PALETTE_GRAY;
    return !is_dry_world && level <= s->top && edge_range(s).low < level ? level : -1;
}

/* Depth over slope is the distance to the shore, which antialiases it. */
static void pour_sea(const scene *s, void *context, int32_t y)
{
    const float *ground = row_of(s, s->ground, y), sea = s->sea;
    float *restrict surface = row_of(s, s->surface, y), *restrict wet = row_of(s, s->wet, y);
    float *east = scratch_row(s), *south = scratch_row(s);
    (void)context;
    if (sea < 0) {
        memcpy(surface, ground, (size_t)s->width * sizeof *surface);
        return;
    }
    slope_row(s, s->ground, y, east, south);
    for (int32_t x = 0; x < s->width; x++) {
        const float slope = sqrtf(east[x] * east[x] + south[x] * south[x]) + 1e-12f;
        surface[x] = oro_maxf(ground[x], sea);
        wet[x] = oro_clampf((sea - ground[x]) / slope, 0, 1);
    }
}

static void pour_mask(const scene *s, const void *context, oro_rect rect, const oro_view *input)
{
    (void)context;
    for (int32_t y = 0; y < rect.height; y++) {
        const float *mask = oro_view_row(input, 0, y);
        float *wet = row_of(s, s->wet, rect.y + y) + rect.x;
        for (int32_t x = 0; x < rect.width; x++)
            wet[x] = oro_maxf(wet[x], oro_minf(mask[x], 1));
    }
}

/* A mesh seen from above: how much of each sample it covers, and the sum of cover times height. */
typedef struct {
    float *cover, *level;
} sheet;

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

static void add_triangle(const scene *s, sheet *onto, const oro_point corners[3])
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

/* Banks hide what lies under them. The scene may be too coarse to show a narrow bed, so water
 * less than a cell inside a bank still counts. */
static void settle_sheet(const scene *s, void *context, int32_t y)
{
    const sheet *from = context;
    const float *cover = row_of(s, from->cover, y), *sum = row_of(s, from->level, y);
    const float *ground = row_of(s, s->ground, y);
    float *restrict surface = row_of(s, s->surface, y), *restrict wet = row_of(s, s->wet, y);
    float *east = scratch_row(s), *south = scratch_row(s);
    slope_row(s, s->ground, y, east, south);
    for (int32_t x = 0; x < s->width; x++) {
        const float level = oro_minf(sum[x] / oro_maxf(cover[x], 1e-9f), 2e6f);
        const float slope = sqrtf(east[x] * east[x] + south[x] * south[x]) + 0.02f;
        const float shown = oro_clampf((level - ground[x]) / slope + 1, 0, 1);
        wet[x] = oro_maxf(wet[x], oro_minf(cover[x], 1) * shown);
        surface[x] = oro_maxf(surface[x], cover[x] > 0.5f ? level : 0);
    }
}

static void pour_mesh(const scene *s, const oro_mesh *mesh)
{
    sheet water = {new_plane(s), new_plane(s)};
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        oro_point corners[3];
        for (int k = 0; k < 3; k++) {
            const float *p = mesh->positions + 3 * (int64_t)mesh->indices[3 * t + k];
            corners[k] = in_cells(s, (oro_point){mesh->origin.x + p[0], mesh->origin.y + p[2],
                                                 mesh->origin.z + p[1]});
        }
        add_triangle(s, &water, corners);
        if (t % 4096 == 0)
            oro_progress(s->node, 0.3);
    }
    for_each_row(s, settle_sheet, &water);
    oro_release(s->node, water.cover);
    oro_release(s->node, water.level);
}

static void pour_rivers(const scene *s, const oro_paths *paths, float width)
{
    const double thinnest = (oro_given(width) ? width : 1.4) * hairline(s);
    for (int64_t p = 0; p < paths->count; p++)
        if (paths->flags[p] & ORO_PATH_DOWNHILL)
            stroke_path(s, s->wet, paths, p, thinnest, oro_given(width) ? thinnest : 1e6);
}

void flood(scene *s)
{
    s->sea = sea_level(s);
    s->surface = new_plane(s);
    s->wet = new_plane(s);
    for_each_row(s, pour_sea, NULL);
    for (int64_t k = 0; k < overlay_count(s); k++) {
        const overlay item = overlay_at(s, k);
        const oro_port *port = s->node->in[item.in];
        if (port->type == ORO_MESH)
            pour_mesh(s, port->geometry);
        else if (port->type == ORO_HEIGHTMAP && !oro_given(item.color.r))
            for_each_tile(s, item.in, pour_mask, NULL);
        else if (port->type == ORO_PATHS && !oro_given(item.color.r))
            pour_rivers(s, port->geometry, item.width);
    }
}
