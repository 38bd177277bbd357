#include "cli/report/embed.h"

#include "base/path.h"
#include "cli/session.h"

enum { LARGEST_PICTURE = 4 << 20, PNG_COLOR_TYPE_AT = 25, PNG_HAS_COLOR = 2 };
#define CANVAS_FILE ".canvas.png"

void add_base64(text *out, const unsigned char *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < count; at += 3) {
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};
        for (size_t k = 0; k < 3; k++)
            bits = bits << 8 | (at + k < count ? bytes[at + k] : 0u);
        for (size_t k = 0; k < 4 && at + k <= count; k++)
            group[k] = digits[bits >> (18 - 6 * k) & 63];
        text_add_bytes(out, group, sizeof group);
    }
}

const char *embed_file(const char *path)
{
    text bytes = {0}, address = {0};
    if (!ends_with(path, ".png") || !read_file(path, LARGEST_PICTURE, &bytes) ||
        bytes.length <= PNG_COLOR_TYPE_AT || !(bytes.bytes[PNG_COLOR_TYPE_AT] & PNG_HAS_COLOR))
        return NULL;
    text_add(&address, "data:image/png;base64,");
    add_base64(&address, (const unsigned char *)bytes.bytes, bytes.length);
    return address.bytes;
}

static const canvas *being_embedded;

static void prepare_canvas(void *self, oro_node *node)
{
    (void)self;
    oro_find_writer(node, CANVAS_FILE, ORO_LAYERS);
    oro_declare_file(node, CANVAS_FILE, ORO_WRITES);
}

static oro_view read_pixels(const oro_dataset *self, oro_node *node, oro_rect rect)
{
    (void)self, (void)node;
    return oro_view_at(being_embedded->pixels, rect.x, rect.y);
}

static void write_canvas(void *self, oro_node *node)
{
    (void)self;
    static const char *const names[] = {"r", "g", "b"};
    const oro_dataset file = {.size = sizeof file,
                              .type = ORO_LAYERS,
                              .kind = ORO_KIND_COLOR,
                              .channels = 3,
                              .names = names,
                              .grid = being_embedded->grid,
                              .read = read_pixels};
    oro_write_file(node, CANVAS_FILE, &file);
}

static const oro_node_type canvas_node = {.size = sizeof canvas_node,
                                          .name = "orograph.canvas",
                                          .prepare = prepare_canvas,
                                          .build = write_canvas};
static const oro_node_type *const nodes[] = {&canvas_node, NULL};
const oro_plugin canvas_plugin = {.size = sizeof canvas_plugin, .abi = ORO_ABI, .nodes = nodes};

const char *embed_canvas(orograph_context *context, const canvas *picture, const char *workspace)
{
    const orograph_write_options into = {.size = sizeof into, .folder = workspace};
    orograph_graph *writer = orograph_graph_open(context, "report");
    if (!writer)
        die_for_memory();
    being_embedded = picture;
    orograph_status status =
        orograph_set_text(writer, "<graph version=\"2\"><orograph.canvas/></graph>", -1);
    status = status ? status : orograph_write(writer, &into, NULL);
    orograph_graph_close(writer);
    require(status);
    return embed_file(path_join(workspace, CANVAS_FILE));
}
