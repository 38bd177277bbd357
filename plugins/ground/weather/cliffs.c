/* A cliff is too steep for crags that stand up from it, so here it is worked from the side. Slabs
 * fall away along two sets of joints, which breaks its outline into buttresses and recesses. Each
 * bed is then cut into a ledge and a face, and each block of it has its face in another place. */
#include "ground/weather/joints.h"

enum { SLAB_SIZES = 3, BED_SIZES = 2 };

/* In units. */
#define WIDEST_SLAB 5.0
#define THICKEST_BED 2.1

#define SHRINKING 2.7 /* from one size to the next */
#define RETREAT 0.16f /* of a slab's width: how far it stands out or back */
#define FACE 0.5f     /* the share of a bed's outcrop that is steep */

/* The smoothed slopes between which ground becomes a cliff. */
#define STEEP 1.0f
#define SHEER 1.5f
#define STEEPEST 1e6f

typedef struct {
    uint32_t key;
    plane_set joints, cross_joints;
    float retreat; /* in samples */
} slab_size;

typedef struct {
    slab_size slabs[SLAB_SIZES];
    plane_set beds[BED_SIZES];
    float strength, per_cell;
} plan;

static plan plan_cliffs(oro_node *node, const weather *w, const patch *tile)
{
    const double spacing = node->grid.spacing, toward = w->dip_direction / 360.0;
    plan p = {.strength = at_most(w->crags, 1), .per_cell = (float)(1 / spacing)};
    double width = WIDEST_SLAB * w->unit, thickness = THICKEST_BED * w->unit;
    for (int32_t k = 0; k < SLAB_SIZES; k++, width /= SHRINKING) {
        const uint64_t bits = oro_hash(node->seed, SEED_SLABS + k);
        const double turn = toward + 0.06 + 0.04 * oro_unit(bits);
        p.slabs[k] =
            (slab_size){(uint32_t)bits, make_planes(node, tile, turn, 0.25, width, 0.9 * width),
                        make_planes(node, tile, turn + 0.21, 0.25, 1.3 * width, -0.9 * width),
                        (float)(oro_min(w->crags, 1.5) * RETREAT * width / spacing *
                                oro_smoothstep(2.6, 4.5, width / spacing))};
    }
    for (int32_t k = 0; k < BED_SIZES; k++, thickness /= SHRINKING)
        p.beds[k] = make_planes(node, tile, toward, w->dip / 360.0, thickness, 0.25 * w->unit);
    return p;
}

/* Where the samples of a vector lie among a set of joints. */
typedef struct {
    uint32_t block[VECTOR];
    float next[VECTOR];
} slab_places;

/* One vector of a row. */
typedef struct {
    _Alignas(64) float share[VECTOR], bend[VECTOR]; /* how far it is a cliff; noise */
    float east[VECTOR], south[VECTOR];              /* the way up, of length 1 */
    float z[VECTOR], slope[VECTOR];
    slab_places u[SLAB_SIZES], v[SLAB_SIZES];
    int32_t column;
    double y;
} face;

ORO_INLINE float wear_of_slab(const face *f, int32_t size, uint32_t key, int32_t i)
{
    return wear_in_bed(key, (plane_place){f->u[size].block[i], f->u[size].next[i], 0},
                       (plane_place){f->v[size].block[i], f->v[size].next[i], 0});
}

static void find_slabs(plane_set joints, const face *f, slab_places *restrict into)
{
    const plane_row row = planes_from(joints, f->column, f->y);
    const float sharpness = held_to(joints.samples / 3.2f, 1, 12);
    INDEPENDENT
    for (int32_t i = 0; i < VECTOR; i++) {
        const plane_place at = place_among(row, i, 0, f->bend[i], sharpness);
        into->block[i] = at.block;
        into->next[i] = at.next;
    }
}

/* Each sample takes the ground from where the slab that it is in would have it. */
static void drop_slabs(const plan *p, const float *ground, int64_t stride, int32_t count,
                       face *restrict f)
{
    _Alignas(64) float back[VECTOR] = {0}, across[VECTOR], down[VECTOR], corners[4][VECTOR];
    int32_t left[VECTOR], top[VECTOR];
    for (int32_t k = 0; k < SLAB_SIZES && p->slabs[k].retreat > 0; k++) {
        const slab_size *size = &p->slabs[k];
        find_slabs(size->joints, f, &f->u[k]);
        find_slabs(size->cross_joints, f, &f->v[k]);
        for (int32_t i = 0; i < VECTOR; i++)
            back[i] += size->retreat * wear_of_slab(f, k, size->key, i);
    }
#pragma GCC unroll 1
    for (int32_t i = 0; i < VECTOR; i++) {
        const float dx = f->share[i] * back[i] * f->east[i],
                    dy = f->share[i] * back[i] * f->south[i];
        left[i] = (int32_t)oro_floorf(dx) + (i < count ? i : 0);
        top[i] = (int32_t)oro_floorf(dy);
        across[i] = dx - oro_floorf(dx);
        down[i] = dy - oro_floorf(dy);
    }
    for (int32_t i = 0; i < VECTOR; i++) {
        const float *at = ground + top[i] * stride + left[i];
        corners[0][i] = at[0];
        corners[1][i] = at[1];
        corners[2][i] = at[stride];
        corners[3][i] = at[stride + 1];
    }
#pragma GCC unroll 1
    for (int32_t i = 0; i < VECTOR; i++) {
        const float upper = corners[1][i] - corners[0][i], lower = corners[3][i] - corners[2][i];
        const float north = corners[0][i] + across[i] * upper,
                    rise = (corners[2][i] + across[i] * lower) - north;
        f->z[i] = north + down[i] * rise;
        f->slope[i] =
            at_most(p->per_cell * gradient_length((gradient){(upper + lower) / 2, rise}), STEEPEST);
    }
}

