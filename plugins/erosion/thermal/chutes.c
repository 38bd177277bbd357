/* Rock does not fall evenly: it leaves a slope by branching chutes, and lands in a cone below each.
 * Both are the same stripes down the slope, cut where rock was lost and heaped where it was
 * gained. */
#include "erosion/stripes.h"
#include "erosion/thermal/scree.h"

static const stripes chutes = {.octaves = 4, .strength = 0.38f, .gain = 0.42f, .branching = 0.7f};

#define HALF_DEPTH 1.5f  /* times a chute's depth: the rock that must have moved for half of it */
#define PATCH_SIZE 3.5   /* in chutes: the wavelength over which their depth varies */
#define CONE_HEIGHT 1.6f /* from a cone's sides to its middle, in depths of a chute */
#define LEAST_LOOSE 0.5f /* the share of a neighborhood that must have moved */
#define CONE_GRAIN 0.3f  /* the share of the lesser chutes that runs on over the cones */

/* What a coarser level tells of the scree, on a block. */
typedef struct {
    patch smooth; /* its surface, with a rim of a sample */
    /* Over the neighborhood: the rock gained, that gained or lost, and the share that moved at all.
     */
    patch gained, moved, loose;
    patch
        boldness; /* some chutes are deep and others all but closed, or a slope would look combed */
} surroundings;

static patch vary_depth(oro_node *node, double size, patch model)
{
    const fbm patches = {oro_hash(node->seed, -1), PATCH_SIZE * size, 2, 0.6f};
    const patch noise = patch_noise(node, patches, model);
    for (int32_t y = 0; y < model.rect.height; y++)
        for (int32_t x = 0; x < model.rect.width; x++)
            patch_row(&noise, y)[x] =
                oro_clampf(0.8f + 1.3f * patch_row(&noise, y)[x], 0.15f, 1.2f);
    return noise;
}

static surroundings look_around(oro_node *node, const thermal *t, patch model)
{
    const lattice on = lattice_of(node, t->chute_level);
    const double neighborhood = 2 * on.all.cell;
    patch scree[SCREE_PLANES], rimmed = model;
    rimmed.rect = oro_rect_grown(model.rect, 1, 1);
    gather_scree(node, t, &on, lattice_covering(&on, patch_around(model, neighborhood, 0)), scree);
    const patch gain = scree[SCREE_GAIN];
    const patch moved = patch_like(node, gain), loose = patch_like(node, gain);
    for (int32_t y = 0; y < gain.rect.height; y++)
        for (int32_t x = 0; x < gain.rect.width; x++) {
            patch_row(&moved, y)[x] = fabsf(patch_row(&gain, y)[x]);
            patch_row(&loose, y)[x] = patch_row(&gain, y)[x] != 0 ? 1 : 0;
        }
    const patch sparse = patch_around(model, oro_max(neighborhood, t->chutes / 4), 0);
    return (surroundings){
        patch_part(patch_filter(node, scree[SCREE_HEIGHT], rimmed), model.rect),
        patch_blur(node, gain, neighborhood, model),
        patch_blur(node, moved, neighborhood, model),
        patch_filter(node, loose, model),
        patch_filter(node, vary_depth(node, t->chutes, sparse), model),
    };
}

static void measure_slopes(const surroundings *around, int32_t y, hillside side)
{
    const float *h = patch_row(&around->smooth, y), *boldness = patch_row(&around->boldness, y);
    const float per_cell = (float)(1 / around->smooth.cell);
    INDEPENDENT
    for (int32_t x = 0; x < side.count; x++) {
        const gradient up = gradient_at(h + x, around->smooth.view.stride, per_cell);
        side.east[x] = up.east;
        side.south[x] = up.south;
        side.scale[x] = oro_minf(gradient_length(up), 1) * boldness[x];
        side.height[x] = side.channels[x] = 0;
    }
}

/* The columns outside which no chute shows. */
static column_range find_scree(const float *loose, int32_t width)
{
    column_range scree = {0, width};
    while (scree.first < scree.end && loose[scree.first] <= LEAST_LOOSE)
        scree.first++;
    while (scree.first < scree.end && loose[scree.end - 1] <= LEAST_LOOSE)
        scree.end--;
    return scree;
}

/* `largest` is the first octave alone, and side.height all of them. A cone is round under the bed
 * of its chute, and meets the next in a crease. */
static void shape_row(const surroundings *around, int32_t y, hillside side, const float *largest,
                      float depth, const float *gain, float *restrict height)
{
    const float *gained = patch_row(&around->gained, y), *moved = patch_row(&around->moved, y),
                *loose = patch_row(&around->loose, y);
    for (int32_t x = 0; x < side.count; x++) {
        const float deepest = oro_maxf(depth * side.scale[x], 1e-20f);
        const float aside = oro_clampf(0.5f + 0.6f * largest[x] / deepest, 0, 1);
        const float cone = CONE_HEIGHT * deepest * (1.0f / 3 - aside * aside) +
                           CONE_GRAIN * (side.height[x] - largest[x]);
        const float share = moved[x] / (fabsf(moved[x]) + HALF_DEPTH * deepest) *
                            oro_smoothstepf(LEAST_LOOSE, 1, loose[x]);
        const float heaped = oro_smoothstepf(-0.9f, 0.9f, gained[x] / oro_maxf(moved[x], 1e-20f));
        const float change = share * oro_mixf(side.height[x], cone, heaped);
        /* Where loss turns into gain, a sample may be as it was by chance. */
        const bool is_scree = (loose[x] > LEAST_LOOSE) & ((gain[x] != 0) | (loose[x] > 0.9f));
        height[x] = is_scree ? height[x] + change : height[x];
    }
}

void add_chutes(const thermal *t, const oro_block *block, patch gain, patch height)
{
    oro_node *node = block->node;
    const int32_t width = block->rect.width;
    stripes pattern = chutes;
    pattern.wavelength = t->chutes;
    stripe_octave octaves[MOST_OCTAVES];
    const int32_t count = plan_octaves(node, &pattern, block->rect.x, width, octaves);
    const surroundings around = look_around(node, t, height);
    hillside side = scratch_hillside(node, width);
    side.height = oro_scratch(node, width, sizeof(float));
    side.channels = oro_scratch(node, width, sizeof(float));
    float *largest = oro_scratch(node, width, sizeof(float));
    for (int32_t y = 0; y < block->rect.height; y++) {
        const column_range scree = find_scree(patch_row(&around.loose, y), width);
        if (scree.first == scree.end)
            continue;
        measure_slopes(&around, y, side);
        for (int32_t i = 0; i < count; i++) {
            cut_octave(&octaves[i], oro_grid_y(&node->grid, block->rect.y + y), side, scree);
            if (i == 0)
                memcpy(largest, side.height, (size_t)width * sizeof(float));
        }
        shape_row(&around, y, side, largest, octaves[0].depth, patch_row(&gain, y),
                  patch_row(&height, y));
    }
}
