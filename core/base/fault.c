#include "base/fault.h"

#include "base/log.h"

subject helped_by(const subject *about, int32_t setting)
{
    subject copy = *about;
    copy.setting = setting;
    return copy;
}

void report(int32_t severity, const subject *about, const char *format, va_list arguments)
{
    static const subject nobody;
    const frame *here = current_frame();
    const orograph_status status = here->call->status;
    if (here->hides_faults && (status == OROGRAPH_OK || status == OROGRAPH_INVALID))
        return;
    if (severity == OROGRAPH_DETAIL ? here->call->log->observer.wants_details
                                    : severity == OROGRAPH_ERROR || !here->hides_warnings)
        log_add(here->call->log, severity, about ? about : &nobody, format, arguments);
}

#define REPORT(severity, about)                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    report(severity, about, format, arguments);                                                    \
    va_end(arguments)

void complain(const subject *about, const char *format, ...)
{
    REPORT(OROGRAPH_ERROR, about);
}

void warn(const subject *about, const char *format, ...)
{
    REPORT(OROGRAPH_WARNING, about);
}

void note(const char *format, ...)
{
    REPORT(OROGRAPH_NOTE, NULL);
}

void detail(const char *format, ...)
{
    REPORT(OROGRAPH_DETAIL, NULL);
}

int64_t error_count(void)
{
    return current_frame()->call->log->errors;
}

void die(orograph_status status, const char *format, ...)
{
    if (claim_failure(status)) {
        REPORT(OROGRAPH_ERROR, NULL);
    }
    unwind();
}

void die_of(orograph_status status, const subject *about, const char *format, ...)
{
    if (claim_failure(status)) {
        REPORT(OROGRAPH_ERROR, about);
    }
    unwind();
}

void die_for_memory(void)
{
    die(OROGRAPH_FAILED, "out of memory");
}

void give_up(orograph_status status)
{
    claim_failure(status);
    unwind();
}
