/* The ground on coarse levels as the strokes so far have left it, in squares that are made when
 * they are first asked for. Each is painted with each stroke once, however often it is read. */
#ifndef BRUSH_PAGES_H
#define BRUSH_PAGES_H

#include "brush/stroke.h"

enum { PAGE = 16 /* samples a side; a power of two */ };

/* A hash table, which starts with just `all`. */
typedef struct {
    const painting *all;
    struct page **slots;
    int64_t count, capacity;
} pages;

/* A rectangle of a stroke's level just before that stroke, in scratch memory. Strokes must ask in
 * their order. */
oro_view ground_before(oro_node *node, pages *book, const stroke *next, oro_rect rect);

void release_pages(oro_node *node, const pages *book);

/* The column or row of pages that holds one of samples. */
static inline int64_t page_of(int64_t sample)
{
    return (sample - (sample & (PAGE - 1))) / PAGE;
}

static inline oro_rect part_on_page(oro_rect rect, int64_t column, int64_t row)
{
    const int64_t x = oro_clampi(rect.x, column * PAGE, (column + 1) * PAGE),
                  y = oro_clampi(rect.y, row * PAGE, (row + 1) * PAGE);
    return (oro_rect){x, y,
                      (int32_t)oro_clampi(rect.x + rect.width - x, 0, (column + 1) * PAGE - x),
                      (int32_t)oro_clampi(rect.y + rect.height - y, 0, (row + 1) * PAGE - y)};
}

#endif
