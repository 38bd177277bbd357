#include "engine/jobserver.h"

#include "base/text.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TOKENS = 1024 };

static bool is_advertised;
static int pipe_end = -1;
static char tokens[MOST_TOKENS];
static _Atomic int32_t held;

static bool is_pipe(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

/* The last such option counts. */
static const char *advertised_address(void)
{
    const char *flags = getenv("MAKEFLAGS"), *address = NULL;
    const string_list words = split(flags ? flags : "", " ");
    for (size_t i = 0; i < words.count && !same(words.items[i], "--"); i++)
        if (starts_with(words.items[i], "--jobserver-auth=") ||
            starts_with(words.items[i], "--jobserver-fds="))
            address = strchr(words.items[i], '=') + 1;
    return address;
}

void jobserver_connect(void)
{
    const char *address = advertised_address(), *path = NULL;
    is_advertised = address != NULL;
    if (address && starts_with(address, "fifo:")) {
        path = address + strlen("fifo:");
    } else if (address) {
        char *rest;
        const int reading = (int)strtol(address, &rest, 10);
        /* Opening it anew gives a descriptor that can be non-blocking without make's being so. */
        if (*rest == ',' && is_pipe(reading) && is_pipe((int)strtol(rest + 1, NULL, 10)))
            path = format("/proc/self/fd/%d", reading);
    }
    pipe_end = path ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (pipe_end >= 0 && !is_pipe(pipe_end)) {
        close(pipe_end);
        pipe_end = -1;
    }
    if (pipe_end >= 0)
        on_abort(jobserver_release_all);
}

bool jobserver_is_advertised(void)
{
    return is_advertised;
}

bool jobserver_acquire(void)
{
    if (pipe_end < 0 || held == MOST_TOKENS || read(pipe_end, &tokens[held], 1) != 1)
        return false;
    held++;
    return true;
}

void jobserver_release_all(void)
{
    const int32_t count = atomic_exchange(&held, 0);
    if (count > 0)
        (void)!write(pipe_end, tokens, (size_t)count);
}
