/* One use of a graph file while it is being loaded: its names and what they stand for. */
#ifndef GRAPH_SCOPE_H
#define GRAPH_SCOPE_H

#include "base/table.h"
#include "graph/graph.h"

#define PARAM_TYPES "float int bool string path choice"

/* Those that a <use> takes for itself, and so no parameter or input can be named for. */
#define USE_ATTRIBUTES "id graph seed mask like if repeat"

/* The result of an attribute, a parameter or an expression. */
typedef struct {
    const char *text; /* NULL for a number that has not been written out */
    bool is_number;
    double number;
    const char *folder; /* of the file in which the text was written */
} value;

typedef struct {
    const element *declared;
    const char *name;
    enum { PARAM_UNSEEN, PARAM_WORKING, PARAM_READY, PARAM_FAILED } state;
    bool is_given;
    value result;
    subject given_by;
} param;

/* What an id stands for: a node, a <use>, or what leads on to an edge: an <input>, an <output>, or
 * a filter that is switched off. */
typedef struct binding {
    const element *declared;
    const char *name;
    graph_node *node;
    struct scope *used;         /* the last turn, if it is repeated */
    LIST(struct scope *) turns; /* if it is repeated */
    bool is_off;
    string_list off_ports; /* the outputs that it would have had, as far as they are known */
    edge link;
    subject about; /* who wrote that edge */
    bool is_broken;
    enum { LINK_UNSEEN, LINK_WORKING, LINK_READY } state;
} binding;

typedef struct scope {
    struct loader *loader;
    struct scope *outer;
    const element *root;
    const char *file, *prefix;
    const place *used_from;
    uint64_t seed; /* of the <use>s around it */
    edge home;
    struct scope *previous_turn; /* whose first output is its first input; or NULL */
    table params, ids;
    LIST(param *) param_list;
    LIST(binding *) outputs;
} scope;

typedef struct loader {
    const load_request *request;
    graph *graph;
    scope *top;
    const element *world;
    grid_request world_request;
    bool has_world, world_failed;
    bool has_stray_setting;             /* then no node is what the caller meant */
    table documents;                    /* by resolved path */
    table made_up_ids;                  /* which two nodes on one line would share */
    LIST(binding *) aliases;            /* every <input> and <output> */
    int64_t expanded;                   /* nodes and <use>s so far */
    size_t used_bytes;                  /* of the sub-graphs so far, at each use after the first */
    size_t id_bytes;                    /* that <use>s have put in front of ids */
    bool is_too_large;                  /* one of those three is past its limit */
    size_t expanded_bytes;              /* of text that expressions took from parameters */
    oro_point world_size, world_center; /* as written, without the spacing's rounding */
    oro_grid survey_home;               /* in which the node that <world like> names is laid out */
    int64_t errors_before;              /* this graph was opened */
    int32_t param_depth;
    int64_t turn;             /* of the innermost repeat that is being expanded, or -1 */
    int64_t suggestions_left; /* comparisons; trying every id for every typo is quadratic */
} loader;

/* The subject of messages about an element, such as `perlin "hills"`. */
subject subject_of(const scope *in, const element *about);

/* Complains of each attribute that is not among the words of `allowed`, and of any child. */
void check_element(const scope *in, const element *about, const char *allowed);

/* Complains that an element has no such attribute. */
void complain_of_attribute(const subject *about, const suggestion *search);

/* Evaluates the {...} in an attribute and trims it. False after a complaint. */
bool expand(scope *in, const subject *about, const attribute *written, value *result);

/* The same by name. `result` gets a NULL text if the attribute is absent. */
bool expand_named(scope *in, const element *owner, const char *name, value *result);

/* Reports a parser's verdict on an attribute, and gives true if there was none. */
bool accept_value(const subject *about, const char *name, const char *fault);

void declare_params(scope *in);

/* Works a parameter out on first use. False if that fails. */
bool evaluate_param(scope *in, param *wanted);

/* A <param> as a row of a table, as it is written. */
oro_attr row_of_param(const element *from);

/* Takes out of a scope's file, with a note, what its nodes have ceased to take. */
void retire_attributes(const scope *in);

/* Parses a sub-graph's file, only once. NULL after a complaint. */
const element *load_document(loader *all, const char *path, const subject *wanted_by);

/* Registers an element under the attribute `key`, if it has that. */
binding *add_binding(scope *in, const element *from, const char *key, table *names);

/* Adds all that a scope's file holds. Returns the first <input>, or NULL. */
const binding *add_elements(scope *in, const element *use);

void add_use(scope *in, const element *from);
void add_requirement(scope *in, const element *from);

/* True, false or any number. */
const char *parse_condition(const char *typed, bool *holds);

/* Works out an element's `if`. After a complaint it is not on, but broken. */
bool is_switched_on(scope *in, binding *named);

/* Makes an id stand for the edge in the attribute `main_input`, or for nothing. */
void switch_off(scope *in, binding *named, const node_type *type, const char *main_input);

/* Of a filter, whose first output is a new version of it; or NULL. */
const char *main_input_of(const node_type *type);

const char *why_it_is_off(const binding *named);

/* Complains that the expanded graph is past a limit, and ends the expansion. */
void refuse_size(loader *all, place at, const char *limit);

/* Read <world> and the settings that override it, before and after its `like` is measured. */
void begin_world(scope *in, half_loaded *begun);
void finish_world(scope *in, const half_loaded *begun);

/* Keeps the node that <world like> names in its place, wherever the world is cut from it. */
void anchor_survey(const loader *all, graph_node *node);

/* Makes a node of an element. It is never NULL, but may be broken. */
graph_node *bind_node(scope *in, const element *from);

/* Makes a node of what the caller gives an <input> of the outermost file; or NULL if nothing. */
graph_node *bind_array(const scope *top, const binding *input);

/* Complains of each such array that no <input> took. */
void check_arrays(const scope *top);

/* Breaks a node, with a complaint, if the caller has switched its id off. */
void break_if_off(const loader *all, graph_node *node, const char *id);

/* Complains of attributes and children that a type does not have. */
void check_names_only(scope *in, const element *from, const node_type *type);

/* Makes a node that gives `result` under a mask and `base` elsewhere, for <use mask>. */
graph_node *bind_blend(const subject *about, const edge *base, const edge *result,
                       const edge *mask);

/* Makes a bound node or an expanded <use> give its outputs from a file, if it says so. */
void replace_if_pinned(scope *in, binding *named, const char *id);

/* In a graph that is in order. */
void mark_dormant_nodes(graph *loaded);

/* The names of the outputs of a node or a <use>. */
string_list ports_of(const binding *named);

/* Follows every edge to its node, checks types, and puts the nodes in order. */
void link_graph(loader *all);

#endif
