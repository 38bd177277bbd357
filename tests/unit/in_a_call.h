/* As SUITE, for tests of code that needs a call of the library around it. */
#ifndef TESTS_IN_A_CALL_H
#define TESTS_IN_A_CALL_H

#include "base/log.h"
#include "compute/activity.h"
#include "suite.h"

#define SUITE_IN_A_CALL(...)                                                                       \
    static void run_tests(void *failed)                                                            \
    {                                                                                              \
        const CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                              \
        *(int *)failed = run_suite(__FILE__, tests);                                               \
    }                                                                                              \
    int main(void)                                                                                 \
    {                                                                                              \
        return run_in_a_call(run_tests);                                                           \
    }

static inline int run_in_a_call(void (*run_tests)(void *failed))
{
    static runtime shared;
    budget_start(&shared.memory, 0);
    scratch_stack scratch = {0};
    begin_work(&shared, &scratch);
    diagnostic_log log;
    log_start(&log, NULL);
    arena memory = EMPTY_ARENA;
    int failed = 1;
    enter(&(call){.log = &log}, &memory, run_tests, &failed);
    arena_empty(&memory);
    log_end(&log);
    scratch_free(&scratch);
    return failed;
}

#endif
