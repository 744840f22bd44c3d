/* One message being carried out: what command.c and the files of its handlers share. */
#ifndef SERVER_ROOM_CALL_H
#define SERVER_ROOM_CALL_H

#include "server/room/command.h"
#include "server/room/internal.h"

typedef struct {
    room_t *room;
    session_t *session; /* NULL for a POST */
    authority_t *authority;
    controller_t *controller;
    const scene_t *scene;
    const json_t *message;
    double now_s;
    failure_t *err;
} call_t;

bool call_require(const call_t *call, const char *key);
bool call_is_null(const call_t *call, const char *key);

/* Returns true. */
bool call_set_lecture(const call_t *call, const lecture_t *lecture);

/* A required text, of fewer than `size` bytes. */
bool call_read_text(const call_t *call, const char *key, char *out, size_t size);

/* input_commands.c */
bool run_key(const call_t *call);
bool run_button(const call_t *call);
bool run_drag(const call_t *call);
bool run_wheel(const call_t *call);
bool run_blur(const call_t *call);
bool run_set(const call_t *call);
bool run_clock(const call_t *call);

/* view_commands.c */
bool run_select(const call_t *call);
bool run_show(const call_t *call);
bool run_freeze(const call_t *call);
bool run_build(const call_t *call);

/* lecture_commands.c */
bool run_parent(const call_t *call);
bool run_lesson(const call_t *call);
bool run_cue(const call_t *call);
bool run_save(const call_t *call);
bool run_point(const call_t *call);
bool run_recall(const call_t *call);
bool run_lock(const call_t *call);
bool run_grant(const call_t *call);
bool run_revoke(const call_t *call);
bool run_restore(const call_t *call);
bool run_pair(const call_t *call);
bool run_hand(const call_t *call);
bool run_watch(const call_t *call);

#endif
