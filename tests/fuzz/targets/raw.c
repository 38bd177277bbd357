/* Files without a header: .r16, .r32 and .hgt. The first line is the file's name, which chooses
 * among them and places an SRTM tile. */
#include "../common/trial.h"

#include <stdlib.h>

enum { TILE_BYTES = 2 * 1201 * 1201 };

void try_input(const uint8_t *data, size_t size)
{
    static usage flat[] = {
        {.element = "<read file='in.r16' range='-10 90'/>", .codec = "R16"},
        {.element = "<read file='in.r16' samples='3 2' byte-order='big' as='mask'/>",
         .codec = "R16"},
        {.element = "<read file='in.r32'/>", .codec = "R32"},
        {.element = "<read file='in.r32' byte-order='big' as='mask'/>", .codec = "R32"},
    };
    static usage tile = {.element = "<read file='in.hgt'/>", .codec = "SRTM"};
    slice rest = {data, size};
    char *name = string_of(take_until(&rest, "\n"));
    trial with = {.file.contents = rest, .attribute = "file", .text = name};
    if (ends_with(name, ".hgt")) {
        /* No input is as long as a tile, so an even number of bytes is repeated to fill one. */
        with.file.size = rest.size > 0 && rest.size % 2 == 0 ? TILE_BYTES : 0;
        try_node(&tile, &with);
    } else {
        for (size_t i = 0; i < ORO_COUNT(flat); i++)
            try_node(&flat[i], &with);
    }
    free(name);
}
