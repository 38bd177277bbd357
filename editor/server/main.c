/* orograph-editor: serves the page until "orograph edit", which started it, has gone. */
#include "server.h"
#include "settings.h"

#include "cli/describe.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEARTBEAT_NANOSECONDS = 200000000 };

/* Replies and connections lie outside the library's budget, so they get a share of --memory. */
enum { LARGEST_RESERVE = 64 << 20, RESERVE_DIVISOR = 4 };

static os_file to_command;

static bool say(const char *words)
{
    return !words || os_write(to_command, words, strlen(words));
}

/* The heap and stdio may be in any state here. */
static void report_crash(const char *cause)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_reported))
        os_sleep(INT32_MAX);
    orograph_activity culprit = {.size = sizeof culprit};
    orograph_thread_activity(&culprit);
    const char *parts[] = {SAYS_CRASH, culprit.node, "\t", culprit.plugin, "\t", cause, "\n"};
    static char line[2 * OS_PATH_SIZE];
    for (size_t i = 0; i < ORO_COUNT(parts); i++)
        strncat(line, parts[i] ? parts[i] : "", sizeof line - strlen(line) - 1);
    say(line);
    abandon_lanes();
    os_exit(OROGRAPH_FAILED);
}

void catch_crashes(void)
{
    os_catch_crashes(report_crash);
}

static void on_thread_start(void *user)
{
    (void)user;
    catch_crashes();
}

/* A list that ends with NULL, to be freed. */
static const char **folder_list(const json_t *array)
{
    const char **list = calloc(json_array_size(array) + 1, sizeof *list);
    for (size_t i = 0; list && i < json_array_size(array); i++)
        list[i] = json_string_value(json_array_get(array, i));
    return list;
}

static uint64_t library_budget(uint64_t memory)
{
    const uint64_t share = memory / RESERVE_DIVISOR;
    return memory - (share < LARGEST_RESERVE ? share : LARGEST_RESERVE);
}

static orograph_status open_context(server *self)
{
    const json_t *given = self->settings;
    const char **plugin_folders = folder_list(json_object_get(given, "pluginFolders"));
    const char **includes = folder_list(json_object_get(given, "includes"));
    const orograph_options options = {
        .size = sizeof options,
        .threads = (int32_t)number_field(given, "threads"),
        .memory = library_budget((uint64_t)number_field(given, "memory")),
        .cache_folder = json_string_value(json_object_get(given, "cache")),
        .cache_size = (uint64_t)number_field(given, "cacheSize"),
        .plugin_folders = plugin_folders,
        .include_folders = includes,
        .isa = json_string_value(json_object_get(given, "isa")),
        .block = (int32_t)number_field(given, "block"),
        .thread_started = on_thread_start};
    const orograph_status status = orograph_context_open(&options, &self->context);
    free((void *)plugin_folders);
    free((void *)includes);
    if (self->context)
        for (const orograph_diagnostic *const *each = orograph_context_diagnostics(self->context);
             *each; each++)
            fprintf(stderr, "%s: %s: %s\n", (*each)->place.file ? (*each)->place.file : "orograph",
                    severity_name(*each), (*each)->message);
    return status;
}

static uint16_t listen_as_asked(const server *self)
{
    const uint16_t wanted = (uint16_t)number_field(self->settings, "port");
    uint16_t port = start_listening(self, wanted);
    if (!port && json_is_true(json_object_get(self->settings, "takesAnyPort")))
        port = start_listening(self, 0);
    if (!port)
        fprintf(stderr, "orograph: error: cannot listen on port %u: %s; try --port 0\n", wanted,
                strerror(errno));
    return port;
}

int main(void)
{
    static server self;
    const char *settings = getenv(SETTINGS_VARIABLE);
    self.settings = settings ? json_loads(settings, 0, NULL) : NULL;
    self.token = text_field(self.settings, "token");
    if (!*self.token) {
        fputs("orograph-editor is started by \"orograph edit\"\n", stderr);
        return OROGRAPH_MISUSE;
    }
    self.ticket = text_field(self.settings, "ticket");
    self.folder = text_field(self.settings, "folder");
    self.page_folder = text_field(self.settings, "page");
    to_command = os_take_output(false);
    catch_crashes();
    if (!os_catch_interruptions(abandon_lanes))
        return OROGRAPH_FAILED;
    const orograph_status status = open_context(&self);
    if (status != OROGRAPH_OK)
        os_exit(status);
    const uint16_t port = listen_as_asked(&self);
    if (!port)
        os_exit(OROGRAPH_FAILED);

    char line[32];
    snprintf(line, sizeof line, SAYS_PORT "%u\n", port);
    for (bool is_heard = say(line); is_heard; is_heard = say("\n"))
        os_sleep(HEARTBEAT_NANOSECONDS);
    abandon_lanes();
    os_exit(OROGRAPH_OK);
}
