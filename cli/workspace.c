#include "cli/workspace.h"

#include "base/path.h"
#include "os/os.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

static char workspace[OS_PATH_SIZE];
static atomic_bool exists;

static bool remove_from(void *folder, const char *name)
{
    char path[OS_PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < (int)sizeof path &&
        !os_remove(path)) {
        os_list_folder(path, remove_from, path);
        os_remove(path);
    }
    return true;
}

void remove_workspace(void)
{
    if (!atomic_exchange(&exists, false))
        return;
    os_list_folder(workspace, remove_from, workspace);
    os_remove(workspace);
}

const char *make_workspace(const char *parent)
{
    snprintf(workspace, sizeof workspace, "%s/.orograph-work-%016" PRIx64, parent,
             os_unique_number());
    if (!make_folders(parent) || !os_make_folder(workspace))
        die(OROGRAPH_FAILED, "cannot write in %s: %s", parent, strerror(errno));
    exists = true;
    return workspace;
}
