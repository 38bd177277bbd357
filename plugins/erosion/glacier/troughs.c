/* A glacial trough is near a parabola in section (Svensson, 1959). So the ground is cut to the
 * lower envelope of paraboloids along the center lines. The first of each line leaves a cirque with
 * its headwall, a small glacier's trough hangs above a large one's, and neighbors meet in an arete.
 */
#include "erosion/glacier/ice.h"

#include <orograph/kit/stop.h>

enum { TILE_SIDE = 16 /* cells of the trunk level */, LEAST_TILE_SIDE = 48 /* of its own */ };
enum { CELLS_TO_SPARE_A_DISK = 4 /* of its radius */ };

/* In radii from the center line. Between the two the cut fades out, which leaves a shoulder. */
#define WALL_TOP 1.1f
#define SHOULDER 2.0f

#define MARGIN_BLUR 90       /* meters: ice is too stiff to follow a stream's bends */
#define BREACH_HALF_WIDTH 75 /* meters of a moraine that a stream takes on each side */
#define LATERAL_SHARE 0.08f  /* of a moraine's height, far from the snout */
#define LAST_SHARE 0.6f      /* and at the last halt of the retreat */

/* A run of a row, and its place in meters from a section's center. */
typedef struct {
    float *values;
    const float *ground;
    int32_t first, count; /* in cells east of the center */
    float cell, south_squared;
} stroke;

/* Raises a canvas to what each section of a kind of line gives. */
typedef struct {
    line_kind kind;
    int32_t sparsest; /* of so many wide disks in a row, one is enough */
    float (*reach)(section s);
    void (*paint)(section s, stroke along);
    patch canvas;
} layer;

ORO_INLINE float squared_distance(stroke along, int32_t i)
{
    const float east = (float)(along.first + i) * along.cell;
    return east * east + along.south_squared;
}

static float trough_reach(section s)
{
    return SHOULDER * s.radius;
}

static void paint_trough(section s, stroke along)
{
    const float curvature = 0.5f / s.radius, outer = trough_reach(s) * trough_reach(s);
    const float per_fade = 1 / (outer - WALL_TOP * WALL_TOP * s.radius * s.radius);
    INDEPENDENT
    for (int32_t i = 0; i < along.count; i++) {
        const float square = squared_distance(along, i);
        const float fade = oro_clampf((outer - square) * per_fade, 0, 1);
        along.values[i] = oro_maxf(along.values[i],
                                   fade * fade * (along.ground[i] - s.floor - curvature * square));
    }
}

/* Raises the values to a dome of `height` that falls to 0 at `radius`. */
static void paint_dome(stroke along, float height, float radius)
{
    const float fall = height / (radius * radius);
    for (int32_t i = 0; i < along.count; i++)
        along.values[i] = oro_maxf(along.values[i], height - fall * squared_distance(along, i));
}

static float margin_reach(section s)
{
    return sqrtf(s.half_width * (s.half_width + 2 * FAR_OUTSIDE));
}

/* Near the margin this is the distance from it, and needs no root. */
static void paint_margin(section s, stroke along)
{
    paint_dome(along, s.half_width / 2, s.half_width);
}

static float snout_reach(section s)
{
    return s.vigor < 1 ? 2 * s.half_width : -1;
}

static void paint_snout(section s, stroke along)
{
    paint_dome(along, 1 - s.vigor, snout_reach(s));
}

static float breach_reach(section s)
{
    (void)s;
    return BREACH_HALF_WIDTH;
}

static void paint_breach(section s, stroke along)
{
    paint_dome(along, 1.3f, breach_reach(s));
}

/* The center is counted from the corner of the canvas, and of `ground`. */
static void paint_disk(const layer *on, patch ground, section s, int64_t column, int64_t row)
{
    const oro_rect rect = on->canvas.rect;
    const float cell = (float)on->canvas.cell, reach = on->reach(s) / cell;
    const int64_t cells = (int64_t)reach;
    const uint32_t every = (uint32_t)oro_clampi(cells / CELLS_TO_SPARE_A_DISK, 1, on->sparsest);
    if (reach < 0 || s.step % every || column + cells < 0 || column - cells >= rect.width)
        return;
    const int64_t end = oro_clampi(row + cells + 1, 0, rect.height);
    for (int64_t y = oro_clampi(row - cells, 0, rect.height); y < end; y++) {
        const float down = (float)(y - row);
        const int64_t across = (int64_t)sqrtf(oro_maxf(reach * reach - down * down, 0));
        const int64_t west = oro_clampi(column - across, 0, rect.width),
                      east = oro_clampi(column + across + 1, 0, rect.width);
        on->paint(s, (stroke){patch_row(&on->canvas, y) + west, patch_row(&ground, y) + west,
                              (int32_t)(west - column), (int32_t)(east - west), cell,
                              down * cell * down * cell});
    }
}

enum { CUT, MARGIN, LAST_MARGIN, SNOUTS, LAST_SNOUTS, BREACHES, LAYERS };

