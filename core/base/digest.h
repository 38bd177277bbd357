/* 128-bit hashes of contents, for cache keys and manifests. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t high, low;
} digest;

/* Folds bytes into a digest, which starts zeroed. The way they are cut into calls counts too. */
void digest_add(digest *sum, const void *bytes, size_t count);
void digest_add_string(digest *sum, const char *string);
#define DIGEST_ADD(sum, value) digest_add((sum), &(value), sizeof(value))

/* XXH3-128 of bytes that come in pieces, however they are cut. NULL for want of memory. */
typedef struct XXH3_state_s digester;
digester *new_digester(void);
void digester_add(digester *sum, const void *bytes, size_t count);

/* Frees it. NULL is ignored. */
digest end_digester(digester *sum);

/* XXH3-128 of a file, as xxh128sum prints it. On failure errno has the cause. */
bool digest_file(const char *path, digest *result);

/* One that matches no other. */
digest unique_digest(void);

/* 32 hexadecimal digits, in the arena. */
const char *digest_text(digest sum);

static inline bool digests_match(digest a, digest b)
{
    return a.high == b.high && a.low == b.low;
}

#endif
