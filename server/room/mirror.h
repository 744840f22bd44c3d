/* A copy of the shared state that serves viewers. It knows neither sockets nor where its changes
 * come from. Nobody has a queue: a subscriber is a revision number, and is sent either the latest
 * publication or, if it missed one, the present. */
#ifndef SERVER_ROOM_MIRROR_H
#define SERVER_ROOM_MIRROR_H

#include "server/room/change.h"

typedef enum { LANE_DISPLAY, LANE_AUDIENCE, LANE_COUNT } lane_t;

/* Start it as {.lane = ...}. */
typedef struct {
    lane_t lane;
    uint64_t revision;
    uint32_t ack; /* if not 0, the subscriber's own latest input, which it is yet to be told of */
} subscriber_t;

typedef struct mirror mirror_t;

mirror_t *mirror_create(void);
void mirror_destroy(mirror_t *mirror);

/* The first change must bring a show. */
void mirror_apply(mirror_t *mirror, const change_t *change);

/* What displays show while the audience is being invited. */
void mirror_set_invitation(mirror_t *mirror, const card_t *card);

/* The whole audience, wherever it is connected, which displays show with the invitation. */
void mirror_set_heads(mirror_t *mirror, size_t count);

/* The audience is updated less often as it grows. */
void mirror_set_audience(mirror_t *mirror, size_t count);

/* When the lane will next have news: INFINITY if nothing has changed. */
double mirror_due(const mirror_t *mirror, lane_t lane);

/* Call when it is due, then ask mirror_next() for each of the lane's subscribers. */
void mirror_publish(mirror_t *mirror, lane_t lane, double now_s);

/* The message that brings a subscriber up to date, or NULL. It lasts until the next call. */
const buffer_t *mirror_next(mirror_t *mirror, subscriber_t *subscriber);

const show_t *mirror_show(const mirror_t *mirror);
const lecture_t *mirror_lecture(const mirror_t *mirror);

/* The change that would bring an empty mirror up to date. It lasts until the next is applied. */
change_t mirror_whole(mirror_t *mirror, double now_s);

/* The pose at a time, and the channels' values. It lasts until the next call. */
const pose_t *mirror_evaluate(mirror_t *mirror, double now_s, double values[CHANNEL_MAX]);

#endif
