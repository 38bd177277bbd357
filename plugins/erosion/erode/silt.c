/* Fills pits one by one. On fine levels they are few and small, so this costs far less than routing
 * every cell. */
#include "erosion/erode/search.h"
#include <orograph/kit/stop.h>

static bool takes_water(const landscape *land, int32_t cell)
{
    return land->role[cell] >= HELD || land->rain[cell] == 0 ||
           (land->leeway && land->leeway[cell] == 0);
}

/* Lists the cells that a pit's water covers, and returns their count. The last is where it spills,
 * or else is an outlet. The water runs on over shallower pits, until it finds ground below its own:
 * if it stopped at each, a wide basin would be flooded once for every pit in it. */
static int32_t flood_pit(search *finder, int32_t pit)
{
    const landscape *land = finder->land;
    const float *h = land->rock;
    search_begin(finder, pit, 0);
    heap_push(land->node, &finder->queue, h[pit], pit);
    for (int32_t count = 0, spill = 0;; count++) {
        const int32_t cell = finder->cells[count] = (int32_t)heap_pop(&finder->queue).item;
        spill = h[cell] >= h[finder->cells[spill]] ? count : spill;
        if (takes_water(land, cell))
            return spill + 1;
        for (int32_t k = 0; k < 8; k++) {
            const int32_t next = cell + steps_east[k] + steps_south[k] * land->width;
            if (h[next] < h[pit])
                return spill + 1;
            if (finder->seen[next] != finder->number)
                heap_push(land->node, &finder->queue, h[next], next);
            finder->seen[next] = finder->number;
        }
    }
}

/* Breadth first from the spill, each cell is raised to just above the one before. */
static void fill_pit(search *finder, int32_t count, int32_t *queue)
{
    const landscape *land = finder->land;
    const int32_t covered = ++finder->number;
    for (int32_t i = 0; i < count - 1; i++)
        finder->seen[finder->cells[i]] = covered;
    queue[0] = finder->cells[count - 1];
    for (int32_t head = 0, end = 1; end < count; head++) {
        const int32_t cell = queue[head];
        const float above = just_above(land, land->rock[cell]);
        for (int32_t k = 0; k < 8; k++) {
            const int32_t next = cell + steps_east[k] + steps_south[k] * land->width;
            if (next < 0 || next >= land->cells || finder->seen[next] != covered)
                continue;
            finder->seen[next] = 0;
            land->rock[next] = oro_maxf(land->rock[next], above);
            queue[end++] = next;
        }
    }
}

static void mark_pits(const landscape *land, uint8_t *restrict marks)
{
    const int64_t width = land->width, end = land->cells - width - 1;
    const float *h = land->rock, *rain = land->rain;
    const uint8_t *role = land->role;
    for (int64_t i = width + 1; i < end; i++) {
        const float above = oro_minf(oro_minf(h[i - width - 1], h[i - width]), h[i - width + 1]),
                    below = oro_minf(oro_minf(h[i + width - 1], h[i + width]), h[i + width + 1]);
        const float least = oro_minf(oro_minf(above, below), oro_minf(h[i - 1], h[i + 1]));
        marks[i] = (h[i] <= least) & (role[i] == LAND) & (rain[i] > 0);
    }
}

void silt_up(const landscape *land)
{
    const uint64_t mark = oro_scratch_mark(land->node);
    uint8_t *marks = memset(oro_scratch(land->node, land->cells, 1), 0, (uint32_t)land->cells);
    int32_t *queue = oro_scratch(land->node, land->cells, sizeof *queue);
    search finder = {.land = land};
    /* Raising a cell may take the way down from its neighbor. */
    for (bool has_filled = true; has_filled;) {
        has_filled = false;
        mark_pits(land, marks);
        for (uint8_t *at = marks, *end = marks + land->cells;
             (at = memchr(at, 1, (size_t)(end - at))); at++) {
            const int32_t count = flood_pit(&finder, (int32_t)(at - marks));
            has_filled |= count > 1;
            fill_pit(&finder, count, queue);
        }
        heed_stop(land->node);
    }
    search_end(&finder);
    oro_scratch_rewind(land->node, mark);
}
