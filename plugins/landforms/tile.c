/* Makes a larger heightmap out of copies of a small one. */
#include "seam.h"

#include <orograph/kit/reach.h>

enum { MODE_REPEAT, MODE_MIRROR, MODE_BLEND };
enum { EDGES_SHARED, EDGES_ABUTTING };

enum {
    MOST_SAMPLES_A_SIDE = 1 << 24,
    MOST_KEPT = 2049 * 2049, /* samples; a larger input is read again for each copy */
    STRIP_ROWS = 64,
    LONGEST_READ = 1024 /* samples of an input that is not kept, for a coarse level */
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
    if (node->level == 0) {
        node->grid.width = tiled_length(t, node, in->grid.width, t->columns, "columns");
        node->grid.height = tiled_length(t, node, in->grid.height, t->rows, "rows");
    }
    in->other_levels = FINEST_LEVEL;
    if (is_kept(&in->finest)) {
        in->access = ORO_IN_BUILD;
        node->memory_advice = "give it a smaller input";
        node->memory = (uint64_t)(in->finest.width * in->finest.height) * sizeof(float);
    }
}

/* A rectangle of the input, with the corrections that are known so far. */
static void read_corrected(const tile *t, oro_node *node, oro_rect rect, oro_view into)
{
    node->host->read_level(node, 0, 0, &rect, &into);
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
    const oro_grid *source = &node->in[0]->finest;
    const int32_t length = (int32_t)(is_row ? source->width : source->height);
    const oro_view line = {oro_scratch(node, length, sizeof(float)), is_row ? length : 1, length};
    read_corrected(t, node, is_row ? (oro_rect){0, at, length, 1} : (oro_rect){at, 0, 1, length},
                   line);
    return line.data;
}

/* The seam between rows comes second, and so runs along ground whose ends already meet. */
static seam measure_seam(const tile *t, oro_node *node, bool between_rows)
{
    const oro_grid *source = &node->in[0]->finest;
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
    const oro_grid *source = &node->in[0]->finest;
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
    const oro_grid *source = &node->in[0]->finest;
    if (is_kept(source)) {
        const int64_t count = source->width * source->height;
        t->kept = (oro_view){oro_alloc(node, count, sizeof(float)), source->width, count};
        oro_parallel(node, (source->height + STRIP_ROWS - 1) / STRIP_ROWS, keep_strip, t);
    }
}

/* Samples of one axis that come from one copy: `length` of the input's, the first at `start` and
 * each further one `step` on, which is negative in a mirrored copy. */
typedef struct {
    int64_t start, step;
    int32_t length;
} passage;

/* The passage from a column or a row of the node's level on, of at most `most` samples. */
static passage passage_at(const tile *t, const oro_node *node, bool is_rows, int64_t sample,
                          int32_t most)
{
    const oro_grid *source = &node->in[0]->finest, *map = &node->finest;
    const int64_t samples = is_rows ? source->height : source->width;
    const int64_t step = (int64_t)1 << node->level, at = sample * step;
    const int64_t period = period_of(t, samples);
    const int64_t within = (at % period + period) % period, copy = (at - within) / period;
    const int64_t room =
        t->kept.data || step == 1 ? period - within : oro_clampi(period - within, 1, LONGEST_READ);
    const int32_t length = (int32_t)oro_clampi((room + step - 1) / step, 1, most);
    if (t->mode == MODE_MIRROR && copy % 2 != 0)
        return (passage){samples - 1 - within, -step, length};
    /* No further copy covers the last one's far edge. */
    if (t->mode == MODE_REPEAT && !map->margin && at == (is_rows ? map->height : map->width) - 1)
        return (passage){samples - 1, step, 1};
    return (passage){within, step, length};
}

static int64_t lowest_of(passage p)
{
    return p.step > 0 ? p.start : p.start + (p.length - 1) * p.step;
}

static int32_t samples_spanned(passage p)
{
    return (int32_t)((p.length - 1) * (p.step > 0 ? p.step : -p.step) + 1);
}

static void place_piece(const tile *t, oro_node *node, passage across, passage down, oro_view into)
{
    const uint64_t mark = oro_scratch_mark(node);
    const oro_rect rect = {lowest_of(across), lowest_of(down), samples_spanned(across),
                           samples_spanned(down)};
    oro_view piece =
        t->kept.data ? oro_view_at(t->kept, rect.x, rect.y) : oro_scratch_view(node, 1, rect);
    if (!t->kept.data)
        read_copy(t, node, rect, piece);
    piece = oro_view_at(piece, across.start - rect.x, down.start - rect.y);
    for (int32_t j = 0; j < down.length; j++) {
        const float *from = oro_view_row(&piece, 0, j * down.step);
        float *restrict to = oro_view_row(&into, 0, j);
        if (across.step == 1)
            memcpy(to, from, (size_t)across.length * sizeof *to);
        else if (across.step == -1)
            for (int32_t i = 0; i < across.length; i++)
                to[i] = from[-i];
        else
            for (int32_t i = 0; i < across.length; i++)
                to[i] = from[i * across.step];
    }
    oro_scratch_rewind(node, mark);
}

static void tile_block(const void *self, const oro_block *block)
{
    const tile *t = self;
    const oro_rect rect = block->rect;
    passage across, down;
    for (int32_t j = 0; j < rect.height; j += down.length) {
        down = passage_at(t, block->node, true, rect.y + j, rect.height - j);
        for (int32_t i = 0; i < rect.width; i += across.length) {
            across = passage_at(t, block->node, false, rect.x + i, rect.width - i);
            place_piece(t, block->node, across, down, oro_view_at(block->out[0], i, j));
        }
    }
}

const oro_node_type tile_node =
    ORO_NODE(tile, attrs, .name = "tile", .flags = ORO_NO_MASK | ORO_LOCAL, .prepare = tile_prepare,
             .build = tile_build, .block = tile_block,
             .doc = "Makes a larger heightmap out of copies of a small one, without seams.",
             .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"500\"/>\n"
                        "<tile id=\"copies\" in=\"hills\" columns=\"3\" rows=\"2\"/>\n"
                        "<preview in=\"copies\" file=\"example.png\"/>");
