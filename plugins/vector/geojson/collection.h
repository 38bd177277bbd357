/* Gives Jansson a collection one feature at a time. A tree of all of them takes ten times the
 * file's bytes, and as long to free as to make. */
#ifndef VECTOR_GEOJSON_COLLECTION_H
#define VECTOR_GEOJSON_COLLECTION_H

#include "common/features.h"

/* Start with the first three set. The trees are the caller's to free, also after a failure. */
typedef struct {
    feature_list *list;
    const char *text;
    void (*read_feature)(feature_list *list, json_t *feature);
    const char *at;
    json_t *root;       /* with no features, if those have been read */
    json_t *feature;    /* the one being read */
    json_t *properties; /* an array of those of all that have been */
} collection_parser;

/* Parses any JSON. It reads the features too, if they follow the type FeatureCollection. */
void parse_collection(collection_parser *parser);

bool is_type(json_t *object, const char *type);

#endif
