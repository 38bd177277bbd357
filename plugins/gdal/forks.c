#include "gdal/forks.h"

#ifdef _WIN32

void guard_forks(void)
{
}

void enter_gdal(void)
{
}

void leave_gdal(void)
{
}

#else

#include <cpl_multiproc.h>
#include <pthread.h>
#include <stdatomic.h>

/* The lock is held only briefly, as a dataset is opened. A thread that stays for longer is
 * decoding, or waits for the one that forks. */
enum { MOST_MILLISECONDS = 1000 };

static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
static atomic_int threads_inside;
static _Thread_local int depth;

void enter_gdal(void)
{
    if (depth++ > 0)
        return;
    pthread_mutex_lock(&door);
    threads_inside++;
    pthread_mutex_unlock(&door);
}

void leave_gdal(void)
{
    if (--depth == 0)
        threads_inside--;
}

static void close_door(void)
{
    pthread_mutex_lock(&door);
    for (int i = 0; i < MOST_MILLISECONDS && threads_inside > (depth > 0); i++)
        CPLSleep(0.001);
}

static void open_door(void)
{
    pthread_mutex_unlock(&door);
}

static void open_door_in_child(void)
{
    threads_inside = depth > 0;
    open_door();
}

void guard_forks(void)
{
    pthread_atfork(close_door, open_door, open_door_in_child);
}

#endif
