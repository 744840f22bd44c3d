#include "server/relay/uplink.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "server/files/deed.h"

enum { MAX_STAND_INS = 50000 };

typedef struct stand_in {
    uplink_t *uplink;
    session_t *session;
    uint32_t id;
    bool woken;
    LIST_ENTRY(stand_in) in_relay, in_woken;
} stand_in_t;

/* Its index is its block of ids, which it keeps for the epoch. */
typedef struct {
    char name[WIRE_MAX_NAME];
    bool alive;
    double heard_s;
    line_t line;
    census_t census;
    LIST_HEAD(, stand_in) stand_ins;
} known_relay_t;

struct uplink {
    room_t *room;
    postbox_t postbox;
    char stem[WIRE_MAX_SUBJECT - WIRE_MAX_NAME - sizeof ".to."];
    char subject[WIRE_MAX_SUBJECT];
    char deed[DEED_TEXT];

    present_t present;
    uint32_t sequence, last_line;
    double beat_s;
    known_relay_t relays[ID_BLOCKS]; /* the first is not used */
    LIST_HEAD(, stand_in) woken;
    size_t stand_in_count;
    buffer_t message;
};

/* A NULL relay is all of them. */
static void send_to(uplink_t *uplink, const known_relay_t *relay, const char *tail, size_t size)
{
    char subject[WIRE_MAX_SUBJECT];
    snprintf(subject, sizeof subject, "%s.%s%s", uplink->stem, relay ? "to." : "news",
             relay ? relay->name : "");
    json_put_number(&uplink->message, "epoch", room_epoch(uplink->room));
    wire_seal(&uplink->message, tail, size);
    uplink->postbox.publish(uplink->postbox.context, subject, &uplink->message);
}

static void put_place(uplink_t *uplink)
{
    json_put_number(&uplink->message, "seq", uplink->sequence);
    if (uplink->present.lecture.inviting)
        json_put_bool(&uplink->message, "inviting", true);
}

static void publish_change(void *context, const change_t *change)
{
    uplink_t *uplink = context;
    change_apply(change, &uplink->present);
    if (!change_is_news(change))
        return;
    uplink->sequence++;
    change_begin_message(change, &uplink->present, &uplink->message);
    put_place(uplink);
    send_to(uplink, NULL, NULL, 0);
}

void uplink_beat(uplink_t *uplink, double now_s)
{
    json_begin_message(&uplink->message, "beat");
    put_place(uplink);
    send_to(uplink, NULL, NULL, 0);
    uplink->beat_s = now_s;
}

static known_relay_t *relay_of(uplink_t *uplink, uint32_t id)
{
    return &uplink->relays[id >> ID_BLOCK_BITS];
}

static void wake(void *connection)
{
    stand_in_t *stand_in = connection;
    if (!stand_in->woken)
        LIST_INSERT_HEAD(&stand_in->uplink->woken, stand_in, in_woken);
    stand_in->woken = true;
}

static stand_in_t *open_stand_in(uplink_t *uplink, uint32_t id)
{
    if (uplink->stand_in_count == MAX_STAND_INS)
        return NULL;
    stand_in_t *stand_in = memory_alloc(1, sizeof *stand_in);
    *stand_in = (stand_in_t){uplink, session_open_stand_in(uplink->room, id, wake, stand_in), id};
    LIST_INSERT_HEAD(&relay_of(uplink, id)->stand_ins, stand_in, in_relay);
    uplink->stand_in_count++;
    return stand_in;
}

static void close_stand_in(stand_in_t *stand_in, double now_s)
{
    session_close(stand_in->session, now_s);
    LIST_REMOVE(stand_in, in_relay);
    if (stand_in->woken)
        LIST_REMOVE(stand_in, in_woken);
    stand_in->uplink->stand_in_count--;
    free(stand_in);
}

