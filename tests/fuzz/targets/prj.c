/* A .prj file, as WKT or in ArcInfo's keywords. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage way = {.element = "<survey file='in' as='prj'/>"};
    try_node(&way, &(trial){.file.contents = {data, size}});
}
