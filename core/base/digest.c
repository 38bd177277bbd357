#include "base/digest.h"

#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static digest from_xxh(XXH128_hash_t hash)
{
    return (digest){hash.high64, hash.low64};
}

void digest_add(digest *sum, const void *bytes, size_t count)
{
    const digest pair[2] = {*sum, from_xxh(XXH3_128bits(bytes, count))};
    *sum = from_xxh(XXH3_128bits(pair, sizeof pair));
}

void digest_add_string(digest *sum, const char *string)
{
    digest_add(sum, string, strlen(string));
}

bool digest_file(const char *path, digest *result)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        die(EXIT_FAILED, "out of memory");
    XXH3_128bits_reset(state);
    char buffer[64 << 10];
    ssize_t count;
    while ((count = read(descriptor, buffer, sizeof buffer)) > 0)
        XXH3_128bits_update(state, buffer, (size_t)count);
    *result = from_xxh(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    close(descriptor);
    return count == 0;
}

int64_t digest_add_file_state(digest *sum, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        status = (struct stat){0};
    const int64_t facts[] = {(int64_t)status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec,
                             (int64_t)status.st_ino, status.st_size};
    DIGEST_ADD(sum, facts);
    return facts[0];
}

const char *digest_text(digest sum)
{
    return format("%016" PRIx64 "%016" PRIx64, sum.high, sum.low);
}
