/* Instruction sets, and the floating-point modes that all threads share. */
#ifndef PLUGIN_CPU_H
#define PLUGIN_CPU_H

#include <stdbool.h>

/* Each includes those before it. */
typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

/* As in --isa and in a module's file name. */
const char *isa_name(isa set);

/* The best that this CPU runs. */
isa best_isa(void);

/* Rounds to nearest, keeps denormals and formats numbers as C does, on the calling thread. */
void reset_thread_modes(void);

#endif
