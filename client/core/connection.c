#include "client/core/connection.h"

#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/state/protocol.h"

#define FIRST_RETRY_S 0.1
#define LONGEST_RETRY_S 0.4 /* with its jitter and a handshake, still under a second */
#define CONNECT_TIMEOUT_S 8.0
#define SILENCE_TIMEOUT_S 4.0
#define WAKING_TIMEOUT_S 1.5
#define WATCHED_INTERVAL_S 0.7
/* Probes in a burst are spread out, so that they do not all meet the same passing delay. */
#define BURST_INTERVAL_S 0.004

void connection_init(connection_t *connection, const host_t *host, const char *key, bool display,
                     uint64_t seed)
{
    *connection = (connection_t){
        .host = host,
        .epoch = NAN,
        .random = seed,
        .retry_s = FIRST_RETRY_S,
        .due_s = -INFINITY,
        .probe_sent_s = NAN,
    };
    connection->display = display;
    if (key)
        memcpy(connection->key, key, strnlen(key, CONNECTION_MAX_KEY - 1));
}

void connection_pair(connection_t *connection, const char *token)
{
    memcpy(connection->pairing_token, token, strnlen(token, CONNECTION_MAX_KEY - 1));
}

static double jittered(connection_t *connection, double interval_s)
{
    return interval_s * (0.5 + maths_random(connection->random++));
}

void connection_send(const connection_t *connection, const buffer_t *message)
{
    connection->host->send(connection->host->context, message->data, message->size);
}

static void probe(connection_t *connection, double now_s)
{
    buffer_t ping = {0};
    json_begin_message(&ping, "ping");
    if (connection->display && !server_clock_is_settling(&connection->clock)) {
        json_put_rounded(&ping, "fps", connection->frames_per_s, 2);
        json_put_rounded(&ping, "rtt", 1000 * connection->round_trip_s, 2);
        json_put_rounded(&ping, "error", 1000 * server_clock_error(&connection->clock), 2);
    }
    json_end_object(&ping);
    connection->probe_sent_s = now_s;
    connection->due_s = now_s + SILENCE_TIMEOUT_S;
    connection_send(connection, &ping);
    buffer_free(&ping);
}

void connection_opened(connection_t *connection, double now_s)
{
    connection->phase = LINK_GREETING;
    buffer_t hello = {0};
    json_begin_message(&hello, "hello");
    json_put_number(&hello, "protocol", PROTOCOL_VERSION);
    if (connection->key[0])
        json_put_string(&hello, "key", connection->key);
    else if (connection->pairing_token[0])
        json_put_string(&hello, "pair", connection->pairing_token);
    if (connection->display)
        json_put_bool(&hello, "display", true);
    if (connection->tile[0])
        json_put_string(&hello, "tile", connection->tile);
    json_end_object(&hello);
    connection_send(connection, &hello);
    buffer_free(&hello);
    probe(connection, now_s);
}

void connection_closed(connection_t *connection, double now_s)
{
    connection->phase = LINK_WAITING;
    connection->probe_sent_s = NAN;
    connection->due_s = now_s + jittered(connection, connection->retry_s);
    connection->retry_s = maths_min(2 * connection->retry_s, LONGEST_RETRY_S);
}

static void welcome(connection_t *connection, const json_t *message)
{
    double epoch = json_number(json_get(message, "epoch"));
    if (epoch != connection->epoch)
        connection->clock = (server_clock_t){0};
    server_clock_doubt(&connection->clock);
    connection->epoch = epoch;
    connection->presenter = json_is_text(json_get(message, "role"), "presenter");
    double id = json_number(json_get(message, "id"));
    connection->id = id >= 1 && id <= UINT32_MAX ? (uint32_t)id : 0;
    connection->pairing_token[0] = '\0';
    if (json_get(message, "key"))
        json_copy_text(json_get(message, "key"), connection->key, sizeof connection->key);
    connection->phase = LINK_UP;
    connection->retry_s = FIRST_RETRY_S;
}

void connection_receive(connection_t *connection, const json_t *message, double now_s)
{
    const json_t *type = json_get(message, "type");
    if (json_is_text(type, "welcome"))
        welcome(connection, message);
    if (json_is_text(type, "slept"))
        connection_wake(connection, now_s);
    if (isnan(connection->probe_sent_s))
        return;

    double server_s = json_number(json_get(message, "now"));
    if (!json_is_text(type, "pong") || !isfinite(server_s)) {
        connection->due_s = now_s + SILENCE_TIMEOUT_S; /* slow, but not silent */
        return;
    }
    server_clock_sample(&connection->clock, connection->probe_sent_s, server_s, now_s);
    connection->round_trip_s = now_s - connection->probe_sent_s;
    connection->probe_sent_s = NAN;
    /* A display's first figures follow its burst closely. */
    bool soon = connection->watched ||
                (connection->display && connection->clock.samples == SERVER_CLOCK_BURST);
    double interval_s = server_clock_is_settling(&connection->clock) ? BURST_INTERVAL_S
                        : soon                                       ? WATCHED_INTERVAL_S
                                                                     : CONNECTION_PROBE_INTERVAL_S;
    connection->due_s = now_s + jittered(connection, interval_s);
}

void connection_wake(connection_t *connection, double now_s)
{
    server_clock_doubt(&connection->clock);
    if (connection->phase == LINK_UP && isnan(connection->probe_sent_s))
        probe(connection, now_s);
    /* A socket that died in a locked phone still looks open, and its owner is waiting. */
    connection->due_s = connection->phase == LINK_WAITING ? now_s : now_s + WAKING_TIMEOUT_S;
}

double connection_tick(connection_t *connection, double now_s)
{
    const host_t *host = connection->host;
    if (now_s < connection->due_s)
        return connection->due_s;

    if (connection->phase == LINK_WAITING) {
        connection->phase = LINK_CONNECTING;
        connection->due_s = now_s + CONNECT_TIMEOUT_S;
        host->connect(host->context);
    } else if (connection->phase == LINK_UP && isnan(connection->probe_sent_s)) {
        probe(connection, now_s);
    } else {
        host->disconnect(host->context);
        connection->retry_s = FIRST_RETRY_S; /* the silence was wait enough */
        connection_closed(connection, now_s);
    }
    return connection->due_s;
}
