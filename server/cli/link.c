#include <stdio.h>
#include <unistd.h>

#include "server/cli/actions.h"
#include "server/cli/terminal.h"

bool action_link(const options_t *options)
{
    pass_t pass;
    bool running;
    failure_t err;
    if (!pass_find(options->state, options->scene, &pass, &running, &err))
        return print_problem(&err);

    char link[LINK_BYTES];
    format_link(&pass, options->presenter, link);
    if (isatty(STDOUT_FILENO))
        print_qr_code(link);
    puts(link);
    if (!running)
        fputs("scenecast: its server is not running; this is the link that it last had\n", stderr);
    return true;
}
