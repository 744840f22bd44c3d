/* Who is here: names and raised hands, lending control, and pairing a phone. What this file sends
 * goes to presenters alone. */
#include <math.h>
#include <stdio.h>

#include "common/base/json_writer.h"
#include "common/base/utf8.h"
#include "server/compile/cues.h"
#include "server/room/direction.h"
#include "server/room/internal.h"
#include "server/room/qr.h"

#define PAIRING_S 120.0
#define ROSTER_INTERVAL_S 0.25

enum { MAX_LISTED = 100 };

/* A projector may have the key, and has no use for what is private. */
static bool is_console(const session_t *session)
{
    return session->room->authority && session->controller.presenter && !session->display &&
           session->transforms_interval_s == 0;
}

bool audience_name(session_t *session, const json_t *name, failure_t *err)
{
    char text[LECTURE_MAX_NAME];
    if (!name)
        return true;
    if (!json_copy_text(name, text, sizeof text))
        return fail(err, "name: expected text of at most %d bytes", LECTURE_MAX_NAME - 1);
    utf8_make_printable(text);
    /* Or a student could swap it between the presenter's reading it and lending control. */
    if ((session->name[0] || session->has_asked) && strcmp(session->name, text) != 0)
        return fail(err, "name: it cannot be changed on this connection");
    memcpy(session->name, text, sizeof text);
    return true;
}

void audience_changed(room_t *room)
{
    room->roster_stale = true;
}

void audience_raise_hand(session_t *session, bool up)
{
    if (up != session->hand_up) {
        if (up)
            TAILQ_INSERT_TAIL(&session->room->hands, session, in_hands);
        else
            TAILQ_REMOVE(&session->room->hands, session, in_hands);
    }
    session->hand_up = up;
    session->has_asked |= up;
    audience_changed(session->room);
}

static void write_person(const session_t *session, buffer_t *out)
{
    json_begin_object(out, NULL);
    json_put_number(out, "id", session->id);
    json_put_string(out, "name", session->name);
    json_put_bool(out, "hand", session->hand_up);
    json_end_object(out);
}

static const char *const health_keys[HEALTH_COUNT] = {"fps", "rtt", "error"};

void audience_hear_display(session_t *session, const json_t *probe)
{
    for (int i = 0; session->display && i < HEALTH_COUNT; i++) {
        double number = json_number(json_get(probe, health_keys[i]));
        /* A console is not woken for a figure that has only trembled. */
        if (number > 0 && number < 1e6 && fabs(number - session->health[i]) > 0.1 * number) {
            session->health[i] = number;
            audience_changed(session->room);
        }
    }
}

static void write_displays(const room_t *room, buffer_t *out)
{
    int listed = 0;
    for (const session_t *at = LIST_FIRST(&room->everyone); at; at = LIST_NEXT(at, in_everyone)) {
        if (!at->display || listed == MAX_LISTED)
            continue;
        if (listed++ == 0)
            json_begin_array(out, "displays");
        json_begin_object(out, NULL);
        json_put_number(out, "id", at->id);
        json_put_string(out, "tile", at->tile[0] ? at->tile : NULL);
        for (int i = 0; i < HEALTH_COUNT; i++)
            json_put_rounded(out, health_keys[i], at->health[i] > 0 ? at->health[i] : NAN, 2);
        json_end_object(out);
    }
    if (listed > 0)
        json_end_array(out);
}

/* Raised hands come first, oldest first, and then others who have given a name. */
void audience_write_roster(const room_t *room, buffer_t *out)
{
    int listed = 0;
    json_begin_message(out, "people");
    json_put_number(out, "audience",
                    (double)(room->lane_sizes[LANE_AUDIENCE] + room->elsewhere.audience) +
                        (room->driver != NULL));
    json_begin_array(out, "people");
    for (const session_t *at = TAILQ_FIRST(&room->hands); at && listed++ < MAX_LISTED;
         at = TAILQ_NEXT(at, in_hands))
        write_person(at, out);
    for (const session_t *at = LIST_FIRST(&room->everyone); at && listed < MAX_LISTED;
         at = LIST_NEXT(at, in_everyone)) {
        if (at->name[0] && !at->hand_up && !at->controller.presenter &&
            at->transforms_interval_s == 0) {
            write_person(at, out);
            listed++;
        }
    }
    json_end_array(out);
    write_displays(room, out);
    json_end_object(out);
}

