/* Opens a raster, and settles which of its bands to read and how. */
#include <cpl_string.h>
#include <math.h>

#include "common/bytes.h"
#include "common/counts.h"
#include "common/pixels.h"
#include "common/sidecars.h"
#include "common/source.h"
#include "gdal/copies.h"
#include "gdal/raster.h"
#include "gdal/tiff.h"
#include "gdal/xyz.h"

static const char *structure(GDALMajorObjectH object, const char *key)
{
    const char *value = GDALGetMetadataItem(object, key, "IMAGE_STRUCTURE");
    return value ? value : "";
}

static bool is_picture(GDALDatasetH dataset)
{
    return has_driver(dataset, "JPEG") || has_driver(dataset, "BMP") ||
           has_driver(dataset, "WEBP") || has_driver(dataset, "PNG");
}

/* A netCDF file or a GeoPackage with several grids is a list of names such as NETCDF:"a.nc":z. */
static const char *choose_grid(const session *s, oro_source *source, GDALDatasetH dataset)
{
    const char *all = "";
    for (CSLConstList item = GDALGetMetadata(dataset, "SUBDATASETS"); item && *item; item++) {
        const char *name = strchr(*item, '='), *variable = strrchr(*item, ':');
        if (!name || !variable || strncmp(name - strlen("NAME"), "NAME", strlen("NAME")) != 0)
            continue;
        if (source->channel_name && EQUAL(variable + 1, source->channel_name))
            return oro_format(s->node, "%s", name + 1);
        all = oro_format(s->node, "%s%s%s", all, *all ? ", " : "", variable + 1);
    }
    if (!*all)
        oro_fail(s->node, "\"%s\" holds no grid; for lines or points use read-paths or read-points",
                 source->path);
    oro_fail(s->node, "\"%s\" holds several grids; give one as \"channel\": %.300s", source->path,
             all);
}

static int32_t band_named(const session *s, const oro_source *source, GDALDatasetH dataset)
{
    const char *name = source->channel_name;
    for (int32_t i = 1; i <= GDALGetRasterCount(dataset); i++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, i);
        const char *variable = GDALGetMetadataItem(band, "NETCDF_VARNAME", NULL);
        if (EQUAL(name, CPLSPrintf("%d", i)) || EQUAL(name, GDALGetDescription(band)) ||
            (variable && EQUAL(name, variable)))
            return i;
    }
    oro_fail(
        s->node,
        "\"%s\" has no band \"%s\"; give a band's name as \"channel\", or a number from 1 to %d",
        source->path, name, GDALGetRasterCount(dataset));
}

static void read_palette(oro_node *node, raster *r, GDALColorTableH table)
{
    r->palette = oro_alloc(node, PALETTE_SIZE, sizeof *r->palette);
    r->channels = 3;
    for (int32_t i = 0; i < PALETTE_SIZE && i < GDALGetColorEntryCount(table); i++) {
        GDALColorEntry color = {0};
        GDALGetColorEntryAsRGB(table, i, &color);
        memcpy(r->palette[i], (float[]){color.c1, color.c2, color.c3, color.c4},
               sizeof *r->palette);
        r->channels = color.c4 < UINT8_MAX ? 4 : r->channels;
    }
}

static double full_scale_of(const session *s, const oro_source *source, GDALRasterBandH band,
                            raster *r)
{
    const GDALDataType type = GDALGetRasterDataType(band);
    if (GDALDataTypeIsComplex(type))
        oro_fail(s->node,
                 "\"%s\" has complex samples, which are no heights; convert it with gdal_translate "
                 "-ot Float32",
                 source->path);
    if (GDALDataTypeIsFloating(type))
        return 0;
    r->is_signed_byte = EQUAL(structure(band, "PIXELTYPE"), "SIGNEDBYTE");
    const long bits = strtol(structure(band, "NBITS"), NULL, 10);
    return ldexp(1, (bits > 0 && bits < 64 ? (int)bits : GDALGetDataTypeSizeBits(type)) -
                        (GDALDataTypeIsSigned(type) || r->is_signed_byte)) -
           1;
}

static bool is_alpha(GDALDatasetH dataset, int32_t band)
{
    return GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, band)) == GCI_AlphaBand;
}

/* Two bands are red and green, unless the second is alpha. */
static int32_t one_of_two_bands(const session *s, const oro_source *source)
{
    if (source->channel != 1 && source->channel != 2)
        oro_fail(s->node, "\"%s\" has two bands; give \"channel\" as 1 or 2", source->path);
    return source->channel;
}

