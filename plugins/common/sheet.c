/* A lake's water: every cell of the grid that has a wet corner, so its rim lies in the shore.
 * Each row of cells is a few long triangles, which meet those of the next row corner to corner. */
#include "sheet.h"

#include "mesh_builder.h"

#include <orograph/kit/grid.h>
#include <stdlib.h>

#define METERS_A_UV 100

typedef ARRAY(int64_t) column_list;

typedef struct {
    mesh_builder water;
    const lake_run *first, *end; /* all bands */
    column_list north, south;
} sheet;

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_rows(const lake_run *a, int64_t lake, int64_t row)
{
    return a->lake != lake ? order_of(a->lake, lake) : order_of(a->row, row);
}

/* Runs that tie are the same in every way. */
static int compare_runs(const void *first, const void *second)
{
    const lake_run *a = first, *b = second;
    const int rows = compare_rows(a, b->lake, b->row);
    return rows                 ? rows
           : a->left != b->left ? order_of(a->left, b->left)
                                : order_of(a->right, b->right);
}

oro_rect samples_wanted(const oro_node *node, box within)
{
    const oro_grid *grid = &node->grid;
    oro_rect all = oro_grid_rect(grid);
    if (grid->margin && isfinite(node->area.east - node->area.west))
        all =
            (oro_rect){(int64_t)oro_round(grid_column(grid, node->area.west)),
                       (int64_t)oro_round(grid_row(grid, node->area.north)), INT32_MAX, INT32_MAX};
    return grid_rect_within(grid, all,
                            box_overlap(within, box_grown(node->area, grid->spacing / 2)));
}

/* Turns runs of samples into bands, sorted and apart: each lies between its row and the next. */
static void widen_into_bands(oro_node *node, lake_runs *runs)
{
    const int64_t count = runs->count;
    const oro_rect all = samples_wanted(node, box_grown(node->area, INFINITY));
    for (int64_t i = 0; i < count; i++) {
        lake_run band = runs->items[i];
        band.left -= band.left > all.x;
        band.right += band.right < all.x + all.width - 1;
        runs->items[i] = band;
        band.row--;
        ARRAY_PUSH(node, runs, band);
    }
    qsort(runs->items, (size_t)runs->count, sizeof *runs->items, compare_runs);

    runs->count = 0;
    for (int64_t i = 0; i < 2 * count; i++) {
        const lake_run band = runs->items[i];
        lake_run *last = runs->count ? &ARRAY_LAST(runs) : NULL;
        if (last && !compare_rows(last, band.lake, band.row) && band.left <= last->right)
            last->right = band.right > last->right ? band.right : last->right;
        else if (band.row >= all.y && band.row < all.y + all.height - 1)
            runs->items[runs->count++] = band;
    }
}

/* The first band of a row that reaches past a column, or where it would be. */
static const lake_run *find_band(const sheet *s, int64_t lake, int64_t row, int64_t column)
{
    const lake_run *low = s->first, *high = s->end;
    while (low < high) {
        const lake_run *middle = low + (high - low) / 2;
        const int order = compare_rows(middle, lake, row);
        if (order < 0 || (order == 0 && middle->right <= column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The columns along one side of a band: its own ends, and those of the bands in the next row. */
static void list_corners(const sheet *s, const lake_run *band, int64_t row, column_list *columns)
{
    oro_node *node = s->water.node;
    columns->count = 0;
    ARRAY_PUSH(node, columns, band->left);
    for (const lake_run *next = find_band(s, band->lake, row, band->left);
         next < s->end && !compare_rows(next, band->lake, row) && next->left < band->right;
         next++) {
        if (next->left > band->left)
            ARRAY_PUSH(node, columns, next->left);
        if (next->right < band->right)
            ARRAY_PUSH(node, columns, next->right);
    }
    ARRAY_PUSH(node, columns, band->right);
}

/* Small near the grid's origin, and in step from chunk to chunk. */
static double uv_of(double position, double origin)
{
    return position / METERS_A_UV - oro_floor(origin / METERS_A_UV);
}

/* Returns the number of the first vertex. */
static uint32_t add_side(sheet *s, const column_list *columns, int64_t row, float level)
{
    const oro_grid *grid = &s->water.node->grid;
    uint32_t last = 0;
    for (int64_t i = 0; i < columns->count; i++) {
        const oro_point at = {oro_grid_x(grid, columns->items[i]), oro_grid_y(grid, row), level};
        last = mesh_vertex(&s->water, at, (oro_point){0, 0, 1}, uv_of(at.x, grid->origin_x),
                           uv_of(at.y, grid->origin_y));
    }
    return last - (uint32_t)(columns->count - 1);
}

static void add_band(sheet *s, const lake_run *band)
{
    list_corners(s, band, band->row - 1, &s->north);
    list_corners(s, band, band->row + 1, &s->south);
    const uint32_t north = add_side(s, &s->north, band->row, band->level);
    const uint32_t south = add_side(s, &s->south, band->row + 1, band->level);
    uint32_t n = 0, k = 0;
    while (n + 1 < s->north.count || k + 1 < s->south.count) {
        const bool goes_north =
            k + 1 == s->south.count ||
            (n + 1 < s->north.count && s->north.items[n + 1] <= s->south.items[k + 1]);
        mesh_triangle(&s->water, north + n, south + k, goes_north ? north + n + 1 : south + k + 1);
        n += goes_north;
        k += !goes_north;
    }
}

const oro_mesh *lake_sheets(oro_node *node, lake_runs *wet)
{
    ARRAY_RESERVE(node, wet, 2 * wet->count);
    widen_into_bands(node, wet);
    sheet s = {.water = {.node = node, .material = &water_material},
               .first = wet->items,
               .end = wet->items + wet->count};
    for (const lake_run *band = s.first; band < s.end; band++)
        add_band(&s, band);
    oro_release(node, s.north.items);
    oro_release(node, s.south.items);
    oro_release(node, wet->items);
    return mesh_finish(&s.water);
}
