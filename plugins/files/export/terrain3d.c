/* Its world is a square of regions around zero. The importer takes a position in whole meters,
 * floors it to a region, and replaces each region that the file touches. */
#include "files/export/terrain3d.h"

#include <math.h>
#include <orograph/math.h>

enum { REGIONS_FROM_ZERO = 16, SMALLEST_REGION = 64, FARTHEST_IMPORT_METERS = 8192 };
static const double LEAST_SPACING = 0.25, MOST_SPACING = 100;

/* Samples a side, the usual one first. */
static const int32_t region_sizes[] = {256, 512, 1024, 2048, 128, SMALLEST_REGION};

/* Where the map goes along one axis. */
typedef struct {
    double position; /* to enter */
    double shift;    /* meters from where it belongs */
    bool fits;
} stretch;

typedef struct {
    int32_t region; /* 0 if the map does not fit */
    stretch x, z;
} layout;

static stretch place_along(const terrain *t, int32_t region, double origin, int64_t samples)
{
    /* Where its floats could round a region's edge into the region before, aim a little inside. */
    const double spacing = t->grid.spacing, meters = region * spacing;
    const bool is_exact = meters == floor(meters) && spacing * 256 == floor(spacing * 256);
    const double inset = is_exact ? 0 : 0.5, room = is_exact ? 0 : 3;
    const int64_t last_file = t->tile ? (samples - 1 - !t->abutting) / tile_pitch(t) : 0;
    const double to_last_file = (double)(last_file * tile_pitch(t)) * spacing;

    const double earliest = oro_max(-REGIONS_FROM_ZERO, ceil(-FARTHEST_IMPORT_METERS / meters));
    const double latest =
        floor(oro_min(REGIONS_FROM_ZERO - ((double)samples + room / spacing) / region,
                      (FARTHEST_IMPORT_METERS - to_last_file - room) / meters));
    const double wanted = origin / meters, nearest = floor(wanted + 0.5);
    const double first = nearest >= earliest && nearest <= latest ? nearest : oro_min(0, latest);
    return (stretch){ceil(first * meters + inset),
                     fabs(first - wanted) < 1e-9 ? 0 : first * meters - origin, earliest <= latest};
}

static bool is_chunk(const terrain *t)
{
    return t->grid.margin > 0;
}

/* Tiles and chunks must start on regions, or each would replace a part of its neighbor. */
static bool is_whole_regions(const terrain *t, int32_t region)
{
    return (!t->tile || tile_pitch(t) % region == 0) &&
           (!is_chunk(t) || (t->grid.width % region <= 1 && t->grid.height % region <= 1));
}

/* Prefers a size of region that leaves the map where it belongs. A chunk can go nowhere else. */
static layout lay_out(const terrain *t)
{
    layout moved = {0};
    for (size_t i = 0; i < ORO_COUNT(region_sizes); i++) {
        const int32_t region = region_sizes[i];
        const layout l = {region, place_along(t, region, t->grid.origin_x, t->grid.width),
                          place_along(t, region, t->grid.origin_y, t->grid.height)};
        if (!is_whole_regions(t, region) || !l.x.fits || !l.z.fits)
            continue;
        if (l.x.shift == 0 && l.z.shift == 0)
            return l;
        if (!moved.region && !is_chunk(t))
            moved = l;
    }
    return moved;
}

const char *terrain3d_objection(const terrain *t)
{
    if (t->grid.spacing < LEAST_SPACING || t->grid.spacing > MOST_SPACING)
        return "a \"spacing\" of 0.25 to 100 m";
    if (t->tile && tile_pitch(t) % SMALLEST_REGION != 0)
        return "a \"tile\" of whole regions, such as 256 or 1024";
    if (lay_out(t).region)
        return NULL;
    return is_chunk(t) ? "chunks of whole regions, which start within 8192 m of zero"
           : t->tile   ? "tiles that start within 8192 m of zero, so a larger \"tile\" or none"
                       : "fewer \"samples\", since its importer cannot place so many";
}

void describe_terrain3d(settings *all, const terrain *t)
{
    const layout l = lay_out(t);
    add_setting(all, (setting){"vertex_spacing", NULL, 1, {t->grid.spacing}});
    add_setting(all, (setting){"region_size", NULL, 1, {l.region}});
    add_setting(all, (setting){"import_position", NULL, 2, {l.x.position, l.z.position}});
    if (t->tile)
        add_setting(all, (setting){"import_step", NULL, 1, {tile_pitch(t) * t->grid.spacing}});
    /* A shared edge starts a region of its own, which the next file must replace. */
    if ((t->tile && !t->abutting) || (is_chunk(t) && (t->grid.width | t->grid.height) % 2))
        add_setting(all, (setting){"import_order", .text = "west to east, then north to south"});
    add_setting(all, (setting){"import_scale", NULL, 1, {1}});
    add_setting(all, (setting){"height_offset", NULL, 1, {0}});
    if (l.x.shift != 0 || l.z.shift != 0)
        add_setting(all, (setting){"geometry_offset", NULL, 3, {l.x.shift, 0, l.z.shift}});
}
