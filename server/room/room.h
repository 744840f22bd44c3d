/* One room: an authority, its mirror, and the sessions of everyone connected. It takes whole
 * messages and the server's time, and knows nothing of the network library. */
#ifndef SERVER_ROOM_ROOM_H
#define SERVER_ROOM_ROOM_H

#include "server/files/pass.h"
#include "server/files/recording.h"
#include "server/room/change.h"

typedef struct room room_t;
typedef struct session session_t;

/* At a relay, the answer may have to come from the server first: ask again when there is news. */
typedef enum { ANSWER_YES, ANSWER_NO, ANSWER_FORBIDDEN, ANSWER_WAIT, ANSWER_OFFLINE } answer_t;

/* A command that came by HTTP. */
typedef struct {
    const char *key; /* as it was offered */
    const buffer_t *body;
    uint32_t ticket; /* 0 at first; keep it while the answer is to wait */
} post_t;

/* Asks the transport to call session_next() once the connection can be written to. */
typedef void wake_fn(void *connection);

/* Takes over the published show. `epoch` must differ each time that the server's clock starts. */
room_t *room_create(show_t *show, const pass_t *pass, uint32_t epoch, double now_s);

/* Close every session first. */
void room_destroy(room_t *room);

/* Gives a sink the present, and then every change. */
void room_tap(room_t *room, change_sink_t sink, double now_s);

/* As authority_replay(). */
void room_replay(room_t *room, const recording_t *recording, double now_s);

/* Does what is due, and returns when to call again. Also call it after any other call here. */
double room_tick(room_t *room, double now_s);

/* Takes over a new version of the room's scene. With NULL, tells presenters why there is none. */
void room_reload(room_t *room, show_t *show, const failure_t *why_not, double now_s);

/* Takes over a published show, such as a dropped model, and starts it. */
void room_present(room_t *room, show_t *show, double now_s);

/* Names the version of the page, so that one that was left open can tell. The text must last. */
void room_set_page_build(room_t *room, const char *build);

/* The server's clock has stood still, so every screen must set its own again. */
void room_wake(room_t *room);

bool room_takes_models(const room_t *room);
const char *room_name(const room_t *room); /* of the show that is on */
uint32_t room_epoch(const room_t *room);
const pass_t *room_pass(const room_t *room);
const char *room_state_folder(const room_t *room);

/* The asset is borrowed. */
answer_t room_find_asset(const room_t *room, const char *name, asset_t **asset, double now_s);

/* The asset that a `state` names now. */
const char *room_scene_name(const room_t *room);

/* Returns false if a large scene has been asked for too often, unless it is `trusted`. */
bool room_report(room_t *room, bool trusted, double now_s, buffer_t *out);

/* Runs a message from a request that carried the key. */
bool room_command(room_t *room, const char *text, size_t size, double now_s, failure_t *err);

/* Likewise, after checking the key. With ANSWER_NO, `err` says why. */
answer_t room_post(room_t *room, post_t *post, double now_s, failure_t *err);

session_t *session_open(room_t *room, wake_fn *wake, void *connection);
void session_close(session_t *session, double now_s);

/* Ask before each message. If not, the session is being closed, and need not be read. */
bool session_may_speak(session_t *session, double now_s);

/* `text` ends with a NUL, which `size` does not count. */
void session_receive(session_t *session, const char *text, size_t size, double now_s);
void session_receive_pong(session_t *session, double now_s);

/* Answers with an error, for a message that the transport would not hand over. */
void session_refuse(session_t *session, const char *why);

bool session_said_hello(const session_t *session);

typedef struct {
    enum { OUTPUT_NONE, OUTPUT_TEXT, OUTPUT_PING, OUTPUT_CLOSE, OUTPUT_ACK } kind;
    const char *text; /* the message, or the reason for closing; it lasts until the next call */
    size_t size;      /* for OUTPUT_ACK, the sequence number */
    bool blameless;   /* for OUTPUT_CLOSE: the client has broken no rule */
} output_t;

/* The next thing to write. The session wakes its connection again if more is waiting. */
output_t session_next(session_t *session, double now_s);

#endif
