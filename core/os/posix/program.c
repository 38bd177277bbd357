#include "os/program.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CRASH_STACK_SIZE = 128 << 10, LISTENER_STACK_SIZE = 256 << 10, CLEAN_UP_SECONDS = 5 };

#ifdef __APPLE__
extern char **environ;
#endif

static void (*_Atomic crash_reporter)(const char *cause);
static void (*interruption_cleaner)(void);

void os_start_program(void)
{
}

bool os_is_terminal(os_file file)
{
    return isatty(file);
}

os_file os_take_output(bool takes_errors)
{
    const os_file own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (takes_errors)
        dup2(STDOUT_FILENO, STDERR_FILENO);
    else
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return own;
}

void os_exit(int32_t status)
{
    _exit(status);
}

static void on_crash(int number)
{
    alarm(CLEAN_UP_SECONDS);
    crash_reporter(number == SIGABRT                       ? "abort"
                   : number == SIGFPE                      ? "arithmetic fault"
                   : number == SIGILL || number == SIGTRAP ? "illegal instruction"
                                                           : "bad memory access");
}

void os_catch_crashes(void (*report)(const char *cause))
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    crash_reporter = report;
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){.ss_sp = os_map(CRASH_STACK_SIZE), .ss_size = CRASH_STACK_SIZE};
        if (stack.ss_sp)
            sigaltstack(&stack, NULL);
    }
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
}

static void *await_interruption(void *signals)
{
    int number;
    while (sigwait(signals, &number) != 0)
        continue;
    interruption_cleaner();
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    raise(number);
    _exit(EXIT_FAILURE);
}

bool os_catch_interruptions(void (*clean_up)(void))
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    static sigset_t signals;
    interruption_cleaner = clean_up;
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof interruptions / sizeof *interruptions; i++) {
        struct sigaction inherited;
        sigaction(interruptions[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            sigaddset(&signals, interruptions[i]);
    }
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    pthread_t listener;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, LISTENER_STACK_SIZE);
    pthread_attr_setdetachstate(&small, PTHREAD_CREATE_DETACHED);
    const int cause = pthread_create(&listener, &small, await_interruption, &signals);
    pthread_attr_destroy(&small);
    errno = cause;
    return cause == 0;
}

void os_limit_time(int32_t seconds, int32_t computing_seconds)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {computing_seconds, 0}}, NULL);
    alarm((unsigned)seconds);
}

/* This process's variables and one more, to be freed. */
static char **environment_with(const char *variable)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **all = calloc(count + 2, sizeof *all);
    if (all) {
        all[0] = (char *)variable;
        memcpy(all + 1, environ, count * sizeof *all);
    }
    return all;
}

bool os_spawn(const char *program, const char *const *arguments, const char *variable,
              os_child *child)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    char **environment = environment_with(variable);
    pid_t id = 0;
    int cause =
        environment ? posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) : ENOMEM;
    if (!cause)
        cause =
            posix_spawn(&id, program, &actions, &attributes, (char *const *)arguments, environment);
    free(environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(ends[1]);
    if (cause)
        close(ends[0]);
    *child = (os_child){id, ends[0]};
    errno = cause;
    return !cause;
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool os_quote_argument(const char *argument, char *into)
{
    (void)argument;
    (void)into;
    return false;
}

void os_interrupt(const os_child *child)
{
    kill((pid_t)child->id, SIGTERM);
}

int32_t os_wait(const os_child *child)
{
    int status = 0;
    while (waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    return WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM ? OS_OUT_OF_TIME : OS_KILLED;
}

bool os_random_bytes(void *into, size_t count)
{
    return getentropy(into, count) == 0;
}

bool os_open_browser(const char *address)
{
#ifdef __APPLE__
    static const char script[] = "open \"$1\" >/dev/null 2>&1";
#else
    /* In the background, since it may become the browser. */
    static const char script[] =
        "command -v xdg-open >/dev/null && { xdg-open \"$1\" >/dev/null 2>&1 & }";
#endif
    os_child shell;
    if (!os_spawn("/bin/sh", (const char *[]){"sh", "-c", script, "sh", address, NULL},
                  "OROGRAPH_BROWSER=1", &shell))
        return false;
    os_close(shell.output);
    return os_wait(&shell) == 0;
}
