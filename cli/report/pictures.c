#include "cli/report/pictures.h"

#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"

#include <errno.h>
#include <math.h>

enum { CARD_PIXELS = 192, LARGEST_PICTURE = 4 << 20, PNG_COLOR_TYPE_AT = 25, PNG_HAS_COLOR = 2 };
#define WORKSPACE_PARAM "orograph_report_folder"

/* The attributes of the graph's own preview that the result takes over. */
static const char looks[] = "weights colors water paths points bridges roadway palette sea "
                            "sea-level exaggeration sun sun-height shadows occlusion bedding grain";

static bool is_ground(orograph_graph *graph, const char *name)
{
    const orograph_port *port;
    return name && orograph_find_port(graph, name, &port) == OROGRAPH_OK &&
           port->type == ORO_HEIGHTMAP && port->kind == ORO_KIND_HEIGHT;
}

/* The ground that the last preview shows, or else that the last writer reads, or else the last. */
static void find_result(gallery *own)
{
    const char *written = NULL, *any = NULL;
    for (size_t i = 0; i < own->root->children.count; i++) {
        const element *each = own->root->children.items[i];
        const char *id = trimmed_attribute(each, "id"), *in = trimmed_attribute(each, "in");
        const orograph_port *port;
        const bool is_writer = !id || orograph_find_port(own->graph, id, &port) != OROGRAPH_OK;
        any = is_ground(own->graph, id) ? id : any;
        if (is_writer && is_ground(own->graph, in)) {
            written = in;
            own->preview = same(each->name, "preview") ? each : own->preview;
        }
    }
    own->result = own->preview ? trimmed_attribute(own->preview, "in") : written ? written : any;
}

gallery open_gallery(orograph_graph *graph, const char *file, const char *workspace)
{
    gallery own = {.graph = graph, .workspace = path_resolved(workspace)};
    text contents = {0};
    if (!read_file(file, SIZE_MAX / 2, &contents) || !(own.root = parse_xml(file, &contents)))
        die(OROGRAPH_FAILED, "a report needs to read %s a second time, and cannot", file);
    orograph_observe(graph, NULL);
    find_result(&own);
    observe_on_console(graph);
    return own;
}

static void add_attributes(text *xml, const element *from, const char *only)
{
    for (size_t i = 0; from && i < from->attributes.count; i++) {
        const attribute *each = &from->attributes.items[i];
        if (!only || word_index(only, each->name) >= 0)
            text_add(xml, " %s=\"%s\"", each->name, for_markup(each->value));
    }
}

static void add_children(text *xml, const element *parent)
{
    for (size_t i = 0; parent && i < parent->children.count; i++) {
        const element *each = parent->children.items[i];
        text_add(xml, "<%s", each->name);
        add_attributes(xml, each, NULL);
        text_add(xml, ">");
        add_children(xml, each);
        text_add(xml, "</%s>\n", each->name);
    }
}

static const char *new_id(gallery *own)
{
    return format("orograph-report-%d", ++own->serial);
}

static const char *order(gallery *own, const char *attributes, const char *children)
{
    const char *id = new_id(own);
    text_add(&own->added,
             "<preview id=\"%s\" file=\"%s.png\" scale-bar=\"false\" %s>%s</preview>\n", id, id,
             attributes, children);
    APPEND(own->ordered, id);
    return format("%s/%s.png", own->workspace, id);
}

static const orograph_port *port_named(gallery *own, const char *name)
{
    const orograph_port *port;
    require(orograph_find_port(own->graph, name, &port));
    return port;
}

static oro_grid card_grid(oro_grid from)
{
    const double across = (double)(from.width - 1), down = (double)(from.height - 1);
    const double step = fmax(across, down) / (CARD_PIXELS - 1);
    return (oro_grid){.width = llround(fmax(across / step, 1)) + 1,
                      .height = llround(fmax(down / step, 1)) + 1,
                      .spacing = from.spacing * step,
                      .origin_x = from.origin_x,
                      .origin_y = from.origin_y};
}

