#include "gdal/systems.h"

#include <cpl_string.h>
#include <math.h>
#include <orograph/math.h>

#include "common/earth.h"

enum { POINTS_AT_ONCE = 1024 };

static const double DEGREE = 3.14159265358979323846 / 180;

OGRSpatialReferenceH new_system(session *s)
{
    OGRSpatialReferenceH system = own(s, SYSTEM, OSRNewSpatialReference(NULL));
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

OGRSpatialReferenceH system_of(session *s, const oro_georef *georef)
{
    check_database(s);
    OGRSpatialReferenceH system = new_system(s);
    char *wkt = (char *)georef->wkt;
    if (georef->epsg ? OSRImportFromEPSG(system, georef->epsg) : OSRImportFromWkt(system, &wkt))
        oro_fail(s->node, "GDAL knows no coordinate system %.60s: %s",
                 georef->epsg ? oro_format(s->node, "EPSG:%d", georef->epsg) : georef->wkt,
                 s->error);
    return system;
}

static bool is_on_earth(OGRSpatialReferenceH system)
{
    return fabs(OSRGetSemiMajor(system, NULL) / EARTH_RADIUS - 1) < 0.01;
}

static bool is_web_mercator(session *s, OGRSpatialReferenceH system)
{
    char *text = NULL;
    OSRExportToProj4(system, &text);
    return own(s, TEXT, text) &&
           strstr(text, "+proj=merc +a=6378137 +b=6378137 +lat_ts=0 +lon_0=0 +x_0=0 +y_0=0");
}

/* Files give the survey foot to any number of digits. */
static double exact_unit(double meters)
{
    return fabs(meters - US_SURVEY_FOOT) < 1e-9 ? US_SURVEY_FOOT : meters;
}

static const char *text_of(session *s, OGRSpatialReferenceH system)
{
    static const char *const newer[] = {"FORMAT=WKT2", NULL};
    char *text = NULL;
    const bool is_done = OSRExportToWkt(system, &text) == OGRERR_NONE;
    own(s, TEXT, text);
    if (!is_done) {
        OSRExportToWktEx(system, &text, newer);
        own(s, TEXT, text);
    }
    return text && *text ? oro_format(s->node, "%s", text) : NULL;
}

/* Files give the degree to any number of digits, or as 1. */
static double degrees_in_unit(OGRSpatialReferenceH system)
{
    char *name = NULL;
    const double degrees = OSRGetAngularUnits(system, &name) / DEGREE;
    return fabs(degrees - 1) < 0.03 || (name && STARTS_WITH_CI(name, "degree")) ? 1 : degrees;
}

/* Or 0. `part` is a node of its text, or NULL for the whole. */
static int32_t code_of(OGRSpatialReferenceH system, const char *part)
{
    const char *authority = OSRGetAuthorityName(system, part),
               *code = OSRGetAuthorityCode(system, part);
    return authority && code && EQUAL(authority, "EPSG") ? (int32_t)strtol(code, NULL, 10) : 0;
}

static void describe_heights(OGRSpatialReferenceH system, map_system *into)
{
    OGRAxisOrientation direction = OAO_Up;
    OSRGetAxis(system, NULL, OSRGetAxesCount(system) - 1, &direction);
    const double unit = exact_unit(OSRGetTargetLinearUnits(system, "VERT_CS", NULL));
    into->height_unit = direction == OAO_Down ? -unit : unit;
    /* Any other system no longer holds, once heights are meters upward. */
    if (into->height_unit == 1)
        into->georef.height_epsg = code_of(system, "VERT_CS");
}

map_system describe_system(session *s, OGRSpatialReferenceH system)
{
    check_database(s);
    map_system made = {.units = {1, 1}};
    const int32_t mark = s->count;
    if (OSRIsVertical(system))
        describe_heights(system, &made);
    OGRSpatialReferenceH flat = own(s, SYSTEM, OSRClone(system));
    OSRStripVertical(flat);
    made.georef.epsg = code_of(flat, NULL);
    made.georef.in_degrees = OSRIsGeographic(flat);
    if (made.georef.in_degrees) {
        made.units.east =
            (is_on_earth(flat) ? METERS_PER_DEGREE : OSRGetSemiMajor(flat, NULL) * DEGREE) *
            degrees_in_unit(flat);
    } else {
        made.units.east = exact_unit(OSRGetLinearUnits(flat, NULL));
        if (OSRIsProjected(flat) && is_web_mercator(s, flat))
            made.georef.epsg = EPSG_WEB_MERCATOR;
    }
    made.units.north = made.units.east;
    /* A local system has a unit, but is nowhere. */
    if (made.georef.epsg != EPSG_WGS84 && (made.georef.in_degrees || OSRIsProjected(flat)))
        made.georef.wkt = text_of(s, flat);
    free_since(s, mark);
    s->error[0] = '\0';
    return made;
}

static OGRSpatialReferenceH angles_of(session *s, OGRSpatialReferenceH system)
{
    OGRSpatialReferenceH angles = own(s, SYSTEM, OSRCloneGeogCS(system));
    if (angles && degrees_in_unit(angles) != 1)
        OSRSetAngularUnits(angles, SRS_UA_DEGREE, DEGREE);
    if (angles)
        OSRSetAxisMappingStrategy(angles, OAMS_TRADITIONAL_GIS_ORDER);
    return angles;
}

map_system describe_raster_system(session *s, OGRSpatialReferenceH system)
{
    const map_system own_units = describe_system(s, system);
    OGRSpatialReferenceH angles =
        own_units.georef.in_degrees && degrees_in_unit(system) != 1 ? angles_of(s, system) : NULL;
    if (!angles)
        return own_units;
    map_system made = describe_system(s, angles);
    made.georef.epsg = 0;
    made.height_unit = own_units.height_unit;
    made.angle_unit = degrees_in_unit(system);
    return made;
}

map_system describe(oro_node *node, const oro_georef *system)
{
    session s;
    begin_session(&s, node);
    const map_system found = describe_system(&s, system_of(&s, system));
    end_session(&s);
    return found;
}

bool are_same(oro_node *node, const oro_georef *a, const oro_georef *b)
{
    static const char *const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                          "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", NULL};
    session s;
    begin_session(&s, node);
    const bool is_same = OSRIsSameEx(system_of(&s, a), system_of(&s, b), options);
    end_session(&s);
    return is_same;
}

