/* A scene's meshes on the GPU. Plots follow their formulas, and models their bones. */
#ifndef CLIENT_RENDER_PROPS_H
#define CLIENT_RENDER_PROPS_H

#include "client/render/gpu_mesh.h"
#include "client/render/textures.h"
#include "common/scene/look_mesh.h"

/* One mesh, with its material. */
typedef struct {
    gpu_mesh_t mesh;
    const look_t *look;
    GLuint textures[MAP_COUNT];
    const geometry_t *geometry; /* that a model's mesh came from */

    /* Made when a teaching view first asks, and dropped when the mesh changes. */
    gpu_mesh_t edges, normals;
} prop_t;

/* All zeroes is empty. */
typedef struct {
    prop_t *items;
    uint32_t count;
    uint32_t *first_of_look; /* a look has mesh_count() props in a row */

    double *built_from; /* the shared registers when the plots were last built */
    mesh_scratch_t scratch;
} props_t;

void props_free(props_t *props);

/* Replaces the props with a new scene's. */
void props_build(props_t *props, const frame_t *frame, textures_t *textures);

/* Takes up the assets that have come in more detail. */
void props_upgrade(props_t *props, const frame_t *frame, textures_t *textures);

/* Rebuilds the meshes that the pose has changed. */
void props_update(props_t *props, const frame_t *frame);

#endif
