/* Where one node would be at another moment. It runs only the formulas that the node depends on,
 * so hundreds of moments a frame are cheap in any scene. */
#ifndef CLIENT_CORE_TEACH_PROBE_H
#define CLIENT_CORE_TEACH_PROBE_H

#include "common/state/overrides.h"

/* All zeroes is ready, for any one scene. */
typedef struct {
    registers_t registers;
    buffer_t chain;  /* ids, from the node up to its root */
    buffer_t steps;  /* the instructions of the shared program that they need */
    buffer_t needed; /* bool, for each of those */
    size_t cost;     /* of one moment, in instructions */
    bool can_move;   /* anything in the chain depends on time or a parameter */
} probe_t;

void probe_free(probe_t *probe);

/* With SCENE_NONE, at the camera's formulas. */
void probe_aim(probe_t *probe, const pose_t *pose, uint32_t id);

/* Brings the registers to a moment. */
void probe_run(probe_t *probe, const double channels[CHANNEL_MAX]);

/* As of the last run: the parent's world matrix, the node's local one, and their product. */
enum { PROBED_PARENT, PROBED_LOCAL, PROBED_WORLD, PROBED_COUNT };
void probe_matrices(const probe_t *probe, const overrides_t *overrides, mat4 out[PROBED_COUNT]);

#endif
