/* File names and errors, between Windows' forms and ours. */
#include "os/windows/win32.h"

#include <ctype.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_SHARE_PREFIX LONG_PREFIX L"UNC\\"
enum {
    LONG_PREFIX_LENGTH = 4,
    LONG_SHARE_PREFIX_LENGTH = 8,
    LONGEST_PLAIN_PATH = MAX_PATH - 13 /* a folder must leave room for a short name in it */
};

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_NAME:
    case ERROR_NOT_READY:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_DELETE_PENDING:
        return EACCES;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    default:
        return EIO;
    }
}

bool win32_checked(BOOL has_succeeded)
{
    if (!has_succeeded)
        errno = errno_of(GetLastError());
    return has_succeeded;
}

bool win32_path(const char *path, wchar_t into[OS_PATH_SIZE])
{
    enum { ROOM = OS_PATH_SIZE - LONG_SHARE_PREFIX_LENGTH };
    wchar_t typed[OS_PATH_SIZE];
    if (!win32_checked(
            MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, typed, OS_PATH_SIZE)))
        return false;
    const DWORD length = GetFullPathNameW(typed, ROOM, into, NULL);
    if (!length || length >= ROOM) {
        errno = length ? ENAMETOOLONG : ENOENT;
        return false;
    }
    if (length <= LONGEST_PLAIN_PATH || wcsncmp(into, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0)
        return true;
    const bool is_on_share = into[0] == L'\\';
    wcscpy(typed, into + (is_on_share ? 2 : 0));
    wcscat(wcscpy(into, is_on_share ? LONG_SHARE_PREFIX : LONG_PREFIX), typed);
    return true;
}

bool win32_portable_path(const wchar_t *path, char into[OS_PATH_SIZE])
{
    const bool is_on_share = wcsncmp(path, LONG_SHARE_PREFIX, LONG_SHARE_PREFIX_LENGTH) == 0;
    if (is_on_share)
        path += LONG_SHARE_PREFIX_LENGTH - 2; /* the "C" of "UNC" becomes the first slash */
    else if (wcsncmp(path, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0)
        path += LONG_PREFIX_LENGTH;
    if (!win32_checked(WideCharToMultiByte(CP_UTF8, 0, path, -1, into, OS_PATH_SIZE, NULL, NULL)))
        return false;
    if (is_on_share)
        into[0] = '/';
    os_use_slashes(into);
    return true;
}

void os_use_slashes(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

size_t os_root_length(const char *path)
{
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return is_separator(path[2]) ? 3 : 2;
    if (!is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(path[0]);
    size_t length = 2;
    for (int32_t part = 0; part < 2; part++) { /* the server and the share */
        length += strcspn(path + length, "/\\");
        length += path[length] != '\0';
    }
    return length;
}

const char *os_folded_path(const char *path, char into[OS_PATH_SIZE])
{
    wchar_t wide[OS_PATH_SIZE];
    const int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, OS_PATH_SIZE);
    return length && LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, length, wide, length) &&
                   WideCharToMultiByte(CP_UTF8, 0, wide, -1, into, OS_PATH_SIZE, NULL, NULL)
               ? into
               : path;
}

static bool is_device(const char *name)
{
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL"};
    const size_t stem = strcspn(name, ".");
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
        if (stem == 3 && _strnicmp(name, devices[i], 3) == 0)
            return true;
    return stem == 4 && isdigit((unsigned char)name[3]) &&
           (_strnicmp(name, "COM", 3) == 0 || _strnicmp(name, "LPT", 3) == 0);
}

const char *os_check_name(const char *name)
{
    if (strpbrk(name, "<>:\"|?*"))
        return "Windows allows none of < > : \" | ? * in a name";
    if (strchr(". ", name[strlen(name) - 1]))
        return "Windows drops a dot or a space at the end of a name";
    return is_device(name) ? "Windows keeps that name for a device" : NULL;
}
