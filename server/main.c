#include <stdio.h>

#include "common/base/version.h"
#include "server/cli/actions.h"
#include "server/relay/bus.h"

enum { EXIT_USAGE = 2 };

int main(int count, char **arguments)
{
    bus_prepare_process();
    options_t options;
    failure_t err;
    if (!options_parse(count, arguments, &options, &err)) {
        fprintf(stderr, "scenecast: %s\nTry `scenecast --help`.\n", err.message);
        return EXIT_USAGE;
    }
    switch (options.action) {
    case ACTION_SERVE:
    case ACTION_REPLAY:
        return !action_serve(&options);
    case ACTION_CHECK:
        return !action_check(&options);
    case ACTION_LINK:
        return !action_link(&options);
    case ACTION_EXPORT:
        return !action_export(&options);
    case ACTION_RELAY:
        return !action_relay(&options);
    case ACTION_HELP:
        return fputs(options_help, stdout) == EOF;
    case ACTION_VERSION:
        return puts("scenecast " SCENECAST_VERSION) == EOF;
    }
    return EXIT_USAGE;
}
