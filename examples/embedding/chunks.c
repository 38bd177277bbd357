/* Serves chunks of an endless world, as a game's server would.
 *
 *     chunks GRAPH PORT
 *
 * Each line "X Y" on standard input is answered with 65 x 65 floats on standard output. Neighbors
 * share their edge. */
#include <inttypes.h>
#include <orograph/orograph.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 64, SIDE = CELLS + 1, FARTHEST_CHUNK = 1 << 24 };

static void print_diagnostic(void *user, const orograph_diagnostic *told)
{
    (void)user;
    if (told->place.file)
        fprintf(stderr, "%s:%" PRId32 ": ", told->place.file, told->place.line);
    fprintf(stderr, "%s\n", told->message);
}

static orograph_status serve(orograph_graph *graph, const char *port)
{
    static float heights[SIDE * SIDE];
    orograph_status status = orograph_check(graph);
    for (char line[64], *rest; status == OROGRAPH_OK && fgets(line, sizeof line, stdin);) {
        const int64_t x = strtoll(line, &rest, 10), y = strtoll(rest, NULL, 10);
        const oro_rect window = {oro_clampi(x, -FARTHEST_CHUNK, FARTHEST_CHUNK) * CELLS,
                                 oro_clampi(y, -FARTHEST_CHUNK, FARTHEST_CHUNK) * CELLS, SIDE,
                                 SIDE};
        const oro_view into = {.data = heights, .stride = SIDE};
        status = orograph_read(graph, port, NULL, &window, &into, 1);
        if (status == OROGRAPH_OK &&
            (fwrite(heights, sizeof heights, 1, stdout) != 1 || fflush(stdout)))
            status = OROGRAPH_FAILED;
    }
    return status;
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: chunks GRAPH PORT\n", stderr);
        return OROGRAPH_MISUSE;
    }
    const orograph_observer observer = {.size = sizeof observer, .diagnostic = print_diagnostic};
    const orograph_options options = {
        .size = sizeof options, .memory = 256 << 20, .observer = &observer};
    orograph_context *context;
    orograph_status status = orograph_context_open(&options, &context);
    if (status == OROGRAPH_OK) {
        orograph_graph *graph = orograph_graph_open(context, arguments[1]);
        status = graph ? serve(graph, arguments[2]) : OROGRAPH_FAILED;
        orograph_graph_close(graph);
    }
    orograph_context_close(context);
    return status;
}