/* It moves to the front, where the few who keep sending are then found. */
static stand_in_t *find_stand_in(known_relay_t *relay, uint32_t id)
{
    stand_in_t *stand_in = LIST_FIRST(&relay->stand_ins);
    while (stand_in && stand_in->id != id)
        stand_in = LIST_NEXT(stand_in, in_relay);
    if (stand_in) {
        LIST_REMOVE(stand_in, in_relay);
        LIST_INSERT_HEAD(&relay->stand_ins, stand_in, in_relay);
    }
    return stand_in;
}

/* If the relay has no such viewer, it closes the stand-in again. */
static session_t *summon(void *context, uint32_t id, double now_s)
{
    static const char hello[] = "{\"type\":\"hello\",\"protocol\":1}";
    known_relay_t *relay = relay_of(context, id);
    stand_in_t *stand_in =
        relay->alive && !find_stand_in(relay, id) ? open_stand_in(context, id) : NULL;
    if (!stand_in)
        return NULL;
    session_receive(stand_in->session, hello, sizeof hello - 1, now_s);
    return stand_in->session;
}

static void send_frame(uplink_t *uplink, uint32_t id, frame_kind_t kind, const char *text,
                       size_t size)
{
    json_begin_message(&uplink->message, "frame");
    line_write_frame(&relay_of(uplink, id)->line, id, kind, &uplink->message);
    send_to(uplink, relay_of(uplink, id), text, size);
}

/* A lecture's notes can outgrow a NATS message. */
static void send_text(uplink_t *uplink, uint32_t id, const char *text, size_t size)
{
    for (; size > WIRE_PIECE_BYTES; text += WIRE_PIECE_BYTES, size -= WIRE_PIECE_BYTES)
        send_frame(uplink, id, FRAME_PART, text, WIRE_PIECE_BYTES);
    send_frame(uplink, id, FRAME_TEXT, text, size);
}

static void serve_stand_in(uplink_t *uplink, stand_in_t *stand_in, double now_s)
{
    LIST_REMOVE(stand_in, in_woken);
    stand_in->woken = false;
    output_t output = session_next(stand_in->session, now_s);
    char number[16];
    if (output.kind == OUTPUT_TEXT) {
        send_text(uplink, stand_in->id, output.text, output.size);
    } else if (output.kind == OUTPUT_PING) {
        send_frame(uplink, stand_in->id, FRAME_PING, NULL, 0);
    } else if (output.kind == OUTPUT_ACK) {
        send_frame(uplink, stand_in->id, FRAME_ACK, number,
                   (size_t)snprintf(number, sizeof number, "%zu", output.size));
    } else if (output.kind == OUTPUT_CLOSE) {
        send_frame(uplink, stand_in->id, FRAME_CLOSE, NULL, 0);
        close_stand_in(stand_in, now_s);
    }
}

static census_t count_relayed(const uplink_t *uplink)
{
    census_t total = {0};
    for (const known_relay_t *at = uplink->relays; at < uplink->relays + ID_BLOCKS; at++) {
        total.viewers += at->alive ? at->census.viewers : 0;
        total.audience += at->alive ? at->census.audience : 0;
    }
    return total;
}

static void begin_line(uplink_t *uplink, known_relay_t *relay, double now_s)
{
    for (stand_in_t *next, *at = LIST_FIRST(&relay->stand_ins); at; at = next) {
        next = LIST_NEXT(at, in_relay);
        close_stand_in(at, now_s);
    }
    relay->line = (line_t){++uplink->last_line};
}

static double tick(void *context, double now_s)
{
    uplink_t *uplink = context;
    if (now_s >= uplink->beat_s + WIRE_BEAT_S) {
        for (known_relay_t *at = uplink->relays; at < uplink->relays + ID_BLOCKS; at++) {
            if (at->alive && now_s > at->heard_s + WIRE_SILENCE_S) {
                at->alive = false;
                begin_line(uplink, at, now_s);
                room_set_elsewhere(uplink->room, count_relayed(uplink));
            }
        }
        uplink_beat(uplink, now_s);
    }
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): one that is closed leaves the list first */
    while (!LIST_EMPTY(&uplink->woken))
        serve_stand_in(uplink, LIST_FIRST(&uplink->woken), now_s);
    return uplink->beat_s + WIRE_BEAT_S;
}

