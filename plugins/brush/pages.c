#include "brush/pages.h"

enum { FIRST_CAPACITY = 64 };

typedef struct page {
    oro_tile_id id;
    float values[PAGE * PAGE];
    bucket_hits waiting; /* the part of `near` that is not painted yet */
    int32_t near[];
} page;

static page **slot_of(const pages *book, oro_tile_id id)
{
    for (uint64_t at = oro_hash(oro_hash((uint64_t)id.level, id.x), id.y);; at++) {
        page **slot = &book->slots[at & (uint64_t)(book->capacity - 1)];
        if (!*slot || memcmp(&(*slot)->id, &id, sizeof id) == 0)
            return slot;
    }
}

static void grow(oro_node *node, pages *book)
{
    const pages old = *book;
    book->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    book->slots = oro_alloc(node, book->capacity, sizeof(page *));
    for (int64_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_of(book, old.slots[i]->id) = old.slots[i];
    oro_release(node, old.slots);
}

static page *new_page(oro_node *node, const painting *all, oro_tile_id id, canvas sheet)
{
    const bucket_hits hits = buckets_find(node, &all->index, box_of_rect(sheet.grid, sheet.rect));
    const size_t bytes = (size_t)hits.count * sizeof *hits.items;
    page *made = oro_alloc(node, 1, sizeof *made + bytes);
    made->id = id;
    made->waiting = (bucket_hits){memcpy(made->near, hits.items, bytes), hits.count};
    sheet.values = (oro_view){made->values, PAGE, 0};
    oro_view_copy(sheet.values, oro_read_level(node, 0, id.level, sheet.rect), 1, sheet.rect);
    hold_if_mask(node, &sheet);
    return made;
}

static canvas page_before(oro_node *node, pages *book, const stroke *next, const oro_grid *lattice,
                          oro_tile_id id)
{
    if (2 * book->count >= book->capacity)
        grow(node, book);
    canvas sheet = {.grid = lattice, .rect = {id.x * PAGE, id.y * PAGE, PAGE, PAGE}};
    page **slot = slot_of(book, id);
    if (!*slot) {
        *slot = new_page(node, book->all, id, sheet);
        book->count++;
    }
    sheet.values = (oro_view){(*slot)->values, PAGE, 0};
    paint_until(node, book->all, &(*slot)->waiting, next, &sheet);
    return sheet;
}

oro_view ground_before(oro_node *node, pages *book, const stroke *next, oro_rect rect)
{
    const int32_t level = next->action.level;
    const oro_grid lattice = lattice_of(node, level);
    const oro_view ground = oro_scratch_view(node, 1, rect);
    for (int64_t y = page_of(rect.y); y <= page_of(rect.y + rect.height - 1); y++)
        for (int64_t x = page_of(rect.x); x <= page_of(rect.x + rect.width - 1); x++) {
            const canvas sheet =
                page_before(node, book, next, &lattice, (oro_tile_id){0, level, x, y});
            const oro_rect part = part_on_page(rect, x, y);
            oro_view_copy(oro_view_at(ground, part.x - rect.x, part.y - rect.y),
                          oro_view_at(sheet.values, part.x - sheet.rect.x, part.y - sheet.rect.y),
                          1, part);
        }
    return ground;
}

void release_pages(oro_node *node, const pages *book)
{
    for (int64_t i = 0; i < book->capacity; i++)
        oro_release(node, book->slots[i]);
    oro_release(node, book->slots);
}
