/* What Linux does in a way of its own. */
#include "os/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/magic.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-non-const-parameter) */
const char *os_folded_path(const char *path, char into[OS_PATH_SIZE])
{
    (void)into;
    return path;
}

bool os_start_watch(os_watch *watch)
{
    *watch = (os_watch){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), getpid()};
    return watch->events != OS_NO_FILE;
}

static bool is_on_a_local_disk(const char *path)
{
    static const uint32_t local[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC, TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
    struct statfs disk;
    if (statfs(path, &disk) != 0)
        return false;
    for (size_t i = 0; i < sizeof local / sizeof *local; i++)
        if ((uint32_t)disk.f_type == local[i])
            return true;
    return false;
}

bool os_watch_path(const os_watch *watch, const char *path)
{
    const uint32_t changes = IN_ALL_EVENTS & ~(uint32_t)(IN_ACCESS | IN_OPEN | IN_CLOSE_NOWRITE);
    return is_on_a_local_disk(path) && inotify_add_watch(watch->events, path, changes) >= 0;
}

bool os_has_news(const os_watch *watch)
{
    if (watch->process != getpid())
        return true;
    char events[16 << 10];
    bool has_any = false;
    while (os_read(watch->events, events, sizeof events) > 0)
        has_any = true;
    return has_any || errno != EAGAIN;
}

void os_trim_heap(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void *os_remap(void *memory, size_t bytes, size_t new_bytes)
{
    void *moved = mremap(memory, bytes, new_bytes, MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

/* The start of a small file, as a string; empty if it cannot be read. */
static char *read_start(const char *path, char *into, size_t size)
{
    const os_file file = os_open(path, OS_READ);
    const int64_t count = file == OS_NO_FILE ? 0 : os_read(file, into, size - 1);
    if (file != OS_NO_FILE)
        os_close(file);
    into[count > 0 ? count : 0] = '\0';
    return into;
}

/* Any control group above this one may set the limit too. */
static uint64_t lower_to_limit_of(char *group, bool is_unified, uint64_t bytes)
{
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[OS_PATH_SIZE], number[64];
        snprintf(path, sizeof path,
                 is_unified ? "/sys/fs/cgroup%s/memory.max"
                            : "/sys/fs/cgroup/memory%s/memory.limit_in_bytes",
                 group);
        const uint64_t limit = strtoull(read_start(path, number, sizeof number), NULL, 10);
        bytes = limit && limit < bytes ? limit : bytes;
    }
    return bytes;
}

uint64_t os_available_memory(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    char listing[1 << 14], *rest = read_start("/proc/self/cgroup", listing, sizeof listing);
    for (char *line; (line = strsep(&rest, "\n"));) {
        const bool is_unified = strncmp(line, "0::", 3) == 0;
        char *group = strchr(line, '/');
        if (group && (is_unified || strstr(line, ":memory:")))
            bytes = lower_to_limit_of(group, is_unified, bytes);
    }
    return bytes;
}

bool os_program_path(char into[OS_PATH_SIZE])
{
    /* A chroot may have no /proc. NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const char *as_started = (const char *)getauxval(AT_EXECFN);
    return os_real_path("/proc/self/exe", into) || os_real_path(as_started, into);
}

bool os_own_path(char into[OS_PATH_SIZE])
{
    static const char here = 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const void *in_program = (const void *)getauxval(AT_ENTRY);
    Dl_info own, program;
    /* For the program itself dladdr gives only the word that started it. */
    const bool is_library =
        dladdr(&here, &own) && dladdr(in_program, &program) && own.dli_fbase != program.dli_fbase;
    return is_library ? os_real_path(own.dli_fname, into) : os_program_path(into);
}

int64_t os_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int32_t os_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

uintptr_t os_stack_end(void)
{
    /* Kept, since for the main thread glibc reads it from /proc. */
    static _Thread_local void *end;
    pthread_attr_t attributes;
    if (!end && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &end, &(size_t){0});
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)end;
}

uint64_t os_unique_number(void)
{
    uint64_t number = (uint64_t)os_clock() ^ (uint64_t)getpid() << 40;
    (void)!getrandom(&number, sizeof number, GRND_NONBLOCK);
    return number;
}

bool os_write_tag(const char *path, const void *bytes, size_t count)
{
    return lsetxattr(path, OS_TAG_ATTRIBUTE, bytes, count, 0) == 0;
}

bool os_read_tag(const char *path, void *into, size_t count)
{
    return lgetxattr(path, OS_TAG_ATTRIBUTE, into, count) == (ssize_t)count;
}
