/* Whole rasters in memory, and the few operations on them that erosion needs. */
#ifndef EROSION_FIELD_H
#define EROSION_FIELD_H

#include <orograph/kit/stop.h>

/* Fields of any size span the same ground: their corner samples coincide. */
typedef struct {
    float *at; /* row after row */
    int64_t width, height;
} field;

/* All zeros. */
field field_create(oro_node *node, int64_t width, int64_t height);

/* An input that was read with ORO_WHOLE. It must not be written to. */
field field_of_input(const oro_node *node, int32_t input);

void field_release(oro_node *node, field *f);

static inline int64_t field_cells(field f)
{
    return f.width * f.height;
}

static inline float *field_row(field f, int64_t y)
{
    return f.at + y * f.width;
}

/* The least and greatest sample. Fails on heights whose squares would overflow. */
void field_range(oro_node *node, field f, float *low, float *high);

/* A new field of another size, through a cubic B-spline as wide as the coarser of the two needs.
 * It never overshoots. At the same size it is a copy. */
field field_resample(oro_node *node, field from, int64_t width, int64_t height);

/* The same, for samples that stand for cells. Along the axes named in `flags`, it is the cells'
 * outer sides that coincide, half a sample further out. With SLOPING_EDGE instead, a slope goes on
 * to the edge and is not leveled there; the result may then overshoot near it. */
enum { CELLS_ACROSS = 1, CELLS_DOWN = 2, SLOPING_EDGE = 4 };
field field_resample_cells(oro_node *node, field from, int64_t width, int64_t height,
                           uint32_t flags);

/* A new field, no larger, in which each sample is the greatest of those less than a cell away. */
field field_dilate(oro_node *node, field from, int64_t width, int64_t height);

void field_scale(oro_node *node, field f, float factor);

/* Blurs in place, with a deviation of about 0.8 * `cells`, at a cost that does not grow with it. */
void field_blur(oro_node *node, field f, double cells);

/* Calls `visit` for rows 0 to height - 1, on all threads. Its scratch memory lasts for the row. */
typedef void row_visitor(oro_node *node, const void *context, int64_t y);
void visit_rows(oro_node *node, int64_t height, row_visitor *visit, const void *context);

#endif
