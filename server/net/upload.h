/* Takes the body of one request into the dropbox. It knows nothing of the network library. */
#ifndef SERVER_NET_UPLOAD_H
#define SERVER_NET_UPLOAD_H

#include "server/files/dropbox.h"
#include "server/net/routes.h"

typedef enum {
    UPLOAD_ARRIVING,
    UPLOAD_IMPORTING, /* the answer waits for dropbox_take() */
    UPLOAD_ANSWERED,  /* in the response, perhaps before the whole body has come */
} upload_status_t;

/* All zeroes means that no file is arriving. */
typedef struct {
    dropbox_t *dropbox;
    size_t bytes_left;
    bool is_model, z_up;
} arrival_t;

/* `size` is the body's, or NULL if the request states none. */
upload_status_t upload_begin(arrival_t *arrival, dropbox_t *dropbox, upload_t kind,
                             const char *query, const size_t *size, response_t *response);

/* Call only while the file is arriving. */
upload_status_t upload_take(arrival_t *arrival, const char *piece, size_t size,
                            response_t *response);

/* Deletes a file that is still arriving, and its companions. */
void upload_abandon(arrival_t *arrival);

#endif
