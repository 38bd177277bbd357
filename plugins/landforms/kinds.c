/* Which kind each of scatter's darts becomes. In turn, each kind takes a dart over with the chance
 * that its weight has among those so far, so one map is read at a time. */
#include "scatter.h"

#include "common/places.h"
#include <orograph/kit/grid.h>
#include <orograph/kit/noise.h>

enum { SEED_GLADES = -1, SEED_CLUMPS = -2 };
enum { BLOCK_WIDTH = 256, BLOCK_HEIGHT = 128 /* samples of the biomes that are read at once */ };

#define MOST_STUNTING 0.6

/* The biomes at each dart. The host drapes only heightmaps. */
typedef struct {
    const dart *darts;
    const int64_t *starts, *order; /* the darts of each block */
    float *weights;                /* by dart, then channel */
} reading;

static oro_point in_samples(const oro_grid *grid, const dart *d)
{
    return (oro_point){grid_column(grid, d->x), grid_row(grid, d->y), 0};
}

static void read_block(oro_node *node, void *context, int64_t block)
{
    const reading *job = context;
    const oro_port *port = node->in[PORT_BIOMES];
    const oro_grid grid = oro_grid_on_shared_level(port->finest, 0);
    box all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int64_t i = job->starts[block]; i < job->starts[block + 1]; i++) {
        const oro_point at = in_samples(&grid, &job->darts[job->order[i]]);
        all = (box){oro_min(all.west, at.x), oro_min(all.north, at.y), oro_max(all.east, at.x),
                    oro_max(all.south, at.y)};
    }
    const double west = oro_floor(all.west), north = oro_floor(all.north);
    const oro_view view = oro_read_level(node, PORT_BIOMES, 0,
                                         (oro_rect){(int64_t)west, (int64_t)north,
                                                    (int32_t)(oro_floor(all.east) - west) + 2,
                                                    (int32_t)(oro_floor(all.south) - north) + 2});
    for (int64_t i = job->starts[block]; i < job->starts[block + 1]; i++) {
        const oro_point at = in_samples(&grid, &job->darts[job->order[i]]);
        const double x = oro_floor(at.x), y = oro_floor(at.y);
        const float across = (float)(at.x - x), down = (float)(at.y - y);
        for (int32_t k = 0; k < port->channels; k++) {
            const float *above = oro_view_row(&view, k, (int64_t)(y - north)) + (int64_t)(x - west),
                        *below = above + view.stride;
            job->weights[job->order[i] * port->channels + k] = oro_mixf(
                oro_mixf(above[0], above[1], across), oro_mixf(below[0], below[1], across), down);
        }
    }
}

static const float *read_biomes(oro_node *node, const dart *darts, int64_t count)
{
    const oro_port *port = node->in[PORT_BIOMES];
    place_table blocks = place_table_create(node, 0);
    int32_t *numbers = oro_alloc(node, count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++) {
        const oro_point at = in_samples(&port->finest, &darts[i]);
        numbers[i] = place_number(node, &blocks, oro_floor(at.x / BLOCK_WIDTH),
                                  oro_floor(at.y / BLOCK_HEIGHT));
    }
    int64_t *starts = oro_alloc(node, blocks.places.count + 2, sizeof *starts),
            *order = oro_alloc(node, count, sizeof *order);
    for (int64_t i = 0; i < count; i++)
        starts[numbers[i] + 2]++;
    for (int64_t b = 0; b < blocks.places.count; b++)
        starts[b + 2] += starts[b + 1];
    for (int64_t i = 0; i < count; i++)
        order[starts[numbers[i] + 1]++] = i;
    reading job = {darts, starts, order, oro_alloc(node, count * port->channels, sizeof(float))};
    oro_parallel(node, blocks.places.count, read_block, &job);
    place_table_release(node, &blocks);
    oro_release(node, numbers);
    oro_release(node, starts);
    oro_release(node, order);
    return job.weights;
}

typedef struct {
    const scatter *s;
    dart *darts;
    int64_t count;
    const float *biomes;
    const oro_point *ground; /* if there is a tree line */
    double *weights;         /* of the kinds so far */
    float *densest;

    /* The darts that the present kind can take. */
    int64_t *numbers;
    double *densities;
    oro_point *places;
} contest;

/* Three octaves, with a deviation of about a third. */
static float patchy(uint64_t seed, oro_point at, double size)
{
    const double x = (0.8 * at.x + 0.6 * at.y) / size, y = (0.8 * at.y - 0.6 * at.x) / size;
    return noise_at(seed, x, y) + 0.55f * noise_at(seed + 1, 2.1 * at.x / size, 2.1 * at.y / size) +
           0.35f * noise_at(seed + 2, 4.7 * y, 4.7 * x);
}

