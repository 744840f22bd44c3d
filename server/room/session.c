/* The protocol as one connection sees it. */
#include <stdlib.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/room/command.h"
#include "server/room/internal.h"
#include "server/room/report.h"

#define PING_INTERVAL_S 0.5
#define TRANSFORMS_MAX_BYTES_PER_S 1e6
/* Streams that are due together share one encoding, and a large one is shared for longer. */
#define TRANSFORMS_FRESH_S 0.004
#define TRANSFORMS_ENCODED_BYTES_PER_S 1e7

enum {
    MAX_UNSENT_REPLY_BYTES = 256 << 10,
    /* In a second, and in a burst. Our viewers send about 40 on joining, then 1 in 5 s. */
    VIEWER_MESSAGES = 300,
    VIEWER_BURST = 3000,
    CONTROLLER_MESSAGES = 10000,
    CONTROLLER_BURST = 50000,
    MAX_DISPLAYS = 64, /* any more are served as audience, so a hall cannot triple the load */
};

session_t *session_open(room_t *room, wake_fn *wake, void *connection)
{
    session_t *session = memory_alloc(1, sizeof *session);
    *session = (session_t){.room = room, .wake = wake, .connection = connection};
    room->last_id = room->last_id % ((1U << ID_BLOCK_BITS) - 1) + 1;
    session->number = room->id_block << ID_BLOCK_BITS | room->last_id;
    LIST_INSERT_HEAD(&room->open, session, in_open);
    return session;
}

static bool is_streaming(const session_t *session)
{
    return session->transforms_interval_s > 0 && !session->stands_in;
}

static bool is_timed(const session_t *session)
{
    return session->controller.presenter || session->controller.driver || is_streaming(session);
}

static bool is_in_lane(const session_t *session)
{
    return session->id && session->transforms_interval_s == 0 && !session->stands_in;
}

/* Puts a session on the lists that its role calls for. It is then sent the whole state. */
static void seat(session_t *session)
{
    room_t *room = session->room;
    if (is_timed(session))
        LIST_INSERT_HEAD(&room->timed, session, in_timed);
    if (!is_in_lane(session))
        return;
    bool first_class =
        is_timed(session) || (session->display && room->lane_sizes[LANE_DISPLAY] < MAX_DISPLAYS);
    session->subscriber = (subscriber_t){.lane = first_class ? LANE_DISPLAY : LANE_AUDIENCE};
    LIST_INSERT_HEAD(&room->lanes[session->subscriber.lane], session, in_lane);
    room->lane_sizes[session->subscriber.lane]++;
    room_count_heads(room);
}

static void unseat(session_t *session)
{
    room_t *room = session->room;
    if (is_timed(session))
        LIST_REMOVE(session, in_timed);
    if (!is_in_lane(session))
        return;
    LIST_REMOVE(session, in_lane);
    room->lane_sizes[session->subscriber.lane]--;
    room_count_heads(room);
}

void session_set_driving(session_t *session, bool driving)
{
    unseat(session);
    session->controller.driver = driving;
    session->messages = (allowance_t){0};
    seat(session);
}

void session_set_watching(session_t *session, bool watching)
{
    session->away = !watching;
    if (watching) {
        session->subscriber.revision = 0;
        session->wake(session->connection);
    }
}

void session_close(session_t *session, double now_s)
{
    room_t *room = session->room;
    if (session->has_stand_in)
        session_forward(session, FRAME_CLOSE, "");
    if (room->driver == session && room->authority)
        audience_revoke(room, now_s);
    room->driver = room->driver == session ? NULL : room->driver;
    authority_release(room->authority, &session->controller, now_s);
    LIST_REMOVE(session, in_open);
    unseat(session);
    if (session->id) {
        audience_raise_hand(session, false);
        LIST_REMOVE(session, in_everyone);
        room->viewer_count -= !session->stands_in;
        room->stream_count -= is_streaming(session);
    }
    buffer_free(&session->replies);
    free(session);
}

bool session_said_hello(const session_t *session)
{
    return session->id != 0 || session->awaits_welcome;
}

buffer_t *session_begin_reply(const session_t *session, const char *type)
{
    json_begin_message(&session->room->scratch, type);
    return &session->room->scratch;
}

