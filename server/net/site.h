/* How the server appears from outside: the address in its links, and any certificate. */
#ifndef SERVER_NET_SITE_H
#define SERVER_NET_SITE_H

#include "common/base/buffer.h"
#include "server/files/pass.h"
#include "server/net/listener.h"

typedef struct {
    const char *cert, *cert_key;          /* paths, or NULL for plain HTTP */
    char origin[PASS_ORIGIN_BYTES];       /* what comes before "/CODE/" in a link */
    char local_origin[PASS_ORIGIN_BYTES]; /* the same, for a program on this machine */
    char prefix[PASS_ORIGIN_BYTES];       /* the path in `origin`: "" or "/like/this" */
} site_t;

/* Any of the three texts may be NULL, and all are borrowed. */
bool site_init(site_t *site, const listener_t *listener, const char *public_url, const char *cert,
               const char *cert_key, failure_t *err);

/* A request's path without the prefix, which a proxy may or may not have taken off. */
const char *site_strip(const site_t *site, const char *path);

/* Whether a page from this origin may open a socket that was asked of this host. */
bool site_allows(const site_t *site, const char *origin, const char *host);

/* Appends the public address of a request's path and query. They arrive decoded, so each is cut
 * short at anything that would need escaping. */
void site_write_url(const site_t *site, const char *path, const char *query, buffer_t *out);

#endif
