/* The library's graphs, and how a newer request takes one from an older. */
#include "server.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    pthread_mutex_t gate; /* guards what follows, down to `length` */
    pthread_cond_t vacated;
    int32_t users;   /* the calls under way, which all have `ticket` */
    uint64_t ticket; /* it changes only while there are none */
    json_t *setup;   /* what the graph was opened with */
    char *text;
    size_t length;
    const server *owner;
    _Atomic(orograph_graph *) graph;
    _Atomic uint64_t newest; /* the ticket of the last request or stop */
    char turn[64];           /* that the last request named */
    struct {
        char node[256]; /* empty while the lane rests */
        char file[OS_PATH_SIZE];
        double fraction;
    } progress;
} lane_state;

/* One call's stay on a lane. */
struct lane {
    lane_state *state;
    oro_cleanup leaving;
};

#define LANE(its_name)                                                                             \
    {                                                                                              \
        .name = (its_name), .gate = PTHREAD_MUTEX_INITIALIZER, .vacated = PTHREAD_COND_INITIALIZER \
    }
static lane_state lanes[] = {LANE("check"), LANE("coarse"),     LANE("fine"),
                             LANE("trial"), LANE("thumbnails"), LANE("build")};

/* Guards each lane's progress and turn, and keeps its graph open while another thread stops it. */
static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;

static lane_state *lane_named(const request *asked, reply *answer)
{
    for (size_t i = 0; i < ORO_COUNT(lanes); i++)
        if (strcmp(lanes[i].name, text_field(asked->fields, "lane")) == 0)
            return &lanes[i];
    refuse(answer, "there is no such lane");
    return NULL;
}

/* Stops the calls under way, unless they are of the same named turn. Gives the caller's ticket. */
static uint64_t overtake(lane_state *busy, const char *turn)
{
    pthread_mutex_lock(&watching);
    if (!*turn || strcmp(turn, busy->turn) != 0) {
        snprintf(busy->turn, sizeof busy->turn, "%s", turn);
        busy->newest++;
        if (busy->graph)
            orograph_stop(busy->graph);
    }
    const uint64_t ticket = busy->newest;
    pthread_mutex_unlock(&watching);
    return ticket;
}

static void set_progress(lane_state *own, const char *node, double fraction)
{
    pthread_mutex_lock(&watching);
    snprintf(own->progress.node, sizeof own->progress.node, "%s", node ? node : "");
    snprintf(own->progress.file, sizeof own->progress.file, "%s", text_field(own->setup, "file"));
    own->progress.fraction = fraction;
    pthread_mutex_unlock(&watching);
}

/* A stop that came between two of a request's calls is seen here. */
static int32_t on_progress(const orograph_progress *progress)
{
    lane_state *own = progress->user;
    const double done = (double)(progress->number - 1) + progress->fraction;
    set_progress(own, progress->node, progress->total > 0 ? done / (double)progress->total : 0);
    if (own->owner->while_computing)
        own->owner->while_computing();
    return own->newest != own->ticket;
}

static orograph_status reopen(lane_state *own, const request *asked)
{
    const json_t *setup = json_object_get(asked->fields, "setup");
    orograph_graph *graph = orograph_graph_open(asked->to->context, text_field(setup, "file"));
    pthread_mutex_lock(&watching);
    orograph_graph *old = atomic_exchange(&own->graph, graph);
    pthread_mutex_unlock(&watching);
    orograph_graph_close(old);
    free(own->text);
    own->text = NULL;
    json_decref(own->setup);
    own->setup = NULL;
    if (!graph)
        return OROGRAPH_FAILED;
    orograph_observe(graph, &(orograph_observer){.size = sizeof(orograph_observer),
                                                 .user = own,
                                                 .progress = on_progress});
    orograph_status status =
        orograph_set_seed(graph, json_string_value(json_object_get(setup, "seed")));
    if (status == OROGRAPH_OK)
        status = orograph_set_samples(graph, json_string_value(json_object_get(setup, "samples")));
    json_t *defines = json_object_get(setup, "defines");
    for (void *each = json_object_iter(defines); each && status == OROGRAPH_OK;
         each = json_object_iter_next(defines, each))
        status = orograph_set_param(graph, json_object_iter_key(each),
                                    json_string_value(json_object_iter_value(each)));
    json_t *unsaved = json_object_get(setup, "subGraphs");
    for (void *each = json_object_iter(unsaved); each && status == OROGRAPH_OK;
         each = json_object_iter_next(unsaved, each))
        status = orograph_set_sub_graph(graph, json_object_iter_key(each),
                                        json_string_value(json_object_iter_value(each)), -1);
    if (status == OROGRAPH_OK)
        status = orograph_set_nodes_off(graph, text_list(json_object_get(setup, "off")));
    own->setup = status == OROGRAPH_OK ? json_deep_copy(setup) : NULL;
    return status;
}

