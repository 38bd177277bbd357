#include "compute/cut.h"

#include <math.h>
#include <orograph/scalar.h>
#include <stdbool.h>

/* An entry of the source, or a place between it and the next. */
typedef struct {
    int64_t index;
    double share; /* of the way to the next */
} pick;

typedef struct {
    pick *items; /* NULL while they are only counted */
    int64_t count;
} picks;

static void add_pick(picks *chosen, pick added)
{
    if (chosen->items)
        chosen->items[chosen->count] = added;
    chosen->count++;
}

static bool holds(oro_box area, double x, double y)
{
    return x >= area.west && x < area.east && y >= area.north && y < area.south;
}

static double between(double a, double b, double share)
{
    return oro_clamp(a + (b - a) * share, oro_min(a, b), oro_max(a, b));
}

/* Whole numbers are flags and names, which have nothing between them. */
static double value_between(double a, double b, double share)
{
    return a == floor(a) && b == floor(b) ? (share < 0.5 ? a : b) : between(a, b, share);
}

/* The nearest entry for each pick. */
static void *gather(oro_node *node, const void *entries, size_t size, picks chosen)
{
    char *taken = entries ? oro_alloc(node, chosen.count, size) : NULL;
    for (int64_t i = 0; taken && i < chosen.count; i++) {
        const int64_t nearest = chosen.items[i].index + (chosen.items[i].share >= 0.5);
        memcpy(taken + (size_t)i * size, (const char *)entries + (size_t)nearest * size, size);
    }
    return taken;
}

static oro_field gather_field(oro_node *node, oro_field field, picks chosen)
{
    const int32_t step = field.components;
    const size_t size = field.type == ORO_FIELD_TEXT    ? sizeof(const char *)
                        : field.type == ORO_FIELD_FLOAT ? sizeof(float)
                                                        : sizeof(double);
    void *taken = gather(node, field.values, size * (size_t)step, chosen);
    const float *floats = field.values;
    const double *doubles = field.values;
    for (int64_t i = 0; taken && field.type != ORO_FIELD_TEXT && i < chosen.count; i++)
        for (int32_t c = 0; chosen.items[i].share > 0 && c < step; c++) {
            const int64_t from = chosen.items[i].index * step + c, to = i * step + c;
            const double share = chosen.items[i].share;
            if (field.type == ORO_FIELD_FLOAT)
                ((float *)taken)[to] =
                    (float)value_between(floats[from], floats[from + step], share);
            else
                ((double *)taken)[to] = value_between(doubles[from], doubles[from + step], share);
        }
    field.values = taken;
    return field;
}

static const oro_field *gather_fields(oro_node *node, const oro_field *fields, int32_t count,
                                      picks chosen)
{
    oro_field *taken = oro_alloc(node, count, sizeof *taken);
    for (int32_t i = 0; i < count; i++)
        taken[i] = gather_field(node, fields[i], chosen);
    return taken;
}

static picks room_for(oro_node *node, int64_t count)
{
    return (picks){oro_alloc(node, count, sizeof(pick)), 0};
}

static picks pick_points(const oro_points *all, oro_box area, picks chosen)
{
    for (int64_t i = 0; i < all->count; i++)
        if (holds(area, all->points[i].x, all->points[i].y))
            add_pick(&chosen, (pick){i, 0});
    return chosen;
}

static const oro_points *cut_points(oro_node *node, const oro_points *all, oro_box area)
{
    const int64_t count = pick_points(all, area, (picks){0}).count;
    if (count == all->count)
        return all;
    const picks chosen = pick_points(all, area, room_for(node, count));
    oro_points *inside = oro_alloc(node, 1, sizeof *inside);
    *inside = *all;
    inside->count = count;
    inside->points = gather(node, all->points, sizeof(oro_point), chosen);
    inside->fields = gather_fields(node, all->fields, all->field_count, chosen);
    oro_release(node, chosen.items);
    return inside;
}

