/* The presenter's window that --window opens. */
#ifndef SERVER_CLI_WINDOW_H
#define SERVER_CLI_WINDOW_H

#include <sys/types.h>

#include "server/net/site.h"

/* Returns its process, or 0. `folder` is the room's. One that outlived a crashed server will come
 * back by itself, so no second is opened, unless `anyway`. It prints any problem. */
pid_t window_start(const site_t *site, const pass_t *pass, const char *folder, bool anyway);

#endif
