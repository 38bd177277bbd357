/* orograph report: one HTML file with a picture of every node and a 3D view of the result. */
#include "base/literal.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"
#include "cli/report/diagram.h"
#include "cli/report/embed.h"
#include "cli/report/result.h"
#include "cli/workspace.h"

#include <inttypes.h>
#include <math.h>

enum {
    CARD_PIXELS = 160,
    ORBIT_PIXELS = 385,
    MAP_PIXELS = 1025,
    SEED_PIXELS = 256,
    MOST_CARDS = 2000,
    MOST_SEEDS = 1000
};

static const char head[] =
#include "cli/report/head.html.inc"
    ;
static const char orbit_script[] =
#include "cli/report/orbit.js.inc"
    ;

typedef struct {
    orograph_context *context;
    orograph_graph *graph;
    const char *workspace;
    card *cards;
    size_t count;
} reporter;

/* Tiles could fill a disk, and show nothing that the rest does not. Nor does a writer that cannot
 * take this grid stand in the way. */
static void choose_writers(orograph_graph *graph)
{
    const orograph_outline *outline;
    string_list writers = {0};
    orograph_observe(graph, NULL);
    orograph_inspect(graph, &outline);
    for (const orograph_node *const *node = outline ? outline->nodes : NULL; node && *node; node++)
        if ((*node)->is_sound && *(*node)->files && !(*node)->tile_count)
            APPEND(writers, format("%s", (*node)->id));
    const orograph_observer observer = console_observer();
    orograph_observe(graph, &observer);
    require(orograph_set_writers(graph, TERMINATED(writers)));
}

static void note_times(reporter *own)
{
    const orograph_node *const *nodes = outline_of(own->graph)->nodes;
    for (size_t n = 0; n < own->count; n++) {
        const double milliseconds = nodes[n]->seconds * 1e3;
        if (!own->cards[n].time && nodes[n]->work != OROGRAPH_NOT_NEEDED)
            own->cards[n].time = format("%.*f ms", milliseconds < 10, milliseconds);
    }
}

/* A writer shows the picture that it wrote, or else what it read. */
static void fill_writer_card(reporter *own, card *filled, const orograph_node *writer)
{
    filled->facts = *writer->files ? format("%s", *writer->files) : "";
    if (*writer->files)
        filled->picture = embed_file(path_join(own->workspace, *writer->files));
    if (!filled->picture && filled->link_count)
        filled->picture = own->cards[filled->links->from].picture;
}

static void fill_cards(reporter *own)
{
    const orograph_write_options into = {.size = sizeof into, .folder = own->workspace};
    require(orograph_write(own->graph, &into, NULL));
    note_times(own);
    for (size_t n = 0; n < own->count; n++) {
        card *filled = &own->cards[n];
        const orograph_node *node = outline_of(own->graph)->nodes[n];
        if (!*node->ports) {
            fill_writer_card(own, filled, node);
            continue;
        }
        const thumbnail drawn = draw_thumbnail(own->graph, filled->id, CARD_PIXELS);
        filled->picture = embed_canvas(own->context, &drawn.picture, own->workspace);
        filled->facts = drawn.facts;
        note_times(own);
    }
}

static void add_cards(text *html, const reporter *own)
{
    text_add(html, "<h2>Nodes</h2>\n<p class=\"hint\">Each card has a node's id, type and time, "
                   "and its first output with the range.</p>\n<div class=\"diagram\">\n");
    add_diagram(html, own->cards, own->count);
    text_add(html, "</div>\n");
}

/* The map of the result, draped over its heights and its sea. */
static void add_orbit(text *html, const reporter *own, const char *port)
{
    const thumbnail shown = draw_thumbnail(own->graph, port, ORBIT_PIXELS);
    const oro_grid *grid = &shown.picture.grid;
    const int64_t count = grid->width * grid->height;
    const double low = fmax(shown.low, sea_level_of(own->graph, &shown)),
                 range = fmax(shown.high - low, 0);
    unsigned char *bytes = NEW_ARRAY(unsigned char, 2 * count);
    for (int64_t i = 0; i < count && range > 0; i++) {
        const long level = lround(fmax(shown.samples[i] - low, 0) / range * 65535);
        bytes[2 * i] = (unsigned char)(level & 255);
        bytes[2 * i + 1] = (unsigned char)(level >> 8);
    }
    text_add(html,
             "<h2>%s</h2>\n<img id=\"map\" hidden alt=\"\" src=\"%s\">\n<canvas id=\"orbit\" "
             "data-columns=\"%" PRId64 "\" data-rows=\"%" PRId64
             "\" data-relief=\"%g\" data-heights=\"",
             for_markup(port), embed_result(own->graph, own->workspace), grid->width, grid->height,
             range / (grid->spacing * (ORBIT_PIXELS - 1)));
    add_base64(html, bytes, (size_t)(2 * count));
    text_add(html,
             "\"></canvas>\n<p class=\"hint\">Drag to orbit, and scroll to zoom. Heights are to "
             "scale.</p>\n<script>\n%s</script>\n",
             orbit_script);
}

