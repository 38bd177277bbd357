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
#include <ogr_srs_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The lock is held only briefly, as a dataset is opened. A thread that stays for longer is
 * decoding, or waits for the one that forks. */
enum { MOST_MILLISECONDS = 1000 };

static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
static atomic_int threads_inside;
static _Thread_local int depth;

static void go_in(void)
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

#ifdef __GLIBC__

/* A thread that ends is in PROJ once more, as C++ destroys its variables, the latest first. That
 * comes before the destructors of pthread's keys. */
int at_thread_end(void (*call)(void *), void *data,
                  void *module) __asm__("__cxa_thread_atexit_impl");

static pthread_key_t ending;
static pthread_once_t has_key = PTHREAD_ONCE_INIT;

static void after_destructors(void *unused)
{
    (void)unused;
    leave_gdal();
}

static void before_destructors(void *mark)
{
    go_in();
    pthread_setspecific(ending, mark);
}

static void make_key(void)
{
    pthread_key_create(&ending, after_destructors);
}

static void guard_end_of_thread(void)
{
    static _Thread_local bool is_guarded;
    if (is_guarded)
        return;
    is_guarded = true;
    pthread_once(&has_key, make_key);
    /* This makes PROJ's variable, which is then older than our callback. */
    OSRRelease(OSRNewSpatialReference(NULL));
    at_thread_end(before_destructors, &ending, &ending);
}

#endif

void enter_gdal(void)
{
    go_in();
#ifdef __GLIBC__
    guard_end_of_thread();
#endif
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
