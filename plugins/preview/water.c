/* Finds where the water lies and how high: the sea, water meshes, wet masks and rivers. */
#include "preview.h"

/* Unless the graph says, a sea at 0 is shown only where it is plausible: it must reach the map's
 * edge and leave some land, so that a crater in a plain stays dry. */
static float sea_level(const scene *s)
{
    const preview *look = s->look;
    const int is_given = oro_given(look->sea_level);
    const double above_lowest = (is_given ? look->sea_level : 0) - s->lowest;
    const float level = (float)oro_clamp(above_lowest * s->cells_a_meter, -1, 2e6);
    const bool is_ground = s->node->in[IN_GROUND]->kind == ORO_KIND_HEIGHT;
    if (look->sea == 0 || level <= 0 || (look->sea != 1 && !is_ground))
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

static void pour_mesh(const scene *s, const oro_mesh *mesh, overlay item)
{
    sheet water = {0};
    for (int32_t p = 0; p < part_count(mesh); p++) {
        const oro_part part = part_at(mesh, p);
        if (part.level > 0 || !is_water_part(mesh, part, item))
            continue;
        water = water.cover ? water : (sheet){new_plane(s), new_plane(s)};
        for (int64_t t = part.first; t < part.first + part.count; t++) {
            oro_point corners[3];
            corners_of(s, mesh, t, corners);
            add_triangle(s, &water, corners);
            if (t % 4096 == 0)
                oro_progress(s->node, 0.3);
        }
    }
    if (!water.cover)
        return;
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
            pour_mesh(s, port->geometry, item);
        else if (port->type == ORO_HEIGHTMAP && !oro_given(item.color.r))
            for_each_tile(s, item.in, pour_mask, NULL);
        else if (port->type == ORO_PATHS && !oro_given(item.color.r))
            pour_rivers(s, port->geometry, item.width);
    }
}
