#include "files/esri/projection.h"

#include <string.h>

#include "files/codecs/earth.h"
#include "files/codecs/numbers.h"
#include "files/write/names.h"

enum { MOST_BYTES = 30000 };

static char *read_text(oro_node *node, const char *path)
{
    oro_stream *stream = oro_open_if_present(node, with_extension(node, path, "prj"));
    if (!stream)
        stream = oro_open_if_present(node, with_extension(node, path, "PRJ"));
    if (!stream)
        return NULL;
    char *text = oro_alloc(node, MOST_BYTES + 1, 1);
    oro_read_bytes(node, stream, 0, text, MOST_BYTES);
    oro_close(node, stream);
    text += strspn(text, "\xef\xbb\xbf \t\r\n");
    for (size_t end = strlen(text); end > 0 && strchr(" \t\r\n", text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

/* The unit of the projected axes is the last one before any vertical system. */
static double linear_unit(const char *wkt)
{
    const char *vertical = strstr(wkt, "VERT"), *last = NULL;
    for (const char *at = wkt; (at = strcasestr(at, "UNIT[")) && (!vertical || at < vertical); at++)
        last = at;
    const char *number = last ? strchr(last, ',') : NULL;
    if (!number)
        return 1;
    number += strspn(number, ", ");
    double unit;
    return decimal_parse(number, strcspn(number, ",] "), &unit) ? unit : 0;
}

bool read_projection(oro_node *node, const char *path, oro_georef *system, double *unit)
{
    const char *text = read_text(node, path);
    if (!text)
        return false;
    if (strcasestr(text, "PROJCS[") || strcasestr(text, "PROJCRS[") ||
        strcasestr(text, "LOCAL_CS[")) {
        *system =
            (oro_georef){.wkt = text, .epsg = names_web_mercator(text) ? EPSG_WEB_MERCATOR : 0};
        *unit = linear_unit(text);
    } else if (strcasestr(text, "GEOGCS[") || strcasestr(text, "GEOGCRS[") ||
               strcasestr(text, "GEODCRS[")) {
        const bool is_wgs84 = strstr(text, "[\"GCS_WGS_1984\"") || strstr(text, "S[\"WGS 84\"");
        *system = (oro_georef){.wkt = text, .epsg = is_wgs84 ? EPSG_WGS84 : 0, .in_degrees = 1};
    } else if (strncasecmp(text, "Projection", strlen("Projection")) == 0) {
        /* ArcInfo's older form, a keyword and a value to a line. */
        system->in_degrees = strcasestr(text, "GEOGRAPHIC") != NULL;
        *unit = strcasestr(text, "\nUnits") && strcasestr(strcasestr(text, "\nUnits"), "FEET")
                    ? 1200.0 / 3937
                    : 1;
    } else {
        *unit = 0;
    }
    if (*unit <= 0)
        oro_fail(node,
                 "the .prj beside \"%s\" names no coordinate system and unit; correct or remove it",
                 path);
    return true;
}
