#include "common/patch.h"

/* Rounding must not give the chunks of one world different numbers for a sample. */
static double sample_at(double origin, double spacing)
{
    return oro_floor(oro_clamp(origin / spacing + 0x1p-12, -0x1p52, 0x1p52));
}

patch patch_on_grid(const oro_grid *grid, oro_rect rect, oro_view view)
{
    const double column = sample_at(grid->origin_x, grid->spacing),
                 row = sample_at(grid->origin_y, grid->spacing);
    rect.x += (int64_t)column;
    rect.y += (int64_t)row;
    return (patch){grid->spacing, grid->origin_x - column * grid->spacing,
                   grid->origin_y - row * grid->spacing, rect, view};
}

patch patch_of_block(const oro_block *block, oro_view view)
{
    return patch_on_grid(&block->node->grid, block->rect, view);
}

/* Point reflection, of the samples before `first` and after `last` among `count`. Each sample is a
 * run of `run` floats, and they lie `pitch` apart. */
static void reflect(float *z, int64_t pitch, int32_t run, int64_t first, int64_t last,
                    int64_t count)
{
    first = oro_clampi(first, 0, count - 1);
    last = oro_clampi(last, 0, count - 1);
    for (int64_t i = first > 0 ? 0 : last + 1; i < count; i = i + 1 == first ? last + 1 : i + 1) {
        const int64_t edge = oro_clampi(i, first, last),
                      mirror = oro_clampi(2 * edge - i, first, last);
        for (int32_t k = 0; k < run; k++)
            z[i * pitch + k] = z[edge * pitch + k] + (z[edge * pitch + k] - z[mirror * pitch + k]);
    }
}

patch patch_extended(oro_node *node, patch given, const oro_grid *grid, oro_rect rect)
{
    const int64_t margin = grid->margin;
    const int64_t west = -margin - rect.x, east = grid->width - 1 + margin - rect.x;
    const int64_t north = -margin - rect.y, south = grid->height - 1 + margin - rect.y;
    if (west <= 0 && north <= 0 && east >= rect.width - 1 && south >= rect.height - 1)
        return given;

    const patch ground = patch_like(node, given);
    oro_view_copy(ground.view, given.view, 1, rect);
    for (int32_t y = 0; y < rect.height; y++)
        reflect(patch_row(&ground, y), 1, 1, west, east, rect.width);
    reflect(ground.view.data, ground.view.stride, rect.width, north, south, rect.height);
    return ground;
}

patch patch_of_ground(const oro_block *block, int32_t input)
{
    oro_node *node = block->node;
    const int32_t halo = node->in[input]->halo;
    const patch inner = patch_of_block(block, block->in[input]);
    return patch_extended(node, patch_part(inner, oro_rect_grown(inner.rect, halo, halo)),
                          &node->grid, oro_rect_grown(block->rect, halo, halo));
}

patch patch_like(oro_node *node, patch model)
{
    model.view = oro_scratch_view(node, 1, model.rect);
    return model;
}

patch patch_filled(oro_node *node, patch model, float value)
{
    const patch p = patch_like(node, model);
    oro_view_fill(p.view, p.rect, value);
    return p;
}

bool patch_differs(patch p, float value)
{
    int32_t differs = 0;
    for (int32_t y = 0; y < p.rect.height && !differs; y++)
        for (int32_t x = 0; x < p.rect.width; x++)
            differs |= patch_row(&p, y)[x] != value;
    return differs;
}

patch patch_covering(patch lattice, patch target)
{
    const double cell = lattice.cell, reach = 2 * oro_max(cell, target.cell);
    target.shift_x -= lattice.shift_x;
    target.shift_y -= lattice.shift_y;
    const int64_t west = (int64_t)oro_floor((patch_x(&target, 0) - reach) / cell) + 1;
    const int64_t north = (int64_t)oro_floor((patch_y(&target, 0) - reach) / cell) + 1;
    const int64_t east =
        (int64_t)oro_floor((patch_x(&target, target.rect.width - 1) + reach) / cell);
    const int64_t south =
        (int64_t)oro_floor((patch_y(&target, target.rect.height - 1) + reach) / cell);
    lattice.rect =
        (oro_rect){west, north, (int32_t)(east - west + 1), (int32_t)(south - north + 1)};
    return lattice;
}

