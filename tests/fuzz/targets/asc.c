/* ESRI ASCII grids. What follows a form feed is the .prj. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<read file='in.asc'/>", .codec = "ESRI ASCII"},
        {.element = "<read file='in.asc' spacing='30'/>", .codec = "ESRI ASCII"},
    };
    slice rest = {data, size};
    const slice grid = take_until(&rest, "\f");
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = grid, .prj.contents = rest});
}
