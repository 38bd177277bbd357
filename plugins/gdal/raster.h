/* The codec for rasters. */
#ifndef GDAL_RASTER_H
#define GDAL_RASTER_H

#include "gdal/datasets.h"

enum { MOST_CHANNELS = 4, PALETTE_SIZE = 256 };

/* What probing finds out. Each task that decodes opens the file for itself. */
typedef struct {
    const char *name;                /* as GDAL knows it */
    int32_t first_band;              /* from 1 */
    int32_t bands;                   /* how many are read */
    int32_t channels;                /* of a pixel, as pick_values takes it */
    float (*palette)[MOST_CHANNELS]; /* or NULL */
    float nodata[MOST_CHANNELS];     /* NaN if a band has none */
    int32_t block_rows;              /* that are decoded together */
    int32_t alpha_band;              /* whose zeros are voids; or 0 */
    bool has_mask, is_south_up, is_signed_byte, is_inverted;
    bool is_geotiff;
    bool is_sequential; /* rows come cheaply only in order, and so on one thread */
    bool is_backwards;  /* floats are in the wrong byte order */
} raster;

void probe_raster(oro_node *node, oro_source *source);
void load_raster(oro_node *node, oro_source *source);
void read_region(oro_node *node, const oro_source *source, oro_rect rect, const oro_view *into);

/* From probe: judges by a few rows whether floats are backwards, or else parts of 1. */
void judge_byte_order(session *s, const oro_source *source, GDALDatasetH dataset);
bool is_normalized(session *s, const oro_source *source, GDALDatasetH dataset);

/* Sets a source's place, and the scale and unit of a band's heights. `prj` may be NULL. Returns
 * whether the rows run northward, which is refused unless `can_flip`. */
bool read_meaning(session *s, oro_source *source, GDALRasterBandH band, const char *prj,
                  bool can_flip);

/* As in gis_services. */
void read_sidecars(oro_node *node, oro_source *source);

/* No-data is compared as a float, since programs print the largest one to different lengths. */
float nodata_of(GDALRasterBandH band);

#endif
