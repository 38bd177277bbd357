/* What every target needs. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer calls the first once, and the second for each input. */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A promise of a parser's. Breaking it is a finding, as a crash is. */
#define REQUIRE(condition) ((condition) ? (void)0 : report_broken("REQUIRE(" #condition ") failed"))
_Noreturn void report_broken(const char *message);

typedef struct {
    const uint8_t *bytes;
    size_t size;
} slice;

/* Takes what precedes `mark` off `rest`, and the mark too. Without a mark it takes all. */
slice take_until(slice *rest, const char *mark);

/* A copy with a zero at its end, to be freed. */
char *string_of(slice bytes);

#endif
