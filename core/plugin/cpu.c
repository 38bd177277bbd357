#include "plugin/cpu.h"

#include <fenv.h>
#include <locale.h>

const char *isa_name(isa set)
{
    static const char *const names[ISA_COUNT] = {"baseline", "avx2", "avx512"};
    return names[set];
}

isa best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return ISA_AVX2;
#endif
    return ISA_BASELINE;
}

void reset_thread_modes(void)
{
    /* A library linked with -ffast-math turns denormals off as it loads, and any may set
     * a locale. */
    static _Thread_local locale_t plain;
    fesetenv(FE_DFL_ENV);
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    uselocale(plain);
}
