/* Who is let in, and the page's files. Every address starts with /TOKEN/. */
#include "server.h"

#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>

/* On Windows microhttpd.h declares the addresses of sockets itself. */
#ifndef _WIN32
#include <netinet/in.h>
#endif

enum { HTTP_PORT = 80, MOST_CONNECTIONS = 64, IDLE_SECONDS = 120, STACK_SIZE = 8 << 20 };

static const uint8_t loopback[] = {127, 0, 0, 1};
static _Atomic uint16_t own_port;

static const struct {
    const char *ending, *type;
} media[] = {{".html", "text/html; charset=utf-8"},
             {".js", "text/javascript; charset=utf-8"},
             {".css", "text/css; charset=utf-8"},
             {".jpg", "image/jpeg"},
             {".svg", "image/svg+xml"}};

static const char plain_text[] = "text/plain; charset=utf-8";

/* Takes over `bytes`. */
static enum MHD_Result respond(struct MHD_Connection *peer, unsigned status, const char *type,
                               char *bytes, size_t length)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback(length, bytes, free);
    if (!response) {
        free(bytes);
        return MHD_NO;
    }
    MHD_add_response_header(response, "Content-Type", type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "Referrer-Policy", "same-origin");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    MHD_add_response_header(response, "Content-Security-Policy",
                            "default-src 'self'; img-src 'self' data:; "
                            "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'");
    const enum MHD_Result result = MHD_queue_response(peer, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result turn_away(struct MHD_Connection *peer, unsigned status, const char *why)
{
    char *copy = strdup(why);
    return copy ? respond(peer, status, plain_text, copy, strlen(copy)) : MHD_NO;
}

static const char *header_of(struct MHD_Connection *peer, const char *name)
{
    return MHD_lookup_connection_value(peer, MHD_HEADER_KIND, name);
}

static bool names_this_server(const char *value, const char *scheme)
{
    char by_number[64], by_name[64];
    /* A browser leaves out the usual port. */
    const bool is_usual = value && own_port == HTTP_PORT && !ends_with(value, ":80");
    snprintf(by_number, sizeof by_number, is_usual ? "%s127.0.0.1" : "%s127.0.0.1:%u", scheme,
             own_port);
    snprintf(by_name, sizeof by_name, is_usual ? "%slocalhost" : "%slocalhost:%u", scheme,
             own_port);
    return value && (same(value, by_number) || same(value, by_name));
}

/* What follows the token, or NULL. Its time does not tell how much of a guess was right. */
static const char *after_token(const char *token, const char *url)
{
    const size_t length = strlen(token);
    if (!length || strlen(url) < length + 2 || url[0] != '/' || url[length + 1] != '/')
        return NULL;
    int difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= url[i + 1] ^ token[i];
    return difference ? NULL : url + length + 2;
}

static bool is_let_in(const char *token, struct MHD_Connection *peer, const char *url)
{
    const char *origin = header_of(peer, "Origin");
    return names_this_server(header_of(peer, "Host"), "") &&
           (!origin || names_this_server(origin, "http://")) && after_token(token, url);
}

/* Other users can read a browser's command line, so it gets a ticket that is good only once. */
static enum MHD_Result lead_to_token(const server *self, struct MHD_Connection *peer)
{
    char page[256];
    snprintf(page, sizeof page, "<meta http-equiv=\"refresh\" content=\"0; url=/%s/\">",
             self->token);
    char *copy = strdup(page);
    return copy ? respond(peer, MHD_HTTP_OK, media[0].type, copy, strlen(copy)) : MHD_NO;
}

/* The page's files lie in one folder, and have plain names. */
static enum MHD_Result serve_page(const server *self, struct MHD_Connection *peer, const char *name)
{
    name = *name ? name : "index.html";
    char path[OS_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", self->page_folder, name);
    reply file = {0};
    if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-.")] || !append_file(&file, path)) {
        free(file.bytes);
        return turn_away(peer, MHD_HTTP_NOT_FOUND, "There is no such file.\n");
    }
    const char *ending = strrchr(name, '.'), *type = plain_text;
    for (size_t i = 0; ending && i < ORO_COUNT(media); i++)
        type = strcmp(ending, media[i].ending) == 0 ? media[i].type : type;
    return respond(peer, MHD_HTTP_OK, type, file.bytes, file.length);
}

static enum MHD_Result serve_call(const server *self, struct MHD_Connection *peer, const char *name,
                                  const reply *body)
{
    catch_crashes();
    reply answer;
    switch (answer_call(self, name, body, &answer)) {
    case CALL_ANSWERED:
        return respond(peer, MHD_HTTP_OK, "application/octet-stream", answer.bytes, answer.length);
    case CALL_UNKNOWN:
        return turn_away(peer, MHD_HTTP_NOT_FOUND, "There is no such call.\n");
    case CALL_MALFORMED:
        return turn_away(peer, MHD_HTTP_BAD_REQUEST, "A call starts with a line of JSON.\n");
    default:
        return MHD_NO;
    }
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *peer, const char *url,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_length, void **state)
{
    (void)version;
    const server *self = user;
    reply *body = *state;
    if (!body) {
        const char *declared = header_of(peer, "Content-Length");
        static atomic_flag is_redeemed = ATOMIC_FLAG_INIT;
        if (is_let_in(self->ticket, peer, url) && !atomic_flag_test_and_set(&is_redeemed))
            return lead_to_token(self, peer);
        if (!is_let_in(self->token, peer, url))
            return turn_away(peer, MHD_HTTP_FORBIDDEN,
                             "Open the address that \"orograph edit\" printed.\n");
        if (declared && strtoull(declared, NULL, 10) > LARGEST_REQUEST)
            return turn_away(peer, MHD_HTTP_CONTENT_TOO_LARGE,
                             "The editor takes graphs of up to 16 MiB.\n");
        *state = calloc(1, sizeof *body);
        return *state ? MHD_YES : MHD_NO;
    }
    if (*piece_length) {
        void *room = body->length + *piece_length <= LARGEST_REQUEST
                         ? extend_reply(body, *piece_length)
                         : NULL;
        if (room)
            memcpy(room, piece, *piece_length);
        *piece_length = 0;
        return room ? MHD_YES : MHD_NO;
    }
    if (strcmp(method, "POST") == 0)
        return serve_call(self, peer, after_token(self->token, url), body);
    if (strcmp(method, "GET") == 0)
        return serve_page(self, peer, after_token(self->token, url));
    return turn_away(peer, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET or POST.\n");
}

static void on_request_end(void *user, struct MHD_Connection *peer, void **state,
                           enum MHD_RequestTerminationCode why)
{
    (void)user, (void)peer, (void)why;
    reply *body = *state;
    if (body)
        free(body->bytes);
    free(body);
    *state = NULL;
}

uint16_t start_listening(const server *self, uint16_t port)
{
    struct sockaddr_in address = {.sin_family = AF_INET};
    const uint8_t big_endian_port[] = {(uint8_t)(port >> 8), (uint8_t)port};
    memcpy(&address.sin_port, big_endian_port, sizeof big_endian_port);
    memcpy(&address.sin_addr, loopback, sizeof loopback);
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, port, NULL, NULL, on_request,
        (void *)self, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_NOTIFY_COMPLETED, on_request_end,
        NULL, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_THREAD_STACK_SIZE,
        (size_t)STACK_SIZE, MHD_OPTION_END);
    own_port = daemon ? MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port : 0;
    return own_port;
}
