#include "common/earth.h"

#include <math.h>
#include <orograph/math.h>

static const char WGS84_WKT[] =
    "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137.0,298.257223563]],"
    "PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]";

/* The cosine of the latitude at a northing. */
static double mercator_scale(double north)
{
    const double growth = oro_exp(oro_clamp(north / EARTH_RADIUS, -20, 20));
    return 2 / (growth + 1 / growth);
}

/* Cells under a tenth of a unit, or a whole globe of them, at coordinates that angles can have. */
static bool looks_like_degrees(const oro_source *source, placement at)
{
    const double width = at.across * (double)source->width;
    const double south = at.north - at.down * (double)(source->height - 1);
    const bool is_globe = at.east < -179 && width > 359;
    return at.across > 0 && (at.across < 0.1 || is_globe) && at.east >= -181 &&
           at.east + width <= 362 && at.north <= 90.5 && south >= -90.5;
}

void check_bare_degrees(oro_node *node, const oro_source *source, placement at, bool only_warns)
{
    if (source->overrides_spacing || !looks_like_degrees(source, at))
        return;
    const char *doubt =
        oro_format(node,
                   "the cell size of \"%s\", %g, looks like degrees; give epsg=\"4326\" if it is, "
                   "or else \"spacing\" in meters, or put its .prj beside it",
                   source->path, at.across);
    if (!only_warns)
        oro_fail(node, "%s", doubt);
    if (at.east != 0 || at.north != 0)
        oro_warn(node, "%s", doubt);
}

void place_source(oro_node *node, oro_source *source, const map_system *system, placement at)
{
    const double middle = at.north - at.down * (double)(source->height - 1) / 2;
    if (!isfinite(at.east + at.across + middle) || at.across <= 0 || at.down <= 0)
        oro_fail(node, "\"%s\" has no usable position or cell size: its cells are %g by %g",
                 source->path, at.across, at.down);
    if (system->georef.in_degrees && fabs(middle) >= 90)
        oro_fail(node,
                 "\"%s\" is said to be in degrees, but lies at latitude %g; correct its coordinate "
                 "system with \"epsg\"",
                 source->path, middle);

    double east_unit = system->units.east, north_unit = system->units.north;
    if (system->georef.in_degrees)
        east_unit *= oro_cos_turns(middle / 360);
    else if (system->georef.epsg == EPSG_WEB_MERCATOR)
        east_unit = north_unit = mercator_scale(middle);
    source->map_unit = system->georef.in_degrees ? 0 : system->units.east;
    source->spacing_x = at.across * east_unit;
    source->spacing_y = at.down * north_unit;

    oro_georef *georef = oro_alloc(node, 1, sizeof *georef);
    *georef = system->georef;
    georef->size = sizeof *georef;
    georef->east = at.east;
    georef->north = at.north;
    georef->east_step = 1 / east_unit;
    georef->north_step = 1 / north_unit;
    if (!georef->wkt && georef->epsg == EPSG_WGS84)
        georef->wkt = WGS84_WKT;
    source->georef = georef;
}

placement placement_of(const oro_dataset *data)
{
    const oro_georef nowhere = {.east_step = 1, .north_step = 1};
    const oro_georef *g = data->georef ? data->georef : &nowhere;
    const oro_grid *grid = &data->grid;
    return (placement){g->east + grid->origin_x * g->east_step,
                       g->north - grid->origin_y * g->north_step,
                       grid->spacing * g->east_step,
                       grid->spacing * g->north_step,
                       0,
                       0};
}
