/* The editor's calls, without a socket. Form feeds part an input into calls, each a line with its
 * name and then its body. "@" stands for the editor's folder, which is a scratch one. The linker
 * sends the system's layer here, so that no made-up name outside that folder is opened. */
#include "../common/input.h"
#include "server/server.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern const oro_node_type expr_node, normals_node, place_node;
ORO_PLUGIN(&expr_node, &normals_node, &place_node)

static char folder[] = "/tmp/orograph-fuzz-XXXXXX";
static server editor = {.folder = folder, .page_folder = folder};

os_file __real_os_open(const char *path, os_open_mode mode);
os_file __wrap_os_open(const char *path, os_open_mode mode);
bool __real_os_rename(const char *from, const char *to);
bool __wrap_os_rename(const char *from, const char *to);
bool __real_os_remove(const char *path);
bool __wrap_os_remove(const char *path);
void __real_orograph_observe(orograph_graph *graph, const orograph_observer *observer);
void __wrap_orograph_observe(orograph_graph *graph, const orograph_observer *observer);

static bool is_in_folder(const char *path)
{
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' &&
           !strchr(path + length + 1, '/');
}

os_file __wrap_os_open(const char *path, os_open_mode mode)
{
    if (is_in_folder(path))
        return __real_os_open(path, mode);
    REQUIRE(mode == OS_READ || mode == OS_READ_ANY);
    errno = ENOENT;
    return OS_NO_FILE;
}

bool __wrap_os_rename(const char *from, const char *to)
{
    REQUIRE(is_in_folder(from) && is_in_folder(to));
    return __real_os_rename(from, to);
}

bool __wrap_os_remove(const char *path)
{
    REQUIRE(is_in_folder(path));
    return __real_os_remove(path);
}

static int32_t stop_at_once(const orograph_progress *progress)
{
    (void)progress;
    return 1;
}

/* A large world is no finding, so work that lasts is stopped. */
void __wrap_orograph_observe(orograph_graph *graph, const orograph_observer *observer)
{
    __real_orograph_observe(graph,
                            &(orograph_observer){.size = observer->size, .progress = stop_at_once});
}

static bool remove_file(void *unused, const char *name)
{
    (void)unused;
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return unlink(path) == 0;
}

static void remove_folder(void)
{
    rmdir(folder);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    const oro_plugin *const plugins[] = {orograph_plugin(), NULL};
    const orograph_options options = {
        .size = sizeof options, .threads = 1, .memory = 64 << 20, .plugins = plugins};
    REQUIRE(orograph_context_open(&options, &editor.context) == OROGRAPH_OK);
    editor.settings = json_pack("{ss ss}", "folder", folder, "output", folder);
    return 0;
}

static reply body_of(slice text)
{
    reply body = {0};
    for (size_t i = 0; i < text.size; i++) {
        const bool is_folder = text.bytes[i] == '@';
        const size_t length = is_folder ? strlen(folder) : 1;
        memcpy(extend_reply(&body, length), is_folder ? (void *)folder : text.bytes + i, length);
    }
    return body;
}

/* The page takes this on trust. */
static void require_well_formed(const reply *answer)
{
    const char *line_end = memchr(answer->bytes, '\n', answer->length);
    REQUIRE(line_end && (line_end + 1 - answer->bytes) % 4 == 0);
    json_t *fields = json_loadb(answer->bytes, (size_t)(line_end - answer->bytes), 0, NULL);
    REQUIRE(json_is_object(fields));
    json_decref(fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (slice rest = {data, size}; rest.size;) {
        slice one = take_until(&rest, "\f");
        char *name = string_of(take_until(&one, "\n"));
        reply body = body_of(one), answer;
        if (answer_call(&editor, name, &body, &answer) == CALL_ANSWERED) {
            require_well_formed(&answer);
            free(answer.bytes);
        }
        free(body.bytes);
        free(name);
    }
    os_list_folder(folder, remove_file, NULL);
    return 0;
}
