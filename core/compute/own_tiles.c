#include "compute/own_tiles.h"

#include "compute/activity.h"
#include "os/os.h"

#include <math.h>

/* A cache that keeps nothing for later calls makes this much room, and for so many of a size.
 * Writers go through a map in bands, so a wide one needs more. */
enum { LEAST_ROOM = 96 << 20, FEWEST_TILES = 4, ROOM_A_COLUMN = 8 << 10 };

/* A tile that is made twice shows that the room is too small, and that what it is made from may go
 * again and again too. The room then grows by so many times its size, up to a limit. */
enum { GROWTH = 8, MOST_GROWN_ROOM = 1 << 30 };

/* Tiles are made from one another, so some cost far more to lose than others. One is passed over
 * once for each so many nanoseconds that a byte of it took. */
enum { NANOSECONDS_A_REPRIEVE = 16, MOST_REPRIEVES = 15 };

/* An entry that tells other threads to wait, while one works a tile out. */
typedef struct {
    lru *cache;
    lru_entry *entry;
} claim;

static void give_up_claim(void *data)
{
    const claim *held = data;
    lru_drop(held->cache, held->entry->key);
    lru_unpin(held->cache, held->entry);
}

static bool try_to_claim(claim *held, digest key)
{
    digest_add_string(&key, "claim");
    lru_entry *mine = lru_new_entry(held->cache, key);
    if (!mine)
        die_for_memory();
    held->entry = lru_add(held->cache, mine);
    if (held->entry != mine)
        lru_unpin(held->cache, held->entry);
    return held->entry == mine;
}

static oro_bytes bytes_of(const lru_entry *entry)
{
    return (oro_bytes){entry->value, memory_size(entry->value)};
}

/* What it took to make the tile is given back, unless the cache has no room for it. */
static oro_bytes keep(const step *user, digest key, oro_bytes made, int64_t nanoseconds,
                      lru_entry **pinned, uint64_t mark)
{
    evaluation *run = user->run;
    lru *cache = &run->runtime->cache;
    lru_grow(cache, fmax(LEAST_ROOM, ROOM_A_COLUMN * (double)user->node.grid.width) +
                        FEWEST_TILES * (double)made.size);
    if (atomic_exchange(&run->tiles_made[key.low % ORO_COUNT(run->tiles_made)], key.high) ==
        key.high)
        lru_grow(cache,
                 fmin((double)cache->capacity + GROWTH * (double)made.size, MOST_GROWN_ROOM));
    if (!(*pinned = new_spare_entry(run, key, made.size)))
        return made;
    if (made.size)
        memcpy((*pinned)->value, made.data, made.size);
    (*pinned)->reprieves = (int32_t)oro_clampi(
        nanoseconds / (int64_t)(*pinned)->bytes / NANOSECONDS_A_REPRIEVE, 0, MOST_REPRIEVES);
    lru_offer(cache, *pinned);
    scratch_rewind(mark);
    return bytes_of(*pinned);
}

oro_bytes try_own_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context)
{
    step *user = step_of(node);
    if (user->phase == PREPARING)
        fail_step(user, "the plugin asked for a tile in prepare");
    check_stack(user);
    digest key = user->finest->key;
    digest_add_string(&key, "own tile"); /* the host's tiles of the step have its key too */
    DIGEST_ADD(&key, id);
    claim held = {&user->run->runtime->cache, NULL};
    const uint64_t start = scratch_mark();
    lru_entry **pinned = scratch_pin(held.cache);
    if ((*pinned = lru_find(held.cache, key)))
        return bytes_of(*pinned);
    if (!try_to_claim(&held, key)) {
        scratch_rewind(start);
        return (oro_bytes){NULL, 0};
    }
    oro_cleanup releasing = {give_up_claim, &held, NULL};
    defer(&releasing);
    /* The last holder of the claim may just have finished it. */
    const uint64_t mark = scratch_mark();
    const int64_t began = os_clock();
    oro_bytes tile =
        (*pinned = lru_find(held.cache, key)) ? bytes_of(*pinned) : make(node, context, id);
    if (!*pinned)
        tile = keep(user, key, tile, os_clock() - began, pinned, mark);
    undo(&releasing);
    return tile.data ? tile : (oro_bytes){"", 0};
}

oro_bytes own_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context)
{
    oro_bytes tile;
    for (int32_t waits = 0; !(tile = try_own_tile(node, id, make, context)).data;)
        wait_briefly(waits += waits < INT32_MAX);
    return tile;
}
