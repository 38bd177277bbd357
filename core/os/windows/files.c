#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LARGEST_TRANSFER = 1 << 30,
    /* Virus scanners, indexers and rival runs each hold a file for a moment. */
    TRIES = 50,
    PAUSE_MILLISECONDS = 20
};

/* Also opens folders. It waits a little for a file that another has to itself. */
static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD disposition)
{
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_path(path, wide)) {
        SetLastError(ERROR_INVALID_NAME);
        return INVALID_HANDLE_VALUE;
    }
    for (int32_t tries = 1;; tries++) {
        HANDLE opened =
            CreateFileW(wide, access, sharing, NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        if (win32_checked(opened != INVALID_HANDLE_VALUE) ||
            GetLastError() != ERROR_SHARING_VIOLATION || tries == TRIES)
            return opened;
        Sleep(PAUSE_MILLISECONDS);
    }
}

os_file os_open(const char *path, os_open_mode mode)
{
    const bool writes = mode == OS_UPDATE || mode == OS_CREATE_NEW;
    return file_of(open_handle(path, GENERIC_READ | (writes ? GENERIC_WRITE : 0), SHARE_ALL,
                               mode == OS_CREATE_NEW ? CREATE_NEW : OPEN_EXISTING));
}

bool os_close(os_file file)
{
    return win32_checked(CloseHandle(handle_of(file)));
}

static DWORD at_most_a_transfer(size_t count)
{
    return count < LARGEST_TRANSFER ? (DWORD)count : LARGEST_TRANSFER;
}

static OVERLAPPED position(int64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static int64_t read_some(os_file file, void *into, size_t count, OVERLAPPED *at)
{
    DWORD got = 0;
    if (win32_checked(ReadFile(handle_of(file), into, at_most_a_transfer(count), &got, at)) ||
        GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE)
        return got;
    if (os_status_of_open(file).kind == OS_FOLDER)
        errno = EISDIR;
    return -1;
}

int64_t os_read(os_file file, void *into, size_t count)
{
    return read_some(file, into, count, NULL);
}

int64_t os_read_at(os_file file, void *into, size_t count, int64_t offset)
{
    size_t done = 0;
    while (done < count) {
        OVERLAPPED at = position(offset + (int64_t)done);
        const int64_t got = read_some(file, (char *)into + done, count - done, &at);
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        done += (size_t)got;
    }
    return (int64_t)done;
}

/* Without an offset, at the file's own position. */
static bool write_all(os_file file, const char *bytes, size_t count, const int64_t *offset)
{
    DWORD put = 0;
    for (size_t done = 0; done < count; done += put) {
        OVERLAPPED at = position(offset ? *offset + (int64_t)done : 0);
        if (!win32_checked(WriteFile(handle_of(file), bytes + done,
                                     at_most_a_transfer(count - done), &put, offset ? &at : NULL)))
            return false;
    }
    return true;
}

bool os_write(os_file file, const void *bytes, size_t count)
{
    return write_all(file, bytes, count, NULL);
}

bool os_write_at(os_file file, const void *bytes, size_t count, int64_t offset)
{
    return write_all(file, bytes, count, &offset);
}

os_status os_status_of_open(os_file file)
{
    HANDLE handle = handle_of(file);
    const DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return (os_status){.kind = OS_SPECIAL};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!win32_checked(GetFileInformationByHandle(handle, &facts) &&
                       GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)))
        return (os_status){0};
    /* FAT keeps no time of change. */
    const LARGE_INTEGER changed =
        times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime;
    return (os_status){
        .kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_REGULAR,
        .size = (int64_t)((uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow),
        .written_at = file_time_of(times.LastWriteTime.QuadPart),
        .changed_at = file_time_of(changed.QuadPart),
        .identity = (uint64_t)(facts.dwVolumeSerialNumber ^ facts.nFileIndexHigh) << 32 |
                    facts.nFileIndexLow};
}

os_status os_status_of(const char *path)
{
    HANDLE handle = open_handle(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return (os_status){0};
    const os_status status = os_status_of_open(file_of(handle));
    CloseHandle(handle);
    return status;
}

static bool path_of_open(HANDLE handle, char into[OS_PATH_SIZE])
{
    wchar_t wide[OS_PATH_SIZE];
    const DWORD length = GetFinalPathNameByHandleW(handle, wide, OS_PATH_SIZE, 0);
    return win32_checked(length && length < OS_PATH_SIZE) && win32_portable_path(wide, into);
}

bool os_touch(os_file file)
{
    /* It may be open for reading alone. */
    HANDLE again = ReOpenFile(handle_of(file), FILE_WRITE_ATTRIBUTES, SHARE_ALL, 0);
    if (!win32_checked(again != INVALID_HANDLE_VALUE))
        return false;
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    const bool is_touched = win32_checked(SetFileTime(again, NULL, &now, &now));
    CloseHandle(again);
    return is_touched;
}

/* A new file inherits its folder's rights. */
void os_share_like(os_file file, const char *folder)
{
    (void)file;
    (void)folder;
}

void os_permit_like(os_file file, const char *other)
{
    wchar_t wide[OS_PATH_SIZE];
    DWORD rights[4096], size;
    if (!win32_path(other, wide) ||
        !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, rights, sizeof rights, &size))
        return;
    HANDLE again = ReOpenFile(handle_of(file), WRITE_DAC, SHARE_ALL, 0);
    if (again == INVALID_HANDLE_VALUE)
        return;
    SetKernelObjectSecurity(again, DACL_SECURITY_INFORMATION, rights);
    CloseHandle(again);
}

