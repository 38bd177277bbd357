#include "fuzz.h"

#include "base/log.h"
#include "base/path.h"
#include "compute/activity.h"

#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>

runtime fuzz_runtime;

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

static orograph_status call_with(arena *memory, void (*work)(void *data), void *data)
{
    static scratch_stack scratch;
    diagnostic_log log;
    log_start(&log, NULL);
    begin_work(&fuzz_runtime, &scratch);
    const orograph_status status = enter(&(call){.log = &log}, memory, work, data);
    scratch_rewind(0);
    log_end(&log);
    return status;
}

static void add_modules(void *program)
{
    const string_list names = list_folder(path_folder(program));
    for (size_t i = 0; i < names.count; i++)
        if (ends_with(names.items[i], OS_MODULE_ENDING))
            REQUIRE(registry_add_file(&fuzz_runtime.plugins,
                                      path_join(path_folder(program), names.items[i]))
                        ->loaded);
    fuzz_runtime.plugins.home[OROGRAPH_FOLDER_GRAPHS] = "none";
}

/* libFuzzer follows the coverage only of modules that are open before the first input. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    registry_start(&fuzz_runtime.plugins, ISA_BASELINE);
    budget_start(&fuzz_runtime.memory, 0);
    lru_start(&fuzz_runtime.cache, &fuzz_runtime.memory, 0);
    pool_start(&fuzz_runtime.threads, &(orograph_options){.threads = 1}, NULL);
    REQUIRE(call_with(&fuzz_runtime.plugins.host.memory, add_modules, **arguments) == OROGRAPH_OK);
    return 0;
}

static void try_slice(void *input)
{
    try_input(((const slice *)input)->bytes, ((const slice *)input)->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena memory = EMPTY_ARENA;
    REQUIRE(call_with(&memory, try_slice, &(slice){data, size}) == OROGRAPH_OK);
    arena_empty(&memory);
    return 0;
}
