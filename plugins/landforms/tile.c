/* Makes a larger heightmap out of copies of a small one. */
#include "seam.h"

#include <orograph/math.h>

enum { MODE_REPEAT, MODE_MIRROR, MODE_BLEND };
enum { EDGES_SHARED, EDGES_ABUTTING };

enum {
    MOST_SAMPLES_A_SIDE = 1 << 24,
    MOST_KEPT = 2049 * 2049, /* samples; a larger input is read again for each copy */
    STRIP_ROWS = 64
};

typedef struct {
    int32_t columns, rows, mode, edges;
    double blend;

    seam west_east, north_south;
    oro_view kept; /* one whole copy, if it is small */
} tile;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_ANYWHERE, .doc = "The map to repeat."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .kind = ORO_KIND_SAME,
               .doc = "The copies, at the input's spacing and from its origin."),
    ORO_INT(tile, columns, "2", .min = "1", .max = "16777215", .doc = "Copies from west to east."),
    ORO_INT(tile, rows, "2", .min = "1", .max = "16777215", .doc = "Copies from north to south."),
    ORO_CHOICE(tile, mode, "blend", "repeat mirror blend",
               .doc =
                   "\"repeat\" copies the input as it is, \"mirror\" flips every second copy, and "
                   "\"blend\" first bends its edges until they meet in height and slope."),
    ORO_CHOICE(tile, edges, "shared", "shared abutting",
               .doc = "Whether copies share their edge samples, or lie side by side as a texture's "
                      "pixels do."),
    ORO_DOUBLE(tile, blend, "0.3", .min = "0.01", .max = "0.5",
               .doc = "How far in from each edge \"blend\" may change the input, as a fraction of "
                      "its size."),
};

static int64_t period_of(const tile *t, int64_t samples)
{
    return t->edges == EDGES_SHARED ? samples - 1 : samples;
}

static int64_t tiled_length(const tile *t, oro_node *node, int64_t samples, int32_t copies,
                            const char *attribute)
{
    const int64_t length = copies * period_of(t, samples) + (t->edges == EDGES_SHARED);
    if (length > MOST_SAMPLES_A_SIDE)
        oro_fail(node, "%d %s make %lld samples a side, and the limit is %d; use fewer", copies,
                 attribute, (long long)length, MOST_SAMPLES_A_SIDE);
    return length;
}

static bool is_kept(const oro_grid *source)
{
    return source->width * source->height <= MOST_KEPT;
}

static void tile_prepare(void *self, oro_node *node)
{
    const tile *t = self;
    oro_port *in = node->in[0];
    if (t->mode == MODE_BLEND && in->kind == ORO_KIND_LABEL)
        oro_fail(node, "labels cannot be blended; set \"mode\" to \"repeat\" or \"mirror\"");
    node->grid.width = tiled_length(t, node, in->grid.width, t->columns, "columns");
    node->grid.height = tiled_length(t, node, in->grid.height, t->rows, "rows");
    if (is_kept(&in->grid)) {
        in->access = ORO_IN_BUILD;
        node->memory_advice = "give it a smaller input";
        node->memory = (uint64_t)(in->grid.width * in->grid.height) * sizeof(float);
    }
}

/* A rectangle of the input, with the corrections that are known so far. */
static void read_corrected(const tile *t, oro_node *node, oro_rect rect, oro_view into)
{
    oro_read_into(node, 0, rect, into);
    seam_correct_columns(node, &t->west_east, rect, &into);
    seam_correct_rows(&t->north_south, rect, &into);
}

static void read_copy(const tile *t, oro_node *node, oro_rect rect, oro_view into)
{
    read_corrected(t, node, rect, into);
    if (t->mode != MODE_BLEND || node->in[0]->kind != ORO_KIND_MASK)
        return;
    for (int32_t j = 0; j < rect.height; j++) {
        float *row = oro_view_row(&into, 0, j);
        for (int32_t i = 0; i < rect.width; i++)
            row[i] = oro_clampf(row[i], 0, 1);
    }
}

static const float *read_line(const tile *t, oro_node *node, bool is_row, int64_t at)
{
    const oro_grid *source = &node->in[0]->grid;
    const int32_t length = (int32_t)(is_row ? source->width : source->height);
    const oro_view line = {oro_scratch(node, length, sizeof(float)), is_row ? length : 1, length};
    read_corrected(t, node, is_row ? (oro_rect){0, at, length, 1} : (oro_rect){at, 0, 1, length},
                   line);
    return line.data;
}

