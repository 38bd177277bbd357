#include "base/digest.h"

#include "base/text.h"
#include "os/os.h"

#include <errno.h>
#include <inttypes.h>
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
    XXH3_state_t *state = XXH3_createState();
    const os_file file = state ? os_open(path, OS_READ) : OS_NO_FILE;
    int64_t count = -1;
    if (file != OS_NO_FILE) {
        XXH3_128bits_reset(state);
        char buffer[64 << 10];
        /* A large file takes long enough to be stopped. */
        while ((count = os_read(file, buffer, sizeof buffer)) > 0 &&
               !current_frame()->call->should_stop)
            XXH3_128bits_update(state, buffer, (size_t)count);
        *result = from_xxh(XXH3_128bits_digest(state));
    }
    const int cause = errno;
    if (file != OS_NO_FILE)
        os_close(file);
    XXH3_freeState(state);
    if (count > 0)
        checkpoint();
    errno = cause;
    return count == 0;
}

digest unique_digest(void)
{
    return (digest){os_unique_number(), os_unique_number()};
}

const char *digest_text(digest sum)
{
    return format("%016" PRIx64 "%016" PRIx64, sum.high, sum.low);
}