static void choose_bands(const session *s, oro_source *source, GDALDatasetH dataset,
                         const char *name, raster *r)
{
    const int32_t count = GDALGetRasterCount(dataset);
    const bool is_pair = count == 2 && !is_alpha(dataset, 2) && source->channel != MOST_CHANNELS;
    r->first_band = name      ? band_named(s, source, dataset)
                    : is_pair ? one_of_two_bands(s, source)
                              : 1;
    r->bands = r->channels = name || is_pair ? 1 : capped(count, MOST_CHANNELS);
    GDALRasterBandH band = GDALGetRasterBand(dataset, r->first_band);
    source->full_scale = full_scale_of(s, source, band, r);
    GDALColorTableH table = GDALGetRasterColorTable(band);
    /* The colors of wider samples are only a way to show them. */
    if (table && !name && count == 1 && GDALGetRasterDataType(band) == GDT_Byte) {
        read_palette(s->node, r, table);
        source->full_scale = UINT8_MAX;
    } else {
        r->is_inverted = *structure(dataset, "MINISWHITE") && source->full_scale > 0 && !name &&
                         !GDALDataTypeIsSigned(GDALGetRasterDataType(band));
    }
    for (int32_t i = 0; i < r->bands; i++)
        r->nodata[i] =
            source->encoding ? NAN : nodata_of(GDALGetRasterBand(dataset, r->first_band + i));
    const int flags = GDALGetMaskFlags(band);
    r->has_mask = !(flags & (GMF_ALL_VALID | GMF_ALPHA)) && flags != GMF_NODATA;
    if (source->wants_heights && !source->channel && r->first_band < count &&
        is_alpha(dataset, count))
        r->alpha_band = count;
}

/* GDAL would pad a short file of these sorts with zeros. */
static void check_length(const session *s, const oro_source *source, GDALDatasetH dataset)
{
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    const char *header = GDALGetMetadataItem(dataset, "header_offset", "ENVI");
    const double expected = (double)(source->width * source->height) * GDALGetRasterCount(dataset) *
                                GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band)) +
                            (header ? CPLAtof(header) : 0);
    VSIStatBufL file;
    if (!*structure(band, "NBITS") && VSIStatL(GDALGetDescription(dataset), &file) == 0 &&
        (double)file.st_size < expected)
        oro_fail(s->node, "\"%s\" is truncated: expected at least %.0f bytes, found %.0f",
                 source->path, expected, (double)file.st_size);
}

/* GDAL would find out only as it decodes. The last block mostly ends the file, or else the first.
 */
static void check_blocks(session *s, const oro_source *source, GDALDatasetH dataset)
{
    GDALRasterBandH band = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
    int width, height;
    GDALGetBlockSize(band, &width, &height);
    const double least = *structure(dataset, "COMPRESSION") ? 0 : (double)width * height / 8;
    VSIStatBufL file;
    if (VSIStatL(GDALGetDescription(dataset), &file) != 0)
        return;
    s->error[0] = '\0';
    for (int is_last = 0; is_last <= 1; is_last++) {
        const int x = is_last * (int)((source->width - 1) / width),
                  y = is_last * (int)((source->height - 1) / height);
        const char *offset =
            GDALGetMetadataItem(band, CPLSPrintf("BLOCK_OFFSET_%d_%d", x, y), "TIFF");
        const double start = offset ? CPLAtof(offset) : 0;
        const char *size = GDALGetMetadataItem(band, CPLSPrintf("BLOCK_SIZE_%d_%d", x, y), "TIFF");
        if (size && start + CPLAtof(size) > (double)file.st_size)
            oro_fail(s->node, "\"%s\" is truncated: expected at least %.0f bytes, found %.0f",
                     source->path, start + CPLAtof(size), (double)file.st_size);
        if (s->error[0] || (size && !is_last && CPLAtof(size) < least))
            oro_fail(s->node,
                     "\"%s\" claims %" PRId64 " x %" PRId64 " samples, which its data cannot hold",
                     source->path, source->width, source->height);
    }
}

