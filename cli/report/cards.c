#include "cli/report/cards.h"

#include "base/path.h"
#include "base/table.h"
#include "cli/commands.h"
#include "cli/escape.h"

#include <inttypes.h>

typedef struct card {
    const char *id, *time, *facts;
    const char *title, *inputs;    /* HTML */
    const char *file;              /* its picture, or NULL */
    const char *ground;            /* the small copy of its own or the nearest heights, or NULL */
    const struct card *main_input; /* or NULL */
} card;

const char *facts_of(orograph_graph *graph, const char *port)
{
    const orograph_port *found;
    require(orograph_find_port(graph, port, &found));
    const uint32_t type = found->type;
    if (type & ORO_RASTER) {
        float low, high;
        require(orograph_read_range(graph, port, &low, &high));
        return format("%.5g to %.5g", (double)low, (double)high);
    }
    const void *geometry;
    require(orograph_read_geometry(graph, port, 0, 0, &geometry));
    if (type == ORO_MESH)
        return format("%" PRId64 " triangles", ((const oro_mesh *)geometry)->triangle_count);
    if (type == ORO_PATHS)
        return format("%" PRId64 " paths", ((const oro_paths *)geometry)->count);
    if (type == ORO_POINTS)
        return format("%" PRId64 " points", ((const oro_points *)geometry)->count);
    return format("%d cells", ((const oro_cells *)geometry)->site_count);
}

static card *blank_cards(const orograph_node *const *nodes, size_t count)
{
    card *cards = NEW_ARRAY(card, count);
    table by_id = {0};
    for (size_t n = 0; n < count; n++) {
        const orograph_node *node = nodes[n];
        text inputs = {0};
        for (const orograph_edge *const *edge = node->edges; *edge; edge++) {
            const orograph_port *port = (*edge)->from;
            const card *from = table_get(&by_id, port->node->id);
            const char *name =
                port == *port->node->ports ? from->id : format("%s.%s", from->id, port->name);
            text_add(&inputs, "<br>%s: <a href=\"#n%d\">%s</a>", for_markup((*edge)->attribute),
                     (int)(from - cards), for_markup(name));
            cards[n].main_input = cards[n].main_input ? cards[n].main_input : from;
        }
        cards[n].id = format("%s", node->id);
        cards[n].title = format("<b title=\"%s:%d\">%s</b> %s", for_markup(node->place.file),
                                node->place.line, for_markup(node->id), node->type->name);
        cards[n].inputs = text_string(&inputs);
        table_add(&by_id, cards[n].id, &cards[n]);
    }
    return cards;
}

/* A node's time is that of the first call that needed it. */
static void note_times(orograph_graph *graph, card *cards, size_t count)
{
    const orograph_node *const *nodes = outline_of(graph)->nodes;
    for (size_t n = 0; n < count; n++) {
        const double milliseconds = nodes[n]->seconds * 1e3;
        if (!cards[n].time && nodes[n]->work != OROGRAPH_NOT_NEEDED)
            cards[n].time = format("%.*f ms", milliseconds < 10, milliseconds);
    }
}

static void order_picture(gallery *pictures, card *own, const orograph_port *port)
{
    const bool is_ground = port->kind == ORO_KIND_HEIGHT;
    const char *copy;
    if (port->type == ORO_HEIGHTMAP) {
        own->file = order_heightmap(pictures, own->id, &copy);
        own->ground = is_ground ? copy : own->ground;
    } else {
        own->file = order_overlay(pictures, own->id, own->ground);
    }
}

/* A writer shows the picture that it wrote, or else what it read. */
static const char *picture_of(const card *own, bool is_writer)
{
    const char *address = embed_picture(own->file);
    if (!address && is_writer && own->main_input)
        address = embed_picture(own->main_input->file);
    return address ? format("<img alt=\"\" src=\"%s\">", address) : "";
}

const char *cards_of(gallery *pictures, size_t count)
{
    orograph_graph *graph = pictures->graph;
    card *cards = blank_cards(outline_of(graph)->nodes, count);
    bool *is_writer = NEW_ARRAY(bool, count);
    note_times(graph, cards, count);
    for (size_t n = 0; n < count; n++) {
        card *own = &cards[n];
        const orograph_node *node = outline_of(graph)->nodes[n];
        is_writer[n] = !*node->ports;
        if (is_writer[n]) {
            own->facts = format("%s", *node->files ? *node->files : "");
            own->file = path_join(pictures->workspace, own->facts);
            continue;
        }
        if (!node->is_sound) {
            own->facts = "cannot be read, and a pin stands in for it";
            continue;
        }
        own->facts = facts_of(graph, own->id);
        note_times(graph, cards, count);
        own->ground = own->main_input ? own->main_input->ground : NULL;
        order_picture(pictures, own, *outline_of(graph)->nodes[n]->ports);
    }
    draw_pictures(pictures);
    text html = {0};
    for (size_t n = 0; n < count; n++)
        text_add(&html,
                 "<figure class=\"node\" id=\"n%d\">%s<figcaption>%s<br>%s, <i>%s</i>%s"
                 "</figcaption></figure>\n",
                 (int)n, picture_of(&cards[n], is_writer[n]), cards[n].title,
                 for_markup(cards[n].facts), cards[n].time ? cards[n].time : "not run",
                 cards[n].inputs);
    return html.bytes;
}
