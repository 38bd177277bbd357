/* Memory, code, time and threads. */
#include "os/windows/win32.h"

#include <locale.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

/* After windows.h. */
#include <ntsecapi.h>

enum { ALIGNMENT = 64, NANOSECONDS = 1000000000, LOCALE_NAME_SIZE = 256, MESSAGE_SIZE = 256 };

void *os_allocate(size_t bytes)
{
    return _aligned_malloc(bytes, ALIGNMENT);
}

void os_free(void *memory)
{
    _aligned_free(memory);
}

void *os_map(size_t bytes)
{
    void *memory = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    win32_checked(memory != NULL);
    return memory;
}

void os_unmap(void *memory, size_t bytes)
{
    (void)bytes;
    VirtualFree(memory, 0, MEM_RELEASE);
}

void os_trim_heap(void)
{
}

void *os_remap(void *memory, size_t bytes, size_t new_bytes)
{
    (void)memory;
    (void)bytes;
    (void)new_bytes;
    return NULL;
}

uint64_t os_available_memory(void)
{
    MEMORYSTATUSEX machine = {.dwLength = sizeof machine};
    GlobalMemoryStatusEx(&machine);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    const DWORD limits = job.BasicLimitInformation.LimitFlags;
    uint64_t bytes = machine.ullTotalPhys;
    if (limits & JOB_OBJECT_LIMIT_JOB_MEMORY && job.JobMemoryLimit < bytes)
        bytes = job.JobMemoryLimit;
    if (limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY && job.ProcessMemoryLimit < bytes)
        bytes = job.ProcessMemoryLimit;
    return bytes;
}

static bool path_of_module(HMODULE module, char into[OS_PATH_SIZE])
{
    wchar_t wide[OS_PATH_SIZE];
    char as_loaded[OS_PATH_SIZE];
    return win32_checked(GetModuleFileNameW(module, wide, OS_PATH_SIZE) != 0) &&
           win32_portable_path(wide, as_loaded) && os_real_path(as_loaded, into);
}

bool os_program_path(char into[OS_PATH_SIZE])
{
    return path_of_module(NULL, into);
}

bool os_own_path(char into[OS_PATH_SIZE])
{
    static const wchar_t here = 0;
    HMODULE own;
    return win32_checked(GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                                GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                                            &here, &own)) &&
           path_of_module(own, into);
}

/* The modules' libraries lie beside this code, which may be far from the program that embeds it. */
static void add_own_folder_to_search(void)
{
    static atomic_bool is_added;
    char own[OS_PATH_SIZE];
    wchar_t wide[OS_PATH_SIZE];
    if (is_added || !os_own_path(own) || !win32_path(own, wide))
        return;
    *wcsrchr(wide, L'\\') = L'\0';
    is_added = AddDllDirectory(wide) != NULL;
}

static const char *why_not_loaded(DWORD error)
{
    static _Thread_local char message[MESSAGE_SIZE];
    if (error == ERROR_MOD_NOT_FOUND || error == ERROR_PROC_NOT_FOUND)
        return "a DLL that it needs is missing or too old; put that beside orograph.exe";
    if (error == ERROR_BAD_EXE_FORMAT)
        return "it is no DLL for 64-bit Windows";
    snprintf(message, sizeof message, "Windows error %lu", error);
    return message;
}

void *os_load_module(const char *path, const char **why)
{
    wchar_t wide[OS_PATH_SIZE];
    if (!win32_path(path, wide)) {
        *why = strerror(errno);
        return NULL;
    }
    add_own_folder_to_search();
    DWORD usual;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &usual); /* or a bad file opens a dialog */
    HMODULE module = LoadLibraryExW(
        wide, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!module)
        *why = why_not_loaded(GetLastError());
    SetThreadErrorMode(usual, NULL);
    return module;
}

void *os_find_symbol(void *module, const char *name)
{
    return (void *)GetProcAddress(module, name);
}

int64_t os_clock(void)
{
    LARGE_INTEGER count, frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return count.QuadPart / frequency.QuadPart * NANOSECONDS +
           count.QuadPart % frequency.QuadPart * NANOSECONDS / frequency.QuadPart;
}

int64_t os_file_clock(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return file_time_of(ticks_of(now));
}

void os_sleep(int64_t nanoseconds)
{
    /* Sleep would round up to the system's tick of 16 ms. */
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    const LARGE_INTEGER from_now = {.QuadPart = -nanoseconds / NANOSECONDS_A_TICK};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(nanoseconds / NANOSECONDS_A_MILLISECOND + 1));
    if (timer)
        CloseHandle(timer);
}

void os_yield(void)
{
    SwitchToThread();
}

int32_t os_processor_count(void)
{
    /* A mask covers one group, of up to 64. */
    DWORD_PTR allowed = 0, in_group = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &in_group);
    return allowed != in_group ? __builtin_popcountll(allowed)
                               : (int32_t)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uintptr_t os_stack_end(void)
{
    ULONG_PTR lowest, highest;
    GetCurrentThreadStackLimits(&lowest, &highest);
    return lowest;
}

uint64_t os_unique_number(void)
{
    uint64_t number = (uint64_t)os_clock() ^ (uint64_t)GetCurrentProcessId() << 40;
    RtlGenRandom(&number, sizeof number);
    return number;
}

/* Ctrl-C comes on a thread of its own. */
void os_block_signals(void)
{
}

struct os_locale {
    char numbers[LOCALE_NAME_SIZE];
    int scope; /* of _configthreadlocale */
};

static os_locale c_locale = {"C", _ENABLE_PER_THREAD_LOCALE};

os_locale *os_new_c_locale(void)
{
    return &c_locale;
}

os_locale *os_use_locale(os_locale *locale)
{
    static _Thread_local os_locale callers;
    const char *numbers = setlocale(LC_NUMERIC, NULL);
    if (locale == &callers) {
        setlocale(LC_NUMERIC, callers.numbers);
        _configthreadlocale(callers.scope);
    } else if (strcmp(numbers, c_locale.numbers) != 0) {
        snprintf(callers.numbers, sizeof callers.numbers, "%s", numbers);
        callers.scope = _configthreadlocale(c_locale.scope);
        setlocale(LC_NUMERIC, c_locale.numbers);
        return &callers;
    }
    return &c_locale;
}
