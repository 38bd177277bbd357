#include "gdal/datasets.h"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include "common/sidecars.h"
#include "gdal/copies.h"
#include "gdal/tiff.h"
#include "gdal/vrt.h"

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

static bool has_ending(const char *name, const char *const *extensions)
{
    const char *plain = EQUAL(CPLGetExtension(name), "gz") ? CPLGetBasename(name) : name;
    return is_among(CPLGetExtension(plain), extensions);
}

static bool needs_header(const char *name)
{
    return has_ending(name, (const char *const[]){"bil", "bip", "bsq", "flt", "img", "dem", NULL});
}

static bool is_table(const char *name)
{
    return has_ending(name, (const char *const[]){"xyz", "txt", "tsv", "csv", NULL});
}

bool is_xyz(const char *name)
{
    static const char *const others[] = {"GTiff", "AAIGrid", NULL};
    return is_table(name) && !GDALIdentifyDriverEx(name, GDAL_OF_RASTER, others, NULL);
}

/* The files that go with one, any of which may be NULL. */
typedef struct {
    const char *texts[4], *others[5];
} sidecars;

static const char *with_ending(session *s, const char *path, const char *ending)
{
    const char *name = oro_format(s->node, "%s%s", path, ending);
    return is_present(s->node, name) ? name : NULL;
}

static const char *copy_with_sidecars(session *s, const char *name, const sidecars *beside)
{
    const char *folder = new_folder(s->node);
    for (size_t i = 0; i < ORO_COUNT(beside->texts); i++)
        if (beside->texts[i])
            copy_file(s, folder, beside->texts[i], true);
    for (size_t i = 0; i < ORO_COUNT(beside->others); i++)
        if (beside->others[i])
            copy_file(s, folder, beside->others[i], false);
    return copy_file(s, folder, name, EQUAL(CPLGetExtension(name), "asc") && is_marked_text(name));
}

static bool has_marked_text(const sidecars *beside)
{
    for (size_t i = 0; i < ORO_COUNT(beside->texts); i++)
        if (is_marked_text(beside->texts[i]))
            return true;
    return false;
}

/* GDAL would open a mask or overviews with any driver at all. We need no overviews, so those may be
 * damaged, as long as only TIFF's driver would take them. Returns the mask, or NULL. */
static const char *admit_mask_and_overviews(session *s, const char *path, int32_t depth)
{
    static const char *const endings[] = {".ovr", ".OVR", ".MSK", ".msk"};
    const char *mask = NULL;
    for (size_t i = 0; i < ORO_COUNT(endings); i++) {
        const char *name = with_ending(s, path, endings[i]);
        const bool is_mask = EQUAL(endings[i], ".msk");
        if (name && (is_mask || is_vrt(name) || !facts_of_tiff(name).is_tiff) &&
            is_on_disk(s->node, name))
            admit_source(s, name, depth + 1);
        mask = name && is_mask ? name : mask;
    }
    return mask;
}

enum { HEADER, WHOLE_NAME_HEADER, WORLD_FILE, NOTES };

static sidecars find_sidecars(session *s, const char *path, int32_t depth)
{
    const char *header = find_sidecar(s->node, path, "hdr");
    return (sidecars){
        .texts = {[HEADER] = needs_header(path) ? header : NULL,
                  [WHOLE_NAME_HEADER] = with_ending(s, path, ".hdr"),
                  [WORLD_FILE] = find_world_file(s->node, path),
                  [NOTES] = with_ending(s, path, ".aux.xml")},
        .others = {find_sidecar(s->node, path, "prj"), admit_mask_and_overviews(s, path, depth)}};
}

void admit_source(session *s, const char *path, int32_t depth)
{
    if (depth > DEEPEST_NESTING)
        oro_fail(s->node, "\"%s\" lies within over %d VRTs; does one refer to itself?", path,
                 DEEPEST_NESTING);
    oro_progress(s->node, 0);
    const sidecars beside = find_sidecars(s, path, depth);
    if (is_marked_text(beside.texts[HEADER]) || is_marked_text(beside.texts[WHOLE_NAME_HEADER]))
        oro_fail(s->node,
                 "the header of \"%s\" has a byte-order mark, which GDAL misreads within a VRT; "
                 "save it as plain ASCII",
                 path);
    if (is_vrt(path)) {
        admit_vrt(s, path, depth);
        return;
    }
    const int32_t mark = s->count;
    GDALDatasetH dataset = open_dataset(s, path, GDAL_OF_RASTER);
    if (!dataset)
        fail_to_read(s, path);
    declare_dataset(s, dataset);
    free_since(s, mark);
}

/* GDAL passes over an .aux.xml that is damaged, and so over the scale or the place in it. */
static void check_notes(session *s, const char *notes)
{
    const int32_t mark = s->count;
    char *text = load_text_file(s, notes);
    if (!text || (*text && !own(s, XML_TREE, CPLParseXMLString(text))))
        oro_fail(s->node, "\"%s\" is damaged; correct or remove it: %s", notes,
                 text ? s->error : "it is no text");
    oro_release(s->node, text);
    free_since(s, mark);
}

