/* The shared viewpoint: an orbit round a target. */
#ifndef COMMON_SCENE_CAMERA_H
#define COMMON_SCENE_CAMERA_H

#include <cglm/types.h>

#include "common/scene/sweep.h"

/* Plain data. Angles are degrees; `fov` and `size` span the shorter side of the picture. */
typedef struct {
    double theta, phi, distance;
    double target[3], eye[3];
    double fov, size;
    double near, far;
    bool orthographic;
} camera_t;

/* Unit vectors of the view. They come from the angles, so they are sound at the poles. */
typedef struct {
    double right[3], up[3], back[3];
} camera_axes_t;

/* `registers` must be up to date with `channels`. */
camera_t camera_evaluate(const registers_t *registers, const double channels[CHANNEL_MAX]);

camera_axes_t camera_axes(double theta, double phi);

/* `aspect` is the picture's width over its height. */
void camera_matrices(const camera_t *camera, float aspect, mat4 view, mat4 projection);

#endif
