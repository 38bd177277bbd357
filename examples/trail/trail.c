/* The path of least cost between two points, on the kit. After Dijkstra, "A Note on Two Problems in
 * Connexion with Graphs" (1959). */
#include <orograph/kit/grid.h>
#include <orograph/kit/heap.h>
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>

typedef struct {
    double climb, width;
} trail;

enum { GROUND, ENDS, STEPS_PER_REPORT = 1 << 16 };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_WHOLE, .doc = "The ground."),
    ORO_INPUT("ends", ORO_POINTS, .doc = "Two points: where it starts and where it ends."),
    ORO_OUTPUT("paths", ORO_PATHS, .doc = "The trail."),
    ORO_DOUBLE(trail, climb, "100", .min = "0", .max = "1e6", .slider = "0 500",
               .doc = "A step costs its length, times 1 plus this times the square of its slope."),
    ORO_DOUBLE(trail, width, "4", .min = "0", .unit = "m", .doc = "Full width."),
};

typedef struct {
    const oro_grid *grid;
    const float *heights;
    double climb;
    double *costs;  /* by sample, of the cheapest way to the goal so far */
    int64_t *nexts; /* the sample that that way goes to */
    heap frontier;
} search;

static void try_neighbors(oro_node *node, search *ways, int64_t sample)
{
    const oro_grid *grid = ways->grid;
    const int64_t column = sample % grid->width, row = sample / grid->width;
    for (int64_t y = row - (row > 0); y <= row + 1 && y < grid->height; y++)
        for (int64_t x = column - (column > 0); x <= column + 1 && x < grid->width; x++) {
            const int64_t neighbor = y * grid->width + x;
            if (neighbor == sample)
                continue;
            const double length =
                plan_distance(grid_point(grid, sample), grid_point(grid, neighbor));
            const double slope = ((double)ways->heights[neighbor] - ways->heights[sample]) / length;
            const double cost = ways->costs[sample] + length * (1 + ways->climb * slope * slope);
            if (cost < ways->costs[neighbor]) {
                ways->costs[neighbor] = cost;
                ways->nexts[neighbor] = sample;
                heap_push(node, &ways->frontier, cost, neighbor);
            }
        }
}

static void search_back(oro_node *node, search *ways, int64_t goal, int64_t start)
{
    const int64_t count = ways->grid->width * ways->grid->height;
    ways->costs = oro_alloc(node, count, sizeof *ways->costs);
    ways->nexts = oro_alloc(node, count, sizeof *ways->nexts);
    for (int64_t i = 0; i < count; i++)
        ways->costs[i] = i == goal ? 0 : INFINITY;
    heap_push(node, &ways->frontier, 0, goal);
    for (int64_t done = 0; ways->frontier.count;) {
        const heap_entry nearest = heap_pop(&ways->frontier);
        if (nearest.item == start)
            return;
        if (nearest.key > ways->costs[nearest.item])
            continue;
        if (++done % STEPS_PER_REPORT == 0)
            oro_progress(node, (double)done / (double)count);
        try_neighbors(node, ways, nearest.item);
    }
}

static void trail_prepare(void *self, oro_node *node)
{
    (void)self;
    node->memory =
        (uint64_t)(node->grid.width * node->grid.height) * (sizeof(double) + sizeof(int64_t));
}

static void trail_build(void *self, oro_node *node)
{
    const trail *own = self;
    const oro_points *ends = node->in[ENDS]->geometry;
    if (ends->count != 2)
        oro_fail(node, "\"ends\" has %lld points, and needs two", (long long)ends->count);
    search ways = {.grid = &node->grid, .heights = node->in[GROUND]->samples, .climb = own->climb};
    const int64_t start = grid_nearest(ways.grid, ends->points[0]),
                  goal = grid_nearest(ways.grid, ends->points[1]);
    search_back(node, &ways, goal, start);

    paths_builder lines = {.node = node};
    for (int64_t sample = start;; sample = ways.nexts[sample]) {
        oro_point at = grid_point(ways.grid, sample);
        at.z = ways.heights[sample];
        paths_add(&lines, at, own->width);
        if (sample == goal)
            break;
    }
    paths_end(&lines, 0);
    node->out[0]->geometry = paths_finish(&lines);
}

static const oro_node_type trail_node = ORO_NODE(
    trail, attrs, .name = "acme.trail", .prepare = trail_prepare, .build = trail_build,
    .doc = "Finds the way of least effort between two points.",
    .example = "<perlin id='hills'/>\n<place id='huts' points='900 1200 7000 6500'/>\n"
               "<acme.trail id='way' in='hills' ends='huts'/>\n<write in='way' file='way.csv'/>");

ORO_NAMED_PLUGIN("acme", "1.2", &trail_node)
