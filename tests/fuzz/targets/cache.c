/* Cache entries. One does not say what it holds, so each is tried as every type of geometry. */
#include "../common/fuzz.h"
#include "../common/geometry.h"
#include "base/arena.h"
#include "cache/geometry.h"

#include <string.h>
#include <xxhash.h>

/* The entry with the hash at its end made right, so that it gets to the decoder. */
static archive open_entry(slice entry, owner *memory)
{
    const size_t body = entry.size - sizeof(XXH128_hash_t);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(entry.bytes, body, 0);
    char *bytes = memcpy(memory_take(memory, entry.size), entry.bytes, body);
    memcpy(bytes + body, &hash, sizeof hash);
    const archive file = archive_from(bytes, entry.size, (digest){0, 0}, memory);
    REQUIRE(!file.failed);
    return file;
}

void try_input(const uint8_t *data, size_t size)
{
    static const uint32_t types[] = {ORO_MESH, ORO_PATHS, ORO_POINTS, ORO_CELLS};
    for (size_t i = 0; i < ORO_COUNT(types) && size >= sizeof(XXH128_hash_t); i++) {
        owner memory = {&fuzz_runtime.memory, NULL};
        const void *geometry = NULL;
        archive file = open_entry((slice){data, size}, &memory);
        archive_geometry(&file, types[i], &geometry);
        if (!file.failed)
            use_geometry(types[i], geometry);
        memory_give_back_all(&memory);
    }
}
