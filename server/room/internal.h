/* What the room's own files share. */
#ifndef SERVER_ROOM_INTERNAL_H
#define SERVER_ROOM_INTERNAL_H

#include "common/base/allowance.h"
#include "server/room/authority.h"
#include "server/room/mirror.h"
#include "server/room/relayed.h"

enum { MAX_TILE_BYTES = 16 };
enum { HEALTH_FPS, HEALTH_ROUND_TRIP, HEALTH_CLOCK_ERROR, HEALTH_COUNT };

LIST_HEAD(session_list, session);

struct room {
    authority_t *authority; /* or, at a relay, NULL */
    upstream_t upstream;
    summon_fn *summon;
    void *summoner;
    census_t elsewhere;
    mirror_t *mirror;
    buffer_t taps; /* change_sink_t: who else is given the changes */
    pass_t pass;
    uint32_t epoch, id_block, last_id;

    struct session_list lanes[LANE_COUNT];
    size_t lane_sizes[LANE_COUNT];
    struct session_list timed;    /* presenters, the driver, and streams of transforms */
    struct session_list everyone; /* who has said hello */
    struct session_list open;     /* whether or not they have */
    size_t viewer_count, stream_count;
    const char *page_build;
    allowance_t reports; /* bytes of large ones */
    bool has_just_reported;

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

    uint32_t number; /* the id that it has or will have */
    uint32_t id;     /* 0 until it is welcomed */
    bool stands_in, has_stand_in;
    bool awaits_welcome; /* from the server, which alone can check a key */
    unsigned owed_pongs; /* until then */
    controller_t controller;
    subscriber_t subscriber;
    LIST_ENTRY(session) in_lane, in_timed, in_everyone, in_open;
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
    bool blameless; /* for being closed */
    allowance_t messages;

    double transforms_interval_s; /* if not 0, it gets these instead of a lane */
    double transforms_due_s;
    double heard_s, pinged_s; /* while it holds something */
    bool wants_transforms, wants_ping, wants_roster, wants_notes;
};

room_t *room_create_empty(const pass_t *pass);
void room_count_heads(room_t *room);

/* The time that courses go by, which at a relay is not its own. */
double room_server_time(const room_t *room, double now_s);

/* Gives it its id and its place. It is then sent the whole state. */
void session_admit(session_t *session);

/* At a relay. The second opens a stand-in for a viewer, unless it has one. */
void session_forward(session_t *session, frame_kind_t kind, const char *text);
void session_introduce(session_t *session);

/* greeting.c. The first admits a session, and sends the welcome that is open in `reply`. */
void greeting_complete(session_t *session, bool presenter, buffer_t *reply);
bool greeting_take(session_t *session, const json_t *hello, const char *text, double now_s,
                   failure_t *err);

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
