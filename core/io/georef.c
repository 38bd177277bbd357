#include "io/georef.h"

#include "base/sized.h"
#include "base/text.h"

const oro_georef *copy_georef(const oro_georef *from)
{
    if (!from)
        return NULL;
    oro_georef *copy = NEW(oro_georef);
    copy_sized(copy, sizeof *copy, from);
    copy->keys = arena_copy(copy->keys, copy->key_count, sizeof *copy->keys);
    copy->key_numbers = arena_copy(copy->key_numbers, copy->key_number_count, sizeof(double));
    copy->key_text = copy_string(copy->key_text);
    copy->wkt = copy_string(copy->wkt);
    copy->size = sizeof *copy;
    return copy;
}

const oro_georef *adopt_georef(const oro_georef *given)
{
    return given && given->size && given->size < sizeof *given ? copy_georef(given) : given;
}

void digest_add_georef(digest *sum, const oro_georef *georef)
{
    if (!georef)
        return;
    const double numbers[] = {georef->epsg,  georef->in_degrees,  georef->east,
                              georef->north, georef->east_step,   georef->north_step,
                              georef->turn,  georef->height_epsg, georef->is_moved};
    DIGEST_ADD(sum, numbers);
    digest_add_string(sum, georef->wkt ? georef->wkt : "");
    digest_add(sum, georef->keys, georef->keys ? (size_t)georef->key_count * sizeof(uint16_t) : 0);
}
