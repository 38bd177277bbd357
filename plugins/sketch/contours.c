/* Lines of equal height, by marching squares. Tiles of the map give loose pieces, which are then
 * joined where they cross the same side of a cell at the same level. */
#include <orograph/kit/paths.h>
#include <orograph/kit/reach.h>
#include <orograph/kit/segment.h>

enum { TILE = 256 /* cells */, MOST_PIECES = 100000000, MOST_LEVELS_A_CELL = 10000 };

/* Of the cells that are traced at once. */
#define MOST_CELLS 0x1p34

/* A contour's way across one cell, with the higher ground on its left. z is its level. */
typedef struct {
    oro_point from, to;
    int64_t entry, exit; /* the sides that it crosses, numbered over the area */
} piece;

typedef struct {
    double interval, base;
    oro_numbers levels;

    oro_rect area;
    ARRAY(piece) pieces;
    /* Once the pieces look like too many, the tiles from this one on are first only counted. */
    int64_t first_counted, counted;
} contours;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD, .doc = "The ground."),
    ORO_OUTPUT("paths", ORO_PATHS,
               .doc = "The lines, with their level as z and the higher ground on their left. Each "
                      "is closed, or ends at the edge of the map or window."),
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
    node->out[0]->extent = ORO_EXTENT_AREA;
    node->memory_advice = c->levels.count ? "give fewer \"levels\"" : "give a larger \"interval\"";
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

static int64_t side_number(oro_rect area, const cell *at, int32_t side)
{
    const int32_t start = side_start[side];
    return 2 * ((at->y - area.y + corner_y[start]) * area.width + at->x - area.x +
                corner_x[start]) +
           side % 2;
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
                           side_number(c->area, at, entry), side_number(c->area, at, exit)});
    }
}

static void refuse_points(oro_node *node)
{
    oro_fail(node, "the contours would have too many points; %s", node->memory_advice);
}

/* A cell that contours cross: those of the bands above `low`, up to `low` + `count`. */
typedef struct {
    int32_t x, y, count;
    double low;
} crossed_cell;

/* A tile's samples, and the cells among them that contours cross. In scratch memory. */
typedef struct {
    oro_rect rect;
    oro_view ground;
    double *bands;
    crossed_cell *cells;
    int64_t cell_count, crossings;
} survey;

static int64_t tiles_along(int64_t samples)
{
    return (samples - 1 + TILE - 1) / TILE;
}

static int64_t tile_count(const contours *c)
{
    return tiles_along(c->area.width) * tiles_along(c->area.height);
}

static survey survey_tile(const contours *c, oro_node *node, int64_t tile)
{
    const int64_t columns = tiles_along(c->area.width);
    const int64_t left = tile % columns * TILE, top = tile / columns * TILE;
    const int32_t width = (int32_t)oro_clampi(c->area.width - left, 2, TILE + 1);
    const int32_t height = (int32_t)oro_clampi(c->area.height - top, 2, TILE + 1);
    survey s = {.rect = {c->area.x + left, c->area.y + top, width, height}};
    s.ground = oro_read(node, 0, s.rect);
    s.bands = oro_scratch(node, width * height, sizeof *s.bands);
    s.cells = oro_scratch(node, width * height, sizeof *s.cells);
    for (int32_t y = 0; y < height; y++)
        find_bands(c, oro_view_row(&s.ground, 0, y), width, s.bands + y * width);
    for (int32_t y = 0; y + 1 < height; y++) {
        const double *upper = s.bands + y * width, *lower = upper + width;
        for (int32_t x = 0; x + 1 < width; x++) {
            if (upper[x] == upper[x + 1] && upper[x] == lower[x] && upper[x] == lower[x + 1])
                continue;
            const double low =
                oro_min(oro_min(upper[x], upper[x + 1]), oro_min(lower[x], lower[x + 1]));
            const double high =
                oro_max(oro_max(upper[x], upper[x + 1]), oro_max(lower[x], lower[x + 1]));
            if (high - low > MOST_LEVELS_A_CELL || oro_max(-low, high) > 1e15)
                refuse_points(node);
            s.cells[s.cell_count++] = (crossed_cell){x, y, (int32_t)(high - low), low};
            s.crossings += (int32_t)(high - low);
        }
    }
    return s;
}

static void trace_cells(contours *c, oro_node *node, const survey *s)
{
    for (const crossed_cell *one = s->cells; one < s->cells + s->cell_count; one++) {
        const float *north = oro_view_row(&s->ground, 0, one->y) + one->x;
        const float *south = north + s->ground.stride;
        const double *upper = s->bands + one->y * s->rect.width + one->x;
        const double *lower = upper + s->rect.width;
        const cell at = {&node->grid,
                         s->rect.x + one->x,
                         s->rect.y + one->y,
                         {north[0], north[1], south[1], south[0]},
                         {upper[0], upper[1], lower[1], lower[0]}};
        for (int32_t k = 1; k <= one->count; k++)
            cross_cell(c, node, &at, one->low + k);
    }
}

static void trace_or_count_tile(oro_node *node, void *context, int64_t tile)
{
    contours *c = context;
    const survey s = survey_tile(c, node, tile);
    oro_take_turn(node);
    const double at_this_rate = (double)s.crossings * (double)(tile_count(c) - tile);
    if (tile < c->first_counted && (double)c->counted + at_this_rate > MOST_PIECES)
        c->first_counted = tile;
    c->counted += s.crossings;
    if (c->counted > MOST_PIECES)
        refuse_points(node);
    if (tile < c->first_counted)
        trace_cells(c, node, &s);
}

static void trace_counted_tile(oro_node *node, void *context, int64_t index)
{
    contours *c = context;
    const survey s = survey_tile(c, node, c->first_counted + index);
    oro_take_turn(node);
    trace_cells(c, node, &s);
}

static void trace_area(contours *c, oro_node *node)
{
    c->area = area_samples(node);
    if ((c->area.width - 1.0) * (c->area.height - 1.0) > MOST_CELLS)
        oro_fail(node,
                 "it is asked for the contours of %d by %d samples at once, and the limit is 2^34; "
                 "ask for a window, or give what reads them a smaller reach",
                 c->area.width, c->area.height);
    c->first_counted = tile_count(c);
    oro_parallel(node, tile_count(c), trace_or_count_tile, c);
    oro_parallel(node, tile_count(c) - c->first_counted, trace_counted_tile, c);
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
    trace_area(c, node);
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
    contours, attrs, .name = "contours", .flags = ORO_LOCAL, .prepare = contours_prepare,
    .build = contours_build, .doc = "Traces lines of equal height, for maps, coasts and outlines.",
    .example = "<perlin id=\"hills\" wavelength=\"4000\" amplitude=\"600\" offset=\"600\" "
               "gain=\"0.4\"/>\n"
               "<contours id=\"lines\" in=\"hills\" interval=\"50\"/>\n"
               "<preview in=\"hills\" paths=\"lines\" palette=\"atlas\" file=\"example.png\"/>");
