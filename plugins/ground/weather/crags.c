/* Rock breaks along its bedding and two sets of joints. Each block between those planes has worn
 * back by an amount of its own, at several sizes, which leaves ledges, buttresses and clefts. */
#include "ground/weather/joints.h"

enum { OCTAVES = 5 };

#define LARGEST 10.0  /* the length of the largest blocks, in units */
#define SHRINKING 2.3 /* from one size of block to the next */

/* Shares of a block's length. */
#define BED_THICKNESS 0.45
#define JOINT_SPACING 0.6
#define CROSS_JOINT_SPACING 0.9
#define BLOCK_RELIEF 0.16 /* for small blocks; large ones stand out less */
#define LEDGE_RELIEF 0.3

/* Relief grows with the slope up to this. Then it falls again, and cliffs.c takes over. */
#define STEEP 1.2f

/* In turns. Joints are nearly upright, and nearly square to one another. */
#define JOINT_TILT 0.22
#define CROSS_JOINT_TILT 0.27
#define JOINT_ANGLE 0.2

typedef struct {
    uint32_t key;
    plane_set beds, joints, cross_joints;
    float height; /* by which a block may stand out */
    float ledge;  /* and by which a bed may be cut into a tread and a riser */
} block_size;

/* Returns how many sizes the grid can show. The joints of each are turned a little. */
static int32_t plan_blocks(oro_node *node, const weather *w, const patch *tile, block_size *sizes)
{
    const double spacing = node->grid.spacing, toward = w->dip_direction / 360.0;
    double length = LARGEST * w->unit;
    int32_t count = 0;
    for (; count < OCTAVES && length > 1.8 * spacing; count++, length /= SHRINKING) {
        const uint64_t bits = oro_hash(node->seed, SEED_JOINTS + count);
        const double turn = toward + 0.2 * oro_unit(bits), bend = 0.6 * w->unit + length;
        const double shown = oro_smoothstep(1.8, 3.3, length / spacing);
        sizes[count] = (block_size){
            (uint32_t)bits,
            make_planes(node, tile, toward, w->dip / 360.0, BED_THICKNESS * length, 0.25 * bend),
            make_planes(node, tile, turn, JOINT_TILT, JOINT_SPACING * length, 0.7 * bend),
            make_planes(node, tile, turn + JOINT_ANGLE, CROSS_JOINT_TILT,
                        CROSS_JOINT_SPACING * length, -0.7 * bend),
            (float)(shown * w->crags * BLOCK_RELIEF * length / (1 + length / (6 * w->unit))),
            (float)(shown * oro_min(w->crags, 1.5) * LEDGE_RELIEF * length /
                    (1 + length / (4 * w->unit)))};
    }
    return count;
}

/* A block's edge is a fifth of it, but no less than the grid can show. `pace` is how many meters
 * across the planes one meter of ground may go. */
ORO_INLINE float sharpness_of(plane_set set, float pace)
{
    return held_to(set.samples / (2 * pace), 1, 5);
}

/* Part of a row. */
typedef struct {
    int32_t first, count;
    double y;
    const float *z, *slope, *fold, *bend;
    const float *bedding; /* noise: where it is low the rock is massive */
} rock_row;

static void add_blocks(block_size size, rock_row r, float *restrict relief)
{
    const float joints = sharpness_of(size.joints, 1),
                cross_joints = sharpness_of(size.cross_joints, 1);
    const plane_row among_beds = planes_from(size.beds, r.first, r.y),
                    among_joints = planes_from(size.joints, r.first, r.y),
                    among_cross_joints = planes_from(size.cross_joints, r.first, r.y);
    INDEPENDENT
    for (int32_t i = 0; i < r.count; i++) {
        const float z = oro_clampf(r.z[i], -HIGHEST_ROCK, HIGHEST_ROCK) + 0.5f * relief[i];
        const float beds = sharpness_of(size.beds, 0.4f + r.slope[i]);
        const plane_place bed = place_among(among_beds, i, z, r.fold[i], beds),
                          u = place_among(among_joints, i, z, r.bend[i], joints),
                          v = place_among(among_cross_joints, i, z, r.fold[i], cross_joints);
        const uint32_t own = size.key + bed.block * NEXT_BED;
        const float lower = wear_in_bed(own, u, v), upper = wear_in_bed(own + NEXT_BED, u, v);
        const float hardness = held_to(0.35f + 1.5f * r.bedding[i] + upper + lower, 0, 1);
        relief[i] += size.height * (lower + (upper - lower) * bed.next) +
                     size.ledge * hardness * (bed.next - bed.past);
    }
}

/* The end of the vectors, from `first` on, that each have some rock near the surface. */
static int32_t end_of_rock(const float *exposure, int32_t first, int32_t width)
{
    for (; first < width; first += VECTOR) {
        const int32_t count = width - first < VECTOR ? width - first : VECTOR;
        int32_t shown = 0;
        for (int32_t i = 0; i < count; i++)
            shown |= exposure[first + i] > BURIED;
        if (!shown)
            return first;
    }
    return width;
}

static bool is_all_buried(patch exposure)
{
    int32_t shown = 0;
    for (int32_t y = 0; y < exposure.rect.height && !shown; y++)
        for (int32_t x = 0; x < exposure.rect.width; x++)
            shown |= patch_row(&exposure, y)[x] > BURIED;
    return !shown;
}

patch break_rock(oro_node *node, const weather *w, patch ground, patch slope, patch exposure)
{
    const patch relief = patch_filled(node, ground, 0);
    block_size sizes[OCTAVES];
    const int32_t count = is_all_buried(exposure) ? 0 : plan_blocks(node, w, &ground, sizes),
                  width = ground.rect.width;
    if (count == 0)
        return relief;
    const patch folds = smooth_noise(node, w, SEED_FOLDS, ground),
                bends = smooth_noise(node, w, SEED_BENDS, ground),
                bedding = smooth_noise(node, w, SEED_BEDDING, ground);
    for (int32_t y = 0; y < ground.rect.height; y++) {
        const float *exposed = patch_row(&exposure, y), *s = patch_row(&slope, y);
        float *row = patch_row(&relief, y);
        for (int32_t first = 0; first < width;) {
            const int32_t end = end_of_rock(exposed, first, width);
            const rock_row r = {first,
                                end - first,
                                patch_y(&ground, y),
                                patch_row(&ground, y) + first,
                                s + first,
                                patch_row(&folds, y) + first,
                                patch_row(&bends, y) + first,
                                patch_row(&bedding, y) + first};
            for (int32_t k = 0; end > first && k < count; k++)
                add_blocks(sizes[k], r, row + first);
            first = end + VECTOR;
        }
        for (int32_t i = 0; i < width; i++)
            row[i] =
                exposed[i] > BURIED
                    ? row[i] *
                          (0.3f + 0.8f * oro_minf(s[i], at_least(2.5f * STEEP - 1.5f * s[i], 0.3f)))
                    : 0;
    }
    return relief;
}
