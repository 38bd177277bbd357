#include "cli/options.h"

#include "base/literal.h"
#include "base/path.h"
#include "cli/console.h"

#include <ctype.h>
#include <stdlib.h>

#define AT(member) offsetof(options, member)

const flag flags[] = {
    {"-o", "DIR", FOR_OUTPUTS, FLAG_TEXT, AT(write.folder),
     "Folder for the outputs; it is created. Default: the current one."},
    {"-o", "FILE", FOR_REPORT, FLAG_TEXT, AT(output), "The file to write."},
    {"-o", "DIR", FOR_EDIT, FLAG_TEXT, AT(write.folder),
     "Folder for the outputs of Build. Default: \"out\" beside the graph."},
    {"--port", "N", FOR_EDIT, FLAG_TEXT, AT(port),
     "The port on 127.0.0.1, or 0 for any. Default: 7470 if that is free."},
    {"--no-browser", NULL, FOR_EDIT, FLAG_SWITCH, AT(opens_no_browser),
     "Only prints the editor's address."},
    {"-D", "NAME=VALUE", FOR_GRAPHS, FLAG_LIST, AT(defines), "Sets a parameter of the graph."},
    {"--seed", "N", FOR_GRAPHS, FLAG_TEXT, AT(seed), "Replaces the world's seed."},
    {"--samples", "N", FOR_GRAPHS, FLAG_TEXT, AT(samples),
     "Replaces the world's width in samples, and keeps its shape."},
    {"-I", "DIR", FOR_GRAPHS, FLAG_LIST, AT(includes),
     "Another folder in which to look for sub-graphs."},
    {"--plugin-path", "DIR", FOR_PLUGINS, FLAG_LIST, AT(plugin_folders),
     "Another folder of plugins."},
    {"--only", "ID", FOR_OUTPUTS, FLAG_LIST, AT(only), "Runs the named writers alone."},
    {"-j", "N", FOR_WORK, FLAG_COUNT, AT(threads),
     "Threads. Default: what make's jobserver grants, or all processors."},
    {"--isa", "baseline|avx2|avx512", FOR_WORK, FLAG_TEXT, AT(isa),
     "The widest instruction set to use."},
    {"--block", "N", FOR_WORK, FLAG_COUNT, AT(block), "Samples along a block's side."},
    {"--memory", "SIZE", FOR_WORK, FLAG_SIZE, AT(memory),
     "The budget, such as 512M or 8G. Default: 80% of what there is."},
    {"--strict", NULL, FOR_WORK, FLAG_SWITCH, AT(is_strict),
     "Fails on any warning, before a file is replaced."},
    {"--cache", "DIR", FOR_CACHE, FLAG_TEXT, AT(cache),
     "Keeps costly results in this folder for later runs."},
    {"--cache-size", "SIZE", FOR_CACHE | FOR_PRUNING, FLAG_SIZE, AT(cache_size),
     "The most that the cache may hold. Default: 4G."},
    {"--depfile", "FILE", FOR_RUN, FLAG_TEXT, AT(depfile),
     "Writes a Make rule with every graph, file and plugin used."},
    {"--stamp", "FILE", FOR_RUN, FLAG_TEXT, AT(stamp),
     "Touches this file last, when all has succeeded."},
    {"--manifest", "FILE", FOR_RUN, FLAG_TEXT, AT(manifest),
     "Writes each output's hash, grid and range as JSON."},
    {"--profile", "FILE", FOR_RUN, FLAG_TEXT, AT(profile), "Writes each node's time as JSON."},
    {"--stage", "shared", FOR_OUTPUTS, FLAG_TEXT, AT(stage),
     "Caches what all shards need, and writes the untiled outputs."},
    {"--shard", "I/N", FOR_OUTPUTS, FLAG_TEXT, AT(shard),
     "Writes part I of N of the tiles, counting from 1."},
    {"--watch", NULL, FOR_RUN, FLAG_SWITCH, AT(watches),
     "Runs again whenever a graph or an input is saved."},
    {"--json", NULL, FOR_JSON, FLAG_SWITCH, AT(is_json), "Prints JSON."},
    {"--format", "ninja|slurm", FOR_PLAN, FLAG_TEXT, AT(format), "What to print."},
    {"--shards", "N", FOR_PLAN, FLAG_COUNT, AT(shards), "How many jobs share the tiles."},
    {"--seeds", "A..B", FOR_REPORT, FLAG_TEXT, AT(seeds), "Adds a contact sheet of these seeds."},
    {"-q", NULL, FOR_ALL, FLAG_SWITCH, AT(is_quiet), "Prints errors only."},
    {"-v", NULL, FOR_ALL, FLAG_SWITCH, AT(is_verbose),
     "Says what is loaded, built, kept and cached."},
    {"--help", NULL, FOR_ALL, FLAG_SWITCH, AT(wants_help), "Shows a command's flags."},
    {0},
};

static int32_t parse_count(const char *name, const char *typed)
{
    static const oro_attr rules = {.role = ORO_ROLE_INT, .min = "1", .max = "1000000"};
    int64_t count = 0;
    const char *fault = parse_integer(typed, &rules, &count);
    if (fault)
        die(OROGRAPH_MISUSE, "%s needs a whole number from 1 to 1000000, not \"%s\"", name, typed);
    return (int32_t)count;
}

