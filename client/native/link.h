/* A join link, as the server prints it or as a person types it. */
#ifndef CLIENT_NATIVE_LINK_H
#define CLIENT_NATIVE_LINK_H

#include "common/base/failure.h"

enum { LINK_MAX_BYTES = 1024 };

typedef struct {
    bool secure;
    char host[LINK_MAX_BYTES];      /* without brackets */
    char authority[LINK_MAX_BYTES]; /* host and port, as written */
    int port;
    char path[LINK_MAX_BYTES]; /* begins and ends with a slash */
    const char *authorities;   /* a file of certificates to trust, or NULL for the system's */
    char key[LINK_MAX_BYTES];  /* empty if it has none */
} link_t;

/* A message never quotes the key. */
bool link_parse(const char *text, link_t *link, failure_t *err);

#endif
