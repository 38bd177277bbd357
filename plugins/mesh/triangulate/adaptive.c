/* The adaptive mesh. Tiles are cut into sheets, which are refined apart: on any thread, and in
 * cache. The vertices of a seam follow from the samples on it alone, so both sides find
 * the same. */
#include "mesh/triangulate/greedy.h"
#include "mesh/triangulate/triangulate.h"

#include <stdbool.h>
#include <string.h>

/* A seam costs triangles, so it is cut only through ground that needs many anyway. */
enum { SHEET_CELLS = 256, BUSY_SEAM = 32 };

typedef struct {
    region area;
    int32_t part;
    uint32_t *corners; /* samples, three a triangle */
    int64_t triangle_count;
} sheet;

typedef struct {
    const terrain *map;
    const double *max_errors;
    oro_part *parts;
    ARRAY(sheet) sheets;
    uint8_t *corner_levels; /* by sample: at how many levels it is the corner of a sheet */
} cutting;

/* A side of a sheet, from its north or west end. */
typedef struct {
    int32_t x, y;
    bool runs_south;
    int32_t cells;
} seam;

static profile profile_of(const terrain *map, seam line)
{
    return (profile){oro_view_row(&map->heights, 0, line.y) + line.x,
                     line.runs_south ? map->heights.stride : 1, line.cells};
}

static int64_t sample_at(const terrain *map, int64_t x, int64_t y)
{
    return y * map->grid.width + x;
}

static bool is_worth_cutting(const cutting *work, seam line, int32_t longer_side, int32_t level)
{
    if (longer_side <= SHEET_CELLS)
        return false;
    if (longer_side > LONGEST_SIDE)
        return true;
    uint8_t kept[LONGEST_SIDE + 1] = {1};
    kept[line.cells] = 1;
    return refine_profile(profile_of(work->map, line), work->max_errors[level], kept) >= BUSY_SEAM;
}

/* A cut that ends on a rim must do so at one of its vertices. */
static int32_t middle_anchor(int64_t window_start, int32_t start, int32_t length)
{
    const int32_t middle = start + length / 2;
    return middle - (int32_t)((uint64_t)(window_start + middle) % RIM_ANCHORS);
}

/* A coarser level makes only cuts that the finer ones make too. */
static void cut_into_sheets(oro_node *node, cutting *work, region area, int32_t part)
{
    const int32_t level = work->parts[part].level;
    const int32_t width = area.east - area.west, height = area.south - area.north;
    const seam middle =
        width > height
            ? (seam){middle_anchor(work->map->window.x, area.west, width), area.north, true, height}
            : (seam){area.west, middle_anchor(work->map->window.y, area.north, height), false,
                     width};
    if (is_worth_cutting(work, middle, width > height ? width : height, level)) {
        region first = area;
        *(middle.runs_south ? &first.east : &first.south) = middle.runs_south ? middle.x : middle.y;
        cut_into_sheets(node, work, first, part);
        cut_into_sheets(node, work, (region){middle.x, middle.y, area.east, area.south}, part);
        return;
    }
    ARRAY_PUSH(node, &work->sheets, (sheet){.area = area, .part = part});
    for (int32_t k = 0; k < 4; k++)
        work->corner_levels[sample_at(work->map, k & 1 ? area.east : area.west,
                                      k & 2 ? area.south : area.north)] = (uint8_t)(level + 1);
}

/* Whether another tile lies across a seam, perhaps at another level. */
static bool faces_tile(const terrain *map, seam line)
{
    const int64_t at = line.runs_south ? line.x : line.y;
    return at > 0 && at < (line.runs_south ? map->grid.width : map->grid.height) - 1 &&
           at % map->tile_cells == 0;
}

/* Flags the vertices of a seam, for a sheet of some level of detail. */
static void choose_seam(const cutting *work, seam line, int32_t level, uint8_t *kept)
{
    const terrain *map = work->map;
    const int32_t start = line.runs_south ? line.y : line.x;
    const uint32_t sides = rims_at(map, line.x, line.y) &
                           (line.runs_south ? 1 << WEST | 1 << EAST : 1 << NORTH | 1 << SOUTH);
    if (sides) {
        const rim *shared = &map->rims[__builtin_ctz(sides)];
        for (int32_t i = 0; i <= line.cells; i++)
            kept[i] = shared->kept[(int64_t)(start + i) * shared->step];
        return;
    }
    level = faces_tile(map, line) ? 0 : level;
    const uint8_t *corner_levels = work->corner_levels + sample_at(map, line.x, line.y);
    for (int32_t i = 0; i <= line.cells; i++)
        kept[i] = corner_levels[i * (line.runs_south ? map->grid.width : 1)] > level;
    refine_profile(profile_of(map, line), work->max_errors[level], kept);
}

/* Middle first: going along a line would flip each edge many times over. */
static void insert_spots(delaunay *mesh, const spot *spots, int32_t count)
{
    if (count == 0)
        return;
    const int32_t half = count / 2;
    delaunay_insert(mesh, delaunay_locate(mesh, spots[half]), spots[half]);
    insert_spots(mesh, spots, half);
    insert_spots(mesh, spots + half + 1, count - half - 1);
}

