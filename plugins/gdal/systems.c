#include "gdal/systems.h"

#include <cpl_string.h>
#include <math.h>
#include <orograph/kit/decimal.h>
#include <orograph/math.h>

#include "common/earth.h"
#include "common/sidecars.h"
#include "gdal/prj.h"

enum { POINTS_AT_ONCE = 1024 };

static const double DEGREE = 3.14159265358979323846 / 180;

static OGRSpatialReferenceH new_system(session *s)
{
    OGRSpatialReferenceH system = own(s, SYSTEM, OSRNewSpatialReference(NULL));
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

/* Or NULL. Never from a name that GDAL would take for a file or an address. */
static OGRSpatialReferenceH system_if_known(session *s, const oro_georef *georef)
{
    OGRSpatialReferenceH system = new_system(s);
    char *wkt = (char *)georef->wkt;
    const OGRErr error =
        georef->epsg ? OSRImportFromEPSG(system, georef->epsg) : OSRImportFromWkt(system, &wkt);
    return error ? NULL : system;
}

static OGRSpatialReferenceH system_of(session *s, const oro_georef *georef)
{
    OGRSpatialReferenceH system = system_if_known(s, georef);
    if (!system)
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

map_system describe_system(session *s, OGRSpatialReferenceH system)
{
    map_system made = {.units = {1, 1}};
    const int32_t mark = s->count;
    if (OSRIsVertical(system))
        made.height_unit = exact_unit(OSRGetTargetLinearUnits(system, "VERT_CS", NULL));
    OGRSpatialReferenceH flat = own(s, SYSTEM, OSRClone(system));
    OSRStripVertical(flat);
    const char *authority = OSRGetAuthorityName(flat, NULL);
    if (authority && EQUAL(authority, "EPSG"))
        made.georef.epsg = (int32_t)strtol(OSRGetAuthorityCode(flat, NULL), NULL, 10);
    made.georef.in_degrees = OSRIsGeographic(flat);
    if (made.georef.in_degrees) {
        char *name = NULL;
        const double degrees = OSRGetAngularUnits(flat, &name) / DEGREE;
        /* Files give the degree to any number of digits, or as 1. */
        const bool is_degree = fabs(degrees - 1) < 0.03 || (name && STARTS_WITH_CI(name, "degree"));
        made.units.east =
            (is_on_earth(flat) ? METERS_PER_DEGREE : OSRGetSemiMajor(flat, NULL) * DEGREE) *
            (is_degree ? 1 : degrees);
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

/* A .prj holds well-known text, or ArcInfo's older form of a keyword and a value to a line. */
static bool import_prj(session *s, char *text, map_system *into)
{
    char *rest = text;
    OGRSpatialReferenceH system = new_system(s);
    const bool is_wkt = strchr(text, '[');
    if (is_wkt
            ? OSRImportFromWkt(system, &rest)
            : !STARTS_WITH_CI(text, "Projection") ||
                  OSRImportFromESRI(system, own(s, STRING_LIST, CSLTokenizeString2(text, "\n", 0))))
        return false;
    if (!OSRIsGeographic(system) && !OSRIsProjected(system) && !(is_wkt && OSRIsLocal(system)))
        return false;
    map_system made = describe_system(s, system), skimmed;
    /* GDAL takes a projection that lacks its zone for degrees. */
    if (!(made.units.east > 0) || (!is_wkt && skim_prj(s->node, text, &skimmed) &&
                                   !skimmed.georef.in_degrees != !made.georef.in_degrees))
        return false;
    const char *name = OSRGetName(system);
    if (made.georef.in_degrees && name && EQUAL(name, "WGS 84"))
        made.georef.epsg = EPSG_WGS84;
    /* The text is passed on as it is, unless it would misstate the unit of our heights. */
    if (is_wkt && (made.height_unit == 0 || made.height_unit == 1)) {
        made.georef.wkt = text;
        /* So is its survey foot, to as many digits as it has. */
        const char *foot = made.units.east == US_SURVEY_FOOT ? strstr(text, "0.3048006") : NULL;
        if (foot && decimal_scan(foot, strlen(foot), '.', &made.units.east))
            made.units.north = made.units.east;
        if (made.georef.epsg != EPSG_WGS84 && made.georef.epsg != EPSG_WEB_MERCATOR)
            made.georef.epsg = 0;
    }
    *into = made;
    return true;
}

bool find_system(oro_node *node, const oro_source *source, bool only_warns, map_system *system)
{
    const char *prj = source->epsg ? NULL : find_sidecar(node, source->path, "prj");
    if (!prj && !source->epsg)
        return false;
    char *text = prj ? read_prj(node, prj) : NULL;
    session s;
    begin_session(&s, node);
    if (!prj)
        *system = describe_system(&s, system_of(&s, &(oro_georef){.epsg = source->epsg}));
    const bool is_whole = !prj || import_prj(&s, text, system);
    end_session(&s);
    if (is_whole)
        return true;
    if (skim_prj(node, text, system)) {
        /* A source that has its place has been here before. */
        if (!source->georef && !system->georef.epsg)
            oro_warn(node,
                     "\"%s\" is no whole coordinate system, so only the unit of the grid is taken "
                     "from it; correct it, or give \"epsg\"",
                     prj);
        return true;
    }
    const char *fault = oro_format(
        node,
        "\"%s\" names no coordinate system and unit%s; correct or remove it, or give \"epsg\"", prj,
        only_warns ? ", and is ignored" : "");
    if (!only_warns)
        oro_fail(node, "%s", fault);
    oro_warn(node, "%s", fault);
    return false;
}

bool read_system(oro_node *node, const oro_source *source, map_system *system)
{
    return find_system(node, source, false, system);
}

map_system describe(oro_node *node, const oro_georef *system)
{
    session s;
    begin_session(&s, node);
    const map_system found = describe_system(&s, system_of(&s, system));
    end_session(&s);
    return found;
}

static bool is_in_degrees(OGRSpatialReferenceH system, const oro_georef *georef)
{
    return system ? OSRIsGeographic(system) : georef->in_degrees;
}

bool are_same(oro_node *node, const oro_georef *a, const oro_georef *b)
{
    static const char *const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                          "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", NULL};
    session s;
    begin_session(&s, node);
    OGRSpatialReferenceH first = system_if_known(&s, a), second = system_if_known(&s, b);
    /* Of a skimmed .prj no more is known. */
    const bool is_skimmed = (!first && !a->epsg) || (!second && !b->epsg);
    const bool is_same = is_skimmed ? is_in_degrees(first, a) == is_in_degrees(second, b)
                                    : OSRIsSameEx(first ? first : system_of(&s, a),
                                                  second ? second : system_of(&s, b), options);
    end_session(&s);
    return is_same;
}

static OGRSpatialReferenceH angles_of(session *s, OGRSpatialReferenceH system)
{
    OGRSpatialReferenceH angles = own(s, SYSTEM, OSRCloneGeogCS(system));
    if (angles)
        OSRSetAxisMappingStrategy(angles, OAMS_TRADITIONAL_GIS_ORDER);
    return angles;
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

void correct_units(oro_node *node, const oro_georef *system, oro_point place, map_units *units)
{
    session s;
    begin_session(&s, node);
    OGRSpatialReferenceH map = system_if_known(&s, system);
    const char *method = map ? OSRGetAttrValue(map, "PROJECTION", 0) : NULL;
    if (method && (STARTS_WITH_CI(method, "Mercator") || EQUAL(method, SRS_PT_EQUIRECTANGULAR))) {
        const double step = 1000 / units->east;
        oro_point ends[] = {{place.x - step / 2, place.y - step / 2, 0},
                            {place.x + step / 2, place.y + step / 2, 0}};
        transform_points(&s, map, angles_of(&s, map), ends, ORO_COUNT(ends));
        const double per_degree = OSRGetSemiMajor(map, NULL) * DEGREE / step;
        const double east = ends[1].x - ends[0].x + turns_toward(ends[1].x, ends[0].x);
        const map_units found = {east * per_degree * oro_cos_turns((ends[0].y + ends[1].y) / 720),
                                 (ends[1].y - ends[0].y) * per_degree};
        /* Zones near the equator are as true as any other projection, and are left alone. */
        if (found.east > 0 && found.north > 0 && fabs(found.east / units->east - 1) > 0.01)
            *units =
                EQUAL(method, SRS_PT_EQUIRECTANGULAR) ? found : (map_units){found.east, found.east};
    }
    end_session(&s);
}
