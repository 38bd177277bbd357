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

digester *new_digester(void)
{
    digester *sum = XXH3_createState();
    if (sum)
        XXH3_128bits_reset(sum);
    return sum;
}

void digester_add(digester *sum, const void *bytes, size_t count)
{
    XXH3_128bits_update(sum, bytes, count);
}

digest end_digester(digester *sum)
{
    const digest result = sum ? from_xxh(XXH3_128bits_digest(sum)) : (digest){0, 0};
    XXH3_freeState(sum);
    return result;
}

bool digest_file(const char *path, digest *result)
{
    digester *sum = new_digester();
    const os_file file = sum ? os_open(path, OS_READ) : OS_NO_FILE;
    int64_t count = -1;
    char buffer[64 << 10];
    /* A large file takes long enough to be stopped. */
    while (file != OS_NO_FILE && (count = os_read(file, buffer, sizeof buffer)) > 0 &&
           !current_frame()->call->should_stop)
        digester_add(sum, buffer, (size_t)count);
    const int cause = errno;
    if (file != OS_NO_FILE)
        os_close(file);
    *result = end_digester(sum);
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
