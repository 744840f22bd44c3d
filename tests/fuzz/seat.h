/* One socket to a room. All zeroes is closed. */
#ifndef TESTS_FUZZ_SEAT_H
#define TESTS_FUZZ_SEAT_H

#include "server/room/room.h"

typedef struct {
    session_t *session;
    bool woken;
    buffer_t *transcript; /* if set, it gains a line for each message that is read */
} seat_t;

void seat_open(seat_t *seat, room_t *room);
void seat_close(seat_t *seat, double now_s);

/* Takes one output, if it has been woken. Returns the message, checked and parsed, or NULL. */
json_t *seat_read(seat_t *seat, double now_s);

#endif