static double in_biomes(const contest *c, const oro_node *node, const bool *named, int64_t i)
{
    const int32_t channels = node->in[PORT_BIOMES]->channels;
    float sum = 0;
    for (int32_t k = 0; k < channels; k++)
        sum += named[k] ? c->biomes[i * channels + k] : 0;
    return oro_clamp(sum, 0, 1);
}

static int64_t find_candidates(const contest *c, const oro_node *node, const habitat *h)
{
    int64_t count = 0;
    for (int64_t i = 0; i < c->count; i++) {
        if (c->darts[i].tier != h->tier)
            continue;
        c->numbers[count] = i;
        c->places[count] = (oro_point){c->darts[i].x, c->darts[i].y, 0};
        c->densities[count] = h->biomes && c->biomes ? in_biomes(c, node, h->biomes, i) : 1;
        count += c->densities[count] > 0;
    }
    return count;
}

/* A clump is as much denser as the ground between is emptier. A glade lies where the noise is
 * below its quantile, which is nearly a logistic's. */
static double gathered(const scatter *s, const oro_node *node, int32_t number, oro_point at,
                       double density)
{
    const kind *k = (const kind *)s->kind.items + number;
    if (oro_given(k->clumps) && density > 0)
        density *= oro_clamp(
            7 * patchy(oro_hash2(node->seed, SEED_CLUMPS, number), at, 1.5 * k->clumps) + 0.3, 0,
            4);
    if (k->glades == 0 || density == 0)
        return oro_min(density, 1);
    const double edge = 0.2 * oro_log(k->glades / (1 + 1e-9 - k->glades));
    return oro_min(density, 1) *
           oro_smoothstep(edge - 0.05, edge + 0.05,
                          patchy(oro_hash(node->seed, SEED_GLADES), at, 1.5 * s->glade_size));
}

static void enter_kind(const contest *c, oro_node *node, int32_t number)
{
    const kind *k = (const kind *)c->s->kind.items + number;
    const int64_t count = find_candidates(c, node, &c->s->habitats[number]);
    drape_points(node, k->density, 0, c->places, count);
    for (int64_t j = 0; j < count; j++)
        c->densities[j] *= oro_clamp(c->places[j].z, 0, 1);
    const bool has_line = node->in[k->tree_line]->type;
    if (has_line)
        drape_points(node, k->tree_line, 0, c->places, count);
    for (int64_t j = 0; j < count; j++) {
        const int64_t i = c->numbers[j];
        const double vigor =
            has_line ? oro_clamp((c->places[j].z - c->ground[i].z) / k->tree_line_blend, 0, 1) : 1;
        const double density =
            gathered(c->s, node, number, c->places[j], c->densities[j] * vigor * vigor);
        c->weights[i] += k->share * density;
        c->densest[i] = oro_maxf(c->densest[i], (float)density);
        if (draw(oro_hash(c->darts[i].hash, DRAW_KIND), number) * c->weights[i] <
            k->share * density) {
            c->darts[i].kind = number;
            c->darts[i].stunting = (float)(MOST_STUNTING * (1 - vigor));
        }
        if (j % 65536 == 0)
            oro_progress(node, 0.6);
    }
}

bool has_tree_line(const scatter *s, const oro_node *node)
{
    const kind *kinds = s->kind.items;
    bool has_any = false;
    for (int64_t k = 0; k < s->kind.count; k++)
        has_any |= node->in[kinds[k].tree_line]->type != 0;
    return has_any;
}

void choose_kinds(const scatter *s, oro_node *node, dart *darts, int64_t count)
{
    const contest c = {
        .s = s,
        .darts = darts,
        .count = count,
        .biomes = node->in[PORT_BIOMES]->type ? read_biomes(node, darts, count) : NULL,
        .ground = has_tree_line(s, node) ? drape_darts(node, PORT_GROUND, 0, darts, count) : NULL,
        .weights = oro_alloc(node, count, sizeof *c.weights),
        .densest = oro_alloc(node, count, sizeof *c.densest),
        .numbers = oro_alloc(node, count, sizeof *c.numbers),
        .densities = oro_alloc(node, count, sizeof *c.densities),
        .places = oro_alloc(node, count, sizeof *c.places)};
    for (int32_t k = 0; k < s->kind.count; k++)
        enter_kind(&c, node, k);
    for (int64_t i = 0; i < count; i++)
        darts[i].kind = draw(darts[i].hash, DRAW_KEEP_KIND) < c.densest[i] ? darts[i].kind : -1;
    const void *const used[] = {c.biomes,  c.ground,    c.weights, c.densest,
                                c.numbers, c.densities, c.places};
    for (size_t i = 0; i < ORO_COUNT(used); i++)
        oro_release(node, used[i]);
}
