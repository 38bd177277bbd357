#include "common/commas.h"

#include <inttypes.h>
#include <string.h>

void note_comma(oro_node *node, comma_evidence *seen, const char *number, size_t length,
                int64_t line)
{
    const char *comma = memchr(number, ',', length);
    if (!comma)
        return;
    const char *digits = number + strspn(number, "+-");
    if (comma == digits || comma - digits > 3 || *digits == '0' ||
        number + length != comma + strlen(",000") || strspn(comma + 1, "0123456789") != 3) {
        seen->are_decimal = true;
    } else if (!seen->doubtful) {
        seen->doubtful = oro_format(node, "%.*s", (int)length, number);
        seen->doubtful_line = line;
    }
}

void check_commas(oro_node *node, const char *path, const comma_evidence *seen)
{
    if (seen->doubtful && !seen->are_decimal)
        oro_fail(node,
                 "\"%s\", line %" PRId64
                 ": the comma in \"%s\" is ambiguous; write decimals with a "
                 "point, and thousands with no mark",
                 path, seen->doubtful_line, seen->doubtful);
}
