#include "input.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <string.h>

/* Standard error is closed to the parsers, but not to the sanitizer. */
void report_broken(const char *message)
{
    __sanitizer_report_error_summary(message);
    abort();
}

slice take_until(slice *rest, const char *mark)
{
    const uint8_t *found = memmem(rest->bytes, rest->size, mark, strlen(mark));
    const slice taken = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->size};
    const size_t passed = taken.size + (found ? strlen(mark) : 0);
    *rest = (slice){rest->bytes + passed, rest->size - passed};
    return taken;
}

char *string_of(slice bytes)
{
    char *string = calloc(bytes.size + 1, 1);
    REQUIRE(string);
    return memcpy(string, bytes.bytes, bytes.size);
}
