/* The names of the types of edge. */
#ifndef BASE_PORT_TYPE_H
#define BASE_PORT_TYPE_H

#include "base/text.h"

#define PORT_TYPES "heightmap layers mesh paths points cells"

/* "heightmap", or "heightmap or layers" for several bits. */
const char *type_names(uint32_t types);
string_list type_name_list(uint32_t types);

/* The type bit of such a name, or 0. */
uint32_t type_named(const char *name);

#endif
