/* The seam between the authority, which decides, and the mirror, which serves viewers. */
#ifndef SERVER_ROOM_CHANGE_H
#define SERVER_ROOM_CHANGE_H

#include "common/state/present.h"
#include "server/files/show.h"

typedef struct {
    const show_t *show;       /* NULL unless it is new; it lasts until the next new one is given */
    const parents_t *parents; /* NULL unless they changed */
    const state_t *state;     /* of which the courses marked changed count */
    const lecture_t *lecture; /* NULL unless it changed */
    const spot_t *spot;       /* likewise */
    double now_s;
} change_t;

/* Whether it holds what only a `state` message can say. */
static inline bool change_is_whole(const change_t *change)
{
    return change->show || change->parents || change->lecture;
}

static inline bool change_is_news(const change_t *change)
{
    return change_is_whole(change) || change->spot ||
           memchr(change->state->changed, true, CHANNEL_MAX);
}

void change_apply(const change_t *change, present_t *present);

/* Begins the message that says it exactly, and leaves that open. `after` has had it applied. */
void change_begin_message(const change_t *change, const present_t *after, buffer_t *out);

/* A player's news, or a relay's, as a change. `show` is NULL unless it is new. */
change_t change_of_news(const present_t *present, unsigned news, const show_t *show, double now_s);

typedef struct {
    void (*apply)(void *context, const change_t *change);
    void *context;
    double (*tick)(void *context, double now_s); /* returns when to call again; may be NULL */
} change_sink_t;

#endif
