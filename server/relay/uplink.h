/* The server's end: it publishes each change once, and answers what relays ask. It does nothing for
 * a viewer who only watches. */
#ifndef SERVER_RELAY_UPLINK_H
#define SERVER_RELAY_UPLINK_H

#include "server/relay/wire.h"

typedef struct uplink uplink_t;

/* It taps the room, whose ticks then drive it. Fails if the room's code is not its key's. */
uplink_t *uplink_create(room_t *room, const char *space, postbox_t postbox, double now_s,
                        failure_t *err);

/* Tells the relays. Call just before the room is destroyed. */
void uplink_destroy(uplink_t *uplink, double now_s);

/* What to subscribe to. */
const char *uplink_subject(const uplink_t *uplink);

void uplink_receive(uplink_t *uplink, const buffer_t *bytes, double now_s);

/* Says that it is here, without waiting for the next beat. */
void uplink_beat(uplink_t *uplink, double now_s);

#endif
