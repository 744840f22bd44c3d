/* The native client's WebSocket and transfers. They run on a thread of their own, so that neither
 * a slow name lookup nor a slow frame delays the other, and clock probes are timed as they land. */
#ifndef CLIENT_NATIVE_NETWORK_H
#define CLIENT_NATIVE_NETWORK_H

#include "client/native/link.h"
#include "common/base/buffer.h"
#include "common/state/protocol.h"

typedef enum {
    NETWORK_OPENED,
    NETWORK_MESSAGE,
    NETWORK_CLOSED,  /* the bytes say why */
    NETWORK_FETCHED, /* a picture's bytes are its pixels: sRGB and opacity, from the top left */
    NETWORK_FETCH_FAILED,
    NETWORK_PROGRESS, /* of an upload, if it names no asset */
    NETWORK_UPLOADED, /* or not: the status and the bytes are the answer */
} network_event_kind_t;

typedef struct {
    network_event_kind_t kind;
    double at_s; /* on the monotonic clock */
    unsigned socket;
    unsigned status;      /* of the HTTP response, or 0 */
    const char *distrust; /* why the server's certificate was refused, if it was */
    char asset[PROTOCOL_ASSET_NAME];
    buffer_t bytes;
    size_t progress;   /* bytes */
    int width, height; /* of a picture; 0 if it is damaged, and its bytes then say so */
} network_event_t;

typedef struct network network_t;

/* `notify` is called on the network's thread when there are events to take. */
network_t *network_create(const link_t *link, void (*notify)(void *context), void *context,
                          failure_t *err);
void network_destroy(network_t *network);

/* These four are a host_t's. After a disconnect, the old socket's events are dropped. */
void network_connect(network_t *network);
void network_disconnect(network_t *network);
void network_send(network_t *network, const char *text, size_t size);
void network_fetch(network_t *network, const char *asset);

/* Posts a file to a route under the link, with its name and the link's key. */
bool network_upload(network_t *network, const char *route, const char *path, failure_t *err);

/* Returns false when there are no more. The event's bytes are the caller's to free. */
bool network_take(network_t *network, network_event_t *event);

#endif
