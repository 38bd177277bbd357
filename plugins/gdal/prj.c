#include "gdal/prj.h"

#include <orograph/kit/decimal.h>
#include <orograph/kit/text.h>

#include "common/earth.h"

enum { MOST_PRJ_BYTES = 30000 };

char *read_prj(oro_node *node, const char *path)
{
    char *bytes = oro_scratch(node, MOST_PRJ_BYTES, 1);
    oro_stream *stream = oro_open(node, path);
    const size_t count = (size_t)oro_read_bytes(node, stream, 0, bytes, MOST_PRJ_BYTES);
    oro_close(node, stream);
    char *text = oro_alloc(node, (int64_t)text_room(count), 1);
    size_t length =
        text_tidy(text, text_decode_all(text_encoding(bytes, count), bytes, count, text));
    while (length > 0 && strchr(" \t\n\x1a", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t\n");
}

static const char *in_capitals(oro_node *node, const char *text)
{
    char *capitals = oro_format(node, "%s", text);
    for (char *c = capitals; *c; c++)
        if (*c >= 'a' && *c <= 'z')
            *c = (char)(*c - 'a' + 'A');
    return capitals;
}

/* The unit of the projected axes is the last one before any vertical system. */
static double linear_unit(const char *wkt)
{
    const char *last = NULL;
    for (const char *at = wkt; *at; at++) {
        if (strncmp(at, "UNIT[", strlen("UNIT[")) == 0)
            last = at;
        else if (*at == '"' && strchr(at + 1, '"'))
            at = strchr(at + 1, '"');
        else if (strncmp(at, "VERT", strlen("VERT")) == 0)
            break;
    }
    const char *number = last ? strchr(last, ',') : NULL;
    if (!number)
        return 1;
    number += strspn(number, ", ");
    double unit;
    return decimal_parse(number, strcspn(number, ",] "), &unit) ? unit : 0;
}

static bool names_web_mercator(const char *wkt)
{
    return strstr(wkt, "PSEUDO-MERCATOR") || strstr(wkt, "PSEUDO_MERCATOR") ||
           strstr(wkt, "WEB_MERCATOR") || strstr(wkt, "MERCATOR_AUXILIARY_SPHERE");
}

bool skim_prj(oro_node *node, const char *text, map_system *system)
{
    const char *words = in_capitals(node, text);
    oro_georef georef = {.wkt = text};
    double unit = 0;
    if (strstr(words, "PROJCS[") || strstr(words, "PROJCRS[") || strstr(words, "LOCAL_CS[")) {
        georef.epsg = names_web_mercator(words) ? EPSG_WEB_MERCATOR : 0;
        unit = linear_unit(words);
    } else if (strstr(words, "GEOGCS[") || strstr(words, "GEOGCRS[") || strstr(words, "GEODCRS[")) {
        const bool is_wgs84 = strstr(text, "[\"GCS_WGS_1984\"") || strstr(text, "S[\"WGS 84\"");
        georef.epsg = is_wgs84 ? EPSG_WGS84 : 0;
        georef.in_degrees = 1;
    } else if (strncmp(words, "PROJECTION", strlen("PROJECTION")) == 0) {
        const char *units = strstr(words, "\nUNITS");
        georef = (oro_georef){.in_degrees = strstr(words, "GEOGRAPHIC") != NULL};
        unit = units && strstr(units, "FEET") ? US_SURVEY_FOOT : 1;
    }
    if (georef.in_degrees)
        unit = METERS_PER_DEGREE;
    if (unit > 0)
        *system = (map_system){georef, {unit, unit}, 0};
    return unit > 0;
}
