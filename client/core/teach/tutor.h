/* Puts the teaching views that are on into a frame. */
#ifndef CLIENT_CORE_TEACH_TUTOR_H
#define CLIENT_CORE_TEACH_TUTOR_H

#include "client/core/roaming.h"
#include "client/core/teach/views.h"

/* Memory that lasts from frame to frame. All zeroes is ready, for any one scene. */
typedef struct {
    probe_t probe;
    buffer_t scratch;
    sketch_t sketches[2]; /* the last, and the one before */
} tutor_t;

void tutor_free(tutor_t *tutor);

/* Sets the frame's panes and sketch. Returns whether the sketch has changed. */
bool tutor_compose(tutor_t *tutor, const moment_t *moment, const roaming_t *roaming, double now_s,
                   frame_t *frame);

#endif
