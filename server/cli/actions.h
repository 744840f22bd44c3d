/* What `scenecast` can be asked to do. Each prints its own results and problems, and returns
 * whether it succeeded. */
#ifndef SERVER_CLI_ACTIONS_H
#define SERVER_CLI_ACTIONS_H

#include "server/cli/options.h"

bool action_serve(const options_t *options);
bool action_check(const options_t *options);
bool action_link(const options_t *options);
bool action_export(const options_t *options);
bool action_relay(const options_t *options);

#endif
