#include "server/files/user_folder.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/host/file.h"

char *user_folder(const char *variable, const char *usual)
{
    const char *base = getenv(variable);
    if (base && base[0] == '/')
        return path_format("%s/scenecast", base);
    const char *home = getenv("HOME");
    const struct passwd *user = home && *home ? NULL : getpwuid(getuid());
    return path_format("%s/%s/scenecast", user ? user->pw_dir : home ? home : "", usual);
}

char *state_folder(const char *given)
{
    return given ? path_format("%s", given) : user_folder("XDG_STATE_HOME", ".local/state");
}
