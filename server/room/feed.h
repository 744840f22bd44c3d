/* The stream of changes to one kind of screen. Changes that come faster than its rate are merged,
 * and each publication is encoded once, for everyone. */
#ifndef SERVER_ROOM_FEED_H
#define SERVER_ROOM_FEED_H

#include "common/base/buffer.h"
#include "common/state/lecture.h"
#include "common/state/state.h"

typedef struct {
    double interval_s, lead_s;
    bool rounds; /* drags may lose digits on the way, and are made exact when they rest */

    uint64_t revision; /* of `message`, which follows from the revision before it */
    buffer_t message;

    state_t pending; /* the latest courses; those marked changed are not yet published */
    double published[CHANNEL_MAX];
    bool inexact[CHANNEL_MAX];
    const spot_t *spot; /* if the laser has moved */
    bool waiting, only_moves, restart;
    double next_s;
} feed_t;

void feed_free(feed_t *feed);

/* Merges in the courses marked changed. */
void feed_add(feed_t *feed, const state_t *state);

/* Has the next publication say where the laser then is. The spot must last until it does. */
void feed_add_spot(feed_t *feed, const spot_t *spot);

/* Has the next publication be the whole state: for news that courses cannot carry. */
void feed_restart(feed_t *feed);

/* When there will be something to publish: INFINITY if nothing has changed. */
double feed_due(const feed_t *feed);

/* Call when it is due. Afterwards `revision` is higher: by more than one after a restart. */
void feed_publish(feed_t *feed, double now_s);

#endif
