/* A codec: gray Portable FloatMaps, in little-endian order. Their rows run south first. */
#include <orograph/plugin.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t start; /* of the samples */
} layout;

static void pfm_probe(oro_node *node, oro_source *source)
{
    char header[64] = {0}, *at = header + strlen("Pf");
    oro_read_bytes(node, source->stream, 0, header, sizeof header - 1);
    source->width = strtol(at, &at, 10);
    source->height = strtol(at, &at, 10);
    if (strncmp(header, "Pf", 2) != 0 || strtod(at, &at) >= 0 || source->width < 2 ||
        source->height < 2 || source->width > 1 << 24 || source->height > 1 << 24)
        oro_fail(node, "%s is no gray, little-endian PFM file", source->path);
    layout *file = source->state = oro_alloc(node, 1, sizeof *file);
    file->start = at + 1 - header;
    const int64_t expected = file->start + 4 * source->width * source->height;
    if (oro_stream_size(node, source->stream) != expected)
        oro_fail(node, "%s should have %lld bytes, but has %lld", source->path, (long long)expected,
                 (long long)oro_stream_size(node, source->stream));
}

static void pfm_region(oro_node *node, const oro_source *source, oro_rect rect,
                       const oro_view *into)
{
    const layout *file = source->state;
    for (int32_t y = 0; y < rect.height; y++) {
        const int64_t first = (source->height - 1 - rect.y - y) * source->width + rect.x;
        oro_read_bytes(node, source->stream, file->start + 4 * first, oro_view_row(into, 0, y),
                       4 * rect.width);
    }
}

static void pfm_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const oro_rect all = oro_grid_rect(&data->grid);
    oro_print(node, stream, "Pf\n%d %d\n-1.0\n", all.width, all.height);
    for (int32_t y = all.height - 1; y >= 0; y--) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_view row = data->read(data, node, (oro_rect){0, y, all.width, 1});
        oro_append(node, stream, row.data, 4 * all.width);
        oro_scratch_rewind(node, mark);
    }
}

static const oro_codec pfm =
    ORO_CODEC(.name = "PFM", .extensions = "pfm", .signatures = "50660a", .reads = ORO_HEIGHTMAP,
              .writes = ORO_HEIGHTMAP, .probe = pfm_probe, .region = pfm_region, .write = pfm_write,
              .doc = "Portable FloatMap: meters as 32-bit floats.");

ORO_CODECS(&pfm)
