/* Holds the ground under `keep`. Each cell has a leeway, the most by which it may leave the input,
 * which grows gently with the distance from kept ground: so there can be no wall or moat. A cell of
 * a coarse level is held if any of it is, which leaves each finer level some room for detail. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

#define HALF_KEPT_LEEWAY 0.02f /* of the feature size, where `keep` is a half */
#define LEEWAY_SLOPE 0.5f      /* the most that holding adds to a slope */
#define SEDIMENT_LEEWAY 0.1f   /* of the leeway, since floors are gentler than slopes */
#define UNBOUNDED 1e30f

/* Half of a chamfer distance transform. `way` is 1 for south and east, or -1 for north and west. */
static void spread_leeway(const landscape *land, int64_t way)
{
    const field f = land->leeway;
    const float side = LEEWAY_SLOPE * land->spacing, corner = side * (float)ORO_SQRT2;
    for (int64_t i = 0; i < f.height; i++) {
        heed_stop(land->node);
        const int64_t y = way > 0 ? i : f.height - 1 - i;
        float *row = field_row(f, y);
        const float *before = field_row(f, i > 0 ? y - way : y);
        for (int64_t j = 0; j < f.width; j++) {
            const int64_t x = way > 0 ? j : f.width - 1 - j;
            const int64_t behind = j > 0 ? x - way : x, ahead = j + 1 < f.width ? x + way : x;
            const float across = oro_minf(before[behind], before[ahead]) + corner;
            row[x] =
                oro_minf(oro_minf(row[x], oro_minf(across, before[x] + side)), row[behind] + side);
        }
    }
}

static void keep_to_leeway(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const float unit = HALF_KEPT_LEEWAY * (float)land->setting->feature_size;
    float *values = field_row(land->leeway, y);
    for (int64_t x = 0; x < land->leeway.width; x++) {
        const float keep = oro_clampf(values[x], 1e-12f, 1);
        values[x] = values[x] > 0 ? unit * (1 - keep) / keep : UNBOUNDED;
    }
}

void find_leeway(const landscape *land)
{
    visit_rows(land->node, land->leeway.height, keep_to_leeway, land);
    spread_leeway(land, 1);
    spread_leeway(land, -1);
}

static void hold_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const float *leeway = field_row(land->leeway, y), *ground = field_row(land->ground, y);
    float *restrict h = field_row(land->rock, y);
    for (int64_t x = 0; x < land->rock.width; x++)
        h[x] = oro_clampf(h[x], ground[x] - leeway[x], ground[x] + leeway[x]);
}

void hold_kept(const landscape *land)
{
    if (land->leeway.at)
        visit_rows(land->node, land->rock.height, hold_row, land);
}

void clear_kept(const landscape *land, field floor)
{
    for (int64_t i = 0; land->leeway.at && i < field_cells(floor); i++)
        floor.at[i] =
            oro_minf(floor.at[i], land->ground.at[i] + SEDIMENT_LEEWAY * land->leeway.at[i]);
}
