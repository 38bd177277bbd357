/* Takes one value from each pixel of an image. */
#ifndef FILES_PIXELS_H
#define FILES_PIXELS_H

#include <orograph/plugin.h>

/* From probe: checks the node's choice of channel or encoding against an image of gray, gray and
 * alpha, RGB or RGBA pixels (1 to 4 channels), whose full_scale is set. */
void accept_channels(oro_node *node, oro_source *source, int32_t channels);

/* Gives the chosen channel, the decoded height or the gray level of `count` pixels. */
void pick_values(oro_node *node, const oro_source *source, const float *pixels, int32_t channels,
                 int64_t count, float *values);

#endif
