/* The textures on the GPU, each made when it is first drawn. */
#ifndef CLIENT_RENDER_TEXTURES_H
#define CLIENT_RENDER_TEXTURES_H

#include "client/render/gl.h"
#include "common/base/buffer.h"
#include "common/scene/scene.h"

/* The shell puts a picture that it has fetched into the bound texture, as SRGB8_ALPHA8. */
typedef struct {
    void (*upload)(void *context, const char *asset);
    void *context;
} image_source_t;

/* Start it as {.source = ...}. */
typedef struct {
    image_source_t source;
    GLuint patterns[PATTERN_COUNT];
    buffer_t images;
} textures_t;

void textures_free(textures_t *textures);

/* Deletes the pictures that a new scene does not use. */
void textures_keep_only(textures_t *textures, const scene_t *scene);

GLuint textures_get(textures_t *textures, const scene_t *scene, const look_t *look);

#endif
