#include "server/relay/outpost.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/state/server_clock.h"
#include "server/files/deed.h"
#include "server/relay/fetcher.h"

#define FORGET_S 600.0
#define ANSWER_LIFE_S 5.0
#define CENSUS_INTERVAL_S 0.1 /* the least between two probes that only bring a new head count */

enum { ENOUGH_PROBES = 4, MAX_ANSWERS = 1000 };

typedef struct {
    uint32_t ticket;
    answer_t answer;
    failure_t why;
    double at_s;
} reply_t;

struct outpost {
    station_t *station;
    char space[WIRE_MAX_NAME];
    room_t *room;
    bool proven; /* by a deed */
    bool online; /* it has a snapshot of the server's present run, which is still speaking */
    double heard_s;

    uint32_t epoch, sequence;
    bool syncing; /* it has missed something, and changes are no use until a snapshot has come */
    present_t present;
    show_t *show;
    bool show_is_current; /* if not, the room stays as it was while the scene is fetched */
    bool has_shown;       /* in this epoch */

    server_clock_t clock;
    unsigned probes_answered;
    double probed_s;
    census_t told;
    line_t line;
    bool line_broken;
    buffer_t parts; /* of the text that is arriving */

    fetcher_t fetcher;
    uint32_t last_ticket;
    buffer_t replies; /* reply_t, to POSTs */
    buffer_t message;
};

static void send_up(outpost_t *outpost, const char *tail, size_t size)
{
    char subject[WIRE_MAX_SUBJECT];
    const station_t *station = outpost->station;
    snprintf(subject, sizeof subject, WIRE_ROOT ".%s.%s.up", outpost->space,
             room_pass(outpost->room)->code);
    json_put_string(&outpost->message, "relay", station->name);
    json_put_number(&outpost->message, "epoch", outpost->epoch);
    wire_seal(&outpost->message, tail, size);
    station->postbox.publish(station->postbox.context, subject, &outpost->message);
}

static void probe(outpost_t *outpost, double now_s)
{
    buffer_t *out = &outpost->message;
    outpost->told = room_census(outpost->room);
    outpost->probed_s = now_s;
    json_begin_message(out, "probe");
    json_put_number(out, "at", now_s);
    json_put_number(out, "viewers", (double)outpost->told.viewers);
    json_put_number(out, "audience", (double)outpost->told.audience);
    json_put_bool(out, "broken", outpost->line_broken);
    line_write(&outpost->line, out);
    send_up(outpost, NULL, 0);
}

/* ---- What its room asks of it */

static void forward(void *context, uint32_t id, frame_kind_t kind, const char *text)
{
    outpost_t *outpost = context;
    json_begin_message(&outpost->message, "frame");
    line_write_frame(&outpost->line, id, kind, &outpost->message);
    send_up(outpost, text, strlen(text));
}

static double server_time(void *context, double now_s)
{
    return server_clock_now(&((outpost_t *)context)->clock, now_s);
}

static void ask_for_piece(void *context, const char *name, size_t offset)
{
    outpost_t *outpost = context;
    json_begin_message(&outpost->message, "fetch");
    json_put_string(&outpost->message, "name", name);
    json_put_number(&outpost->message, "offset", (double)offset);
    send_up(outpost, NULL, 0);
}

/* Only what this room's scene names, whatever else the store has. */
static answer_t find_asset(void *context, const char *name, asset_t **asset, double now_s)
{
    outpost_t *outpost = context;
    const scene_t *scene = outpost->show->scene;
    for (uint32_t i = 0; i < scene_file_count(scene); i++) {
        size_t size = scene->assets[i / DETAIL_COUNT].versions[i % DETAIL_COUNT].sent_size;
        if (strcmp(scene_file_name(scene, i), name) == 0)
            return fetcher_get(&outpost->fetcher, name, size, asset, now_s);
    }
    return ANSWER_NO;
}

