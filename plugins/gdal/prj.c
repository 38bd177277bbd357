#include "gdal/prj.h"

#include <cpl_string.h>

#include "common/earth.h"
#include "common/sidecars.h"
#include "gdal/copies.h"
#include "gdal/systems.h"

/* Or "". */
static const char *keyword_value(CSLConstList lines, const char *keyword)
{
    for (; lines && *lines; lines++)
        if (STARTS_WITH_CI(*lines, keyword))
            return *lines + strlen(keyword) + strspn(*lines + strlen(keyword), " \t");
    return "";
}

/* ArcInfo's older form has a keyword and a value to a line. GDAL does not read its unit of height,
 * which is a name or the units in a meter, and takes a projection that it cannot make for degrees.
 */
static bool import_keywords(session *s, const char *text, map_system *into)
{
    char **lines = own(s, STRING_LIST, CSLTokenizeString2(text, "\n", CSLT_STRIPLEADSPACES));
    const char *projection = keyword_value(lines, "Projection"),
               *unit = keyword_value(lines, "Zunits");
    OGRSpatialReferenceH system = new_system(s);
    if (!*projection || OSRImportFromESRI(system, lines) != OGRERR_NONE ||
        !OSRIsGeographic(system) != !STARTS_WITH_CI(projection, "GEOGRAPHIC"))
        return false;
    *into = describe_raster_system(s, system);
    into->height_unit = STARTS_WITH_CI(unit, "FEET")    ? US_SURVEY_FOOT
                        : STARTS_WITH_CI(unit, "METER") ? 1
                        : CPLAtof(unit) > 0             ? 1 / CPLAtof(unit)
                                                        : 0;
    return true;
}

static bool import_wkt(session *s, char *text, map_system *into)
{
    char *rest = text;
    OGRSpatialReferenceH system = new_system(s);
    if (OSRImportFromWkt(system, &rest) != OGRERR_NONE ||
        !(OSRIsGeographic(system) || OSRIsProjected(system) || OSRIsLocal(system)))
        return false;
    *into = describe_raster_system(s, system);
    const char *name = OSRGetName(system);
    if (into->georef.in_degrees && name && EQUAL(name, "WGS 84"))
        into->georef.epsg = EPSG_WGS84;
    /* The text is passed on as it is, unless it would misstate the units of what we write. */
    if (!OSRIsLocal(system) && into->angle_unit == 0 &&
        (into->height_unit == 0 || into->height_unit == 1)) {
        for (char *end = text + strlen(text); end > text && strchr(" \t\n", end[-1]);)
            *--end = '\0';
        into->georef.wkt = text;
    }
    return true;
}

bool find_system(session *s, const oro_source *source, const char *prj, map_system *system)
{
    if (!source->epsg && !prj)
        return false;
    check_database(s);
    const int32_t mark = s->count;
    char *text = source->epsg ? NULL : load_text_file(s, prj);
    map_system found = {0};
    if (source->epsg)
        found = describe_raster_system(s, system_of(s, &(oro_georef){.epsg = source->epsg}));
    const bool is_whole =
        source->epsg ||
        (text && (strchr(text, '[') ? import_wkt(s, text + strspn(text, " \t\n"), &found)
                                    : import_keywords(s, text, &found)));
    free_since(s, mark);
    s->error[0] = '\0';
    if (is_whole && found.units.east > 0) {
        *system = found;
        return true;
    }
    if (!source->overrides_spacing)
        oro_fail(s->node,
                 "\"%s\" is no whole coordinate system; correct or remove it, or give \"epsg\" or "
                 "\"spacing\"",
                 prj);
    return false;
}

bool read_system(oro_node *node, const oro_source *source, map_system *system)
{
    session s;
    begin_session(&s, node);
    const bool is_found = find_system(&s, source, find_sidecar(node, source->path, "prj"), system);
    end_session(&s);
    return is_found;
}
