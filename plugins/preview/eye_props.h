/* A tree, bush, rock, house or post, as the eye sees it. */
#ifndef PREVIEW_EYE_PROPS_H
#define PREVIEW_EYE_PROPS_H

#include "eye.h"

enum { CONIFER, UMBRELLA, PALM, BROADLEAF, CACTUS, TUFT, BUSH, ROCK, HOUSE, POST };

struct prop {
    oro_point foot;
    float ahead, column;
    float height, radius;
    float sunlight; /* the share of the sun that the land lets reach it */
    float turn;     /* its direction, less that of the view, in turns */
    int32_t form;
    uint32_t seed;
    rgb albedo;
};

#endif
