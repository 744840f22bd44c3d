/* A session's hello and welcome. */
#include "common/base/json_writer.h"
#include "server/room/command.h"
#include "server/room/internal.h"

#define TRANSFORMS_MAX_HZ 60

enum { MAX_STREAMS = 256 }; /* of transforms, to viewers */

static void write_lessons(const room_t *room, buffer_t *out)
{
    const char *own = authority_own_show(room->authority)->name;
    json_begin_array(out, "lessons");
    json_put_string(out, NULL, own);
    for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++) {
        if (strcmp(lesson->name, own) != 0)
            json_put_string(out, NULL, lesson->name);
    }
    json_end_array(out);
}

void greeting_complete(session_t *session, bool presenter, buffer_t *reply)
{
    session->controller.presenter = presenter;
    session->awaits_welcome = false;
    session_admit(session);
    if (session->room->page_build && !session->stands_in)
        json_put_string(reply, "build", session->room->page_build);
    session_send_reply(session, reply);
}

static void welcome(session_t *session, bool presenter, bool paired)
{
    room_t *room = session->room;
    buffer_t *reply = session_begin_reply(session, "welcome");
    json_put_number(reply, "id", session->number);
    json_put_string(reply, "role", presenter ? "presenter" : "viewer");
    json_put_number(reply, "epoch", room->epoch);
    if (presenter)
        write_lessons(room, reply);
    if (paired)
        json_put_string(reply, "key", room->pass.key);
    greeting_complete(session, presenter, reply);
    if (room->notice.message[0])
        session_send_notice(session);
}

static bool read_wishes(session_t *session, const json_t *hello, double now_s, failure_t *err)
{
    const room_t *room = session->room;
    double hz = 0;
    bool display = false;
    if (session_said_hello(session))
        return fail(err, "already said on this socket");
    if (json_number(json_get(hello, "protocol")) != PROTOCOL_VERSION)
        return fail(err, "protocol: expected %d", PROTOCOL_VERSION);
    if (!field_flag(hello, "display", &display, err) ||
        !field_number(hello, "transforms", 0, 1e9, &hz, err) ||
        !audience_name(session, json_get(hello, "name"), err))
        return false;
    const char *key = json_string(json_get(hello, "key"));
    if (hz > 0 && room->stream_count >= MAX_STREAMS && !session->stands_in &&
        !(key && pass_matches(room->pass.key, key)))
        return fail(err, "transforms: at most %d sockets can have them at once", MAX_STREAMS);

    session->display = display;
    json_copy_text(json_get(hello, "tile"), session->tile, sizeof session->tile);
    session->tile[strspn(session->tile, "0123456789x:,")] = '\0';
    session->transforms_interval_s = hz > 0 ? 1 / maths_clamp(hz, 1e-6, TRANSFORMS_MAX_HZ) : 0;
    session->transforms_due_s = now_s;
    return true;
}

bool greeting_take(session_t *session, const json_t *hello, const char *text, double now_s,
                   failure_t *err)
{
    room_t *room = session->room;
    const json_t *key = json_get(hello, "key");
    const json_t *token = json_get(hello, "pair");
    if (!read_wishes(session, hello, now_s, err))
        return fail(err, "hello: %s", err->message);
    if (!room->authority && (key || token)) {
        session->awaits_welcome = true;
        session_forward(session, FRAME_TEXT, text);
        return true;
    }

    bool paired = audience_pair(room, json_string(token), now_s);
    bool presenter = paired || (json_string(key) && pass_matches(room->pass.key, json_string(key)));
    if (token && !paired)
        session_refuse(session,
                       "hello: that pairing code is used or out of date; ask for a new one");
    if (key && !presenter)
        session_refuse(session, "hello: that is not the presenter's key; you can still watch");
    welcome(session, presenter, paired);
    /* The presenter's console lists these. */
    if (!room->authority &&
        (session->name[0] || (session->display && session->subscriber.lane == LANE_DISPLAY)))
        session_introduce(session);
    return true;
}
