#include "compute/own_tiles.h"

#include "compute/activity.h"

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

static void unpin_found(void *data)
{
    lru_unpin(((claim *)data)->cache, ((claim *)data)->entry);
}

static bool copy_if_kept(lru *cache, digest key, oro_bytes *copy)
{
    claim found = {cache, lru_find(cache, key)};
    if (!found.entry)
        return false;
    oro_cleanup unpinning = {unpin_found, &found, NULL};
    defer(&unpinning);
    copy->size = memory_size(found.entry->value);
    copy->data = memcpy(scratch_take(copy->size), found.entry->value, copy->size);
    undo(&unpinning);
    return true;
}

static void keep(evaluation *run, digest key, oro_bytes tile)
{
    lru_entry *entry = new_spare_entry(run, key, tile.size);
    if (entry && tile.size)
        memcpy(entry->value, tile.data, tile.size);
    if (entry)
        lru_offer(&run->runtime->cache, entry);
    lru_unpin(&run->runtime->cache, entry);
}

oro_bytes own_tile(oro_node *node, oro_tile_id id, oro_tile_maker *make, const void *context)
{
    step *user = serving(node);
    if (user->phase == PREPARING)
        fail_step(user, "the plugin asked for a tile in prepare");
    check_stack(user);
    digest key = user->finest->key;
    DIGEST_ADD(&key, id);
    claim held = {&user->run->runtime->cache, NULL};
    oro_bytes tile;
    for (int32_t waits = 0;; wait_briefly(waits += waits < INT32_MAX)) {
        if (copy_if_kept(held.cache, key, &tile))
            return tile;
        if (try_to_claim(&held, key))
            break;
    }
    oro_cleanup releasing = {give_up_claim, &held, NULL};
    defer(&releasing);
    if (!copy_if_kept(held.cache, key, &tile))
        keep(user->run, key, tile = make(node, context, id));
    undo(&releasing);
    return tile;
}