static void insert_seam(delaunay *mesh, const cutting *work, const sheet *piece, seam line)
{
    uint8_t kept[LONGEST_SIDE + 1];
    choose_seam(work, line, work->parts[piece->part].level, kept);

    spot spots[LONGEST_SIDE];
    int32_t count = 0;
    for (int32_t i = 1; i < line.cells; i++)
        if (kept[i])
            spots[count++] =
                (spot){(int16_t)(line.x - piece->area.west + (line.runs_south ? 0 : i)),
                       (int16_t)(line.y - piece->area.north + (line.runs_south ? i : 0))};
    insert_spots(mesh, spots, count);
}

static void mesh_sheet(oro_node *node, void *context, int64_t index)
{
    const cutting *work = context;
    const terrain *map = work->map;
    sheet *piece = &work->sheets.items[index];
    const region area = piece->area;
    const int32_t width = area.east - area.west, height = area.south - area.north;

    delaunay mesh = delaunay_start(node, (spot){(int16_t)width, (int16_t)height});
    insert_seam(&mesh, work, piece, (seam){area.west, area.north, false, width});
    insert_seam(&mesh, work, piece, (seam){area.west, area.south, false, width});
    insert_seam(&mesh, work, piece, (seam){area.west, area.north, true, height});
    insert_seam(&mesh, work, piece, (seam){area.east, area.north, true, height});
    const oro_view heights = oro_view_at(map->heights, area.west, area.north);
    refine_surface(&mesh, heights, work->max_errors[work->parts[piece->part].level],
                   (double)index / (double)work->sheets.count);

    /* Since y runs south, reversing the corners makes them counter-clockwise from above. */
    piece->triangle_count = mesh.triangles.count;
    piece->corners = oro_alloc(node, 3 * piece->triangle_count, sizeof *piece->corners);
    for (int64_t i = 0; i < 3 * piece->triangle_count; i++) {
        const spot corner = mesh.triangles.items[i / 3].corners[2 - i % 3];
        piece->corners[i] = (uint32_t)sample_at(map, area.west + corner.x, area.north + corner.y);
    }
    delaunay_release(&mesh);
}

/* Leaves samples, not yet vertices, in the indices. */
static void gather_triangles(oro_node *node, const cutting *work, network *net)
{
    const sheet *const end = work->sheets.items + work->sheets.count;
    int64_t total = 0;
    for (const sheet *piece = work->sheets.items; piece < end; piece++)
        total += piece->triangle_count;
    net->indices = oro_alloc(node, 3 * total, sizeof *net->indices);
    for (const sheet *piece = work->sheets.items; piece < end; piece++) {
        oro_part *part = &net->parts[piece->part];
        if (part->count == 0)
            part->first = net->triangle_count;
        memcpy(net->indices + 3 * net->triangle_count, piece->corners,
               3 * (size_t)piece->triangle_count * sizeof *net->indices);
        part->count += piece->triangle_count;
        net->triangle_count += piece->triangle_count;
        oro_release(node, piece->corners);
    }
}

/* Numbers the samples in use row by row, which welds the sheets. */
static void number_vertices(oro_node *node, const oro_grid *grid, network *net)
{
    const int64_t words = grid->width * grid->height / 64 + 1;
    struct {
        uint64_t used, before;
    } *ranks = oro_alloc(node, words, sizeof *ranks);
    for (int64_t i = 0; i < 3 * net->triangle_count; i++)
        ranks[net->indices[i] / 64].used |= (uint64_t)1 << net->indices[i] % 64;
    for (int64_t w = 0; w < words; w++) {
        ranks[w].before = (uint64_t)net->vertex_count;
        net->vertex_count += __builtin_popcountll(ranks[w].used);
    }

    net->samples = oro_alloc(node, net->vertex_count, sizeof *net->samples);
    for (int64_t i = 0; i < 3 * net->triangle_count; i++) {
        const uint32_t sample = net->indices[i];
        const uint64_t lower = ranks[sample / 64].used & (((uint64_t)1 << sample % 64) - 1);
        net->indices[i] =
            (uint32_t)ranks[sample / 64].before + (uint32_t)__builtin_popcountll(lower);
        net->samples[net->indices[i]] = sample;
    }
    oro_release(node, ranks);

    net->row_starts = oro_alloc(node, grid->height + 1, sizeof *net->row_starts);
    for (int64_t y = 1, vertex = 0; y <= grid->height; y++) {
        while (vertex < net->vertex_count && net->samples[vertex] < y * grid->width)
            vertex++;
        net->row_starts[y] = vertex;
    }
}

network adaptive_network(oro_node *node, const terrain *map, const double *max_errors)
{
    const int32_t tiles = map->columns * map->rows;
    network net = {.parts = oro_alloc(node, tiles * map->levels, sizeof(oro_part))};
    cutting work = {.map = map,
                    .max_errors = max_errors,
                    .parts = net.parts,
                    .corner_levels = oro_alloc(node, map->grid.width * map->grid.height, 1)};
    for (int32_t i = 0; i < tiles * map->levels; i++) {
        const int32_t column = i % map->columns, row = i % tiles / map->columns;
        net.parts[i] = (oro_part){.material = -1, .column = column, .row = row, .level = i / tiles};
        cut_into_sheets(node, &work, tile_region(map, column, row), i);
    }
    oro_parallel(node, work.sheets.count, mesh_sheet, &work);
    oro_release(node, work.corner_levels);

    gather_triangles(node, &work, &net);
    oro_release(node, work.sheets.items);
    number_vertices(node, &map->grid, &net);
    return net;
}
