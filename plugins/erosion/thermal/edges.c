/* No rock leaves the map, whose edge is the outer side of the last cells on the node's own level.
 * On a coarser level it passes through a cell, or beyond it, so that cell has another width. */
#include "erosion/thermal/scree.h"

/* Along one axis of a level, in its cells. */
typedef struct {
    int64_t first, last;  /* the samples of the map */
    double before, after; /* the widths of their cells */
} ends;

static ends ends_of(const oro_node *node, const lattice *on, axis along)
{
    const oro_grid *own = &node->grid, *grid = &on->grid;
    const double step = own->spacing / grid->spacing;
    const int64_t corner = along == ACROSS ? on->all.rect.x : on->all.rect.y;
    const int64_t last = (along == ACROSS ? grid->width : grid->height) - 1 + grid->margin;
    const double rim = (double)own->margin + 0.5;
    const double own_end = (double)((along == ACROSS ? own->width : own->height) - 1) + rim;
    return (ends){corner - grid->margin, corner + last,
                  oro_max(rim * step - ((double)grid->margin - 0.5), 0.5),
                  oro_max(own_end * step - ((double)last - 0.5), 0.5)};
}

const float *per_width_of_cells(oro_node *node, const lattice *on, oro_rect rect, axis along)
{
    const ends map = ends_of(node, on, along);
    const int64_t first = along == ACROSS ? rect.x : rect.y;
    const int32_t count = along == ACROSS ? rect.width : rect.height;
    float *per_width = oro_scratch(node, count, sizeof *per_width);
    for (int64_t i = 0, cell = first; i < count; i++, cell++)
        per_width[i] = (float)(1 / (cell == map.first  ? map.before
                                    : cell == map.last ? map.after
                                                       : 1));
    return per_width;
}

void extend_flux(const oro_node *node, const lattice *on, patch crossing, axis along)
{
    const ends map = ends_of(node, on, along);
    const oro_rect rect = crossing.rect;
    const int64_t first = along == ACROSS ? rect.x : rect.y;
    const int32_t count = along == ACROSS ? rect.width : rect.height,
                  lines = along == ACROSS ? rect.height : rect.width;
    const int64_t onward = along == ACROSS ? 1 : crossing.view.stride,
                  aside = along == ACROSS ? crossing.view.stride : 1;
    for (int64_t side = first; side < first + count; side++) {
        const int64_t inner = oro_clampi(side, map.first, map.last - 1);
        if (inner == side)
            continue;
        const float share =
            (float)(1 - fabs((double)(side - inner)) / (side < inner ? map.before : map.after));
        for (int32_t line = 0; line < lines; line++) {
            float *flux = crossing.view.data + line * aside;
            flux[(side - first) * onward] =
                share * flux[oro_clampi(inner - first, 0, count - 1) * onward];
        }
    }
}
