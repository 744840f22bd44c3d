/* What a server says once it is listening. */
#ifndef SERVER_CLI_ANNOUNCE_H
#define SERVER_CLI_ANNOUNCE_H

#include "server/cli/options.h"
#include "server/net/site.h"

/* As JSON if the options ask for that. `recorded_s` is how long its recording is already. */
void announce_room(const options_t *options, const listener_t *listener, const site_t *site,
                   const pass_t *pass, const char *name, double recorded_s);

/* The commonest reason for a hall that cannot join, and one that nothing else reports. */
void announce_isolation(int port);

#endif