static reply_t take_reply(outpost_t *outpost, size_t index)
{
    reply_t *replies = BUFFER_ITEMS(&outpost->replies, reply_t);
    reply_t reply = replies[index];
    size_t last = BUFFER_COUNT(&outpost->replies, reply_t) - 1;
    replies[index] = replies[last];
    buffer_truncate(&outpost->replies, last * sizeof reply);
    return reply;
}

static answer_t post(void *context, post_t *request, double now_s, failure_t *err)
{
    (void)now_s;
    outpost_t *outpost = context;
    if (!request->ticket) {
        if (strlen(request->key) != PASS_KEY_LENGTH ||
            request->key[strspn(request->key, WIRE_NAME_LETTERS)])
            return ANSWER_FORBIDDEN;
        request->ticket = outpost->last_ticket = outpost->last_ticket % UINT32_MAX + 1;
        json_begin_message(&outpost->message, "post");
        json_put_number(&outpost->message, "ticket", request->ticket);
        json_put_string(&outpost->message, "key", request->key);
        send_up(outpost, request->body->data, request->body->size);
    }
    /* Whoever asks for the state next must see what the command did. */
    reply_t *replies = BUFFER_ITEMS(&outpost->replies, reply_t);
    bool up_to_date = outpost->show_is_current && !outpost->syncing;
    size_t count = up_to_date ? BUFFER_COUNT(&outpost->replies, reply_t) : 0;
    for (size_t i = 0; i < count; i++) {
        if (replies[i].ticket == request->ticket) {
            reply_t reply = take_reply(outpost, i);
            *err = reply.why;
            return reply.answer;
        }
    }
    return ANSWER_WAIT;
}

/* ---- What its server says */

/* Returns whether the room has a new scene. */
static bool pass_to_room(outpost_t *outpost, unsigned news, double now_s)
{
    present_t *present = &outpost->present;
    show_t *old = outpost->show;
    show_t *show = NULL;
    if (!old || strcmp(old->scene_asset->name, present->scene) != 0 ||
        strcmp(old->name, present->name) != 0) {
        asset_t *asset;
        fetcher_get(&outpost->fetcher, present->scene, 0, &asset, now_s);
        show = show_from_asset(present->name, asset);
        outpost->show_is_current = false;
        if (!show)
            return false;
        outpost->show = show;
    }
    if (!outpost->show_is_current) {
        news = NEWS_ALL;
        memset(present->state.changed, true, present->channel_count);
    }
    change_t change = change_of_news(present, news, show, server_time(outpost, now_s));
    room_apply(outpost->room, &change);
    memset(present->state.changed, false, CHANNEL_MAX);
    outpost->show_is_current = outpost->has_shown = true;
    if (show)
        show_destroy(old);
    return show != NULL;
}

static bool take_change(outpost_t *outpost, const json_t *head, double now_s)
{
    unsigned news = present_receive(&outpost->present, head);
    outpost->present.lecture.inviting = json_flag(head, "inviting");
    outpost->sequence = wire_count(head, "seq");
    return pass_to_room(outpost, news, now_s);
}

static void go_offline(outpost_t *outpost, const char *why)
{
    outpost->online = outpost->has_shown = false;
    outpost->clock = (server_clock_t){0};
    outpost->probes_answered = 0;
    outpost->line = (line_t){0};
    fetcher_free(&outpost->fetcher);
    room_dismiss(outpost->room, true, why);
}

static void follow_line(outpost_t *outpost, const json_t *head, double now_s)
{
    line_status_t status = line_check(&outpost->line, head);
    if (status == LINE_OTHER) {
        room_dismiss(outpost->room, false, "the relay lost touch with the server; connect again");
        outpost->line = (line_t){wire_count(head, "line")};
        outpost->line_broken = false;
        buffer_free(&outpost->parts);
        status = line_check(&outpost->line, head);
    }
    if (status == LINE_BROKEN && !outpost->line_broken) {
        outpost->line_broken = true;
        probe(outpost, now_s);
    }
}