/* A newcomer takes a block that was never used, or else that of the longest gone. NULL if every
 * one is in use. */
static known_relay_t *meet(uplink_t *uplink, const char *name, double now_s)
{
    known_relay_t *chosen = NULL;
    if (!name || !name[0] || strlen(name) >= WIRE_MAX_NAME || name[strspn(name, WIRE_NAME_LETTERS)])
        return NULL;
    for (known_relay_t *at = uplink->relays + 1; at < uplink->relays + ID_BLOCKS; at++) {
        if (!at->name[0] || strcmp(at->name, name) == 0) {
            chosen = at;
            break;
        }
        chosen = !at->alive && (!chosen || at->heard_s < chosen->heard_s) ? at : chosen;
    }
    if (chosen && !chosen->alive) {
        memcpy(chosen->name, name, strlen(name) + 1);
        chosen->census = (census_t){0};
        chosen->alive = true;
        begin_line(uplink, chosen, now_s);
    }
    if (chosen)
        chosen->heard_s = now_s;
    return chosen;
}

static void answer_sync(uplink_t *uplink, const known_relay_t *relay)
{
    const pass_t *pass = room_pass(uplink->room);
    char link[CARD_MAX_LINK];
    snprintf(link, sizeof link, "%s/%s/", pass->origin, pass->code);
    present_begin_state(&uplink->present, 0, true, &uplink->message);
    put_place(uplink);
    json_put_number(&uplink->message, "version", WIRE_VERSION);
    json_put_string(&uplink->message, "deed", uplink->deed);
    json_put_string(&uplink->message, "link", link);
    json_put_number(&uplink->message, "block", (double)(relay - uplink->relays));
    line_write(&relay->line, &uplink->message);
    send_to(uplink, relay, NULL, 0);
}

/* A probe also carries the relay's head count, and is answered with everyone else's. */
static void answer_probe(uplink_t *uplink, known_relay_t *relay, const json_t *probe, double now_s)
{
    line_status_t status = line_check(&relay->line, probe);
    if (status == LINE_BROKEN || (status == LINE_SOUND && json_flag(probe, "broken")))
        begin_line(uplink, relay, now_s);
    relay->census = (census_t){wire_count(probe, "viewers"), wire_count(probe, "audience")};
    census_t relayed = count_relayed(uplink);
    census_t own = room_census(uplink->room);
    room_set_elsewhere(uplink->room, relayed);

    buffer_t *out = &uplink->message;
    json_begin_message(out, "time");
    json_put_number(out, "asked", json_number(json_get(probe, "at")));
    json_put_number(out, "now", now_s);
    json_put_number(out, "viewers",
                    (double)(own.viewers + relayed.viewers - relay->census.viewers));
    json_put_number(out, "audience",
                    (double)(own.audience + relayed.audience - relay->census.audience));
    line_write(&relay->line, out);
    send_to(uplink, relay, NULL, 0);
}

static void take_frame(uplink_t *uplink, known_relay_t *relay, wire_message_t frame, double now_s)
{
    uint32_t id = wire_count(frame.head, "id");
    uint32_t kind = wire_count(frame.head, "kind");
    line_status_t status = line_check(&relay->line, frame.head);
    if (status == LINE_BROKEN)
        begin_line(uplink, relay, now_s);
    if (status != LINE_SOUND || relay_of(uplink, id) != relay)
        return;

    stand_in_t *stand_in = find_stand_in(relay, id);
    if (!stand_in && kind == FRAME_TEXT && !(stand_in = open_stand_in(uplink, id)))
        send_frame(uplink, id, FRAME_CLOSE, NULL, 0);
    if (!stand_in)
        return;
    if (kind == FRAME_CLOSE)
        close_stand_in(stand_in, now_s);
    else if (kind == FRAME_PONG)
        session_receive_pong(stand_in->session, now_s);
    else if (kind == FRAME_TEXT && session_may_speak(stand_in->session, now_s))
        session_receive(stand_in->session, frame.tail.data, frame.tail.size, now_s);
}

