/* What the viewer core asks of its shell. No call may call back into the core before it returns. */
#ifndef CLIENT_CORE_HOST_H
#define CLIENT_CORE_HOST_H

#include <stddef.h>

typedef struct {
    void *context;

    /* Opens the WebSocket, and later reports viewer_opened() or viewer_closed(). */
    void (*connect)(void *context);

    /* Abandons the socket without waiting. Nothing more from it may be reported. */
    void (*disconnect)(void *context);

    void (*send)(void *context, const char *text, size_t size);

    /* Downloads an asset, and later reports viewer_fetched() or viewer_fetch_failed(). A picture
     * stays with the shell, decoded, until it is forgotten. */
    void (*fetch)(void *context, const char *asset);
    void (*forget)(void *context, const char *asset);
} host_t;

#endif