patch patch_around(patch target, double cell, int32_t margin)
{
    patch around = patch_covering((patch){.cell = cell}, target);
    around.rect = oro_rect_grown(around.rect, margin, margin);
    return around;
}

/* ---- Filtering ---- */

/* Along one axis, what each sample of the result takes from the source. */
typedef struct {
    int32_t taps;
    bool has_four_taps; /* for every sample */
    int32_t *first;     /* by sample: its first tap, counted from the source's corner */
    int32_t *count;     /* by sample: `taps`, or one fewer */
    float *weights;     /* `taps` for each sample */
} kernel;

/* One axis of a patch. */
typedef struct {
    double cell, shift;
    int64_t first;
    int32_t count;
} axis;

static kernel make_kernel(oro_node *node, axis from, axis to)
{
    const double width = oro_max(from.cell, to.cell);
    kernel k = {.taps = (int32_t)(4 * width / from.cell) + 1, .has_four_taps = true};
    k.first = oro_scratch(node, to.count, sizeof *k.first);
    k.count = oro_scratch(node, to.count, sizeof *k.count);
    k.weights = oro_scratch(node, (int64_t)to.count * k.taps, sizeof *k.weights);
    for (int32_t i = 0; i < to.count; i++) {
        const double place = to.shift + (double)(to.first + i) * to.cell - from.shift;
        const int64_t first = (int64_t)oro_floor((place - 2 * width) / from.cell) + 1;
        const int64_t last = (int64_t)oro_floor((place + 2 * width) / from.cell);
        const float start = (float)(((double)first * from.cell - place) / width);
        float *weights = k.weights + (int64_t)i * k.taps, sum = 0;
        k.first[i] = (int32_t)(first - from.first);
        k.count[i] = (int32_t)oro_clampi(last - first + 1, 1, k.taps);
        k.has_four_taps &= k.count[i] == 4;
        for (int32_t t = 0; t < k.count[i]; t++)
            sum += weights[t] = b_spline(start + (float)t * (float)(from.cell / width));
        for (int32_t t = 0; t < k.count[i]; t++)
            weights[t] /= sum;
    }
    return k;
}

/* Sample x of a row, if it has four taps, before they are added up. */
ORO_INLINE quad four_terms(kernel k, const float *from, int32_t x)
{
    const float *z = from + k.first[x];
    return quad_at(k.weights + (int64_t)x * k.taps) * (quad_at(z) - z[0]);
}

/* Enlarging has four taps throughout, and four samples can share their additions. Returns how many
 * it filled. */
static int32_t enlarge_across(kernel k, const float *from, int32_t count, float *restrict into)
{
    int32_t x = 0;
    for (; k.has_four_taps && x + 4 <= count; x += 4) {
        const quad a = four_terms(k, from, x), b = four_terms(k, from, x + 1),
                   c = four_terms(k, from, x + 2), d = four_terms(k, from, x + 3);
        const quad ab = (quad){a[0], a[1], b[0], b[1]} + (quad){a[2], a[3], b[2], b[3]};
        const quad cd = (quad){c[0], c[1], d[0], d[1]} + (quad){c[2], c[3], d[2], d[3]};
        const quad first = {from[k.first[x]], from[k.first[x + 1]], from[k.first[x + 2]],
                            from[k.first[x + 3]]};
        const quad sums =
            first + (((quad){ab[0], ab[2], cd[0], cd[2]} + (quad){ab[1], ab[3], cd[1], cd[3]}) + 0);
        memcpy(into + x, &sums, sizeof sums);
    }
    return x;
}

/* Both passes add up differences from the first tap, so that flat ground stays exactly flat. */
static void filter_across(kernel k, const float *from, int32_t count, float *restrict into)
{
    for (int32_t x = enlarge_across(k, from, count, into); x < count; x++) {
        const float *z = from + k.first[x], *weights = k.weights + (int64_t)x * k.taps;
        quad sums = {0};
        int32_t t = 0;
        for (; t + 4 <= k.count[x]; t += 4)
            sums += quad_at(weights + t) * (quad_at(z + t) - z[0]);
        float sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        for (; t < k.count[x]; t++)
            sum += weights[t] * (z[t] - z[0]);
        into[x] = z[0] + sum;
    }
}

