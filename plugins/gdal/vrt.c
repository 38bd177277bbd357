#include "gdal/vrt.h"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include "gdal/datasets.h"

bool is_vrt(const char *name)
{
    static const char *const vrt[] = {"VRT", NULL};
    return GDALIdentifyDriverEx(name, GDAL_OF_RASTER, vrt, NULL);
}

bool is_plain_name(const char *name)
{
    const bool has_drive = name[0] && name[1] == ':';
    return !STARTS_WITH_CI(name, "/vsi") && !strpbrk(name + (has_drive ? 2 : 0), ":<");
}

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
        admit_source(s, path, depth + 1);
}

/* gdalwarp names the overview that it reads. Other options could lead to other files. */
static bool only_picks_overview(const CPLXMLNode *options)
{
    for (const CPLXMLNode *at = options->psChild; at; at = at->psNext)
        if (at->eType != CXT_Element || !EQUAL(CPLGetXMLValue(at, "key", ""), "OVERVIEW_LEVEL"))
            return false;
    return true;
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
        if (EQUAL(at->pszValue, "OpenOptions") && only_picks_overview(at))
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

void admit_vrt(session *s, const char *path, int32_t depth)
{
    const int32_t mark = s->count;
    for (CPLXMLNode *top = own(s, XML_TREE, CPLParseXMLFile(path)); top; top = top->psNext)
        admit_vrt_nodes(s, path, top, depth);
    free_since(s, mark);
}
