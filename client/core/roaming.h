/* An audience member's private look around. Only the viewpoint is private: time stays shared. */
#ifndef CLIENT_CORE_ROAMING_H
#define CLIENT_CORE_ROAMING_H

#include "common/scene/camera.h"
#include "common/state/input.h"

/* All zeroes follows the presenter. */
typedef struct {
    bool on;
    double values[CHANNEL_MAX]; /* of the camera's channels */
    double back_by_s;           /* until when it is gliding back */
} roaming_t;

/* Takes a drag or a turn of the wheel, starting from the camera as it is `shown`. */
void roaming_move(roaming_t *roaming, const scene_t *scene, const camera_t *shown,
                  const double shared[CHANNEL_MAX], const input_t *input);

void roaming_stop(roaming_t *roaming, bool at_once, double now_s);

/* The camera to draw with, given the shared one. */
camera_t roaming_camera(const roaming_t *roaming, const scene_t *scene, const camera_t *shared,
                        const double values[CHANNEL_MAX], double now_s);

#endif
