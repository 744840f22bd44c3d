/* Draws frames: instanced, lit and shadowed. Anti-aliasing comes from the framebuffer given. */
#ifndef CLIENT_RENDER_RENDERER_H
#define CLIENT_RENDER_RENDERER_H

#include "client/core/frame.h"
#include "client/render/textures.h"

typedef struct renderer renderer_t;

/* Every call needs the same current GL context. After that is lost, make a new renderer: it
 * rebuilds everything from the next frame. Returns NULL, with the driver's reason, on failure. */
renderer_t *renderer_create(image_source_t images, char log[GL_LOG_BYTES]);
void renderer_destroy(renderer_t *renderer);

/* A NULL frame is an empty background. */
void renderer_draw(renderer_t *renderer, const frame_t *frame, GLuint framebuffer, int width,
                   int height);

#endif
