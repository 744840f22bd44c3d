/* What the teaching views do to the scene itself: frozen nodes, a build-up, and the camera that
 * is seen from outside. The server reports what every screen draws, so both run this. */
#ifndef COMMON_STATE_OVERRIDES_H
#define COMMON_STATE_OVERRIDES_H

#include "common/scene/camera.h"
#include "common/scene/pose.h"
#include "common/state/lecture.h"

/* The views at one moment, with their nodes found. It borrows the lecture. */
typedef struct {
    const views_t *views;
    uint32_t frozen[VIEWS_MAX_FROZEN]; /* ids, or SCENE_NONE */
    uint32_t built;                    /* likewise */
    double steps, flatness;
} overrides_t;

overrides_t overrides_at(const lecture_t *lecture, const scene_t *scene, double now_s);

bool overrides_freeze(const overrides_t *overrides, uint32_t id);

/* Turns a node's local matrix as the file has it into the one that shows. */
void overrides_apply(const overrides_t *overrides, uint32_t id, mat4 local);

/* In place of pose_update(). */
void overrides_pose(const overrides_t *overrides, pose_t *pose, const double channels[CHANNEL_MAX]);

/* While it is seen from outside, the camera morphs between projections, and unless the scene gives
 * them its near and far planes close in on the scene. */
camera_t overrides_camera(const overrides_t *overrides, const scene_t *scene, camera_t camera);

#endif
