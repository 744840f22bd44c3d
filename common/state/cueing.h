/* How a cue takes hold, and how the views keep up with input: the same with a server or without. */
#ifndef COMMON_STATE_CUEING_H
#define COMMON_STATE_CUEING_H

#include "common/state/input.h"
#include "common/state/lecture.h"

/* NaN leaves a channel alone. Let go of every hold first: it would pull away from the goal. */
void cueing_ease_state(state_t *state, const scene_t *scene, const double goals[CHANNEL_MAX],
                       double now_s);

/* Has the views of `after` ease from those of `before`. */
void cueing_ease_views(const lecture_t *before, lecture_t *after, double now_s);

/* Brings the views into line with the projection, and with what anyone holds. Returns whether
 * screens must be told. */
bool cueing_follow(lecture_t *lecture, const state_t *state, const hands_t *held, double now_s);

#endif
