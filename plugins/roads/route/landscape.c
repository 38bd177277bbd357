/* Reads the ground, the costs and the water into one coarse grid. */
#include "route.h"

/* A road across a slope of this much costs double, for the shelf that it needs. */
#define COSTLY_SLOPE 0.6f
/* Keeps the road and its banks off the very edge of the map. */
#define EDGE_TOLL 2
/* Keeps sums of costs finite, and their small parts from being rounded away. */
#define MOST_TOLL 1e6f

typedef struct {
    landscape *land;
    oro_rect window; /* of the inputs */
    int32_t stride;  /* their samples to a site, each way */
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

enum { PATCH = 256 /* samples read at once, each way, at the least */ };

static int32_t sites_a_patch(const land_reader *r)
{
    return (PATCH + r->stride - 1) / r->stride;
}

static int64_t patches_along(const land_reader *r, int64_t sites)
{
    return (sites + sites_a_patch(r) - 1) / sites_a_patch(r);
}

static void read_patch(oro_node *node, void *context, int64_t patch)
{
    const land_reader *r = context;
    const oro_grid *grid = &r->land->grid;
    const int32_t side = sites_a_patch(r), stride = r->stride;
    const int64_t left = patch % patches_along(r, grid->width) * side;
    const int64_t top = patch / patches_along(r, grid->width) * side;
    const int32_t width = (int32_t)oro_clampi(grid->width - left, 1, side);
    const int32_t height = (int32_t)oro_clampi(grid->height - top, 1, side);
    const oro_rect rect = {r->window.x + left * stride, r->window.y + top * stride, width * stride,
                           height * stride};
    oro_view in[3] = {0};
    for (int32_t port = ROUTE_GROUND; port <= ROUTE_WATER; port++)
        if (node->in[port]->type)
            in[port] = oro_read(node, port, rect);

    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x++) {
            site *s = &r->land->sites[(top + y) * grid->width + left + x];
            s->ground = mean_of(oro_view_at(in[ROUTE_GROUND], x * stride, y * stride), stride);
            if (in[ROUTE_COST].data)
                s->toll = mean_of(oro_view_at(in[ROUTE_COST], x * stride, y * stride), stride);
            if (in[ROUTE_WATER].data)
                s->water =
                    greatest_of(oro_view_at(in[ROUTE_WATER], x * stride, y * stride), stride);
            s->water = s->water >= 0.5f || s->ground < r->land->options->sea_level ? 1 : 0;
        }
}

static void set_tolls(oro_node *node, void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const int64_t width = land->grid.width, up = y > 0, down = y + 1 < land->grid.height;
    for (int64_t x = 0; x < width; x++) {
        site *s = &land->sites[y * width + x];
        const int64_t left = x > 0, right = x + 1 < width;
        const double east = ((double)s[right].ground - s[-left].ground) / (double)(left + right);
        const double south =
            ((double)s[down * width].ground - s[-up * width].ground) / (double)(up + down);
        const float slope =
            (float)oro_min(sqrt(east * east + south * south) / land->grid.spacing, MOST_TOLL);
        s->slope = is_wet(*s) ? 0 : slope;
        const float shelf = (s->slope / COSTLY_SLOPE) * (s->slope / COSTLY_SLOPE);
        const float building = is_wet(*s) ? (float)land->options->bridge_cost : 1 + shelf;
        const int64_t to_edge =
            (int64_t)oro_min(oro_min((double)x, (double)(width - 1 - x)),
                             oro_min((double)y, (double)(land->grid.height - 1 - y)));
        const float edge =
            (double)to_edge * land->grid.spacing < 3 * land->options->width ? EDGE_TOLL : 0;
        s->toll = oro_minf(building + edge + oro_maxf(s->toll, 0), MOST_TOLL);
    }
}

static double least_radius(const route *options)
{
    return oro_max(options->min_radius, options->width);
}

double finest_step(const route *options, const oro_grid *map)
{
    return oro_max(least_radius(options), map->spacing) / 2;
}

static void choose_scale(landscape *land, const oro_grid *map)
{
    const box *b = &land->bounds;
    const double across = sqrt((b->east - b->west) * (b->south - b->north));
    land->radius = least_radius(land->options);
    land->step = oro_max(finest_step(land->options, map), across / MOST_CELLS_ACROSS);
    /* The search turns a little less than it may, which leaves room to relax its bends. */
    land->turn = oro_min(land->step / (1.06 * land->radius), ORO_PI / 2);
}

static int64_t sample_near(double place, double origin, const oro_grid *map)
{
    return (int64_t)oro_round((place - origin) / map->spacing);
}

landscape survey_land(const route *options, oro_node *node, box bounds)
{
    const oro_grid *map = &node->in[ROUTE_GROUND]->grid;
    landscape land = {.options = options, .bounds = bounds};
    choose_scale(&land, map);

    const int64_t left = sample_near(bounds.west, map->origin_x, map);
    const int64_t top = sample_near(bounds.north, map->origin_y, map);
    const int64_t columns = sample_near(bounds.east, map->origin_x, map) - left + 1;
    const int64_t rows = sample_near(bounds.south, map->origin_y, map) - top + 1;
    const double stride = oro_round(land.step / CORNERS_A_MOVE / map->spacing);
    const double most_stride = oro_max((double)(columns + rows) / MOST_CELLS_ACROSS, 1);
    land_reader reader = {&land,
                          {left, top, (int32_t)columns, (int32_t)rows},
                          (int32_t)oro_clamp(stride, 1, most_stride)};
    const double to_middle = (reader.stride - 1) * map->spacing / 2;
    land.grid = (oro_grid){.width = oro_clampi((columns - 1) / reader.stride + 1, 2, INT32_MAX),
                           .height = oro_clampi((rows - 1) / reader.stride + 1, 2, INT32_MAX),
                           .spacing = reader.stride * map->spacing,
                           .origin_x = oro_grid_x(map, left) + to_middle,
                           .origin_y = oro_grid_y(map, top) + to_middle};
    land.sites = oro_alloc(node, land.grid.width * land.grid.height, sizeof *land.sites);
    oro_parallel(node,
                 patches_along(&reader, land.grid.width) * patches_along(&reader, land.grid.height),
                 read_patch, &reader);
    oro_parallel(node, land.grid.height, set_tolls, &land);
    return land;
}

bool *probe_land(oro_node *node, const route *options, oro_point *places, int64_t count)
{
    bool *in_water = oro_scratch(node, count, sizeof *in_water);
    const bool has_water = node->in[ROUTE_WATER]->type;
    if (has_water)
        oro_drape(node, ROUTE_WATER, places, count);
    for (int64_t i = 0; i < count; i++)
        in_water[i] = has_water && places[i].z >= 0.5;
    oro_drape(node, ROUTE_GROUND, places, count);
    for (int64_t i = 0; i < count; i++)
        in_water[i] |= places[i].z < options->sea_level;
    return in_water;
}
