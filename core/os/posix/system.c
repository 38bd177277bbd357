/* Memory, code, time and threads, as far as every POSIX system has them. */
#include "os/os.h"

#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { ALIGNMENT = 64, NANOSECONDS = 1000000000 };

void *os_allocate(size_t bytes)
{
    void *memory;
    return posix_memalign(&memory, ALIGNMENT, bytes) == 0 ? memory : NULL;
}

void os_free(void *memory)
{
    free(memory);
}

void *os_map(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void os_unmap(void *memory, size_t bytes)
{
    munmap(memory, bytes);
}

void *os_load_module(const char *path, const char **why)
{
    /* A name without a slash would be sought among the system's libraries. */
    char name[OS_PATH_SIZE];
    snprintf(name, sizeof name, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *module = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!module)
        *why = dlerror();
    return module;
}

void *os_find_symbol(void *module, const char *name)
{
    return dlsym(module, name);
}

int64_t os_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOSECONDS + now.tv_nsec;
}

void os_sleep(int64_t nanoseconds)
{
    nanosleep(&(struct timespec){nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS}, NULL);
}

void os_yield(void)
{
    sched_yield();
}

void os_block_signals(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&signals, faults[i]);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

os_locale *os_new_c_locale(void)
{
    return (os_locale *)newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

os_locale *os_use_locale(os_locale *locale)
{
    return (os_locale *)uselocale((locale_t)locale);
}
