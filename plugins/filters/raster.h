/* What filters need to know about a raster's kind and place. */
#ifndef FILTERS_RASTER_H
#define FILTERS_RASTER_H

#include <orograph/math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

static inline bool is_fraction(double value)
{
    return value >= 0 && value <= 1;
}

/* The kind of a result that stays between two values. */
static inline uint32_t kind_between(double one, double other)
{
    return is_fraction(one) && is_fraction(other) ? ORO_KIND_MASK : ORO_KIND_HEIGHT;
}

static inline bool is_mask(const oro_port *port)
{
    return port->is_number ? is_fraction(port->number) : port->kind == ORO_KIND_MASK;
}

/* The kind of what is made of one raster by blending its samples. */
static inline uint32_t kind_when_blended(const oro_port *port)
{
    return port->kind == ORO_KIND_LABEL ? ORO_KIND_MEASURE : port->kind;
}

/* The margin of a grid of another spacing that reaches as far. An endless grid stays endless. */
static inline int64_t margin_at(const oro_grid *grid, double spacing)
{
    if (grid->margin >= ORO_ENDLESS)
        return grid->margin;
    const double margin = (double)grid->margin, most = oro_max(margin, 0x1p32);
    return margin > 0 ? (int64_t)oro_clamp(margin * grid->spacing / spacing, 1, most) : 0;
}

/* From prepare: makes an absent x or y that of the middle of `grid`. */
void default_to_middle(oro_node *node, const oro_grid *grid, double *x, double *y);

/* Makes the first output true to its kind again, after its samples have been blended. */
void restore_kind(const oro_block *block);

/* Fills the first output with the first input, as the host has put it on the node's grid. */
void copy_block(const void *self, const oro_block *block);

#endif