static void choose_access(session *s, oro_source *source, GDALDatasetH dataset, raster *r)
{
    int width, height;
    GDALGetBlockSize(GDALGetRasterBand(dataset, r->first_band), &width, &height);
    const bool is_raw = has_driver(dataset, "ENVI") || has_driver(dataset, "EHdr");
    if (is_raw || has_driver(dataset, "BT") || has_driver(dataset, "Terragen"))
        check_length(s, source, dataset);
    if (has_driver(dataset, "GTiff") && !STARTS_WITH(r->name, "/vsigzip"))
        check_blocks(s, source, dataset);
    /* GDAL shows one vast strip as rows, which it can only decode from the first. */
    const bool is_packed = *structure(dataset, "COMPRESSION");
    const char *second_row =
        GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "BLOCK_OFFSET_0_1", "TIFF");
    const bool is_split = is_packed && height == 1 && !second_row;
    r->block_rows = height;
    r->is_sequential =
        STARTS_WITH(r->name, "/vsi") ||
        !(is_raw || has_driver(dataset, "HFA") || (has_driver(dataset, "GTiff") && !is_split));
    source->loads_window = 1;
    source->is_slow_by_region = r->is_sequential || (is_packed && width == source->width);
}

/* Returns the name of the same grid as floats with a header. */
static const char *convert_xyz(session *s, const char *path, const char *name)
{
    char *text = load_text_file(s, name);
    if (!text)
        oro_fail(s->node, "\"%s\" is no text; save it as UTF-8", path);
    const xyz_grid grid = parse_xyz(s->node, path, text);
    oro_release(s->node, text);
    char *header =
        oro_format(s->node,
                   "NCOLS %" PRId64 "\nNROWS %" PRId64 "\nNBITS 32\nPIXELTYPE FLOAT\nBYTEORDER %c\n"
                   "ULXMAP %.17g\nULYMAP %.17g\nXDIM %.17g\nYDIM %.17g\n",
                   grid.width, grid.height, CPU_IS_BIG_ENDIAN ? 'M' : 'I', grid.at.east,
                   grid.at.north, grid.at.across, grid.at.down);
    const char *folder = new_folder(s->node);
    put_file(s->node, folder, "xyz.hdr", header, (int64_t)strlen(header));
    return put_file(s->node, folder, "xyz.bil", grid.heights,
                    grid.width * grid.height * (int64_t)sizeof(float));
}

static bool may_be_backwards(GDALDatasetH dataset, const raster *r)
{
    return has_driver(dataset, "GTiff") && EQUAL(structure(dataset, "PREDICTOR"), "3") &&
           !*structure(GDALGetRasterBand(dataset, r->first_band), "NBITS") &&
           facts_of_tiff(r->name).is_big_endian;
}

void probe_raster(oro_node *node, oro_source *source)
{
    raster *r = source->state = oro_alloc(node, 1, sizeof *r);
    session s;
    begin_session(&s, node);
    const char *band_name = source->channel_name;
    r->name = admit_file(&s, source->path, GDAL_OF_RASTER);
    const char *packed_prj = STARTS_WITH(r->name, "/vsi") && !STARTS_WITH(r->name, "/vsigzip")
                                 ? sibling_of(node, r->name, "prj")
                                 : NULL;
    const char *prj = packed_prj ? packed_prj : find_sidecar(node, source->path, "prj");
    if (is_xyz(r->name))
        r->name = convert_xyz(&s, source->path, r->name);
    r->is_geotiff = !STARTS_WITH(r->name, "/vsi") && facts_of_tiff(r->name).keys;
    if (r->is_geotiff)
        stop_listing_folders();
    GDALDatasetH dataset = open_dataset(&s, r->name, GDAL_OF_RASTER);
    if (dataset && GDALGetRasterCount(dataset) == 0) {
        dataset = open_dataset(&s, r->name = choose_grid(&s, source, dataset), GDAL_OF_RASTER);
        band_name = NULL;
    }
    if (!dataset || GDALGetRasterCount(dataset) == 0)
        fail_to_read(&s, source->path);
    set_source_size(node, source, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset));
    choose_bands(&s, source, dataset, band_name, r);
    choose_access(&s, source, dataset, r);
    r->is_south_up = read_meaning(&s, source, GDALGetRasterBand(dataset, r->first_band), prj, true);
    if (may_be_backwards(dataset, r))
        judge_byte_order(&s, source, dataset);
    const bool is_bare =
        source->wants_heights && !source->records_range && source->height_unit == 0;
    source->is_unitless = is_picture(dataset) || (is_bare && source->full_scale == 0 &&
                                                  is_normalized(&s, source, dataset));
    declare_dataset(&s, dataset);
    end_session(&s);

    accept_channels(node, source, r->channels);
    source->honors_name = 1;
    source->has_no_voids = 0;
}
