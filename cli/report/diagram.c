#include "cli/report/diagram.h"

#include "base/table.h"
#include "cli/escape.h"

#include <stdlib.h>

enum {
    CARD_WIDTH = 168,
    CARD_HEIGHT = 226,
    PICTURE = 152,
    PITCH_X = 192,
    PITCH_Y = 274,
    LONGEST_LABEL = 22
};

typedef struct {
    size_t index;
    int32_t row;
    double x; /* in columns */
} spot;

card *blank_cards(const orograph_node *const *nodes, size_t count)
{
    card *cards = NEW_ARRAY(card, count);
    table by_id = {0};
    for (size_t n = 0; n < count; n++) {
        const orograph_node *node = nodes[n];
        LIST(card_link) links = {0};
        for (const orograph_edge *const *edge = node->edges; *edge; edge++) {
            const card *from = table_get(&by_id, (*edge)->from->node->id);
            APPEND(links, (card_link){(size_t)(from - cards), format("%s", (*edge)->from->name),
                                      format("%s", (*edge)->attribute)});
        }
        cards[n] = (card){.id = format("%s", node->id),
                          .type = node->type->name,
                          .written_at = format("%s:%d", node->place.file, node->place.line),
                          .links = links.items,
                          .link_count = links.count};
        table_add(&by_id, cards[n].id, &cards[n]);
    }
    return cards;
}

/* Each node goes below all that it reads, and then down to just above its first reader. */
static void choose_rows(const card *cards, spot *spots, size_t count)
{
    int32_t *first_reader = NEW_ARRAY(int32_t, count);
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; i < cards[n].link_count; i++) {
            const size_t from = cards[n].links[i].from;
            if (spots[from].row >= spots[n].row)
                spots[n].row = spots[from].row + 1;
        }
    for (size_t n = count; n-- > 0;) {
        if (first_reader[n])
            spots[n].row = first_reader[n] - 1;
        for (size_t i = 0; i < cards[n].link_count; i++) {
            const size_t from = cards[n].links[i].from;
            if (!first_reader[from] || spots[n].row < first_reader[from])
                first_reader[from] = spots[n].row;
        }
    }
}

static int by_row_then_x(const void *a, const void *b)
{
    const spot *p = *(spot *const *)a, *q = *(spot *const *)b;
    if (p->row != q->row)
        return p->row < q->row ? -1 : 1;
    return p->x != q->x ? (p->x < q->x ? -1 : 1) : (p->index < q->index ? -1 : 1);
}

/* Row by row, each node goes as nearly under its inputs as its left neighbor allows. */
static void choose_columns(const card *cards, spot *spots, size_t count)
{
    spot **order = NEW_ARRAY(spot *, count);
    for (size_t n = 0; n < count; n++) {
        spots[n].index = n;
        order[n] = &spots[n];
    }
    qsort(order, count, sizeof(spot *), by_row_then_x);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && order[end]->row == order[first]->row; end++) {
            const card *one = &cards[order[end]->index];
            order[end]->x = one->link_count ? spots[one->links->from].x : 1e9;
        }
        qsort(order + first, end - first, sizeof(spot *), by_row_then_x);
        for (size_t i = first; i < end; i++) {
            const double next_free = i > first ? order[i - 1]->x + 1 : 0;
            order[i]->x = order[i]->x == 1e9 || order[i]->x < next_free ? next_free : order[i]->x;
        }
    }
}

/* The end of a long text, cut between characters. */
static const char *label(const char *string)
{
    if (strlen(string) <= LONGEST_LABEL)
        return for_markup(string);
    string += strlen(string) - LONGEST_LABEL + 1;
    while ((*string & 0xc0) == 0x80)
        string++;
    return format("\u2026%s", for_markup(string));
}

static void add_edges(text *html, const card *cards, size_t n, const spot *spots)
{
    for (size_t i = 0; i < cards[n].link_count; i++) {
        const card_link *link = &cards[n].links[i];
        const spot *from = &spots[link->from], *to = &spots[n];
        const double x0 = from->x * PITCH_X + CARD_WIDTH / 2.0,
                     x1 = to->x * PITCH_X +
                          CARD_WIDTH * (double)(i + 1) / (double)(cards[n].link_count + 1);
        const int32_t y0 = from->row * PITCH_Y + CARD_HEIGHT, y1 = to->row * PITCH_Y;
        /* An edge that skips rows runs down the gap beside its source, where no card hides it. */
        const double lane = from->x * PITCH_X + CARD_WIDTH + 6 + 4 * (from->row % 4);
        const char *detour = to->row == from->row + 1
                                 ? format("C%.0f %d", x0, y0 + 30)
                                 : format("Q%.0f %d %.0f %dV%dC%.0f %d", lane, y0 + 10, lane,
                                          y0 + 48, y1 - 56, lane, y1 - 24);
        text_add(html,
                 "<path d=\"M%.0f %d%s %.0f %d %.0f %d\"><title>%s.%s \u2192 "
                 "%s</title></path><text class=\"port\" x=\"%.0f\" y=\"%d\">%s</text>\n",
                 x0, y0, detour, x1, y1 - 30, x1, y1, for_markup(cards[link->from].id),
                 for_markup(link->port), for_markup(link->attribute), x1 + 4, y1 - 4,
                 for_markup(link->attribute));
    }
}

static void add_card(text *html, const card *one, const spot *at)
{
    text_add(html,
             "<g class=\"node\" transform=\"translate(%.0f %d)\"><title>%s, %s</title><rect "
             "width=\"%d\" height=\"%d\" rx=\"6\"/>\n",
             at->x * PITCH_X, at->row * PITCH_Y, for_markup(one->id), for_markup(one->written_at),
             CARD_WIDTH, CARD_HEIGHT);
    text_add(html,
             "<text class=\"id\" x=\"8\" y=\"18\">%s</text><text x=\"8\" y=\"36\">%s</text><text "
             "x=\"160\" y=\"36\" text-anchor=\"end\">%s</text>\n",
             label(one->id), label(one->type), one->time ? one->time : "not run");
    if (one->picture)
        text_add(html, "<image x=\"8\" y=\"44\" width=\"%d\" height=\"%d\" href=\"%s\"/>\n",
                 PICTURE, PICTURE, one->picture);
    text_add(html, "<text x=\"8\" y=\"215\">%s</text></g>\n", label(one->facts));
}

void add_diagram(text *html, const card *cards, size_t count)
{
    spot *spots = NEW_ARRAY(spot, count);
    choose_rows(cards, spots, count);
    choose_columns(cards, spots, count);
    double width = 0, height = 0;
    for (size_t n = 0; n < count; n++) {
        width = spots[n].x * PITCH_X > width ? spots[n].x * PITCH_X : width;
        height = spots[n].row * PITCH_Y > height ? spots[n].row * PITCH_Y : height;
    }
    width += CARD_WIDTH + 2;
    height += CARD_HEIGHT + 2;
    text_add(html, "<svg width=\"%.0f\" height=\"%.0f\" viewBox=\"-1 -1 %.0f %.0f\">\n", width,
             height, width, height);
    for (size_t n = 0; n < count; n++)
        add_edges(html, cards, n, spots);
    for (size_t n = 0; n < count; n++)
        add_card(html, &cards[n], &spots[n]);
    text_add(html, "</svg>\n");
}
