/* Ice goes where water would. It gathers above the snow line and melts below, and how much passes a
 * cell sets the size of the glacier there.
 * Amounts of ice are in square kilometers of snowfield. */
#include "erosion/glacier/ice.h"

#include <orograph/math.h>

#define SMALLEST_GLACIER 0.1f /* it starts at this size at once, which scoops out a cirque */
#define LARGEST_GLACIER 40.0f /* troughs grow no further */
#define MELT_RATIO                                                                                 \
    0.6f /* of melting to snowfall, equally far from the snow line; tongues lie in shade */
#define BLUNTNESS 0.3f /* of its greatest size, what a tongue keeps to its end */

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

typedef struct {
    const massif *m;
    float snow_line;
    float *flux; /* by cell: the ice that passes */
    float *peak; /* by cell: the most that passed any cell above */
} budget;

static float size_at(const budget *b, int64_t cell)
{
    return oro_maxf(b->flux[cell], BLUNTNESS * b->peak[cell]);
}

/* A tongue melts over its whole width, although it is followed along one line of cells. Less
 * ice than makes a glacier is a sheet, which has a line for every cell. */
static float melting_width(const budget *b, int64_t cell)
{
    return b->peak[cell] < SMALLEST_GLACIER ? b->m->spacing
                                            : 2 * scaled(ice_half_width, size_at(b, cell));
}

static void pass_ice_on(void *context, drainage d, int64_t first, int64_t end)
{
    const budget *b = context;
    const massif *m = b->m;
    for (int64_t i = first; i < end; i++) {
        const uint32_t cell = d.order[i], next = drainage_receiver(&d, cell);
        const float balance = (m->ground.at[cell] - b->snow_line) / m->balance_height;
        const float area = m->spacing * (balance > 0 ? m->spacing : melting_width(b, cell)) * 1e-6f;
        b->flux[cell] +=
            area * (balance > 0 ? oro_minf(balance, 1) : MELT_RATIO * oro_maxf(balance, -1e6f));
        b->flux[cell] = oro_maxf(b->flux[cell], 0);
        b->peak[cell] = b->flux[cell] > 0 ? oro_maxf(b->peak[cell], b->flux[cell]) : 0;
        if (next != cell) {
            b->flux[next] += b->flux[cell];
            b->peak[next] = oro_maxf(b->peak[next], b->peak[cell]);
        }
    }
}

/* Ice deepens a valley by no more than its depth, and so digs no trench in open ground. The floor
 * rises to the ground again under a dwindling tongue. */
static section section_at(const budget *b, int64_t cell)
{
    const massif *m = b->m;
    const float size = oro_maxf(size_at(b, cell), SMALLEST_GLACIER);
    const float vigor = oro_smoothstepf(0, 0.6f, b->flux[cell] / b->peak[cell]);
    const float depth =
        vigor * oro_minf(scaled(trough_depth, size), oro_maxf(m->valley.at[cell], 0));
    return (section){
        .column = (int32_t)(cell % m->ground.width),
        .row = (int32_t)(cell / m->ground.width),
        .floor = m->bed.at[cell] - depth,
        .radius = m->width * scaled(trough_radius, size) * oro_mixf(0.5f, 1, vigor),
        .half_width = m->width * scaled(ice_half_width, size),
        .vigor = vigor,
    };
}

sections follow_ice(const massif *m, float snow_line)
{
    const int64_t cells = field_cells(m->ground);
    budget b = {m, snow_line, oro_alloc(m->node, cells, sizeof(float)),
                oro_alloc(m->node, cells, sizeof(float))};
    drainage_downstream(m->node, &m->drainage, pass_ice_on, &b);
    sections found = {0};
    for (int64_t cell = 0; cell < cells; cell++)
        found.count += b.peak[cell] >= SMALLEST_GLACIER;
    found.items = oro_alloc(m->node, found.count, sizeof(section));
    for (int64_t y = 0, cell = 0, count = 0; y < m->ground.height; y++) {
        heed_stop(m->node);
        for (; cell < (y + 1) * m->ground.width; cell++)
            if (b.peak[cell] >= SMALLEST_GLACIER)
                found.items[count++] = section_at(&b, cell);
    }
    oro_release(m->node, b.flux);
    oro_release(m->node, b.peak);
    return found;
}
