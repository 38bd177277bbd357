/* Rounds samples for channels of 8 bits. The results are scratch memory, in 255ths. */
#ifndef FILES_CHANNELS_H
#define FILES_CHANNELS_H

#include <orograph/plugin.h>

/* `count` channels, from `first` on, of weights that sum to exactly 255 parts. Each is off by less
 * than one part, and 0 stays 0. */
oro_view weights_in_255ths(oro_node *node, oro_view weights, int32_t channels, int32_t first,
                           int32_t count, oro_rect rect);

/* Red, green and blue under an ORO_ENCODING_... */
oro_view heights_as_colors(oro_node *node, oro_view heights, int32_t encoding, oro_rect rect);

/* The first three channels, and a fourth that is `alpha` everywhere. */
oro_view with_alpha(oro_node *node, oro_view colors, uint8_t alpha, oro_rect rect);

/* The heights of black and of white under an ORO_ENCODING_... */
void encoding_range(int32_t encoding, double *low, double *high);

#endif
