#include "fixture.h"

#include "base/digest.h"
#include "os/os.h"

#include <CUnit/Basic.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static char folder_before[OS_PATH_SIZE], own_folder[OS_PATH_SIZE];

typedef struct {
    const char *folder;
    bool removes;
    int64_t count;
    uint64_t hash;
} walk;

static digest digest_of(const char *path, const char *name)
{
    digest sum = {0, 0};
    digest_add_string(&sum, name);
    FILE *file = fopen(path, "rb");
    char bytes[4096];
    for (size_t count; file && (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        digest_add(&sum, bytes, count);
    CU_ASSERT(file && fclose(file) == 0);
    return sum;
}

static bool visit(void *context, const char *name)
{
    walk *all = context;
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", all->folder, name);
    walk inner = {path, all->removes, 0, 0};
    digest contents = {0, 0};
    if (os_status_of(path).kind == OS_FOLDER)
        os_list_folder(path, visit, &inner);
    else
        contents = digest_of(path, name);
    all->count += os_status_of(path).kind == OS_FOLDER ? inner.count : 1;
    all->hash += inner.hash + contents.low;
    if (all->removes)
        os_remove(path);
    return true;
}

static walk walk_through(const char *folder, bool removes)
{
    walk all = {folder, removes, 0, 0};
    os_list_folder(folder, visit, &all);
    return all;
}

void enter_new_folder(void)
{
    snprintf(own_folder, sizeof own_folder, "%s/orograph-test-%" PRIx64, os_temporary_folder(),
             os_unique_number());
    CU_ASSERT_FATAL(os_real_path(".", folder_before) && os_make_folder(own_folder) &&
                    chdir(own_folder) == 0);
}

void leave_folder(void)
{
    CU_ASSERT(chdir(folder_before) == 0);
    walk_through(own_folder, true);
    CU_ASSERT(os_remove(own_folder));
}

void save_file(const char *name, const void *bytes, size_t count)
{
    FILE *file = fopen(name, "wb");
    CU_ASSERT_FATAL(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
}

int64_t count_files(const char *folder)
{
    return walk_through(folder, false).count;
}

uint64_t hash_files(const char *folder)
{
    return walk_through(folder, false).hash;
}

int64_t count_open_files(void)
{
    enum { MOST_OPEN = 256 };
    int64_t count = 0;
    for (int descriptor = 0; descriptor < MOST_OPEN; descriptor++)
        count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

orograph_context *context_with(orograph_options options)
{
    orograph_context *context;
    options.size = sizeof options;
    CU_ASSERT_FATAL(orograph_context_open(&options, &context) == OROGRAPH_OK);
    return context;
}

orograph_graph *graph_of(orograph_context *context, const char *nodes)
{
    char text[8192];
    snprintf(text, sizeof text, "<graph version='2'>%s</graph>", nodes);
    orograph_graph *graph = orograph_graph_open(context, "test.xml");
    orograph_set_text(graph, text, -1);
    return graph;
}

const char *last_error(orograph_graph *graph)
{
    const char *message = "";
    for (const orograph_diagnostic *const *told = orograph_diagnostics(graph); *told; told++)
        message = (*told)->severity == OROGRAPH_ERROR ? (*told)->message : message;
    return message;
}

orograph_status read_window(orograph_graph *graph, const char *port, oro_rect window, float *into)
{
    return orograph_read(graph, port, NULL, &window, &(oro_view){into, window.width, 0}, 1);
}

int32_t work_of(orograph_graph *graph, const char *id)
{
    const orograph_outline *outline;
    orograph_inspect(graph, &outline);
    const orograph_node *const *node = outline->nodes;
    while (*node && strcmp((*node)->id, id) != 0)
        node++;
    return *node ? (*node)->work : -1;
}
