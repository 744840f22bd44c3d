#include "server/room/relayed.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/json_writer.h"
#include "server/room/internal.h"
#include "server/room/qr.h"

room_t *room_create_relayed(const char *code, upstream_t upstream)
{
    pass_t pass = {0};
    snprintf(pass.code, sizeof pass.code, "%s", code);
    room_t *room = room_create_empty(&pass);
    room->upstream = upstream;
    return room;
}

void room_begin_epoch(room_t *room, uint32_t epoch, uint32_t id_block, const char *link)
{
    card_t invitation;
    card_make(&invitation, link);
    mirror_set_invitation(room->mirror, &invitation);
    room->epoch = epoch;
    room->id_block = id_block;
}

static session_t *find_session(const room_t *room, uint32_t id)
{
    /* Nearly every frame is a presenter's or the driver's. */
    session_t *session = LIST_FIRST(&room->timed);
    while (session && session->number != id)
        session = LIST_NEXT(session, in_timed);
    for (session_t *at = LIST_FIRST(&room->open); at && !session; at = LIST_NEXT(at, in_open))
        session = at->number == id ? at : NULL;
    return session && !session->close_reason ? session : NULL;
}

void room_apply(room_t *room, const change_t *change)
{
    mirror_apply(room->mirror, change);
    uint32_t driver = mirror_lecture(room->mirror)->driver;
    if (!change->lecture || driver == (room->driver ? room->driver->id : 0))
        return;
    if (room->driver)
        session_set_driving(room->driver, false);
    session_t *session = driver ? find_session(room, driver) : NULL;
    room->driver = session && session->id ? session : NULL;
    if (room->driver) {
        room->driver->has_stand_in = true; /* though its first frame may still be on the way */
        session_set_driving(room->driver, true);
    }
}

void session_forward(session_t *session, frame_kind_t kind, const char *text)
{
    const upstream_t *upstream = &session->room->upstream;
    session->has_stand_in = true;
    upstream->forward(upstream->context, session->number, kind, text);
}

void session_introduce(session_t *session)
{
    if (session->has_stand_in)
        return;
    buffer_t hello = {0};
    json_begin_message(&hello, "hello");
    json_put_number(&hello, "protocol", PROTOCOL_VERSION);
    json_put_bool(&hello, "display", session->display);
    json_put_string(&hello, "tile", session->tile);
    json_put_string(&hello, "name", session->name);
    json_end_object(&hello);
    session_forward(session, FRAME_TEXT, hello.data);
    buffer_free(&hello);
}

/* The relay has answered a viewer's hello and probes itself. */
static void pass_on(session_t *session, const char *text)
{
    json_t *message = json_parse(text, strlen(text), NULL);
    const json_t *type = json_get(message, "type");
    bool welcome = json_is_text(type, "welcome");
    const char *end = strrchr(text, '}');
    if (json_string(type) && end && !json_is_text(type, "pong") && (!welcome || !session->id)) {
        buffer_t *reply = &session->room->scratch;
        buffer_truncate(reply, 0);
        buffer_append(reply, text, (size_t)(end - text));
        if (welcome)
            greeting_complete(session, json_is_text(json_get(message, "role"), "presenter"), reply);
        else
            session_send_reply(session, reply);
    }
    json_free(message);
}

bool room_take_frame(room_t *room, uint32_t id, frame_kind_t kind, const char *text)
{
    session_t *session = find_session(room, id);
    if (!session)
        return false;
    session->has_stand_in = true;
    if (kind == FRAME_TEXT)
        pass_on(session, text);
    else if (kind == FRAME_PING)
        session->wants_ping = true;
    else if (kind == FRAME_ACK)
        session->subscriber.ack = (uint32_t)strtoul(text, NULL, 10);
    else if (kind == FRAME_CLOSE)
        session_dismiss(session, "the server closed this connection");
    session->wake(session->connection);
    return true;
}

void room_dismiss(room_t *room, bool everyone, const char *why)
{
    for (session_t *at = LIST_FIRST(&room->open); at; at = LIST_NEXT(at, in_open)) {
        /* With no `error`, which a presenter would still be shown once it had reconnected. */
        if ((everyone || at->has_stand_in) && !at->close_reason) {
            at->close_reason = why;
            at->blameless = true;
            at->wake(at->connection);
        }
        at->has_stand_in = false;
    }
}

bool room_is_empty(const room_t *room)
{
    return LIST_EMPTY(&room->open);
}

void room_set_summoner(room_t *room, summon_fn *summon, void *context)
{
    room->summon = summon;
    room->summoner = context;
}

session_t *session_open_stand_in(room_t *room, uint32_t id, wake_fn *wake, void *connection)
{
    session_t *session = session_open(room, wake, connection);
    session->number = id;
    session->stands_in = true;
    return session;
}

census_t room_census(const room_t *room)
{
    return (census_t){room->viewer_count, room->lane_sizes[LANE_AUDIENCE]};
}

void room_set_elsewhere(room_t *room, census_t elsewhere)
{
    if (elsewhere.audience != room->elsewhere.audience)
        audience_changed(room);
    room->elsewhere = elsewhere;
    room_count_heads(room);
}
