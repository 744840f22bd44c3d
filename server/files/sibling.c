#include "server/files/sibling.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/host/file.h"

pid_t sibling_start(const char *const *arguments, const int streams[3], failure_t *err)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *folder = path_folder(self ? self : "");
    char *program = path_format("%s/%s", folder, arguments[0]);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        if (streams[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);

    /* The server blocks the signals that it reads from a descriptor; its children must not. */
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t child;
    int problem =
        posix_spawn(&child, program, &actions, &attributes, (char *const *)arguments, environ);
    if (problem)
        failure_set(err, "cannot start %s: %s", program, strerror(problem));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    free(program);
    free(folder);
    free(self);
    return problem ? -1 : child;
}