static void add_heading(text *html, const options *given, const orograph_outline *loaded)
{
    const char *name = for_markup(path_name(given->words.items[0])), *doc = loaded->doc;
    const oro_grid *world = &loaded->world;
    text_add(html, "%s<title>%s</title>\n<h1>%s</h1>\n<p>%s</p>\n", head, name, name,
             for_markup(doc ? doc : ""));
    text_add(html,
             "<table>\n<tr><td>world<td>%" PRId64 " \u00d7 %" PRId64
             " samples, %g m apart; seed %" PRId64 "\n",
             world->width, world->height, world->spacing, (int64_t)loaded->seed);
    for (const orograph_param *const *param = loaded->params; *param; param++)
        text_add(html, "<tr><td><code>%s</code><td>%s\n", for_markup((*param)->declared->name),
                 for_markup((*param)->value));
    text_add(html, "</table>\n");
}

static void parse_seeds(const char *typed, int64_t *first, int64_t *count)
{
    static const oro_attr rules = {.role = ORO_ROLE_INT};
    const char *dots = strstr(typed, "..");
    int64_t last = 0;
    if (!dots || parse_integer(copy_bytes(typed, (size_t)(dots - typed)), &rules, first) ||
        parse_integer(dots + 2, &rules, &last) || last < *first ||
        (uint64_t)last - (uint64_t)*first >= MOST_SEEDS)
        die(OROGRAPH_MISUSE, "--seeds needs a range like 1..20, of at most %d seeds, not \"%s\"",
            MOST_SEEDS, typed);
    *count = last - *first + 1;
}

static void add_contact_sheet(text *html, const reporter *own, const char *file, int64_t first,
                              int64_t count)
{
    const char *shown = aim_at_result(own->graph, file, SEED_PIXELS);
    if (!shown)
        die(OROGRAPH_INVALID, "--seeds needs a graph that makes a heightmap");
    text_add(html, "<h2>Seeds</h2>\n<div class=\"seeds\">\n");
    for (int64_t i = 0; i < count; i++) {
        const char *seed = format("%" PRId64, first + i);
        require(orograph_set_seed(own->graph, seed));
        const thumbnail drawn = draw_thumbnail(own->graph, shown, SEED_PIXELS);
        text_add(html,
                 "<figure><img alt=\"\" src=\"%s\"><figcaption>seed %s: %s</figcaption></figure>\n",
                 embed_result(own->graph, own->workspace), seed, drawn.facts);
    }
    text_add(html, "</div>\n");
}

static reporter start_report(const options *given)
{
    static const oro_plugin *const linked[] = {&canvas_plugin, NULL};
    orograph_options chosen = context_options(given);
    chosen.memory_cache = 0;
    chosen.plugins = linked;
    reporter own = {.workspace = make_workspace(path_folder(given->output)),
                    .context = open_context(&chosen)};
    own.graph = open_graph(own.context, given);
    choose_writers(own.graph);
    const orograph_outline *outline = outline_of(own.graph);
    check_not_an_input(outline, "-o", given->output);
    while (outline->nodes[own.count] && !outline->nodes[own.count]->is_off)
        own.count++;
    if (own.count == 0 || own.count > MOST_CARDS)
        die(OROGRAPH_INVALID, "a report shows 1 to %d nodes, and this graph has %zu", MOST_CARDS,
            own.count);
    own.cards = blank_cards(outline->nodes, own.count);
    return own;
}

void report_command(options *given)
{
    int64_t first_seed = 0, seed_count = 0;
    if (!given->output)
        die(OROGRAPH_MISUSE, "report needs -o FILE.html");
    if (given->seeds)
        parse_seeds(given->seeds, &first_seed, &seed_count);
    catch_interruptions();
    reporter own = start_report(given);
    /* The warnings have been given once. */
    set_verbosity(QUIET);
    fill_cards(&own);

    text html = {0};
    add_heading(&html, given, outline_of(own.graph));
    const char *shown = aim_at_result(own.graph, given->words.items[0], MAP_PIXELS);
    if (shown)
        add_orbit(&html, &own, shown);
    add_cards(&html, &own);
    if (seed_count)
        add_contact_sheet(&html, &own, given->words.items[0], first_seed, seed_count);
    text_add(&html, "</html>\n");
    stage_text(own_files(), given->output, html.bytes);
    commit_staged_files(own_files());
}
