/* The command line of `scenecast`. */
#ifndef SERVER_CLI_OPTIONS_H
#define SERVER_CLI_OPTIONS_H

#include "common/base/failure.h"
#include "server/relay/nats_settings.h"

typedef enum {
    ACTION_SERVE,
    ACTION_CHECK,
    ACTION_LINK,
    ACTION_REPLAY,
    ACTION_EXPORT,
    ACTION_RELAY,
    ACTION_HELP,
    ACTION_VERSION,
} cli_action_t;

/* Texts point into the arguments, and are NULL where not given. */
typedef struct {
    cli_action_t action;
    const char *scene;  /* or the recording */
    const char *folder; /* to export to */
    const char *bind, *state, *record;
    const char *public_url, *cert, *cert_key;
    nats_settings_t nats;
    char nats_urls[4096]; /* what `nats` points to, since a password is wiped from the arguments */
    int port, cache_mb;
    bool fresh, window, json, presenter, z_up;
} options_t;

extern const char options_help[];

bool options_parse(int count, char **arguments, options_t *options, failure_t *err);

#endif
