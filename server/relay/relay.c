#include "server/relay/relay.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/relay/outpost.h"

#define LISTENING_S (1.2 * WIRE_BEAT_S)

enum { MAX_ROOMS = 1000, MAX_ROOMS_IN_SPACE = 100 };

struct relay {
    station_t station;
    char subjects[RELAY_SUBJECTS][WIRE_MAX_SUBJECT];
    buffer_t outposts; /* outpost_t * */
    bool connected, has_heard_all;
    double connected_s;
};

static size_t count_of(const relay_t *relay)
{
    return BUFFER_COUNT(&relay->outposts, outpost_t *);
}

static outpost_t **outposts_of(const relay_t *relay)
{
    return BUFFER_ITEMS(&relay->outposts, outpost_t *);
}

relay_t *relay_create(const char *name, postbox_t postbox, size_t store_bytes)
{
    relay_t *relay = memory_alloc(1, sizeof *relay);
    relay->station = (station_t){.postbox = postbox, .store.limit = store_bytes};
    snprintf(relay->station.name, sizeof relay->station.name, "%s", name);
    snprintf(relay->subjects[0], WIRE_MAX_SUBJECT, WIRE_ROOT ".*.*.news");
    snprintf(relay->subjects[1], WIRE_MAX_SUBJECT, WIRE_ROOT ".*.*.to.%s", name);
    return relay;
}

void relay_destroy(relay_t *relay)
{
    for (size_t i = 0; i < count_of(relay); i++)
        outpost_destroy(outposts_of(relay)[i]);
    buffer_free(&relay->outposts);
    store_free(&relay->station.store);
    free(relay);
}

const char *relay_subject(const relay_t *relay, int index)
{
    return relay->subjects[index];
}

void relay_set_connected(relay_t *relay, bool connected, double now_s)
{
    if (connected != relay->connected) {
        relay->connected_s = now_s;
        relay->has_heard_all = false;
    }
    relay->connected = connected;
}

bool relay_has_heard_all(const relay_t *relay)
{
    return relay->has_heard_all;
}

/* Copies a subject's next word, and moves past it. Returns false unless it fits, and is made of
 * these letters. */
static bool take_word(const char **subject, const char *letters, char *out, size_t size)
{
    size_t length = strspn(*subject, letters);
    if (length == 0 || length >= size || (*subject)[length] != '.')
        return false;
    snprintf(out, size, "%.*s", (int)length, *subject);
    *subject += length + 1;
    return true;
}

bool relay_receive(relay_t *relay, const char *subject, const buffer_t *bytes, double now_s)
{
    char root[sizeof WIRE_ROOT];
    char space[WIRE_MAX_NAME];
    char code[PASS_CODE_LENGTH + 1];
    if (!take_word(&subject, WIRE_NAME_LETTERS, root, sizeof root) ||
        !take_word(&subject, WIRE_NAME_LETTERS, space, sizeof space) ||
        !take_word(&subject, PASS_CODE_LETTERS, code, sizeof code))
        return false;
    size_t in_space = 0;
    for (size_t i = 0; i < count_of(relay); i++) {
        outpost_t *outpost = outposts_of(relay)[i];
        if (strcmp(outpost_space(outpost), space) != 0)
            continue;
        if (strcmp(room_pass(outpost_room(outpost))->code, code) == 0)
            return outpost_receive(outpost, bytes, now_s);
        in_space++;
    }
    if (count_of(relay) == MAX_ROOMS || in_space == MAX_ROOMS_IN_SPACE)
        return false;
    outpost_t *outpost = outpost_create(&relay->station, space, code, now_s);
    *BUFFER_PUSH(&relay->outposts, outpost_t *) = outpost;
    return outpost_receive(outpost, bytes, now_s);
}

static answer_t find(void *context, const char *code, size_t length, room_t **room)
{
    const relay_t *relay = context;
    /* The length keeps the form and the health check from waiting. */
    bool may_come =
        !relay->has_heard_all && length >= PASS_CODE_LENGTH && !memchr(code, '.', length);
    answer_t best = may_come ? ANSWER_WAIT : ANSWER_NO;
    *room = NULL;
    for (size_t i = 0; i < count_of(relay) && best != ANSWER_YES; i++) {
        const outpost_t *outpost = outposts_of(relay)[i];
        if (outpost_status(outpost) != ANSWER_NO &&
            pass_is_code(room_pass(outpost_room(outpost)), code, length)) {
            best = outpost_status(outpost);
            *room = outpost_room(outpost);
        }
    }
    return best;
}

static double tick(void *context, double now_s)
{
    relay_t *relay = context;
    relay->has_heard_all = relay->connected && now_s >= relay->connected_s + LISTENING_S;
    double due_s = now_s + (relay->has_heard_all ? WIRE_BEAT_S : WIRE_BEAT_S / 10);
    outpost_t **outposts = outposts_of(relay);
    for (size_t i = count_of(relay); i-- > 0;) {
        due_s = maths_min(due_s, outpost_tick(outposts[i], now_s));
        if (outpost_is_abandoned(outposts[i], now_s)) {
            outpost_destroy(outposts[i]);
            outposts[i] = outposts[count_of(relay) - 1];
            buffer_truncate(&relay->outposts, relay->outposts.size - sizeof(outpost_t *));
        }
    }
    return due_s;
}

static bool is_healthy(void *context)
{
    return ((const relay_t *)context)->connected;
}

venue_t relay_venue(relay_t *relay)
{
    return (venue_t){relay, NULL, find, tick, is_healthy};
}
