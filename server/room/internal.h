/* What the room's own files share. */
#ifndef SERVER_ROOM_INTERNAL_H
#define SERVER_ROOM_INTERNAL_H

#include "common/base/allowance.h"
#include "server/room/authority.h"
#include "server/room/mirror.h"
#include "server/room/room.h"

enum { MAX_TILE_BYTES = 16 };
enum { HEALTH_FPS, HEALTH_ROUND_TRIP, HEALTH_CLOCK_ERROR, HEALTH_COUNT };

LIST_HEAD(session_list, session);

struct room {
    authority_t *authority;
    mirror_t *mirror;
    buffer_t taps; /* change_sink_t: who else is given the changes */
    pass_t pass;
    uint32_t epoch, last_id;

    struct session_list lanes[LANE_COUNT];
    size_t lane_sizes[LANE_COUNT];
    struct session_list timed;    /* presenters, the driver, and streams of transforms */
    struct session_list everyone; /* who has said hello */
    size_t viewer_count, stream_count;
    const char *page_build;
    allowance_t reports; /* bytes of large ones */

    TAILQ_HEAD(, session) hands; /* that are up */
    session_t *driver;
    bool roster_stale, notes_stale;
    double roster_due_s;
    char pairing_token[PASS_KEY_LENGTH + 1];
    double pairing_until_s;

    failure_t notice;       /* what presenters should know about the scene file; may be empty */
    bool notice_is_warning; /* the scene is up all the same */
    buffer_t transforms;
    double transforms_at_s;
    buffer_t scratch;
};

struct session {
    room_t *room;
    wake_fn *wake;
    void *connection;

    uint32_t id; /* 0 until hello */
    controller_t controller;
    subscriber_t subscriber;
    LIST_ENTRY(session) in_lane, in_timed, in_everyone;
    bool display;
    char tile[MAX_TILE_BYTES];   /* a display's place in a wall, as it gave it */
    double health[HEALTH_COUNT]; /* what a display last said of itself; 0 where it has not */
    bool away;                   /* its page is hidden, so it is sent no changes */

    char name[LECTURE_MAX_NAME];
    bool hand_up;
    bool has_asked; /* its hand has been up, so presenters may have seen it without a name */
    TAILQ_ENTRY(session) in_hands;

    buffer_t replies; /* messages for this session alone, each with its NUL */
    size_t replies_sent;
    const char *close_reason;
    allowance_t messages;

    double transforms_interval_s; /* if not 0, it gets these instead of a lane */
    double transforms_due_s;
    double heard_s, pinged_s; /* while it holds something */
    bool wants_transforms, wants_ping, wants_roster, wants_notes;
};

/* A message for one session: begin it, add its members, and send it. */
buffer_t *session_begin_reply(const session_t *session, const char *type);
void session_send_reply(session_t *session, buffer_t *reply);

/* Says why, and then closes it. The text must last. */
void session_dismiss(session_t *session, const char *why);

void session_set_driving(session_t *session, bool driving);
void session_set_watching(session_t *session, bool watching);

/* Sends a presenter the room's notice. */
void session_send_notice(session_t *session);

/* Does what is due for a timed session, and returns when to call again. */
double session_tick(session_t *session, double now_s);

/* audience.c */

/* Takes a session's name, if one is given. */
bool audience_name(session_t *session, const json_t *name, failure_t *err);

/* Takes what a display's clock probe says of it. */
void audience_hear_display(session_t *session, const json_t *probe);
void audience_raise_hand(session_t *session, bool up);

/* Presenters are told who is here, a few times a second at most. */
void audience_changed(room_t *room);
void audience_brief(session_t *session);
double audience_tick(room_t *room, double now_s);
void audience_write_roster(const room_t *room, buffer_t *out);
void audience_write_notes(const room_t *room, buffer_t *out);

bool audience_grant(room_t *room, uint32_t id, double now_s, failure_t *err);
void audience_revoke(room_t *room, double now_s);

/* An offer replaces any before it. Its token is good for one use. */
void audience_offer_pairing(session_t *session, double now_s);
void audience_end_pairing(room_t *room, bool used);
bool audience_pair(room_t *room, const char *token, double now_s);

#endif
