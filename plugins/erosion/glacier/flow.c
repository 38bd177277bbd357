/* Ice goes where water would. It gathers above the snow line and melts below, and how much passes a
 * cell sets the size of the glacier there. A tile follows it through a pad around itself, and takes
 * what enters that from the trunk level, whose pad is longer than a glacier.
 * Amounts of ice are in square kilometers of snowfield. */
#include "erosion/glacier/ice.h"

#include <orograph/kit/drainage.h>

#define SMALLEST_GLACIER 0.1f /* it starts at this size at once, which scoops out a cirque */
#define LARGEST_GLACIER 40.0f /* troughs grow no further */
#define BLUNTNESS 0.3f        /* of its greatest size, what a tongue keeps to its end */
#define RETREAT 0.5f          /* the snow line's rise until the last halt, in balance heights */
#define RIVER_AREA 2.0f       /* square kilometers: a stream that breaks through a moraine */
#define VALLEY_REACH 500      /* meters of the surroundings that a valley lies below */
#define LONGEST_GLACIER 16000 /* meters that ice is sure to be followed */
#define HIDDEN_PEAK 300 /* meters by which a snowfield may stand above the trunk level's ground */

/* Of melting to snowfall, equally far from the snow line; tongues lie in shade. */
#define MELT_RATIO 0.6f

enum { NARROW_PAD = 4, NARROW_TILE_SIDE = 20, TRUNK_TILE_SIDE = 96 }; /* cells of the trunk level */
enum { AGES = LAST_HALT + 1 };

/* Meters for a glacier of size 1, and the power of the size by which they grow. */
typedef struct {
    float unit, exponent;
} scaling;

static const scaling trough_radius = {430, 0.3f}, trough_depth = {60, 0.2f},
                     ice_half_width = {310, 0.28f};

static float scaled(scaling law, float size)
{
    return law.unit * oro_powf(oro_minf(size, LARGEST_GLACIER), law.exponent);
}

float largest_radius(const glacier *g)
{
    return g->width * scaled(trough_radius, LARGEST_GLACIER);
}

/* The planes of a routed area. FLUX is the ice that passes a cell, and PEAK the most that passed
 * any cell above it; each has a plane for each age. */
enum { FLUX, PEAK = FLUX + AGES, DRAINED = PEAK + AGES, DIRECTION, ROUTE_PLANES };

/* A tile with its pad. Its patches have no gaps between their rows. */
typedef struct {
    patch ground;
    patch bed;     /* the ground with its pits filled, since each would be scooped into a bowl */
    patch balance; /* the height above the snow line, in balance heights */
    patch planes[ROUTE_PLANES];
    oro_rect inner; /* where snow and rain are counted; the rest comes from the trunk level */
    bool has_ice;
} massif;

static const tiling trunk_tiles;

/* By drainage's directions. */
static const int32_t eastward[] = {1, -1, 0, 0, 1, -1, -1, 1, 0},
                     southward[] = {0, 0, 1, -1, 1, -1, 1, -1, 0};

static bool is_within(oro_rect rect, int64_t x, int64_t y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static int64_t cell_at(const massif *m, int64_t x, int64_t y)
{
    return (y - m->ground.rect.y) * m->ground.rect.width + x - m->ground.rect.x;
}

patch read_snow_line(oro_node *node, const glacier *g, const lattice *on, oro_rect rect)
{
    return node->in[GLACIER_SNOW_LINE]->type
               ? read_lattice(node, GLACIER_SNOW_LINE, on, rect)
               : patch_filled(node, lattice_part(on, rect), g->mean_height);
}

static int64_t lowest_cell(const massif *m, const lattice *on, oro_rect among)
{
    const float *ground = m->ground.view.data;
    among = on_map(on, among);
    int64_t lowest = cell_at(m, among.x, among.y);
    for (int64_t y = among.y; y < among.y + among.height; y++)
        for (int64_t cell = cell_at(m, among.x, y), end = cell + among.width; cell < end; cell++)
            lowest = ground[cell] < ground[lowest] ? cell : lowest;
    return lowest;
}

static void pass_on(const massif *m, int64_t cell, int32_t plane, float amount)
{
    float *own = m->planes[plane].view.data + cell;
    *own = plane >= PEAK && plane < DRAINED ? oro_maxf(*own, amount) : *own + amount;
}

/* Puts what crosses into `inner` on the trunk level on the valley's floor there. */
static void take_in_trunks(oro_node *node, const glacier *g, const lattice *on, massif *m)
{
    const lattice coarse = lattice_of(node, g->trunk_level);
    const int32_t step = cells_a_trunk_cell(g, on);
    const oro_rect rect = on_map(&coarse, lattice_covering(&coarse, m->ground));
    patch trunks[ROUTE_PLANES];
    gather_tiles(node, g, &trunk_tiles, &coarse, rect, trunks);
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++) {
            const int32_t way = (int32_t)patch_row(&trunks[DIRECTION], y)[x];
            const int64_t column = (rect.x + x + eastward[way]) * step,
                          row = (rect.y + y + southward[way]) * step;
            if (is_within(m->inner, (rect.x + x) * step, (rect.y + y) * step) ||
                !is_within(m->inner, column, row))
                continue;
            const int64_t cell = lowest_cell(
                m, on, oro_rect_grown((oro_rect){column, row, 1, 1}, step / 2, step / 2));
            for (int32_t plane = 0; plane < DIRECTION; plane++)
                pass_on(m, cell, plane, patch_row(&trunks[plane], y)[x]);
            m->has_ice |= patch_row(&trunks[FLUX], y)[x] > 0;
        }
}

