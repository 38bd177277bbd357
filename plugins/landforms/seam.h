/* Makes two opposite edges of a map meet, in height and in slope.
 *
 * The mismatch along the seam is split into bands by wavelength, and each band is taken out over a
 * distance in proportion to its own wavelength, as in a multiresolution spline.
 * So fine detail leaves no streaks, and broad differences leave no step. */
#ifndef LANDFORMS_SEAM_H
#define LANDFORMS_SEAM_H

#include <orograph/plugin.h>
#include <stdbool.h>

enum { SEAM_DEPTH = 3 /* lines of samples that are measured on each side */, SEAM_BANDS = 24 };

typedef struct {
    int64_t length;  /* samples along the seam */
    int64_t samples; /* across the map, from one side of the seam to the other */
    bool abutting;   /* the first and last samples are neighbors, and not one and the same */
    bool wraps;      /* the seam's own ends meet, with the same kind of edge */
    double width;    /* samples that may change on each side */

    int32_t band_count;
    struct {
        double width;
        float *step, *kink; /* by sample along the seam: the mismatch in height, and in slope */
    } bands[SEAM_BANDS];
} seam;

/* Fills in the bands. first[k] is the line k samples in from the map's first edge, and last[k] from
 * its last. */
void seam_measure(oro_node *node, seam *join, const float *const first[SEAM_DEPTH],
                  const float *const last[SEAM_DEPTH]);

/* Corrects a rectangle of the map for a seam between its west and east edges. */
void seam_correct_columns(oro_node *node, const seam *join, oro_rect rect, const oro_view *view);

/* The same between its north and south edges. */
void seam_correct_rows(const seam *join, oro_rect rect, const oro_view *view);

#endif
