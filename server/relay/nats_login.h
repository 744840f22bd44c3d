/* From the command line's settings to the library's. */
#ifndef SERVER_RELAY_NATS_LOGIN_H
#define SERVER_RELAY_NATS_LOGIN_H

#include <nats/nats.h>

#include "server/relay/nats_settings.h"
#include "server/relay/wire.h"

/* Puts the settings into the options, and gives the space that this user's rooms are in. A message
 * never quotes a secret. */
bool nats_login(nats_settings_t settings, natsOptions *options, char space[WIRE_MAX_NAME],
                failure_t *err);

#endif