/* The blocks of a bed are the slabs of the next size. A ledge fades as fewer samples cross it. */
static void cut_ledges(const plan *p, int32_t size, face *restrict f)
{
    const plane_set beds = p->beds[size];
    const uint32_t key = p->slabs[size].key;
    const float thickness = beds.samples / p->per_cell, upright = beds.up * thickness;
    const plane_row row = planes_from(beds, f->column, f->y);
    INDEPENDENT
    for (int32_t i = 0; i < VECTOR; i++) {
        const plane_place bed =
            place_among(row, i, oro_clampf(f->z[i], -HIGHEST_ROCK, HIGHEST_ROCK), f->bend[i], 1);
        const uint32_t own = key + (bed.block + 1) * NEXT_BED;
        const float crossed = f->slope[i] / beds.samples;
        const float width = held_to(1.9f * crossed, FACE, 1), room = (1 - width) / 2;
        const float middle =
            0.5f + room * oro_clampf(1.6f * wear_of_slab(f, size + 1, own, i), -1, 1);
        const float climbed = held_to((bed.past - middle) / width + 0.5f, 0, 1);
        const float hardness = held_to(0.8f + 0.5f * speckle_at(own), 0, 0.92f);
        const float share = f->share[i] * p->strength * ramp(0, 1, 1.6f * (f->slope[i] - 0.5f));
        f->z[i] += share * hardness * thickness * upright * (climbed - bed.past);
        f->slope[i] *= 1 + 0.5f * share * hardness * room;
    }
}

ORO_INLINE float cliff_share(float slope, float exposure)
{
    return ramp(0, 1, (slope - STEEP) * (1 / (SHEER - STEEP))) * ramp(0, 1, 3 * exposure);
}

static bool has_cliff(const float *slope, const float *exposure, int32_t count)
{
    int32_t any = 0;
    for (int32_t i = 0; i < count; i++)
        any |= (slope[i] > STEEP) & (exposure[i] > 0);
    return any;
}

/* What the work on a tile is guided by. */
typedef struct {
    patch slope, exposure, smooth, bends;
} guides;

static void cut_vector(const plan *p, const guides *g, patch ground, int32_t x, int32_t y,
                       float *into)
{
    const int32_t count = (int32_t)oro_clampi(ground.rect.width - x, 1, VECTOR);
    face f;
    f.column = x;
    f.y = patch_y(&ground, y);
    for (int32_t i = count; i < VECTOR; i++)
        f.share[i] = f.bend[i] = f.east[i] = f.south[i] = 0;
    for (int32_t i = 0; i < count; i++) {
        const gradient up =
            gradient_at(patch_row(&g->smooth, y) + x + i, g->smooth.view.stride, p->per_cell);
        const float per_length = 1 / (gradient_length(up) + 0.2f);
        f.share[i] = cliff_share(patch_row(&g->slope, y)[x + i], patch_row(&g->exposure, y)[x + i]);
        f.bend[i] = patch_row(&g->bends, y)[x + i];
        f.east[i] = up.east * per_length;
        f.south[i] = up.south * per_length;
    }
    drop_slabs(p, patch_row(&ground, y) + x, ground.view.stride, count, &f);
    for (int32_t size = 0; size < BED_SIZES; size++)
        if (p->slabs[size + 1].retreat > 0)
            cut_ledges(p, size, &f);
    for (int32_t i = 0; i < count; i++)
        into[i] = f.share[i] > 0 ? f.z[i] : into[i];
}

patch cut_cliffs(oro_node *node, const weather *w, const hillsides *sides, patch ground,
                 patch slope, patch exposure)
{
    const plan p = plan_cliffs(node, w, &ground);
    guides g = {.slope = slope, .exposure = exposure};
    patch cut = ground;
    for (int32_t y = 0; y < ground.rect.height && p.slabs[0].retreat > 0; y++)
        for (int32_t x = 0; x < ground.rect.width; x += VECTOR) {
            if (!has_cliff(patch_row(&slope, y) + x, patch_row(&exposure, y) + x,
                           (int32_t)oro_clampi(ground.rect.width - x, 1, VECTOR)))
                continue;
            if (!g.bends.view.data) {
                const patch rimmed = patch_part(ground, oro_rect_grown(ground.rect, 1, 1));
                g.smooth = patch_part(patch_filter(node, sides->ground, rimmed), ground.rect);
                g.bends = smooth_noise(node, w, SEED_FOLDS, ground);
                cut = patch_like(node, ground);
                oro_view_copy(cut.view, ground.view, 1, ground.rect);
            }
            cut_vector(&p, &g, ground, x, y, patch_row(&cut, y) + x);
        }
    return cut;
}
