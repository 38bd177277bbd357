/* What happens to the rock between the streams: it slides, creeps and is lifted. */
#include "erosion/erode/landscape.h"
#include "erosion/erode/stencils.h"

#include <string.h>

/* How far the change's slope is carried on to the edge; 1 would run away. */
#define EDGE_TREND 0.6f

#define LIFT_BLUR 4.2     /* cells: about the distance between a level's valleys */
#define FIRST_CREEP 0.03f /* on the first level; it doubles on each next */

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

/* The land goes on past the map, so the edge changes as its inner neighbor has. It never rises
 * where a river leaves, which would dam the river. */
static void follow_at_edge(const landscape *land, int64_t edge, int64_t inner)
{
    const float *start = land->start.at, lowest = lowest_edge(land);
    float *h = land->rock.at;
    if (!(start[edge] > land->base_level))
        return;
    float change = h[inner] - start[inner];
    if (land->level > 0 && land->rock.width > 3 && land->rock.height > 3) {
        const int64_t next = 2 * inner - edge;
        change += EDGE_TREND * (change - (h[next] - start[next]));
    }
    const float followed = oro_maxf(start[edge] + change, lowest);
    const bool is_mouth = land->water.at[edge] > RIVER_CELLS;
    const float highest = land->level == 0 ? h[edge] : oro_maxf(h[inner], lowest);
    h[edge] = is_mouth ? oro_minf(highest, followed) : followed;
}

static void follow_at_edges(const landscape *land)
{
    const int64_t width = land->rock.width, last = field_cells(land->rock) - width;
    for (int64_t x = 0; x < width; x++) {
        follow_at_edge(land, x, x + width);
        follow_at_edge(land, last + x, last + x - width);
    }
    for (int64_t row = 0; row <= last; row += width) {
        follow_at_edge(land, row, row + 1);
        follow_at_edge(land, row + width - 1, row + width - 2);
    }
}

void accept_spare(landscape *land)
{
    swap_in_spare(land);
    follow_at_edges(land);
}

void weather_slopes(landscape *land)
{
    /* On coarse levels a whole valley is one cell wide, and creep would fill it. */
    const float creep = FIRST_CREEP * (float)(1 << land->level);
    const float pace = land->setting->pace;
    visit_rows(land->node, land->rock.height, weather_row,
               &(weathering){land, pace * creep, pace / 2});
    accept_spare(land);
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

typedef struct {
    const landscape *land;
    float share;
} lifting;

static void restore_loss(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const lifting job = *(const lifting *)context;
    const landscape *land = job.land;
    const float *loss = field_row(land->spare, y), base = land->base_level;
    const float *freedom = land->freedom.at ? field_row(land->freedom, y) : NULL;
    float *restrict rock = field_row(land->rock, y);
    if (y == 0 || y == land->rock.height - 1) /* the edge follows afterwards */
        return;
    for (int64_t x = 1; x < land->rock.width - 1; x++) {
        const float above = oro_maxf(rock[x] - base, 0); /* so that the shore stays put */
        rock[x] += oro_clampf(job.share * loss[x] * (freedom ? freedom[x] : 1), -above / 2, above);
    }
}

void lift_rock(const landscape *land, float share)
{
    visit_rows(land->node, land->rock.height, measure_loss, land);
    field_blur(land->node, land->spare, LIFT_BLUR);
    visit_rows(land->node, land->rock.height, restore_loss, &(lifting){land, share});
    follow_at_edges(land);
    hold_kept(land);
}

typedef struct {
    field rock, slopes;
} measuring;

static void measure_slopes(oro_node *node, const void *context, int64_t y)
{
    (void)node;
    const measuring job = *(const measuring *)context;
    const field rock = job.rock;
    const float *h = field_row(rock, y - (y == rock.height - 1));
    float *restrict slope = field_row(job.slopes, y);
    for (int64_t x = 0; x < rock.width - 1; x++) {
        const float east = h[x + 1] - h[x], south = h[x + rock.width] - h[x];
        slope[x] = sqrtf(east * east + south * south);
    }
    slope[rock.width - 1] = slope[rock.width - 2];
}

void measure_ruggedness(const landscape *land, field into, double cells)
{
    visit_rows(land->node, land->rock.height, measure_slopes, &(measuring){land->rock, into});
    field_blur(land->node, into, cells);
}
