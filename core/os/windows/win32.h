/* What the files for Windows share. */
#ifndef OS_WINDOWS_WIN32_H
#define OS_WINDOWS_WIN32_H

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00 /* NOLINT(bugprone-reserved-identifier): Windows 10 */
#define WIN32_LEAN_AND_MEAN

#include "os/os.h"

#include <errno.h>
#include <windows.h>

enum { NANOSECONDS_A_TICK = 100, NANOSECONDS_A_MILLISECOND = 1000000 };

/* A handle fits 32 bits, and INVALID_HANDLE_VALUE is OS_NO_FILE. Handles are multiples of four,
 * which leaves 2 free for standard error. */
static inline HANDLE handle_of(os_file file)
{
    return file == 2 ? GetStdHandle(STD_ERROR_HANDLE) : (HANDLE)(intptr_t)file;
}

static inline os_file file_of(HANDLE handle)
{
    return (os_file)(intptr_t)handle;
}

static inline int64_t ticks_of(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* From ticks since 1601 to nanoseconds since 1970. */
static inline int64_t file_time_of(int64_t ticks)
{
    const uint64_t ticks_in_1970 = 116444736000000000;
    return (int64_t)(((uint64_t)ticks - ticks_in_1970) * NANOSECONDS_A_TICK);
}

/* Gives its argument, and after a failure sets errno from GetLastError. */
bool win32_checked(BOOL has_succeeded);

/* From UTF-8 to an absolute name that may be longer than MAX_PATH; or false with errno. */
bool win32_path(const char *path, wchar_t into[OS_PATH_SIZE]);

/* The way back, to UTF-8 and "/". */
bool win32_portable_path(const wchar_t *path, char into[OS_PATH_SIZE]);

#endif
