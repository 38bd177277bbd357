/* orograph pin */
#include "cli/commands.h"

static void stop_at_warning(void *graph, const orograph_diagnostic *told)
{
    const orograph_observer console = console_observer();
    console.diagnostic(console.user, told);
    if (told->severity == OROGRAPH_WARNING)
        orograph_stop(graph);
}

void pin_command(options *given)
{
    catch_interruptions();
    orograph_graph *graph = open_session(given);
    if (given->is_strict) {
        orograph_observer strict = console_observer();
        strict.user = graph;
        strict.diagnostic = stop_at_warning;
        orograph_observe(graph, &strict);
    }
    const orograph_status status = orograph_pin(graph, given->words.items[1], NULL);
    heed_warnings(given, OROGRAPH_FAILED);
    require(status);
}
