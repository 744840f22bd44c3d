/* How a room spans machines. At a relay it has a mirror and sessions, and no authority. A session
 * there that has anything to say to the authority has a stand-in at the server: an ordinary
 * session, under the ordinary checks, that is sent no changes. */
#ifndef SERVER_ROOM_RELAYED_H
#define SERVER_ROOM_RELAYED_H

#include "server/room/room.h"

/* The top byte of a viewer's id says where it is connected: 0 at the server itself. */
enum { ID_BLOCK_BITS = 24, ID_BLOCKS = 256 };

enum { RELAYED_MAX_TEXT_BYTES = 4 << 20 }; /* from a stand-in: the notes of the longest lecture */

/* What passes between a session and its stand-in. */
typedef enum {
    FRAME_TEXT,
    FRAME_PING,
    FRAME_PONG,
    FRAME_ACK,
    FRAME_CLOSE,
    FRAME_PART, /* of a long text, whose rest comes next */
    FRAME_KINDS
} frame_kind_t;

/* ---- At a relay */

typedef struct {
    void *context;
    void (*forward)(void *context, uint32_t id, frame_kind_t kind, const char *text);
    double (*server_time)(void *context, double now_s);
    /* As room_find_asset() and room_post(). */
    answer_t (*find_asset)(void *context, const char *name, asset_t **asset, double now_s);
    answer_t (*post)(void *context, post_t *post, double now_s, failure_t *err);
} upstream_t;

/* Open no session before it has been begun, and given a change that brings a show. */
room_t *room_create_relayed(const char *code, upstream_t upstream);

/* For each run of the server. `link` is the room's, for the join code. */
void room_begin_epoch(room_t *room, uint32_t epoch, uint32_t id_block, const char *link);

void room_apply(room_t *room, const change_t *change);

/* Takes what a stand-in sent. Returns false if its session has gone. */
bool room_take_frame(room_t *room, uint32_t id, frame_kind_t kind, const char *text);

/* Closes every session, or only those with a stand-in. The text must last. */
void room_dismiss(room_t *room, bool everyone, const char *why);

bool room_is_empty(const room_t *room);

/* ---- At the server */

/* Opens the stand-in for a viewer that has none yet, if a relay could have that id; or NULL. */
typedef session_t *summon_fn(void *context, uint32_t id, double now_s);
void room_set_summoner(room_t *room, summon_fn *summon, void *context);

/* Its outputs include OUTPUT_ACK. */
session_t *session_open_stand_in(room_t *room, uint32_t id, wake_fn *wake, void *connection);

/* ---- At both */

typedef struct {
    size_t viewers, audience;
} census_t;

census_t room_census(const room_t *room);

/* Those who are connected anywhere else. */
void room_set_elsewhere(room_t *room, census_t elsewhere);

#endif
