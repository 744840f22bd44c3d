/* Which servers' certificates the native client accepts, and what it says of the others. */
#ifndef CLIENT_NATIVE_TRUST_H
#define CLIENT_NATIVE_TRUST_H

#include <openssl/ssl.h>

#include "client/native/link.h"

/* libwebsockets would carry on without the file, and then refuse every server. */
bool trust_check_authorities(const char *path, failure_t *err);

/* These two go together: for the context of a link's connections, and for each of them. */
void trust_set_up(SSL_CTX *context, const link_t *link);
int trust_flags(const link_t *link);

/* Why a verification failed, in lasting text. */
const char *trust_explain(const X509_STORE_CTX *verification);

#endif
