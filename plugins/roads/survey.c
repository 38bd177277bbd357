#include "survey.h"

#define STEEPEST 1e6

typedef struct {
    survey *land;
    oro_rect window; /* of the inputs */
    int32_t stride;  /* their samples to a plot, each way */
    double sea_level;
    int32_t level;
} land_reader;

static float mean_of(oro_view samples, int32_t side)
{
    double sum = 0;
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++)
            sum += oro_view_row(&samples, 0, y)[x];
    return (float)(sum / ((double)side * side));
}

static float greatest_of(oro_view samples, int32_t side)
{
    float greatest = -INFINITY;
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++)
            greatest = oro_maxf(greatest, oro_view_row(&samples, 0, y)[x]);
    return greatest;
}

enum {
    PATCH = 256,       /* samples read at once, each way, at the least */
    FEWEST_PLOTS = 320 /* in a row and a column together, however large the pitch */
};

static int32_t plots_a_patch(const land_reader *r)
{
    return (PATCH + r->stride - 1) / r->stride;
}

static int64_t patches_along(const land_reader *r, int64_t plots)
{
    return (plots + plots_a_patch(r) - 1) / plots_a_patch(r);
}

static void read_patch(oro_node *node, void *context, int64_t patch)
{
    const land_reader *r = context;
    const oro_grid *grid = &r->land->grid;
    const int32_t side = plots_a_patch(r), stride = r->stride;
    const int64_t left = patch % patches_along(r, grid->width) * side;
    const int64_t top = patch / patches_along(r, grid->width) * side;
    const int32_t width = (int32_t)oro_clampi(grid->width - left, 1, side);
    const int32_t height = (int32_t)oro_clampi(grid->height - top, 1, side);
    const oro_rect rect = {r->window.x + left * stride, r->window.y + top * stride, width * stride,
                           height * stride};
    oro_view in[3] = {0};
    for (int32_t port = SURVEY_GROUND; port <= SURVEY_WATER; port++)
        if (node->in[port]->type)
            in[port] = oro_read_level(node, port, r->level, rect);

    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            plot *s = &r->land->plots[(top + y) * grid->width + left + x];
            s->ground = mean_of(oro_view_at(in[SURVEY_GROUND], x * stride, y * stride), stride);
            if (in[SURVEY_VALUE].data)
                s->value = mean_of(oro_view_at(in[SURVEY_VALUE], x * stride, y * stride), stride);
            if (in[SURVEY_WATER].data)
                s->water =
                    greatest_of(oro_view_at(in[SURVEY_WATER], x * stride, y * stride), stride);
            s->water = s->water >= 0.5f || s->ground < r->sea_level ? 1 : 0;
        }
}

static void set_slopes(oro_node *node, void *context, int64_t y)
{
    (void)node;
    const survey *land = context;
    const int64_t width = land->grid.width, up = y > 0, down = y + 1 < land->grid.height;
    for (int64_t x = 0; x < width; x++) {
        plot *s = &land->plots[y * width + x];
        const int64_t left = x > 0, right = x + 1 < width;
        const double east = ((double)s[right].ground - s[-left].ground) / (double)(left + right);
        const double south =
            ((double)s[down * width].ground - s[-up * width].ground) / (double)(up + down);
        const float slope =
            (float)oro_min(sqrt(east * east + south * south) / land->grid.spacing, STEEPEST);
        s->slope = s->water > 0 ? 0 : slope;
    }
}

static int64_t sample_near(double place, double origin, const oro_grid *map)
{
    return (int64_t)oro_round((place - origin) / map->spacing);
}

void ask_for_drafts(oro_node *node, double pitch)
{
    const oro_grid lattice = deciding_lattice(node, pitch, PREVIEW_CELLS);
    for (int32_t input = SURVEY_GROUND; input <= SURVEY_WATER; input++)
        node->in[input]->draft = lattice;
}

survey take_survey(oro_node *node, int32_t level, box bounds, double pitch, double sea_level)
{
    const oro_grid samples = grid_on(node->in[SURVEY_GROUND], level), *map = &samples;
    survey land;
    const int64_t left = sample_near(bounds.west, map->origin_x, map);
    const int64_t top = sample_near(bounds.north, map->origin_y, map);
    const int64_t columns = sample_near(bounds.east, map->origin_x, map) - left + 1;
    const int64_t rows = sample_near(bounds.south, map->origin_y, map) - top + 1;
    const double stride = oro_round(pitch / map->spacing);
    const double most_stride = oro_max((double)(columns + rows) / FEWEST_PLOTS, 1);
    land_reader reader = {&land,
                          {left, top, (int32_t)columns, (int32_t)rows},
                          (int32_t)oro_clamp(stride, 1, most_stride),
                          sea_level,
                          level};
    const double to_middle = (reader.stride - 1) * map->spacing / 2;
    land.grid = (oro_grid){.width = oro_clampi((columns - 1) / reader.stride + 1, 2, INT32_MAX),
                           .height = oro_clampi((rows - 1) / reader.stride + 1, 2, INT32_MAX),
                           .spacing = reader.stride * map->spacing,
                           .origin_x = oro_grid_x(map, left) + to_middle,
                           .origin_y = oro_grid_y(map, top) + to_middle};
    land.plots = oro_alloc(node, land.grid.width * land.grid.height, sizeof *land.plots);
    oro_parallel(node,
                 patches_along(&reader, land.grid.width) * patches_along(&reader, land.grid.height),
                 read_patch, &reader);
    oro_parallel(node, land.grid.height, set_slopes, &land);
    return land;
}

/* Two sweeps with chamfer steps. */
float *distances_to(oro_node *node, const survey *land, bool water)
{
    static const int8_t steps[][2] = {{-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                      {0, -1}, {1, -2},  {1, -1},  {2, -1}};
    const int64_t width = land->grid.width, height = land->grid.height;
    float *meters = oro_alloc(node, width * height, sizeof *meters), lengths[ORO_COUNT(steps)];
    for (size_t k = 0; k < ORO_COUNT(steps); k++)
        lengths[k] = (float)(sqrt(steps[k][0] * steps[k][0] + steps[k][1] * steps[k][1]) *
                             land->grid.spacing);
    for (int64_t i = 0; i < width * height; i++)
        meters[i] = is_wet(land->plots[i]) == water ? 0 : 1e30f;
    for (int64_t way = 1, i = 0; way >= -1; way -= 2, i--)
        for (; i >= 0 && i < width * height; i += way)
            for (size_t k = 0; k < ORO_COUNT(steps) && meters[i] > 0; k++) {
                const int64_t x = i % width + way * steps[k][0], y = i / width + way * steps[k][1];
                if (x >= 0 && x < width && y >= 0 && y < height)
                    meters[i] = oro_minf(meters[i], meters[y * width + x] + lengths[k]);
            }
    return meters;
}

bool *probe_land(oro_node *node, int32_t level, double sea_level, oro_point *places, int64_t count)
{
    bool *in_water = oro_scratch(node, count, sizeof *in_water);
    const bool has_water = node->in[SURVEY_WATER]->type;
    if (has_water)
        oro_drape_level(node, SURVEY_WATER, level, places, count);
    for (int64_t i = 0; i < count; i++)
        in_water[i] = has_water && places[i].z >= 0.5;
    oro_drape_level(node, SURVEY_GROUND, level, places, count);
    for (int64_t i = 0; i < count; i++)
        in_water[i] |= places[i].z < sea_level;
    return in_water;
}
