/* The console, crashes, Ctrl-C and time limits. */
#include "os/program.h"
#include "os/windows/process.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CRASH_STACK_SIZE = 256 << 10,
    CLEAN_UP_SECONDS = 5,
    LIMIT_POLL_MILLISECONDS = 50,
    NANOSECONDS = 1000000000
};

/* MinGW would expand a "*" in an argument such as a formula. */
int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier) */

static void (*_Atomic crash_reporter)(const char *cause);
static void (*interruption_cleaner)(void);
static UINT usual_code_page;

typedef void signal_handler(int number);
typedef signal_handler *signal_setter(int number, signal_handler *handler);
static signal_setter *_Atomic old_signal;

static void restore_console(void)
{
    if (usual_code_page)
        SetConsoleOutputCP(usual_code_page);
}

/* The manifest has made the arguments and the environment UTF-8. */
void os_start_program(void)
{
    for (int descriptor = 0; descriptor <= 2; descriptor++)
        _setmode(descriptor, _O_BINARY);
    usual_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
}

bool os_is_terminal(os_file file)
{
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode) &&
           SetConsoleMode(handle_of(file), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

os_file os_take_output(bool takes_errors)
{
    HANDLE own = INVALID_HANDLE_VALUE;
    win32_checked(DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE),
                                  GetCurrentProcess(), &own, 0, FALSE, DUPLICATE_SAME_ACCESS));
    const int kept = takes_errors ? 1 : 2, replaced = takes_errors ? 2 : 1;
    _dup2(kept, replaced);
    SetStdHandle(takes_errors ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE,
                 (HANDLE)_get_osfhandle(replaced));
    return file_of(own);
}

void os_exit(int32_t status)
{
    restore_console();
    /* ExitProcess would run every DLL's clean-up, over locks that the other threads died with. */
    for (;;)
        TerminateProcess(GetCurrentProcess(), (UINT)status);
}

static bool start_thread(LPTHREAD_START_ROUTINE work, void *data)
{
    HANDLE thread = CreateThread(NULL, 0, work, data, 0, NULL);
    return win32_checked(thread != NULL) && CloseHandle(thread);
}

static _Atomic int64_t deadline = INT64_MAX, computing_deadline = INT64_MAX;

static int64_t computing_clock(void)
{
    FILETIME created, ended, in_kernel, in_program;
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &in_kernel, &in_program);
    return (ticks_of(in_kernel) + ticks_of(in_program)) * NANOSECONDS_A_TICK;
}

static DWORD WINAPI await_deadline(void *nothing)
{
    (void)nothing;
    while (os_clock() < deadline && computing_clock() < computing_deadline)
        Sleep(LIMIT_POLL_MILLISECONDS);
    os_exit(EXIT_OUT_OF_TIME);
}

void os_limit_time(int32_t seconds, int32_t computing_seconds)
{
    static atomic_flag is_watched = ATOMIC_FLAG_INIT;
    deadline = os_clock() + (int64_t)seconds * NANOSECONDS;
    computing_deadline = computing_seconds
                             ? computing_clock() + (int64_t)computing_seconds * NANOSECONDS
                             : INT64_MAX;
    if (!atomic_flag_test_and_set(&is_watched))
        start_thread(await_deadline, NULL);
}

static void report_crash(const char *cause)
{
    os_limit_time(CLEAN_UP_SECONDS, 0);
    crash_reporter(cause);
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *thrown)
{
    const DWORD code = thrown->ExceptionRecord->ExceptionCode;
    if (code == EXCEPTION_ILLEGAL_INSTRUCTION || code == EXCEPTION_PRIV_INSTRUCTION ||
        code == EXCEPTION_BREAKPOINT)
        report_crash("illegal instruction");
    else if (code >= EXCEPTION_FLT_DENORMAL_OPERAND && code <= EXCEPTION_INT_OVERFLOW)
        report_crash("arithmetic fault");
    else if (code == EXCEPTION_ACCESS_VIOLATION || code == EXCEPTION_STACK_OVERFLOW ||
             code == EXCEPTION_IN_PAGE_ERROR)
        report_crash("bad memory access");
    else
        report_crash("abort");
    return EXCEPTION_CONTINUE_SEARCH;
}

static void on_signal(int number);

/* Each C runtime has signals of its own, and MinGW links a plugin to the old one. */
static void catch_signal(int number)
{
    if (old_signal)
        old_signal(number, on_signal);
    signal(number, on_signal);
}

static void on_signal(int number)
{
    catch_signal(number); /* the runtime has forgotten it, and other threads may follow */
    report_crash(number == SIGABRT ? "abort" : "bad memory access");
}

void os_catch_crashes(void (*report)(const char *cause))
{
    crash_reporter = report;
    SetThreadStackGuarantee(&(ULONG){CRASH_STACK_SIZE});
    SetUnhandledExceptionFilter(on_exception);
    old_signal = (signal_setter *)os_find_symbol(GetModuleHandleW(L"msvcrt.dll"), "signal");
    catch_signal(SIGABRT);
    catch_signal(SIGSEGV);
}

static BOOL WINAPI on_interruption(DWORD kind)
{
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    (void)kind;
    /* Ctrl-C reaches a child both from the console and from its parent. */
    if (atomic_flag_test_and_set(&has_begun))
        Sleep(INFINITE);
    interruption_cleaner();
    os_exit((int32_t)STATUS_CONTROL_C_EXIT);
}

static DWORD WINAPI await_interruption(void *event)
{
    WaitForSingleObject(event, INFINITE);
    return (DWORD)on_interruption(CTRL_C_EVENT);
}

bool os_catch_interruptions(void (*clean_up)(void))
{
    interruption_cleaner = clean_up;
    HANDLE event = CreateEventA(NULL, TRUE, FALSE, interruption_of(GetCurrentProcessId()).name);
    return win32_checked(event && SetConsoleCtrlHandler(on_interruption, TRUE)) &&
           start_thread(await_interruption, event);
}