static void take_snapshot(outpost_t *outpost, const json_t *head, double now_s)
{
    uint32_t epoch = wire_count(head, "epoch");
    uint32_t block = wire_count(head, "block");
    const char *link = json_string(json_get(head, "link"));
    if (wire_count(head, "version") != WIRE_VERSION || !link || block >= ID_BLOCKS ||
        !(outpost->proven || deed_is_good(json_string(json_get(head, "deed")), outpost->space,
                                          room_pass(outpost->room)->code)))
        return;
    if (outpost->online && epoch != outpost->epoch)
        go_offline(outpost, "the presenter's server has restarted; connect again");
    bool was_online = outpost->online;
    outpost->proven = outpost->online = true;
    outpost->syncing = false;
    outpost->epoch = epoch;
    outpost->heard_s = now_s;
    room_begin_epoch(outpost->room, epoch, block, link);
    follow_line(outpost, head, now_s);
    take_change(outpost, head, now_s);
    if (!was_online)
        probe(outpost, now_s);
}

/* A beat has the number of the last change, so that the loss of that one shows too. */
static bool take_news(outpost_t *outpost, const json_t *head, bool current, double now_s)
{
    bool beat = json_is_text(json_get(head, "type"), "beat");
    if (current && !outpost->syncing && wire_count(head, "seq") == outpost->sequence + !beat)
        return !beat && take_change(outpost, head, now_s);
    if (beat || !outpost->syncing) {
        json_begin_message(&outpost->message, "sync");
        send_up(outpost, NULL, 0);
    }
    outpost->syncing = true;
    return false;
}

static void take_time(outpost_t *outpost, const json_t *head, double now_s)
{
    double asked_s = json_bounded(head, "asked", INFINITY);
    unsigned samples = outpost->clock.samples;
    if (asked_s <= now_s)
        server_clock_sample(&outpost->clock, asked_s, json_bounded(head, "now", 0), now_s);
    if (outpost->clock.samples < samples) /* the server has slept, and every clock here is out */
        room_wake(outpost->room);
    outpost->probes_answered += outpost->probes_answered < ENOUGH_PROBES;
    room_set_elsewhere(outpost->room,
                       (census_t){wire_count(head, "viewers"), wire_count(head, "audience")});
    follow_line(outpost, head, now_s);
    if (server_clock_is_settling(&outpost->clock) && asked_s <= now_s &&
        asked_s > outpost->probed_s - 1e-6)
        probe(outpost, now_s);
}

static void take_frame(outpost_t *outpost, wire_message_t frame, double now_s)
{
    uint32_t id = wire_count(frame.head, "id");
    uint32_t kind = wire_count(frame.head, "kind");
    follow_line(outpost, frame.head, now_s);
    if (outpost->line_broken || kind >= FRAME_KINDS)
        return;
    if (outpost->parts.size < RELAYED_MAX_TEXT_BYTES)
        buffer_append(&outpost->parts, frame.tail.data, frame.tail.size);
    if (kind == FRAME_PART)
        return;
    if (!room_take_frame(outpost->room, id, kind, buffer_text(&outpost->parts)) &&
        kind != FRAME_CLOSE)
        forward(outpost, id, FRAME_CLOSE, "");
    buffer_free(&outpost->parts);
}

static void take_answer(outpost_t *outpost, wire_message_t message, double now_s)
{
    uint32_t answer = wire_count(message.head, "answer");
    if (answer > ANSWER_FORBIDDEN || BUFFER_COUNT(&outpost->replies, reply_t) == MAX_ANSWERS)
        return;
    reply_t *reply = BUFFER_PUSH(&outpost->replies, reply_t);
    *reply = (reply_t){wire_count(message.head, "ticket"), answer, .at_s = now_s};
    failure_set(&reply->why, "%s", message.tail.data);
}

