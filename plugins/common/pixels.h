/* Takes one value from each pixel of an image. */
#ifndef COMMON_PIXELS_H
#define COMMON_PIXELS_H

#include <orograph/plugin.h>
#include <stdbool.h>

/* From probe: checks the node's choice of channel or encoding against an image of gray, gray and
 * alpha, RGB or RGBA pixels (1 to 4 channels), whose full_scale is set. */
void accept_channels(oro_node *node, oro_source *source, int32_t channels);

/* Gives the chosen channel, the decoded height or the gray level of `count` pixels. It is
 * false if they have colors and the node chose neither. */
bool pick_values(const oro_source *source, const float *pixels, int32_t channels, int64_t count,
                 float *values);

/* Fails, for when pick_values is false. */
void refuse_colors(oro_node *node, const oro_source *source) ORO_NORETURN;

#endif
