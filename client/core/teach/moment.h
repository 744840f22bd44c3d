/* What the teaching views are drawn from: the scene and the state at one frame. */
#ifndef CLIENT_CORE_TEACH_MOMENT_H
#define CLIENT_CORE_TEACH_MOMENT_H

#include "common/state/overrides.h"
#include "common/state/state.h"

/* For so long after input has changed a number, it is marked as changing. */
#define MOMENT_RECENT_S 0.25

typedef struct {
    const scene_t *scene;
    const pose_t *pose;
    const lecture_t *lecture;
    uint32_t selected; /* an id, or SCENE_NONE */
    const state_t *state;
    double server_s;

    const double *values; /* of the channels */
    overrides_t overrides;
    camera_t camera; /* the shared one */

    double recent_values[CHANNEL_MAX]; /* MOMENT_RECENT_S ago */
    overrides_t recent_overrides;
} moment_t;

/* The channels as their present courses have them, so many seconds of scene time away. What is
 * held moves too, if `with_holds`. */
void moment_shift(const moment_t *moment, double seconds, bool with_holds,
                  double values[CHANNEL_MAX]);

#endif
