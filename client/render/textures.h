/* The textures on the GPU, each made when it is first drawn. */
#ifndef CLIENT_RENDER_TEXTURES_H
#define CLIENT_RENDER_TEXTURES_H

#include "client/core/frame.h"
#include "client/render/gl.h"

/* The shell puts a picture that it has fetched into the bound texture, in this internal format. */
typedef struct {
    void (*upload)(void *context, const char *asset, GLint format);
    void *context;
} image_source_t;

/* Start it as {.source = ...}. */
typedef struct {
    image_source_t source;
    GLuint patterns[PATTERN_COUNT];
    buffer_t images;
} textures_t;

void textures_free(textures_t *textures);

/* Deletes the pictures that are not among a frame's assets. */
void textures_keep_only(textures_t *textures, const frame_t *frame);

/* A look's colour map always has one, white if need be. Another map that it lacks is 0. */
GLuint textures_get(textures_t *textures, const frame_t *frame, const look_t *look, map_t map);

#endif