static void filter_down(kernel k, int32_t y, oro_view from, int32_t count, float *restrict into)
{
    const float *z = oro_view_row(&from, 0, k.first[y]), *weights = k.weights + (int64_t)y * k.taps;
    const int64_t down = from.stride;
    if (k.count[y] == 4) {
        for (int32_t x = 0; x < count; x++)
            into[x] =
                z[x] + (weights[1] * (z[down + x] - z[x]) + weights[2] * (z[2 * down + x] - z[x]) +
                        weights[3] * (z[3 * down + x] - z[x]));
        return;
    }
    memset(into, 0, (size_t)count * sizeof *into);
    for (int32_t t = 1; t < k.count[y]; t++)
        for (int32_t x = 0; x < count; x++)
            into[x] += weights[t] * (z[t * down + x] - z[x]);
    for (int32_t x = 0; x < count; x++)
        into[x] += z[x];
}

static axis across_of(patch p)
{
    return (axis){p.cell, p.shift_x, p.rect.x, p.rect.width};
}

static axis down_of(patch p)
{
    return (axis){p.cell, p.shift_y, p.rect.y, p.rect.height};
}

/* The pass along rows does not vectorize, so it is done on the lattice that has fewer. */
patch patch_filter(oro_node *node, patch from, patch model)
{
    const patch to = patch_like(node, model);
    const uint64_t mark = oro_scratch_mark(node);
    const int32_t width = to.rect.width, height = to.rect.height;
    const kernel across = make_kernel(node, across_of(from), across_of(to));
    const kernel down = make_kernel(node, down_of(from), down_of(to));
    if (from.cell <= to.cell) {
        const int32_t west = across.first[0],
                      east = across.first[width - 1] + across.count[width - 1];
        float *line = oro_scratch(node, east, sizeof *line);
        for (int32_t y = 0; y < height; y++) {
            filter_down(down, y, oro_view_at(from.view, west, 0), east - west, line + west);
            filter_across(across, line, width, patch_row(&to, y));
        }
    } else {
        const int32_t north = down.first[0],
                      south = down.first[height - 1] + down.count[height - 1];
        const oro_view lines = oro_scratch_view(node, 1, (oro_rect){0, 0, width, south});
        for (int32_t y = north; y < south; y++)
            filter_across(across, patch_row(&from, y), width, oro_view_row(&lines, 0, y));
        for (int32_t y = 0; y < height; y++)
            filter_down(down, y, lines, width, patch_row(&to, y));
    }
    oro_scratch_rewind(node, mark);
    return to;
}

patch patch_slope(oro_node *node, patch ground)
{
    const patch inner = patch_part(ground, oro_rect_grown(ground.rect, -1, -1));
    const patch slope = patch_like(node, inner);
    const float per_cell = (float)(1 / ground.cell);
    for (int32_t y = 0; y < inner.rect.height; y++) {
        const float *z = patch_row(&inner, y);
        float *restrict row = patch_row(&slope, y);
        for (int32_t x = 0; x < inner.rect.width; x++)
            row[x] = gradient_length(gradient_at(z + x, inner.view.stride, per_cell));
    }
    return slope;
}

int32_t tile_count(oro_rect rect, int32_t side)
{
    return ((rect.width + side - 1) / side) * ((rect.height + side - 1) / side);
}

oro_rect tile_at(oro_rect rect, int32_t side, int32_t index)
{
    const int64_t columns = (rect.width + side - 1) / side, rows = (rect.height + side - 1) / side;
    const int64_t i = index % columns, j = index / columns;
    const int64_t vectors = whole_vectors(rect.width) / VECTOR,
                  east = oro_clampi(vectors * (i + 1) / columns * VECTOR, 0, rect.width);
    const int64_t west = vectors * i / columns * VECTOR, north = rect.height * j / rows;
    return (oro_rect){rect.x + west, rect.y + north, (int32_t)(east - west),
                      (int32_t)(rect.height * (j + 1) / rows - north)};
}

void require_lattice(oro_node *node)
{
    const oro_grid *grid = &node->grid;
    const double farthest = oro_max(fabs(grid->origin_x), fabs(grid->origin_y));
    if (!(grid->spacing >= 1e-6 && farthest <= 0x1p40 * grid->spacing))
        oro_fail(node,
                 "samples %g m apart are too close together to be told apart at this place; use a "
                 "coarser grid or an origin nearer to 0",
                 grid->spacing);
}
