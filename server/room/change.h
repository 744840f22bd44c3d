/* The seam between the authority, which decides, and the mirror, which serves viewers. */
#ifndef SERVER_ROOM_CHANGE_H
#define SERVER_ROOM_CHANGE_H

#include "common/state/lecture.h"
#include "common/state/parents.h"
#include "common/state/state.h"
#include "server/files/show.h"

typedef struct {
    const show_t *show;       /* NULL unless it is new; it lasts until the next new one is given */
    const parents_t *parents; /* NULL unless they changed */
    const state_t *state;     /* of which the courses marked changed count */
    const lecture_t *lecture; /* NULL unless it changed */
    const spot_t *spot;       /* likewise */
} change_t;

typedef struct {
    void (*apply)(void *context, const change_t *change);
    void *context;
} change_sink_t;

#endif
