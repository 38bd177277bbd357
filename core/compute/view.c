#include "compute/view.h"

#include "compute/kernel.h"
#include "compute/scratch.h"

#include <math.h>

enum { LANES = 16 };

oro_rect rect_within(oro_rect rect, const oro_grid *grid)
{
    const int64_t first = -grid->margin, last_x = grid->width - 1 + grid->margin,
                  last_y = grid->height - 1 + grid->margin;
    const int64_t x = oro_clampi(rect.x, first, last_x), y = oro_clampi(rect.y, first, last_y);
    return (oro_rect){x, y, (int32_t)(oro_clampi(rect.x + rect.width - 1, first, last_x) - x + 1),
                      (int32_t)(oro_clampi(rect.y + rect.height - 1, first, last_y) - y + 1)};
}

oro_view scratch_view(oro_rect rect, int32_t channels)
{
    const int64_t stride = ((int64_t)rect.width + LANES - 1) / LANES * LANES,
                  plane = stride * rect.height;
    return (oro_view){SCRATCH(float, plane *channels), stride, plane};
}

static oro_rect place_of_part(oro_rect outer, oro_rect inner)
{
    inner.x = oro_clampi(inner.x - outer.x, 0, outer.width - inner.width);
    inner.y = oro_clampi(inner.y - outer.y, 0, outer.height - inner.height);
    return inner;
}

oro_view view_of_part(oro_view view, oro_rect outer, oro_rect inner)
{
    const oro_rect part = place_of_part(outer, inner);
    return oro_view_at(view, part.x, part.y);
}

void repeat_edges(oro_view view, int32_t channels, oro_rect outer, oro_rect inner)
{
    if (inner.width == outer.width && inner.height == outer.height)
        return;
    const oro_rect part = place_of_part(outer, inner);
    const int64_t last_x = part.x + part.width - 1, last_y = part.y + part.height - 1;
    for (int32_t c = 0; c < channels; c++) {
        for (int64_t y = part.y; y <= last_y; y++) {
            float *row = oro_view_row(&view, c, y);
            const float west = row[part.x], east = row[last_x];
            for (int64_t x = 0; x < part.x; x++)
                row[x] = west;
            for (int64_t x = last_x + 1; x < outer.width; x++)
                row[x] = east;
        }
        for (int64_t y = 0; y < outer.height; y++)
            if (y < part.y || y > last_y)
                memcpy(oro_view_row(&view, c, y),
                       oro_view_row(&view, c, oro_clampi(y, part.y, last_y)),
                       (size_t)outer.width * sizeof(float));
    }
}

/* Adding one to the exponent carries into the top bit only for a NaN or an infinity. */
KERNEL gather_overflow(const float *samples, int64_t count, uint32_t *gathered)
{
    uint32_t all = *gathered;
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &samples[i], sizeof bits);
        all |= (bits & 0x7fffffffu) + 0x00800000u;
    }
    *gathered = all;
}
FOR_EACH_ISA(gather_overflow, (const float *samples, int64_t count, uint32_t *gathered),
             (samples, count, gathered));

bool are_finite_floats(const float *values, int64_t count)
{
    uint32_t seen = 0;
    gather_overflow_for[current_isa()](values, count, &seen);
    return !(seen >> 31);
}

bool find_non_finite(oro_view view, int32_t channels, oro_rect rect, int64_t *x, int64_t *y)
{
    const int32_t runs = view.stride == rect.width ? 1 : rect.height;
    const int64_t length =
        view.stride == rect.width ? (int64_t)rect.width * rect.height : rect.width;
    for (int32_t c = 0; c < channels; c++) {
        bool all = true;
        for (int32_t run = 0; run < runs; run++)
            all &= are_finite_floats(oro_view_row(&view, c, run), length);
        for (*y = 0; !all && *y < rect.height; ++*y)
            for (*x = 0; *x < rect.width; ++*x)
                if (!isfinite(oro_view_row(&view, c, *y)[*x]))
                    return true;
    }
    return false;
}

/* An integer that sorts as the float does, so that the loop vectorizes. It is its own inverse. */
static inline int32_t sortable(int32_t bits)
{
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

KERNEL widen_sortable(const float *samples, int32_t count, int32_t *range)
{
    int32_t low = range[0], high = range[1];
    for (int32_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, &samples[i], sizeof bits);
        bits = sortable(bits);
        low = bits < low ? bits : low;
        high = bits > high ? bits : high;
    }
    range[0] = low;
    range[1] = high;
}
FOR_EACH_ISA(widen_sortable, (const float *samples, int32_t count, int32_t *range),
             (samples, count, range));

void widen_range(oro_view view, int32_t channels, oro_rect rect, float range[2])
{
    const isa set = current_isa();
    int32_t bits[2];
    memcpy(bits, range, sizeof bits);
    int32_t ends[2] = {sortable(bits[0]), sortable(bits[1])};
    for (int32_t c = 0; c < channels; c++)
        for (int32_t y = 0; y < rect.height; y++)
            widen_sortable_for[set](oro_view_row(&view, c, y), rect.width, ends);
    bits[0] = sortable(ends[0]);
    bits[1] = sortable(ends[1]);
    memcpy(range, bits, sizeof bits);
}

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

oro_rect squares_of(oro_rect rect, int32_t side)
{
    const int64_t x = floor_divide(rect.x, side), y = floor_divide(rect.y, side);
    return (oro_rect){x, y, (int32_t)(floor_divide(rect.x + rect.width - 1, side) - x + 1),
                      (int32_t)(floor_divide(rect.y + rect.height - 1, side) - y + 1)};
}

oro_rect overlap(oro_rect a, oro_rect b)
{
    const int64_t x = a.x > b.x ? a.x : b.x, y = a.y > b.y ? a.y : b.y;
    const int64_t east = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width,
                  south = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return (oro_rect){x, y, (int32_t)(east - x), (int32_t)(south - y)};
}
