#include "cli/workspace.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static const char *workspace;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    remove(path);
    return 0;
}

void remove_workspace(void)
{
    if (workspace)
        nftw(workspace, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    workspace = NULL;
}

const char *make_workspace(const char *parent)
{
    char *path = format("%s/.orograph-work-XXXXXX", parent);
    if (!make_folders(parent) || !mkdtemp(path))
        die(EXIT_FAILED, "cannot write in %s: %s", parent, strerror(errno));
    on_abort(remove_workspace);
    return workspace = path;
}

child start_child(void (*work)(void *context, int answers), void *context)
{
    int ends[2];
    fflush(NULL);
    const pid_t id = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (id < 0)
        die(EXIT_FAILED, "cannot start a process: %s", strerror(errno));
    close(ends[id == 0 ? 0 : 1]);
    if (id > 0)
        return (child){id, ends[0]};
    workspace = NULL;
    work(context, ends[1]);
    quit(EXIT_DONE);
}

const char *read_answers(child *running)
{
    text all = {0};
    char buffer[4096];
    for (ssize_t count; (count = read(running->answers, buffer, sizeof buffer)) > 0;)
        text_add_bytes(&all, buffer, (size_t)count);
    close(running->answers);
    return text_string(&all);
}

int wait_for_child(const child *running)
{
    int status = 0;
    while (waitpid(running->id, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

void send_answer(int answers, const char *line)
{
    dprintf(answers, "%s\n", line);
}
