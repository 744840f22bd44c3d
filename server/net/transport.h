/* Serves rooms over HTTP and WebSocket, on one port. This folder alone knows libwebsockets. */
#ifndef SERVER_NET_TRANSPORT_H
#define SERVER_NET_TRANSPORT_H

#include "server/net/site.h"
#include "server/room/venue.h"

typedef struct transport transport_t;

/* Takes over the listening socket, and borrows the site. The server's time counts from `start_s` on
 * the monotonic clock.
 */
transport_t *transport_create(venue_t venue, const site_t *site, int listening_fd, double start_s,
                              failure_t *err);

/* Says goodbye to every viewer, waiting a moment at most. */
void transport_destroy(transport_t *transport);

/* Has the loop call `ready` while the descriptor is readable. The caller keeps the descriptor. */
typedef void ready_fn(void *context, double now_s);
void transport_watch(transport_t *transport, int fd, ready_fn *ready, void *context);

/* Whether any other machine has connected. */
bool transport_has_had_visitors(const transport_t *transport);

/* What a request was waiting for may have come. */
void transport_retry(transport_t *transport);

/* Waits for something to happen, and deals with it. */
void transport_serve(transport_t *transport);

/* Likewise, but waits no later than a time on the monotonic clock. */
void transport_serve_until(transport_t *transport, double until_s);

#endif
