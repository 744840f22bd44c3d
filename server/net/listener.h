/* The listening socket, and the address at which others can reach it. We open it ourselves, because
 * libwebsockets neither says why binding failed nor always binds the address asked for. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "common/base/failure.h"

enum { LISTENER_HOST_BYTES = 64 };

/* Hosts are written as in a URL, with brackets round IPv6. */
typedef struct {
    int fd;
    int port;
    char public_host[LISTENER_HOST_BYTES]; /* for other machines */
    char local_host[LISTENER_HOST_BYTES];  /* for this one */
    char others[256]; /* this machine's other addresses, with their interfaces, for a person */
    bool private_to_machine;
} listener_t;

/* A NULL address is every interface; port 0 is any that is free. */
bool listener_open(listener_t *listener, const char *address, int port, failure_t *err);

#endif
