/* orograph check, inputs and outputs: what can be told without computing. */
#include "base/path.h"
#include "cli/commands.h"

exit_status check_command(options *given)
{
    open_engine(given);
    return EXIT_DONE;
}

exit_status inputs_command(options *given)
{
    const string_list inputs = engine_inputs(open_engine(given));
    text lines = {0};
    for (size_t i = 0; i < inputs.count; i++)
        text_add(&lines, "%s\n", inputs.items[i]);
    print_text(text_string(&lines));
    return EXIT_DONE;
}

exit_status outputs_command(options *given)
{
    engine *run = open_engine(given);
    engine_select(run, true);
    text lines = {0};
    for (size_t i = 0; i < run->outputs.count; i++)
        if (run->outputs.items[i]->is_ours)
            text_add(&lines, "%s\n",
                     path_join(run->options.out_folder, run->outputs.items[i]->name));
    print_text(text_string(&lines));
    return EXIT_DONE;
}
