#include "files/read/tiles.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/sidecars.h"

enum { MOST_DIGITS = 4, MOST_TILES = 1 << 16, FEWEST_TELLING_SAMPLES = 8 };

typedef struct {
    oro_node *node;
    const char *pattern;
    int64_t first_x, first_y; /* the numbers of the north-west tile */
    int64_t step_x, step_y;   /* 1, or -1 if they fall eastward or southward */
    int64_t columns, rows;
} tiling;

static const char *name_of(const tiling *t, int64_t column, int64_t row, int digits)
{
    const char *name = "", *rest = t->pattern;
    for (const char *mark; (mark = strchr(rest, '%'));) {
        const int length = (int)(mark - rest);
        const bool is_number = mark[1] == 'x' || mark[1] == 'y';
        const int64_t number =
            mark[1] == 'x' ? t->first_x + column * t->step_x : t->first_y + row * t->step_y;
        name = is_number
                   ? oro_format(t->node, "%s%.*s%0*" PRId64, name, length, rest, digits, number)
                   : oro_format(t->node, "%s%.*s%%", name, length, rest);
        rest = mark + (is_number || mark[1] == '%' ? 2 : 1);
    }
    return oro_format(t->node, "%s%s", name, rest);
}

/* Some programs pad the numbers with zeros. NULL if there is no such tile. */
static const char *find_tile(const tiling *t, int64_t column, int64_t row)
{
    for (int digits = 1; digits <= MOST_DIGITS; digits++) {
        const char *name = name_of(t, column, row, digits);
        if (is_present(t->node, name))
            return name;
    }
    return NULL;
}

static bool has_any(const tiling *t, oro_rect among)
{
    for (int64_t y = among.y; y < among.y + among.height; y++)
        for (int64_t x = among.x; x < among.x + among.width; x++)
            if (find_tile(t, x, y))
                return true;
    return false;
}

static void check_count(const tiling *t)
{
    if (t->columns > MOST_TILES / t->rows)
        oro_fail(t->node, "\"%s\" would be over %d tiles; give fewer as \"tiles\"", t->pattern,
                 MOST_TILES);
}

/* Takes in rows and columns for as long as the next holds any tile. */
static void find_all(tiling *t)
{
    t->columns = t->rows = 2;
    if (!has_any(t, (oro_rect){0, 0, 2, 2}))
        oro_fail(
            t->node,
            "there is no \"%s\", nor any tile beside it; if their numbers start elsewhere, give "
            "\"tiles\"",
            name_of(t, 0, 0, 1));
    for (bool has_grown = true; has_grown; check_count(t)) {
        const bool is_wider = has_any(t, (oro_rect){t->columns, 0, 1, (int32_t)t->rows + 1}),
                   is_taller = has_any(t, (oro_rect){0, t->rows, (int32_t)t->columns + 1, 1});
        t->columns += is_wider;
        t->rows += is_taller;
        has_grown = is_wider || is_taller;
    }
    const int32_t columns = (int32_t)t->columns, rows = (int32_t)t->rows;
    const bool lacks_west = !has_any(t, (oro_rect){0, 0, 1, rows}),
               lacks_north = !has_any(t, (oro_rect){0, 0, columns, 1});
    const bool lacks_east = !has_any(t, (oro_rect){columns - 1, 0, 1, rows}),
               lacks_south = !has_any(t, (oro_rect){0, rows - 1, columns, 1});
    t->first_x = lacks_west;
    t->first_y = lacks_north;
    t->columns -= lacks_west + lacks_east;
    t->rows -= lacks_north + lacks_south;
}

static tiling tiling_of(oro_node *node, const read_options *o)
{
    tiling t = {node, o->file, .step_x = 1, .step_y = 1};
    if (!strstr(o->file, "%y"))
        oro_fail(node, "\"%s\" needs both %%x and %%y, as in \"height_%%x_%%y.png\"", o->file);
    if (o->tiles.count == 0) {
        find_all(&t);
        return t;
    }
    t.first_x = (int64_t)o->tiles.values[0];
    t.first_y = (int64_t)o->tiles.values[1];
    const int64_t east = (int64_t)o->tiles.values[2] - t.first_x,
                  south = (int64_t)o->tiles.values[3] - t.first_y;
    t.step_x = east < 0 ? -1 : 1;
    t.step_y = south < 0 ? -1 : 1;
    t.columns = llabs(east) + 1;
    t.rows = llabs(south) + 1;
    check_count(&t);
    return t;
}

