/* Solved tiles wait in the host's cache, and any rectangle is put together from them. */
#include "erosion/erode/ladder.h"
#include "erosion/erode/planes.h"

/* How many tiles ahead a thread looks for work, before it waits for another. */
enum { FARTHEST_AHEAD = 48 };

/* A tile's bytes are this, its planes' cores, and its stations. */
typedef struct {
    uint32_t planes; /* a bit for each that it has */
    int32_t station_count;
} tile_head;

typedef struct {
    const setting *setting;
    const lattice *on;
} tiling;

static oro_view view_of_part(oro_view view, oro_rect all, oro_rect part)
{
    return oro_view_at(view, part.x - all.x, part.y - all.y);
}

/* Counts a station from another corner. False if it lies outside that rectangle. */
static bool move_station(station *one, oro_rect from, oro_rect to)
{
    const int64_t x = from.x + one->column - to.x, y = from.y + one->row - to.y;
    one->column = (uint16_t)x;
    one->row = (uint16_t)y;
    return x >= 0 && y >= 0 && x < to.width && y < to.height;
}

static void bury_rock(const setting *s, layer *solved)
{
    float *rock = solved->planes[ROCK_PLANE].data;
    const float *floor = solved->planes[FLOOR_PLANE].data;
    const float *ground = solved->planes[GROUND_PLANE].data, sea = s->sea_level;
    for (int32_t i = 0; floor && i < cells_in(solved->frame); i++)
        rock[i] = finished_height(ground[i], rock[i], floor[i], sea);
    *solved = (layer){.frame = solved->frame, .planes[ROCK_PLANE] = solved->planes[ROCK_PLANE]};
}

static oro_bytes make_tile(oro_node *node, const void *context, oro_tile_id id)
{
    const tiling *job = context;
    const oro_rect core = core_of(job->setting, job->on, id.x, id.y),
                   cells = padded(job->setting, job->on, core);
    layer solved = solve_tile(node, job->setting, job->on, cells);
    if (job->on->is_bare)
        bury_rock(job->setting, &solved);

    const int64_t plane = (int64_t)core.width * core.height;
    int64_t most = (int64_t)sizeof(tile_head) + solved.rivers.count * (int64_t)sizeof(station);
    for (int32_t k = 0; k < PLANES; k++)
        most += solved.planes[k].data ? plane * (int64_t)sizeof(float) : 0;
    tile_head *head = oro_scratch(node, most, 1);
    *head = (tile_head){0};
    float *samples = (float *)(head + 1);
    for (int32_t k = 0; k < PLANES; k++)
        if (solved.planes[k].data) {
            oro_view_copy((oro_view){samples, core.width, plane},
                          view_of_part(solved.planes[k], cells, core), 1, core);
            head->planes |= 1u << k;
            samples += plane;
        }
    station *stations = (station *)samples;
    for (int32_t i = 0; i < solved.rivers.count; i++) {
        stations[head->station_count] = solved.rivers.stations[i];
        head->station_count += move_station(&stations[head->station_count], cells, core);
    }
    return (oro_bytes){head, (uint64_t)((char *)(stations + head->station_count) - (char *)head)};
}

/* A level of an endless world has two grids: one that its chunks share, and the chunk's own. */
static oro_tile_id id_of(const oro_node *node, const lattice *on, int64_t column, int64_t row)
{
    const bool is_shifted = node->grid.origin_x != node->finest.origin_x ||
                            node->grid.origin_y != node->finest.origin_y;
    return on->is_rung ? (oro_tile_id){on->is_bare, on->level, column, row}
                       : (oro_tile_id){on->is_bare + 2 + 2 * is_shifted, node->level, column, row};
}

/* Writers go through a finite map row by row, so the tiles after these will soon be wanted. */
static bool work_ahead(oro_node *node, const tiling *job, oro_rect tiles, int32_t ahead)
{
    const oro_rect all = tiles_under(job->setting, job->on, job->on->frame.rect);
    const int64_t next = tiles.y * all.width + tiles.x + tiles.width + ahead;
    if (job->setting->is_endless || ahead >= FARTHEST_AHEAD ||
        next >= (int64_t)all.width * all.height)
        return false;
    const uint64_t mark = oro_scratch_mark(node);
    oro_try_tile(node, id_of(node, job->on, next % all.width, next / all.width), make_tile, job);
    oro_scratch_rewind(node, mark);
    return true;
}

/* The tiles under a rectangle, row by row. */
typedef struct {
    oro_rect numbers;
    int32_t count;
    const tile_head **heads;
} tile_set;

