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

/* The field of this name that holds text, or NULL. */
static inline const oro_field *text_field(const oro_field *fields, int32_t count, const char *name)
{
    for (int32_t k = 0; k < count; k++)
        if (fields[k].type == ORO_FIELD_TEXT && strcmp(fields[k].name, name) == 0)
            return &fields[k];
    return NULL;
}

/* The field of this name that holds numbers, or NULL. */
static inline const oro_field *number_field(const oro_field *fields, int32_t count,
                                            const char *name)
{
    for (int32_t k = 0; k < count; k++)
        if (fields[k].type != ORO_FIELD_TEXT && strcmp(fields[k].name, name) == 0)
            return &fields[k];
    return NULL;
}

/* The first number of an entry, or `otherwise` if the field is NULL. */
static inline double field_or(const oro_field *field, int64_t entry, double otherwise)
{
    return field ? field_number(field, entry * field->components) : otherwise;
}

#endif
