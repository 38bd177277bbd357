/* Opens a raster, and settles which of its bands to read and how. */
#include <cpl_string.h>
#include <math.h>

#include "common/counts.h"
#include "common/pixels.h"
#include "common/source.h"
#include "gdal/raster.h"
#include "gdal/texts.h"
#include "gdal/tidy.h"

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
    /* Text has no depth, though GDAL picks the least that will do. */
    GDALDatasetH dataset = GDALGetBandDataset(band);
    if (GDALDataTypeIsFloating(type) || has_driver(dataset, "XYZ") ||
        has_driver(dataset, "AAIGrid"))
        return 0;
    r->is_signed_byte = EQUAL(structure(band, "PIXELTYPE"), "SIGNEDBYTE");
    const long bits = strtol(structure(band, "NBITS"), NULL, 10);
    return ldexp(1, (bits > 0 && bits < 64 ? (int)bits : GDALGetDataTypeSizeBits(type)) -
                        (GDALDataTypeIsSigned(type) || r->is_signed_byte)) -
           1;
}

static void choose_bands(const session *s, oro_source *source, GDALDatasetH dataset,
                         const char *name, raster *r)
{
    const int32_t count = GDALGetRasterCount(dataset);
    r->first_band = name ? band_named(s, source, dataset) : 1;
    r->bands = r->channels = name ? 1 : at_most(count, MOST_CHANNELS);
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
    if (r->bands == 2 && !source->channel &&
        GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 2)) != GCI_AlphaBand)
        oro_warn(s->node, "\"%s\" has two bands, and the first is read; give \"channel\" as 1 or 2",
                 source->path);
    for (int32_t i = 0; i < r->bands; i++)
        r->nodata[i] =
            source->encoding ? NAN : nodata_of(GDALGetRasterBand(dataset, r->first_band + i));
    const int flags = GDALGetMaskFlags(band);
    r->has_mask = !(flags & GMF_ALL_VALID) && flags != GMF_NODATA &&
                  (!(flags & GMF_ALPHA) || (source->wants_heights && !source->channel));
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

static void choose_access(const session *s, oro_source *source, GDALDatasetH dataset, raster *r)
{
    int width, height;
    GDALGetBlockSize(GDALGetRasterBand(dataset, r->first_band), &width, &height);
    const bool is_raw = has_driver(dataset, "ENVI") || has_driver(dataset, "EHdr");
    if (is_raw || has_driver(dataset, "BT") || has_driver(dataset, "Terragen"))
        check_length(s, source, dataset);
    /* GDAL shows one vast strip as rows, which it can only decode from the first. */
    const bool is_packed = *structure(dataset, "COMPRESSION");
    const char *second_row =
        GDALGetMetadataItem(GDALGetRasterBand(dataset, 1), "BLOCK_OFFSET_0_1", "TIFF");
    const bool is_split = is_packed && height == 1 && !second_row;
    r->block_rows = height;
    r->is_sequential =
        STARTS_WITH(outside_view(r->name), "/vsi") ||
        !(is_raw || has_driver(dataset, "HFA") || (has_driver(dataset, "GTiff") && !is_split));
    source->loads_window = 1;
    source->is_slow_by_region = r->is_sequential || (is_packed && width == source->width);
}

static bool starts_as_tiff(oro_node *node, const oro_source *source)
{
    char start[4] = {0};
    oro_read_bytes(node, source->stream, 0, start, sizeof start);
    return memcmp(start, "II*", 4) == 0 || memcmp(start, "II+", 4) == 0 ||
           memcmp(start, "MM\0*", 4) == 0 || memcmp(start, "MM\0+", 4) == 0;
}

void probe_raster(oro_node *node, oro_source *source)
{
    raster *r = source->state = oro_alloc(node, 1, sizeof *r);
    const bool is_tiff = starts_as_tiff(node, source);
    const tiff_directory tiff = is_tiff ? read_tiff_directory(node, source) : (tiff_directory){0};
    r->is_backwards = is_tiff && may_be_backwards(&tiff);

    session s;
    begin_session(&s, node);
    const char *band_name = source->channel_name;
    r->name = admit_file(&s, source->path, GDAL_OF_RASTER);
    if (!is_tiff && is_xyz(r->name))
        r->name = check_xyz(&s, source->path, r->name);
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
    source->is_unitless = is_picture(dataset);
    r->is_south_up =
        read_meaning(&s, source, GDALGetRasterBand(dataset, r->first_band), is_tiff ? &tiff : NULL);
    declare_dataset(&s, dataset);
    end_session(&s);

    accept_channels(node, source, r->channels);
    source->honors_name = 1;
    source->has_no_voids = 0;
}
