/* The core's few hot loops, compiled once for each instruction set. */
#ifndef COMPUTE_KERNEL_H
#define COMPUTE_KERNEL_H

#include "compute/activity.h"

#define KERNEL static inline __attribute__((always_inline)) void

/* After `KERNEL name parameters {...}`, defines name_for[isa], which all give the same bits. */
#ifdef __x86_64__
#define FOR_EACH_ISA(name, parameters, arguments)                                                  \
    static void name##_baseline parameters                                                         \
    {                                                                                              \
        name arguments;                                                                            \
    }                                                                                              \
    __attribute__((target("avx2"))) static void name##_avx2 parameters                             \
    {                                                                                              \
        name arguments;                                                                            \
    }                                                                                              \
    __attribute__((                                                                                \
        target("avx512f,avx512vl,avx512bw,avx512dq"))) static void name##_avx512 parameters        \
    {                                                                                              \
        name arguments;                                                                            \
    }                                                                                              \
    static __typeof__(name##_baseline) *const name##_for[ISA_COUNT] = {name##_baseline,            \
                                                                       name##_avx2, name##_avx512}
#else
#define FOR_EACH_ISA(name, parameters, arguments)                                                  \
    static void name##_baseline parameters                                                         \
    {                                                                                              \
        name arguments;                                                                            \
    }                                                                                              \
    static __typeof__(name##_baseline) *const name##_for[ISA_COUNT] = {name##_baseline}
#endif

#endif
