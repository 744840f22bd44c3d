/* A scene's meshes on the GPU. Those of curves and surfaces follow their formulas. */
#ifndef CLIENT_RENDER_PROPS_H
#define CLIENT_RENDER_PROPS_H

#include "client/render/gpu_mesh.h"
#include "client/render/textures.h"

/* One mesh, with its material. */
typedef struct {
    gpu_mesh_t mesh;
    const look_t *look;
    GLuint texture;
} prop_t;

/* All zeroes is empty. */
typedef struct {
    prop_t *items;
    uint32_t count;
    uint32_t *first_of_look; /* a look has mesh_count() props in a row */

    double *built_from; /* the shared registers when the plots were last built */
    mesh_t scratch;
} props_t;

void props_free(props_t *props);

/* Replaces the props with a new scene's. */
void props_build(props_t *props, const registers_t *registers, textures_t *textures);

/* Rebuilds the plots whose inputs have changed. */
void props_update(props_t *props, const registers_t *registers);

#endif
