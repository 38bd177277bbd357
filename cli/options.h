/* The command line: one table of flags and one of commands, which also feed help and completion. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/text.h"

typedef struct {
    const char *const *arguments; /* all of the program's, for a child process */
    string_list words;            /* the arguments that are no flags, after the command's name */
    string_list passed_on;        /* the flags and values that a plan hands to each run */
    string_list defines, includes, plugin_folders, only;
    orograph_write_options write;
    const char *seed, *samples, *cache;
    const char *output; /* -o, where it is not a run's folder */
    const char *isa, *stage, *shard, *format, *seeds, *port;
    const char *depfile, *stamp, *manifest, *profile;
    uint64_t memory, cache_size;
    int32_t threads, block, shards;
    bool is_json, watches, is_quiet, is_strict, is_verbose, wants_help, opens_no_browser;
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
    FOR_JSON = 128,
    FOR_PLAN = 256,
    FOR_REPORT = 512,
    FOR_PRUNING = 1024,
    FOR_EDIT = 2048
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
    void (*run)(options *given);
    const char *doc;
} command;

/* Both end with a NULL name. */
extern const flag flags[];
extern const command commands[];

/* Dies of bad usage. */
options parse_options(const command *chosen, char *const *arguments);

#endif
