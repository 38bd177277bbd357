/* A tile is 8 x 8 cells of 8 x 8 samples, and each cell is computed apart. With whole tiles every
 * step of a chain would widen the work by another tile all around. */
#include "compute/tiles.h"

#include "compute/activity.h"
#include "compute/region_key.h"
#include "compute/view.h"

enum { CELL = 8, CELLS = 8, SIDE = CELL * CELLS, RECENT_KEYS = 256 };

/* The masks have a bit for each cell, row after row. */
typedef struct {
    _Atomic uint64_t claimed; /* computed, or being so */
    _Atomic uint64_t valid;
    _Alignas(64) float samples[]; /* every channel of every wanted raster */
} tile;

/* One thread's use of a tile. */
typedef struct {
    lru_entry *entry;
    uint64_t wanted;
    uint64_t mine; /* claimed by this thread, and not yet valid */
} tile_use;

typedef struct {
    step *maker;
    oro_rect cells, tiles; /* that the rectangle touches, in their own units */
    tile_use *uses;
} request;

static oro_rect scaled(oro_rect squares, int32_t side)
{
    return (oro_rect){squares.x * side, squares.y * side, squares.width * side,
                      squares.height * side};
}

static int64_t use_count(const request *asked)
{
    return (int64_t)asked->tiles.width * asked->tiles.height;
}

static oro_rect tile_at(const request *asked, int64_t index)
{
    return (oro_rect){asked->tiles.x + index % asked->tiles.width,
                      asked->tiles.y + index / asked->tiles.width, 1, 1};
}

static uint64_t mask_of(oro_rect cells, oro_rect one_tile)
{
    const oro_rect all = scaled(one_tile, CELLS), part = overlap(cells, all);
    uint64_t mask = 0;
    for (int32_t row = 0; part.width > 0 && row < part.height; row++)
        mask |= (((uint64_t)1 << part.width) - 1)
                << ((part.y - all.y + row) * CELLS + part.x - all.x);
    return mask;
}

static bool is_in_tiles(const result *raster)
{
    return raster->port.wanted && is_raster(&raster->port) && !raster->port.samples;
}

/* The channels that come before an output's. */
static int64_t first_channel(const step *maker, int32_t output)
{
    int64_t channels = 0;
    for (int32_t i = 0; i < output; i++)
        channels += is_in_tiles(&maker->results[i]) ? maker->results[i].port.channels : 0;
    return channels;
}

/* Many small reads of one tile, as at scattered points, would each search all that lies upstream.
 */
static digest recent_region_key(step *maker, oro_rect at)
{
    static _Thread_local struct recent {
        digest of_place, key;
    } recents[RECENT_KEYS];
    digest of_place = maker->key;
    DIGEST_ADD(&of_place, at);
    struct recent *slot = &recents[of_place.low % RECENT_KEYS];
    if (memcmp(&slot->of_place, &of_place, sizeof of_place) != 0) {
        const digest key = region_key(maker, scaled(at, SIDE));
        *slot = (struct recent){of_place, key};
    }
    return slot->key;
}

static digest key_of_tile(step *maker, oro_rect at)
{
    const bool outlives_edits = maker->has_region_keys && maker->run->runtime->remembers;
    digest key = outlives_edits ? recent_region_key(maker, at) : maker->key;
    int64_t facts[] = {at.x, at.y, 0};
    for (int32_t i = 0; i < maker->result_count; i++)
        if (is_in_tiles(&maker->results[i])) {
            facts[2] = i;
            DIGEST_ADD(&key, facts);
        }
    return key;
}

static lru_entry *pin_tile(step *maker, oro_rect at)
{
    lru *cache = &maker->run->runtime->cache;
    const digest key = key_of_tile(maker, at);
    const uint64_t floats = (uint64_t)first_channel(maker, maker->result_count) * SIDE * SIDE;
    lru_entry *entry = lru_find(cache, key);
    if (entry || !(entry = new_spare_entry(maker->run, key, sizeof(tile) + floats * sizeof(float))))
        return entry;
    memset(entry->value, 0, sizeof(tile));
    return lru_add(cache, entry);
}

static void release_tiles(void *data)
{
    const request *asked = data;
    for (int64_t i = 0; i < use_count(asked) && asked->uses[i].entry; i++) {
        ((tile *)asked->uses[i].entry->value)->claimed &= ~asked->uses[i].mine;
        lru_unpin(&asked->maker->run->runtime->cache, asked->uses[i].entry);
    }
}

/* Copies a rectangle of one output to or from the tiles. */
static void transfer(const request *asked, int32_t output, oro_rect rect, oro_view view,
                     bool is_storing)
{
    const int32_t channels = asked->maker->results[output].port.channels;
    const int64_t first = first_channel(asked->maker, output) * SIDE * SIDE;
    for (int64_t i = 0; i < use_count(asked); i++) {
        const oro_rect all = scaled(tile_at(asked, i), SIDE), part = overlap(rect, all);
        if (part.width <= 0 || part.height <= 0)
            continue;
        const oro_view kept = oro_view_at(
            (oro_view){((tile *)asked->uses[i].entry->value)->samples + first, SIDE, SIDE * SIDE},
            part.x - all.x, part.y - all.y);
        const oro_view other = oro_view_at(view, part.x - rect.x, part.y - rect.y);
        oro_view_copy(is_storing ? kept : other, is_storing ? other : kept, channels, part);
    }
}

