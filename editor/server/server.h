/* The editor's server. It keeps no document: each request brings the text that it is about. */
#ifndef EDITOR_SERVER_H
#define EDITOR_SERVER_H

#include "cli/library_json.h"
#include "os/program.h"

enum { LARGEST_REQUEST = 16 << 20, VERSION_DIGITS = 16 };

typedef struct {
    json_t *settings;
    const char *token;
    const char *ticket; /* leads to the token's address, once */
    const char *page_folder;
    const char *folder; /* absolute, without links; nothing outside it is saved */
    orograph_context *context;
    /* Or NULL. It lets a host without threads ask for progress, and stop a lane. */
    void (*while_computing)(void);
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

/* It runs in a frame, and may die. */
typedef void handler(const request *asked, reply *answer);

/* http.c. Gives the port, or 0 with errno. */
uint16_t start_listening(const server *self, uint16_t port);

/* calls.c. Only an answered call sets `answer`, whose bytes are then the whole reply, to be freed.
 */
typedef enum { CALL_ANSWERED, CALL_UNKNOWN, CALL_MALFORMED, CALL_OUT_OF_MEMORY } call_outcome;
call_outcome answer_call(const server *self, const char *name, const reply *body, reply *answer);

/* Its two halves, for a host that has calls of its own. NULL is an unknown call. */
handler *handler_named(const char *name);
call_outcome answer_with(const server *self, handler *chosen, const reply *body, reply *answer);

/* reply.c */

/* "" if there is no such text. */
const char *text_field(const json_t *object, const char *name);
double number_field(const json_t *object, const char *name);

/* The texts of an array, with NULL after them. */
const char *const *text_list(const json_t *array);

void refuse(reply *answer, const char *format, ...) ORO_PRINTF(2, 3);

/* Room for so many more bytes, until the next call. Refuses and gives NULL for want of memory. */
void *extend_reply(reply *answer, size_t count);

/* files.c */

/* Appends a regular file's bytes, or gives false with errno. */
bool append_file(reply *answer, const char *path);

/* The names of the graph files in a folder. */
json_t *graphs_in(const char *folder);

/* The length and the encoding of the file that was appended at `start`. */
json_t *describe_text(const reply *answer, size_t start);

/* The request's path without links; or dies if that may not be saved. */
const char *path_for_saving(const request *asked);
handler load_file, save_file, stamp_files, list_files;

/* drafts.c */

/* Appends the bytes of each of a file's drafts, and lists them. */
json_t *append_drafts(reply *answer, const char *real);

/* Those of the request's "tab" and "formerTab". */
void remove_drafts(const request *asked, const char *real, const char *spared);
handler save_draft;

/* imports.c */
handler store_piece;

/* expressions.c */
json_t *evaluate_all(orograph_graph *graph, const json_t *levels);
handler split_expressions;

/* catalog.c */

/* What the library gives of a context lasts only until the next call on it. */
extern pthread_mutex_t context_lock;
handler start_page;

/* lanes.c: a lane is a graph of the library's, on which the page's calls of one purpose take turns.
 * All share the context's results. */

typedef struct lane lane;

/* Stops the lane's older calls, waits for them, and sets the request's text and settings. Otherwise
 * refuses and gives NULL. Calls that name the same "turn" must bring the same graph, and run side
 * by side. Dying leaves the lane too. */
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

/* Each node's seconds, by id. */
json_t *json_of_times(orograph_graph *graph);
handler check_graph, build_graph, pin_node;

/* ports.c */
handler read_port;

/* geometry.c */
void pack_color(oro_color color, uint8_t into[4]);
void append_geometry(reply *answer, uint32_t type, const void *geometry, const oro_grid *grid);

/* main.c */
void catch_crashes(void);

#endif
