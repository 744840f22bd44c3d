/* Where NATS is, and who we are there. */
#ifndef SERVER_RELAY_NATS_SETTINGS_H
#define SERVER_RELAY_NATS_SETTINGS_H

#include <stdbool.h>

/* Texts are NULL where they were not given. */
typedef struct {
    const char *urls; /* parted by commas */
    const char *credentials, *authorities, *space;
    bool in_every_space; /* as a relay is */
} nats_settings_t;

#endif