/* Returns whether it has brought something that a request may be waiting for. */
static bool dispatch(outpost_t *outpost, wire_message_t message, double now_s)
{
    const json_t *head = message.head;
    const json_t *type = json_get(head, "type");
    bool current = outpost->online && wire_count(head, "epoch") == outpost->epoch;
    if (json_get(head, "deed")) {
        take_snapshot(outpost, head, now_s);
        return true;
    }
    if (json_get(head, "seq"))
        return take_news(outpost, head, current, now_s);
    if (!current)
        return false;

    /* Only an answer counts: a server that cannot hear this relay is no use to its viewers. */
    outpost->heard_s = now_s;
    if (json_is_text(type, "time"))
        take_time(outpost, head, now_s);
    else if (json_is_text(type, "frame"))
        take_frame(outpost, message, now_s);
    else if (json_is_text(type, "answer"))
        take_answer(outpost, message, now_s);
    else if (json_is_text(type, "bye"))
        go_offline(outpost, "the presenter's server has stopped");
    bool fetched = json_is_text(type, "piece") && fetcher_take(&outpost->fetcher, message, now_s);
    if (fetched && !outpost->show_is_current)
        pass_to_room(outpost, 0, now_s);
    return fetched || json_is_text(type, "answer");
}

bool outpost_receive(outpost_t *outpost, const buffer_t *bytes, double now_s)
{
    answer_t status = outpost_status(outpost);
    wire_message_t message = wire_unseal(bytes);
    bool news = dispatch(outpost, message, now_s);
    json_free(message.head);
    return news || outpost_status(outpost) != status;
}

double outpost_tick(outpost_t *outpost, double now_s)
{
    if (outpost->online && now_s > outpost->heard_s + WIRE_SILENCE_S)
        go_offline(outpost, "the presenter's server is not connected to this relay");
    if (!outpost->online)
        return now_s + WIRE_BEAT_S;

    census_t census = room_census(outpost->room);
    bool recounted =
        census.viewers != outpost->told.viewers || census.audience != outpost->told.audience;
    double interval_s = recounted ? CENSUS_INTERVAL_S : WIRE_BEAT_S;
    if (now_s >= outpost->probed_s + interval_s) {
        probe(outpost, now_s);
        fetcher_tick(&outpost->fetcher, now_s);
        if (!outpost->show_is_current)
            pass_to_room(outpost, 0, now_s);
        for (size_t i = BUFFER_COUNT(&outpost->replies, reply_t); i-- > 0;) {
            if (now_s > BUFFER_ITEMS(&outpost->replies, reply_t)[i].at_s + ANSWER_LIFE_S)
                take_reply(outpost, i);
        }
    }
    return maths_min(outpost->probed_s + interval_s, room_tick(outpost->room, now_s));
}

outpost_t *outpost_create(station_t *station, const char *space, const char *code, double now_s)
{
    outpost_t *outpost = memory_alloc(1, sizeof *outpost);
    outpost->station = station;
    snprintf(outpost->space, sizeof outpost->space, "%s", space);
    outpost->room =
        room_create_relayed(code, (upstream_t){outpost, forward, server_time, find_asset, post});
    outpost->fetcher = (fetcher_t){&station->store, ask_for_piece, outpost};
    outpost->heard_s = now_s;
    return outpost;
}

void outpost_destroy(outpost_t *outpost)
{
    if (outpost->online) /* its viewers have gone elsewhere, and must not be counted twice */
        probe(outpost, outpost->probed_s);
    room_destroy(outpost->room);
    show_destroy(outpost->show);
    present_free(&outpost->present);
    fetcher_free(&outpost->fetcher);
    buffer_free(&outpost->parts);
    buffer_free(&outpost->replies);
    buffer_free(&outpost->message);
    free(outpost);
}

const char *outpost_space(const outpost_t *outpost)
{
    return outpost->space;
}

room_t *outpost_room(const outpost_t *outpost)
{
    return outpost->room;
}

answer_t outpost_status(const outpost_t *outpost)
{
    if (!outpost->online)
        return outpost->proven ? ANSWER_OFFLINE : ANSWER_NO;
    return outpost->has_shown && outpost->probes_answered == ENOUGH_PROBES ? ANSWER_YES
                                                                           : ANSWER_WAIT;
}

bool outpost_is_abandoned(const outpost_t *outpost, double now_s)
{
    return now_s > outpost->heard_s + (outpost->proven ? FORGET_S : WIRE_SILENCE_S) &&
           !outpost->online && room_is_empty(outpost->room);
}