bool os_sync(os_file file)
{
    return win32_checked(FlushFileBuffers(handle_of(file)));
}

/* A second stream of the file. */
static os_file open_tag(const char *path, DWORD access, DWORD disposition)
{
    char name[OS_PATH_SIZE];
    if (snprintf(name, sizeof name, "%s:orograph", path) >= OS_PATH_SIZE)
        return OS_NO_FILE;
    return file_of(open_handle(name, access, SHARE_ALL, disposition));
}

bool os_write_tag(const char *path, const void *bytes, size_t count)
{
    const os_file tag = open_tag(path, GENERIC_WRITE, OPEN_ALWAYS);
    if (tag == OS_NO_FILE)
        return false;
    const FILETIME as_it_is = {MAXDWORD, MAXDWORD};
    SetFileTime(handle_of(tag), NULL, NULL, &as_it_is);
    const bool is_written = os_write_at(tag, bytes, count, 0);
    return os_close(tag) && is_written;
}

bool os_read_tag(const char *path, void *into, size_t count)
{
    const os_file tag = open_tag(path, GENERIC_READ, OPEN_EXISTING);
    if (tag == OS_NO_FILE)
        return false;
    const bool is_read = os_read_at(tag, into, count, 0) == (int64_t)count;
    return os_close(tag) && is_read;
}

bool os_lock(os_file file, bool waits)
{
    const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    return win32_checked(LockFileEx(handle_of(file), flags, 0, 1, 0, &(OVERLAPPED){0}));
}

bool os_is_replaceable(const char *path)
{
    /* Asking to write fails on a read-only file, and sharing nothing on one that is open. */
    HANDLE alone = open_handle(path, DELETE | FILE_WRITE_DATA, 0, OPEN_EXISTING);
    if (alone != INVALID_HANDLE_VALUE)
        return CloseHandle(alone);
    if (GetLastError() == ERROR_SHARING_VIOLATION)
        errno = EBUSY;
    return errno == ENOENT;
}

bool os_rename(const char *from, const char *to)
{
    wchar_t wide_from[OS_PATH_SIZE], wide_to[OS_PATH_SIZE];
    if (!win32_path(from, wide_from) || !win32_path(to, wide_to))
        return false;
    for (int32_t tries = 1;
         !win32_checked(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)); tries++) {
        if (errno != EACCES || tries == TRIES)
            return false;
        Sleep(PAUSE_MILLISECONDS);
    }
    return true;
}

bool os_link(const char *from, const char *to)
{
    wchar_t wide_from[OS_PATH_SIZE], wide_to[OS_PATH_SIZE];
    return win32_path(from, wide_from) && win32_path(to, wide_to) &&
           win32_checked(CreateHardLinkW(wide_to, wide_from, NULL));
}

bool os_remove(const char *path)
{
    wchar_t wide[OS_PATH_SIZE];
    return win32_path(path, wide) && win32_checked(DeleteFileW(wide) || RemoveDirectoryW(wide));
}

bool os_make_folder(const char *path)
{
    wchar_t wide[OS_PATH_SIZE];
    return win32_path(path, wide) && win32_checked(CreateDirectoryW(wide, NULL));
}

bool os_list_folder(const char *path, bool (*each)(void *context, const char *name), void *context)
{
    wchar_t pattern[OS_PATH_SIZE + 2];
    if (!win32_path(path, pattern))
        return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL,
                                     FIND_FIRST_EX_LARGE_FETCH);
    if (!win32_checked(search != INVALID_HANDLE_VALUE))
        return false;
    char name[OS_PATH_SIZE];
    do {
        if (win32_portable_path(entry.cFileName, name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0 && !each(context, name))
            break;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

bool os_real_path(const char *path, char into[OS_PATH_SIZE])
{
    HANDLE handle = open_handle(path, 0, SHARE_ALL, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    /* Some RAM disks and cloud drives cannot name an open file. */
    wchar_t wide[OS_PATH_SIZE];
    const bool is_found =
        path_of_open(handle, into) || (win32_path(path, wide) && win32_portable_path(wide, into));
    CloseHandle(handle);
    return is_found;
}

/* A link that leads nowhere counts as a file, which a rename replaces. */
bool os_read_link(const char *path, char into[OS_PATH_SIZE])
{
    wchar_t wide[OS_PATH_SIZE];
    const DWORD attributes =
        win32_path(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           os_real_path(path, into);
}

static char temporary_folder[OS_PATH_SIZE] = ".";

static BOOL CALLBACK find_temporary_folder(INIT_ONCE *once, void *parameter, void **context)
{
    (void)once;
    (void)parameter;
    (void)context;
    wchar_t wide[MAX_PATH + 1];
    if (GetTempPathW(MAX_PATH + 1, wide))
        win32_portable_path(wide, temporary_folder);
    return TRUE;
}

const char *os_temporary_folder(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, find_temporary_folder, NULL, NULL);
    return temporary_folder;
}
