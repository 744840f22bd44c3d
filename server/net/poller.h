/* Waits for descriptors on behalf of libwebsockets, whose own loop polls every socket whenever one
 * of them has news: with a crowd, that costs more than all the sending.
 *
 * The library does not tell what it is waiting for. For an open WebSocket that can be inferred, so
 * those are served one by one, and everything else is left to the library's own loop. */
#ifndef SERVER_NET_POLLER_H
#define SERVER_NET_POLLER_H

#include <libwebsockets.h>
#include <stdbool.h>

#include "common/base/buffer.h"

typedef struct {
    struct lws_context *context;
    int epoll;
    buffer_t writers, batch; /* struct pollfd: those for the next round, and for this one */
    bool wrote;              /* set by the owner when a writable callback ends well */
    double library_due_s;    /* when the library's own loop must next have a round */
} poller_t;

bool poller_init(poller_t *poller, struct lws_context *context);
void poller_free(poller_t *poller);

/* Follows a descriptor that the library has adopted, until it is closed. */
void poller_add(const poller_t *poller, int fd, bool is_connection);

/* Use this for a WebSocket, in place of lws_callback_on_writable(). */
void poller_want_write(poller_t *poller, struct lws *wsi);

/* Waits for something to happen, and has the library deal with it. */
void poller_serve(poller_t *poller, bool only_websockets, double now_s);

#endif
