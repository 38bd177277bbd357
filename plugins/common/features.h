/* Makes points or paths of features as GIS programs have them: a geometry, and properties. */
#ifndef COMMON_FEATURES_H
#define COMMON_FEATURES_H

#include "vector_file.h"
#include <orograph/kit/paths.h>

#include <jansson.h>

/* The points that came from one feature. */
typedef struct {
    json_t *properties; /* or NULL; they must last until finish_features */
    int64_t first, end;
} feature;

/* Start with `node`, `source` and `lines.node` set. */
typedef struct {
    oro_node *node;
    oro_source *source;
    paths_builder lines; /* also holds loose points */
    ARRAY(feature) features;
    feature open;
    int64_t number;     /* of the feature being read, from 1 */
    int64_t skipped;    /* geometries of the other sort */
    int64_t odd_widths; /* features whose width is text that is no length */
    uint32_t flags;     /* of its paths */
} feature_list;

/* Between these two, add the feature's points to `lines`, with no width. */
void begin_feature(feature_list *list, json_t *properties);
void end_feature(feature_list *list);

/* Ends a path. A ring gets its first point again, unless it ends there already. */
void end_line(feature_list *list, bool is_ring);

/* After the last feature: fails if all were of the other sort. */
void check_features(feature_list *list);

/* Once the points are in the world: sets the source's geometry. */
void finish_features(feature_list *list);

/* Fails, with the file's name and the number of the feature being read. */
ORO_NORETURN void reject(const feature_list *list, const char *why);

/* A JSON string of text in a file that names no encoding; or NULL. */
json_t *text_value(oro_node *node, const char *bytes);

/* A member of an object, by its name in any case; or NULL. */
json_t *member(json_t *object, const char *name);

#endif
