#include "engine/signals.h"

#include "engine/activity.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum { CRASH_STACK_SIZE = 128 << 10, LISTENER_STACK_SIZE = 256 << 10, CLEAN_UP_SECONDS = 5 };

static void say(const char *words)
{
    (void)!write(STDERR_FILENO, words, strlen(words));
}

static void say_place(const place *at)
{
    char digits[16] = {0}, *start = &digits[sizeof digits - 1];
    for (int32_t line = at->line; line > 0; line /= 10)
        *--start = (char)('0' + line % 10);
    say(at->file);
    say(":");
    say(start);
}

/* The heap and stdio may be in any state here. */
static void report_crash(int number)
{
    claim_abort();
    const step *culprit = current_step();
    const char *cause = number == SIGABRT                       ? "abort"
                        : number == SIGFPE                      ? "arithmetic fault"
                        : number == SIGILL || number == SIGTRAP ? "illegal instruction"
                                                                : "bad memory access";
    if (module_being_opened()) {
        say(module_being_opened());
        say(": error: the plugin crashed while loading");
    } else if (culprit) {
        say_place(&culprit->origin->about.at);
        say(": error: ");
        say(culprit->origin->about.title);
        say(" crashed in ");
        say(culprit->type->module ? culprit->type->module->loaded : "orograph");
    } else {
        say("orograph: error: crashed");
    }
    say(" (");
    say(cause);
    say("); no output was changed\n");
    alarm(CLEAN_UP_SECONDS);
    quit(EXIT_FAILED);
}

void catch_crashes(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE) {
        stack = (stack_t){.ss_sp = arena_alloc(CRASH_STACK_SIZE, 1), .ss_size = CRASH_STACK_SIZE};
        sigaltstack(&stack, NULL);
    }
    const struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < ORO_COUNT(fatal); i++)
        sigaction(fatal[i], &action, NULL);
}

static void *await_interruption(void *signals)
{
    int number;
    while (sigwait(signals, &number) != 0)
        continue;
    clean_up();
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    raise(number);
    _exit(EXIT_FAILED);
}

void catch_interruptions(void)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
    static sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < ORO_COUNT(interruptions); i++) {
        struct sigaction inherited;
        sigaction(interruptions[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN)
            sigaddset(&signals, interruptions[i]);
    }
    /* A write past the limit on file size, or to a closed pipe, then fails like any other. */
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
    if (cause != 0)
        die(EXIT_FAILED, "cannot start a thread: %s", strerror(cause));
}