static void answer_post(uplink_t *uplink, const known_relay_t *relay, wire_message_t request,
                        double now_s)
{
    const char *key = json_string(json_get(request.head, "key"));
    failure_t err = {0};
    answer_t answer =
        room_post(uplink->room, &(post_t){key ? key : "", &request.tail}, now_s, &err);
    json_begin_message(&uplink->message, "answer");
    json_put_number(&uplink->message, "ticket", wire_count(request.head, "ticket"));
    json_put_number(&uplink->message, "answer", answer);
    send_to(uplink, relay, err.message, strlen(err.message));
}

/* One that the scene no longer has is given a size of 0, so that the relay stops waiting for it. */
static void answer_fetch(uplink_t *uplink, const known_relay_t *relay, const json_t *request,
                         double now_s)
{
    const char *name = json_string(json_get(request, "name"));
    size_t offset = wire_count(request, "offset");
    asset_t *asset = NULL;
    if (!name)
        return;
    room_find_asset(uplink->room, name, &asset, now_s);
    size_t size = asset ? asset->bytes.size : 0;
    size_t left = offset < size ? size - offset : 0;
    json_begin_message(&uplink->message, "piece");
    json_put_string(&uplink->message, "name", name);
    json_put_number(&uplink->message, "offset", (double)offset);
    json_put_number(&uplink->message, "size", (double)size);
    send_to(uplink, relay, left > 0 ? asset->bytes.data + offset : NULL,
            left < WIRE_PIECE_BYTES ? left : WIRE_PIECE_BYTES);
}

void uplink_receive(uplink_t *uplink, const buffer_t *bytes, double now_s)
{
    wire_message_t message = wire_unseal(bytes);
    const json_t *type = json_get(message.head, "type");
    bool syncing = json_is_text(type, "sync");
    bool current = syncing || wire_count(message.head, "epoch") == room_epoch(uplink->room);
    known_relay_t *relay =
        current ? meet(uplink, json_string(json_get(message.head, "relay")), now_s) : NULL;
    if (relay && syncing)
        answer_sync(uplink, relay);
    else if (relay && json_is_text(type, "probe"))
        answer_probe(uplink, relay, message.head, now_s);
    else if (relay && json_is_text(type, "frame"))
        take_frame(uplink, relay, message, now_s);
    else if (relay && json_is_text(type, "post"))
        answer_post(uplink, relay, message, now_s);
    else if (relay && json_is_text(type, "fetch"))
        answer_fetch(uplink, relay, message.head, now_s);
    json_free(message.head);
}

uplink_t *uplink_create(room_t *room, const char *space, postbox_t postbox, double now_s,
                        failure_t *err)
{
    const pass_t *pass = room_pass(room);
    uplink_t *uplink = memory_alloc(1, sizeof *uplink);
    deed_sign(pass->key, space, uplink->deed);
    if (!deed_is_good(uplink->deed, space, pass->code)) {
        failure_set(err, "relays would refuse this room, whose code was not made from its key; "
                         "start with --fresh");
        free(uplink);
        return NULL;
    }
    uplink->room = room;
    uplink->postbox = postbox;
    uplink->beat_s = -INFINITY;
    snprintf(uplink->stem, sizeof uplink->stem, WIRE_ROOT ".%s.%s", space, pass->code);
    snprintf(uplink->subject, sizeof uplink->subject, "%s.up", uplink->stem);
    room_set_summoner(room, summon, uplink);
    room_tap(room, (change_sink_t){publish_change, uplink, tick}, now_s);
    return uplink;
}

void uplink_destroy(uplink_t *uplink, double now_s)
{
    if (!uplink)
        return;
    for (known_relay_t *at = uplink->relays; at < uplink->relays + ID_BLOCKS; at++)
        begin_line(uplink, at, now_s);
    json_begin_message(&uplink->message, "bye");
    send_to(uplink, NULL, NULL, 0);
    present_free(&uplink->present);
    buffer_free(&uplink->message);
    free(uplink);
}

const char *uplink_subject(const uplink_t *uplink)
{
    return uplink->subject;
}