static tile_set fetch_tiles(oro_node *node, const tiling *job, oro_rect cells)
{
    const oro_rect tiles = tiles_under(job->setting, job->on, cells);
    const int32_t count = tiles.width * tiles.height;
    const tile_head **heads = oro_scratch(node, count, sizeof(const tile_head *));
    for (int32_t i = 0; i < count; i++)
        heads[i] = NULL;
    for (int32_t missing = count, round = 0; missing; round++) {
        const bool waits = round > 0 && !work_ahead(node, job, tiles, round - 1);
        for (int32_t i = 0; i < count; i++) {
            if (heads[i])
                continue;
            const oro_tile_id id =
                id_of(node, job->on, tiles.x + i % tiles.width, tiles.y + i / tiles.width);
            heads[i] = (waits ? oro_tile : oro_try_tile)(node, id, make_tile, job).data;
            missing -= heads[i] != NULL;
        }
    }
    return (tile_set){tiles, count, heads};
}

static oro_rect core_in_set(const tiling *job, tile_set set, int32_t i)
{
    return core_of(job->setting, job->on, set.numbers.x + i % set.numbers.width,
                   set.numbers.y + i / set.numbers.width);
}

/* One of a tile's planes; PLANES gives what follows them. */
static float *plane_of_tile(const tile_head *head, oro_rect core, int32_t plane)
{
    const int64_t before = __builtin_popcount(head->planes & ((1u << plane) - 1));
    return (float *)(head + 1) + before * core.width * core.height;
}

static void repeat_edges(oro_view view, oro_rect all, oro_rect inner)
{
    const int64_t left = inner.x - all.x, right = left + inner.width - 1;
    const int64_t top = inner.y - all.y, bottom = top + inner.height - 1;
    for (int64_t y = top; inner.width < all.width && y <= bottom; y++) {
        float *row = oro_view_row(&view, 0, y);
        for (int64_t x = left > 0 ? 0 : right + 1; x < all.width;
             x = x + 1 == left ? right + 1 : x + 1)
            row[x] = row[oro_clampi(x, left, right)];
    }
    for (int64_t y = 0; y < all.height; y++)
        if (y < top || y > bottom)
            memcpy(oro_view_row(&view, 0, y), oro_view_row(&view, 0, oro_clampi(y, top, bottom)),
                   (size_t)all.width * sizeof(float));
}

static void copy_planes(const tiling *job, tile_set set, layer *into)
{
    const oro_rect cells = into->frame.rect;
    for (int32_t k = 0; k < PLANES; k++) {
        for (int32_t i = 0; into->planes[k].data && i < set.count; i++) {
            const oro_rect core = core_in_set(job, set, i), part = overlap_of(cells, core);
            const oro_view stored = {plane_of_tile(set.heads[i], core, k), core.width, 0};
            const oro_view place = view_of_part(into->planes[k], cells, part);
            if (set.heads[i]->planes >> k & 1)
                oro_view_copy(place, view_of_part(stored, core, part), 1, part);
            else
                oro_view_fill(place, part, ABSENT);
            into->has_lakes |= set.heads[i]->planes >> LAKE_PLANE & 1;
        }
        if (into->planes[k].data && !job->setting->is_endless)
            repeat_edges(into->planes[k], cells, overlap_of(cells, job->on->frame.rect));
    }
}

static network copy_rivers(oro_node *node, const tiling *job, tile_set set, patch frame)
{
    int32_t room = 0;
    for (int32_t i = 0; i < set.count; i++)
        room += set.heads[i]->station_count;
    network net = network_create(node, frame, (int32_t)oro_clampi(room, 0, cells_in(frame)));
    for (int32_t i = 0; i < set.count; i++) {
        const oro_rect core = core_in_set(job, set, i);
        const station *stored = (const station *)plane_of_tile(set.heads[i], core, PLANES);
        for (int32_t k = 0; k < set.heads[i]->station_count; k++) {
            station one = stored[k];
            if (move_station(&one, core, frame.rect))
                network_add(&net, one);
        }
    }
    return net;
}

static patch frame_on(const lattice *on, oro_rect cells)
{
    patch frame = on->frame;
    frame.rect = cells;
    return frame;
}

void gather_planes(oro_node *node, const setting *s, const lattice *on, layer *into)
{
    const uint64_t mark = oro_scratch_mark(node);
    const tiling job = {s, on};
    copy_planes(&job, fetch_tiles(node, &job, into->frame.rect), into);
    oro_scratch_rewind(node, mark);
}

layer gather_layer(oro_node *node, const setting *s, const lattice *on, oro_rect cells)
{
    const tiling job = {s, on};
    const tile_set set = fetch_tiles(node, &job, cells);
    layer whole = {.frame = frame_on(on, cells)};
    for (int32_t k = 0; k < PLANES; k++)
        whole.planes[k] = oro_scratch_view(node, 1, cells);
    copy_planes(&job, set, &whole);
    whole.rivers = copy_rivers(node, &job, set, whole.frame);
    return whole;
}

network gather_rivers(oro_node *node, const setting *s, const lattice *on, oro_rect cells)
{
    const tiling job = {s, on};
    return copy_rivers(node, &job, fetch_tiles(node, &job, cells), frame_on(on, cells));
}
