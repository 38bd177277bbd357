/* Finds a shape's sites, and hands it the samples around each. */
#include "landform.h"

#include "common/places.h"

double landform_prepare(oro_node *node, double *x, double *y, double radius, double lone_radius)
{
    const bool at_points = node->in[PORT_AT]->type != 0;
    node->memory_advice = at_points ? "give it fewer points" : NULL;
    settle_lone_place(node, node->in[PORT_AT], x, y);
    if (oro_given(radius))
        return radius;
    return at_points ? lone_radius / 10 : lone_radius;
}

static site make_site(const oro_node *node, double x, double y, double radius, double size,
                      double age)
{
    const uint64_t seed = place_hash(node->seed, x, y);
    return (site){x, y, radius * size, (float)size, (float)oro_clamp(age, 0, 1), seed};
}

site_list landform_sites(oro_node *node, double x, double y, double radius, double reach)
{
    const oro_point lone = {x, y, 0};
    const oro_points *at = node->in[PORT_AT]->type ? node->in[PORT_AT]->geometry
                                                   : &(oro_points){.count = 1, .points = &lone};
    const oro_field *sizes = place_field(node, at, "size"), *ages = place_field(node, at, "age");
    site_list sites = {.items = oro_alloc(node, at->count, sizeof(site)), .reach = reach};
    for (int64_t i = 0; i < at->count; i++) {
        const double size = place_size(node, sizes, i);
        if (size > 0)
            sites.items[sites.count++] = make_site(node, at->points[i].x, at->points[i].y, radius,
                                                   size, field_or(ages, i, 1));
    }

    box *boxes = oro_alloc(node, sites.count, sizeof *boxes);
    for (int64_t i = 0; i < sites.count; i++) {
        const oro_point center = {sites.items[i].x, sites.items[i].y, 0};
        boxes[i] = box_around(center, center, sites.items[i].radius * reach);
    }
    sites.index = buckets_build(node, boxes, sites.count);
    return sites;
}

/* In scratch memory. */
static bucket_hits sites_in(const site_list *sites, oro_node *node, oro_rect rect)
{
    const bucket_hits hits = buckets_find(node, &sites->index, box_of_rect(&node->grid, rect));
    bucket_hits shown = {hits.items, 0};
    for (int64_t i = 0; i < hits.count; i++)
        if (shape_shows(node, sites->items[hits.items[i]].radius))
            shown.items[shown.count++] = hits.items[i];
    return shown;
}

bucket_hits landform_describe(const site_list *sites, oro_node *node, oro_rect rect, oro_key *key)
{
    const bucket_hits hits = sites_in(sites, node, rect);
    if (hits.count)
        oro_key_add_attributes(node, key);
    for (int64_t i = 0; i < hits.count; i++)
        oro_key_add(node, key, &sites->items[hits.items[i]], sizeof(site));
    return hits;
}

void batch_measure(batch *samples)
{
    for (int32_t i = 0; i < samples->count; i++) {
        const float x = samples->x[i], y = samples->y[i];
        samples->distance[i] = sqrtf(x * x + y * y);
    }
}

/* A batch being filled, and the pieces of the block's rows that it came from. */
typedef struct {
    shaper *shape;
    const void *self;
    int32_t site_index, run_count;
    struct {
        float *ground;
        int32_t length;
    } runs[BATCH_SIZE];
    batch samples;
} gatherer;

static void shape_and_return(gatherer *g)
{
    batch *samples = &g->samples;
    for (; samples->count % BATCH_LANES; samples->count++) {
        samples->x[samples->count] = samples->y[samples->count] = 0;
        samples->ground[samples->count] = 0;
    }
    batch_measure(samples);
    g->shape(g->self, g->site_index, samples);

    const float *shaped = samples->ground;
    for (int32_t i = 0; i < g->run_count; shaped += g->runs[i++].length)
        memcpy(g->runs[i].ground, shaped, (size_t)g->runs[i].length * sizeof *shaped);
    samples->count = g->run_count = 0;
}

static void gather(gatherer *g, const float *x, float y, float *ground, int32_t count)
{
    batch *samples = &g->samples;
    for (int32_t done = 0, length; done < count; done += length) {
        const int32_t start = samples->count, room = BATCH_SIZE - start;
        length = count - done < room ? count - done : room;
        for (int32_t i = 0; i < length; i++) {
            samples->x[start + i] = x[done + i];
            samples->y[start + i] = y;
            samples->ground[start + i] = ground[done + i];
        }
        g->runs[g->run_count].ground = ground + done;
        g->runs[g->run_count++].length = length;
        samples->count += length;
        if (samples->count == BATCH_SIZE)
            shape_and_return(g);
    }
}

/* Samples `first` to `end` - 1 of one axis of a block. */
typedef struct {
    int32_t first, end;
} sample_range;

/* Those within `reach` of `center`, which are both in samples of the grid. */
static sample_range samples_around(double center, double reach, int64_t block_start,
                                   int32_t block_length)
{
    const double start = (double)block_start;
    return (sample_range){
        (int32_t)oro_clamp(-oro_floor(reach - center) - start, 0, block_length),
        (int32_t)oro_clamp(oro_floor(center + reach) + 1 - start, 0, block_length)};
}

static void apply_site(gatherer *g, const site *place, double reach, const oro_block *block,
                       float *x)
{
    const oro_grid *grid = &block->node->grid;
    const oro_rect rect = block->rect;
    const double column = (place->x - grid->origin_x) / grid->spacing;
    const double row = (place->y - grid->origin_y) / grid->spacing;
    const double radius_samples = place->radius / grid->spacing, per_radius = 1 / place->radius;
    const sample_range columns = samples_around(column, reach * radius_samples, rect.x, rect.width);
    const sample_range rows = samples_around(row, reach * radius_samples, rect.y, rect.height);

    /* The clamp matters only where a shape is smaller than the rounding of its position. */
    for (int32_t i = columns.first; i < columns.end; i++)
        x[i] =
            (float)oro_clamp((oro_grid_x(grid, rect.x + i) - place->x) * per_radius, -reach, reach);
    for (int32_t j = rows.first; j < rows.end; j++) {
        const double y = (oro_grid_y(grid, rect.y + j) - place->y) * per_radius;
        if (fabs(y) >= reach)
            continue;
        const double half_chord = oro_min(sqrt(reach * reach - y * y), reach) * radius_samples;
        const sample_range chord = samples_around(column, half_chord, rect.x, rect.width);
        gather(g, x + chord.first, (float)y, oro_view_row(&block->out[0], 0, j) + chord.first,
               chord.end - chord.first);
    }
    if (g->samples.count)
        shape_and_return(g);
}

void landform_block(const site_list *sites, shaper *shape, const void *self, const oro_block *block)
{
    oro_node *node = block->node;
    const oro_rect rect = block->rect;
    oro_view_copy(block->out[0], block->in[PORT_GROUND], 1, rect);

    const bucket_hits hits = sites_in(sites, node, rect);
    float *x = oro_scratch(node, rect.width, sizeof *x);
    gatherer *g = oro_scratch(node, 1, sizeof *g);
    g->shape = shape;
    g->self = self;
    g->samples.count = g->run_count = 0;
    for (int64_t i = 0; i < hits.count; i++) {
        g->site_index = hits.items[i];
        apply_site(g, &sites->items[g->site_index], sites->reach, block, x);
    }
}