static float size_of(float flux, float peak)
{
    return oro_maxf(flux, BLUNTNESS * peak);
}

/* A tongue melts over its whole width, although it is followed along one line of cells. Less
 * ice than makes a glacier is a sheet, which has a line for every cell. */
static float ice_gained(float balance, float cell, float flux, float peak)
{
    if (balance > 0)
        return 1e-6f * cell * cell * oro_minf(balance, 1);
    const float tongue =
        peak < SMALLEST_GLACIER ? 0 : 2 * scaled(ice_half_width, size_of(flux, peak));
    return 1e-6f * cell * oro_maxf(cell, tongue) * MELT_RATIO * oro_maxf(balance, -1e6f);
}

static void pass_ice_on(void *context, drainage d, int64_t first, int64_t end)
{
    const massif *m = context;
    const float width = (float)m->ground.cell;
    for (int64_t i = first; i < end; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        for (int32_t age = 0; age < AGES; age++) {
            float *flux = m->planes[FLUX + age].view.data, *peak = m->planes[PEAK + age].view.data;
            const float balance = m->balance.view.data[cell] - RETREAT * (float)age;
            if (balance <= 0 && flux[cell] == 0)
                break;
            flux[cell] =
                oro_maxf(flux[cell] + ice_gained(balance, width, flux[cell], peak[cell]), 0);
            peak[cell] = flux[cell] > 0 ? oro_maxf(peak[cell], flux[cell]) : 0;
            if (next != cell) {
                pass_on(m, next, FLUX + age, flux[cell]);
                pass_on(m, next, PEAK + age, peak[cell]);
            }
        }
        if (next != cell)
            pass_on(m, next, DRAINED, m->planes[DRAINED].view.data[cell]);
    }
}

static void add_weather(oro_node *node, const glacier *g, const lattice *on, massif *m)
{
    const patch snow_line = read_snow_line(node, g, on, m->inner);
    const patch ground = patch_part(m->ground, m->inner),
                balance = patch_part(m->balance, m->inner);
    int32_t has_snow = 0;
    for (int32_t y = 0; y < m->inner.height; y++)
        for (int32_t x = 0; x < m->inner.width; x++) {
            const float above = patch_row(&ground, y)[x] - patch_row(&snow_line, y)[x];
            patch_row(&balance, y)[x] = above / BALANCE_HEIGHT;
            has_snow |= above > 0;
        }
    m->has_ice = has_snow;
    oro_view_fill(patch_part(m->planes[DRAINED], m->inner).view, m->inner,
                  (float)(1e-6 * ground.cell * ground.cell));
}

static void drain(oro_node *node, massif *m)
{
    const oro_rect area = m->ground.rect;
    m->bed = patch_like(node, m->ground);
    drainage d =
        drainage_find(node, m->ground.view.data, area.width, area.height, NAN, m->bed.view.data);
    drainage_downstream(node, &d, pass_ice_on, m);
    for (int64_t cell = 0; cell < d.width * d.height; cell++)
        m->planes[DIRECTION].view.data[cell] = d.direction[cell];
    drainage_release(node, &d);
}

static massif follow_ice(oro_node *node, const glacier *g, const lattice *on, oro_rect rect)
{
    const bool has_trunks = on->level < g->trunk_level;
    const int32_t step = cells_a_trunk_cell(g, on);
    const int32_t pad = has_trunks ? NARROW_PAD * step : (int32_t)(LONGEST_GLACIER / on->all.cell);
    const int32_t counted = pad - (has_trunks ? step : 0);
    const oro_rect area = on_map(on, oro_rect_grown(rect, pad, pad));
    massif m = {.ground = patch_like(node, lattice_part(on, area)),
                .inner = on_map(on, oro_rect_grown(rect, counted, counted))};
    oro_view_copy(m.ground.view, read_lattice(node, GLACIER_GROUND, on, area).view, 1, area);
    m.balance = patch_filled(node, m.ground, 0);
    for (int32_t plane = 0; plane < ROUTE_PLANES; plane++)
        m.planes[plane] = patch_filled(node, m.ground, plane == DIRECTION ? DRAINAGE_OUTLET : 0);
    add_weather(node, g, on, &m);
    if (m.inner.width < area.width || m.inner.height < area.height)
        take_in_trunks(node, g, on, &m);
    if (m.has_ice)
        drain(node, &m);
    return m;
}

