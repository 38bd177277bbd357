/* The library's graphs, and how a newer request takes one from an older. */
#include "server.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct lane {
    const char *name;
    pthread_mutex_t turn;
    _Atomic(orograph_graph *) graph;
    _Atomic uint64_t newest; /* the ticket of the last request or stop */
    uint64_t ticket;         /* of the call under way */
    oro_cleanup leaving;
    json_t *setup; /* what the graph was opened with */
    char *text;
    size_t length;
    struct {
        char node[256]; /* empty while the lane rests */
        char file[OS_PATH_SIZE];
        double fraction;
    } progress;
};

#define LANE(its_name)                                                                             \
    {                                                                                              \
        .name = (its_name), .turn = PTHREAD_MUTEX_INITIALIZER                                      \
    }
static lane lanes[] = {LANE("check"),      LANE("coarse"), LANE("fine"), LANE("detail"),
                       LANE("thumbnails"), LANE("trial"),  LANE("build")};

/* Guards each lane's progress, and keeps its graph open while another thread stops it. */
static pthread_mutex_t watching = PTHREAD_MUTEX_INITIALIZER;

static lane *lane_named(const request *asked, reply *answer)
{
    for (size_t i = 0; i < ORO_COUNT(lanes); i++)
        if (strcmp(lanes[i].name, text_field(asked->fields, "lane")) == 0)
            return &lanes[i];
    refuse(answer, "there is no such lane");
    return NULL;
}

static uint64_t overtake(lane *busy)
{
    pthread_mutex_lock(&watching);
    const uint64_t ticket = ++busy->newest;
    if (busy->graph)
        orograph_stop(busy->graph);
    pthread_mutex_unlock(&watching);
    return ticket;
}

static void set_progress(lane *own, const char *node, double fraction)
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
    lane *own = progress->user;
    const double done = (double)(progress->number - 1) + progress->fraction;
    set_progress(own, progress->node, progress->total > 0 ? done / (double)progress->total : 0);
    return own->newest != own->ticket;
}

static orograph_status reopen(lane *own, const request *asked)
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
        status = orograph_set_off(graph, text_list(json_object_get(setup, "off")));
    own->setup = status == OROGRAPH_OK ? json_deep_copy(setup) : NULL;
    return status;
}

/* The same text is not set again, since the graph would then be loaded anew. */
static orograph_status set_up(lane *own, const request *asked)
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

static void release(void *held)
{
    set_progress(held, NULL, 0);
    pthread_mutex_unlock(&((lane *)held)->turn);
}

lane *enter_lane(const request *asked, reply *answer)
{
    lane *own = lane_named(asked, answer);
    if (!own)
        return NULL;
    const uint64_t ticket = overtake(own);
    pthread_mutex_lock(&own->turn);
    own->leaving = (oro_cleanup){release, own, NULL};
    defer(&own->leaving);
    own->ticket = ticket;
    if (succeeded(own, own->newest == ticket ? set_up(own, asked) : OROGRAPH_STOPPED, answer))
        return own;
    leave_lane(own);
    return NULL;
}

void leave_lane(lane *held)
{
    undo(&held->leaving);
}

orograph_graph *graph_of(const lane *held)
{
    return held->graph;
}

bool succeeded(const lane *held, orograph_status status, reply *answer)
{
    if (status == OROGRAPH_OK)
        return true;
    refuse(answer, status == OROGRAPH_STOPPED ? "stopped" : "the graph has errors");
    if (status == OROGRAPH_STOPPED)
        json_object_set_new(answer->fields, "isStopped", json_true());
    else if (held->graph)
        json_object_set_new(answer->fields, "diagnostics", json_of_diagnostics(held->graph));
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
    lane *busy = lane_named(asked, answer);
    if (busy)
        overtake(busy);
}

void tell_progress(const request *asked, reply *answer)
{
    const lane *busy = lane_named(asked, answer);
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
