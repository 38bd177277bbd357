/* The editor's server. It keeps no document: each request brings the text that it is about. */
#ifndef EDITOR_SERVER_H
#define EDITOR_SERVER_H

#include "os/program.h"

#include <jansson.h>
#include <orograph/orograph.h>

enum { LARGEST_REQUEST = 16 << 20 };

typedef struct {
    json_t *settings;
    const char *token;
    const char *page_folder;
    const char *folder; /* absolute, without links; nothing outside it is saved */
    orograph_context *context;
    json_t *catalog;
} server;

/* A request's body is a line of JSON, and then the bytes of a graph. */
typedef struct {
    const server *to;
    const json_t *fields;
    const char *bytes;
    size_t length;
} request;

/* So is a reply's, with spaces that align what follows the line to four bytes. A failure has the
 * field "error". */
typedef struct {
    json_t *fields;
    char *bytes;
    size_t length;
} reply;

typedef void handler(const request *asked, reply *answer);

/* http.c. Gives the port, or 0 with errno. */
uint16_t start_listening(const server *self, uint16_t port);

/* calls.c. Only an answered call sets `answer`, whose bytes are then the whole reply, to be freed.
 */
typedef enum { CALL_ANSWERED, CALL_UNKNOWN, CALL_MALFORMED, CALL_OUT_OF_MEMORY } call_outcome;
call_outcome answer_call(const server *self, const char *name, const reply *body, reply *answer);

/* reply.c */

/* "" if there is no such text. */
const char *text_field(const json_t *object, const char *name);
double number_field(const json_t *object, const char *name);

/* NULL gives JSON's null. Bytes that are not UTF-8 become U+FFFD. */
json_t *json_of_text(const char *string);
void refuse(reply *answer, const char *format, ...) ORO_PRINTF(2, 3);

/* Room for so many more bytes, until the next call. Refuses and gives NULL for want of memory. */
void *extend_reply(reply *answer, size_t count);

/* files.c */

/* Appends a regular file's bytes, or gives false with errno. */
bool append_file(reply *answer, const char *path);

/* The names of the graph files in a folder. */
json_t *graphs_in(const char *folder);
handler load_file, save_file, save_draft, stamp_files;

/* catalog.c */

json_t *describe_catalog(orograph_context *context);

/* The table of a graph file as <use> would find it from a folder, or JSON's null. */
json_t *describe_sub_graph(const server *self, const char *name, const char *folder);
handler start_page;

/* lanes.c: a lane is a graph of the library's, on which the page's calls of one purpose take turns.
 * All share the context's results. */

typedef struct lane lane;

/* Stops the lane's older call, waits for it, and sets the request's text and settings. Otherwise
 * refuses and gives NULL. */
lane *enter_lane(const request *asked, reply *answer);
void leave_lane(lane *held);
orograph_graph *graph_of(const lane *held);

/* Whether a call on the lane went well. If not, the reply says why. */
bool succeeded(const lane *held, orograph_status status, reply *answer);

/* Removes the unfinished files of a process that is about to end. */
void abandon_lanes(void);
handler stop_lane, tell_progress;

/* outline.c */

json_t *json_of_grid(const oro_grid *grid);
json_t *json_of_diagnostics(orograph_graph *graph);

/* Each node's seconds, by id. */
json_t *json_of_times(orograph_graph *graph);
handler check_graph, build_graph;

/* ports.c */
handler read_port;

/* geometry.c */
void pack_color(oro_color color, uint8_t into[4]);
void append_geometry(reply *answer, uint32_t type, const void *geometry, const oro_grid *grid);

/* main.c */
void catch_crashes(void);

#endif
