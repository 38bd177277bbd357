/* orograph nodes */
#include "cli/commands.h"

exit_status nodes_command(options *given)
{
    registry_start(&given->plugin_folders);
    const string_list names = node_type_names();
    for (size_t i = 0; i < names.count; i++)
        print_text(format("%s\n", names.items[i]));
    return EXIT_DONE;
}
