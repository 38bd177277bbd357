/* Reads the named values of vertices and points. `index` counts values, not entries. */
#ifndef OROGRAPH_KIT_FIELD_H
#define OROGRAPH_KIT_FIELD_H

#include <orograph/plugin.h>

static inline double field_number(const oro_field *field, int64_t index)
{
    return field->type == ORO_FIELD_FLOAT ? ((const float *)field->values)[index]
                                          : ((const double *)field->values)[index];
}

static inline const char *field_text(const oro_field *field, int64_t index)
{
    return ((const char *const *)field->values)[index];
}

#endif
