/* A server and its relays in memory, each on a made-up clock of its own, joined by a bus that can
 * delay, lose and spoil messages. */
#ifndef TESTS_UNIT_CAMPUS_H
#define TESTS_UNIT_CAMPUS_H

#include <sys/queue.h>

#include "server/relay/relay.h"
#include "server/relay/uplink.h"
#include "tests/unit/unit.h"

#define CAMPUS_KEY "0123456789abcdef0123456789abcdef"

enum { CAMPUS_RELAYS = 2, CAMPUS_SERVER = CAMPUS_RELAYS, CAMPUS_MAX_GUESTS = 8 };

/* A relay, or the server. */
typedef struct {
    STAILQ_HEAD(, letter) inbox;
    double clock_offset_s;
    bool deaf;
    relay_t *relay; /* NULL while it is down */
} machine_t;

/* A client that keeps what it is told, and connects again whenever it can. */
typedef struct {
    int machine;
    const char *hello;
    session_t *session; /* or NULL */
    bool woken;
    uint32_t id; /* 0 until it is welcomed */
    present_t present;
    int welcomes, wakings;
} guest_t;

typedef struct {
    double delay_s, jitter_s; /* a message takes the delay, plus up to the jitter */
    double lost, spoilt;      /* shares of the messages */
    int fetch_count;

    pass_t pass;
    room_t *room; /* NULL while the server is down */
    uplink_t *uplink;
    machine_t machines[CAMPUS_RELAYS + 1];
    guest_t guests[CAMPUS_MAX_GUESTS];
    size_t guest_count;
    uint32_t starts;
    double now_s;
    dice_t dice;
} campus_t;

/* Everything is started, and the server shows the lesson "table". */
campus_t *campus_create(uint64_t seed);
void campus_destroy(campus_t *campus);

/* One that is killed says nothing. One that starts has a clock that begins again. */
void campus_start(campus_t *campus, int machine);
void campus_stop(campus_t *campus, int machine, bool killed);

/* Lets time pass, in steps of this length. */
void campus_run(campus_t *campus, double seconds, double step_s);

double campus_time(const campus_t *campus, int machine);
answer_t campus_find(const campus_t *campus, int machine, room_t **room);

/* In these, ' stands for ". A guest who is not connected says nothing. */
guest_t *campus_add_guest(campus_t *campus, int machine, const char *hello);
void campus_say(campus_t *campus, guest_t *guest, const char *message);
void campus_leave(campus_t *campus, guest_t *guest);

#endif
