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
    bell made = {.radius = (int32_t)oro_clampf(2.2f * deviation + 0.5f, 1, WIDEST_BELL)};
    float sum = -1;
    for (int32_t k = 0; k <= made.radius; k++)
        sum += 2 * (made.weights[k] = oro_expf(-(float)(k * k) / (2 * deviation * deviation)));
    for (int32_t k = 0; k <= made.radius; k++)
        made.weights[k] /= sum;
    return made;
}

static void add_pair(float *restrict sum, const float *before, const float *own, const float *after,
                     float weight, int32_t count)
{
    for (int32_t x = 0; x < count; x++)
        sum[x] += weight * ((before[x] - own[x]) + (after[x] - own[x]));
}

static void blur_by(oro_node *node, patch p, const bell *by)
{
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t width = p.rect.width, last = p.rect.height - 1, radius = by->radius;
    const size_t bytes = (size_t)width * sizeof(float);
    const patch across = patch_like(node, p);
    float *line = (float *)oro_scratch(node, width + 2 * radius, sizeof *line) + radius;
    for (int32_t y = 0; y <= last; y++) {
        memcpy(line, patch_row(&p, y), bytes);
        for (int32_t k = 1; k <= radius; k++) {
            line[-k] = line[0];
            line[width - 1 + k] = line[width - 1];
        }
        float *sum = memcpy(patch_row(&across, y), line, bytes);
        for (int32_t k = 1; k <= radius; k++)
            add_pair(sum, line - k, line, line + k, by->weights[k], width);
    }
    for (int32_t y = 0; y <= last; y++) {
        const float *own = patch_row(&across, y);
        float *sum = memcpy(patch_row(&p, y), own, bytes);
        for (int32_t k = 1; k <= radius; k++)
            add_pair(sum, patch_row(&across, oro_clampi(y - k, 0, last)), own,
                     patch_row(&across, oro_clampi(y + k, 0, last)), by->weights[k], width);
    }
    oro_scratch_rewind(node, mark);
}

void blur_plane(oro_node *node, patch p, float deviation)
{
    const bell by = bell_of(deviation);
    blur_by(node, p, &by);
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
