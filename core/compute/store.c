#include "compute/store.h"

#include "compute/activity.h"
#include "compute/view.h"

#include <errno.h>

/* In floats, from the start of the store. */
static int64_t offset_of(const store *stored, int32_t channel, int64_t x, int64_t y)
{
    return ((int64_t)channel * stored->rect.height + y - stored->rect.y) * stored->rect.width + x -
           stored->rect.x;
}

static oro_view view_of(const store *stored, oro_rect rect)
{
    return (oro_view){(float *)stored->samples + offset_of(stored, 0, rect.x, rect.y),
                      stored->rect.width, (int64_t)stored->rect.width * stored->rect.height};
}

bool store_view(const result *raster, oro_rect rect, oro_view *view)
{
    const store *stored = &raster->stored;
    if (!stored->exists || !stored->samples || !rect_holds(stored->rect, rect))
        return false;
    *view = view_of(stored, rect);
    return true;
}

static void transfer_spilled(const result *raster, oro_rect rect, oro_view view, bool is_writing)
{
    const store *stored = &raster->stored;
    const size_t bytes = (size_t)rect.width * sizeof(float);
    for (int32_t c = 0; c < raster->port.channels; c++)
        for (int32_t y = 0; y < rect.height; y++) {
            const int64_t at = offset_of(stored, c, rect.x, rect.y + y) * (int64_t)sizeof(float);
            float *row = oro_view_row(&view, c, y);
            if (is_writing ? !os_write_at(stored->spill, row, bytes, at)
                           : os_read_at(stored->spill, row, bytes, at) != (int64_t)bytes)
                fail_step_for(
                    raster->maker, OROGRAPH_SETTING_MEMORY,
                    "cannot spill %s to %s: %s; free some space there, or raise the budget",
                    size_text(raster_bytes(raster)), spill_folder(raster->maker->run),
                    strerror(errno));
        }
}

bool store_read(const result *raster, oro_rect rect, oro_view into)
{
    const store *stored = &raster->stored;
    if (!stored->exists || !rect_holds(stored->rect, rect))
        return false;
    if (stored->samples)
        oro_view_copy(into, view_of(stored, rect), raster->port.channels, rect);
    else
        transfer_spilled(raster, rect, into, false);
    return true;
}

void store_adopt(result *raster, const float *samples)
{
    raster->stored = (store){
        .exists = true, .rect = oro_grid_rect(&raster->maker->node.grid), .samples = samples};
}

oro_view store_place(const result *raster, oro_rect rect)
{
    return raster->stored.samples ? view_of(&raster->stored, rect)
                                  : scratch_view(rect, raster->port.channels);
}

void store_filled(const result *raster, oro_rect rect, oro_view filled)
{
    if (raster->stored.is_spilled)
        transfer_spilled(raster, rect, filled, true);
}

const char *spill_folder(const evaluation *run)
{
    return run->options.folder ? run->options.folder : os_temporary_folder();
}

void store_close(result *raster)
{
    if (raster->stored.is_spilled)
        os_close(raster->stored.spill);
    raster->stored = (store){0};
}
