/* The header beside a raw file, which is the same bytes; and the rows of an XYZ file. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<read file='in.r16'/>", .codec = "R16"},
        {.element = "<survey file='in.xyz' as='xyz'/>"},
    };
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}, .sidecar = "in.r16.hdr"});
}
