/* A TIFF's directory and its GeoTIFF keys. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage way = {.element = "<survey file='in.tif' as='tiff'/>"};
    try_node(&way, &(trial){.file.contents = {data, size}});
}
