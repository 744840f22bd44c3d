/* A presenter's hand, which goes round in loops that change both of the pointer's coordinates. */
#ifndef TESTS_BENCH_LIB_HAND_H
#define TESTS_BENCH_LIB_HAND_H

#include "client/core/viewer.h"
#include "common/base/maths.h"
#include "common/host/monotonic.h"

#define HAND_INTERVAL_S (1.0 / 60)
#define HAND_LOOP_S 2.0
#define HAND_RADIUS 0.1

static inline void hand_point(viewer_t *viewer, pointer_phase_t phase, uint32_t chord,
                              double elapsed_s)
{
    pointer_t pointer = {
        .phase = phase,
        .x = 0.5 + HAND_RADIUS * maths_cosine(elapsed_s / HAND_LOOP_S),
        .y = 0.3 + HAND_RADIUS * maths_sine(elapsed_s / HAND_LOOP_S),
        .chord = chord,
    };
    viewer_pointer(viewer, &pointer, monotonic_s());
}

#endif
