/* What a VRT may hold, and the names of its sources. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage way = {.element = "<survey file='in' as='vrt'/>"};
    try_node(&way, &(trial){.file.contents = {data, size}});
}
