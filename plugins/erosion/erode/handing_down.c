/* The rivers of the level above, on this one. Each stretch is split in two, as a B-spline's are, so
 * that a river grows smooth. Until cells are narrower than it, it is also bent with the ground, and
 * slips into the hollows that this level has added. */
#include "erosion/erode/landscape.h"

#include "common/discharge.h"

#define SMOOTHING 0.25     /* as in `straightened`: what a cubic B-spline does */
#define SLIPPING 0.8f      /* cells, at most */
#define WORN_SLIPPING 0.3f /* of that, where erosion has made the valley to fit the river */
#define LEVEL_GROUND 0.02f /* the slope below which a river hardly slips */

/* A river reaches standing water just above its level, so that it can be led on if a finer shore
 * lies further out. */
#define MOUTH_HEIGHT 0.004f /* meters */

typedef struct {
    landscape *land;
    const layer *above;
    bending bend;
    const float *surface;
    double scale, shift_x, shift_y; /* from cells of the level above to those of this one */
    float slipping;
} handing;

/* A place on a river, on this level. */
typedef struct {
    spot at;
    float z, bed;
} mark;

static float value_at(const landscape *land, const float *plane, spot at)
{
    const double x = oro_floor(at.x), y = oro_floor(at.y);
    const int64_t column = oro_clampi((int64_t)x - land->frame.rect.x, 0, land->width - 2),
                  row = oro_clampi((int64_t)y - land->frame.rect.y, 0, land->height - 2);
    const float *corner = plane + row * land->width + column, across = (float)(at.x - x);
    const float above = corner[0] + (corner[1] - corner[0]) * across,
                below =
                    corner[land->width] + (corner[land->width + 1] - corner[land->width]) * across;
    return above + (below - above) * (float)(at.y - y);
}

/* Where a spot of the level above comes to lie, on a river that runs from `from` to `to`. */
static spot displaced(const handing *job, spot at, spot from, spot to, float water)
{
    const landscape *land = job->land;
    at = (spot){at.x * job->scale + job->shift_x, at.y * job->scale + job->shift_y};
    const float narrow =
        oro_smoothstepf(0.5f, 2, land->spacing / (float)(width_of(discharge_of(water)) + 1e-9));
    if (job->bend.east)
        at = (spot){at.x - narrow * value_at(land, job->bend.east, at),
                    at.y - narrow * value_at(land, job->bend.south, at)};
    if (job->slipping * narrow == 0)
        return at;
    const double east = to.x - from.x, south = to.y - from.y;
    const double length = sqrt(east * east + south * south) + 1e-9;
    const spot aside = {south / length, -east / length};
    const float own = value_at(land, job->surface, at),
                left = value_at(land, job->surface, (spot){at.x + aside.x, at.y + aside.y}),
                right = value_at(land, job->surface, (spot){at.x - aside.x, at.y - aside.y});
    const float slip = job->slipping * narrow * (right - left) /
                       (fabsf(left - own) + fabsf(right - own) + LEVEL_GROUND * land->spacing);
    return (spot){at.x + slip * aside.x, at.y + slip * aside.y};
}

/* Where two rivers share a cell, the larger holds it. */
static void offer_station(landscape *land, mark here, spot onward, float water)
{
    const double x = oro_floor(here.at.x + 0.5), y = oro_floor(here.at.y + 0.5);
    const int64_t column = (int64_t)x - land->frame.rect.x, row = (int64_t)y - land->frame.rect.y;
    if (column < 1 || row < 1 || column >= land->width - 1 || row >= land->height - 1)
        return;
    const int32_t cell = (int32_t)(row * land->width + column);
    const int32_t direction =
        isnan(onward.x) ? DRAINAGE_STUCK
                        : direction_of((int32_t)oro_clamp(oro_floor(onward.x + 0.5) - x, -1, 1),
                                       (int32_t)oro_clamp(oro_floor(onward.y + 0.5) - y, -1, 1));
    const station *other = station_at(&land->rivers, cell);
    if (direction == DRAINAGE_OUTLET || land->ground[cell] <= land->setting->sea_level ||
        (other && (other->water > water || (other->water == water && other->z < here.z))))
        return;
    network_add(&land->rivers, (station){.east = (float)(here.at.x - x),
                                         .south = (float)(here.at.y - y),
                                         .z = here.z,
                                         .bed = here.bed,
                                         .water = water,
                                         .column = (uint16_t)column,
                                         .row = (uint16_t)row,
                                         .direction = (uint8_t)direction});
}

