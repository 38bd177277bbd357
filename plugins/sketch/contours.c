/* Lines of equal height, by marching squares. Tiles of the map give loose pieces, which are then
 * joined where they cross the same side of a cell at the same level. */
#include <orograph/kit/paths.h>
#include <orograph/kit/segment.h>
#include <orograph/math.h>

enum { TILE = 256 /* cells */, MOST_PIECES = 100000000, MOST_LEVELS_A_CELL = 10000 };

/* A contour's way across one cell, with the higher ground on its left. z is its level. */
typedef struct {
    oro_point from, to;
    int64_t entry, exit; /* the sides that it crosses, numbered over the whole map */
} piece;

typedef struct {
    double interval, base;
    oro_numbers levels;

    ARRAY(piece) pieces;
} contours;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD, .doc = "The ground."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc = "The lines, with their level as z and the higher ground on their left. Each "
                      "is closed, or ends at the map's edges."),
    ORO_DOUBLE(contours, interval, NULL, .min = "1e-6", .unit = "m", .slider = "1 500",
               .doc = "From one level to the next. Default: 100, unless \"levels\" is given."),
    ORO_DOUBLE(contours, base, "0", .unit = "m", .doc = "One of the levels that `interval` gives."),
    ORO_NUMBERS(contours, levels, NULL, .unit = "m",
                .doc = "The only heights to trace, rising: \"0\" gives the coast."),
};

static void contours_prepare(void *self, oro_node *node)
{
    contours *c = self;
    if (c->levels.count && oro_given(c->interval))
        oro_fail(node, "give \"interval\" or \"levels\", but not both");
    for (int64_t k = 1; k < c->levels.count; k++)
        if (c->levels.values[k] <= c->levels.values[k - 1])
            oro_fail(node, "\"levels\" must rise, but %g follows %g", c->levels.values[k],
                     c->levels.values[k - 1]);
    if (!oro_given(c->interval))
        c->interval = 100;
    node->memory_advice = "give a larger \"interval\"";
}

static double level_at(const contours *c, double number)
{
    return c->levels.count ? c->levels.values[(int64_t)number] : c->base + number * c->interval;
}

/* For each sample, the number of the highest level that is not above it. */
static void find_bands(const contours *c, const float *heights, int32_t count,
                       double *restrict bands)
{
    const double base = c->base, interval = c->interval;
    for (int32_t i = 0; i < count; i++)
        bands[i] = c->levels.count ? -1 : oro_floor((heights[i] - base) / interval);
    for (int64_t k = 0; k < c->levels.count; k++)
        for (int32_t i = 0; i < count; i++)
            bands[i] += heights[i] >= c->levels.values[k];
}

/* Corners run clockwise from the north-west, and side k from corner k to the next. */
typedef struct {
    const oro_grid *grid;
    int64_t x, y;
    double heights[4], bands[4];
} cell;

static const int32_t corner_x[] = {0, 1, 1, 0}, corner_y[] = {0, 0, 1, 1};

/* The end of a side that is farther north or west. Both of its cells measure from there. */
static const int32_t side_start[] = {0, 1, 3, 0}, side_end[] = {1, 2, 2, 3};

static int64_t side_number(const cell *at, int32_t side)
{
    const int32_t start = side_start[side];
    return 2 * ((at->y + corner_y[start]) * at->grid->width + at->x + corner_x[start]) + side % 2;
}

static oro_point crossing(const cell *at, int32_t side, double level)
{
    const int32_t a = side_start[side], b = side_end[side];
    const double t = oro_clamp((level - at->heights[a]) / (at->heights[b] - at->heights[a]), 0, 1);
    return (oro_point){oro_mix(oro_grid_x(at->grid, at->x + corner_x[a]),
                               oro_grid_x(at->grid, at->x + corner_x[b]), t),
                       oro_mix(oro_grid_y(at->grid, at->y + corner_y[a]),
                               oro_grid_y(at->grid, at->y + corner_y[b]), t),
                       level};
}

/* At a saddle the mean of the corners decides whether the high ones are joined. */
static void cross_cell(contours *c, oro_node *node, const cell *at, double number)
{
    const double level = level_at(c, number);
    const double mean = (at->heights[0] + at->heights[1] + at->heights[2] + at->heights[3]) / 4;
    const int32_t turn = mean >= level ? 3 : 1;
    for (int32_t entry = 0; entry < 4; entry++) {
        if (at->bands[entry] >= number || at->bands[(entry + 1) % 4] < number)
            continue;
        int32_t exit = (entry + turn) % 4;
        while (at->bands[exit] < number || at->bands[(exit + 1) % 4] >= number)
            exit = (exit + turn) % 4;
        ARRAY_PUSH(node, &c->pieces,
                   (piece){crossing(at, entry, level), crossing(at, exit, level),
                           side_number(at, entry), side_number(at, exit)});
    }
}

static void trace_cell(contours *c, oro_node *node, const cell *at)
{
    const double *b = at->bands;
    const double low = oro_min(oro_min(b[0], b[1]), oro_min(b[2], b[3]));
    const double high = oro_max(oro_max(b[0], b[1]), oro_max(b[2], b[3]));
    if (c->pieces.count > MOST_PIECES || high - low > MOST_LEVELS_A_CELL ||
        oro_max(-low, high) > 1e15)
        oro_fail(node, "the contours would have too many points; give a larger \"interval\"");
    for (int32_t k = 1; k <= high - low; k++)
        cross_cell(c, node, at, low + k);
}

