/* What the transport's files share. */
#ifndef SERVER_NET_INTERNAL_H
#define SERVER_NET_INTERNAL_H

#include <libwebsockets.h>

#include "server/files/dropbox.h"
#include "server/net/door.h"
#include "server/net/poller.h"
#include "server/net/transport.h"

enum { MAX_WATCHES = 8, MAX_PATH_BYTES = 512 };

typedef struct {
    ready_fn *ready;
    void *context;
} watch_t;

struct transport {
    venue_t venue;
    const site_t *site;
    door_t door;
    struct lws_context *context;
    struct lws_vhost *vhost;
    poller_t poller;
    int listening_fd, timer_fd;
    double start_s, timer_due_s;
    watch_t watches[MAX_WATCHES];
    size_t watch_count;

    dropbox_t *dropbox;
    struct lws *uploader; /* whose model is being imported, if still connected */
    buffer_t waiting;     /* struct lws *: requests that have no answer yet */
    double retry_due_s;
    size_t round_bytes; /* of HTTP bodies written in this round of the loop */

    size_t adopted_count; /* watches and connections */
    size_t socket_count;  /* the connections that are open WebSockets */
    bool closing;
    buffer_t outgoing;
};

double transport_now(const transport_t *transport);

/* Whether a connection is plain HTTP, on a port that serves HTTPS. It must be served nothing. */
bool transport_is_exposed(const transport_t *transport, struct lws *wsi);

/* Writes once. Returns false if the connection is lost. */
bool transport_write(transport_t *transport, struct lws *wsi, const void *bytes, size_t size,
                     enum lws_write_protocol how);

/* Joins the arguments, which the library has split and decoded. Those that do not fit are lost. */
const char *http_query(struct lws *wsi, char *out, size_t size);

/* Shows the dropped model that has been imported, and answers whoever sent it. */
void http_on_import(void *context, double now_s);

/* Each handles its own callbacks, and returns -1 to close the connection. */
int http_callback(transport_t *transport, struct lws *wsi, enum lws_callback_reasons reason,
                  const char *in, size_t size);
int websocket_callback(transport_t *transport, struct lws *wsi, enum lws_callback_reasons reason,
                       const char *in, size_t size);

#endif
