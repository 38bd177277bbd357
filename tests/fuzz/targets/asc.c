/* ESRI ASCII grids. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<read file='in.asc'/>", .codec = "ESRI ASCII"},
        {.element = "<read file='in.asc' spacing='30'/>", .codec = "ESRI ASCII"},
    };
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}});
}
