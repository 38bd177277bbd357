#include "base/port_type.h"

string_list type_name_list(uint32_t types)
{
    const string_list all = split(PORT_TYPES, " ");
    string_list names = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (types & 1u << i)
            APPEND(names, all.items[i]);
    return names;
}

const char *type_names(uint32_t types)
{
    if (types == (ORO_RASTER | ORO_GEOMETRY))
        return "any type";
    const string_list names = type_name_list(types);
    return joined(&names, "or");
}

uint32_t type_named(const char *name)
{
    const int32_t index = word_index(PORT_TYPES, name);
    return index < 0 ? 0 : 1u << index;
}
