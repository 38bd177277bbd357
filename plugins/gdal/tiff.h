/* What GDAL does not tell of a TIFF file: whether it is whole, and its GeoTIFF keys as they are,
 * which our writer passes on. */
#ifndef GDAL_TIFF_H
#define GDAL_TIFF_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    oro_node *node;
    const oro_source *source;
    bool is_big_endian;
    int32_t word;  /* bytes in an offset */
    int64_t first; /* where the entries of the first directory start */
    int64_t count;
} tiff_directory;

/* From probe. Fails if the file lacks any of the data that it lists. */
tiff_directory read_tiff_directory(oro_node *node, const oro_source *source);

/* Whether the file has floats that libtiff 4.5 would have written backwards. */
bool may_be_backwards(const tiff_directory *d);

/* The meters in the vertical unit that the keys name, or 0. GDAL ignores it beside a system's code.
 */
double keyed_height_unit(const tiff_directory *d);

/* Gives a georef the keys, as they hold once samples are areas and heights are meters. */
void pass_keys_on(const tiff_directory *d, bool were_meters, oro_georef *georef);

/* Whether its own tags place it, and not a sidecar. */
bool has_own_place(const tiff_directory *d);

#endif
