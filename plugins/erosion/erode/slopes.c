/* What happens to the rock between the streams: it slides, creeps and is lifted. */
#include "erosion/erode/landscape.h"

#include <orograph/math.h>
#include <string.h>

/* The square of the larger drop to the two neighbors `step` away. */
ORO_INLINE float squared_drop(const float *h, int64_t step)
{
    const float drop = oro_maxf(*h - oro_minf(h[-step], h[step]), 0);
    return drop * drop;
}

/* The fall over one cell in the steepest direction, which need not be a neighbor's. */
ORO_INLINE float steepness(const float *h, int64_t width)
{
    return sqrtf(oro_maxf(squared_drop(h, 1) + squared_drop(h, width),
                          (squared_drop(h, width + 1) + squared_drop(h, width - 1)) / 2));
}

/* How far a cell lies below the mean of its neighbors. */
ORO_INLINE float sag(const float *h, int64_t width)
{
    const float sides = (h[-1] - *h) + (h[1] - *h) + (h[-width] - *h) + (h[width] - *h);
    const float corners =
        (h[-width - 1] - *h) + (h[-width + 1] - *h) + (h[width - 1] - *h) + (h[width + 1] - *h);
    return 0.2f * sides + 0.05f * corners;
}

typedef struct {
    const landscape *land;
    float creep, slide; /* the shares of a hollow that fill, and of an excess slope that fall */
} weathering;

/* Only hollows creep, so that valleys open while ridges stay sharp. */
static void weather_row(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const weathering job = *(const weathering *)context;
    const int64_t width = job.land->rock.width;
    const float *h = field_row(job.land->rock, y), base = job.land->base_level;
    const float *erodibility = field_row(job.land->erodibility, y);
    const float limit = job.land->setting->talus * job.land->spacing;
    float *restrict out = field_row(job.land->spare, y);
    memcpy(out, h, (size_t)width * sizeof(float));
    if (y == 0 || y == job.land->rock.height - 1)
        return;
    for (int64_t x = 1; x < width - 1; x++) {
        const float weakness = sqrtf(sqrtf(erodibility[x]));
        const float excess = steepness(h + x, width) - limit / oro_maxf(weakness, 1e-6f);
        const float moved = h[x] +
                            job.creep * oro_minf(2 * weakness, 1) * oro_maxf(sag(h + x, width), 0) -
                            job.slide * oro_maxf(excess, 0);
        out[x] = h[x] > base ? oro_maxf(moved, oro_mixf(base, h[x], 0.5f)) : h[x];
    }
}

/* The land goes on past the map, so the edge changes as its inner neighbor has. */
static void follow_at_edge(const landscape *land, int64_t edge, int64_t inner)
{
    const float *start = land->start.at, lowest = oro_maxf(land->base_level, land->setting->low);
    float *h = land->rock.at;
    if (start[edge] > land->base_level)
        h[edge] = oro_maxf(start[edge] + (h[inner] - start[inner]), lowest);
}

void weather_slopes(landscape *land)
{
    /* On coarse levels a whole valley is one cell wide, and creep would fill it. */
    const float creep = land->level < 3 ? 0.03f * (float)(1 << land->level) : 0.25f;
    const float pace = land->setting->pace;
    const field rock = land->rock;
    visit_rows(land->node, rock.height, weather_row, &(weathering){land, pace * creep, pace / 2});
    land->rock = land->spare;
    land->spare = rock;
    const int64_t width = rock.width, last = field_cells(rock) - width;
    for (int64_t x = 0; x < width; x++) {
        follow_at_edge(land, x, x + width);
        follow_at_edge(land, last + x, last + x - width);
    }
    for (int64_t row = 0; row <= last; row += width) {
        follow_at_edge(land, row, row + 1);
        follow_at_edge(land, row + width - 1, row + width - 2);
    }
}

static void measure_loss(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const float *start = field_row(land->start, y), *rock = field_row(land->rock, y);
    float *restrict loss = field_row(land->spare, y);
    for (int64_t x = 0; x < land->rock.width; x++)
        loss[x] = start[x] - rock[x];
}

static void restore_loss(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const landscape *land = context;
    const float *loss = field_row(land->spare, y), base = land->base_level;
    float *restrict rock = field_row(land->rock, y);
    for (int64_t x = 0; x < land->rock.width; x++) {
        const float above = oro_maxf(rock[x] - base, 0); /* so that the shore stays put */
        rock[x] += oro_clampf(loss[x] / 2, -above / 2, above);
    }
}

void lift_rock(const landscape *land)
{
    visit_rows(land->node, land->rock.height, measure_loss, land);
    field_blur(land->node, land->spare, 4.2);
    visit_rows(land->node, land->rock.height, restore_loss, land);
}
