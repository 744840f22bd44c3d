/* The depth of the scene as the light sees it. */
#ifndef CLIENT_RENDER_SHADOW_H
#define CLIENT_RENDER_SHADOW_H

#include "client/render/gl.h"
#include "common/scene/camera.h"

enum { SHADOW_SIZE = 1024, SHADOW_UNIT = MAP_COUNT };

typedef struct {
    GLuint texture, framebuffer;
} shadow_t;

/* Leaves the map bound to its texture unit. */
void shadow_init(shadow_t *shadow);
void shadow_free(shadow_t *shadow);

/* The matrix from the anchored world (see draw_list.h) to the map's clip space. Returns the width
 * of a texel in the world. The map moves only in whole texels, and resizes only in steps, so that
 * edges do not crawl. */
float shadow_fit(const scene_t *scene, const camera_t *camera, mat4 light);

#endif
