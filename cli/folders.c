/* orograph cache info, cache prune and plugin index */
#include "cli/commands.h"

#include <inttypes.h>

static void trim_and_tell(const options *given, uint64_t limit)
{
    uint64_t entries, bytes;
    require(orograph_prune_cache(open_plain_context(given), given->words.items[0], limit, &entries,
                                 &bytes));
    print_text(format("%" PRIu64 " entries, %s\n", entries, size_text((double)bytes)));
}

void cache_info_command(options *given)
{
    trim_and_tell(given, UINT64_MAX);
}

void cache_prune_command(options *given)
{
    trim_and_tell(given, given->cache_size);
}

void index_command(options *given)
{
    require(orograph_index_plugins(open_plain_context(given), given->words.items[0]));
}
