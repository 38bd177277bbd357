/* The files of "orograph pin": the index, all geometry, and the last tile of each raster. */
#include "../common/fuzz.h"
#include "../common/geometry.h"
#include "base/memory.h"
#include "compute/geometry_check.h"
#include "pins/index.h"

#include <setjmp.h>

static slice contents;
static owner memory;
static jmp_buf refused;

/* Every checksum is right, so that a piece gets to the decoder. */
uint64_t __wrap_XXH3_64bits_withSeed(const char *bytes, size_t size, uint64_t seed)
{
    memcpy(&seed, bytes + size, sizeof seed);
    return seed;
}

static ORO_NORETURN void refuse(oro_node *node, const char *format, ...)
{
    (void)node, (void)format;
    longjmp(refused, 1);
}

static void *alloc(oro_node *node, int64_t count, uint64_t size)
{
    enum { MOST_BYTES = 1 << 24 };
    REQUIRE(count >= 0);
    if ((double)count * (double)size > MOST_BYTES)
        refuse(node, "too large");
    return memory_take(&memory, (uint64_t)count * size);
}

static int64_t size_of(oro_node *node, oro_stream *stream)
{
    (void)node, (void)stream;
    return (int64_t)contents.size;
}

static int64_t read_bytes(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                          int64_t count)
{
    REQUIRE(offset >= 0 && count >= 0);
    const int64_t left = size_of(node, stream) - offset, got = left < count ? left : count;
    if (got > 0)
        memcpy(into, contents.bytes + offset, (size_t)got);
    return got > 0 ? got : 0;
}

static void try_output(const pin_file *file, const pinned_output *output)
{
    const uint32_t type = output->port.type;
    if (type & ORO_RASTER) {
        const int32_t level = last_level(&output->grid);
        const oro_grid grid = oro_grid_on_level(output->grid, level);
        read_record(file, piece_of_tile(output, level, tile_at(&grid, 0, 0)));
    } else if (type & ORO_GEOMETRY) {
        record stored = read_record(file, output->contents);
        const void *geometry = pass_geometry(&stored, type, NULL);
        if (!adopt_geometry(file->node, type, &geometry))
            use_geometry(type, geometry);
    }
}

void try_input(const uint8_t *data, size_t size)
{
    static const oro_host host = {
        .fail = refuse, .alloc = alloc, .stream_size = size_of, .read_bytes = read_bytes};
    static oro_node node = {.host = &host};
    static const pin_file file = {&node, "in.pin", NULL};
    contents = (slice){data, size};
    memory = (owner){&fuzz_runtime.memory, NULL};
    if (!setjmp(refused)) {
        const pin_index index = read_index(&file);
        for (int32_t i = 0; i < index.count; i++)
            try_output(&file, &index.outputs[i]);
    }
    memory_give_back_all(&memory);
}
