#include "fuzz.h"

#include "base/log.h"
#include "base/path.h"
#include "compute/activity.h"

runtime fuzz_runtime;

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
    for (size_t i = 0; i < HOME_FOLDER_COUNT; i++)
        fuzz_runtime.plugins.home[i] = "none";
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
