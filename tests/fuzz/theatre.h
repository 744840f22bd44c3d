/* A real room with a few sockets, on a made-up clock. It checks all that the room writes, and a
 * spectator draws what the presenter is sent. */
#ifndef TESTS_FUZZ_THEATRE_H
#define TESTS_FUZZ_THEATRE_H

#include "server/relay/uplink.h"
#include "server/room/keeper.h"
#include "tests/fuzz/seat.h"
#include "tests/fuzz/spectator.h"

#define THEATRE_KEY "0123456789abcdef0123456789abcdef"

/* A presenter, a display, a viewer, and a newcomer who has not said hello. */
#define THEATRE_SEATS "pdvn"

typedef struct {
    room_t *room;
    double now_s;
    seat_t seats[sizeof THEATRE_SEATS - 1];
    spectator_t spectator;
    unsigned changes;

    /* If set, these are stopped at the close. */
    keeper_t *keeper;
    uplink_t *uplink;
} theatre_t;

/* Takes over the show. Nobody is seated until the first play. */
void theatre_open(theatre_t *theatre, show_t *show);

void theatre_check_report(room_t *room, double now_s);

/* Checks the report, and draws a last frame. */
void theatre_close(theatre_t *theatre);

/* Each line begins with a letter:
 *   a seat's   the rest is a message on its socket
 *   h          the rest is posted with the key
 *   x          closes the socket of the seat that follows, which then comes back
 *   w          waits, for longer the higher the digit that follows, and draws
 *   r          reloads the sample scene */
void theatre_play(theatre_t *theatre, char *lines);

/* Likewise, with ' for ". */
void theatre_play_text(theatre_t *theatre, const char *text);

/* Visits the first cues, and shows every teaching view of the first nodes. */
void theatre_tour(theatre_t *theatre);

#endif
