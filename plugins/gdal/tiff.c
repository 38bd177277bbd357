#include "gdal/tiff.h"

#include <cpl_vsi.h>
#include <orograph/hash.h>

#include "common/earth.h"

enum { VERSION_CLASSIC = 42, VERSION_BIG = 43, MOST_ENTRIES = 4096, KEY_BYTES = 8 };
enum { TAG_KEYS = 34735, TAG_KEY_NUMBERS, TAG_KEY_TEXT, MOST_KEY_BYTES = 1 << 13 };
enum { KEY_VERTICAL_UNIT = 4099, UNIT_FOOT = 9002, UNIT_US_FOOT = 9003 };

typedef struct {
    VSILFILE *file;
    bool is_big_endian;
} tiff;

static bool reads(tiff t, uint64_t offset, uint8_t *into, uint64_t size)
{
    return offset <= INT64_MAX && VSIFSeekL(t.file, offset, SEEK_SET) == 0 &&
           VSIFReadL(into, 1, size, t.file) == size;
}

/* 0 past the end of the file. */
static uint64_t number_at(tiff t, uint64_t offset, uint64_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    if (!reads(t, offset, bytes, size))
        return 0;
    uint64_t value = 0;
    for (uint64_t i = 0; i < size; i++)
        value = value << 8 | bytes[t.is_big_endian ? i : size - 1 - i];
    return value;
}

/* A key is its number, where its value is, a count, and the value. The first holds their count. */
static double unit_in_keys(tiff t, uint64_t keys)
{
    for (uint64_t i = number_at(t, keys + 6, 2); i > 0; i--)
        if (number_at(t, keys + i * KEY_BYTES, 2) == KEY_VERTICAL_UNIT) {
            const uint64_t unit = number_at(t, keys + i * KEY_BYTES + 6, 2);
            return unit == UNIT_FOOT ? FOOT : unit == UNIT_US_FOOT ? US_SURVEY_FOOT : 0;
        }
    return 0;
}

/* Adds bytes to a hash. Gives 0 for that, and for too many. */
static uint64_t hash_on(tiff t, uint64_t hash, uint64_t offset, uint64_t size)
{
    uint8_t bytes[MOST_KEY_BYTES];
    if (!hash || size > sizeof bytes || !reads(t, offset, bytes, size))
        return 0;
    for (uint64_t i = 0; i < size; i++)
        hash = oro_hash(hash, bytes[i]);
    return hash;
}

/* An entry of the directory is a tag, a type, a count, and its values, or else their offset. */
static void read_directory(tiff t, uint64_t word, tiff_facts *facts)
{
    const uint64_t start = number_at(t, word, word), count_size = word == 8 ? 8 : 2;
    const uint64_t count = number_at(t, start, count_size);
    for (uint64_t i = 0; i < count && i < MOST_ENTRIES; i++) {
        const uint64_t entry = start + count_size + i * (4 + 2 * word), last = entry + 4 + word;
        const uint64_t tag = number_at(t, entry, 2);
        if (tag < TAG_KEYS || tag > TAG_KEY_TEXT)
            continue;
        const uint64_t each = tag == TAG_KEYS ? 2 : tag == TAG_KEY_NUMBERS ? sizeof(double) : 1;
        const uint64_t size = number_at(t, entry + 4, word) * each;
        const uint64_t values = size > word ? number_at(t, last, word) : last;
        if (tag == TAG_KEYS)
            facts->height_unit = unit_in_keys(t, values);
        facts->keys = hash_on(t, tag == TAG_KEYS ? tag : facts->keys, values, size);
    }
}

tiff_facts facts_of_tiff(const char *name)
{
    tiff t = {VSIFOpenL(name, "rb"), false};
    if (!t.file)
        return (tiff_facts){0};
    t.is_big_endian = number_at(t, 0, 1) == 'M';
    const uint64_t version = number_at(t, 2, 2);
    tiff_facts facts = {.is_tiff = version == VERSION_CLASSIC || version == VERSION_BIG,
                        .is_big_endian = t.is_big_endian};
    if (facts.is_tiff)
        read_directory(t, version == VERSION_BIG ? 8 : 4, &facts);
    VSIFCloseL(t.file);
    return facts;
}
