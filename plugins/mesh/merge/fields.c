#include "mesh/merge/merge.h"

#include "common/places.h"
#include <orograph/kit/field.h>

static oro_field *find_field(oro_field *fields, int32_t count, const char *name)
{
    for (int32_t i = 0; i < count; i++)
        if (strcmp(fields[i].name, name) == 0)
            return &fields[i];
    return NULL;
}

/* Lists each name once, without values. Returns how many there are. */
static int32_t unite_fields(const merge *m, oro_node *node, oro_field *united)
{
    int32_t count = 0;
    for (const share *s = m->shares; s < m->shares + m->count; s++) {
        for (int32_t f = 0; f < s->field_count; f++) {
            const oro_field *field = &s->fields[f];
            oro_field *known = find_field(united, count, field->name);
            if (!known)
                united[count++] = *field;
            else if (known->components != field->components ||
                     (known->type == ORO_FIELD_TEXT) != (field->type == ORO_FIELD_TEXT))
                oro_fail(
                    node,
                    "the inputs hold different kinds of value under \"%s\"; rename one of them",
                    field->name);
            else if (known->type != field->type)
                known->type = ORO_FIELD_DOUBLE;
        }
    }
    return count;
}

static void copy_field(const oro_field *into, void *values, const share *s)
{
    const oro_field *from = NULL;
    for (int32_t f = 0; f < s->field_count; f++)
        if (strcmp(s->fields[f].name, into->name) == 0)
            from = &s->fields[f];
    const double absent = strcmp(into->name, "size") == 0 || strcmp(into->name, "age") == 0;
    const bool needs_ids =
        !from && s->props && strcmp(into->name, "id") == 0 && into->components == 1;
    const int64_t first = s->first * into->components;
    for (int64_t i = 0; i < s->count * into->components; i++) {
        if (into->type == ORO_FIELD_TEXT)
            ((const char **)values)[first + i] = from ? field_text(from, i) : "";
        else if (into->type == ORO_FIELD_FLOAT)
            ((float *)values)[first + i] = (float)(from ? field_number(from, i) : absent);
        else if (needs_ids)
            ((double *)values)[first + i] = place_id(0, s->props[i].x, s->props[i].y);
        else
            ((double *)values)[first + i] = from ? field_number(from, i) : absent;
    }
}

const oro_field *merge_fields(const merge *m, oro_node *node, int32_t *count)
{
    int64_t most = 0;
    for (int32_t i = 0; i < m->count; i++)
        most += m->shares[i].field_count;
    oro_field *fields = oro_alloc(node, most, sizeof *fields);
    *count = unite_fields(m, node, fields);
    for (oro_field *field = fields; field < fields + *count; field++) {
        const size_t size = field->type == ORO_FIELD_FLOAT ? sizeof(float) : sizeof(double);
        void *values = oro_alloc(node, m->total * field->components, size);
        for (int32_t i = 0; i < m->count; i++)
            copy_field(field, values, &m->shares[i]);
        field->values = values;
    }
    return fields;
}
