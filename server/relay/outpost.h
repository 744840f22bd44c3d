/* One room at a relay: it follows its server's changes and clock, and speaks to it for its
 * sessions. */
#ifndef SERVER_RELAY_OUTPOST_H
#define SERVER_RELAY_OUTPOST_H

#include "server/relay/store.h"
#include "server/relay/wire.h"

typedef struct outpost outpost_t;

/* What a relay's outposts share. */
typedef struct {
    char name[WIRE_MAX_NAME]; /* of the relay */
    postbox_t postbox;
    store_t store;
} station_t;

outpost_t *outpost_create(station_t *station, const char *space, const char *code, double now_s);

/* Its room must be empty. */
void outpost_destroy(outpost_t *outpost);

const char *outpost_space(const outpost_t *outpost);
room_t *outpost_room(const outpost_t *outpost);

/* ANSWER_NO until its server has proved that the code is its own. */
answer_t outpost_status(const outpost_t *outpost);

/* Whether its server has been gone for so long that it should be destroyed. */
bool outpost_is_abandoned(const outpost_t *outpost, double now_s);

/* `now_s` is when it arrived. Returns whether a request that waits may now have its answer. */
bool outpost_receive(outpost_t *outpost, const buffer_t *bytes, double now_s);

/* Does what is due, for its room too, and returns when to call again. */
double outpost_tick(outpost_t *outpost, double now_s);

#endif
