/* The scree on the levels above the node's own, from which that one starts. */
#include "erosion/thermal/scree.h"

enum { TILE_SIDE = 128, PIECE_SIDE = 48 /* cells that are looked into at once */ };

/* A level may know a cliff's place only to half a cell. The rock that it misses would stand on the
 * scree as a ridge, so a cell that bends by this many times the scree's fall is averaged from
 * finer levels, of which so many leave too little to see. */
#define SHARP_BEND 6
enum { DEEPEST_LOOK = 4 };

static bool is_sharp(patch ground, int64_t x, int64_t y, float bend)
{
    const float *z = patch_row(&ground, y) + x;
    const int64_t stride = ground.view.stride;
    return (fabsf(z[-1] + z[1] - 2 * z[0]) > bend) |
           (fabsf(z[-stride] + z[stride] - 2 * z[0]) > bend);
}

static bool has_sharp_cells(patch ground, float bend)
{
    int32_t any = 0;
    for (int32_t y = 0; y < ground.rect.height && !any; y++)
        for (int32_t x = 0; x < ground.rect.width; x++)
            any |= is_sharp(ground, x, y, bend);
    return any;
}

static float weighted_mean(float before, float middle, float after)
{
    return 0.5f * middle + 0.25f * (before + after);
}

static float mean_across(const float *z)
{
    return weighted_mean(z[-1], z[0], z[1]);
}

/* `finer` starts a sample before the first of `ground`. */
static void average_sharp_cells(patch ground, patch finer, float bend, patch into)
{
    const int64_t stride = finer.view.stride;
    for (int32_t y = 0; y < ground.rect.height; y++) {
        float *row = patch_row(&into, y);
        INDEPENDENT
        for (int64_t x = 0; x < ground.rect.width; x++) {
            const float *z = patch_row(&finer, 2 * y + 1) + 2 * x + 1;
            const float mean =
                weighted_mean(mean_across(z - stride), mean_across(z), mean_across(z + stride));
            row[x] = is_sharp(ground, x, y, bend) ? mean : row[x];
        }
    }
}

/* The ground on a level, with its cliffs as level `finest` has them. */
static patch read_cliffs(oro_node *node, const thermal *t, int32_t level, int32_t finest,
                         oro_rect rect)
{
    const lattice on = lattice_of(node, level);
    const patch given =
        patch_part(read_lattice(node, THERMAL_GROUND, &on, oro_rect_grown(rect, 1, 1)), rect);
    const float bend = SHARP_BEND * oro_maxf(fall_at(t->angle, 1), 0.5f) * (float)given.cell;
    if (level == finest || !has_sharp_cells(given, bend))
        return given;
    const patch ground = patch_like(node, given);
    oro_view_copy(ground.view, given.view, 1, rect);
    const uint64_t mark = oro_scratch_mark(node);
    for (int32_t i = 0; i < tile_count(rect, PIECE_SIDE); i++) {
        const oro_rect piece = tile_at(rect, PIECE_SIDE, i);
        if (!has_sharp_cells(patch_part(given, piece), bend))
            continue;
        const oro_rect under = {2 * piece.x - 1, 2 * piece.y - 1, 2 * piece.width + 1,
                                2 * piece.height + 1};
        average_sharp_cells(patch_part(given, piece),
                            read_cliffs(node, t, level - 1, finest, under), bend,
                            patch_part(ground, piece));
        oro_scratch_rewind(node, mark);
    }
    return ground;
}

/* The hardest around each cell. A level may miss a hard band, and rock that it moved across one
 * would not all come back. */
static patch read_hardest(oro_node *node, const lattice *on, oro_rect rect)
{
    const patch given =
        patch_part(read_lattice(node, THERMAL_HARDNESS, on, oro_rect_grown(rect, 1, 1)), rect);
    const patch hardest = patch_filled(node, given, 0);
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t down = -1; down <= 1; down++) {
            const float *hard = patch_row(&given, y + down);
            float *restrict row = patch_row(&hardest, y);
            for (int32_t x = 0; x < rect.width; x++)
                row[x] = oro_maxf(oro_maxf(row[x], hard[x]), oro_maxf(hard[x - 1], hard[x + 1]));
        }
    return hardest;
}

static int32_t planes_kept(const thermal *t, const lattice *on)
{
    return on->level == t->chute_level ? SCREE_PLANES : SCREE_HEIGHT;
}

static void settle_tile(oro_node *node, const void *self, const lattice *on, oro_rect rect,
                        patch *planes)
{
    const int32_t reach = slide_reach(on->level - node->level);
    const oro_rect area = on_map(on, oro_rect_grown(rect, reach, reach));
    const int32_t finest = (int32_t)oro_clampi(on->level - DEEPEST_LOOK, node->level, on->level);
    patch all[SCREE_PLANES];
    settle_scree(node, self, on, read_cliffs(node, self, on->level, finest, area),
                 node->in[THERMAL_HARDNESS]->type ? read_hardest(node, on, area) : (patch){0}, rect,
                 all);
    memcpy(planes, all, (size_t)planes_kept(self, on) * sizeof *all);
}

void gather_scree(oro_node *node, const thermal *t, const lattice *on, oro_rect rect, patch *planes)
{
    /* They lead to the node's own level, so each level has its own. */
    const tiling tiles = {node->level, TILE_SIDE, planes_kept(t, on), settle_tile};
    gather_tiles(node, t, &tiles, on, rect, planes);
}
