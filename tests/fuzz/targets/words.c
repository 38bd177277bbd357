/* The small languages within attributes and metadata: patterns of tiles, lists of classes and of
 * kinds, and units of height. */
#include "../common/trial.h"

#include <stdlib.h>

static const char STREET[] =
    "{\"type\": \"Feature\", \"properties\": {\"highway\": \"track\"}, \"geometry\": "
    "{\"type\": \"LineString\", \"coordinates\": [[10, -20], [200, -100]]}}";

void try_input(const uint8_t *data, size_t size)
{
    static const float corners[4];
    static usage tiles = {.element = "<read file='%x_%y.r32' tiles='0 0 1 0'/>", .codec = "R32"};
    static usage classes = {.element = "<read-paths file='in.geojson' by='highway'/>",
                            .codec = "GeoJSON"};
    static usage kinds = {.element = "<scatter spacing='9'><kind name='oak' spacing='20'/>"
                                     "<kind name='fern'/></scatter>",
                          .is_only_prepared = true};
    static usage unit = {.element = "<survey file='in' as='unit'/>"};
    char *words = string_of((slice){data, size});
    try_node(&tiles, &(trial){.file.contents = {(const uint8_t *)corners, sizeof corners},
                              .attribute = "file",
                              .text = words});
    try_node(&classes, &(trial){.file.contents = {(const uint8_t *)STREET, strlen(STREET)},
                                .attribute = "only",
                                .text = words});
    try_node(&kinds, &(trial){.child = "kind", .attribute = "under", .text = words});
    try_node(&unit, &(trial){.file.contents = {data, size}});
    free(words);
}
