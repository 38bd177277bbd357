#include "gdal/datasets.h"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include "common/sidecars.h"
#include "gdal/texts.h"
#include "gdal/tidy.h"

/* A build of GDAL for orograph needs these drivers and no others. */
static const char *const raster_drivers[] = {
    "GTiff", "VRT",      "HFA",     "netCDF",  "GPKG",    "JPEG", "PNG",  "BMP", "WEBP",
    "BT",    "Terragen", "SRTMHGT", "USGSDEM", "AAIGrid", "ENVI", "EHdr", "XYZ", NULL};
static const char *const vector_drivers[] = {"GPX", "KML", "ESRI Shapefile", "GPKG", NULL};

enum { DEEPEST_NESTING = 8 };

static const char *const *drivers_for(uint32_t sort)
{
    return sort == GDAL_OF_RASTER ? raster_drivers : vector_drivers;
}

/* The name of the driver that takes a file, or NULL. */
static const char *driver_of(const char *name, uint32_t sort)
{
    GDALDriverH driver = GDALIdentifyDriverEx(name, sort, drivers_for(sort), NULL);
    return driver ? GDALGetDriverShortName(driver) : NULL;
}

static bool is_vrt(const char *name)
{
    static const char *const vrt[] = {"VRT", NULL};
    return GDALIdentifyDriverEx(name, GDAL_OF_RASTER, vrt, NULL);
}

/* GDAL takes some names for addresses, archives, options or whole datasets. */
static bool is_plain_name(const char *name)
{
    const bool has_drive = name[0] && name[1] == ':';
    return !STARTS_WITH_CI(name, "/vsi") && !strpbrk(name + (has_drive ? 2 : 0), ":<");
}

static bool admit_raster(session *s, const char *path, int32_t depth);

static void admit_vrt_source(session *s, const char *vrt, const CPLXMLNode *element, bool is_raw,
                             int32_t depth)
{
    const char *name = CPLGetXMLValue(element, NULL, "");
    if (!is_plain_name(name))
        oro_fail(s->node,
                 "\"%s\" refers to \"%.100s\", which is no local file; download or convert that, "
                 "and make the VRT again",
                 vrt, name);
    const char *relative = CPLGetXMLValue(element, "relativeToVRT", is_raw ? "1" : "0");
    if (is_raw ? CPLTestBool(relative) : strtol(relative, NULL, 10) != 0)
        name = CPLProjectRelativeFilename(CPLGetPath(vrt), name);
    const char *path = oro_format(s->node, "%s", name);
    oro_close(s->node, oro_open(s->node, path));
    if (!is_raw)
        admit_raster(s, path, depth + 1);
}

static bool is_among(const char *word, const char *const *list)
{
    return CSLFindString((CSLConstList)list, word) >= 0;
}

/* GDAL finds a value by its name in any case, whether that is an element's or an attribute's. */
static void admit_vrt_nodes(session *s, const char *vrt, const CPLXMLNode *parent, int32_t depth)
{
    static const char *const classes[] = {"VRTSourcedRasterBand", "VRTRawRasterBand",
                                          "VRTWarpedDataset", "VRTWarpedRasterBand", NULL};
    static const char *const sources[] = {"SourceFilename", "SourceDataset", NULL};
    static const char *const refused[] = {
        "PixelFunctionType", "PixelFunctionCode",  "OpenOptions", "GeoLocTransformer",
        "RPCTransformer",    "VerticalShiftGrids", NULL};
    const bool is_raw = EQUAL(CPLGetXMLValue(parent, "subClass", ""), "VRTRawRasterBand") &&
                        EQUAL(parent->pszValue, "VRTRasterBand");
    for (const CPLXMLNode *at = parent->psChild; at; at = at->psNext) {
        if (at->eType != CXT_Element && at->eType != CXT_Attribute)
            continue;
        const char *what = EQUAL(at->pszValue, "subClass") ? CPLGetXMLValue(at, NULL, "") : NULL;
        if (what ? !is_among(what, classes) : is_among(at->pszValue, refused))
            oro_fail(s->node,
                     "\"%s\" has a %.40s, but a VRT may hold no code and only join, cut or warp "
                     "files; convert it with gdal_translate",
                     vrt, what ? what : at->pszValue);
        if (is_among(at->pszValue, sources))
            admit_vrt_source(s, vrt, at, is_raw, depth);
        else
            admit_vrt_nodes(s, vrt, at, depth);
    }
}

static bool needs_header(const char *path)
{
    static const char *const headerless[] = {"bil", "bip", "bsq", "flt", "img", "dem", NULL};
    return is_among(CPLGetExtension(path), headerless);
}

/* GDAL would open a VRT's sources, and any file's mask and overviews, with any driver at all.
 * Returns whether the file has to be opened in the tidy view. */
