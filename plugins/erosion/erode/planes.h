/* Operations on patches that have no gaps between their rows. Near the edge, where they lack
 * neighbors, they repeat the nearest sample. */
#ifndef ERODE_PLANES_H
#define ERODE_PLANES_H

#include "common/patch.h"

static inline int32_t cells_in(patch p)
{
    return p.rect.width * p.rect.height;
}

static inline patch with_samples(patch frame, float *samples)
{
    frame.view = (oro_view){samples, frame.rect.width, cells_in(frame)};
    return frame;
}

/* In place, by a bell with a deviation of so many cells. Flat ground stays exactly flat. */
void blur_plane(oro_node *node, patch p, float deviation);

/* In place, each sample becomes the greatest within an octagon of so many cells. */
void dilate_plane(oro_node *node, patch p, int32_t radius);

/* A copy whose detail is as much stronger as patch_filter makes it weaker. */
patch sharpened(oro_node *node, patch p);

/* Noise with no direction, a deviation of 0.28 and about this wavelength in cells. */
float *cell_noise(oro_node *node, patch frame, uint64_t seed, float wavelength);

#endif
