/* The one place where the shared state changes. It knows nothing of viewers or sockets: whatever
 * it decides goes to a sink before the call returns. */
#ifndef SERVER_ROOM_AUTHORITY_H
#define SERVER_ROOM_AUTHORITY_H

#include <sys/queue.h>

#include "common/state/input.h"
#include "server/files/recording.h"
#include "server/room/change.h"

/* How long input stays held when its controller shows no sign of life. */
#define HOLD_TIMEOUT_S 2.0

/* Someone who sends commands. All zeroes is a viewer, who may change nothing. */
typedef struct controller {
    bool presenter;
    bool driver;    /* has been lent the camera, keys and parameters */
    hands_t *hands; /* once it has sent input */
    LIST_ENTRY(controller) link;
} controller_t;

typedef struct authority authority_t;

/* Takes over the published show. */
authority_t *authority_create(show_t *show, change_sink_t sink, double now_s);
void authority_destroy(authority_t *authority);

/* What is on now, and the show that the server was started with. */
const show_t *authority_show(const authority_t *authority);
const show_t *authority_own_show(const authority_t *authority);

/* The controller for HTTP requests that carry the key. With no connection to lose, what it
 * presses is released after HOLD_TIMEOUT_S unless pressed again. */
controller_t *authority_script(authority_t *authority);

/* Several inputs make one change. */
void authority_input(authority_t *authority, controller_t *controller, const input_t *inputs,
                     size_t count, double now_s);

bool controller_is_holding(const controller_t *controller);

/* Lets go of what the controller holds, and forgets it until its next input. */
void authority_release(authority_t *authority, controller_t *controller, double now_s);

/* `to` is NULL for the root. */
bool authority_set_parent(authority_t *authority, const char *node, const char *to, double now_s,
                          failure_t *err);

/* Starts a built-in lesson, or the server's own show, from its beginning. */
bool authority_switch(authority_t *authority, const char *name, double now_s, failure_t *err);

/* Takes over a published show, and starts it. It is gone once another takes its place. */
void authority_present(authority_t *authority, show_t *show, double now_s);

/* Takes over a new version of the server's own show. Values carry over unless the file changed
 * them. */
void authority_reload(authority_t *authority, show_t *show, double now_s);

/* The first adds members to an open object, from which the second goes on after a restart, in the
 * show that is on. Nothing that was held or lent is kept. */
void authority_save(const authority_t *authority, double now_s, buffer_t *out);
void authority_resume(authority_t *authority, const json_t *saved, double now_s);

/* From now on it decides nothing, and passes on what was recorded. It borrows the recording, whose
 * first show it must have been made with. */
void authority_replay(authority_t *authority, const recording_t *recording, double now_s);

/* NULL unless it is replaying. */
player_t *authority_player(authority_t *authority);

/* Whether any value is changing by itself. */
bool authority_is_moving(const authority_t *authority);

/* Someone has changed the picture, so an exhibit's loop waits. */
void authority_note_input(authority_t *authority, double now_s);
bool authority_is_looping(const authority_t *authority);

/* Does what is due, and returns when to call again: INFINITY if nothing is waiting. */
double authority_tick(authority_t *authority, double now_s);

#endif
