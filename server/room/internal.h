/* What room.c and session.c share. */
#ifndef SERVER_ROOM_INTERNAL_H
#define SERVER_ROOM_INTERNAL_H

#include "server/room/authority.h"
#include "server/room/mirror.h"
#include "server/room/room.h"

LIST_HEAD(session_list, session);

struct room {
    authority_t *authority;
    mirror_t *mirror;
    pass_t pass;
    uint32_t epoch, last_id;

    struct session_list lanes[LANE_COUNT];
    size_t lane_sizes[LANE_COUNT];
    struct session_list timed; /* presenters and streams of transforms */
    size_t viewer_count;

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
    LIST_ENTRY(session) in_lane, in_timed;

    buffer_t replies; /* messages for this session alone, each with its NUL */
    size_t replies_sent;
    const char *close_reason;

    double transforms_interval_s; /* if not 0, it gets these instead of a lane */
    double transforms_due_s;
    double heard_s, pinged_s; /* while it holds something */
    bool wants_transforms, wants_ping;
};

/* Sends a presenter the room's notice. */
void session_send_notice(session_t *session);

/* Does what is due for a timed session, and returns when to call again. */
double session_tick(session_t *session, double now_s);

#endif