void audience_write_notes(const room_t *room, buffer_t *out)
{
    const buffer_t *cues = &authority_show(room->authority)->compiled.cues;
    json_begin_message(out, "cues");
    json_begin_array(out, "cues");
    for (size_t i = 0; i < BUFFER_COUNT(cues, cue_t); i++) {
        json_begin_object(out, NULL);
        json_put_string(out, "caption", BUFFER_ITEMS(cues, cue_t)[i].caption);
        json_put_string(out, "notes", BUFFER_ITEMS(cues, cue_t)[i].notes);
        json_end_object(out);
    }
    json_end_array(out);
    json_end_object(out);
}

void audience_brief(session_t *session)
{
    session->wants_notes = session->wants_roster = is_console(session);
}

double audience_tick(room_t *room, double now_s)
{
    bool roster_due = room->roster_stale && now_s >= room->roster_due_s;
    for (session_t *at = LIST_FIRST(&room->timed); at && (roster_due || room->notes_stale);
         at = LIST_NEXT(at, in_timed)) {
        if (!is_console(at))
            continue;
        at->wants_roster |= roster_due;
        at->wants_notes |= room->notes_stale;
        at->wake(at->connection);
    }
    room->notes_stale = false;
    if (roster_due) {
        room->roster_stale = false;
        room->roster_due_s = now_s + ROSTER_INTERVAL_S;
    }
    return room->roster_stale ? room->roster_due_s : INFINITY;
}

/* NULL for nobody. */
static void set_driver(room_t *room, session_t *driver, double now_s)
{
    session_t *old = room->driver;
    room->driver = driver;
    if (old) {
        authority_release(room->authority, &old->controller, now_s);
        session_set_driving(old, false);
    }
    if (driver) {
        session_set_driving(driver, true);
        audience_raise_hand(driver, false);
    }
    authority_lend(room->authority, driver ? driver->id : 0, driver ? driver->name : "", now_s);
    audience_changed(room);
}

bool audience_grant(room_t *room, uint32_t id, double now_s, failure_t *err)
{
    session_t *session = LIST_FIRST(&room->everyone);
    while (session && session->id != id)
        session = LIST_NEXT(session, in_everyone);
    if (!session && room->summon)
        session = room->summon(room->summoner, id, now_s);
    if (!session)
        return fail(err, "id: nobody here has the id %u", id);
    if (session->controller.presenter)
        return fail(err, "id: that is a presenter");
    set_driver(room, session, now_s);
    return true;
}

void audience_revoke(room_t *room, double now_s)
{
    if (room->driver)
        set_driver(room, NULL, now_s);
}

static void announce_end_of_offer(room_t *room, const session_t *except, bool used)
{
    for (session_t *at = LIST_FIRST(&room->timed); at; at = LIST_NEXT(at, in_timed)) {
        if (!at->controller.presenter || at == except)
            continue;
        buffer_t *reply = session_begin_reply(at, "pairing");
        json_put_bool(reply, "used", used);
        session_send_reply(at, reply);
    }
}

void audience_offer_pairing(session_t *session, double now_s)
{
    room_t *room = session->room;
    if (now_s < room->pairing_until_s) /* another screen may still show the old code */
        announce_end_of_offer(room, session, false);
    pass_draw_key(room->pairing_token);
    room->pairing_until_s = now_s + PAIRING_S;

    char link[CARD_MAX_LINK];
    card_t card;
    snprintf(link, sizeof link, "%s/%s/#pair=%s", room->pass.origin, room->pass.code,
             room->pairing_token);
    card_make(&card, link);
    buffer_t *reply = session_begin_reply(session, "pairing");
    card_write(&card, reply);
    json_put_number(reply, "seconds", PAIRING_S);
    session_send_reply(session, reply);
}

void audience_end_pairing(room_t *room, bool used)
{
    room->pairing_until_s = 0;
    announce_end_of_offer(room, NULL, used);
}

bool audience_pair(room_t *room, const char *token, double now_s)
{
    bool paired =
        token && now_s < room->pairing_until_s && pass_matches(room->pairing_token, token);
    if (paired)
        audience_end_pairing(room, true);
    return paired;
}
