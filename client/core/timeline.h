/* Each channel's recent courses. A screen evaluates input a short lead behind the present, where
 * it already knows what comes next: so drags are smooth, and a released key never overshoots. */
#ifndef CLIENT_CORE_TIMELINE_H
#define CLIENT_CORE_TIMELINE_H

#include "common/base/json.h"
#include "common/state/state.h"

/* A lead spans about three updates; the rest is for those that a network delivers in a bunch. */
enum { TIMELINE_DEPTH = 8 };

/* Plain data. All zeroes is empty. */
typedef struct {
    bool calm; /* a cue cuts, where it would ease: for someone who asks for less motion */
    state_t latest;
    course_t courses[CHANNEL_MAX][TIMELINE_DEPTH]; /* oldest first */
    uint8_t counts[CHANNEL_MAX];
} timeline_t;

/* Takes the courses of a `state`, `change` or `move` message. */
void timeline_receive(timeline_t *timeline, const json_t *message);

/* Ends every hold, as the server will have done if it is the controller that was cut off. */
void timeline_let_go(timeline_t *timeline, const scene_t *scene, double server_s);

/* The clock's channels as of server_s, and the others as of `lead_s` before it. */
void timeline_evaluate(const timeline_t *timeline, const scene_t *scene, double server_s,
                       double lead_s, double values[CHANNEL_MAX]);

#endif
