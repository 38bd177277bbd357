/* orograph pin */
#include "cli/commands.h"

void pin_command(options *given)
{
    catch_interruptions();
    orograph_graph *graph = open_session(given);
    require(orograph_pin(graph, given->words.items[1], NULL));
}
