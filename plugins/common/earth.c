#include "common/earth.h"

#include <math.h>
#include <orograph/math.h>

static const char WGS84_WKT[] =
    "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137.0,298.257223563]],"
    "PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]";

/* How far the scale of a map may drift within one world, and the cosine between a grid's axes. */
static const double SCALE_DRIFT = 0.1, MOST_SHEAR = 1e-4;

/* The cosine of the latitude at a northing. */
static double mercator_scale(double north)
{
    const double growth = oro_exp(oro_clamp(north / EARTH_RADIUS, -20, 20));
    return 2 / (growth + 1 / growth);
}

placement placement_in(const oro_georef *g, oro_point corner, double across, double down)
{
    const oro_point first = georef_from_world(g, corner),
                    column = turned_by(g->turn, (oro_point){across, 0, 0}),
                    row = turned_by(g->turn, (oro_point){0, down, 0});
    return (placement){first.x,
                       first.y,
                       column.x * g->east_step,
                       row.y * g->north_step,
                       row.x * g->east_step,
                       0 - column.y * g->north_step};
}

static placement placement_of_grid(const oro_georef *georef, const oro_grid *grid)
{
    return placement_in(georef ? georef : &NOWHERE, (oro_point){grid->origin_x, grid->origin_y, 0},
                        grid->spacing, grid->spacing);
}

placement placement_of(const oro_dataset *data)
{
    return placement_of_grid(data->georef, &data->grid);
}

placement upright_placement_of(const oro_dataset *data)
{
    return placement_of_grid(data->georef && data->georef->turn == 0 ? data->georef : NULL,
                             &data->grid);
}

static placement in_degrees_if_angles(const map_system *system, placement at)
{
    const double k = system->angle_unit > 0 ? system->angle_unit : 1;
    return (placement){k * at.east, k * at.north,    k * at.across,
                       k * at.down, k * at.row_east, k * at.column_north};
}

static double middle_north(const oro_source *source, placement at)
{
    return sample_place(at, (double)(source->width - 1) / 2, (double)(source->height - 1) / 2).y;
}

/* The meters in the map's units at the source's middle. */
static map_units units_at(const oro_source *source, const map_system *system, placement at)
{
    map_units units = system->units;
    if (system->georef.in_degrees)
        units.east *= oro_cos_turns(middle_north(source, at) / 360);
    else if (system->georef.epsg == EPSG_WEB_MERCATOR)
        units.east = units.north = mercator_scale(middle_north(source, at));
    /* A piece of a turned map is square at the middle of the whole, and not at its own. */
    const double product = at.across * at.row_east;
    const double squaring = product != 0 ? at.down * at.column_north / product : 0;
    if (squaring > 0 && fabs(units.north * sqrt(squaring) / units.east - 1) < SCALE_DRIFT)
        units.east = units.north * sqrt(squaring);
    return units;
}

/* The steps to the next column and the next row, in meters east and south. */
static oro_point column_step(placement at, map_units units)
{
    return (oro_point){at.across * units.east, 0 - at.column_north * units.north, 0};
}

static oro_point row_step(placement at, map_units units)
{
    return (oro_point){at.row_east * units.east, at.down * units.north, 0};
}

static double length_of(oro_point step)
{
    return step.x == 0 || step.y == 0 ? fabs(step.x + step.y)
                                      : sqrt(step.x * step.x + step.y * step.y);
}

const char *fault_of_place(oro_node *node, const oro_source *source, const map_system *system,
                           placement at)
{
    at = in_degrees_if_angles(system, at);
    const double middle = middle_north(source, at);
    if (!isfinite(at.east + cell_area(at) + middle) || !(cell_area(at) > 0))
        return oro_format(node,
                          "has no usable position or cell size, with cells of %g by %g; "
                          "correct that, or give \"spacing\"",
                          at.across, at.down);
    if (system->georef.in_degrees && fabs(middle) >= 90)
        return oro_format(node,
                          "is said to be in degrees, but lies at latitude %g; correct its "
                          "coordinate system with \"epsg\"",
                          middle);
    const map_units units = units_at(source, system, at);
    const oro_point column = column_step(at, units), row = row_step(at, units);
    if (fabs(column.x * row.x + column.y * row.y) > MOST_SHEAR * length_of(column) * length_of(row))
        return "is sheared on the map; make it north-up with gdalwarp, or give \"spacing\"";
    return NULL;
}

void place_source(oro_node *node, oro_source *source, const map_system *system, placement at)
{
    const char *fault = fault_of_place(node, source, system, at);
    if (fault)
        oro_fail(node, "\"%s\" %s", source->path, fault);
    at = in_degrees_if_angles(system, at);
    const map_units units = units_at(source, system, at);
    const oro_point column = column_step(at, units);
    source->map_unit = system->georef.in_degrees ? 0 : system->units.east;
    source->spacing_x = length_of(column);
    source->spacing_y = length_of(row_step(at, units));

    oro_georef *georef = oro_alloc(node, 1, sizeof *georef);
    *georef = system->georef;
    georef->size = sizeof *georef;
    georef->east = at.east;
    georef->north = at.north;
    georef->east_step = 1 / units.east;
    georef->north_step = 1 / units.north;
    georef->turn = oro_atan2(column.y, column.x) * 180 / ORO_PI;
    if (!georef->wkt && georef->epsg == EPSG_WGS84)
        georef->wkt = WGS84_WKT;
    source->georef = georef;
}

/* Cells under a tenth of a unit, or a whole globe of them, at coordinates that angles can have.
 * A first sample at zero is rather that of a table-top model. */
static bool looks_like_degrees(const oro_source *source, placement at)
{
    const double width = at.across * (double)source->width;
    const double south = at.north - at.down * (double)(source->height - 1);
    const bool is_globe =
        width > 359 && (at.east < -179 || (at.east < 1 && at.north > 80 && south < -80));
    const bool is_model = fabs(at.east) + fabs(at.north) < 1e-6 * at.across;
    return at.across > 0 && (at.across < 0.1 || is_globe) && !is_model && at.east >= -181 &&
           at.east + width <= 362 && at.north <= 90.5 && south >= -90.5;
}

void check_bare_degrees(oro_node *node, const oro_source *source, placement at)
{
    if (!source->overrides_spacing && looks_like_degrees(source, at))
        oro_fail(node,
                 "the cell size of \"%s\", %g, looks like degrees; give epsg=\"4326\" if it is, "
                 "or else \"spacing\" in meters, or put its .prj beside it",
                 source->path, at.across);
}

void scale_source(oro_source *source, double unit, double scale, double offset)
{
    if (source->height_unit == 0)
        source->height_unit = fabs(unit);
    if (source->encoding || (scale == 1 && offset == 0 && unit >= 0))
        return;
    const double meters = copysign(source->height_unit > 0 ? source->height_unit : 1, unit);
    source->low = 0 + meters * offset;
    source->high = source->low + meters * scale * (source->full_scale > 0 ? source->full_scale : 1);
    source->records_range = 1;
}
