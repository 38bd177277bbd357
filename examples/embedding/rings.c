/* Streams an endless world around a moving point, as a game would: fine nearby, and in rings of
 * ever coarser chunks out to the horizon.
 *
 *     rings GRAPH
 *
 * The graph has the heightmap "land", the mesh "ground" and the points "trees". Each line "X Y" on
 * standard input is the player's place in meters. It is answered with a line for each chunk that
 * goes or comes, where a game would hand that to its renderer, and then an empty line. */
#include <inttypes.h>
#include <orograph/orograph.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* A level is a square of chunks, less a hole of half its width that the next finer level fills. */
enum { LEVELS = 4, CHUNKS_ACROSS = 6, MOST_CHUNKS = LEVELS * CHUNKS_ACROSS * CHUNKS_ACROSS };
enum { CELLS = 64, SIDE = CELLS + 1, LEVELS_WITH_TREES = 2 };
static const double FARTHEST_METERS = 1e9;

typedef struct {
    int32_t level;
    int64_t x, y; /* in chunks of that level */
} chunk;

typedef struct {
    chunk items[MOST_CHUNKS];
    int32_t count;
} chunk_set;

static bool holds(const chunk_set *set, chunk one)
{
    for (const chunk *each = set->items; each < set->items + set->count; each++)
        if (each->level == one.level && each->x == one.x && each->y == one.y)
            return true;
    return false;
}

/* It is even, so that the square is made of whole chunks of the next coarser level. */
static int64_t first_chunk(double sample, int32_t level)
{
    const double pairs = sample / (double)(2 * CELLS << level);
    const int64_t rounded = (int64_t)pairs, below = rounded - ((double)rounded > pairs);
    return 2 * (below - 1);
}

static bool is_in_hole(int64_t place, double sample, int32_t level)
{
    const int64_t first = first_chunk(sample, level - 1) / 2;
    return place >= first && place < first + CHUNKS_ACROSS / 2;
}

/* The finest come first. */
static chunk_set rings_around(double column, double row)
{
    chunk_set rings = {.count = 0};
    for (int32_t level = 0; level < LEVELS; level++)
        for (int32_t i = 0; i < CHUNKS_ACROSS * CHUNKS_ACROSS; i++) {
            const chunk one = {level, first_chunk(column, level) + i % CHUNKS_ACROSS,
                               first_chunk(row, level) + i / CHUNKS_ACROSS};
            if (!level || !is_in_hole(one.x, column, level) || !is_in_hole(one.y, row, level))
                rings.items[rings.count++] = one;
        }
    return rings;
}

/* Geometry lasts until the graph's next call, so each piece is used before the next is read. */
static orograph_status bring_in(orograph_graph *graph, chunk one)
{
    static float heights[SIDE * SIDE];
    const oro_rect window = {one.x * CELLS, one.y * CELLS, SIDE, SIDE};
    const oro_view into = {.data = heights, .stride = SIDE};
    const void *geometry;
    orograph_status status = orograph_read_level(graph, "land", one.level, &window, &into, 1);
    if (status == OROGRAPH_OK)
        status = orograph_read_geometry_in(graph, "ground", one.level, &window, &geometry);
    if (status != OROGRAPH_OK)
        return status;
    const int64_t triangles = ((const oro_mesh *)geometry)->triangle_count;
    int64_t trees = 0;
    if (one.level < LEVELS_WITH_TREES) {
        /* On level 0, so that they stay where they are as the player comes nearer. */
        const int32_t step = 1 << one.level;
        const oro_rect fine = {window.x * step, window.y * step, CELLS * step + 1,
                               CELLS * step + 1};
        status = orograph_read_geometry_in(graph, "trees", 0, &fine, &geometry);
        if (status != OROGRAPH_OK)
            return status;
        trees = ((const oro_points *)geometry)->count;
    }
    printf("+ %" PRId32 " %" PRId64 " %" PRId64 " height %.9g triangles %" PRId64 " trees %" PRId64
           "\n",
           one.level, one.x, one.y, (double)heights[SIDE * SIDE / 2], triangles, trees);
    return OROGRAPH_OK;
}

static orograph_status move(orograph_graph *graph, const chunk_set *from, const chunk_set *to)
{
    orograph_status status = OROGRAPH_OK;
    for (const chunk *one = from->items; one < from->items + from->count; one++)
        if (!holds(to, *one))
            printf("- %" PRId32 " %" PRId64 " %" PRId64 "\n", one->level, one->x, one->y);
    for (const chunk *one = to->items; one < to->items + to->count && status == OROGRAPH_OK; one++)
        if (!holds(from, *one))
            status = bring_in(graph, *one);
    return status == OROGRAPH_OK && (puts("") < 0 || fflush(stdout)) ? OROGRAPH_FAILED : status;
}

static bool is_near(double meters)
{
    return meters >= -FARTHEST_METERS && meters <= FARTHEST_METERS;
}

static orograph_status follow(orograph_graph *graph)
{
    const orograph_port *land;
    orograph_status status = orograph_find_port(graph, "land", &land);
    if (status != OROGRAPH_OK)
        return status;
    const oro_grid grid = land->grid;
    chunk_set shown = {.count = 0};
    for (char line[128], *rest, *end; status == OROGRAPH_OK && fgets(line, sizeof line, stdin);) {
        const double x = strtod(line, &rest), y = strtod(rest, &end);
        if (end == rest || !is_near(x) || !is_near(y)) {
            fputs("a place is two numbers, each within 1e9 m\n", stderr);
            return OROGRAPH_MISUSE;
        }
        const chunk_set wanted =
            rings_around((x - grid.origin_x) / grid.spacing, (y - grid.origin_y) / grid.spacing);
        status = move(graph, &shown, &wanted);
        shown = wanted;
    }
    return status;
}

static void print_diagnostic(void *user, const orograph_diagnostic *told)
{
    (void)user;
    fprintf(stderr, "%s: %s\n", told->node ? told->node : "rings", told->message);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: rings GRAPH\n", stderr);
        return OROGRAPH_MISUSE;
    }
    const orograph_observer observer = {.size = sizeof observer, .diagnostic = print_diagnostic};
    const orograph_options options = {
        .size = sizeof options, .memory = 256 << 20, .observer = &observer};
    orograph_context *context;
    orograph_status status = orograph_context_open(&options, &context);
    if (status == OROGRAPH_OK) {
        orograph_graph *graph = orograph_graph_open(context, arguments[1]);
        status = graph ? follow(graph) : OROGRAPH_FAILED;
        orograph_graph_close(graph);
    }
    orograph_context_close(context);
    return status;
}
