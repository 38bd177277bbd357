#include "erosion/erode/planes.h"

enum { WIDEST_BELL = 24 /* cells on each side */ };

#define NOISE_DEVIATION 0.28f
#define BELLS_A_WAVELENGTH 4.4f

typedef struct {
    int32_t radius;
    float weights[WIDEST_BELL + 1]; /* by distance */
} bell;

static bell bell_of(float deviation)
{
    const float reach = oro_clampf(3 * deviation, 1.2f, WIDEST_BELL + 1);
    bell made = {.radius = (int32_t)(reach - 0.2f)};
    float sum = -1;
    for (int32_t k = 0; k <= made.radius; k++) {
        const float inward = 1 - (float)(k * k) / (reach * reach);
        sum += 2 * (made.weights[k] = inward * inward * inward);
    }
    for (int32_t k = 0; k <= made.radius; k++)
        made.weights[k] /= sum;
    return made;
}

/* `before` and `after` are, by distance, the rows on each side of `own`. All have room for whole
 * vectors, whose sums stay in registers. */
static void blur_row(const bell *by, int32_t radius, const float *own, const float *const *before,
                     const float *const *after, int32_t count, float *restrict into)
{
    for (int32_t x = 0; x < count; x += VECTOR) {
        float sums[VECTOR] = {0};
        for (int32_t k = 1; k <= radius; k++)
#pragma GCC unroll 1
            for (int32_t i = 0; i < VECTOR; i++)
                sums[i] += by->weights[k] *
                           ((before[k][x + i] - own[x + i]) + (after[k][x + i] - own[x + i]));
        for (int32_t i = 0; i < VECTOR; i++)
            into[x + i] = own[x + i] + sums[i];
    }
}

/* Only the rows that are in use are kept of the first pass, so that they stay in the cache. */
static void blur_by(oro_node *node, patch p, const bell *by)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t width = p.rect.width, room = whole_vectors(width), last = p.rect.height - 1;
    const int32_t radius = by->radius, kept = 2 * radius + 1;
    const oro_view ring = oro_scratch_view(node, 1, (oro_rect){0, 0, room, kept + 1});
    float *line = (float *)oro_scratch(node, room + 2 * radius, sizeof *line) + radius;
    const float *west[WIDEST_BELL + 1], *east[WIDEST_BELL + 1];
    const float *north[WIDEST_BELL + 1], *south[WIDEST_BELL + 1];
    for (int32_t k = 0; k <= radius; k++) {
        west[k] = line - k;
        east[k] = line + k;
    }
    for (int32_t y = 0, next = 0; y <= last; y++) {
        for (; next <= last && next <= y + radius; next++) {
            memcpy(line, patch_row(&p, next), (size_t)width * sizeof *line);
            for (int32_t x = -radius; x < 0; x++)
                line[x] = line[0];
            for (int32_t x = width; x < room + radius; x++)
                line[x] = line[width - 1];
            blur_row(by, radius, line, west, east, width, oro_view_row(&ring, 0, next % kept));
        }
        for (int32_t k = 0; k <= radius; k++) {
            north[k] = oro_view_row(&ring, 0, (y > k ? y - k : 0) % kept);
            south[k] = oro_view_row(&ring, 0, (y + k < last ? y + k : last) % kept);
        }
        blur_row(by, radius, oro_view_row(&ring, 0, y % kept), north, south, width,
                 oro_view_row(&ring, 0, kept));
        memcpy(patch_row(&p, y), oro_view_row(&ring, 0, kept), (size_t)width * sizeof *line);
    }
    oro_scratch_rewind(node, mark);
}

void blur_plane(oro_node *node, patch p, float deviation)
{
    const bell by = bell_of(deviation);
    blur_by(node, p, &by);
}

void dilate_plane(oro_node *node, patch p, int32_t radius)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t width = p.rect.width, last = p.rect.height - 1;
    const patch across = patch_like(node, p);
    float *above = oro_scratch(node, width, sizeof *above);
    for (int32_t round = 0; round < radius; round++) {
        for (int32_t y = 0; y <= last; y++) {
            const float *own = patch_row(&p, y);
            float *restrict most = patch_row(&across, y);
            most[0] = oro_maxf(own[0], own[1]);
            most[width - 1] = oro_maxf(own[width - 1], own[width - 2]);
            for (int32_t x = 1; x < width - 1; x++)
                most[x] = oro_maxf(own[x], oro_maxf(own[x - 1], own[x + 1]));
        }
        const patch *beside = round % 2 ? &p : &across; /* a cross, or a square */
        memcpy(above, patch_row(beside, 0), (size_t)width * sizeof *above);
        for (int32_t y = 0; y <= last; y++) {
            const float *own = patch_row(beside, y), *below = patch_row(beside, y + (y < last)),
                        *wide = patch_row(&across, y);
            float *most = patch_row(&p, y);
            INDEPENDENT
            for (int32_t x = 0; x < width; x++) {
                const float greatest = oro_maxf(wide[x], oro_maxf(above[x], below[x]));
                above[x] = own[x];
                most[x] = greatest;
            }
        }
    }
    oro_scratch_rewind(node, mark);
}

patch sharpened(oro_node *node, patch p)
{
    const patch copy = patch_like(node, p);
    oro_view_copy(copy.view, p.view, 1, p.rect);
    blur_by(node, copy, &(bell){.radius = 1, .weights[1] = -1 / 6.0f});
    return copy;
}

float *cell_noise(oro_node *node, patch frame, uint64_t seed, float wavelength)
{
    const bell by = bell_of(wavelength / BELLS_A_WAVELENGTH);
    float power = by.weights[0] * by.weights[0];
    for (int32_t k = 1; k <= by.radius; k++)
        power += 2 * by.weights[k] * by.weights[k];
    const float scale = NOISE_DEVIATION * sqrtf(12) / power;
    const patch noise = patch_like(node, frame);
    const uint32_t key = (uint32_t)seed, west = (uint32_t)frame.rect.x;
    for (int32_t y = 0; y < frame.rect.height; y++) {
        float *restrict row = patch_row(&noise, y);
        const uint32_t line = (uint32_t)(frame.rect.y + y);
        for (int32_t x = 0; x < frame.rect.width; x++)
            row[x] = scale * (oro_unitf(oro_hash32(key, west + (uint32_t)x, line)) - 0.5f);
    }
    blur_by(node, noise, &by);
    return noise.view.data;
}