void session_send_reply(session_t *session, buffer_t *reply)
{
    json_end_object(reply);
    bool briefed = session->has_stand_in && session->controller.presenter;
    if (session->replies.size > (briefed ? RELAYED_MAX_TEXT_BYTES : MAX_UNSENT_REPLY_BYTES)) {
        session->close_reason = "too many answers were left unread";
        buffer_free(&session->replies);
        session->replies_sent = 0;
    } else if (!session->close_reason) {
        buffer_append(&session->replies, reply->data, reply->size + 1);
    }
    session->wake(session->connection);
}

void session_refuse(session_t *session, const char *why)
{
    buffer_t *reply = session_begin_reply(session, "error");
    json_put_string(reply, "message", why);
    session_send_reply(session, reply);
}

void session_dismiss(session_t *session, const char *why)
{
    if (!session->close_reason)
        session_refuse(session, why);
    session->close_reason = why;
}

void session_send_notice(session_t *session)
{
    const char *notice = session->room->notice.message;
    if (!session->controller.presenter)
        return;
    buffer_t *reply = session_begin_reply(session, "notice");
    json_put_string(reply, "message", notice[0] ? notice : NULL);
    if (notice[0] && session->room->notice_is_warning)
        json_put_bool(reply, "warning", true);
    session_send_reply(session, reply);
}

void session_admit(session_t *session)
{
    room_t *room = session->room;
    session->id = session->number;
    room->viewer_count += !session->stands_in;
    room->stream_count += is_streaming(session);
    LIST_INSERT_HEAD(&room->everyone, session, in_everyone);
    seat(session);
    audience_changed(room);
    audience_brief(session);
}

static void send_pong(session_t *session, double now_s)
{
    buffer_t *reply = session_begin_reply(session, "pong");
    json_put_number(reply, "now", round(room_server_time(session->room, now_s) * 1e6) / 1e6);
    session_send_reply(session, reply);
}

static bool answer_probe(session_t *session, const json_t *message, const char *text, double now_s)
{
    if (session->has_stand_in && session->display && json_get(message, "fps"))
        session_forward(session, FRAME_TEXT, text);
    audience_hear_display(session, message);
    if (session->awaits_welcome)
        session->owed_pongs++;
    else
        send_pong(session, now_s);
    return true;
}

/* A relay keeps from the server what it can refuse, or do, by itself. */
static bool is_for_server(const session_t *session, const json_t *type)
{
    return !session->room->authority && !json_is_text(type, "watch") &&
           (session->controller.presenter || session->controller.driver ||
            session->awaits_welcome || json_is_text(type, "hand"));
}

static bool run_command(session_t *session, const json_t *message, double now_s, failure_t *err)
{
    uint32_t sequence = 0;
    if (!field_sequence(message, &sequence, err))
        return false;
    /* Refused input is acknowledged too: either way, its sender should stop predicting it. */
    if (sequence > 0 && (session->controller.presenter || session->controller.driver)) {
        session->subscriber.ack = sequence;
        session->wake(session->connection);
    }
    if (!controller_is_holding(&session->controller))
        session->heard_s = session->pinged_s = now_s;
    return command_run(session->room, session, message, now_s, err);
}

static bool dispatch(session_t *session, const json_t *message, const char *text, double now_s,
                     failure_t *err)
{
    const json_t *type = json_get(message, "type");
    if (json_is_text(type, "hello"))
        return greeting_take(session, message, text, now_s, err);
    if (!session_said_hello(session))
        return fail(err, "the first message must be {\"type\":\"hello\",\"protocol\":%d}",
                    PROTOCOL_VERSION);
    if (json_is_text(type, "ping"))
        return answer_probe(session, message, text, now_s);
    if (!is_for_server(session, type))
        return run_command(session, message, now_s, err);
    session_introduce(session);
    session_forward(session, FRAME_TEXT, text);
    return true;
}

bool session_may_speak(session_t *session, double now_s)
{
    bool controls = session->controller.presenter || session->controller.driver;
    if (!allowance_is_left(&session->messages, controls ? CONTROLLER_MESSAGES : VIEWER_MESSAGES,
                           controls ? CONTROLLER_BURST : VIEWER_BURST, now_s))
        session_dismiss(session, "too many messages; docs/protocol.md gives the limits");
    session->messages.used++;
    return !session->close_reason;
}

