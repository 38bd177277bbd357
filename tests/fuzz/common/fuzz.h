/* What every target needs. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* libFuzzer calls the first once, and the second, which a target defines, for each input. */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A promise of a parser's. Breaking it is a finding, as a crash is. */
#define REQUIRE(condition) ((condition) ? (void)0 : report_broken(#condition))
_Noreturn void report_broken(const char *condition);

typedef struct {
    const uint8_t *bytes;
    size_t size;
} slice;

/* Takes what precedes `mark` off `rest`, and the mark too. Without a mark it takes all. */
slice take_until(slice *rest, const char *mark);

/* A copy with a zero at its end, to be freed. */
char *string_of(slice bytes);

/* Frees the arena, and registers the modules beside the program again. */
void start_afresh(void);

#endif
