/* Brings one room's assets from its server, a few pieces at a time and the smallest first, so that
 * a large model holds up neither a change nor a light one. */
#ifndef SERVER_RELAY_FETCHER_H
#define SERVER_RELAY_FETCHER_H

#include "server/relay/store.h"
#include "server/relay/wire.h"

/* Fill in the first three, and zero the rest. */
typedef struct {
    store_t *store;
    void (*ask)(void *context, const char *name, size_t offset);
    void *context;
    buffer_t fetches;
} fetcher_t;

/* Abandons what is on its way. It can be used again. */
void fetcher_free(fetcher_t *fetcher);

/* From the store, or else ANSWER_WAIT. `size` is 0 if it is not known. ANSWER_NO if it would not
 * fit there. */
answer_t fetcher_get(fetcher_t *fetcher, const char *name, size_t size, asset_t **asset,
                     double now_s);

/* Returns whether the piece was an asset's last. */
bool fetcher_take(fetcher_t *fetcher, wire_message_t piece, double now_s);

/* Asks again for what has been lost, and drops what nobody waits for any more. */
void fetcher_tick(fetcher_t *fetcher, double now_s);

#endif
