/* The report's pictures, all drawn by <preview>s that are added to the user's graph. */
#ifndef CLI_REPORT_PICTURES_H
#define CLI_REPORT_PICTURES_H

#include "base/xml.h"

typedef struct {
    orograph_graph *graph;
    const char *workspace;
    const element *root;
    const element *preview; /* the graph's own last one, whose looks the result takes; or NULL */
    const char *result;     /* the ground that the graph is for; or NULL */
    text added;             /* elements that the graph does not have yet */
    string_list ordered;    /* ids of the previews among them */
    int32_t serial;
} gallery;

gallery open_gallery(orograph_graph *graph, const char *file, const char *workspace);

/* Each order gives the file that draw_pictures will write. */

/* A small map of a heightmap, which may lie within a <use>. *copy gets the id of its small copy. */
const char *order_heightmap(gallery *own, const char *port, const char **copy);

/* A small map of layers or geometry, over such a copy or else over level ground; or NULL if
 * no edge can name the port. */
const char *order_overlay(gallery *own, const char *port, const char *ground);

/* The result, with further attributes for its <preview>. */
const char *order_result(gallery *own, const char *attributes);

/* Draws what has been ordered since the last call. The graph keeps these as its only writers. */
void draw_pictures(gallery *own);

/* The data: address of a PNG in color that is not too large; or NULL. */
const char *embed_picture(const char *path);

#endif
