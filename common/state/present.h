/* Everything that a `state` message says of the picture. Whoever passes the state on keeps one: a
 * mirror, a recorder, a player. */
#ifndef COMMON_STATE_PRESENT_H
#define COMMON_STATE_PRESENT_H

#include "common/state/lecture.h"
#include "common/state/parents.h"
#include "common/state/protocol.h"

/* All zeroes is empty. */
typedef struct {
    char name[SCENE_MAX_NAME];
    char scene[PROTOCOL_ASSET_NAME];
    state_t state;          /* the courses marked changed are its owner's news */
    uint32_t channel_count; /* how many of the courses count */
    parents_t parents;
    lecture_t lecture;
    spot_t spot;
} present_t;

/* What a message brought, beyond the courses that it marked changed. */
enum { NEWS_SPOT = 1, NEWS_ALL = 2 };

void present_free(present_t *present);

/* Begins a `state` message, and leaves it open. */
void present_begin_state(const present_t *present, double lead_s, bool for_wall, buffer_t *out);

/* Takes a `state`, `change` or `move` message. */
unsigned present_receive(present_t *present, const json_t *message);

#endif
