/* KML, as points and as paths. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {{.element = "<survey file='in' as='points'/>"},
                           {.element = "<survey file='in' as='paths'/>"}};
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}});
}
