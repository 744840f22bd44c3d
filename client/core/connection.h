/* Keeps a connection to the server: says hello, probes its clock, notices silence, and retries. */
#ifndef CLIENT_CORE_CONNECTION_H
#define CLIENT_CORE_CONNECTION_H

#include <stdint.h>

#include "client/core/host.h"
#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/state/server_clock.h"

enum { CONNECTION_MAX_KEY = 64, CONNECTION_MAX_TILE = 16 };

/* On average, once the clock has settled. */
#define CONNECTION_PROBE_INTERVAL_S 5.0

typedef enum { LINK_WAITING, LINK_CONNECTING, LINK_GREETING, LINK_UP } link_phase_t;

typedef struct {
    link_phase_t phase;
    server_clock_t clock;
    double epoch; /* of the server whose clock that is */
    bool presenter;
    uint32_t id;
    char key[CONNECTION_MAX_KEY]; /* given, or earned by pairing */

    /* A display's, for the presenter's console. The owner sets these. */
    char tile[CONNECTION_MAX_TILE];
    double frames_per_s;
    bool watched; /* someone is looking at its figures, so it probes more often */

    const host_t *host;
    double round_trip_s;
    char pairing_token[CONNECTION_MAX_KEY];
    bool display;
    uint64_t random;
    double retry_s;
    double due_s;        /* of the next attempt, the next probe, or giving up */
    double probe_sent_s; /* NaN unless a probe is unanswered */
} connection_t;

/* `key` may be NULL. `seed` spreads a hall's retries and probes apart. */
void connection_init(connection_t *connection, const host_t *host, const char *key, bool display,
                     uint64_t seed);

/* Offers a pairing code, in place of a key, on the next hello. */
void connection_pair(connection_t *connection, const char *token);

void connection_opened(connection_t *connection, double now_s);
void connection_closed(connection_t *connection, double now_s);

/* Give it every message. */
void connection_receive(connection_t *connection, const json_t *message, double now_s);

/* After a sleep, neither the socket nor the clock can be trusted. */
void connection_wake(connection_t *connection, double now_s);

/* Does what is due, and returns when to call again. */
double connection_tick(connection_t *connection, double now_s);

void connection_send(const connection_t *connection, const buffer_t *message);

#endif
