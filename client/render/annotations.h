/* What the teaching views draw over a scene: its edges and normals, and the sketch. */
#ifndef CLIENT_RENDER_ANNOTATIONS_H
#define CLIENT_RENDER_ANNOTATIONS_H

#include "client/render/passes.h"

/* All zeroes is empty. */
typedef struct {
    GLuint array, sketch_buffer, placement_buffer;
    buffer_t placements;
} annotations_t;

void annotations_free(annotations_t *annotations);

/* Draws over a pane whose scene has just been drawn. The panels come with the last. */
void annotations_draw(annotations_t *annotations, passes_t *passes, props_t *props,
                      const frame_t *frame, size_t pane);

#endif
