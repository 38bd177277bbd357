#include "os/program.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAP_NANOSECONDS = 100000, MOST_NAPS = 100 };

/* Make's own descriptors, where its pipe cannot be opened anew. They must be left blocking. */
static os_file shared_reading = OS_NO_FILE, shared_writing = OS_NO_FILE;

/* What the thread that reads those has for us: a token, or one of these. */
enum { NO_READER = -1, AWAITED = -2, GIVEN_UP = -3 };
static _Atomic int32_t delivery = NO_READER;

static bool is_pipe(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
}

static os_file open_pipe(const char *path)
{
    const os_file end = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (end == OS_NO_FILE || is_pipe(end))
        return end;
    close(end);
    return OS_NO_FILE;
}

os_file os_open_jobserver(const char *address)
{
    if (strncmp(address, "fifo:", strlen("fifo:")) == 0)
        return open_pipe(address + strlen("fifo:"));
    char path[64], *rest;
    const int reading = (int)strtol(address, &rest, 10),
              writing = *rest == ',' ? (int)strtol(rest + 1, NULL, 10) : OS_NO_FILE;
    if (!is_pipe(reading) || !is_pipe(writing))
        return OS_NO_FILE;
    /* Opening a pipe anew gives a descriptor that can be non-blocking without make's being so. */
    snprintf(path, sizeof path, "/proc/self/fd/%d", reading);
    const os_file own = open_pipe(path);
    if (own != OS_NO_FILE)
        return own;
    shared_writing = writing;
    return shared_reading = reading;
}

static void *read_shared_token(void *nothing)
{
    unsigned char token;
    const bool has_token = os_read(shared_reading, &token, 1) == 1;
    int32_t awaited = AWAITED;
    if (atomic_compare_exchange_strong(&delivery, &awaited, has_token ? token : NO_READER))
        return nothing;
    if (has_token)
        os_write(shared_writing, &token, 1);
    delivery = NO_READER;
    return nothing;
}

/* A rival may take the token that poll saw, so a thread reads, and returns what comes too late. */
static bool take_shared_token(char *token)
{
    int32_t state = NO_READER;
    if (poll(&(struct pollfd){shared_reading, POLLIN, 0}, 1, 0) != 1 ||
        !atomic_compare_exchange_strong(&delivery, &state, AWAITED))
        return false;
    pthread_t reader;
    if (pthread_create(&reader, NULL, read_shared_token, NULL) == 0)
        pthread_detach(reader);
    else
        delivery = NO_READER;
    for (int32_t naps = 0; delivery == AWAITED && naps < MOST_NAPS; naps++)
        os_sleep(NAP_NANOSECONDS);
    state = AWAITED;
    if (atomic_compare_exchange_strong(&delivery, &state, GIVEN_UP) || state == NO_READER)
        return false;
    *token = (char)state;
    delivery = NO_READER;
    return true;
}

bool os_take_token(os_file jobserver, char *token)
{
    return jobserver == shared_reading ? take_shared_token(token)
                                       : os_read(jobserver, token, 1) == 1;
}

void os_return_tokens(os_file jobserver, const char *tokens, int32_t count)
{
    os_write(jobserver == shared_reading ? shared_writing : jobserver, tokens, (size_t)count);
}
