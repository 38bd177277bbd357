/* What all readers of paths and points share, whichever module they are in. */
#ifndef COMMON_VECTOR_FILE_H
#define COMMON_VECTOR_FILE_H

#include "gis.h"

/* A reader leaves a z or a width that its file does not give as NaN. It finds the place of the
 * world on Earth, if that is known, in oro_source.georef. */
enum { READABLE_TYPES = ORO_PATHS | ORO_POINTS };

/* As oro_source.epsg: the file is in world meters, whatever it says. */
enum { EPSG_NOWHERE = -1 };

/* Among a path's flags, between a reader and the node: the file does not say what z means. */
enum { PATH_UNSTATED = 1 << 30 };

/* The attribute that lifts a point which takes its z from the ground. */
#define ABOVE_GROUND_FIELD "above_ground"

/* What a file says that a line is: each 0 or 1, or NaN where it is silent. */
typedef struct {
    double downhill, outline, graded;
    bool numbers_bridges; /* it has a number `bridge` at each point */
} line_kind;

uint32_t flags_of_kind(line_kind kind);

/* Refuses an empty file. */
void probe_vector(oro_node *node, oro_source *source);

/* Turns east and north into world meters. They are in the system that the source's `epsg` names, or
 * else in `system`, or, if that is NULL or names none, in the map's own. One that is `in_degrees`
 * and has no name is longitude and latitude on the map's planet. */
void place_points(oro_node *node, const oro_source *source, const oro_georef *system,
                  oro_point *points, int64_t count);

/* Whether any z is left for the file's system to explain. */
bool needs_height_unit(const oro_source *source, const oro_point *points, int64_t count);

/* Turns z into meters, by the system that place_points would take, unless `unit` is given. Fails if
 * that has no vertical part and is not in meters itself. */
void scale_heights(oro_node *node, const oro_source *source, const oro_georef *system, double unit,
                   oro_point *points, int64_t count);

/* Without georeferencing, east is x and north is -y, as in a GeoTIFF of the same world. */
static inline oro_georef georef_or_local(const oro_georef *georef)
{
    return georef ? *georef : (oro_georef){.east_step = 1, .north_step = 1};
}

/* A width as OpenStreetMap has it: 4, 4.5 m, 12 ft or 12'6". NaN for any other text. */
double meters_in_text(const char *text);

/* A name for a field: in lower case, since people do not keep to one. */
char *field_name(oro_node *node, const char *name);

/* Whether a name holds no control character. */
bool is_printable(const char *name);

/* Whether a word is in a list that ends with NULL, in any case. */
bool is_one_of(const char *word, const char *const *list);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