void session_receive(session_t *session, const char *text, size_t size, double now_s)
{
    failure_t err;
    json_t *message = command_parse(text, size, &err);
    if (!message || !dispatch(session, message, text, now_s, &err))
        session_refuse(session, err.message);
    json_free(message);
}

void session_receive_pong(session_t *session, double now_s)
{
    session->heard_s = now_s;
    if (session->has_stand_in && is_timed(session))
        session_forward(session, FRAME_PONG, "");
}

/* Pings a controller while it holds something, and lets go for it if it falls silent. */
static double watch_hands(session_t *session, double now_s)
{
    if (!controller_is_holding(&session->controller))
        return INFINITY;
    if (now_s >= session->heard_s + HOLD_TIMEOUT_S) {
        authority_release(session->room->authority, &session->controller, now_s);
        return INFINITY;
    }
    if (now_s >= session->pinged_s + PING_INTERVAL_S) {
        session->pinged_s = now_s;
        session->wants_ping = true;
        session->wake(session->connection);
    }
    return maths_min(session->pinged_s + PING_INTERVAL_S, session->heard_s + HOLD_TIMEOUT_S);
}

double session_tick(session_t *session, double now_s)
{
    bool streaming = is_streaming(session) && !session->wants_transforms && !session->away;
    if (streaming && now_s >= session->transforms_due_s) {
        session->wants_transforms = true;
        session->wake(session->connection);
        streaming = false;
    }
    return maths_min(watch_hands(session, now_s), streaming ? session->transforms_due_s : INFINITY);
}

static const buffer_t *next_transforms(session_t *session, double now_s)
{
    room_t *room = session->room;
    double fresh_s = maths_max(TRANSFORMS_FRESH_S,
                               (double)room->transforms.size / TRANSFORMS_ENCODED_BYTES_PER_S);
    if (!room->transforms.size || now_s > room->transforms_at_s + fresh_s) {
        report_transforms(room->mirror, room_server_time(room, now_s), &room->transforms);
        room->transforms_at_s = now_s;
    }
    double interval_s = maths_max(session->transforms_interval_s,
                                  (double)room->transforms.size / TRANSFORMS_MAX_BYTES_PER_S);
    bool on_time = now_s < session->transforms_due_s + interval_s / 2;
    session->transforms_due_s = (on_time ? session->transforms_due_s : now_s) + interval_s;
    session->wants_transforms = false;
    return &room->transforms;
}

/* Written when it can be sent, so that a slow presenter is not left a queue of old ones. */
static const buffer_t *next_briefing(session_t *session)
{
    room_t *room = session->room;
    if (session->wants_notes)
        audience_write_notes(room, &room->scratch);
    else
        audience_write_roster(room, &room->scratch);
    *(session->wants_notes ? &session->wants_notes : &session->wants_roster) = false;
    return &room->scratch;
}

output_t session_next(session_t *session, double now_s)
{
    for (; session->id && session->owed_pongs > 0; session->owed_pongs--)
        send_pong(session, now_s);
    if (session->replies_sent < session->replies.size) {
        const char *reply = session->replies.data + session->replies_sent;
        session->replies_sent += strlen(reply) + 1;
        session->wake(session->connection);
        return (output_t){OUTPUT_TEXT, reply, strlen(reply)};
    }
    if (session->close_reason)
        return (output_t){OUTPUT_CLOSE, session->close_reason, strlen(session->close_reason),
                          session->blameless};
    if (session->replies_sent > 0) {
        buffer_free(&session->replies);
        session->replies_sent = 0;
    }
    if (session->wants_ping) {
        session->wants_ping = false;
        session->wake(session->connection);
        /* libwebsockets does not report a pong that is empty. */
        return (output_t){OUTPUT_PING, "?", 1};
    }

    if (session->stands_in && session->subscriber.ack) {
        output_t ack = {OUTPUT_ACK, .size = session->subscriber.ack};
        session->subscriber.ack = 0;
        session->wake(session->connection);
        return ack;
    }

    const buffer_t *news = NULL;
    if (session->wants_transforms)
        news = next_transforms(session, now_s);
    else if (is_in_lane(session) && !session->away)
        news = mirror_next(session->room->mirror, &session->subscriber);
    if (session->wants_notes || session->wants_roster) {
        news = news ? news : next_briefing(session);
        session->wake(session->connection);
    }
    return news ? (output_t){OUTPUT_TEXT, news->data, news->size} : (output_t){.kind = OUTPUT_NONE};
}
