/* The samples of a raster file, without voids, on the file's own lattice. */
#ifndef FILES_SURVEY_H
#define FILES_SURVEY_H

#include <orograph/plugin.h>

typedef struct {
    const oro_codec *codec;
    oro_source source; /* its `samples` are NULL while the file is read by region */
    uint8_t *is_void;  /* by sample; NULL if the file has no voids */
} survey;

/* From build: decodes the file, unless it can be read by region, and fills its voids. */
void load_survey(oro_node *node, survey *s);

/* The stored values of a rectangle within the file. */
void survey_values(oro_node *node, const survey *s, oro_rect rect, const oro_view *into);

#endif
