#include "vector_file.h"

#include "earth.h"

#include <inttypes.h>
#include <math.h>
#include <orograph/kit/decimal.h>
#include <strings.h>

static bool is_set(double value)
{
    return oro_given(value) && value != 0;
}

uint32_t flags_of_kind(line_kind kind)
{
    /* Our own files all have `downhill`. In those without `graded`, only roads have bridges. */
    const bool is_graded = oro_given(kind.graded)
                               ? is_set(kind.graded)
                               : oro_given(kind.downhill) && kind.numbers_bridges;
    if (is_set(kind.downhill))
        return ORO_PATH_DOWNHILL | (is_set(kind.outline) ? ORO_PATH_OUTLINE : 0);
    if (!oro_given(kind.downhill) && !oro_given(kind.graded) && !is_set(kind.outline))
        return PATH_UNSTATED;
    return (is_set(kind.outline) ? ORO_PATH_OUTLINE : 0u) | (is_graded ? ORO_PATH_GRADED : 0u);
}

void probe_vector(oro_node *node, oro_source *source)
{
    if (oro_stream_size(node, source->stream) == 0)
        oro_fail(node, "%s is empty; save it again", source->path);
    /* Only loading shows whether GDAL is needed, but cache keys are made before. */
    if (names_system(source->georef) && (source->georef->epsg != EPSG_WGS84 || source->epsg > 0))
        oro_find_codec(node, "GDAL");
}

static void check_degrees(oro_node *node, const char *path, const oro_point *points, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (fabs(points[i].x) > 360 || fabs(points[i].y) > 90)
            oro_fail(node,
                     "%s: point %" PRId64 " has longitude %g and latitude %g; are they swapped, or "
                     "no degrees? If so, give \"epsg\"",
                     path, i + 1, points[i].x, points[i].y);
}

static void take_into_system(oro_node *node, const char *path, const oro_georef *from,
                             const oro_georef *to, oro_point *points, int64_t count)
{
    const bool is_any_planet = from->in_degrees && !names_system(from);
    if (count == 0 || !(is_any_planet || names_system(from)))
        return;
    if (is_any_planet || from->epsg == EPSG_WGS84)
        check_degrees(node, path, points, count);
    if (is_any_planet && to->in_degrees && (to->epsg == EPSG_WGS84 || !names_system(to)))
        return;
    if (!names_system(to))
        oro_fail(node,
                 "%s holds places on Earth, but the map is nowhere; name a georeferenced read in "
                 "<world like>, connect one to \"in\", or say where its \"center\" is to lie. If "
                 "they are world meters, give epsg=\"0\"",
                 path);
    if (is_any_planet || !is_same_system(node, path, from, to))
        need_gis(node, path)->transform(node, is_any_planet ? NULL : from, to, points, count);
}

void place_points(oro_node *node, const oro_source *source, const oro_georef *system,
                  oro_point *points, int64_t count)
{
    const bool is_nowhere = source->epsg == EPSG_NOWHERE;
    const oro_georef given = {.epsg = source->epsg};
    const oro_georef map = georef_or_local(is_nowhere ? NULL : source->georef);
    if (!is_nowhere && (system || source->epsg))
        take_into_system(node, source->path, source->epsg ? &given : system, &map, points, count);
    for (int64_t i = 0; i < count; i++) {
        oro_point *place = &points[i];
        if (isnan(place->x))
            oro_fail(node,
                     "%s: point %" PRId64 " has no place in the map's coordinate system; cut the "
                     "file to the map, or correct its system with \"epsg\"",
                     source->path, i + 1);
        if (map.in_degrees && fabs(place->x) <= 360)
            place->x += turns_toward(
                place->x, map.east + oro_grid_x(&node->grid, node->grid.width / 2) * map.east_step);
        *place = georef_to_world(&map, *place);
    }
}

bool needs_height_unit(const oro_source *source, const oro_point *points, int64_t count)
{
    for (int64_t i = 0; i < count && source->height_unit == 0 && source->epsg != EPSG_NOWHERE; i++)
        if (is_set(points[i].z))
            return true;
    return false;
}

static double height_unit_of(oro_node *node, const char *path, const oro_georef *georef)
{
    if (!names_system(georef) || georef->epsg == EPSG_WGS84)
        return 1;
    const map_system system = need_gis(node, path)->describe(node, georef);
    if (system.height_unit == 0 && !system.georef.in_degrees && system.units.east != 1)
        oro_fail(node,
                 "%s has its x and y in units of %g m, and does not say what its z is in; give "
                 "\"height-unit\", or drape=\"true\"",
                 path, system.units.east);
    return system.height_unit != 0 ? system.height_unit : 1;
}

void scale_heights(oro_node *node, const oro_source *source, const oro_georef *system, double unit,
                   oro_point *points, int64_t count)
{
    if (!needs_height_unit(source, points, count))
        return;
    const oro_georef given = {.epsg = source->epsg};
    const bool is_stated = names_system(system) || (system && system->in_degrees);
    if (unit == 0)
        unit = height_unit_of(node, source->path,
                              source->epsg ? &given
                              : is_stated  ? system
                                           : source->georef);
    for (int64_t i = 0; i < count; i++)
        points[i].z *= unit;
}

double meters_in_text(const char *text)
{
    double value, inches = 0;
    text += strspn(text, " ~");
    const size_t length = decimal_scan(text, strlen(text), ',', &value);
    const char *unit = text + length + strspn(text + length, " ");
    if (length == 0 || value < 0)
        return NAN;
    if (is_one_of(unit, WORDS("", "m", "meter", "meters", "metre", "metres")))
        return value;
    if (is_one_of(unit, WORDS("ft", "feet", "'")))
        return value * FOOT;
    const size_t more = *unit == '\'' ? decimal_scan(unit + 1, strlen(unit + 1), '.', &inches) : 0;
    return more && strcmp(unit + 1 + more, "\"") == 0 ? (value + inches / 12) * FOOT : NAN;
}

char *field_name(oro_node *node, const char *name)
{
    char *lower = oro_format(node, "%s", name);
    for (char *c = lower; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    return lower;
}

bool is_printable(const char *name)
{
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || *name == 0x7F)
            return false;
    return true;
}

bool is_one_of(const char *word, const char *const *list)
{
    while (*list && strcasecmp(word, *list) != 0)
        list++;
    return *list;
}
