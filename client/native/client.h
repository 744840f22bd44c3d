/* A viewer core joined to the network, with the pictures that it has fetched. It needs no window.
 */
#ifndef CLIENT_NATIVE_CLIENT_H
#define CLIENT_NATIVE_CLIENT_H

#include "client/core/viewer.h"
#include "client/native/drop.h"

typedef struct {
    viewer_t *viewer;
    network_t *network;   /* for the socket */
    network_t *transfers; /* a thread apart, so that a download never delays a change */
    drop_t drop;
    buffer_t pictures;
    double asleep_s;
    failure_t trouble; /* why the last attempt to connect failed; empty once one succeeds */
    bool distrusted;   /* that attempt failed on the server's certificate */
    bool wrong_link;   /* there is a server, and it has no such room */
} client_t;

/* The client must stay where it is until it is freed. It fills in the key and the seed. `notify` is
 * called on another thread when client_step() has work. */
bool client_init(client_t *client, const link_t *link, viewer_options_t options,
                 void (*notify)(void *context), void *context, failure_t *err);
void client_free(client_t *client);

/* Passes the network's news to the core, and returns when to call again, on the monotonic clock. */
double client_step(client_t *client);

/* The event that brought a picture, or NULL. */
network_event_t *client_picture(const client_t *client, const char *asset);

#endif
