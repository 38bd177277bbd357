/* For systems that are not sure to tell of a change at once. The news may come late on macOS, wait
 * for the cache to be flushed on Windows, and in WebAssembly there is none. */
#include "os/os.h"

bool os_start_watch(os_watch *watch)
{
    watch->events = OS_NO_FILE;
    return false;
}

bool os_watch_path(const os_watch *watch, const char *path)
{
    (void)watch;
    (void)path;
    return false;
}

bool os_has_news(const os_watch *watch)
{
    (void)watch;
    return true;
}
