/* Child processes, and make's jobserver. */
#include "os/windows/process.h"
#include "os/program.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* After windows.h. */
#include <ntsecapi.h>
#include <shellapi.h>

static const DWORD FIRST_FATAL_STATUS = 0xC0000000;

/* Backslashes are plain, except before a quote. */
bool os_quote_argument(const char *argument, char *into)
{
    if (*argument && !strpbrk(argument, " \t\n\"")) {
        memcpy(into, argument, strlen(argument) + 1);
        return true;
    }
    *into++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (!*argument || *argument == '"')
            for (size_t i = 0; i < backslashes + (*argument == '"'); i++)
                *into++ = '\\';
        if (!*argument)
            break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *into++ = *argument;
    }
    memcpy(into, "\"", 2);
    return true;
}

/* To be freed. */
static wchar_t *command_line(const char *const *arguments)
{
    size_t room = 1;
    for (size_t i = 0; arguments[i]; i++)
        room += os_quoted_room(strlen(arguments[i]));
    char *line = calloc(room, 1), *end = line;
    wchar_t *wide = line ? calloc(room, sizeof *wide) : NULL;
    for (size_t i = 0; wide && arguments[i]; i++) {
        if (i)
            *end++ = ' ';
        os_quote_argument(arguments[i], end);
        end += strlen(end);
    }
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, (int)room);
    free(line);
    return wide;
}

/* This process's variables and one more, to be freed. */
static wchar_t *environment_with(const char *variable)
{
    wchar_t *own = GetEnvironmentStringsW();
    if (!own)
        return NULL;
    size_t length = 0;
    while (own[length])
        length += wcslen(own + length) + 1;
    const size_t room = strlen(variable) + 1;
    wchar_t *all = calloc(room + length + 1, sizeof *all);
    if (all)
        wmemcpy(all + MultiByteToWideChar(CP_UTF8, 0, variable, -1, all, (int)room), own, length);
    FreeEnvironmentStringsW(own);
    return all;
}

static bool start_process(const char *program, const char *const *arguments, const char *variable,
                          HANDLE output, PROCESS_INFORMATION *started)
{
    /* A child inherits every handle that is inheritable as it starts, also another's pipe. */
    static SRWLOCK inheritance = SRWLOCK_INIT;
    wchar_t file[OS_PATH_SIZE], *line = command_line(arguments),
                                *environment = environment_with(variable);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = output,
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    errno = ENOMEM;
    AcquireSRWLockExclusive(&inheritance);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const bool has_started =
        line && environment && win32_path(program, file) &&
        win32_checked(CreateProcessW(file, line, NULL, NULL, TRUE, CREATE_UNICODE_ENVIRONMENT,
                                     environment, NULL, &start, started));
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, 0);
    ReleaseSRWLockExclusive(&inheritance);
    free(line);
    free(environment);
    return has_started;
}

bool os_spawn(const char *program, const char *const *arguments, const char *variable,
              os_child *child)
{
    HANDLE reading, writing;
    if (!win32_checked(CreatePipe(&reading, &writing, NULL, 0)))
        return false;
    PROCESS_INFORMATION started = {0};
    const bool has_started = start_process(program, arguments, variable, writing, &started);
    CloseHandle(writing);
    CloseHandle(has_started ? started.hThread : reading);
    *child = (os_child){(intptr_t)started.hProcess, file_of(reading)};
    return has_started;
}

static HANDLE process_of(const os_child *child)
{
    return (HANDLE)(intptr_t)child->id;
}

void os_interrupt(const os_child *child)
{
    HANDLE event = OpenEventA(EVENT_MODIFY_STATE, FALSE,
                              interruption_of(GetProcessId(process_of(child))).name);
    if (event) {
        SetEvent(event);
        CloseHandle(event);
    } else {
        TerminateProcess(process_of(child), STATUS_CONTROL_C_EXIT);
    }
}

int32_t os_wait(const os_child *child)
{
    DWORD status = FIRST_FATAL_STATUS;
    WaitForSingleObject(process_of(child), INFINITE);
    GetExitCodeProcess(process_of(child), &status);
    CloseHandle(process_of(child));
    return status == EXIT_OUT_OF_TIME     ? OS_OUT_OF_TIME
           : status >= FIRST_FATAL_STATUS ? OS_KILLED
                                          : (int32_t)status;
}

bool os_random_bytes(void *into, size_t count)
{
    return win32_checked(RtlGenRandom(into, (ULONG)count));
}

bool os_open_browser(const char *address)
{
    enum { LAST_ERROR_CODE = 32 };
    return (intptr_t)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) >
           LAST_ERROR_CODE;
}

/* Here it is a semaphore, and its tokens are all alike. */
os_file os_open_jobserver(const char *address)
{
    HANDLE semaphore = OpenSemaphoreA(SYNCHRONIZE | SEMAPHORE_MODIFY_STATE, FALSE, address);
    return semaphore ? file_of(semaphore) : OS_NO_FILE;
}

bool os_take_token(os_file jobserver, char *token)
{
    *token = '+';
    return WaitForSingleObject(handle_of(jobserver), 0) == WAIT_OBJECT_0;
}

void os_return_tokens(os_file jobserver, const char *tokens, int32_t count)
{
    (void)tokens;
    ReleaseSemaphore(handle_of(jobserver), count, NULL);
}