/* Where a segment enters or leaves an area: on a side, unless that is at one of its ends. */
typedef struct {
    double share;
    double x, y; /* that side's, and otherwise NaN */
} crossing;

/* One axis of Liang and Barsky's clipping. False if the segment runs outside, along the sides. */
static bool narrow(double from, double to, double low, double high, bool is_x, crossing ends[2])
{
    if (from == to)
        return from >= low && from < high;
    const double sides[] = {from < to ? low : high, from < to ? high : low};
    for (int32_t end = 0; end < 2; end++) {
        const double share = (sides[end] - from) / (to - from);
        if (end ? share < ends[end].share : share > ends[end].share)
            ends[end] = (crossing){share, is_x ? sides[end] : NAN, is_x ? NAN : sides[end]};
    }
    return true;
}

/* Its arrays are NULL while the pieces are only counted. */
typedef struct {
    picks chosen;
    oro_point *points;
    double *widths;
    int64_t count, *starts;
    uint32_t *flags;
} path_pieces;

static void add_crossing(path_pieces *pieces, const oro_paths *all, int64_t segment, crossing at)
{
    const pick place = at.share == 1 ? (pick){segment + 1, 0} : (pick){segment, at.share};
    if (pieces->points) {
        const int64_t next = place.index + (place.share > 0);
        const oro_point a = all->points[place.index], b = all->points[next];
        pieces->points[pieces->chosen.count] =
            (oro_point){oro_given(at.x) ? at.x : between(a.x, b.x, place.share),
                        oro_given(at.y) ? at.y : between(a.y, b.y, place.share),
                        between(a.z, b.z, place.share)};
        pieces->widths[pieces->chosen.count] =
            between(all->widths[place.index], all->widths[next], place.share);
    }
    add_pick(&pieces->chosen, place);
}

static void add_pieces_of(path_pieces *pieces, const oro_paths *all, int64_t path, oro_box area)
{
    bool goes_on = false;
    for (int64_t i = all->starts[path]; i + 1 < all->starts[path + 1]; i++) {
        const oro_point a = all->points[i], b = all->points[i + 1];
        crossing ends[] = {{0, NAN, NAN}, {1, NAN, NAN}};
        const bool is_inside = narrow(a.x, b.x, area.west, area.east, true, ends) &&
                               narrow(a.y, b.y, area.north, area.south, false, ends) &&
                               ends[0].share < ends[1].share;
        if (is_inside && !goes_on) {
            if (pieces->starts) {
                pieces->starts[pieces->count] = pieces->chosen.count;
                pieces->flags[pieces->count] = all->flags[path];
            }
            pieces->count++;
            add_crossing(pieces, all, i, ends[0]);
        }
        if (is_inside)
            add_crossing(pieces, all, i, ends[1]);
        goes_on = is_inside && ends[1].share == 1;
    }
}

static const oro_paths *cut_paths(oro_node *node, const oro_paths *all, oro_box area)
{
    path_pieces counted = {0};
    for (int64_t path = 0; path < all->count; path++)
        add_pieces_of(&counted, all, path, area);
    path_pieces pieces = {.chosen = room_for(node, counted.chosen.count),
                          .points = oro_alloc(node, counted.chosen.count, sizeof(oro_point)),
                          .widths = oro_alloc(node, counted.chosen.count, sizeof(double)),
                          .starts = oro_alloc(node, counted.count + 1, sizeof(int64_t)),
                          .flags = oro_alloc(node, counted.count, sizeof(uint32_t))};
    for (int64_t path = 0; path < all->count; path++)
        add_pieces_of(&pieces, all, path, area);
    pieces.starts[pieces.count] = pieces.chosen.count;

    oro_paths *inside = oro_alloc(node, 1, sizeof *inside);
    *inside = *all;
    inside->count = pieces.count;
    inside->starts = pieces.starts;
    inside->points = pieces.points;
    inside->widths = pieces.widths;
    inside->flags = pieces.flags;
    inside->fields = gather_fields(node, all->fields, all->field_count, pieces.chosen);
    oro_release(node, pieces.chosen.items);
    return inside;
}