static bool is_to_make(const request *asked, int64_t x, int64_t y)
{
    x -= asked->tiles.x * CELLS;
    y -= asked->tiles.y * CELLS;
    if (x >= (int64_t)asked->tiles.width * CELLS || y >= (int64_t)asked->tiles.height * CELLS)
        return false;
    const tile_use *use = &asked->uses[y / CELLS * asked->tiles.width + x / CELLS];
    return use->mine >> (y % CELLS * CELLS + x % CELLS) & 1;
}

/* The rectangle of cells to make that starts at one: as wide as it can be, then as tall. */
static oro_rect grow_from(const request *asked, int64_t x, int64_t y)
{
    oro_rect cells = {x, y, 1, 1};
    while (is_to_make(asked, x + cells.width, y))
        cells.width++;
    for (int32_t i = 0; is_to_make(asked, x + i, y + cells.height);)
        if (++i == cells.width) {
            cells.height++;
            i = 0;
        }
    return cells;
}

static void make_cells(const request *asked, oro_rect cells, block_maker *make)
{
    step *maker = asked->maker;
    const oro_rect rect = rect_within(scaled(cells, CELL), &maker->node.grid);
    const uint64_t mark = scratch_mark();
    oro_view *into = SCRATCH(oro_view, maker->result_count);
    for (int32_t i = 0; i < maker->result_count; i++)
        into[i] = is_in_tiles(&maker->results[i])
                      ? scratch_view(rect, maker->results[i].port.channels)
                      : (oro_view){NULL, 0, 0};
    make(maker, rect, into);
    for (int32_t i = 0; i < maker->result_count; i++)
        if (into[i].data)
            transfer(asked, i, rect, into[i], true);
    for (int64_t i = 0; i < use_count(asked); i++) {
        tile_use *use = &asked->uses[i];
        const uint64_t made = mask_of(cells, tile_at(asked, i));
        ((tile *)use->entry->value)->valid |= made;
        use->mine &= ~made;
    }
    scratch_rewind(mark);
}

/* Makes the cells that nobody has claimed. True if all were there already. */
static bool fill_gaps(const request *asked, block_maker *make, bool *has_worked)
{
    bool is_complete = true;
    *has_worked = false;
    for (int64_t i = 0; i < use_count(asked); i++) {
        tile_use *use = &asked->uses[i];
        tile *shared = use->entry->value;
        const uint64_t missing = use->wanted & ~shared->valid;
        use->mine = missing ? missing & ~atomic_fetch_or(&shared->claimed, missing) : 0;
        is_complete &= !missing;
        *has_worked |= use->mine != 0;
    }
    const oro_rect *cells = &asked->cells;
    for (int64_t y = cells->y; *has_worked && y < cells->y + cells->height; y++)
        for (int64_t x = cells->x; x < cells->x + cells->width; x++)
            if (is_to_make(asked, x, y))
                make_cells(asked, grow_from(asked, x, y), make);
    return is_complete;
}

static tiles_outcome complete(const request *asked, block_maker *make, bool may_wait)
{
    /* Another thread's claim ends soon: it can itself wait only for steps further upstream. */
    bool has_worked;
    for (int32_t waits = 0; !fill_gaps(asked, make, &has_worked);) {
        if (has_worked)
            continue;
        if (!may_wait)
            return TILES_BUSY;
        wait_briefly(waits += waits < INT32_MAX);
    }
    return TILES_READ;
}

tiles_outcome read_tiles(result *raster, oro_rect rect, oro_view into, block_maker *make,
                         bool may_wait)
{
    request asked = {raster->maker, squares_of(rect, CELL), squares_of(rect, SIDE), NULL};
    asked.uses = memset(SCRATCH(tile_use, use_count(&asked)), 0,
                        (size_t)use_count(&asked) * sizeof(tile_use));
    oro_cleanup releasing = {release_tiles, &asked, NULL};
    defer(&releasing);
    bool has_all = true;
    for (int64_t i = 0; i < use_count(&asked) && has_all; i++) {
        asked.uses[i].wanted = mask_of(asked.cells, tile_at(&asked, i));
        has_all = (asked.uses[i].entry = pin_tile(asked.maker, tile_at(&asked, i))) != NULL;
    }
    const tiles_outcome outcome = has_all ? complete(&asked, make, may_wait) : TILES_NO_ROOM;
    if (outcome == TILES_READ)
        transfer(&asked, raster->index, rect, into, false);
    undo(&releasing);
    return outcome;
}
