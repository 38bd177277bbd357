/* A call of the page's, from the bytes of its request to those of its reply. */
#include "server.h"

#include "base/log.h"

#include <stdlib.h>

static const struct {
    const char *name;
    handler *answer;
} calls[] = {{"start", start_page},        {"load", load_file},
             {"save", save_file},          {"draft", save_draft},
             {"stamp", stamp_files},       {"check", check_graph},
             {"read", read_port},          {"build", build_graph},
             {"stop", stop_lane},          {"progress", tell_progress},
             {"names", split_expressions}, {"files", list_files},
             {"store", store_piece},       {"pin", pin_node}};

static bool put_fields_first(reply *answer)
{
    const size_t payload = answer->length, json = json_dumpb(answer->fields, NULL, 0, JSON_COMPACT),
                 line = (json / 4 + 1) * 4;
    if (!extend_reply(answer, line))
        return false;
    memmove(answer->bytes + line, answer->bytes, payload);
    memset(answer->bytes, ' ', line);
    json_dumpb(answer->fields, answer->bytes, json, JSON_COMPACT);
    answer->bytes[line - 1] = '\n';
    return true;
}

typedef struct {
    handler *answer_with;
    request asked;
    reply *answer;
} exchange;

static void run_handler(void *data)
{
    const exchange *one = data;
    one->answer_with(&one->asked, one->answer);
}

static void attempt(exchange one)
{
    diagnostic_log log;
    log_start(&log, NULL);
    arena memory = EMPTY_ARENA;
    if (enter(&(call){.log = &log}, &memory, run_handler, &one) != OROGRAPH_OK) {
        const orograph_diagnostic *cause = *log_items(&log);
        refuse(one.answer, "%s", cause ? cause->message : "there is not enough memory");
    }
    arena_empty(&memory);
    log_end(&log);
}

handler *handler_named(const char *name)
{
    for (size_t i = 0; i < ORO_COUNT(calls); i++)
        if (strcmp(name, calls[i].name) == 0)
            return calls[i].answer;
    return NULL;
}

call_outcome answer_call(const server *self, const char *name, const reply *body, reply *answer)
{
    return answer_with(self, handler_named(name), body, answer);
}

call_outcome answer_with(const server *self, handler *chosen, const reply *body, reply *answer)
{
    if (!chosen)
        return CALL_UNKNOWN;
    const char *line_end = body->length ? memchr(body->bytes, '\n', body->length) : NULL;
    const size_t line = line_end ? (size_t)(line_end - body->bytes) : 0;
    json_t *fields = line ? json_loadb(body->bytes, line, 0, NULL) : NULL;
    if (!fields)
        return CALL_MALFORMED;
    *answer = (reply){.fields = json_object()};
    attempt((exchange){chosen, {self, fields, line_end + 1, body->length - line - 1}, answer});
    const bool has_room = put_fields_first(answer);
    json_decref(fields);
    json_decref(answer->fields);
    if (!has_room)
        free(answer->bytes);
    return has_room ? CALL_ANSWERED : CALL_OUT_OF_MEMORY;
}
