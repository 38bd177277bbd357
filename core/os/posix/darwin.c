/* What macOS does in a way of its own. */
#include "os/os.h"

#include <ctype.h>
#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysctl.h>
#include <time.h>
#include <unistd.h>

/* Its disks ignore case unless they were made not to. Only ASCII is folded. */
const char *os_folded_path(const char *path, char into[OS_PATH_SIZE])
{
    const size_t length = strlen(path);
    if (length >= OS_PATH_SIZE)
        return path;
    for (size_t i = 0; i <= length; i++)
        into[i] = path[i] & 0x80 ? path[i] : (char)toupper(path[i]);
    return into;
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
    uint64_t bytes = 0;
    sysctlbyname("hw.memsize", &bytes, &(size_t){sizeof bytes}, NULL, 0);
    return bytes;
}

bool os_program_path(char into[OS_PATH_SIZE])
{
    char as_started[OS_PATH_SIZE];
    return _NSGetExecutablePath(as_started, &(uint32_t){sizeof as_started}) == 0 &&
           os_real_path(as_started, into);
}

bool os_own_path(char into[OS_PATH_SIZE])
{
    static const char here = 0;
    Dl_info own;
    return dladdr(&here, &own) && os_real_path(own.dli_fname, into);
}

int64_t os_file_clock(void)
{
    return (int64_t)clock_gettime_nsec_np(CLOCK_REALTIME);
}

int32_t os_processor_count(void)
{
    return (int32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

uintptr_t os_stack_end(void)
{
    return (uintptr_t)pthread_get_stackaddr_np(pthread_self()) -
           pthread_get_stacksize_np(pthread_self());
}

uint64_t os_unique_number(void)
{
    uint64_t number;
    arc4random_buf(&number, sizeof number);
    return number;
}

/* From <sys/xattr.h>, which cross compilers lack. */
enum { XATTR_NOFOLLOW = 1 };
int setxattr(const char *path, const char *name, const void *value, size_t size, uint32_t position,
             int options);
ssize_t getxattr(const char *path, const char *name, void *value, size_t size, uint32_t position,
                 int options);

bool os_write_tag(const char *path, const void *bytes, size_t count)
{
    return setxattr(path, OS_TAG_ATTRIBUTE, bytes, count, 0, XATTR_NOFOLLOW) == 0;
}

bool os_read_tag(const char *path, void *into, size_t count)
{
    return getxattr(path, OS_TAG_ATTRIBUTE, into, count, 0, XATTR_NOFOLLOW) == (ssize_t)count;
}
