/* GeoJSON, as points on a map that lies on Earth and as paths on one that does not. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static const oro_georef utm = {.size = sizeof utm,
                                   .epsg = 32632,
                                   .east = 5e5,
                                   .north = 5e6,
                                   .east_step = 1,
                                   .north_step = 1};
    static usage ways[] = {
        {.element = "<read-points file='in.geojson'/>", .codec = "GeoJSON", .ground = &utm},
        {.element = "<read-paths file='in.geojson'/>", .codec = "GeoJSON"},
        {.element = "<read-paths file='in.geojson' by='highway' except='path, steps'>"
                    "<class name='track' width='3'/></read-paths>",
         .codec = "GeoJSON"},
    };
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}});
}