static uint64_t parse_size(const char *name, const char *typed)
{
    static const char prefixes[] = "KMGT";
    const size_t length = strspn(typed, "0123456789.");
    const char *unit = typed + length + (typed[length] == ' ');
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    double bytes = 0;
    const bool is_number =
        !parse_number(copy_bytes(typed, length), &(oro_attr){.role = ORO_ROLE_DOUBLE}, &bytes);
    unit += prefix != NULL;
    if (prefix)
        bytes *= (double)((uint64_t)1024 << 10 * (prefix - prefixes));
    if (!is_number || bytes >= 0x1p62 ||
        (*unit && !same_but_for_case(unit, "B") && !(prefix && same_but_for_case(unit, "iB"))))
        die(OROGRAPH_MISUSE, "%s needs a size like 512M or 8G, not \"%s\"", name, typed);
    return bytes < 1 ? 1 : (uint64_t)bytes; /* 0 would mean the default */
}

static void store_flag(options *given, const flag *known, const char *value)
{
    void *field = (char *)given + known->offset;
    if (value && (same(known->argument, "DIR") || same(known->argument, "FILE")))
        value = with_slashes(value);
    if (known->kind == FLAG_SWITCH)
        *(bool *)field = true;
    else if (!value || !*value)
        die(OROGRAPH_MISUSE, "%s needs a value: %s %s", known->name, known->name, known->argument);
    else if (known->kind == FLAG_TEXT)
        *(const char **)field = value;
    else if (known->kind == FLAG_LIST)
        APPEND(*(string_list *)field, value);
    else if (known->kind == FLAG_COUNT)
        *(int32_t *)field = parse_count(known->name, value);
    else
        *(uint64_t *)field = parse_size(known->name, value);
    if (known->group == FOR_PLAN)
        return;
    APPEND(given->passed_on, known->name);
    if (value)
        APPEND(given->passed_on, value);
}

/* Also takes -j4 and --seed=4, and then sets `value`. */
static const flag *find_flag(const command *chosen, const char *typed, const char **value)
{
    const bool is_long = typed[1] == '-';
    const size_t length = is_long ? strcspn(typed, "=") : 2;
    suggestion search = {same(typed, "-h") ? "--help" : copy_bytes(typed, length), NULL};
    *value = typed[length] ? typed + length + is_long : NULL;
    for (const flag *known = flags; known->name; known++) {
        if (!(known->group & (chosen->groups | FOR_ALL)))
            continue;
        if (same(known->name, search.typed) && (known->argument || !*value))
            return known;
        if (is_long)
            suggest(&search, known->name);
    }
    die(OROGRAPH_MISUSE, "%s has no flag %s%s", chosen->name, typed,
        did_you_mean(&search, format("; see \"orograph %s --help\"", chosen->name)));
}

static void apply_stage(options *given)
{
    orograph_write_options *run = &given->write;
    if (given->stage && !same(given->stage, "shared"))
        die(OROGRAPH_MISUSE, "--stage: the only stage is \"shared\"");
    if (given->stage && given->shard)
        die(OROGRAPH_MISUSE, "--stage and --shard are separate runs; give one of them");
    run->is_shared_stage = given->stage != NULL;
    if (!given->shard)
        return;
    const char *slash = strchr(given->shard, '/');
    if (slash) {
        run->shard =
            parse_count("--shard", copy_bytes(given->shard, (size_t)(slash - given->shard)));
        run->shards = parse_count("--shard", slash + 1);
    }
    if (!run->shards || run->shard > run->shards)
        die(OROGRAPH_MISUSE, "--shard needs I/N with I from 1 to N, not \"%s\"", given->shard);
}

static void check_options(const command *chosen, options *given)
{
    if (given->words.count < chosen->least_words)
        die(OROGRAPH_MISUSE, "an argument is missing: orograph %s %s", chosen->name,
            chosen->arguments);
    if (given->words.count > chosen->most_words)
        die(OROGRAPH_MISUSE, "\"%s\" is one argument too many for: orograph %s %s",
            given->words.items[chosen->most_words], chosen->name, chosen->arguments);
    for (size_t i = 0; i < given->defines.count; i++)
        if (!strchr(given->defines.items[i], '='))
            die(OROGRAPH_MISUSE, "-D needs NAME=VALUE, not \"%s\"", given->defines.items[i]);
    for (size_t i = 0; i < given->plugin_folders.count; i++)
        if (!is_folder(given->plugin_folders.items[i]))
            die(OROGRAPH_MISUSE, "--plugin-path: %s is no folder", given->plugin_folders.items[i]);
    if (given->block > 8192)
        die(OROGRAPH_MISUSE, "--block: the most is 8192");
    apply_stage(given);
    set_verbosity(given->is_quiet     ? (given->is_strict ? WARNINGS : QUIET)
                  : given->is_verbose ? VERBOSE
                                      : NORMAL);
}

options parse_options(const command *chosen, char *const *arguments)
{
    options given = {.write.size = sizeof given.write};
    for (bool flags_ended = false; *arguments; arguments++) {
        const char *typed = *arguments, *value;
        if (flags_ended || typed[0] != '-' || !typed[1]) {
            APPEND(given.words, with_slashes(typed));
        } else if (same(typed, "--")) {
            flags_ended = true;
        } else {
            const flag *known = find_flag(chosen, typed, &value);
            store_flag(&given, known, value || !known->argument ? value : *++arguments);
        }
    }
    if (!given.wants_help)
        check_options(chosen, &given);
    return given;
}
