/* What each URL under the join link answers. It knows nothing of the network library. */
#ifndef SERVER_NET_ROUTES_H
#define SERVER_NET_ROUTES_H

#include "common/host/gzip.h"
#include "server/room/venue.h"

/* A header that was not sent is "". */
typedef struct {
    const char *method;
    const char *path;
    const char *prefix; /* that came before it in the address bar */
    const char *query;
    const char *authorization, *if_none_match;
    bool accepts_gzip;
    const buffer_t *body; /* NULL if it had no stated length, or too great a one */
    double begun_s;
    post_t post; /* route()'s, from one call to the next */
} request_t;

typedef struct {
    buffer_t head; /* the status line and headers */
    const char *body;
    size_t size;

    gzip_stream_t *expander; /* the body is gzipped, for a client that cannot take it so */
    buffer_t own_body;
    asset_t *asset;
    bool not_modified;
} response_t;

/* The room that a path is under, and what follows its code. */
answer_t route_find(const venue_t *venue, const char *path, room_t **room, const char **inside);

/* Returns false, with no response, if it must be asked again later. */
bool route(const venue_t *venue, request_t *request, double now_s, response_t *response);

typedef enum { UPLOAD_NONE, UPLOAD_COMPANION, UPLOAD_MODEL } upload_t;

/* Whether a request brings a file, with the presenter's key. Such a one is not for route(). */
upload_t route_upload(const venue_t *venue, const request_t *request);

/* Answers an upload: with the problem if there is one, or else with any show's warnings. */
void route_uploaded(const show_t *show, const failure_t *problem, response_t *response);

/* Call once before sending. After the `last` response, the caller closes the connection. */
void response_end_head(response_t *response, bool last);

void response_free(response_t *response);

#endif
