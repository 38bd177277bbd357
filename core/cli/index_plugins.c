/* orograph plugin index */
#include "base/path.h"
#include "cli/commands.h"
#include "engine/staging.h"

exit_status index_command(options *given)
{
    const char *folder = given->words.items[0];
    if (!is_folder(folder))
        die(EXIT_USAGE, "%s is no folder", folder);
    text index = {0};
    text_add(&index, "%s", index_of_folder(folder));
    stage_text(path_join(folder, "index"), &index);
    commit_staged_files();
    return EXIT_DONE;
}
