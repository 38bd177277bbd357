/* The `flow` output: how large each stream is, drawn as wide as it is. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>

enum { BAND = 64, WIDEST_RADIUS = 24 /* both in cells */ };

/* The areas at which the mask is 0 and 1, in squares of the feature size. */
#define BROOK (1.0 / 1024)
#define RIVER 4

typedef struct {
    const landscape *land;
    float brook;       /* cells drained */
    float per_octave;  /* the mask's rise when they double */
    float unit_radius; /* in cells, of a stream that drains one cell */
} tracing;

ORO_INLINE float strength_of(tracing job, float water)
{
    return oro_minf(job.per_octave * oro_log2f(oro_maxf(water / job.brook, 1)), 1);
}

/* Draws one cell of a stream on rows `top` up to `bottom`. A stream narrower than a cell is fainter
 * by as much. Width grows as the fourth root of the area. */
static void draw_disk(tracing job, int64_t column, int64_t row, int64_t top, int64_t bottom)
{
    const landscape *land = job.land;
    const float water = field_row(land->water, row)[column];
    const float radius = oro_minf(job.unit_radius * sqrtf(sqrtf(water)), WIDEST_RADIUS);
    const int64_t reach = (int64_t)(radius + 0.5f);
    if (row + reach < top || row - reach >= bottom)
        return;
    const float strength = strength_of(job, water), fullest = oro_minf(2 * radius, 1);
    const int64_t west = oro_clampi(column - reach, 0, column);
    const int64_t east = oro_clampi(column + reach, column, land->rock.width - 1);
    for (int64_t y = row - reach > top ? row - reach : top; y <= row + reach && y < bottom; y++) {
        const float *h = field_row(land->rock, y);
        float *mask = field_row(land->spare, y);
        for (int64_t x = west; x <= east; x++) {
            const float distance =
                sqrtf((float)((x - column) * (x - column) + (y - row) * (y - row)));
            const float cover = oro_minf(radius + 0.5f - distance, fullest);
            mask[x] = oro_maxf(mask[x], h[x] > land->base_level ? strength * cover : 0);
        }
    }
}

/* The first column from `x` on that is marked. Column `width` must be. */
static int64_t next_stream(const uint8_t *marks, int64_t x, int64_t width)
{
    return (const uint8_t *)memchr(marks + x, 1, (size_t)(width + 1 - x)) - marks;
}

static void draw_band(oro_node *node, void *context, int64_t band)
{
    const tracing job = *(const tracing *)context;
    const field water = job.land->water;
    const int64_t top = band * BAND, bottom = oro_clampi(top + BAND, 0, water.height);
    const float most = (float)field_cells(water);
    const int64_t reach =
        (int64_t)oro_minf(job.unit_radius * sqrtf(sqrtf(most)), WIDEST_RADIUS) + 1;
    memset(field_row(job.land->spare, top), 0,
           (size_t)((bottom - top) * water.width) * sizeof(float));
    uint8_t *restrict is_stream = oro_scratch(node, water.width + 1, 1);
    is_stream[water.width] = 1;
    for (int64_t y = oro_clampi(top - reach, 0, top); y < bottom + reach && y < water.height; y++) {
        const float *row = field_row(water, y);
        for (int64_t x = 0; x < water.width; x++)
            is_stream[x] = row[x] > job.brook;
        for (int64_t x = next_stream(is_stream, 0, water.width); x < water.width;
             x = next_stream(is_stream, x + 1, water.width))
            draw_disk(job, x, y, top, bottom);
    }
}

void trace_streams(landscape *land, double width)
{
    const double feature = land->setting->feature_size / land->spacing;
    const double hillslope = land->setting->hillslope / land->spacing;
    tracing job = {
        .land = land,
        .brook = (float)oro_max(oro_max(feature * feature * BROOK, hillslope * hillslope), 2),
    };
    job.per_octave = 1 / oro_log2f(RIVER * (float)(feature * feature) / job.brook);
    job.unit_radius = (float)oro_min(width / 2 / sqrt(1000.0 * land->spacing), WIDEST_RADIUS);
    oro_parallel(land->node, (land->rock.height + BAND - 1) / BAND, draw_band, &job);
    const field mask = land->spare;
    land->spare = land->water;
    land->water = mask;
}
