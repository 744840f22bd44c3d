/* The assets that this viewer has or wants, with their downloads and retries. */
#ifndef CLIENT_CORE_LIBRARY_H
#define CLIENT_CORE_LIBRARY_H

#include "client/core/host.h"
#include "common/state/protocol.h"

/* Start it as {.host = ...}. */
typedef struct {
    const host_t *host;
    buffer_t entries;
} library_t;

void library_free(library_t *library);

/* Returns the asset's bytes (none for a picture), or NULL and starts fetching it. They last until
 * the next call. A name that no asset could have is never fetched. */
const buffer_t *library_want(library_t *library, const char *name);

/* Together, these forget every asset that is not wanted between the two calls. */
void library_begin_sweep(library_t *library);
void library_end_sweep(library_t *library);

void library_fetched(library_t *library, const char *name, const void *bytes, size_t size);
void library_fetch_failed(library_t *library, const char *name, double now_s);

/* Retries what is due, and returns when to call again. */
double library_tick(library_t *library, double now_s);

#endif
