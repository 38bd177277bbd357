/* Sums up a heightmap as JSON. */
#include <math.h>
#include <orograph/math.h>

#include "common/json.h"
#include "files/codecs/strips.h"

typedef struct {
    const char *file;
} stats;

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_IN_BUILD, .doc = "Heights to measure."),
    ORO_TEXT(stats, file, NULL, .flags = ORO_REQUIRED, .doc = "The JSON file to write."),
};

enum { MOST_RUNS = 1024 };

typedef struct {
    float low, high;
    double sum;
} totals;

/* Totals for each column of a piece, so that the order of sums is the same at any vector width. */
typedef struct {
    float low[PIECE_COLUMNS], high[PIECE_COLUMNS];
    double sum[PIECE_COLUMNS]; /* of quarters, four of which cannot overflow a float */
} column_totals;

/* The grid is cut into pieces, and each task takes a run of them. */
typedef struct {
    int64_t columns, pieces, run_length;
    totals *runs;
} measuring;

static void add_row(column_totals *restrict t, const float *restrict row, int32_t count)
{
    for (int32_t x = 0; x < count; x++) {
        t->low[x] = oro_minf(t->low[x], row[x]);
        t->high[x] = oro_maxf(t->high[x], row[x]);
        t->sum[x] += row[x] / 4;
    }
}

/* Four rows at once touch the totals a quarter as often. */
static void add_four_rows(column_totals *restrict t, const float *restrict row, int64_t stride,
                          int32_t count)
{
    for (int32_t x = 0; x < count; x++) {
        const float a = row[x], b = row[x + stride];
        const float c = row[x + 2 * stride], d = row[x + 3 * stride];
        t->low[x] = oro_minf(t->low[x], oro_minf(oro_minf(a, b), oro_minf(c, d)));
        t->high[x] = oro_maxf(t->high[x], oro_maxf(oro_maxf(a, b), oro_maxf(c, d)));
        t->sum[x] += (a / 4 + b / 4) + (c / 4 + d / 4);
    }
}

static void add_piece(oro_node *node, column_totals *columns, int64_t left, int64_t top)
{
    const oro_rect rect = {left, top, capped(node->grid.width - left, PIECE_COLUMNS),
                           capped(node->grid.height - top, PIECE_ROWS)};
    const uint64_t mark = oro_scratch_mark(node);
    const oro_view view = oro_read(node, 0, rect);
    int32_t y = 0;
    for (; y + 4 <= rect.height; y += 4)
        add_four_rows(columns, oro_view_row(&view, 0, y), view.stride, rect.width);
    for (; y < rect.height; y++)
        add_row(columns, oro_view_row(&view, 0, y), rect.width);
    oro_scratch_rewind(node, mark);
}

static totals merged(totals a, totals b)
{
    return (totals){oro_minf(a.low, b.low), oro_maxf(a.high, b.high), a.sum + b.sum};
}

static void measure_run(oro_node *node, void *context, int64_t run)
{
    const measuring *s = context;
    column_totals *columns = oro_scratch(node, 1, sizeof *columns);
    for (int32_t x = 0; x < PIECE_COLUMNS; x++) {
        columns->low[x] = INFINITY;
        columns->high[x] = -INFINITY;
        columns->sum[x] = 0;
    }
    for (int64_t i = run * s->run_length; i < (run + 1) * s->run_length && i < s->pieces; i++)
        add_piece(node, columns, i % s->columns * PIECE_COLUMNS, i / s->columns * PIECE_ROWS);

    totals all = {INFINITY, -INFINITY, 0};
    for (int32_t x = 0; x < PIECE_COLUMNS; x++)
        all = merged(all, (totals){columns->low[x], columns->high[x], 4 * columns->sum[x]});
    s->runs[run] = all;
}

static totals measure(oro_node *node)
{
    measuring s = {.columns = parts_of(node->grid.width, PIECE_COLUMNS)};
    s.pieces = s.columns * parts_of(node->grid.height, PIECE_ROWS);
    s.run_length = parts_of(s.pieces, MOST_RUNS) + 3;
    const int64_t count = parts_of(s.pieces, s.run_length);
    s.runs = oro_alloc(node, count, sizeof *s.runs);
    oro_parallel(node, count, measure_run, &s);

    totals all = s.runs[0];
    for (int64_t i = 1; i < count; i++)
        all = merged(all, s.runs[i]);
    return all;
}

static void stats_prepare(void *self, oro_node *node)
{
    oro_declare_file(node, ((const stats *)self)->file, ORO_WRITES);
}

static void stats_build(void *self, oro_node *node)
{
    const char *file = ((const stats *)self)->file;
    if (!oro_should_write(node, file))
        return;
    const oro_grid *grid = &node->grid;
    const totals all = measure(node);
    json_t *summary = json_object();
    oro_cleanup freeing = json_cleanup(summary);
    oro_defer(node, &freeing);
    add_member(node, summary, "min", json_real(all.low));
    add_member(node, summary, "max", json_real(all.high));
    add_member(node, summary, "mean", json_real(all.sum / (double)(grid->width * grid->height)));
    add_member(node, summary, "samples", json_pack("[ii]", (int)grid->width, (int)grid->height));
    add_member(node, summary, "spacing", json_real(grid->spacing));
    add_member(node, summary, "origin",
               json_of_doubles((double[]){grid->origin_x, grid->origin_y}, 2));
    write_json(node, file, summary);
    oro_undo(node, &freeing);
}

static const oro_node_type stats_node =
    ORO_NODE(stats, attrs, .name = "stats", .prepare = stats_prepare, .build = stats_build,
             .doc = "Writes the least, greatest and mean height as JSON, with the grid's samples, "
                    "spacing and origin.",
             .example = "<perlin id=\"hills\"/>\n"
                        "<stats in=\"hills\" file=\"hills.json\"/>\n"
                        "<preview in=\"hills\" file=\"example.png\"/>");

ORO_PLUGIN(&stats_node)
