/* orograph report: one HTML file with a picture of every node and the result from all sides. */
#include "base/literal.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"
#include "cli/report/cards.h"
#include "cli/workspace.h"

#include <inttypes.h>

enum { VIEWS = 8, FIRST_HEADING = 30, MOST_CARDS = 2000, MOST_SEEDS = 1000 };
#define VIEW_SIZE "width=\"1000\" height=\"560\""
#define SEED_SIZE "width=\"256\""

static const char head[] =
#include "cli/report/head.html.inc"
    ;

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
    observe_on_console(graph);
    require(orograph_set_writers(graph, TERMINATED(writers)));
}

static size_t count_cards(const orograph_outline *outline)
{
    size_t count = 0;
    while (outline->nodes[count] && !outline->nodes[count]->is_off)
        count++;
    if (count == 0 || count > MOST_CARDS)
        die(OROGRAPH_INVALID, "a report shows 1 to %d nodes, and this graph has %zu", MOST_CARDS,
            count);
    return count;
}

static const char *address_of(const char *file)
{
    const char *address = embed_picture(file);
    return address ? address : "";
}

static void add_turntable(text *html, gallery *pictures)
{
    const char *files[VIEWS];
    for (int32_t k = 0; k < VIEWS; k++)
        files[k] = order_result(pictures, format("view=\"oblique\" heading=\"%d\" " VIEW_SIZE,
                                                 FIRST_HEADING + k * 360 / VIEWS));
    draw_pictures(pictures);
    text_add(html, "<h2>%s</h2>\n<div>\n", for_markup(pictures->result));
    for (int32_t k = 0; k < VIEWS; k++)
        text_add(html, "<img alt=\"\"%s src=\"%s\">\n", k ? " hidden" : "", address_of(files[k]));
    text_add(html,
             "<input type=\"range\" aria-label=\"Turn the view\" title=\"Turn the view\" "
             "value=\"0\" max=\"%d\" oninput=\"turn(this)\">\n</div>\n",
             VIEWS - 1);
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

static void add_contact_sheet(text *html, gallery *pictures, int64_t first, int64_t count)
{
    text_add(html, "<h2>Seeds</h2>\n<div class=\"sheet\">\n");
    for (int64_t i = 0; i < count; i++) {
        const char *seed = format("%" PRId64, first + i), *file = order_result(pictures, SEED_SIZE);
        require(orograph_set_seed(pictures->graph, seed));
        draw_pictures(pictures);
        text_add(html,
                 "<figure><img alt=\"\" src=\"%s\"><figcaption>seed %s: %s</figcaption></figure>\n",
                 address_of(file), seed, facts_of(pictures->graph, pictures->result));
    }
    text_add(html, "</div>\n");
}

void report_command(options *given)
{
    int64_t first_seed = 0, seed_count = 0;
    if (!given->output)
        die(OROGRAPH_MISUSE, "report needs -o FILE.html");
    if (given->seeds)
        parse_seeds(given->seeds, &first_seed, &seed_count);
    catch_interruptions();
    orograph_options chosen = context_options(given);
    chosen.memory_cache = 0;
    orograph_graph *graph = open_graph(open_context(&chosen), given);
    choose_writers(graph);
    check_not_an_input(outline_of(graph), "-o", given->output);
    const size_t count = count_cards(outline_of(graph));
    gallery pictures =
        open_gallery(graph, given->words.items[0], make_workspace(path_folder(given->output)));
    if (seed_count && !pictures.result)
        die(OROGRAPH_INVALID, "--seeds needs a graph that makes a heightmap");
    text html = {0};
    add_heading(&html, given, outline_of(graph));

    const orograph_write_options into = {.size = sizeof into, .folder = pictures.workspace};
    require(orograph_write(graph, &into, NULL));
    heed_warnings(given, OROGRAPH_FAILED);
    /* Each further call would tell the same warnings again. */
    set_verbosity(QUIET);
    const char *cards = cards_of(&pictures, count);
    if (pictures.result)
        add_turntable(&html, &pictures);
    text_add(&html, "<h2>Nodes</h2>\n<div class=\"sheet\">\n%s</div>\n", cards);
    if (seed_count)
        add_contact_sheet(&html, &pictures, first_seed, seed_count);
    text_add(&html, "</html>\n");
    stage_text(own_files(), given->output, html.bytes);
    commit_staged_files(own_files());
}
