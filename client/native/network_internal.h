/* What network.c (the thread and the WebSocket) and transfers.c (HTTP) share. */
#ifndef CLIENT_NATIVE_NETWORK_INTERNAL_H
#define CLIENT_NATIVE_NETWORK_INTERNAL_H

#include <libwebsockets.h>
#include <stdio.h>
#include <sys/queue.h>

#include "client/native/network.h"
#include "common/host/gzip.h"

/* A download that is silent for this long has failed, and the core asks for it again. */
enum { DOWNLOAD_STALL_S = 15 };

typedef enum { ORDER_CONNECT, ORDER_DISCONNECT, ORDER_SEND, ORDER_FETCH, ORDER_UPLOAD } order_t;

/* An order to the thread, or an event from it. An order that opens a connection stays with it,
 * gathers what arrives, and becomes its last event. */
typedef struct letter {
    order_t order;
    network_event_t event;
    char *target; /* under the link */
    struct lws *wsi;
    double reported_s; /* its progress */

    gzip_stream_t *gzip; /* of a download that comes compressed */
    gzip_status_t gzip_status;
    FILE *file; /* that is being uploaded */
    size_t file_size;
    const char *key;

    STAILQ_ENTRY(letter) link;
} letter_t;

/* Tells how far a transfer has come, unless it has just done so. */
void network_report_progress(network_t *network, letter_t *connection);

/* Sends a connection's last event, and frees it. */
void network_finish(network_t *network, letter_t *connection, network_event_kind_t kind);

/* Returns -1 to close the connection. */
int transfer_callback(network_t *network, letter_t *transfer, enum lws_callback_reasons reason,
                      void *in, size_t size);

#endif