static bool admit_raster(session *s, const char *path, int32_t depth)
{
    if (depth > DEEPEST_NESTING)
        oro_fail(s->node, "\"%s\" lies within over %d VRTs; does one refer to itself?", path,
                 DEEPEST_NESTING);
    oro_progress(s->node, 0);
    static const char *const rasters[] = {"msk", "MSK", "ovr", "OVR"};
    bool is_untidy = false;
    for (size_t i = 0; i < ORO_COUNT(rasters); i++) {
        const char *sidecar = oro_format(s->node, "%s.%s", path, rasters[i]);
        if (!is_present(s->node, sidecar))
            continue;
        if (depth > 0 || is_vrt(path) || is_vrt(sidecar) || opens_as_tiff(sidecar)) {
            admit_raster(s, sidecar, depth + 1);
        } else {
            oro_warn(s->node, "\"%s\" is ignored, since it is damaged or no TIFF; remove it",
                     sidecar);
            is_untidy = true;
        }
    }
    find_sidecar(s->node, path, "prj");
    const char *header = find_sidecar(s->node, path, "hdr");
    const bool has_marked_header = needs_header(path) && is_marked_text(header);
    if (has_marked_header && depth > 0)
        oro_fail(s->node,
                 "\"%s\" has a byte-order mark or is UTF-16, which GDAL misreads within a VRT; "
                 "save it as plain ASCII",
                 header);
    is_untidy |= is_marked_text(find_world_file(s->node, path)) || has_marked_header;
    has_gis_sidecars(s->node, path);

    const int32_t mark = s->count;
    if (is_vrt(path)) {
        for (CPLXMLNode *top = own(s, XML_TREE, CPLParseXMLFile(path)); top; top = top->psNext)
            admit_vrt_nodes(s, path, top, depth);
    } else if (depth > 0) {
        GDALDatasetH dataset = open_dataset(s, path, GDAL_OF_RASTER);
        if (!dataset)
            fail_to_read(s, path);
        declare_dataset(s, dataset);
    }
    free_since(s, mark);
    return is_untidy;
}

/* Archives come with previews, notes and masks, which are never what is meant. */
static bool is_main_member(const char *name, uint32_t sort)
{
    static const char *const rasters[] = {"tif", "tiff", "hgt", "asc", "xyz", "bil",
                                          "flt", "bt",   "ter", "dem", "img", NULL};
    static const char *const vectors[] = {"shp", "kml", "gpx", "gpkg", NULL};
    return !strstr(name, "__MACOSX/") &&
           is_among(CPLGetExtension(name), sort == GDAL_OF_RASTER ? rasters : vectors);
}

static const char *member_of_zip(session *s, const char *path, uint32_t sort)
{
    const char *archive = oro_format(s->node, "/vsizip/{%s}", path), *found = NULL;
    for (char **member = own(s, STRING_LIST, VSIReadDirRecursive(archive)); member && *member;
         member++) {
        const char *name = oro_format(s->node, "%s/%s", archive, *member);
        if (is_vrt(name))
            oro_fail(s->node, "\"%s\" holds a VRT; unzip it, and read that", path);
        if (!is_main_member(name, sort))
            continue;
        if (found)
            oro_fail(
                s->node,
                "\"%s\" holds both \"%s\" and \"%s\"; unzip it, and read the one that you want",
                path, CPLGetFilename(found), *member);
        found = name;
    }
    if (found && needs_header(found) && is_marked_text(CPLResetExtension(found, "hdr")))
        found = oro_format(s->node, TIDY_VIEW "%s", found);
    if (!found || !driver_of(found, sort))
        oro_fail(s->node,
                 "\"%s\" is damaged, or holds no file that GDAL reads in place; unzip it, and read "
                 "the file inside",
                 path);
    return found;
}

const char *admit_file(session *s, const char *path, uint32_t sort)
{
    char start[4] = {0};
    oro_stream *stream = oro_open(s->node, path);
    oro_read_bytes(s->node, stream, 0, start, sizeof start);
    oro_close(s->node, stream);
    const char *name =
        is_plain_name(path)
            ? path
            : oro_format(s->node, "%s%s", CPLIsFilenameRelative(path) || *path != '/' ? "./" : "/.",
                         path);
    if (memcmp(start, "PK\3\4", sizeof start) == 0)
        return member_of_zip(s, name, sort);
    if (memcmp(start, "\x1f\x8b\x08", 3) == 0) {
        name = oro_format(s->node, "/vsigzip/%s", name);
        if (is_vrt(name))
            oro_fail(s->node, "\"%s\" holds a VRT; unzip it, and read that", path);
    } else if (sort == GDAL_OF_RASTER) {
        if (admit_raster(s, name, 0))
            name = oro_format(s->node, TIDY_VIEW "%s", name);
    } else if (EQUAL(CPLGetExtension(path), "shp")) {
        find_sidecar(s->node, path, "shx dbf prj cpg");
    }
    return name;
}

GDALDatasetH open_dataset(session *s, const char *name, uint32_t sort)
{
    return own(s, DATASET,
               GDALOpenEx(name, sort | GDAL_OF_READONLY | GDAL_OF_INTERNAL, drivers_for(sort), NULL,
                          NULL));
}

void declare_dataset(session *s, GDALDatasetH dataset)
{
    const int32_t mark = s->count;
    for (char **file = own(s, STRING_LIST, GDALGetFileList(dataset)); file && *file; file++)
        if (!STARTS_WITH(outside_view(*file), "/vsi"))
            is_present(s->node, outside_view(*file));
    free_since(s, mark);
}
