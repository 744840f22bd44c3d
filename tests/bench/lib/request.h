/* Just enough of an HTTP client to fetch from our own server on loopback, keeping nothing.
 * Calls block. */
#ifndef TESTS_BENCH_LIB_REQUEST_H
#define TESTS_BENCH_LIB_REQUEST_H

#include <stddef.h>

#include "client/native/link.h"

/* One connection, kept alive from request to request. */
typedef struct {
    int fd;
    size_t missing;  /* of the present answer's body; 0 before its headers */
    size_t received; /* on this connection, headers included */
} request_t;

void request_open(request_t *request, const link_t *link);
void request_close(request_t *request);

/* Asks for a path relative to the link, gzipped. */
void request_get(const request_t *request, const link_t *link, const char *path);

/* Reads once from the socket, and returns whether the answer is whole. Anything but a 200 fails. */
bool request_read(request_t *request);

#endif
