/* Georeferencing, which the host only copies and tells apart. Each of these takes NULL. */
#ifndef IO_GEOREF_H
#define IO_GEOREF_H

#include <orograph/plugin.h>

#include "base/digest.h"

/* In the arena, with all that it points to. */
const oro_georef *copy_georef(const oro_georef *from);

/* A plugin's, or a copy of it if that has fewer members than this host's. */
const oro_georef *adopt_georef(const oro_georef *given);

void digest_add_georef(digest *sum, const oro_georef *georef);

#endif
