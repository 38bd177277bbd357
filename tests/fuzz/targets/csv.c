/* Tables, as points and as paths. */
#include "../common/trial.h"

void try_input(const uint8_t *data, size_t size)
{
    static usage ways[] = {
        {.element = "<read-points file='in.csv'/>", .codec = "CSV"},
        {.element = "<read-paths file='in.csv'/>", .codec = "CSV"},
    };
    for (size_t i = 0; i < ORO_COUNT(ways); i++)
        try_node(&ways[i], &(trial){.file.contents = {data, size}});
}