static int64_t tiles_along(int64_t samples)
{
    return (samples - 1 + TILE - 1) / TILE;
}

static void trace_tile(oro_node *node, void *context, int64_t tile)
{
    contours *c = context;
    const oro_grid *grid = &node->in[0]->grid;
    oro_rect rect = {tile % tiles_along(grid->width) * TILE, tile / tiles_along(grid->width) * TILE,
                     0, 0};
    const int32_t width = rect.width = (int32_t)oro_clampi(grid->width - rect.x, 2, TILE + 1);
    rect.height = (int32_t)oro_clampi(grid->height - rect.y, 2, TILE + 1);
    const oro_view ground = oro_read(node, 0, rect);
    double *bands = oro_scratch(node, (int64_t)width * rect.height, sizeof *bands);
    for (int64_t y = 0; y < rect.height; y++)
        find_bands(c, oro_view_row(&ground, 0, y), width, bands + y * width);

    oro_take_turn(node);
    for (int64_t y = 0; y + 1 < rect.height; y++) {
        const float *north = oro_view_row(&ground, 0, y), *south = north + ground.stride;
        const double *upper = bands + y * width, *lower = upper + width;
        for (int32_t x = 0; x + 1 < width; x++)
            if (upper[x] != upper[x + 1] || upper[x] != lower[x] || upper[x] != lower[x + 1])
                trace_cell(c, node,
                           &(cell){grid,
                                   rect.x + x,
                                   rect.y + y,
                                   {north[x], north[x + 1], south[x + 1], south[x]},
                                   {upper[x], upper[x + 1], lower[x + 1], lower[x]}});
    }
}

/* For each piece the one that follows it, or -1. */
static int32_t *link_pieces(oro_node *node, const piece *pieces, int32_t count)
{
    const uint64_t slots = 2 * (uint64_t)count + 1;
    int32_t *table = oro_alloc(node, (int64_t)slots, sizeof *table); /* a piece's number + 1 */
    for (int32_t i = 0; i < count; i++) {
        uint64_t slot = oro_hash(oro_bits(pieces[i].from.z), pieces[i].entry) % slots;
        while (table[slot])
            slot = (slot + 1) % slots;
        table[slot] = i + 1;
        if (i % 65536 == 0)
            oro_progress(node, 0.7);
    }
    int32_t *next = oro_alloc(node, count, sizeof *next);
    for (int32_t i = 0; i < count; i++) {
        uint64_t slot = oro_hash(oro_bits(pieces[i].to.z), pieces[i].exit) % slots;
        while (table[slot] && (pieces[table[slot] - 1].entry != pieces[i].exit ||
                               pieces[table[slot] - 1].from.z != pieces[i].to.z))
            slot = (slot + 1) % slots;
        next[i] = table[slot] - 1;
        if (i % 65536 == 0)
            oro_progress(node, 0.8);
    }
    oro_release(node, table);
    return next;
}

enum { PIECE_STARTS_A_LINE, PIECE_FOLLOWS, PIECE_DRAWN };

static void draw_line(paths_builder *lines, const piece *pieces, const int32_t *next,
                      uint8_t *states, int32_t first)
{
    paths_add(lines, pieces[first].from, 0);
    for (int32_t i = first; i >= 0 && states[i] != PIECE_DRAWN; i = next[i]) {
        states[i] = PIECE_DRAWN;
        if (!same_place(pieces[i].from, pieces[i].to))
            paths_add(lines, pieces[i].to, 0);
    }
    paths_end(lines, ORO_PATH_OUTLINE);
    oro_progress(lines->node, 0.9);
}

static void contours_build(void *self, oro_node *node)
{
    contours *c = self;
    const oro_grid *grid = &node->in[0]->grid;
    oro_parallel(node, tiles_along(grid->width) * tiles_along(grid->height), trace_tile, c);
    const int32_t count = (int32_t)c->pieces.count;
    const int32_t *next = link_pieces(node, c->pieces.items, count);
    uint8_t *states = oro_alloc(node, count, sizeof *states);
    for (int32_t i = 0; i < count; i++)
        if (next[i] >= 0)
            states[next[i]] = PIECE_FOLLOWS;

    /* Once the lines from edge to edge are drawn, only rings are left. */
    paths_builder lines = {.node = node};
    for (int32_t state = PIECE_STARTS_A_LINE; state <= PIECE_FOLLOWS; state++)
        for (int32_t i = 0; i < count; i++)
            if (states[i] == state)
                draw_line(&lines, c->pieces.items, next, states, i);
    node->out[0]->geometry = paths_finish(&lines);
    oro_release(node, c->pieces.items);
    oro_release(node, next);
    oro_release(node, states);
}

const oro_node_type contours_node = ORO_NODE(
    contours, attrs, .name = "contours", .prepare = contours_prepare, .build = contours_build,
    .doc = "Traces lines of equal height, for maps, coasts and outlines.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"600\" offset=\"600\" "
               "gain=\"0.4\"/>\n"
               "<contours id=\"lines\" in=\"hills\" interval=\"50\"/>\n"
               "<preview in=\"hills\" paths=\"lines\" palette=\"atlas\" file=\"example.png\"/>");