static mark between(mark a, mark b, float t)
{
    return (mark){{oro_mix(a.at.x, b.at.x, t), oro_mix(a.at.y, b.at.y, t)},
                  oro_mixf(a.z, b.z, t),
                  oro_mixf(a.bed, b.bed, t)};
}

/* In steps of at most a cell each way. The last mark in each cell is its station. */
static void lay_stretch(landscape *land, mark from, mark to, float water)
{
    const int32_t steps =
        (int32_t)oro_max(fabs(to.at.x - from.at.x), fabs(to.at.y - from.at.y)) + 1;
    mark here = from;
    for (int32_t step = 1; step <= steps; step++) {
        const mark next = between(from, to, (float)step / (float)steps);
        offer_station(land, here, next.at, water);
        here = next;
    }
}

/* The end of a station's stretch, where no station follows. */
static mark mouth_of(const handing *job, const station *last)
{
    const network *net = &job->above->rivers;
    const int32_t cell = cell_after(net, last);
    const setting *s = job->land->setting;
    const float level = oro_maxf(water_level(s, job->above, cell_of(net, last)),
                                 cell < 0 ? ABSENT : water_level(s, job->above, cell));
    float z = last->z - least_fall(job->land->spacing, last->z);
    if (level > ABSENT)
        z = oro_minf(level + oro_minf((last->z - level) / 4, MOUTH_HEIGHT), last->z);
    else if (cell >= 0)
        z = oro_minf(z, oro_maxf(job->above->planes[ROCK_PLANE].data[cell],
                                 job->above->planes[FLOOR_PLANE].data[cell]));
    const spot from = spot_of(net, last), to = spot_after(net, last);
    return (mark){displaced(job, to, from, to, last->water), z, z - (last->z - last->bed)};
}

static mark *place_stations(const handing *job)
{
    const network *net = &job->above->rivers;
    const station **donors = find_main_donors(job->land->node, net);
    mark *marks = oro_scratch(job->land->node, net->count, sizeof *marks);
    for (int32_t i = 0; i < net->count; i++) {
        const station *one = &net->stations[i];
        const spot at = straightened(net, one, donors[i], SMOOTHING * job->land->share);
        marks[i] = (mark){displaced(job, at, spot_of(net, donors[i] ? donors[i] : one),
                                    spot_after(net, one), one->water),
                          one->z, one->bed};
    }
    return marks;
}

void hand_down_rivers(landscape *land, const layer *above, bending bend)
{
    const network *net = &above->rivers;
    const float fitted = land->level > 0 ? land->pace : 0;
    const handing job = {
        .land = land,
        .above = above,
        .bend = bend,
        .surface = land->spare,
        .scale = above->frame.cell / land->frame.cell,
        .shift_x = -land->frame.shift_x / land->frame.cell,
        .shift_y = -land->frame.shift_y / land->frame.cell,
        .slipping =
            SLIPPING * land->share * oro_mixf(1, land->has_deep_soil ? 0 : WORN_SLIPPING, fitted),
    };
    for (int32_t i = 0; job.slipping > 0 && i < land->cells; i++)
        land->spare[i] = surface_at(land, i);
    const uint64_t before = oro_scratch_mark(land->node);
    const mark *marks = place_stations(&job);
    for (int32_t i = 0; i < net->count; i++) {
        const station *one = &net->stations[i], *next = station_after(net, one);
        const bool goes_on = next && next->z <= one->z;
        const mark end = goes_on ? marks[next - net->stations] : mouth_of(&job, one);
        const spot from = spot_of(net, one), to = spot_after(net, one);
        mark middle = between(marks[i], end, 0.5f);
        middle.at =
            displaced(&job, (spot){(from.x + to.x) / 2, (from.y + to.y) / 2}, from, to, one->water);
        lay_stretch(land, marks[i], middle, one->water);
        lay_stretch(land, middle, end, one->water);
        if (!goes_on)
            offer_station(land, end, (spot){NAN, NAN}, one->water);
    }
    oro_scratch_rewind(land->node, before);
}
