/* Text that we read before GDAL or in its place: a .prj, and the lines of an XYZ file. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<survey file='in.prj' as='prj'/>"},
        {.element = "<survey file='in.xyz' as='xyz'/>"},
    };
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}});
}
