/* What WebAssembly does in a way of its own. It has one thread, and the files that its host mounts.
 */
#include "os/os.h"

#include <emscripten/heap.h>
#include <emscripten/stack.h>
#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

const char *os_folded_path(const char *path, char into[OS_PATH_SIZE])
{
    (void)into;
    return path;
}

/* Emscripten's own grants every lock, so that one run would sweep away another's files. */
int flock(int file, int operation)
{
    (void)file, (void)operation;
    errno = ENOSYS;
    return -1;
}

bool os_write_tag(const char *path, const void *bytes, size_t count)
{
    (void)path, (void)bytes, (void)count;
    errno = ENOTSUP;
    return false;
}

bool os_read_tag(const char *path, void *into, size_t count)
{
    (void)path, (void)into, (void)count;
    errno = ENOTSUP;
    return false;
}

void os_trim_heap(void)
{
}

void *os_remap(void *memory, size_t bytes, size_t new_bytes)
{
    (void)memory, (void)bytes, (void)new_bytes;
    return NULL;
}

uint64_t os_available_memory(void)
{
    return emscripten_get_heap_max();
}

bool os_program_path(char into[OS_PATH_SIZE])
{
    strcpy(into, PROGRAM_FOLDER "/engine.wasm");
    return true;
}

bool os_own_path(char into[OS_PATH_SIZE])
{
    return os_program_path(into);
}

int64_t os_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int32_t os_processor_count(void)
{
    return 1;
}

uintptr_t os_stack_end(void)
{
    return emscripten_stack_get_end();
}

uint64_t os_unique_number(void)
{
    uint64_t number = (uint64_t)os_clock();
    getentropy(&number, sizeof number);
    return number;
}
