/* The assets that this viewer has or wants: their downloads, retries and decoding. */
#ifndef CLIENT_CORE_LIBRARY_H
#define CLIENT_CORE_LIBRARY_H

#include "client/core/host.h"
#include "common/scene/geometry.h"
#include "common/state/protocol.h"

typedef enum { ASSET_FETCHING, ASSET_DECODING, ASSET_READY, ASSET_DAMAGED } asset_phase_t;

/* It stays where it is until a sweep forgets it. */
typedef struct holding {
    char name[PROTOCOL_ASSET_NAME];
    asset_phase_t phase;
    size_t received;     /* bytes so far, as expanded */
    buffer_t bytes;      /* a scene's */
    geometry_t geometry; /* a model's */

    bool wanted;
    double retry_s;
    struct holding *next;
} holding_t;

/* Start it as {.host = ...}. */
typedef struct {
    const host_t *host;
    holding_t *first;
} library_t;

void library_free(library_t *library);

/* NULL unless it has been wanted. */
holding_t *library_find(const library_t *library, const char *name);

/* Starts fetching an asset, if need be. One with a name that no asset could have is damaged. */
const holding_t *library_want(library_t *library, const char *name);

/* The second forgets every asset that nobody has wanted since the first. */
void library_begin_sweep(library_t *library);
void library_end_sweep(library_t *library);

/* A shell keeps the pictures that it can decode, so one that comes with any bytes is damaged. */
void library_fetched(library_t *library, const char *name, const void *bytes, size_t size);
void library_fetch_failed(library_t *library, const char *name, double now_s);

/* Retries what is due and decodes for a millisecond or two. Returns when to call again. */
double library_tick(library_t *library, double now_s);

#endif
