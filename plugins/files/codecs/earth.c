#include "files/codecs/earth.h"

#include <math.h>
#include <orograph/math.h>
#include <string.h>

static const double METERS_PER_DEGREE = 111120, MERCATOR_RADIUS = 6378137;

static const char WGS84_WKT[] =
    "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137.0,298.257223563]],"
    "PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]";

/* The cosine of the latitude at a northing. */
static double mercator_scale(double north)
{
    const double growth = oro_exp(oro_clamp(north / MERCATOR_RADIUS, -20, 20));
    return 2 / (growth + 1 / growth);
}

bool names_web_mercator(const char *text)
{
    return strcasestr(text, "Pseudo-Mercator") || strcasestr(text, "Pseudo_Mercator") ||
           strcasestr(text, "Web_Mercator") || strcasestr(text, "Mercator_Auxiliary_Sphere");
}

void place_source(oro_node *node, oro_source *source, oro_georef system, double unit, placement at)
{
    const double middle = at.north - at.down * (double)(source->height - 1) / 2;
    if (!isfinite(at.east + at.across + middle) || at.across <= 0 || at.down <= 0)
        oro_fail(node, "\"%s\" has no usable position or cell size: its cells are %g by %g",
                 source->path, at.across, at.down);
    if (system.in_degrees && fabs(middle) >= 90)
        oro_fail(node,
                 "\"%s\" is said to be in degrees, but lies at latitude %g; correct its coordinate "
                 "system",
                 source->path, middle);

    double east_unit = unit, north_unit = unit;
    if (system.in_degrees) {
        east_unit = METERS_PER_DEGREE * oro_cos_turns(middle / 360);
        north_unit = METERS_PER_DEGREE;
    } else if (system.epsg == EPSG_WEB_MERCATOR) {
        east_unit = north_unit = mercator_scale(middle);
    }
    source->spacing_x = at.across * east_unit;
    source->spacing_y = at.down * north_unit;

    oro_georef *georef = oro_alloc(node, 1, sizeof *georef);
    *georef = system;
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
                       g->north - grid->origin_y * g->north_step, grid->spacing * g->east_step,
                       grid->spacing * g->north_step};
}