static const char *admit_raster(session *s, const char *path)
{
    const sidecars beside = find_sidecars(s, path, 0);
    if (beside.texts[NOTES])
        check_notes(s, beside.texts[NOTES]);
    if (has_ending(path, (const char *const[]){"bil", "bip", "bsq", "flt", NULL}) &&
        !beside.texts[HEADER] && !beside.texts[WHOLE_NAME_HEADER])
        oro_fail(s->node, "\"%s\" has no .hdr beside it, which gives its size; put that there",
                 path);
    const bool is_there = is_on_disk(s->node, path);
    if (is_there && is_vrt(path)) {
        admit_vrt(s, path, 0);
        return path;
    }
    const char *name =
        is_there && !has_marked_text(&beside) ? path : copy_with_sidecars(s, path, &beside);
    if (is_vrt(name))
        oro_fail(s->node, "\"%s\" is a VRT, which must lie on the disk with its sources", path);
    return name;
}

/* Archives come with previews, notes and masks, which are never what is meant. */
static bool is_main_member(const char *name, uint32_t sort)
{
    static const char *const rasters[] = {"tif", "tiff", "hgt", "asc", "xyz", "bil",
                                          "flt", "bt",   "ter", "dem", "img", NULL};
    static const char *const vectors[] = {"shp", "kml", "gpx", "gpkg", NULL};
    return is_among(CPLGetExtension(name), sort == GDAL_OF_RASTER ? rasters : vectors);
}

static int64_t size_of(const char *name)
{
    VSIStatBufL status;
    return name && VSIStatL(name, &status) == 0 ? status.st_size : -1;
}

/* With no main member, the largest table is taken for a grid, and any others for notes. */
static const char *member_of_zip(session *s, const char *path, const char *name, uint32_t sort)
{
    const char *archive = oro_format(s->node, "/vsizip/{%s}", name), *found = NULL, *table = NULL;
    const int32_t mark = s->count;
    for (char **member = own(s, STRING_LIST, VSIReadDirRecursive(archive)); member && *member;
         member++) {
        const char *inner = oro_format(s->node, "%s/%s", archive, *member);
        if (is_vrt(inner))
            oro_fail(s->node, "\"%s\" holds a VRT; unzip it, and read that", path);
        if (strstr(*member, "__MACOSX/"))
            continue;
        if (sort == GDAL_OF_RASTER && is_table(inner) && size_of(inner) > size_of(table))
            table = inner;
        if (!is_main_member(inner, sort))
            continue;
        if (found)
            oro_fail(
                s->node,
                "\"%s\" holds both \"%s\" and \"%s\"; unzip it, and read the one that you want",
                path, CPLGetFilename(found), *member);
        found = inner;
    }
    free_since(s, mark);
    return found ? found : table;
}

const char *sibling_of(oro_node *node, const char *name, const char *extension)
{
    char *sibling = oro_format(node, "%s", CPLResetExtension(name, extension));
    if (size_of(sibling) >= 0)
        return sibling;
    for (char *c = sibling + strlen(sibling) - strlen(extension); *c; c++)
        *c = (char)(*c - 'a' + 'A');
    return size_of(sibling) >= 0 ? sibling : NULL;
}

static const char *admit_zip(session *s, const char *path, const char *archive, uint32_t sort)
{
    const char *name = member_of_zip(s, path, archive, sort);
    if (name && sort == GDAL_OF_RASTER && !is_table(name)) {
        const sidecars beside = {
            .texts = {sibling_of(s->node, name, "hdr"), sibling_of(s->node, name, "tfw")},
            .others = {sibling_of(s->node, name, "prj")}};
        if (has_marked_text(&beside) ||
            (EQUAL(CPLGetExtension(name), "asc") && is_marked_text(name)))
            name = copy_with_sidecars(s, name, &beside);
    }
    if (!name || is_vrt(name) ||
        !(is_table(name) || GDALIdentifyDriverEx(name, sort, drivers_for(sort), NULL)))
        oro_fail(s->node,
                 "\"%s\" is damaged, or holds no file that GDAL reads in place; unzip it, and read "
                 "the file inside",
                 path);
    return name;
}

const char *admit_file(session *s, const char *path, uint32_t sort)
{
    char start[8] = {0};
    oro_stream *stream = oro_open(s->node, path);
    oro_read_bytes(s->node, stream, 0, start, sizeof start);
    oro_close(s->node, stream);
    const char *name =
        is_plain_name(path)
            ? path
            : oro_format(s->node, "%s%s", CPLIsFilenameRelative(path) || *path != '/' ? "./" : "/.",
                         path);
    const bool is_zip = STARTS_WITH(start, "PK\3\4"), is_gzip = STARTS_WITH(start, "\x1f\x8b\x08");
    /* A GeoPackage that is open elsewhere has its newest rows in a log. */
    sidecars beside = {
        .others = {STARTS_WITH(start, "SQLite") ? with_ending(s, name, "-wal") : NULL}};
    if (sort == GDAL_OF_RASTER && !is_zip && !is_gzip)
        return admit_raster(s, name);
    static const char *const shapefile[] = {"shx", "dbf", "prj", "cpg"};
    for (size_t i = 0; EQUAL(CPLGetExtension(path), "shp") && i < ORO_COUNT(shapefile); i++)
        beside.others[1 + i] = find_sidecar(s->node, name, shapefile[i]);
    if (!is_on_disk(s->node, name))
        name = copy_with_sidecars(s, name, &beside);
    if (is_zip)
        return admit_zip(s, path, name, sort);
    name = is_gzip ? oro_format(s->node, "/vsigzip/%s", name) : name;
    if (is_vrt(name))
        oro_fail(s->node, "\"%s\" holds a VRT; unzip it, and read that", path);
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
        if (!STARTS_WITH(*file, "/vsi"))
            is_present(s->node, *file);
    free_since(s, mark);
    s->error[0] = '\0';
}
