/* orograph report: one HTML file with a picture of every node and a 3D view of the result. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"
#include "cli/probe.h"
#include "cli/report/diagram.h"
#include "cli/report/thumbnail.h"
#include "cli/workspace.h"
#include "engine/signals.h"
#include "engine/staging.h"
#include "graph/literal.h"

#include <inttypes.h>
#include <math.h>

enum {
    CARD_PIXELS = 160,
    ORBIT_PIXELS = 385,
    SEED_PIXELS = 256,
    MOST_CARDS = 2000,
    MOST_SEEDS = 1000,
    LARGEST_PICTURE = 4 << 20
};

static const char head[] =
#include "core/cli/report/head.html.inc"
    ;
static const char orbit_script[] =
#include "core/cli/report/orbit.js.inc"
    ;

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

/* NULL if the file is too large to embed. */
static const char *picture_address(const options *given, const char *file)
{
    text bytes = {0}, address = {0};
    if (!read_file(path_join(given->run.out_folder, file), LARGEST_PICTURE, &bytes))
        return NULL;
    text_add(&address, "data:image/png;base64,");
    add_base64(&address, (const unsigned char *)bytes.bytes, bytes.length);
    return address.bytes;
}

static thumbnail *add_thumbnail(graph *to, graph_node *of, int32_t side)
{
    thumbnail *wanted = NEW(thumbnail);
    *wanted = (thumbnail){.file = format(".thumbnails/%zu.png", to->nodes.count),
                          .side = side,
                          .keeps_heights = side == ORBIT_PIXELS};
    add_probe(to, of, 0, &thumbnail_probe, wanted);
    return wanted;
}

static bool gives_heights(const step *one)
{
    return one->result_count && one->results->port.type == ORO_HEIGHTMAP &&
           one->results->port.kind == ORO_KIND_HEIGHT;
}

/* The heights that the graph is for: the last that a writer reads, or else the last of all.
 * Gives their node's index, or the count of nodes. */
static size_t find_result(const engine *run)
{
    const size_t count = run->graph->nodes.count;
    size_t written = count, any = count;
    for (size_t n = 0; n < count; n++) {
        const step *one = run->of_node[n];
        const edge *in = is_writer(one) && one->node.in_count ? one->origin->inputs.items : NULL;
        if (in && in->from && in->port == 0 && gives_heights(run->of_node[in->from->index]) &&
            (written == count || in->from->index > written))
            written = in->from->index;
        any = gives_heights(one) ? n : any;
    }
    return written < count ? written : any;
}

static graph *load_again(const options *given)
{
    graph *loaded = load_graph(&given->load);
    if (error_count())
        quit(EXIT_INVALID);
    return loaded;
}

static engine *compute(const graph *probed, const run_options *chosen)
{
    engine *run = engine_prepare(probed, chosen);
    if (error_count())
        quit(EXIT_INVALID);
    engine_select(run, false);
    engine_run(run);
    commit_staged_files();
    return run;
}

/* A writer shows the picture that it wrote, or else what it read. */
static void fill_writer_card(card *own, const card *cards, const options *given, const step *writer)
{
    const output_file *file = writer->files_written.count ? writer->files_written.items[0] : NULL;
    const graph_node *from = writer->node.in_count ? writer->origin->inputs.items[0].from : NULL;
    own->facts = file ? file->name : "";
    if (file && file->is_ours && ends_with(file->name, ".png") && file->low == file->high)
        own->picture = picture_address(given, file->name);
    if (!own->picture && from)
        own->picture = cards[from->index].picture;
}

static void add_cards(text *html, const options *given, const engine *run,
                      thumbnail *const *thumbnails, size_t count)
{
    card *cards = NEW_ARRAY(card, count);
    for (size_t n = 0; n < count; n++) {
        const step *one = run->of_node[n];
        const double milliseconds = (double)one->nanoseconds / 1e6;
        cards[n] =
            (card){one->origin, NULL, "",
                   one->is_needed ? format("%.*f ms", milliseconds < 10, milliseconds) : "not run"};
        if (thumbnails[n]) {
            cards[n].picture = picture_address(given, thumbnails[n]->file);
            cards[n].facts = thumbnails[n]->facts;
        } else {
            fill_writer_card(&cards[n], cards, given, one);
        }
    }
    text_add(html, "<h2>Nodes</h2>\n<p class=\"hint\">Each card has a node's id, type and time, "
                   "and its first output with the range.</p>\n<div class=\"diagram\">\n");
    add_diagram(html, cards, count);
    text_add(html, "</div>\n");
}