/* The lattices hold each tile's column and row until now. */
static void lay_tiles(const tiling *t, const read_options *o, part *tiles, int64_t count, seams *s)
{
    int64_t width = 0, height = 0;
    for (const part *p = tiles; p < tiles + count; p++) {
        width = p->source.width > width ? p->source.width : width;
        height = p->source.height > height ? p->source.height : height;
    }
    s->is_guessed = o->edges == ORO_ABSENT;
    s->share_edges =
        s->is_guessed ? (t->columns > 1 ? width : height) % 2 : o->edges == EDGES_SHARED;
    for (part *p = tiles; p < tiles + count; p++) {
        placement *at = &p->lattice.at;
        if ((p->source.width < width && at->east + 1 < (double)t->columns) ||
            (p->source.height < height && 1 - at->north < (double)t->rows))
            oro_fail(t->node,
                     "\"%s\" has %" PRId64 " x %" PRId64 " samples and other tiles %" PRId64
                     " x %" PRId64
                     ", but only the last of a row or column may be smaller; check \"tiles\"",
                     p->source.path, p->source.width, p->source.height, width, height);
        at->east *= (double)(width - s->share_edges);
        at->north *= (double)(height - s->share_edges);
    }
}

part *probe_tiles(oro_node *node, const read_options *o, int32_t color, int64_t spare,
                  int64_t *count, seams *s)
{
    const tiling t = tiling_of(node, o);
    part *tiles = oro_alloc(node, t.columns * t.rows + spare, sizeof *tiles), *next = tiles;
    for (int64_t row = 0; row < t.rows; row++)
        for (int64_t column = 0; column < t.columns; column++) {
            const char *name = find_tile(&t, column, row);
            if (!name && !oro_given(o->void_height))
                oro_fail(
                    node,
                    "the tile \"%s\" is missing; give \"void-height\" for the ground there, or "
                    "other \"tiles\"",
                    name_of(&t, column, row, 1));
            if (!name)
                continue;
            probe_part(node, o, name, color, next);
            if (!next->source.georef)
                next->lattice.at = (placement){(double)column, (double)-row, 1, 1, 0, 0};
            if (!next->source.georef != !tiles->source.georef)
                oro_fail(node,
                         "only one of \"%s\" and \"%s\" says where it lies; give both a world "
                         "file, or neither",
                         tiles->source.path, name);
            next++;
        }
    *count = next - tiles;
    if (*count == 0)
        oro_fail(node, "there is no \"%s\", nor any other of the \"tiles\"", name_of(&t, 0, 0, 1));
    if (!tiles->source.georef)
        lay_tiles(&t, o, tiles, *count, s);
    return tiles;
}

/* Tiles with ranges of their own round one height differently. */
static void compare_line(seams *s, const float *own, int64_t own_step, const float *other,
                         int64_t other_step, int64_t count, double level)
{
    for (int64_t i = 1; i < count; i++) {
        const float value = own[i * own_step], gap = fabsf(value - other[i * other_step]);
        if (isnan(gap) || (gap == 0 && value == own[(i - 1) * own_step]))
            continue;
        const bool is_alike = gap <= (s->share_edges ? 2 * level : 0);
        s->alike += is_alike;
        s->unlike += !is_alike;
    }
}

void compare_seams(seams *s, const part *tile, oro_view into, int64_t x, int64_t y)
{
    const int64_t back = !s->share_edges, width = tile->window.width;
    const double level =
        tile->source.full_scale > 0 ? fabs(tile->scale.rise) / tile->scale.full_scale : 0;
    if (x > 0)
        compare_line(s, tile->samples, width, into.data - back, into.stride, tile->window.height,
                     level);
    if (y > 0)
        compare_line(s, tile->samples, 1, into.data - back * into.stride, 1, width, level);
}

void check_seams(oro_node *node, const read_options *o, const seams *s)
{
    if (s->share_edges && s->unlike > s->alike)
        oro_fail(
            node,
            "the tiles of \"%s\" differ along their edges; give edges=\"abutting\" if they share "
            "none, or \"tiles\" if their numbers run north, or else edges=\"shared\"",
            o->file);
    if (!s->share_edges && s->unlike == 0 && s->alike >= FEWEST_TELLING_SAMPLES)
        oro_fail(node,
                 "the tiles of \"%s\" are alike along their edges; give edges=\"shared\", or "
                 "\"abutting\" to keep those samples twice",
                 o->file);
}
