/* The rooms that one port serves: a server's own, or all of a relay's. */
#ifndef SERVER_ROOM_VENUE_H
#define SERVER_ROOM_VENUE_H

#include "server/room/room.h"

typedef struct {
    void *context;
    room_t *host; /* the room that dropped models are for, or NULL */

    /* By a code as it was typed. It also gives a room that is ANSWER_OFFLINE. The pointer lasts
     * until the next tick, or for as long as the room has a session. */
    answer_t (*find)(void *context, const char *code, size_t length, room_t **room);

    /* Does what is due, and returns when to call again. */
    double (*tick)(void *context, double now_s);

    /* Whether it can hear from its rooms' servers. */
    bool (*is_healthy)(void *context);
} venue_t;

venue_t venue_of_room(room_t *room);

#endif