static void follow_trunks(oro_node *node, const void *self, const lattice *on, oro_rect rect,
                          patch *planes)
{
    const massif m = follow_ice(node, self, on, rect);
    memcpy(planes, m.planes, sizeof m.planes);
}

static const tiling trunk_tiles = {TRUNK_TILES, TRUNK_TILE_SIDE, ROUTE_PLANES, follow_trunks};

/* Ice deepens a valley by no more than its depth below its `surroundings`, and so digs no trench in
 * open ground. The floor rises to the ground again under a dwindling tongue. */
static section section_at(const glacier *g, const massif *m, line_kind age, int64_t cell,
                          float surroundings)
{
    const float flux = m->planes[FLUX + age].view.data[cell], bed = m->bed.view.data[cell],
                peak = m->planes[PEAK + age].view.data[cell];
    const float size = oro_maxf(size_of(flux, peak), SMALLEST_GLACIER);
    const float vigor = oro_smoothstepf(0, 0.6f, flux / peak);
    return (section){
        .floor = bed - g->deepening * vigor *
                           oro_clampf(surroundings - bed, 0, scaled(trough_depth, size)),
        .radius = g->width * scaled(trough_radius, size) * oro_mixf(0.5f, 1, vigor),
        .half_width = g->width * scaled(ice_half_width, size),
        .vigor = vigor,
    };
}

static bool is_on_line(const massif *m, line_kind kind, int64_t cell)
{
    return kind == STREAMS ? m->planes[DRAINED].view.data[cell] > RIVER_AREA
                           : m->planes[PEAK + kind].view.data[cell] >= SMALLEST_GLACIER;
}

static patch mean_ground(oro_node *node, const glacier *g, patch model)
{
    const lattice coarse = lattice_of(node, g->trunk_level);
    const double reach = oro_max(VALLEY_REACH, model.cell);
    const oro_rect around = lattice_covering(&coarse, patch_around(model, reach, 0));
    return patch_blur(node, read_ground(node, GLACIER_GROUND, &coarse, around), reach, model);
}

/* By the trunk level alone, which spares warm country the work of its finer ground. */
static bool may_have_ice(oro_node *node, const glacier *g, patch tile)
{
    const lattice coarse = lattice_of(node, g->trunk_level);
    const oro_rect rect =
        on_map(&coarse, oro_rect_grown(lattice_covering(&coarse, tile), NARROW_PAD, NARROW_PAD));
    const patch ground = read_lattice(node, GLACIER_GROUND, &coarse, rect),
                snow_line = read_snow_line(node, g, &coarse, rect);
    for (int32_t y = 0; y < rect.height; y++)
        for (int32_t x = 0; x < rect.width; x++)
            if (patch_row(&ground, y)[x] + HIDDEN_PEAK > patch_row(&snow_line, y)[x])
                return true;
    patch trunks[ROUTE_PLANES];
    gather_tiles(node, g, &trunk_tiles, &coarse, rect, trunks);
    return patch_differs(trunks[FLUX], 0);
}

int32_t section_tile_side(const glacier *g, const lattice *on)
{
    return on->level < g->trunk_level ? NARROW_TILE_SIDE * cells_a_trunk_cell(g, on)
                                      : TRUNK_TILE_SIDE;
}

static oro_bytes list_sections(oro_node *node, const void *context, oro_tile_id id)
{
    static const sections none;
    const glacier *g = context;
    const lattice on = lattice_of(node, id.level);
    const oro_rect rect = rect_of_tile(&on, section_tile_side(g, &on), id);
    if (on.level < g->trunk_level && !may_have_ice(node, g, lattice_part(&on, rect)))
        return (oro_bytes){&none, sizeof none};
    const massif m = follow_ice(node, g, &on, rect);
    if (!m.has_ice)
        return (oro_bytes){&none, sizeof none};
    const patch surroundings = mean_ground(node, g, lattice_part(&on, rect));
    const size_t most = (size_t)KINDS_OF_LINE * (size_t)(rect.width * rect.height);
    sections *found = oro_scratch(node, 1, sizeof *found + most * sizeof(section));
    int32_t count = found->starts[0] = 0;
    for (line_kind kind = 0; kind < KINDS_OF_LINE; found->starts[++kind] = count)
        for (int32_t y = 0; y < rect.height; y++)
            for (int32_t x = 0; x < rect.width; x++) {
                const int64_t cell = cell_at(&m, rect.x + x, rect.y + y);
                if (!is_on_line(&m, kind, cell))
                    continue;
                section *s = &found->items[count++];
                *s = kind == STREAMS
                         ? (section){0}
                         : section_at(g, &m, kind, cell, patch_row(&surroundings, y)[x]);
                s->column = x;
                s->row = y;
                const int32_t way = (int32_t)m.planes[DIRECTION].view.data[cell];
                s->step = (uint32_t)(eastward[way] ? rect.x + x : rect.y + y);
            }
    return (oro_bytes){found, sizeof *found + (size_t)count * sizeof(section)};
}

const sections *sections_of_tile(oro_node *node, const glacier *g, oro_tile_id id)
{
    return oro_tile(node, id, list_sections, g).data;
}
