/* Reads the terrain into a scene, and runs jobs over it on all threads. */
#include "preview.h"

enum { BAND_ROWS = 16 };

float *new_plane(const scene *s)
{
    return oro_alloc(s->node, (int64_t)s->width * s->height, sizeof(float));
}

typedef struct {
    const scene *s;
    row_job *job;
    void *context;
} row_work;

static void run_band(oro_node *node, void *context, int64_t band)
{
    const row_work *work = context;
    const int32_t first = (int32_t)band * BAND_ROWS;
    for (int32_t y = first; y < first + BAND_ROWS && y < work->s->height; y++) {
        const uint64_t mark = oro_scratch_mark(node);
        work->job(work->s, work->context, y);
        oro_scratch_rewind(node, mark);
    }
}

void for_each_row(const scene *s, row_job *job, void *context)
{
    row_work work = {s, job, context};
    oro_parallel(s->node, (s->height + BAND_ROWS - 1) / BAND_ROWS, run_band, &work);
}

typedef struct {
    const scene *s;
    int32_t input, side, columns;
    tile_job *job;
    const void *context;
} tile_work;

static void run_tile(oro_node *node, void *context, int64_t tile)
{
    const tile_work *work = context;
    oro_rect rect = {tile % work->columns * work->side, tile / work->columns * work->side, 0, 0};
    rect.width = (int32_t)oro_min(work->side, (double)(work->s->width - rect.x));
    rect.height = (int32_t)oro_min(work->side, (double)(work->s->height - rect.y));
    const oro_view input = oro_read(node, work->input, rect);
    work->job(work->s, work->context, rect, &input);
}

/* Tiles shrink as the source grows, so that each stands for a bounded piece of it. */
void for_each_tile(const scene *s, int32_t input, tile_job *job, const void *context)
{
    const oro_port *port = s->node->in[input];
    const double finer = port->is_number ? 1 : s->grid.spacing / port->source.spacing;
    const int32_t side = (int32_t)oro_clamp(512 / finer, 16, 192);
    tile_work work = {s, input, side, (s->width + side - 1) / side, job, context};
    oro_parallel(s->node, (int64_t)work.columns * ((s->height + side - 1) / side), run_tile, &work);
}

/* The rise of a plane in each direction along row y; one-sided at the edges. */
void slope_row(const scene *s, const float *heights, int32_t y, float *restrict east,
               float *restrict south)
{
    const int32_t last = s->width - 1;
    const int32_t up = y > 0, down = y < s->height - 1;
    const float *here = heights + (int64_t)y * s->width;
    const float *above = here - up * s->width, *below = here + down * s->width;
    const float scale = up && down ? 0.5f : 1;
    for (int32_t x = 0; x <= last; x++)
        south[x] = (below[x] - above[x]) * scale;
    for (int32_t x = 1; x < last; x++)
        east[x] = (here[x + 1] - here[x - 1]) * 0.5f;
    east[0] = here[1] - here[0];
    east[last] = here[last] - here[last - 1];
}

/* Surveys record the sea as exactly 0, which would be drawn as a beach unless it is given depth. */
static void copy_heights(const scene *s, const void *context, oro_rect rect, const oro_view *input)
{
    const oro_port *port = s->node->in[IN_GROUND];
    const bool is_survey =
        port->kind == ORO_KIND_HEIGHT && port->georef && port->georef != s->node->frame;
    const float at_zero = is_survey && s->look->sea != 0 ? -8.0f : 0.0f;
    (void)context;
    for (int32_t y = 0; y < rect.height; y++) {
        const float *from = oro_view_row(input, 0, y);
        float *restrict into = row_of(s, s->ground, rect.y + y) + rect.x;
        for (int32_t x = 0; x < rect.width; x++)
            into[x] = from[x] == 0 ? at_zero : from[x];
    }
}

static void measure_range(const scene *s, double *lowest, double *highest)
{
    float *low = scratch_row(s), *high = scratch_row(s);
    memcpy(low, s->ground, (size_t)s->width * sizeof *low);
    memcpy(high, s->ground, (size_t)s->width * sizeof *high);
    for (int32_t y = 1; y < s->height; y++) {
        const float *row = row_of(s, s->ground, y);
        for (int32_t x = 0; x < s->width; x++) {
            low[x] = oro_minf(low[x], row[x]);
            high[x] = oro_maxf(high[x], row[x]);
        }
    }
    *lowest = *highest = s->ground[0];
    for (int32_t x = 0; x < s->width; x++) {
        *lowest = oro_min(*lowest, low[x]);
        *highest = oro_max(*highest, high[x]);
    }
}

static void convert_row(const scene *s, void *context, int32_t y)
{
    float *row = row_of(s, s->ground, y);
    const double lowest = s->lowest, scale = s->cells_a_meter;
    (void)context;
    for (int32_t x = 0; x < s->width; x++)
        row[x] = (float)((row[x] - lowest) * scale);
}

void read_ground(scene *s)
{
    const double tallest = 1e6;
    double highest = 0;
    s->ground = new_plane(s);
    for_each_tile(s, IN_GROUND, copy_heights, NULL);
    measure_range(s, &s->lowest, &highest);
    const double relief = oro_max(highest - s->lowest, 1e-30);
    /* A map shows a measure as flat as a mask, since its numbers need not be meters. */
    const bool is_flat =
        s->node->in[IN_GROUND]->kind == ORO_KIND_MEASURE && s->look->view == VIEW_MAP;
    s->cells_a_meter =
        oro_min(s->look->exaggeration / s->grid.spacing / (is_flat ? relief : 1), tallest / relief);
    s->top = (float)((highest - s->lowest) * s->cells_a_meter);
    for_each_row(s, convert_row, NULL);
}

/* Of the ground along the map's four edges. */
height_range edge_range(const scene *s)
{
    height_range range = {s->ground[0], s->ground[0]};
    for (int32_t y = 0; y < s->height; y++) {
        const float *row = row_of(s, s->ground, y);
        const int32_t step = y == 0 || y == s->height - 1 ? 1 : s->width - 1;
        for (int32_t x = 0; x < s->width; x += step)
            range = (height_range){oro_minf(range.low, row[x]), oro_maxf(range.high, row[x])};
    }
    return range;
}

/* The inputs from water on are overlays too, in their default style. */
enum { OWN_OVERLAYS = IN_ROADWAY - IN_WATER + 1 };

int64_t overlay_count(const scene *s)
{
    return OWN_OVERLAYS + s->look->overlay.count;
}

overlay overlay_at(const scene *s, int64_t index)
{
    const overlay *children = s->look->overlay.items;
    if (index >= OWN_OVERLAYS)
        return children[index - OWN_OVERLAYS];
    return (overlay){IN_WATER + (int32_t)index, {NAN, NAN, NAN, NAN}, NAN, NULL};
}