/* The seam between rows comes second, and so runs along ground whose ends already meet. */
static seam measure_seam(const tile *t, oro_node *node, bool between_rows)
{
    const oro_grid *source = &node->in[0]->grid;
    seam join = {.length = between_rows ? source->width : source->height,
                 .samples = between_rows ? source->height : source->width,
                 .abutting = t->edges == EDGES_ABUTTING,
                 .wraps = between_rows};
    join.width = t->blend * (double)period_of(t, join.samples);
    const float *first[SEAM_DEPTH], *last[SEAM_DEPTH];
    for (int32_t k = 0; k < SEAM_DEPTH; k++) {
        const int64_t inward = k < join.samples ? k : join.samples - 1;
        first[k] = read_line(t, node, between_rows, inward);
        last[k] = read_line(t, node, between_rows, join.samples - 1 - inward);
    }
    seam_measure(node, &join, first, last);
    return join;
}

static void keep_strip(oro_node *node, void *context, int64_t strip)
{
    const tile *t = context;
    const oro_grid *source = &node->in[0]->grid;
    const int64_t top = strip * STRIP_ROWS, left = source->height - top;
    const oro_rect rect = {0, top, (int32_t)source->width,
                           (int32_t)(left < STRIP_ROWS ? left : STRIP_ROWS)};
    read_copy(t, node, rect, oro_view_at(t->kept, 0, top));
}

static void tile_build(void *self, oro_node *node)
{
    tile *t = self;
    if (t->mode == MODE_BLEND) {
        t->west_east = measure_seam(t, node, false);
        t->north_south = measure_seam(t, node, true);
    }
    const oro_grid *source = &node->in[0]->grid;
    if (is_kept(source)) {
        const int64_t count = source->width * source->height;
        t->kept = (oro_view){oro_alloc(node, count, sizeof(float)), source->width, count};
        oro_parallel(node, (source->height + STRIP_ROWS - 1) / STRIP_ROWS, keep_strip, t);
    }
}

/* Samples of one axis that come from one copy: `length` of the input's, from `low` up. */
typedef struct {
    int64_t low;
    int32_t length;
    bool reversed;
} run;

/* The run that starts at sample `at` of `total`, and is at most `most` long. */
static run run_at(const tile *t, int64_t samples, int64_t at, int64_t total, int32_t most,
                  bool endless)
{
    const int64_t period = period_of(t, samples);
    const int64_t within = (at % period + period) % period, copy = (at - within) / period;
    const int32_t length = (int32_t)(period - within < most ? period - within : most);
    if (t->mode == MODE_MIRROR && copy % 2 != 0)
        return (run){samples - within - length, length, true};
    /* No further copy covers the last one's far edge. */
    if (t->mode == MODE_REPEAT && !endless && at == total - 1)
        return (run){samples - 1, 1, false};
    return (run){within, length, false};
}

static void place_piece(const tile *t, oro_node *node, run across, run down, oro_view into)
{
    const uint64_t mark = oro_scratch_mark(node);
    oro_view piece = {NULL, across.length, (int64_t)across.length * down.length};
    if (t->kept.data) {
        piece = oro_view_at(t->kept, across.low, down.low);
    } else {
        piece.data = oro_scratch(node, piece.plane, sizeof(float));
        read_copy(t, node, (oro_rect){across.low, down.low, across.length, down.length}, piece);
    }
    for (int32_t j = 0; j < down.length; j++) {
        const float *from = oro_view_row(&piece, 0, down.reversed ? down.length - 1 - j : j);
        float *restrict to = oro_view_row(&into, 0, j);
        if (!across.reversed)
            memcpy(to, from, (size_t)across.length * sizeof *to);
        else
            for (int32_t i = 0; i < across.length; i++)
                to[i] = from[across.length - 1 - i];
    }
    oro_scratch_rewind(node, mark);
}

static void tile_block(const void *self, const oro_block *block)
{
    const tile *t = self;
    const oro_grid *source = &block->node->in[0]->grid, *grid = &block->node->grid;
    const oro_rect rect = block->rect;
    const bool endless = grid->margin > 0;
    run across, down;
    for (int32_t j = 0; j < rect.height; j += down.length) {
        down = run_at(t, source->height, rect.y + j, grid->height, rect.height - j, endless);
        for (int32_t i = 0; i < rect.width; i += across.length) {
            across = run_at(t, source->width, rect.x + i, grid->width, rect.width - i, endless);
            place_piece(t, block->node, across, down, oro_view_at(block->out[0], i, j));
        }
    }
}

const oro_node_type tile_node =
    ORO_NODE(tile, attrs, .name = "tile", .flags = ORO_NO_MASK, .prepare = tile_prepare,
             .build = tile_build, .block = tile_block,
             .doc = "Makes a larger heightmap out of copies of a small one, without seams.",
             .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"500\"/>\n"
                        "<tile id=\"copies\" in=\"hills\" columns=\"3\" rows=\"2\"/>\n"
                        "<preview in=\"copies\" file=\"example.png\"/>");
