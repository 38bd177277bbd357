/* Text files, however an editor or a spreadsheet saved them. */
#include "vector/vector.h"

#include <orograph/kit/text.h>

char *load_text(oro_node *node, const oro_source *source)
{
    const int64_t size = oro_stream_size(node, source->stream);
    char *bytes = oro_alloc(node, size, 1);
    const size_t count = (size_t)oro_read_bytes(node, source->stream, 0, bytes, size);
    char *text = oro_alloc(node, (int64_t)text_room(count), 1);
    const int64_t length = text_of_file(bytes, count, text);
    if (length < 0)
        oro_fail(node, "%s is not a text file, or is cut short; save it as CSV or GeoJSON in UTF-8",
                 source->path);
    oro_release(node, bytes);
    return oro_resize(node, text, length + 1, 1);
}
