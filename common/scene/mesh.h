/* Geometry for the looks of a scene. */
#ifndef COMMON_SCENE_MESH_H
#define COMMON_SCENE_MESH_H

#include <cglm/types.h>

#include "common/base/buffer.h"
#include "common/scene/sweep.h"

typedef struct {
    vec3 position;
    vec3 normal;
    vec2 uv;          /* (0, 0) is a texture's top left */
    uint8_t color[4]; /* sRGB and opacity */
} vertex_t;

/* All zeroes is empty. Every index names a finite vertex. */
typedef struct {
    buffer_t vertices;  /* vertex_t */
    buffer_t triangles; /* uint32_t, three each, anticlockwise from outside */
    buffer_t lines;     /* uint32_t, two each */
    vec3 bounds[2];     /* least and greatest corner; inverted if nothing is drawn */
    bool closed;        /* its inside cannot be seen from outside */
    bool points;        /* its vertices are drawn, each by itself */
    float point_size;   /* in its own units; 0 for a dot of fixed size */
} mesh_t;

void mesh_free(mesh_t *mesh);

/* Replaces the mesh's contents. A plot is evaluated for one copy of its node, from `registers`. */
void mesh_build(mesh_t *mesh, const look_t *look, const registers_t *registers, uint32_t copy);

/* Sets the bounds from the vertices that are finite. */
void mesh_measure(mesh_t *mesh);

/* How many meshes a look has: one, or one for each copy of its plot's node. */
uint32_t mesh_count(const scene_t *scene, const look_t *look);

#endif
