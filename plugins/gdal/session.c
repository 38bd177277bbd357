#include "gdal/session.h"

#include <cpl_minixml.h>
#include <cpl_multiproc.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include "gdal/tidy.h"

/* They are set for the thread alone, since the process may use GDAL for other things. */
static const char *const options[][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"VRT_SHARED_SOURCE", "NO"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_PAM_ENABLED", "YES"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
    {"GDAL_NUM_THREADS", "1"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "NO"},
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GPX_ELE_AS_25D", "YES"},
};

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
        GDALAllRegister();
        install_tidy_view();
        OSRSetPROJEnableNetwork(FALSE);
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
}

void begin_session(session *s, oro_node *node)
{
    *s = (session){.node = node, .ending = {.undo = finish, .data = s}};
    oro_defer(node, &s->ending);
    s->has_begun = true;
    CPLPushErrorHandlerEx(keep_first_error, s);
    s->usual_options = CPLGetThreadLocalConfigOptions();
    for (size_t i = 0; i < ORO_COUNT(options); i++)
        CPLSetThreadLocalConfigOption(options[i][0], options[i][1]);
    register_drivers();
    s->error[0] = '\0';
}

void end_session(session *s)
{
    oro_undo(s->node, &s->ending);
}

void fail_to_read(const session *s, const char *path)
{
    oro_fail(s->node, "\"%s\" is damaged, or not what its name says: %s", path,
             s->error[0] ? s->error : "GDAL does not know its format");
}
