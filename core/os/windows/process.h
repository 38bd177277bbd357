/* What a parent and its child agree on, where POSIX has signals. */
#ifndef OS_WINDOWS_PROCESS_H
#define OS_WINDOWS_PROCESS_H

#include "os/windows/win32.h"

#include <stdio.h>

enum { EXIT_OUT_OF_TIME = ERROR_TIMEOUT };

typedef struct {
    char name[48];
} event_name;

/* The event that asks one process to end. Ctrl-C can only be sent to a whole console. */
static inline event_name interruption_of(DWORD process)
{
    event_name event;
    snprintf(event.name, sizeof event.name, "Local\\orograph-interruption-%lu", process);
    return event;
}

#endif
