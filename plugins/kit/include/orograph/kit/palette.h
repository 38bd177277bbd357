/* The colors of ground: ramps by height, and swatches for layers by name. */
#ifndef OROGRAPH_KIT_PALETTE_H
#define OROGRAPH_KIT_PALETTE_H

#include <orograph/plugin.h>
#include <string.h>

#define PALETTE_NAMES "natural desert arctic moon atlas gray"
enum { PALETTE_NATURAL, PALETTE_DESERT, PALETTE_ARCTIC, PALETTE_MOON, PALETTE_ATLAS, PALETTE_GRAY };
enum { PALETTE_STOPS = 9 };

/* The color that a graph would write as #rrggbb. */
static inline oro_color hex_color(uint32_t rgb)
{
    return (oro_color){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255,
                       (float)(rgb & 255) / 255, 1};
}

/* One of a palette's evenly spaced colors, from low ground to high. */
static inline oro_color palette_stop(int32_t palette, int32_t stop)
{
    static const uint32_t ramps[][PALETTE_STOPS] = {
        {0x7d9757, 0x6b8a4e, 0x62804b, 0x7a8a54, 0x969463, 0x978a6c, 0x948b80, 0xd5d6d6, 0xf6f7f9},
        {0xc9ab80, 0xd2b080, 0xc8a072, 0xb88762, 0xcba474, 0xb98964, 0xd6b488, 0xc9a27a, 0xdcbf94},
        {0x7b8574, 0x8b9186, 0xb9c0c2, 0xdfe6ec, 0xe9eef3, 0xeef2f6, 0xf2f5f8, 0xf6f8fa, 0xfafbfd},
        {0x626266, 0x6c6c6f, 0x767678, 0x828282, 0x8e8d8b, 0x9a9895, 0xa5a39f, 0xb0aea9, 0xbcbab4},
        {0x7fb083, 0xa0c48c, 0xc8d69b, 0xe9e3ad, 0xe2c890, 0xcfa575, 0xb88b6c, 0xcdb9ad, 0xf7f5f2},
        {0x909090, 0x989898, 0xa0a0a0, 0xa8a8a8, 0xb0b0b0, 0xb8b8b8, 0xc0c0c0, 0xc8c8c8, 0xd0d0d0}};
    return hex_color(ramps[palette][stop]);
}

/* The length of the longest of some words, separated by spaces, that a name starts with; or 0. */
static inline size_t known_start(const char *name, const char *words)
{
    size_t longest = 0;
    for (const char *word = words; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (length > longest && strncmp(name, word, length) == 0)
            longest = length;
        word += length;
    }
    return longest;
}

/* The color for a layer that has none: by a well-known name, else a distinct one by position. */
static inline oro_color swatch_for(const char *name, int32_t position)
{
    static const struct {
        const char *names;
        uint32_t rgb;
    } known[] = {{"sand beach dune", 0xd6c496},
                 {"grass plain meadow pasture", 0x748f50},
                 {"rock cliff stone mountain", 0x928a80},
                 {"snow ice glacier", 0xf4f6f9},
                 {"forest tree jungle wood", 0x3f5a37},
                 {"dirt soil earth mud", 0x7d6547},
                 {"scree gravel debris talus", 0xaaa395},
                 {"hill scrub heath", 0x8a8d55},
                 {"tundra", 0x7f7d5e},
                 {"rainforest", 0x2c4a2b},
                 {"taiga conifer pine", 0x324836},
                 {"savanna", 0x978c5a},
                 {"shrub bush", 0x958765},
                 {"grassland steppe prairie", 0x83895a},
                 {"sandstone", 0xb48d6c},
                 {"desert", 0xbfa683},
                 {"water sea lake river", 0x4a86a8},
                 {"lava ash basalt", 0x403a39},
                 {"clay", 0xcc9a66},
                 {"swamp marsh moss", 0x56694a}};
    static const uint32_t others[] = {0x8fa66b, 0xc2a36b, 0x7f98b0, 0xb57f6b,
                                      0x6ba696, 0xa68bb0, 0xc9c27a, 0x8c8c8c};
    uint32_t found = others[(size_t)position % ORO_COUNT(others)];
    for (size_t k = 0, longest = 0; k < ORO_COUNT(known); k++) {
        const size_t length = known_start(name, known[k].names);
        found = length > longest ? known[k].rgb : found;
        longest = length > longest ? length : longest;
    }
    return hex_color(found);
}

/* The color in which to show one channel of a layers port. */
static inline oro_color layer_color(const oro_port *port, int32_t channel)
{
    return port->colors ? port->colors[channel] : swatch_for(port->names[channel], channel);
}

#endif
