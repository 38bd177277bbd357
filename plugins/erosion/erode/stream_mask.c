/* The `flow` output: how large each stream is, drawn as wide as it is. */
#include "erosion/erode/ladder.h"

enum { WIDEST_RADIUS = 24 /* cells */ };

/* The areas at which the mask is 0 and 1, in squares of the feature size. */
#define BROOK (1.0 / 1024)
#define RIVER 4

/* A stretch from one station to the next, in cells from the corner of the first one's cell. */
typedef struct {
    int32_t column, row; /* of that cell, in the mask */
    float x, y, east, south;
    float radius, strength;
} stroke;

/* A stream narrower than a cell is fainter by as much. */
static void draw_stroke(patch mask, stroke line)
{
    const int32_t reach = (int32_t)(line.radius + 2);
    const float fullest = oro_minf(2 * line.radius, 1), edge = oro_maxf(line.radius, 0.5f) + 0.5f;
    const float per_length = 1 / (line.east * line.east + line.south * line.south + 1e-6f);
    const int32_t west = (int32_t)oro_clampi(line.column - reach, 0, mask.rect.width),
                  east = (int32_t)oro_clampi(line.column + reach + 1, 0, mask.rect.width);
    const int64_t south = oro_clampi(line.row + reach + 1, 0, mask.rect.height);
    for (int32_t y = (int32_t)oro_clampi(line.row - reach, 0, south); y < south; y++) {
        float *restrict row = patch_row(&mask, y);
        for (int32_t x = west; x < east; x++) {
            const float dx = (float)(x - line.column) - line.x, dy = (float)(y - line.row) - line.y;
            const float t = oro_clampf((dx * line.east + dy * line.south) * per_length, 0, 1);
            const float u = dx - t * line.east, v = dy - t * line.south;
            const float cover = fullest * oro_minf(edge - sqrtf(u * u + v * v), 1);
            row[x] = oro_maxf(row[x], line.strength * cover);
        }
    }
}

/* Width grows as the fourth root of the area. */
void draw_streams(oro_node *node, const setting *s, const lattice *on, patch mask, double width)
{
    const double feature = s->feature_size * s->feature_size;
    const float brook = (float)oro_max(feature * BROOK, (double)s->hillslope * s->hillslope);
    const float per_octave = 1 / oro_log2f(RIVER * (float)feature / brook);
    const float unit_radius = (float)oro_min(width / 2 / sqrt(1000) / mask.cell, 1e12);
    const int32_t margin = WIDEST_RADIUS + 3;
    const network net = gather_rivers(node, s, on, oro_rect_grown(mask.rect, margin, margin));
    oro_view_fill(mask.view, mask.rect, 0);
    for (const station *one = net.stations; one < net.stations + net.count; one++) {
        if (one->water <= brook)
            continue;
        const spot from = spot_of(&net, one), to = spot_after(&net, one);
        draw_stroke(mask, (stroke){one->column - margin, one->row - margin, one->east, one->south,
                                   (float)(to.x - from.x), (float)(to.y - from.y),
                                   oro_minf(unit_radius * sqrtf(sqrtf(one->water)), WIDEST_RADIUS),
                                   oro_minf(per_octave * oro_log2f(one->water / brook), 1)});
    }
}
