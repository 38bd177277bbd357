/* Writes a raster input as one file or many: by tile, by layer or by four layers. */
#ifndef FILES_RASTERS_H
#define FILES_RASTERS_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    /* Set by the caller; zero is the usual. */
    int32_t input;
    int32_t valid;       /* the input that is below a half at voids, or 0 for none */
    const char *pattern; /* the name, with placeholders */
    int32_t tile;        /* samples a side, or 0 for no tiles */
    bool abutting;       /* tiles do not share their edges */
    bool has_range;      /* low and high are set; they may be changed until the files are written */
    double low, high;
    int32_t bits;                   /* as in oro_dataset */
    int32_t encoding;               /* ORO_ENCODING_...: heights become colors */
    const char *const *layer_names; /* for %n, in place of the input's own; or NULL */
    bool as_red;                    /* heights go into a picture's one channel */
    bool drops_alpha;               /* colors get `alpha` in place of their own */
    uint8_t alpha;                  /* 0 for none at all */
    const char *header_ending;      /* of the file beside each raw one, or NULL for none */
    bool south_first;               /* the order of rows in a file */
    bool tiles_from_south;          /* %y counts northward */
    bool in_65536ths; /* the reader divides 16-bit values by 65536, and not by 65535 */

    /* Set by plan_rasters. */
    const oro_codec *codec;
    uint32_t type;          /* of each file */
    bool stores_range;      /* samples become fractions of low..high */
    bool has_headers;       /* which hold a raw file's range and grid */
    const char *projection; /* for a .prj beside each file, or NULL */
    int64_t columns, rows;  /* tiles */
    int32_t group_size;     /* channels of the input that go into one file */
    int32_t groups;         /* files for one tile */
    const char **names;     /* by row, then column, then group */
} raster_files;

/* Samples from the start of one tile to that of the next. */
static inline int32_t tile_step(const raster_files *files)
{
    return files->abutting ? files->tile : files->tile - 1;
}

static inline const char *header_name(oro_node *node, const raster_files *files, const char *name)
{
    return oro_format(node, "%s.%s", name, files->header_ending);
}

/* From prepare: checks the `range` attribute, and takes it if it is given. */
void take_range(oro_node *node, raster_files *files, oro_numbers range);

/* From prepare: chooses the codec, and declares the files. */
void plan_rasters(oro_node *node, raster_files *files);

/* From build: writes those of the files that are this run's. */
void write_rasters(oro_node *node, const raster_files *files);

/* From build: writes a declared output of some lines, if it is this run's. */
void write_text_file(oro_node *node, const char *name, const char *text);

#endif
