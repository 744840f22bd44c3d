#include "server/cli/window.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/host/file.h"
#include "server/cli/terminal.h"
#include "server/files/sibling.h"

/* The link goes through a pipe, which keeps the key out of process lists. */
static pid_t start(const site_t *site, pass_t pass, int output)
{
    char link[LINK_BYTES];
    memcpy(pass.origin, site->local_origin, sizeof pass.origin);
    format_link(&pass, true, link);

    int ends[2];
    pid_t window = 0;
    failure_t err = {"cannot open the window: no pipe to it"};
    if (pipe2(ends, O_CLOEXEC) == 0) {
        dprintf(ends[1], "%s\n", link);
        close(ends[1]);
        window = sibling_start(
            (const char *[]){"scenecast-view", "-", site->cert ? "--ca" : NULL, site->cert, NULL},
            (int[]){ends[0], output, -1}, &err);
        close(ends[0]);
    }
    return window > 0 ? window : print_problem(&err);
}

pid_t window_start(const site_t *site, const pass_t *pass, const char *folder, bool anyway)
{
    /* A window writes nothing to its standard output, so that can hold a lock for as long as it
     * lives. */
    char *path = path_join(folder, "window");
    if (anyway)
        unlink(path);
    int lock = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    pid_t window = 0;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fputs("The window from before is still open, and will reconnect.\n", stderr);
    else
        window = start(site, *pass, lock >= 0 ? lock : STDERR_FILENO);
    if (lock >= 0)
        close(lock);
    return window;
}
