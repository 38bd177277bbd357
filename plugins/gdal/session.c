#include "gdal/session.h"

#include <cpl_minixml.h>
#include <cpl_multiproc.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "common/gis.h"
#include "gdal/bundle.h"
#include "gdal/forks.h"

/* They are set for the thread alone, since the process may use GDAL for other things. The second
 * lot are GDAL's defaults, which the user's environment must not change. */
static const char *const options[] = {
    "CPL_VSIL_CURL_ALLOWED_FILENAME=none",
    "GDAL_VRT_ENABLE_PYTHON=NO",
    "VRT_SHARED_SOURCE=NO",
    "CPL_VSIL_GZIP_WRITE_PROPERTIES=NO",
    "CPL_VSIL_GZIP_SAVE_INFO=NO", /* it would be kept by name, past a change of the file */
    "GDAL_ERROR_ON_LIBJPEG_WARNING=YES",
    "GTIFF_REPORT_COMPD_CS=YES",
    "GPX_ELE_AS_25D=YES",
    "AAIGRID_DATATYPE=Float32",

    "GDAL_NUM_THREADS=1",
    "GDAL_PAM_ENABLED=YES",
    "GDAL_DISABLE_READDIR_ON_OPEN=FALSE",
    "GDAL_GEOREF_SOURCES=PAM,INTERNAL,TABFILE,WORLDFILE",
    "GDAL_JPEG_TO_RGB=YES",
    "GDAL_NETCDF_IGNORE_XY_AXIS_NAME_CHECKS=NO",
    "GDAL_NETCDF_CONVERT_LAT_180=YES",
    "GTIFF_POINT_GEO_IGNORE=NO",
    "GTIFF_IGNORE_READ_ERRORS=NO",
    "GTIFF_FORCE_RGBA=NO",
    "GTIFF_HONOUR_NEGATIVE_SCALEY=NO",
    "GTIFF_IMPORT_FROM_EPSG=YES",
    "GTIFF_LINEAR_UNITS=DEFAULT",
    "GTIFF_SRS_SOURCE=",
    "CONVERT_YCBCR_TO_RGB=YES",
    "CHECK_WITH_INVERT_PROJ=NO",
    "OGR_CT_FORCE_TRADITIONAL_GIS_ORDER=NO",
    "OSR_USE_APPROX_TMERC=NO",
    "OSR_USE_NON_DEPRECATED=YES",
    "SHAPE_RESTORE_SHX=NO",
    NULL,
};

/* These change results, and have no value that stands for their default. */
static const char *const refused_options[] = {"GDAL_NETCDF_BOTTOMUP", "CENTER_LONG"};

/* Settled along with the drivers. */
static bool has_database;

static void CPL_STDCALL keep_first_error(CPLErr level, CPLErrorNum number, const char *message)
{
    (void)number;
    session *s = CPLGetErrorHandlerUserData();
    if (level < CE_Failure || s->error[0])
        return;
    CPLStrlcpy(s->error, message, sizeof s->error);
    for (char *c = s->error; *c; c++)
        *c = (unsigned char)*c < ' ' ? ' ' : *c;
}

/* GDAL's drivers belong to the process, and two threads must not register them at once. */
static void register_drivers(void)
{
    static CPLMutex *lock;
    static bool is_done;
    const double forever = 1e6;
    CPLCreateOrAcquireMutex(&lock, forever);
    if (!is_done) {
        use_bundled_data();
        GDALAllRegister();
        OSRSetPROJEnableNetwork(FALSE);
        OGRSpatialReferenceH trial = OSRNewSpatialReference(NULL);
        has_database = OSRImportFromEPSG(trial, EPSG_WGS84) == OGRERR_NONE;
        OSRRelease(trial);
        guard_forks();
    }
    is_done = true;
    CPLReleaseMutex(lock);
}

static void free_handle(handle_kind kind, void *handle)
{
    switch (kind) {
    case DATASET:
        GDALClose(handle);
        break;
    case SYSTEM:
        OSRRelease(handle);
        break;
    case TRANSFORMATION:
        OCTDestroyCoordinateTransformation(handle);
        break;
    case XML_TREE:
        CPLDestroyXMLNode(handle);
        break;
    case STRING_LIST:
        CSLDestroy(handle);
        break;
    case TEXT:
        CPLFree(handle);
        break;
    case FEATURE:
        OGR_F_Destroy(handle);
        break;
    case OPEN_FILE:
        VSIFCloseL(handle);
        break;
    case GEOMETRY:
        OGR_G_DestroyGeometry(handle);
        break;
    }
}

void free_since(session *s, int32_t count)
{
    for (; s->count > count; s->count--)
        free_handle(s->owned[s->count - 1].kind, s->owned[s->count - 1].handle);
}

void *own(session *s, handle_kind kind, void *handle)
{
    if (!handle)
        return NULL;
    if (s->count == MOST_HANDLES) {
        free_handle(kind, handle);
        oro_fail(s->node, "the plugin holds over %d of GDAL's handles", MOST_HANDLES);
    }
    s->owned[s->count].kind = kind;
    return s->owned[s->count++].handle = handle;
}

static void finish(void *data)
{
    session *s = data;
    if (!s->has_begun)
        return;
    free_since(s, 0);
    CPLSetThreadLocalConfigOptions((const char *const *)s->usual_options);
    CSLDestroy(s->usual_options);
    CPLPopErrorHandler();
    leave_gdal();
}

void begin_session(session *s, oro_node *node)
{
    *s = (session){.node = node, .ending = {.undo = finish, .data = s}};
    oro_defer(node, &s->ending);
    s->has_begun = true;
    enter_gdal();
    CPLPushErrorHandlerEx(keep_first_error, s);
    s->usual_options = CPLGetThreadLocalConfigOptions();
    CPLSetThreadLocalConfigOptions(options);
    for (size_t i = 0; i < ORO_COUNT(refused_options); i++)
        if (CPLGetConfigOption(refused_options[i], NULL))
            oro_fail(node, "%s would change what GDAL reads; unset it", refused_options[i]);
    register_drivers();
    s->error[0] = '\0';
}

void end_session(session *s)
{
    oro_undo(s->node, &s->ending);
}

void stop_listing_folders(void)
{
    CPLSetThreadLocalConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
}

void check_database(const session *s)
{
    if (!has_database)
        oro_fail(s->node,
                 "PROJ's database is missing, or is that of another version; unset "
                 "PROJ_DATA and PROJ_LIB, which another program may have set, or install it");
}

void fail_to_read(const session *s, const char *path)
{
    if (!s->error[0] && CPLGetConfigOption("GDAL_SKIP", NULL))
        oro_fail(s->node, "GDAL does not know the format of \"%s\"; unset GDAL_SKIP", path);
    oro_fail(s->node, "\"%s\" is damaged, or not what its name says: %s", path,
             s->error[0] ? s->error : "GDAL does not know its format");
}
