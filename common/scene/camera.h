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
    double yaw;          /* to the right, about its own up: for one screen of a panorama */
    double orthographic; /* 0 or 1, and in between only while it morphs */
} camera_t;

/* Unit vectors of the view. They come from the angles, so they are sound at the poles. */
typedef struct {
    double right[3], up[3], back[3];
} camera_axes_t;

/* `registers` must be up to date with `channels`. */
camera_t camera_evaluate(const registers_t *registers, const double channels[CHANNEL_MAX]);

/* From the channels alone, even where the scene gives the eye by formula. */
camera_t camera_orbit(const scene_t *scene, const double channels[CHANNEL_MAX]);

bool camera_equals(const camera_t *a, const camera_t *b);

/* Past a pole, where its up vector points down. */
static inline bool camera_is_inverted(const camera_t *camera)
{
    return camera->phi >= 90 && camera->phi < 270;
}

camera_axes_t camera_axes(double theta, double phi);

/* `aspect` is the picture's width over its height. */
void camera_matrices(const camera_t *camera, float aspect, mat4 view, mat4 projection);

/* In these three, x and y run from -1 to 1 across the picture, rightward and upward. A ray starts
 * on the near plane, and its direction is a unit vector. Projecting fails for a point before that
 * plane. */
void camera_unproject(const camera_t *camera, double aspect, double x, double y, double depth,
                      double point[3]);
void camera_ray(const camera_t *camera, double aspect, double x, double y, double origin[3],
                double direction[3]);
bool camera_project(const camera_t *camera, double aspect, const double point[3], double *x,
                    double *y);

#endif