static void paint_layers(oro_node *node, const glacier *g, const lattice *on, patch ground,
                         const layer *layers)
{
    const int32_t reach = (int32_t)(SHOULDER * largest_radius(g) / ground.cell) + 1;
    const int32_t side = section_tile_side(g, on);
    const oro_rect tiles = tiles_within(on, side, oro_rect_grown(ground.rect, reach, reach));
    for (int32_t i = 0; i < tiles.width * tiles.height; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_tile_id id = {SECTION_TILES, on->level, tiles.x + i % tiles.width,
                                tiles.y + i / tiles.width};
        const oro_rect own = rect_of_tile(on, side, id);
        const sections *found = sections_of_tile(node, g, id);
        for (const layer *one = layers; one < layers + LAYERS; one++) {
            const oro_rect rect = one->canvas.rect;
            heed_stop(node);
            for (int32_t k = found->starts[one->kind]; k < found->starts[one->kind + 1]; k++)
                paint_disk(one, patch_part(ground, rect), found->items[k],
                           own.x + found->items[k].column - rect.x,
                           own.y + found->items[k].row - rect.y);
        }
        oro_scratch_rewind(node, mark);
    }
}

/* Rubble stays below the snow line, off steep walls and out of streams. Most of it is dropped at
 * the snouts, which it replaces. */
static void drop_rubble(const layer *layers, patch ground, patch snow_line)
{
    const patch cut = patch_part(layers[CUT].canvas, ground.rect);
    const float per_cell = (float)(1 / ground.cell);
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *h = patch_row(&ground, y), *lost = patch_row(&cut, y);
        const float *breach = patch_row(&layers[BREACHES].canvas, y),
                    *snow = patch_row(&snow_line, y);
        float *rubble = patch_row(&layers[SNOUTS].canvas, y),
              *last_rubble = patch_row(&layers[LAST_SNOUTS].canvas, y);
        INDEPENDENT
        for (int32_t x = 0; x < ground.rect.width; x++) {
            const gradient before = gradient_at(h + x, ground.view.stride, per_cell),
                           less = gradient_at(lost + x, cut.view.stride, per_cell);
            const float slope =
                gradient_length((gradient){before.east - less.east, before.south - less.south});
            const float rests = oro_smoothstepf(0.9f, 0.5f, slope) * oro_maxf(1 - breach[x], 0) *
                                oro_smoothstepf(0, 0.5f * BALANCE_HEIGHT, snow[x] - h[x]);
            rubble[x] = rests * oro_mixf(LATERAL_SHARE, 1, oro_minf(1.3f * rubble[x], 1));
            last_rubble[x] =
                LAST_SHARE * rests * oro_mixf(LATERAL_SHARE, 1, oro_minf(1.3f * last_rubble[x], 1));
        }
    }
}

static void trace_ice(oro_node *node, const void *self, const lattice *on, oro_rect rect,
                      patch *planes)
{
    const patch tile = lattice_part(on, rect),
                rimmed = lattice_part(on, oro_rect_grown(rect, 1, 1));
    const double blur = oro_max(MARGIN_BLUR, tile.cell);
    const patch ground =
        read_ground(node, GLACIER_GROUND, on, lattice_covering(on, patch_around(tile, blur, 0)));
    const layer layers[LAYERS] = {
        {GREATEST, 2, trough_reach, paint_trough, patch_filled(node, rimmed, 0)},
        {GREATEST, 4, margin_reach, paint_margin, patch_filled(node, ground, -FAR_OUTSIDE)},
        {LAST_HALT, 4, margin_reach, paint_margin, patch_filled(node, ground, -FAR_OUTSIDE)},
        {GREATEST, 2, snout_reach, paint_snout, patch_filled(node, tile, 0)},
        {LAST_HALT, 2, snout_reach, paint_snout, patch_filled(node, tile, 0)},
        {STREAMS, 1, breach_reach, paint_breach, patch_filled(node, tile, 0)},
    };
    paint_layers(node, self, on, ground, layers);
    drop_rubble(layers, patch_part(ground, rect), read_snow_line(node, self, on, rect));
    planes[TRACE_CUT] = layers[CUT].canvas;
    planes[TRACE_MARGIN] = patch_blur(node, layers[MARGIN].canvas, blur, tile);
    planes[TRACE_LAST_MARGIN] = patch_blur(node, layers[LAST_MARGIN].canvas, blur, tile);
    planes[TRACE_RUBBLE] = layers[SNOUTS].canvas;
    planes[TRACE_LAST_RUBBLE] = layers[LAST_SNOUTS].canvas;
}

void gather_traces(oro_node *node, const glacier *g, const lattice *on, oro_rect rect,
                   patch *traces)
{
    const int32_t side = (int32_t)oro_max(TILE_SIDE * cells_a_trunk_cell(g, on), LEAST_TILE_SIDE);
    gather_tiles(node, g, &(tiling){TRACE_TILES, side, TRACE_PLANES, trace_ice}, on, rect, traces);
}
