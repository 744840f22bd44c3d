/* The shader programs, and how a prop's material is given to them. */
#ifndef CLIENT_RENDER_PASSES_H
#define CLIENT_RENDER_PASSES_H

#include "client/render/props.h"

typedef enum {
    PASS_SHADOW,
    PASS_SURFACE,
    /* These are built when a scene first needs them, which keeps the first frame prompt. */
    PASS_CUTOUT_SHADOW,
    PASS_MODEL,
    PASS_LINE,
    PASS_POINT,
    PASS_SKETCH,
    PASS_EDGES,
    PASS_NORMALS,
    PASS_COUNT,
} pass_t;

/* All zeroes has none built. */
typedef struct {
    GLuint programs[PASS_COUNT];
    GLint material_locations[PASS_COUNT];
} passes_t;

/* Returns false, with the driver's reason, if it refuses the shaders. */
bool passes_init(passes_t *passes, char log[GL_LOG_BYTES]);
void passes_free(passes_t *passes);

/* Binds the program, textures and material with which to draw a prop, or its shadow. */
void passes_use(passes_t *passes, const prop_t *prop, bool for_shadow);

/* Binds a program that takes two vectors in place of a material. Returns false if there is none. */
bool passes_use_plain(passes_t *passes, pass_t pass, const float settings[8]);

#endif
