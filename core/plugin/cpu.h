/* Instruction sets. */
#ifndef PLUGIN_CPU_H
#define PLUGIN_CPU_H

/* Each includes those before it. */
typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa;

/* As in the options and in a module's file name. */
const char *isa_name(isa set);

/* The best that this CPU runs. */
isa best_isa(void);

#endif