/* No edge can name a node within a <use>, so its samples come back as a file. */
const char *order_heightmap(gallery *own, const char *port, const char **copy)
{
    const orograph_port shown = *port_named(own, port);
    const oro_grid grid = card_grid(shown.grid);
    const int64_t area = grid.width * grid.height;
    const oro_view samples = {NEW_ARRAY(float, area), grid.width, area};
    require(orograph_read(own->graph, port, &grid, NULL, &samples, 1));
    const bool is_height = shown.kind == ORO_KIND_HEIGHT;
    float largest = 1;
    for (int64_t i = 0; !is_height && i < area; i++)
        largest = fmaxf(largest, fabsf(samples.data[i]));
    for (int64_t i = 0; i < area; i++)
        samples.data[i] /= largest;

    *copy = new_id(own);
    const os_file file = os_open(format("%s/%s.r32", own->workspace, *copy), OS_CREATE_NEW);
    if (file == OS_NO_FILE || !os_write_at(file, samples.data, (size_t)area * sizeof(float), 0) ||
        !os_close(file))
        die(OROGRAPH_FAILED, "cannot write in %s: %s", own->workspace, strerror(errno));
    text_add(&own->added,
             "<read id=\"%s\" file=\"{" WORKSPACE_PARAM "}/%s.r32\" samples=\"%d %d\" "
             "spacing=\"%s\" origin=\"%s %s\"/>\n",
             *copy, *copy, (int)grid.width, (int)grid.height, number_text(grid.spacing),
             number_text(grid.origin_x), number_text(grid.origin_y));
    return order(own,
                 format("in=\"%s\" width=\"%d\" %s", *copy, (int)grid.width,
                        is_height ? "" : "palette=\"gray\" sea=\"false\""),
                 "");
}

/* Whether an element of the outermost file gives the first output of a node. */
static bool is_given_by(gallery *own, const char *node, const char *outermost)
{
    const orograph_port *port;
    orograph_observe(own->graph, NULL);
    const bool is_found = orograph_find_port(own->graph, outermost, &port) == OROGRAPH_OK &&
                          same(port->node->id, node) && port == *port->node->ports;
    observe_on_console(own->graph);
    return is_found;
}

const char *order_overlay(gallery *own, const char *port, const char *ground)
{
    const char *outermost = copy_bytes(port, strcspn(port, "/"));
    if (strchr(port, ':') || !is_given_by(own, port, outermost))
        return NULL;
    const orograph_port *shown = port_named(own, port);
    const char *base = format("in=\"%s\" width=\"%d\" palette=\"gray\" sea=\"false\"",
                              ground ? ground : "0", (int)card_grid(shown->grid).width);
    const char *name = for_markup(outermost);
    if (shown->type != ORO_LAYERS)
        return order(own, base, format("<overlay in=\"%s\" color=\"#ff8a2b\"/>", name));
    const bool is_color = (shown->kind == ORO_KIND_COLOR || shown->kind == ORO_KIND_NORMAL) &&
                          shown->channels >= 3 && shown->channels <= 4;
    return order(own, format("%s %s=\"%s\"", base, is_color ? "colors" : "weights", name), "");
}

const char *order_result(gallery *own, const char *attributes)
{
    text all = {0}, children = {0};
    text_add(&all, "in=\"%s\" %s", for_markup(own->result), attributes);
    add_attributes(&all, own->preview, looks);
    add_children(&children, own->preview);
    return order(own, all.bytes, text_string(&children));
}

void draw_pictures(gallery *own)
{
    text xml = {0};
    text_add(&xml, "<graph");
    add_attributes(&xml, own->root, NULL);
    text_add(&xml, ">\n");
    add_children(&xml, own->root);
    text_add(&xml, "<param name=\"" WORKSPACE_PARAM "\" type=\"path\"/>\n%s</graph>\n",
             text_string(&own->added));
    require(orograph_set_text(own->graph, xml.bytes, -1));
    require(orograph_set_param(own->graph, WORKSPACE_PARAM, own->workspace));
    require(orograph_set_writers(own->graph, TERMINATED(own->ordered)));
    const orograph_write_options into = {.size = sizeof into, .folder = own->workspace};
    require(orograph_write(own->graph, &into, NULL));
    own->added = (text){0};
    own->ordered = (string_list){0};
}

static void add_base64(text *out, const unsigned char *bytes, size_t count)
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

const char *embed_picture(const char *path)
{
    text bytes = {0}, address = {0};
    if (!path || !ends_with(path, ".png") || !read_file(path, LARGEST_PICTURE, &bytes) ||
        bytes.length <= PNG_COLOR_TYPE_AT || !(bytes.bytes[PNG_COLOR_TYPE_AT] & PNG_HAS_COLOR))
        return NULL;
    text_add(&address, "data:image/png;base64,");
    add_base64(&address, (const unsigned char *)bytes.bytes, bytes.length);
    return address.bytes;
}
