/* orograph edit. The server is a program of its own, and another takes its place, at the same
 * address, when a plugin has crashed it. */
#include "base/literal.h"
#include "base/path.h"
#include "cli/child.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "editor/server/settings.h"
#include "os/program.h"

#include <errno.h>
#include <stdlib.h>

/* The same port each time lets the browser remember the layout of the window. */
enum { USUAL_PORT = 7470, TOKEN_BYTES = 16 };

typedef struct {
    const options *given;
    const char *program;
    json_t *settings;
    bool is_announced, is_listening;
    int64_t crashes;
} editor;

static const char *new_token(void)
{
    unsigned char bytes[TOKEN_BYTES];
    if (!os_random_bytes(bytes, sizeof bytes))
        die(OROGRAPH_FAILED, "cannot get random numbers: %s", strerror(errno));
    text token = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        text_add(&token, "%02x", bytes[i]);
    return token.bytes;
}

static int64_t chosen_port(const options *given)
{
    static const oro_attr rules = {.role = ORO_ROLE_INT, .min = "0", .max = "65535"};
    int64_t port = USUAL_PORT;
    if (given->port && parse_integer(given->port, &rules, &port))
        die(OROGRAPH_MISUSE, "--port needs a whole number from 0 to 65535, not \"%s\"",
            given->port);
    return port;
}

static json_t *json_of_folders(const string_list *folders)
{
    json_t *array = json_array();
    for (size_t i = 0; i < folders->count; i++)
        json_append(array, json_of_text(path_resolved(folders->items[i])));
    return array;
}

static json_t *json_of_defines(const string_list *defines)
{
    json_t *object = json_object();
    for (size_t i = 0; i < defines->count; i++) {
        const char *define = defines->items[i], *equals = strchr(define, '=');
        json_object_set_new(object, trimmed(copy_bytes(define, (size_t)(equals - define))),
                            json_of_text(equals + 1));
    }
    return object;
}

/* In the build tree, or else beside the installed graphs. */
static const char *page_folder(const options *given)
{
    const char *built = path_join(path_folder(program_path()), "editor/page");
    if (is_folder(built))
        return built;
    const char *graphs = orograph_own_folder(open_plain_context(given), OROGRAPH_FOLDER_GRAPHS);
    return path_join(path_folder(graphs), "editor");
}

static json_t *settings_of(const options *given)
{
    const char *word = given->words.count ? given->words.items[0] : ".";
    const char *folder = path_resolved(is_folder(word) ? word : path_folder(word));
    const char *file = is_folder(word) ? NULL : path_join(folder, path_name(word));
    if (!is_folder(folder))
        die(OROGRAPH_MISUSE, "there is no folder %s", path_folder(word));
    const char *output = given->write.folder ? given->write.folder : path_join(folder, "out");
    const char *page = page_folder(given), *token = new_token();
    const json_int_t port = chosen_port(given);
    json_t *settings = json_pack(
        "{ss sI sb si si sI sI so so so}", "token", token, "port", port, "takesAnyPort",
        !given->port, "threads", given->threads, "block", given->block, "memory",
        (json_int_t)given->memory, "cacheSize", (json_int_t)given->cache_size, "includes",
        json_of_folders(&given->includes), "pluginFolders", json_of_folders(&given->plugin_folders),
        "defines", json_of_defines(&given->defines));
    const char *const texts[][2] = {{"folder", folder},
                                    {"file", file},
                                    {"ticket", given->opens_no_browser ? NULL : new_token()},
                                    {"realFile", file ? path_resolved(file) : NULL},
                                    {"output", path_resolved(output)},
                                    {"page", page},
                                    {"seed", given->seed},
                                    {"samples", given->samples},
                                    {"cache", given->cache},
                                    {"isa", given->isa}};
    json_object_set_new(settings, "isStrict", json_boolean(given->is_strict));
    for (size_t i = 0; i < ORO_COUNT(texts); i++)
        json_object_set_new(settings, texts[i][0], json_of_text(texts[i][1]));
    return settings;
}

static const char *address_by(const editor *own, const char *secret, int32_t port)
{
    return format("http://127.0.0.1:%d/%s/", port,
                  json_string_value(json_object_get(own->settings, secret)));
}

static void announce(editor *own, int32_t port)
{
    own->is_listening = true;
    json_object_set_new(own->settings, "port", json_integer(port));
    json_object_del(own->settings, "takesAnyPort");
    if (own->is_announced)
        return;
    own->is_announced = true;
    print_text(format("%s\n", address_by(own, "token", port)));
    const bool is_opened =
        !own->given->opens_no_browser && os_open_browser(address_by(own, "ticket", port));
    json_object_del(own->settings, "ticket");
    note("%s; Ctrl-C ends it",
         is_opened ? "the editor is opening in your browser" : "open this address for the editor");
}

static void note_crash(editor *own, const char *line)
{
    const char *plugin = strchr(line, '\t'), *cause = strrchr(line, '\t');
    if (plugin == cause)
        return;
    const char *node = copy_bytes(line, (size_t)(plugin - line));
    const char *file = copy_bytes(plugin + 1, (size_t)(cause - plugin - 1));
    const char *message = format("crashed in %s (%s)", *file ? file : "orograph", cause + 1);
    complain(NULL, "%s %s", *node ? format("\"%s\"", node) : "the editor", message);
    json_object_set_new(own->settings, "crash",
                        json_pack("{sI so so}", "number", (json_int_t)++own->crashes, "node",
                                  json_of_text(node), "message", json_of_text(message)));
}

static void hear_server(void *own, const char *line)
{
    if (starts_with(line, SAYS_PORT))
        announce(own, (int32_t)strtol(line + strlen(SAYS_PORT), NULL, 10));
    else if (starts_with(line, SAYS_CRASH))
        note_crash(own, line + strlen(SAYS_CRASH));
}

/* Gives its exit status. */
static int32_t run_server(editor *own)
{
    const char *variable = format(SETTINGS_VARIABLE "=%s", json_line(json_incref(own->settings)));
    own->is_listening = false;
    return run_child(own->program, (const char *[]){own->program, NULL}, variable, hear_server,
                     own);
}

void edit_command(options *given)
{
    static editor own;
    own.given = given;
    own.program = path_join(path_folder(program_path()), "orograph-editor" OS_PROGRAM_ENDING);
    if (!is_file(own.program))
        die(OROGRAPH_FAILED,
            "the editor was left out of this build; it needs libmicrohttpd and, outside a "
            "release, Node. ./quickstart installs them");
    end_child_when_interrupted();
    own.settings = settings_of(given);
    int32_t status;
    do
        status = run_server(&own);
    while (own.is_listening);
    give_up(status == OROGRAPH_MISUSE || status == OROGRAPH_INVALID ? status : OROGRAPH_FAILED);
}
