/* Chooses the command, and prints help. */
#include "cli/commands.h"
#include "cli/jobserver.h"
#include "os/program.h"

#include <stdio.h>

enum {
    READS_GRAPH = FOR_PLUGINS | FOR_GRAPHS,
    LIKE_A_RUN = READS_GRAPH | FOR_OUTPUTS | FOR_WORK | FOR_CACHE
};

const command commands[] = {
    {"run", "GRAPH", 1, 1, LIKE_A_RUN | FOR_RUN, run_command, "Writes a graph's outputs."},
    {"edit", "[GRAPH]", 0, 1, READS_GRAPH | FOR_WORK | FOR_CACHE | FOR_EDIT, edit_command,
     "Opens the editor in a browser: the land in 3D, the nodes and the text."},
    {"check", "GRAPH", 1, 1, LIKE_A_RUN | FOR_JSON, check_command,
     "Reports every error, without computing."},
    {"pin", "GRAPH ID", 2, 2, READS_GRAPH | FOR_WORK | FOR_CACHE, pin_command,
     "Saves a node's outputs beside the graph, and has the node give those from now on."},
    {"inputs", "GRAPH", 1, 1, LIKE_A_RUN, inputs_command, "Lists the files that a run would read."},
    {"outputs", "GRAPH", 1, 1, LIKE_A_RUN, outputs_command,
     "Lists the files that a run would write."},
    {"nodes", "[NAME | FILE.xml]", 0, 1, READS_GRAPH | FOR_JSON, nodes_command,
     "Lists the nodes, or describes a node or a graph."},
    {"schema", "", 0, 0, FOR_PLUGINS, schema_command,
     "Prints an XSD of the installed nodes, for editors."},
    {"manual", "man|markdown|bash", 1, 1, FOR_PLUGINS, manual_command,
     "Prints the manual page, the node reference or bash completion."},
    {"report", "GRAPH", 1, 1, READS_GRAPH | FOR_WORK | FOR_REPORT, report_command,
     "Writes an HTML page with a picture of every node and of the result."},
    {"plan", "GRAPH", 1, 1, LIKE_A_RUN | FOR_PLAN, plan_command,
     "Prints a Ninja file or a Slurm script that runs a graph in shards."},
    {"cache info", "DIR", 1, 1, 0, cache_info_command, "Tells how much a cache holds."},
    {"cache prune", "DIR", 1, 1, FOR_PRUNING, cache_prune_command,
     "Removes the least recently used entries, down to --cache-size."},
    {"plugin new", "VENDOR.NAME", 1, 1, 0, new_plugin_command,
     "Makes a folder NAME with a working filter."},
    {"plugin check", "FILE" OS_MODULE_ENDING " [GRAPH...]", 1, SIZE_MAX, FOR_PLUGINS,
     check_plugin_command, "Runs a plugin's nodes, and the graphs, in search of faults."},
    {"plugin index", "DIR", 1, 1, 0, index_command,
     "Indexes a folder of plugins, so that a run opens only those it needs."},
    {0},
};

static const char *overview(void)
{
    text help = {0};
    text_add(&help, "orograph compiles terrain: a graph in XML goes in, and heightmaps, meshes and "
                    "pictures come out.\n\nUsage: orograph COMMAND [ARGUMENTS] [FLAGS]\n\n");
    for (const command *each = commands; each->name; each++)
        text_add(&help, "  %-32s %s\n", format("%s %s", each->name, each->arguments), each->doc);
    text_add(
        &help,
        "\n\"orograph COMMAND --help\" lists its flags, and \"orograph --version\" tells the "
        "version.\nExit status: 0 done, 1 failed while running, 2 bad usage, 3 invalid graph.\n");
    return help.bytes;
}

static const char *help_for(const command *chosen)
{
    text help = {0};
    text_add(&help, "Usage: orograph %s %s [FLAGS]\n%s\n\n", chosen->name, chosen->arguments,
             chosen->doc);
    for (const flag *each = flags; each->name; each++)
        if (each->group & (chosen->groups | FOR_ALL))
            text_add(&help, "  %-26s %s\n",
                     format("%s %s", each->name, each->argument ? each->argument : ""), each->doc);
    return help.bytes;
}

/* Also moves `words` past the command's name. */
static const command *find_command(char ***words)
{
    const char *one = (*words)[0], *two = (*words)[1] ? format("%s %s", one, (*words)[1]) : one;
    suggestion search = {one, NULL};
    string_list longer = {0};
    for (const command *each = commands; each->name; each++) {
        if (same(each->name, one) || same(each->name, two)) {
            *words += same(each->name, one) ? 1 : 2;
            return each;
        }
        suggest(&search, each->name);
        if (starts_with(each->name, format("%s ", one)))
            APPEND(longer, format("\"%s\"", each->name));
    }
    if (longer.count)
        die(OROGRAPH_MISUSE, "\"%s\" is no command; use %s", two, joined(&longer, "or"));
    die(OROGRAPH_MISUSE, "\"%s\" is no command%s", one,
        ends_with(one, ".xml") ? format("; did you mean \"orograph run %s\"?", one)
                               : did_you_mean(&search, "; see \"orograph --help\""));
}

static void run_program(void *arguments)
{
    char **words = (char **)arguments + 1;
    jobserver_connect();
    if (!*words) {
        fputs(overview(), stderr);
        give_up(OROGRAPH_MISUSE);
    }
    if (same(*words, "--help") || same(*words, "-h") || same(*words, "help")) {
        print_text(overview());
        return;
    }
    if (same(*words, "--version")) {
        print_text(
            format("orograph %s (graph format 2, plugin ABI %d)\n", orograph_version(), ORO_ABI));
        return;
    }
    const command *chosen = find_command(&words);
    options given = parse_options(chosen, words);
    given.arguments = arguments;
    if (given.wants_help)
        print_text(help_for(chosen));
    else
        chosen->run(&given);
}

int main(int count, char **arguments)
{
    (void)count;
    os_start_program();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    catch_crashes();
    const orograph_status status = attempt_command(run_program, arguments);
    close_session();
    return status;
}
