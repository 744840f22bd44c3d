/* Serves a room over HTTP and WebSocket, on one port. This folder alone knows libwebsockets. */
#ifndef SERVER_NET_TRANSPORT_H
#define SERVER_NET_TRANSPORT_H

#include "server/net/site.h"
#include "server/room/room.h"

typedef struct transport transport_t;

/* Takes over the listening socket, and borrows the site. The server's time counts from `start_s` on
 * the monotonic clock.
 */
transport_t *transport_create(room_t *room, const site_t *site, int listening_fd, double start_s,
                              failure_t *err);

/* Says goodbye to every viewer, waiting a moment at most. */
void transport_destroy(transport_t *transport);

/* Has the loop call `ready` while the descriptor is readable. The caller keeps the descriptor. */
typedef void ready_fn(void *context, double now_s);
void transport_watch(transport_t *transport, int fd, ready_fn *ready, void *context);

/* Whether any other machine has connected. */
bool transport_has_had_visitors(const transport_t *transport);

/* Waits for something to happen, and deals with it. */
void transport_serve(transport_t *transport);

#endif