static bool holds_triangle(const oro_mesh *mesh, int64_t triangle, oro_box area)
{
    double x = 0, y = 0;
    for (int64_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        x += mesh->positions[3 * (int64_t)mesh->indices[corner]];
        y += mesh->positions[3 * (int64_t)mesh->indices[corner] + 2];
    }
    return holds(area, mesh->origin.x + x / 3, mesh->origin.y + y / 3);
}

typedef struct {
    oro_mesh *mesh;
    uint32_t *indices;
    uint32_t *numbers; /* by vertex of the source: one more than its number here, or 0 */
    picks vertices;
} mesh_piece;

static oro_part add_triangles(mesh_piece *piece, const oro_mesh *all, oro_part part, oro_box area)
{
    const int64_t first = piece->mesh->triangle_count;
    for (int64_t triangle = part.first; triangle < part.first + part.count; triangle++) {
        if (!holds_triangle(all, triangle, area))
            continue;
        uint32_t *corners = piece->indices + 3 * piece->mesh->triangle_count++;
        for (int32_t i = 0; i < 3; i++) {
            const uint32_t vertex = all->indices[3 * triangle + i];
            if (!piece->numbers[vertex]) {
                add_pick(&piece->vertices, (pick){vertex, 0});
                piece->numbers[vertex] = (uint32_t)piece->vertices.count;
            }
            corners[i] = piece->numbers[vertex] - 1;
        }
    }
    part.first = first;
    part.count = piece->mesh->triangle_count - first;
    return part;
}

static const oro_mesh *cut_mesh(oro_node *node, const oro_mesh *all, oro_box area)
{
    int64_t count = 0;
    for (int64_t triangle = 0; triangle < all->triangle_count; triangle++)
        count += holds_triangle(all, triangle, area);
    if (count == all->triangle_count)
        return all;
    oro_mesh *inside = oro_alloc(node, 1, sizeof *inside);
    *inside = *all;
    inside->triangle_count = inside->part_count = 0;
    mesh_piece piece = {inside, oro_alloc(node, 3 * count, sizeof(uint32_t)),
                        oro_alloc(node, all->vertex_count, sizeof(uint32_t)),
                        room_for(node, 3 * count)};
    oro_part *parts = oro_alloc(node, all->part_count, sizeof *parts);
    if (!all->part_count)
        add_triangles(&piece, all, (oro_part){.count = all->triangle_count}, area);
    for (int32_t i = 0; i < all->part_count; i++) {
        parts[inside->part_count] = add_triangles(&piece, all, all->parts[i], area);
        inside->part_count += parts[inside->part_count].count > 0;
    }
    inside->parts = parts;
    inside->indices = piece.indices;
    inside->vertex_count = piece.vertices.count;
    inside->positions = gather(node, all->positions, 3 * sizeof(float), piece.vertices);
    inside->normals = gather(node, all->normals, 3 * sizeof(float), piece.vertices);
    inside->uvs = gather(node, all->uvs, 2 * sizeof(float), piece.vertices);
    inside->colors = gather(node, all->colors, sizeof(oro_color), piece.vertices);
    inside->fields = gather_fields(node, all->fields, all->field_count, piece.vertices);
    oro_release(node, piece.numbers);
    oro_release(node, piece.vertices.items);
    return inside;
}

const void *cut_geometry(oro_node *node, uint32_t type, const void *geometry, oro_box area)
{
    return type == ORO_POINTS  ? (const void *)cut_points(node, geometry, area)
           : type == ORO_PATHS ? (const void *)cut_paths(node, geometry, area)
                               : (const void *)cut_mesh(node, geometry, area);
}
