/* Makes a CUnit program of a list of tests: SUITE(TEST(sums_are_exact), TEST(ties_go_left)). */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <CUnit/Basic.h>

#define TEST(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

#define SUITE(...)                                                                                 \
    int main(void)                                                                                 \
    {                                                                                              \
        const CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                              \
        return run_suite(__FILE__, tests);                                                         \
    }

static inline int run_suite(const char *name, const CU_TestInfo *tests)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite(name, NULL, NULL);
    for (; tests->pName; tests++)
        CU_add_test(suite, tests->pName, tests->pTestFunc);
    CU_basic_run_tests();
    const int failed = CU_get_number_of_failures() > 0 || CU_get_number_of_asserts() == 0;
    CU_cleanup_registry();
    return failed;
}

#endif
