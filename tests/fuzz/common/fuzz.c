#include "fuzz.h"

#include "base/path.h"
#include "plugin/registry.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>

static const char *program;

/* Standard error is closed to the parsers, but not to the sanitizer. */
void report_broken(const char *condition)
{
    __sanitizer_report_error_summary(format("REQUIRE(%s) failed", condition));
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

void start_afresh(void)
{
    static const char *const modules[] = {"files.so", "png.so", "vector.so", "geojson.so",
                                          "nodes.so"};
    registry_reset();
    arena_reset();
    for (size_t i = 0; i < ORO_COUNT(modules); i++)
        REQUIRE(registry_add_file(format("%s/%s", path_folder(program), modules[i]))->loaded);
}

/* libFuzzer follows the coverage only of modules that are open before the first input. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    program = **arguments;
    use_isa(ISA_BASELINE);
    start_afresh();
    return 0;
}