static void add_orbit(text *html, const thumbnail *shown, const char *id)
{
    const oro_grid *grid = &shown->grid;
    const int64_t count = grid->width * grid->height;
    const double range = (double)shown->high - shown->low;
    unsigned char *bytes = NEW_ARRAY(unsigned char, 2 * count);
    for (int64_t i = 0; i < count && range > 0; i++) {
        const long level = lround(((double)shown->heights[i] - shown->low) / range * 65535);
        bytes[2 * i] = (unsigned char)(level & 255);
        bytes[2 * i + 1] = (unsigned char)(level >> 8);
    }
    text_add(html,
             "<h2>%s</h2>\n<canvas id=\"orbit\" data-columns=\"%" PRId64 "\" data-rows=\"%" PRId64
             "\" data-relief=\"%g\" data-heights=\"",
             for_markup(id), grid->width, grid->height,
             range / (grid->spacing * (ORBIT_PIXELS - 1)));
    add_base64(html, bytes, (size_t)(2 * count));
    text_add(html,
             "\"></canvas>\n<p class=\"hint\">Drag to orbit, and scroll to zoom. Heights are to "
             "scale.</p>\n<script>\n%s</script>\n",
             orbit_script);
}

static void add_heading(text *html, const options *given, const graph *loaded)
{
    const char *name = for_markup(path_name(given->load.file)),
               *doc = attribute_of(loaded->root, "doc");
    const oro_grid *world = &loaded->world;
    text_add(html, "%s<title>%s</title>\n<h1>%s</h1>\n<p>%s</p>\n", head, name, name,
             for_markup(doc ? doc : ""));
    text_add(html,
             "<table>\n<tr><td>world<td>%" PRId64 " \u00d7 %" PRId64
             " samples, %g m apart; seed %" PRId64 "\n",
             world->width, world->height, world->spacing, (int64_t)loaded->seed);
    for (size_t i = 0; i < loaded->params.count; i++)
        text_add(html, "<tr><td><code>%s</code><td>%s\n", for_markup(loaded->params.items[i].name),
                 for_markup(loaded->params.items[i].value));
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
        die(EXIT_USAGE, "--seeds needs a range like 1..20, of at most %d seeds, not \"%s\"",
            MOST_SEEDS, typed);
    *count = last - *first + 1;
}

static void add_contact_sheet(text *html, options *given, size_t shown, int64_t first,
                              int64_t count)
{
    run_options chosen = given->run;
    chosen.only = (string_list){0};
    chosen.caches_everything = false;
    APPEND(chosen.only, "(probe)");
    text_add(html, "<h2>Seeds</h2>\n<div class=\"seeds\">\n");
    for (int64_t i = 0; i < count; i++) {
        given->load.seed = format("%" PRId64, first + i);
        graph *loaded = load_again(given);
        if (shown >= loaded->nodes.count)
            die(EXIT_INVALID, "--seeds needs a graph that makes a heightmap");
        const thumbnail *picture = add_thumbnail(loaded, loaded->nodes.items[shown], SEED_PIXELS);
        compute(loaded, &chosen);
        text_add(html,
                 "<figure><img alt=\"\" src=\"%s\"><figcaption>seed %s: %s</figcaption></figure>\n",
                 picture_address(given, picture->file), given->load.seed, picture->facts);
    }
    text_add(html, "</div>\n");
}

/* Tiles could fill a disk, and show nothing that the rest does not. */
static void select_all_but_tiles(const engine *checked, run_options *chosen)
{
    for (size_t n = 0; n < checked->steps.count; n++) {
        const step *one = checked->steps.items[n];
        if (one->files_written.count && !one->tile_count)
            APPEND(chosen->only, one->origin->id);
    }
    APPEND(chosen->only, "(probe)");
}

exit_status report_command(options *given)
{
    int64_t first_seed = 0, seed_count = 0;
    if (!given->output)
        die(EXIT_USAGE, "report needs -o FILE.html");
    if (given->seeds)
        parse_seeds(given->seeds, &first_seed, &seed_count);
    catch_interruptions();
    given->run.out_folder = make_workspace(path_folder(given->output));
    given->run.measures_time = given->run.caches_everything = true;
    const engine *checked = open_engine(given);
    check_not_an_input(checked, "-o", given->output);
    const size_t count = checked->graph->nodes.count, shown = find_result(checked);
    if (count == 0 || count > MOST_CARDS)
        die(EXIT_INVALID, "a report shows 1 to %d nodes, and this graph has %zu", MOST_CARDS,
            count);
    select_all_but_tiles(checked, &given->run);

    /* The warnings have been given once. */
    set_verbosity(QUIET);
    graph *loaded = load_again(given);
    thumbnail **thumbnails = NEW_ARRAY(thumbnail *, count);
    for (size_t n = 0; n < count; n++)
        if (loaded->nodes.items[n]->type->outputs.count)
            thumbnails[n] = add_thumbnail(loaded, loaded->nodes.items[n], CARD_PIXELS);
    const thumbnail *view =
        shown < count ? add_thumbnail(loaded, loaded->nodes.items[shown], ORBIT_PIXELS) : NULL;
    given->run.only.count -= loaded->nodes.count == count;
    const engine *run = compute(loaded, &given->run);

    text html = {0};
    add_heading(&html, given, loaded);
    if (view)
        add_orbit(&html, view, loaded->nodes.items[shown]->id);
    add_cards(&html, given, run, thumbnails, count);
    if (seed_count)
        add_contact_sheet(&html, given, shown < count ? shown : SIZE_MAX, first_seed, seed_count);
    text_add(&html, "</html>\n");
    remove_workspace();
    stage_text(given->output, &html);
    commit_staged_files();
    return EXIT_DONE;
}
