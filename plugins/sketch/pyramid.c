#include "pyramid.h"

#include <orograph/math.h>
#include <stdbool.h>

enum { ROWS_A_READ = 64 };

/* Without samples. */
static mip mip_of(const oro_grid *grid, int32_t number)
{
    mip m = {.width = (int32_t)grid->width, .height = (int32_t)grid->height};
    for (int32_t k = 0; k < number; k++)
        m = (mip){.width = m.width / 2 + 1, .height = m.height / 2 + 1};
    return m;
}

static int64_t floats_in(mip m)
{
    return (int64_t)(m.width + 2 * MIP_RIM) * (m.height + 2 * MIP_RIM);
}

static mip stored_in(mip m, const void *memory)
{
    m.samples =
        oro_view_at((oro_view){(float *)memory, m.width + 2 * MIP_RIM, 0}, MIP_RIM, MIP_RIM);
    return m;
}

static void repeat_edges(const mip *m)
{
    for (int32_t y = -MIP_RIM; y < m->height + MIP_RIM; y++) {
        const float *from = oro_view_row(&m->samples, 0, oro_clampi(y, 0, m->height - 1));
        float *row = oro_view_row(&m->samples, 0, y);
        if (row != from)
            memcpy(row, from, (size_t)m->width * sizeof *row);
        for (int32_t k = 1; k <= MIP_RIM; k++) {
            row[-k] = row[0];
            row[m->width - 1 + k] = row[m->width - 1];
        }
    }
}

typedef struct {
    int32_t input;
    const mip *into;
} reading;

static void read_band(oro_node *node, void *context, int64_t band)
{
    const reading *job = context;
    const int64_t top = band * ROWS_A_READ;
    const oro_rect rect = {0, top, job->into->width,
                           (int32_t)oro_clampi(job->into->height - top, 1, ROWS_A_READ)};
    oro_view_copy(oro_view_at(job->into->samples, 0, top),
                  oro_read_level(node, job->input, 0, rect), 1, rect);
}

static float tent(const float *at)
{
    return (at[-1] + at[1]) / 4 + at[0] / 2;
}

/* Halves `finer`, or without that reads the input. */
static void fill_mip(oro_node *node, int32_t input, const mip *finer, const mip *m)
{
    if (!finer)
        oro_parallel(node, (m->height + ROWS_A_READ - 1) / ROWS_A_READ, read_band,
                     &(reading){input, m});
    for (int32_t y = 0; finer && y < m->height; y++) {
        const int64_t stride = finer->samples.stride;
        const float *from = oro_view_row(&finer->samples, 0, 2 * (int64_t)y);
        float *row = oro_view_row(&m->samples, 0, y);
        for (int32_t x = 0; x < m->width; x++, from += 2)
            row[x] = (tent(from - stride) + tent(from + stride)) / 4 + tent(from) / 2;
        oro_progress(node, 0.5);
    }
    repeat_edges(m);
}

/* A tile's purpose is the input, and its level the mip's number. */
static oro_bytes make_tile(oro_node *node, const void *context, oro_tile_id id)
{
    const oro_grid *grid = &node->in[id.purpose]->finest;
    mip m = mip_of(grid, id.level), finer = {0};
    float *memory = oro_scratch(node, floats_in(m), sizeof *memory);
    m = stored_in(m, memory);
    if (id.level-- > 0)
        finer = stored_in(mip_of(grid, id.level), oro_tile(node, id, make_tile, context).data);
    fill_mip(node, id.purpose, finer.width ? &finer : NULL, &m);
    return (oro_bytes){memory, (uint64_t)floats_in(m) * sizeof *memory};
}

void read_pyramid(oro_node *node, int32_t input, uint32_t wanted, mip mips[MOST_MIPS])
{
    /* A node that is built for one area after another shares the work among them. */
    const oro_box area = node->area;
    const bool is_built_once =
        isinf(area.west) && isinf(area.north) && isinf(area.east) && isinf(area.south);
    for (int32_t k = 0; wanted >> k; k++) {
        if (!is_built_once && !(wanted >> k & 1))
            continue;
        mips[k] = mip_of(&node->in[input]->finest, k);
        float *memory = oro_alloc(node, floats_in(mips[k]), sizeof *memory);
        mips[k] = stored_in(mips[k], memory);
        if (is_built_once) {
            fill_mip(node, input, k ? &mips[k - 1] : NULL, &mips[k]);
        } else {
            const oro_bytes tile = oro_tile(node, (oro_tile_id){input, k, 0, 0}, make_tile, NULL);
            memcpy(memory, tile.data, (size_t)tile.size);
        }
    }
}