/* The same text is not set again, since the graph would then be loaded anew. */
static orograph_status set_up(lane_state *own, const request *asked)
{
    const bool is_set_up = json_equal(own->setup, json_object_get(asked->fields, "setup"));
    orograph_status status = is_set_up ? OROGRAPH_OK : reopen(own, asked);
    if (status != OROGRAPH_OK || (own->text && own->length == asked->length &&
                                  memcmp(own->text, asked->bytes, asked->length) == 0))
        return status;
    free(own->text);
    status = orograph_set_text(own->graph, asked->bytes, (int64_t)asked->length);
    own->length = asked->length;
    own->text = status == OROGRAPH_OK ? malloc(asked->length + 1) : NULL;
    if (own->text)
        memcpy(own->text, asked->bytes, asked->length);
    return status;
}

static void release(void *state)
{
    lane_state *own = state;
    pthread_mutex_lock(&own->gate);
    if (--own->users == 0) {
        set_progress(own, NULL, 0);
        pthread_cond_broadcast(&own->vacated);
    }
    pthread_mutex_unlock(&own->gate);
}

/* Unless it fails, the caller is then one of the users. */
static orograph_status join(lane_state *own, const request *asked, reply *answer)
{
    const uint64_t ticket = overtake(own, text_field(asked->fields, "turn"));
    oro_cleanup locked;
    hold_lock(&own->gate, &locked);
    while (own->users && own->ticket != ticket && own->newest == ticket)
        pthread_cond_wait(&own->vacated, &own->gate);
    orograph_status status = own->newest == ticket ? OROGRAPH_OK : OROGRAPH_STOPPED;
    if (status == OROGRAPH_OK && !own->users) {
        own->ticket = ticket;
        own->owner = asked->to;
        status = set_up(own, asked);
    }
    own->users += succeeded(&(lane){.state = own}, status, answer);
    undo(&locked);
    return status;
}

lane *enter_lane(const request *asked, reply *answer)
{
    lane *held = NEW(lane);
    held->state = lane_named(asked, answer);
    if (!held->state || join(held->state, asked, answer) != OROGRAPH_OK)
        return NULL;
    held->leaving = (oro_cleanup){release, held->state, NULL};
    defer(&held->leaving);
    return held;
}

void leave_lane(lane *held)
{
    undo(&held->leaving);
}

orograph_graph *graph_of(const lane *held)
{
    return held->state->graph;
}

bool succeeded(const lane *held, orograph_status status, reply *answer)
{
    if (status == OROGRAPH_OK)
        return true;
    refuse(answer, status == OROGRAPH_STOPPED ? "stopped" : "the graph has errors");
    if (status == OROGRAPH_STOPPED)
        json_object_set_new(answer->fields, "isStopped", json_true());
    else if (graph_of(held))
        json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(graph_of(held)));
    return false;
}

void abandon_lanes(void)
{
    for (size_t i = 0; i < ORO_COUNT(lanes); i++)
        if (lanes[i].graph)
            orograph_abandon(lanes[i].graph);
}

void stop_lane(const request *asked, reply *answer)
{
    lane_state *busy = lane_named(asked, answer);
    if (busy)
        overtake(busy, "");
}

void tell_progress(const request *asked, reply *answer)
{
    const lane_state *busy = lane_named(asked, answer);
    if (!busy)
        return;
    oro_cleanup held;
    hold_lock(&watching, &held);
    json_object_update_new(answer->fields,
                           json_pack("{so so sf}", "node", json_of_text(busy->progress.node),
                                     "file", json_of_text(busy->progress.file), "fraction",
                                     busy->progress.fraction));
    undo(&held);
}
