#include "gdal/bundle.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <cpl_string.h>
#include <ogr_srs_api.h>

/* From the folder of the modules, as tools/package lays them out. */
#ifdef _WIN32
static const char PROJ_FOLDER[] = "../../../share/proj";
#else
static const char PROJ_FOLDER[] = "../runtime/share/proj";
#endif
static const char DRIVER_FOLDER[] = "../runtime/gdalplugins";

/* For CPLFree. */
static char *own_path(void)
{
#ifdef _WIN32
    enum { LONGEST_PATH = 32768 };
    static wchar_t path[LONGEST_PATH];
    HMODULE module;
    const DWORD how =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    if (GetModuleHandleExW(how, path, &module))
        GetModuleFileNameW(module, path, LONGEST_PATH);
    return CPLRecodeFromWChar(path, CPL_ENC_UCS2, CPL_ENC_UTF8);
#else
    Dl_info module;
    return CPLStrdup(dladdr(DRIVER_FOLDER, &module) ? module.dli_fname : "");
#endif
}

/* For CPLFree; or NULL if there is no such folder. */
static char *beside_module(const char *folder)
{
    char *module = own_path();
    char *path = CPLStrdup(CPLSPrintf("%s/%s", CPLGetPath(module), folder));
    CPLFree(module);
    VSIStatBufL status;
    if (VSIStatL(path, &status) == 0)
        return path;
    CPLFree(path);
    return NULL;
}

void use_bundled_data(void)
{
    char *proj = beside_module(PROJ_FOLDER), *drivers = beside_module(DRIVER_FOLDER);
    if (proj) {
        OSRSetPROJSearchPaths((const char *const[]){proj, NULL});
        CPLSetConfigOption("GDAL_DRIVER_PATH", drivers ? drivers : "disable");
    }
    CPLFree(proj);
    CPLFree(drivers);
}
