#include "cli/child.h"

#include "base/text.h"
#include "os/program.h"

#include <errno.h>

/* Whoever is ending the process keeps the lock, so that no other child starts. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static os_child child;

static void end_child(void)
{
    pthread_mutex_lock(&lock);
    if (child.id) {
        os_interrupt(&child);
        os_wait(&child);
    }
}

void end_child_when_interrupted(void)
{
    if (!os_catch_interruptions(end_child))
        die(OROGRAPH_FAILED, "cannot start a thread: %s", strerror(errno));
}

static void hear_lines(void (*hear)(void *context, const char *line), void *context)
{
    text line = {0};
    char bytes[4096];
    for (int64_t count; (count = os_read(child.output, bytes, sizeof bytes)) > 0;)
        for (int64_t i = 0; i < count; i++) {
            if (bytes[i] != '\n') {
                text_add_bytes(&line, &bytes[i], 1);
            } else if (line.length) {
                line.bytes[line.length] = '\0';
                hear(context, line.bytes);
                line.length = 0;
            }
        }
}

int32_t run_child(const char *program, const char *const *arguments, const char *variable,
                  void (*hear)(void *context, const char *line), void *context)
{
    oro_cleanup held;
    hold_lock(&lock, &held);
    if (!os_spawn(program, arguments, variable, &child))
        die(OROGRAPH_FAILED, "cannot start %s: %s", program, strerror(errno));
    undo(&held);

    hear_lines(hear, context);
    hold_lock(&lock, &held);
    const int32_t status = os_wait(&child);
    os_close(child.output);
    child.id = 0;
    undo(&held);
    return status;
}
