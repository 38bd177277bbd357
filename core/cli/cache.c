/* orograph cache info and prune */
#include "base/path.h"
#include "cli/commands.h"
#include "engine/cache_folder.h"

#include <inttypes.h>

static exit_status trim_and_tell(const char *folder, uint64_t limit)
{
    if (!is_folder(folder))
        die(EXIT_USAGE, "%s is no folder", folder);
    const cache_usage left = prune_cache(folder, limit);
    print_text(format("%" PRIu64 " entries, %s\n", left.entries, size_text((double)left.bytes)));
    return EXIT_DONE;
}

exit_status cache_info_command(options *given)
{
    return trim_and_tell(given->words.items[0], UINT64_MAX);
}

exit_status cache_prune_command(options *given)
{
    return trim_and_tell(given->words.items[0],
                         given->run.cache_size ? given->run.cache_size : DEFAULT_CACHE_SIZE);
}
