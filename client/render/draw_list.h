/* What to draw in a frame, in as few calls as it can be. */
#ifndef CLIENT_RENDER_DRAW_LIST_H
#define CLIENT_RENDER_DRAW_LIST_H

#include "client/render/props.h"
#include "common/scene/camera.h"
#include "common/scene/pose.h"

/* Consecutive placements that one call can draw. */
typedef struct {
    const prop_t *prop;
    uint32_t first, count;
    bool mirrored, translucent;
} run_t;

/* All zeroes is empty. Opaque things come first; then translucent ones, farthest first. */
typedef struct {
    buffer_t placements; /* placement_t */
    buffer_t runs;       /* run_t */
    buffer_t translucent;
} draw_list_t;

/* Everything is drawn about this point, where the camera first looks, and not about the origin:
 * floats are then fine enough for a small model that lies far out. */
void draw_list_anchor(const scene_t *scene, vec3 anchor);

void draw_list_free(draw_list_t *list);
void draw_list_build(draw_list_t *list, const props_t *props, const pose_t *pose,
                     const camera_t *camera);

/* If not, the list is still right after a change of camera alone. */
bool draw_list_depends_on_camera(const draw_list_t *list);

#endif
