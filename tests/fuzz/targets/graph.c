/* The graph loader. Form feeds part an input into the files 0.xml, 1.xml and so on, and the linker
 * sends the loader here for them, so that no made-up name reaches the disk. */
#include "graph/graph.h"
#include "../common/fuzz.h"

#include <errno.h>

static slice all_files;

bool __wrap_is_file(const char *path);
bool __wrap_read_file(const char *path, size_t limit, text *into);

bool __wrap_is_file(const char *path)
{
    return *path >= '0' && *path <= '3' && same(path + 1, ".xml");
}

bool __wrap_read_file(const char *path, size_t limit, text *into)
{
    (void)limit;
    errno = ENOENT;
    if (!__wrap_is_file(path))
        return false;
    slice rest = all_files, file = take_until(&rest, "\f");
    for (char number = '0'; number < *path; number++)
        file = take_until(&rest, "\f");
    if (file.size)
        text_add_bytes(into, (const char *)file.bytes, file.size);
    return true;
}

/* The engine prepares nodes in order, and takes each edge of a sound one on trust. */
static void require_sound(const graph_node *node, const edge *link)
{
    if (link->from)
        REQUIRE(!link->from->is_broken && link->from->index < node->index &&
                (size_t)link->port < link->from->type->outputs.count);
}

void try_input(const uint8_t *data, size_t size)
{
    all_files = (slice){data, size};
    const int64_t errors = error_count();
    load_request request = {.plugins = &fuzz_runtime.plugins, .file = "0.xml"};
    __wrap_read_file(request.file, size, &request.contents);
    const half_loaded begun = begin_loading(&request);
    const graph *loaded = finish_loading(&begun);
    const bool has_complained = error_count() > errors;
    REQUIRE(loaded->root || has_complained);
    for (size_t n = 0; n < loaded->nodes.count; n++) {
        const graph_node *node = loaded->nodes.items[n];
        REQUIRE(!node->is_broken || has_complained);
        if (node->is_broken)
            continue;
        for (size_t i = 0; i < node->inputs.count; i++)
            require_sound(node, &node->inputs.items[i]);
        require_sound(node, &node->mask);
        require_sound(node, &node->like);
        require_sound(node, &node->home);
    }
}
