/* The command line: one table of flags and one of commands, which also feed help and completion. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "engine/engine.h"

typedef struct {
    string_list words;     /* the arguments that are no flags, after the command's name */
    string_list passed_on; /* the flags and values that a plan hands to each run */
    load_request load;
    run_options run;
    string_list plugin_folders;
    const char *output; /* -o, where it is not a run's folder */
    const char *isa, *stage, *shard, *format, *seeds;
    const char *depfile, *stamp, *manifest, *profile;
    int32_t shards;
    bool is_json, watches, is_quiet, is_verbose, wants_help;
} options;

/* Which commands take a flag. */
enum {
    FOR_ALL = 1,
    FOR_PLUGINS = 2,
    FOR_GRAPHS = 4,
    FOR_OUTPUTS = 8, /* commands that name a run's files */
    FOR_WORK = 16,   /* commands that compute, or plan to */
    FOR_CACHE = 32,
    FOR_RUN = 64,
    FOR_NODES = 128,
    FOR_PLAN = 256,
    FOR_REPORT = 512,
    FOR_PRUNING = 1024
};

typedef struct {
    const char *name;     /* with its dashes */
    const char *argument; /* as help shows it; NULL for a switch */
    uint32_t group;
    enum { FLAG_SWITCH, FLAG_TEXT, FLAG_LIST, FLAG_COUNT, FLAG_SIZE } kind;
    size_t offset; /* in options */
    const char *doc;
} flag;

typedef struct {
    const char *name;      /* one or two words */
    const char *arguments; /* as help shows them */
    size_t least_words, most_words;
    uint32_t groups;
    exit_status (*run)(options *given);
    const char *doc;
} command;

/* Both end with a NULL name. */
extern const flag flags[];
extern const command commands[];

/* Dies of bad usage. */
options parse_options(const command *chosen, char *const *arguments);

#endif