static void transform_points(session *s, OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                             oro_point *points, int64_t count)
{
    OGRCoordinateTransformationH how =
        from && to ? own(s, TRANSFORMATION, OCTNewCoordinateTransformation(from, to)) : NULL;
    if (!how)
        oro_fail(s->node,
                 "there is no way from the coordinate system \"%s\" to \"%s\"; correct the file's "
                 "with \"epsg\"",
                 from ? OSRGetName(from) : "degrees", to ? OSRGetName(to) : "degrees");
    for (oro_point *batch = points; batch < points + count; batch += POINTS_AT_ONCE) {
        const int size = (int)oro_clampi(points + count - batch, 0, POINTS_AT_ONCE);
        double x[POINTS_AT_ONCE], y[POINTS_AT_ONCE];
        int is_good[POINTS_AT_ONCE] = {0};
        for (int i = 0; i < size; i++) {
            x[i] = batch[i].x;
            y[i] = batch[i].y;
        }
        OCTTransformEx(how, size, x, y, NULL, is_good);
        for (int i = 0; i < size; i++) {
            const bool has_place = is_good[i] && isfinite(x[i] + y[i]);
            batch[i].x = has_place ? x[i] : NAN;
            batch[i].y = has_place ? y[i] : NAN;
        }
        oro_progress(s->node, 0);
        if (size < POINTS_AT_ONCE)
            break;
    }
}

void transform(oro_node *node, const oro_georef *from, const oro_georef *to, oro_point *points,
               int64_t count)
{
    session s;
    begin_session(&s, node);
    OGRSpatialReferenceH target = system_of(&s, to);
    OGRSpatialReferenceH origin = from ? system_of(&s, from)
                                  : is_on_earth(target)
                                      ? system_of(&s, &(oro_georef){.epsg = EPSG_WGS84})
                                      : angles_of(&s, target);
    transform_points(&s, origin, target, points, count);
    end_session(&s);
}

static bool is_cylindrical(const char *method)
{
    return method &&
           (STARTS_WITH_CI(method, "Mercator") || strstr(method, "Cylindrical") ||
            EQUAL(method, SRS_PT_EQUIRECTANGULAR) || EQUAL(method, SRS_PT_GALL_STEREOGRAPHIC));
}

void correct_units(oro_node *node, const oro_georef *system, oro_point place, map_units *units)
{
    session s;
    begin_session(&s, node);
    OGRSpatialReferenceH map = system_of(&s, system);
    const char *method = OSRGetAttrValue(map, "PROJECTION", 0);
    if (is_cylindrical(method)) {
        const bool is_conformal = STARTS_WITH_CI(method, "Mercator");
        const double step = 1000 / units->east;
        oro_point ends[] = {{place.x - step / 2, place.y - step / 2, 0},
                            {place.x + step / 2, place.y + step / 2, 0}};
        transform_points(&s, map, angles_of(&s, map), ends, ORO_COUNT(ends));
        const double per_degree = OSRGetSemiMajor(map, NULL) * DEGREE / step;
        const double east = ends[1].x - ends[0].x + turns_toward(ends[1].x, ends[0].x);
        const map_units found = {east * per_degree * oro_cos_turns((ends[0].y + ends[1].y) / 720),
                                 (ends[1].y - ends[0].y) * per_degree};
        /* Zones near the equator are as true as any other projection, and are left alone. */
        const double error =
            oro_max(fabs(found.east / units->east - 1), fabs(found.north / units->north - 1));
        if (found.east > 0 && found.north > 0 && error > 0.01)
            *units = is_conformal ? (map_units){found.east, found.east} : found;
    }
    end_session(&s);
}
